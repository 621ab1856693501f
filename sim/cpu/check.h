/* A test that some memory is as it was when a shortcut was prepared. */
#ifndef QPROF_CHECK_H
#define QPROF_CHECK_H

#include "sim/cpu/core.h"

enum { WORD_BYTES = 8, CODE_TRAPS = TRAP_CODE | TRAP_ENTER | WATCH_EXECUTE };

typedef union {
    uint8_t bytes[WORD_BYTES];
    uint64_t all;
} Bytes;

/* What eight addresses must hold, and how they must be trapped. */
typedef struct {
    size_t address;
    Bytes values, value_mask, traps, trap_mask;
} Check;

/* Not 0 if anything differs. */
INLINE uint64_t check_differences(const Check *check, const Cpu *cpu) {
    Bytes values, traps;
    memcpy(&values, cpu->memory + check->address, WORD_BYTES);
    memcpy(&traps, cpu->core->traps + check->address, WORD_BYTES);
    return ((values.all ^ check->values.all) & check->value_mask.all) |
           ((traps.all ^ check->traps.all) & check->trap_mask.all);
}

/* Requires one of the eight to keep the value that it has now. */
INLINE void check_keep_value(Check *check, const Cpu *cpu, size_t address) {
    check->value_mask.bytes[address - check->address] = UINT8_MAX;
    check->values.bytes[address - check->address] = cpu->memory[address];
}

#endif
