/* Reads the registers and cells that profiles and marks name. */
#ifndef QPROF_KEY_H
#define QPROF_KEY_H

#include "sim/analysis/analysis.h"

/* 0 for KEY_NONE. */
static inline uint32_t key_read(const Key *key, const Cpu *cpu) {
    unsigned index = key->index == INDEX_X ? cpu->x : key->index == INDEX_Y ? cpu->y : 0;
    const uint8_t *cell = cpu->memory + (uint16_t)(key->address + index);
    switch (key->source) {
    case KEY_A:
        return cpu->a;
    case KEY_X:
        return cpu->x;
    case KEY_Y:
        return cpu->y;
    case KEY_AX:
        return (uint32_t)cpu->x << 8 | cpu->a;
    case KEY_BYTE:
        return cell[0];
    case KEY_WORD:
        return (uint32_t)cell[1] << 8 | cell[0];
    default:
        return 0;
    }
}

#endif
