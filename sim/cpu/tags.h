/* Tags, as sim/log.h defines them: where each register and byte came from.
 *
 * Pushes, pulls, calls and returns always move their tags. Every other tagged byte is trapped. So
 * tags_follow() need only see the instructions that are trapped, and those that run while a
 * register has a tag. */
#ifndef QPROF_TAGS_H
#define QPROF_TAGS_H

#include "sim/cpu/core.h"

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

/* The tag of the register that an operation loads, stores, pushes or pulls; NULL if it is none. */
INLINE Tag *tags_moved(CpuCore *core, Operation operation) {
    switch (operation) {
        /* clang-format off */
    case OP_LDA: case OP_STA: case OP_PHA: case OP_PLA: return &core->held.a;
    case OP_LDX: case OP_STX: case OP_PHX: case OP_PLX: return &core->held.x;
    case OP_LDY: case OP_STY: case OP_PHY: case OP_PLY: return &core->held.y;
    default: return NULL;
        /* clang-format on */
    }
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

/* For an instruction whose operand is at `address`, if it has one. Doing it twice is harmless. */
INLINE void tags_follow(CpuCore *core, Operation operation, Kind kind, Mode mode, size_t address) {
    HeldTags *held = &core->held;
    Tag *moved = tags_moved(core, operation), operand = mode >= MODE_ZP ? core->tags[address] : 0;
    switch (operation) {
        /* clang-format off */
    case OP_TAX: held->x = held->a; return;
    case OP_TAY: held->y = held->a; return;
    case OP_TXA: held->a = held->x; return;
    case OP_TYA: held->a = held->y; return;
    case OP_ADC: case OP_SBC: held->a = held->a ? held->a : operand; return;
    case OP_AND: case OP_ORA: case OP_EOR:
    case OP_ANC: case OP_ALR: case OP_ARR: held->a = 0; return;
    case OP_SLO: case OP_RLA: case OP_SRE: case OP_RRA: held->a = 0; break;
    case OP_LAX: held->a = held->x = operand; return;
    case OP_JSR: case OP_JMP: *held = (HeldTags){0}; return;
    case OP_INC: case OP_DEC: case OP_DCP: case OP_ISC: case OP_AXS: return;
    default: break;
        /* clang-format on */
    }
    if (moved && kind == KIND_READ)
        *moved = operand;
    else if (moved && kind == KIND_STORE && *moved)
        tags_set(core, address, *moved);
    else if (mode == MODE_ACC)
        held->a = 0;
    else if (kind == KIND_STORE || kind == KIND_MODIFY)
        tags_clear(core, address);
}

#endif
