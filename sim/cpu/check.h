/* A test that some memory is as it was when a shortcut was prepared. */
#ifndef QPROF_CHECK_H
#define QPROF_CHECK_H

#include "sim/cpu/core.h"

enum { CHECK_BYTES = 16, CODE_TRAPS = TRAP_CODE | TRAP_STOP };

typedef uint8_t Bytes __attribute__((vector_size(CHECK_BYTES)));

/* What some neighbouring addresses must hold, and how they must be trapped. */
typedef struct {
    size_t address;
    Bytes values, value_mask, traps, trap_mask;
} Check;

/* The bits that are not as they must be. */
INLINE Bytes check_differences(const Check *check, const Cpu *cpu) {
    Bytes values, traps;
    memcpy(&values, cpu->memory + check->address, CHECK_BYTES);
    memcpy(&traps, cpu->core->traps + check->address, CHECK_BYTES);
    return ((values ^ check->values) & check->value_mask) |
           ((traps ^ check->traps) & check->trap_mask);
}

INLINE bool bytes_are_zero(Bytes bytes) {
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    return !(halves[0] | halves[1]);
}

/* Requires one of them to keep the value that it has now. */
INLINE void check_keep_value(Check *check, const Cpu *cpu, size_t address) {
    check->value_mask[address - check->address] = UINT8_MAX;
    check->values[address - check->address] = cpu->memory[address];
}

#endif
