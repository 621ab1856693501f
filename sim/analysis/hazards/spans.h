/* Reads the code before a memory access, to find the earlier access that it belongs with. The
 * instructions from one to the other are a span, in which an interrupt can do harm. */
#ifndef QPROF_SPANS_H
#define QPROF_SPANS_H

#include "sim/analysis/guests/cc65.h"
#include "sim/cpu/instructions.h"

typedef struct {
    uint16_t update; /* a store's value is worked out from this load of the same cell; or 0 */
    uint16_t part;   /* this instruction did the same to a neighbouring cell; or 0 */
    uint8_t beyond;  /* if that was in a loop's last pass, the bytes from here to the loop's end */
    bool known : 1;
    bool part_above : 1; /* that neighbour has the higher address */
    bool carried : 1;    /* a carry joins the two cells into one number */
    bool paired : 1;     /* they are moved together, as a number is */
    bool clears : 1; /* it stores a constant 0 or $FF; `update` is then any load that is not tested
                      */
    bool polls : 1;  /* the access is a load that a short loop waits on */
} CodeSpan;

/* Where a value can be on its way from a load to a store. */
enum { IN_A = 1, IN_X = 2, IN_Y = 4, PUSHED = 8 };

typedef struct {
    uint8_t takes, gives;
    bool computes;
    int8_t step;
} Effect;

typedef struct {
    const uint8_t *memory;
    const Cc65 *cc65;
    Opcode opcodes[OPCODE_COUNT];
    uint8_t lengths[MEMORY_SIZE];  /* of the instructions that have run */
    uint16_t sources[MEMORY_SIZE]; /* a branch that has run, and leads forward to the address */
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

/* Whether the code at `pc` does nothing but jump in a circle. */
bool spans_halt(const Spans *spans, uint16_t pc);

/* The cell of the instruction that is about to run, or where an indirect jump finds its target. */
uint16_t spans_cell(const Spans *spans, const Cpu *cpu);

Effect opcode_effect(Opcode opcode);

static inline unsigned mode_index(Mode mode) {
    return mode_is_by_x(mode) ? IN_X : mode_is_by_y(mode) ? IN_Y : 0;
}

static inline bool opcode_takes_carry(Opcode opcode) {
    return opcode.kind == KIND_SUM || opcode.operation == OP_ROL || opcode.operation == OP_ROR;
}

static inline Opcode spans_opcode(const Spans *spans, uint16_t pc) {
    return spans->opcodes[spans->memory[pc]];
}

static inline uint16_t spans_operand(const Spans *spans, uint16_t pc) {
    const uint8_t *bytes = spans->memory + pc;
    return (uint16_t)(spans_opcode(spans, pc).length > 2 ? bytes[2] << 8 | bytes[1] : bytes[1]);
}

/* These two values often mean "nothing". */
static inline bool value_is_blank(unsigned value) { return (uint8_t)(value + 1) <= 1; }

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
