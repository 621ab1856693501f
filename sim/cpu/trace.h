/* A record of the last few instructions, for finding loops that change nothing. */
#ifndef QPROF_TRACE_H
#define QPROF_TRACE_H

#include "sim/cpu/slots.h"
#include "sim/cpu/tags.h"

enum { TRACE_STEPS = LOOP_STEPS };

/* Everything but memory that decides what the next instruction does and costs. */
typedef struct {
    uint16_t pc;
    uint8_t a, x, y, s, p, open;
} Pose;

typedef struct {
    uint16_t address;
    uint8_t before, after;
} Write;

typedef struct {
    Pose pose; /* before it */
    Tally start;
    bool tagged; /* it left a tag in a register */
    Tally cost;
    uint64_t steady_until; /* of the device that it read; 0 if it read none */
    Opcode opcode;
    uint8_t crossings;
    uint8_t value; /* what the device gave */
    int8_t slot;   /* of that read; if there is one, `cost` leaves out the wait for it */
    uint8_t read_count, write_count;
    uint16_t reads[3]; /* data comes last */
    Write writes[2];
} TraceStep;

typedef struct {
    size_t count;
    TraceStep steps[TRACE_STEPS];

    /* Indexes by address, which are never cleared: a user checks what it finds. */
    uint16_t visits[MEMORY_SIZE];
    uint16_t scratch[MEMORY_SIZE];
} Trace;

INLINE Pose pose_of(const Cpu *cpu) {
    return (Pose){cpu->pc, cpu->a, cpu->x, cpu->y, cpu->s, cpu->p, cpu->core->open};
}

INLINE bool pose_is(const Pose *pose, const Cpu *cpu) {
    return pose->pc == cpu->pc && pose->a == cpu->a && pose->x == cpu->x && pose->y == cpu->y &&
           pose->s == cpu->s && pose->p == cpu->p && pose->open == cpu->core->open;
}

INLINE void pose_take(Cpu *cpu, const Pose *pose) {
    cpu->pc = pose->pc;
    cpu->a = pose->a;
    cpu->x = pose->x;
    cpu->y = pose->y;
    cpu->s = pose->s;
    cpu->p = pose->p;
    cpu->core->open = pose->open;
}

INLINE bool opcode_jumps(Opcode opcode) {
    return opcode.kind == KIND_BRANCH || opcode.kind == KIND_TEST || opcode.kind == KIND_JUMP;
}

/* Runs one instruction and records it. False if it had an effect on a device.
 * The trace must have room. */
bool trace_step(Trace *trace, Cpu *cpu);

/* The latest step at this address, or NULL. */
const TraceStep *trace_visit(const Trace *trace, uint16_t address);

/* Whether the steps from `first` on have left registers and memory as they were. */
bool trace_is_idle(Trace *trace, const Cpu *cpu, const TraceStep *first);

#endif
