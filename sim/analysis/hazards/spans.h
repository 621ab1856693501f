/* Reads the code before a memory access, to find the earlier access that it belongs with. The
 * instructions from one to the other are a span, in which an interrupt can do harm. */
#ifndef QPROF_SPANS_H
#define QPROF_SPANS_H

#include "sim/analysis/guests/cc65.h"
#include "sim/cpu/instructions.h"

typedef struct {
    uint16_t update; /* a store's value is worked out from this load of the same cell; or 0 */
    uint16_t part;   /* this instruction did the same to a neighbouring cell; or 0 */
    bool known : 1;
    bool part_above : 1; /* that neighbour has the higher address */
    bool carried : 1;    /* a carry joins the two cells into one number */
    bool paired : 1;     /* they pass through A and X together */
    bool calls : 1;      /* there is a JSR after `update` */
    bool assigns : 1;    /* it stores the results of assignments; see Spans.assigning */
    bool polls : 1;      /* the access is a load that a short loop waits on */
} CodeSpan;

typedef struct {
    const uint8_t *memory;
    const Cc65 *cc65;
    Opcode opcodes[OPCODE_COUNT];
    uint8_t lengths[MEMORY_SIZE];  /* of the instructions that have run */
    uint16_t sources[MEMORY_SIZE]; /* a branch that has run, and leads forward to the address */

    /* C's `*p += n` pushes the pointer, loads through it, and calls a routine to pull it and store.
     * These are the instructions from the load to that call. */
    bool assigning[MEMORY_SIZE];
    CodeSpan found[MEMORY_SIZE];
} Spans;

/* `spans` starts as zeros. */
void spans_init(Spans *spans, CpuModel model, const uint8_t *memory, const Cc65 *cc65);

/* An instruction is about to run for the first time; or it is being overwritten. */
void spans_add(Spans *spans, uint16_t pc);
void spans_remove(Spans *spans, uint16_t pc);

/* The span that ends with the instruction at `pc`. */
CodeSpan spans_at(Spans *spans, uint16_t pc);

/* The instruction that has run and has an address among its operand's bytes, or 0. */
uint16_t spans_patched(const Spans *spans, uint16_t address);

/* Whether the instruction at `pc` begins a loop that copies bytes out of the stack page. */
bool spans_copy_stack(const Spans *spans, uint16_t pc);

static inline Opcode spans_opcode(const Spans *spans, uint16_t pc) {
    return spans->opcodes[spans->memory[pc]];
}

static inline uint16_t spans_operand(const Spans *spans, uint16_t pc) {
    const uint8_t *bytes = spans->memory + pc;
    return (uint16_t)(spans_opcode(spans, pc).length > 2 ? bytes[2] << 8 | bytes[1] : bytes[1]);
}

static inline bool opcode_is_direct(Opcode opcode) {
    return opcode.mode == MODE_ZP || opcode.mode == MODE_ABS;
}

static inline bool opcode_has_cell(Opcode opcode) {
    return opcode.kind <= KIND_MODIFY && opcode.mode >= MODE_ZP;
}

static inline bool opcode_writes(Opcode opcode) {
    return opcode_has_cell(opcode) && opcode.kind >= KIND_STORE;
}

#endif
