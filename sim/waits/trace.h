/* A record of the last few instructions, for finding loops that change nothing. The interpreter
 * runs each; the trace notes only which bytes it touched, and what it cost and logged. */
#ifndef QPROF_TRACE_H
#define QPROF_TRACE_H

#include "sim/cpu/costs.h"

enum { TRACE_STEPS = 4096, NO_SLOT = -1, SLOT_TICKS = 16, NO_RECORD = UINT8_MAX };

/* Everything but memory that decides what the next instruction does. */
typedef struct {
    uint16_t pc;
    uint8_t a, x, y, s, p, unused;
} Pose;

typedef struct {
    uint16_t address;
    uint8_t before, after;
} Write;

typedef struct {
    Pose pose; /* before it */
    Tally start;
    uint32_t ticks; /* that it took */
    Opcode opcode;

    /* Only in full. Its cost is the price of its row, `extra` and any wait
     * for a slot.
     */
    uint8_t row;
    uint8_t stream; /* that it leaves */
    uint8_t crossings;
    Tally extra;
    Tally waited; /* the part of `extra` that lengthened the read of a device */

    uint8_t
        record;  /* the kind that it logged, if that was a call, jump, return or change of mask */
    bool tagged; /* it left a tag in a register */
    bool device; /* its last read was of one, and gave `value` */
    uint8_t value;
    int8_t slot;
    uint8_t read_count, write_count;
    uint16_t reads[3]; /* data comes last */
    Write writes[2];
} TraceStep;

typedef struct {
    size_t count;
    size_t unbroken; /* the first step since an interrupt, if one has come between them; else 0 */
    TraceStep steps[TRACE_STEPS];

    /* Indexes by address, which are never cleared: a user checks what it finds. */
    uint16_t visits[MEMORY_SIZE];
    uint16_t scratch[MEMORY_SIZE];
} Trace;

INLINE Pose pose_of(const Cpu *cpu) {
    return (Pose){cpu->pc, cpu->a, cpu->x, cpu->y, cpu->s, cpu->p, 0};
}

INLINE bool pose_is(const Pose *pose, const Cpu *cpu) {
    return pose->pc == cpu->pc && pose->a == cpu->a && pose->x == cpu->x && pose->y == cpu->y &&
           pose->s == cpu->s && pose->p == cpu->p;
}

INLINE void pose_take(Cpu *cpu, const Pose *pose) {
    cpu->pc = pose->pc;
    cpu->a = pose->a;
    cpu->x = pose->x;
    cpu->y = pose->y;
    cpu->s = pose->s;
    cpu->p = pose->p;
}

INLINE bool opcode_jumps(Opcode opcode) {
    return opcode.kind == KIND_BRANCH || opcode.kind == KIND_TEST || opcode.kind == KIND_JUMP;
}

/* What a step would cost if it started at `start`, with no wait for a slot. */
INLINE Tally step_price(const TraceStep *step, const CpuCore *core, const Prices *prices,
                        Tally start) {
    return core_price(core, prices, step->row, step->pose.pc, start) + step->extra;
}

/* Runs one instruction and records it. False if it had an effect on a device.
 * The trace must have room. */
bool trace_step(Trace *trace, Cpu *cpu);

/* The same, with all that a replay needs to know of it. */
bool trace_step_in_full(Trace *trace, Cpu *cpu);

/* The latest step at this address, or NULL. */
const TraceStep *trace_visit(const Trace *trace, uint16_t address);

/* Whether the steps from `first` on have left registers and memory as they were. */
bool trace_is_idle(Trace *trace, const Cpu *cpu, const TraceStep *first);

#endif
