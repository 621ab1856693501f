/* What each instruction cost, kept apart from whatever else has been at its address. */
#ifndef QPROF_CODE_H
#define QPROF_CODE_H

#include "sim/analysis/report.h"
#include "sim/cpu/disassemble.h"
#include "sim/cpu/instructions.h"

typedef struct {
    CodeCost cost;     /* `function` is a Function's id here, or 0 until it is known */
    uint32_t older;    /* another record at this address, from 1; 0 for none */
    bool live;         /* the CPU is counting for it */
    bool names_device; /* its operand was a device's address when it first ran */
} CodeRecord;

typedef struct {
    Cpu *cpu;
    const Symbols *symbols;
    CpuModel model;
    bool merged; /* some different instructions at one address share a record */
    GArray *records;
    GHashTable *live_overlays;
    uint32_t latest[MEMORY_SIZE]; /* records, from 1 */
} Code;

/* `code` starts as zeros. */
void code_init(Code *code, Cpu *cpu, const Symbols *symbols, CpuModel model);
void code_deinit(Code *code);

static inline CodeRecord *code_record(const Code *code, uint32_t number) {
    return &g_array_index(code->records, CodeRecord, number - 1);
}

static inline bool code_has_run(const Code *code, uint16_t address) {
    return code->latest[address];
}

/* The instruction that last ran at an address, as it first ran; a BRK if none has. */
Instruction code_instruction(const Code *code, uint16_t address);
Opcode code_opcode(const Code *code, uint16_t address);

static inline bool code_names_device(const Code *code, uint16_t address) {
    return code->latest[address] && code_record(code, code->latest[address])->names_device;
}

/* The overlay of the instruction that this function ran at an address, or else of the latest. */
Overlay code_overlay(const Code *code, uint16_t address, uint32_t function);

/* Says which function first ran a record's instruction. */
static inline void code_claim(Code *code, uint32_t number, uint32_t function) {
    code_record(code, number)->cost.function = function;
}

/* For TAP_FIRST. Returns the number of a new record, or 0 if this instruction has run before. */
uint32_t code_begin(Code *code, uint16_t address);

/* For TAP_OVERWRITE. */
void code_end(Code *code, uint16_t address);

/* Ends the counting for an overlay that is being replaced. */
void code_unload(Code *code, Overlay overlay);

/* Forgets every cost so far. */
void code_reset(Code *code);

/* Sets every record's early_count to its count so far. */
void code_end_early(Code *code);

/* Brings every record up to date, at the end of the run. */
void code_close(Code *code);

#endif
