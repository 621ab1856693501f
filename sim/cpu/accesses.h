/* Which bytes an instruction is about to read and write, for those who watch it step by step. */
#ifndef QPROF_ACCESSES_H
#define QPROF_ACCESSES_H

#include "sim/cpu/core.h"

INLINE bool opcode_has_operand(Opcode opcode) {
    return opcode.mode >= MODE_ZP && opcode.kind != KIND_SKIP;
}

/* The address that the operand of the instruction at pc names. It must have one. */
INLINE uint16_t operand_address(const Registers *r, Mode mode, size_t pc) {
    return (uint16_t)(base_address(r, mode, pc) + index_of(r, mode));
}

/* Where JMP (abs) finds the high byte. An NMOS 6502 does not carry into the next page. */
INLINE uint16_t pointer_high(const CpuCore *core, uint16_t low) {
    return (uint16_t)(core->model == CPU_6502 && (uint8_t)low == 0xFF ? low - 0xFF : low + 1);
}

INLINE uint16_t stack_address(const Cpu *cpu, int offset) {
    return (uint16_t)(STACK_PAGE + (uint8_t)(cpu->s + offset));
}

#endif
