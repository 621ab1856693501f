/* What each instruction cost, kept apart from whatever else has been at its address. */
#ifndef QPROF_CODE_H
#define QPROF_CODE_H

#include "sim/analysis/report.h"

typedef struct {
    CodeCost cost;  /* `function` is a Function's id here, or 0 until it is known */
    uint32_t older; /* another record at this address, from 1; 0 for none */
    bool live;      /* the CPU is counting for it */
} CodeRecord;

typedef struct {
    Cpu *cpu;
    const Symbols *symbols;
    GArray *records;
    GHashTable *live_overlays;
    uint32_t latest[MEMORY_SIZE]; /* records, from 1 */
} Code;

/* `code` starts as zeros. */
void code_init(Code *code, Cpu *cpu, const Symbols *symbols);
void code_deinit(Code *code);

static inline CodeRecord *code_record(const Code *code, uint32_t number) {
    return &g_array_index(code->records, CodeRecord, number - 1);
}

static inline bool code_has_run(const Code *code, uint16_t address) {
    return code->latest[address];
}

/* For EVENT_FIRST. Returns the number of a new record, or 0 if this instruction has run before. */
uint32_t code_begin(Code *code, uint16_t address);

/* For EVENT_OVERWRITE. */
void code_end(Code *code, uint16_t address);

/* Ends the counting for an overlay that is being replaced. */
void code_unload(Code *code, Overlay overlay);

/* Forgets every cost so far. */
void code_reset(Code *code);

/* Brings every record up to date, at the end of the run. */
void code_close(Code *code);

#endif
