/* Tags, as sim/log.h defines them: where each register and byte came from.
 *
 * The interpreter itself tags return addresses, clears what it pushes and notices a tag that it
 * pulls. Every other tagged byte is trapped. So tags_follow() need only see the instructions that
 * are trapped, and those that run while a register has a tag. */
#ifndef QPROF_TAGS_H
#define QPROF_TAGS_H

#include "sim/cpu/accesses.h"

INLINE bool tags_in_registers(const CpuCore *core) {
    return core->held.a | core->held.x | core->held.y;
}

INLINE void tags_set(CpuCore *core, size_t address, Tag tag) {
    core->tags[address] = tag;
    if (tag)
        core->traps[address] |= TRAP_TAG;
    else if (address >> 8 != STACK_PAGE >> 8)
        core->traps[address] &= (uint8_t)~TRAP_TAG;
}

INLINE void tags_clear(CpuCore *core, size_t address) {
    if (core->traps[address] & TRAP_TAG)
        tags_set(core, address, 0);
}

/* Around an interrupt, whose frame has the tag `frame`. */
INLINE SavedTags *tags_saved(CpuCore *core, Tag frame) {
    return &core->saved_tags[frame * 0x9E3779B97F4A7C15U >> (64 - SAVED_TAGS_BITS)];
}

INLINE void tags_interrupt(CpuCore *core, Tag frame) {
    if (tags_in_registers(core))
        *tags_saved(core, frame) = (SavedTags){frame, core->held};
    core->held = (HeldTags){0};
}

INLINE void tags_resume(CpuCore *core, Tag frame) {
    const SavedTags *saved = tags_saved(core, frame);
    core->held = saved->frame == frame ? saved->held : (HeldTags){0};
}

/* After an instruction, whose operand was at `address` if it has one. Doing it twice is harmless.
 */
INLINE void tags_follow(Cpu *cpu, Opcode opcode, size_t address) {
    CpuCore *core = cpu->core;
    HeldTags *held = &core->held;
    Tag operand = opcode_has_operand(opcode) ? core->tags[address] : 0;
    switch (opcode.operation) {
        /* clang-format off */
    case OP_LDA: held->a = operand; break;
    case OP_LDX: held->x = operand; break;
    case OP_LDY: held->y = operand; break;
    case OP_STA: tags_set(core, address, held->a); break;
    case OP_STX: tags_set(core, address, held->x); break;
    case OP_STY: tags_set(core, address, held->y); break;
    case OP_PHA: core->tags[stack_address(cpu, 1)] = held->a; break;
    case OP_PHX: core->tags[stack_address(cpu, 1)] = held->x; break;
    case OP_PHY: core->tags[stack_address(cpu, 1)] = held->y; break;
    case OP_PLA: held->a = core->tags[stack_address(cpu, 0)]; break;
    case OP_PLX: held->x = core->tags[stack_address(cpu, 0)]; break;
    case OP_PLY: held->y = core->tags[stack_address(cpu, 0)]; break;
    case OP_TAX: held->x = held->a; break;
    case OP_TAY: held->y = held->a; break;
    case OP_TXA: held->a = held->x; break;
    case OP_TYA: held->a = held->y; break;
    case OP_ADC: case OP_SBC: held->a = held->a ? held->a : operand; break;
    case OP_AND: case OP_ORA: case OP_EOR: held->a = 0; break;
    case OP_JSR: case OP_JMP: *held = (HeldTags){0}; break;
    case OP_INC: case OP_DEC: break;
        /* clang-format on */
    default:
        if (opcode.mode == MODE_ACC)
            held->a = 0;
        else if (opcode.kind == KIND_STORE || opcode.kind == KIND_MODIFY)
            tags_clear(core, address);
    }
}

#endif
