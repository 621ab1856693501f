/* Tells a loop that waits from one that has begun to work: the state at its head keeps changing. */
#ifndef QPROF_DRIFT_H
#define QPROF_DRIFT_H

#include "sim/cpu/core.h"

enum { MOST_CHANGES = 3 /* passes in a row; more, and the loop is working */ };

typedef struct {
    uint64_t digest;       /* of the state when it was last at the head; 0 before that */
    unsigned changes;      /* passes in a row that changed it */
    const uint16_t *cells; /* what a pass writes */
    size_t cell_count;
} Drift;

/* At the head, after a pass. */
INLINE void drift_note(Drift *drift, const Cpu *cpu, size_t a, size_t x, size_t y, uint8_t p) {
    uint64_t digest = (((((uint64_t)p << 8) + a) * 256 + x) * 256 + y) * 256 + cpu->s;
    for (size_t i = 0; i < drift->cell_count; i++)
        digest = digest * 257 + cpu->memory[drift->cells[i]];
    drift->changes = digest == drift->digest ? 0 : drift->changes + 1;
    drift->digest = digest;
}

#endif
