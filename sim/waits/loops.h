/* The wait loops that are known, by their heads. */
#ifndef QPROF_LOOPS_H
#define QPROF_LOOPS_H

#include "sim/waits/replay.h"

typedef struct Loop Loop;

/* One way round a loop on which a pass has been seen to change nothing. */
struct Loop {
    int32_t *path; /* the addresses of a pass, from its head; then -1 */
    size_t length;
    uint16_t closer; /* the jump that ends the pass */
    uint16_t *jumps; /* the jumps and branches on the path */
    uint16_t *cells; /* what a pass writes */
    size_t jump_count, cell_count;
    Loop *sibling; /* another way round from the same head, or NULL */

    bool working; /* its passes keep changing the state, which was `digest` at the last */
    uint64_t digest;

    Replay *replay;  /* NULL until it is first recorded */
    unsigned delay;  /* passes before it is next recorded */
    unsigned wasted; /* grows with each recording, until one pays */
};

typedef struct {
    Loop *by_head[MEMORY_SIZE]; /* valid while the address has MARK_LOOP */
    GArray *heads;              /* of uint16_t: those that are not NULL */
} Loops;

void loops_init(Loops *loops);
void loops_deinit(Loops *loops);

/* Keeps the loop of an idle pass, which may begin anywhere in it: at the step that `*index` then
 * gives. Other loops with the same head may be freed. */
Loop *loops_learn(Loops *loops, CpuCore *core, const TraceStep *pass, size_t length, size_t *index);

/* The sibling that shares a loop's first `count` steps and goes on to `pc`, or NULL. */
Loop *loops_fork(const Loops *loops, const Loop *loop, size_t count, uint16_t pc);

/* A hash of the registers and of all that a pass writes. */
INLINE uint64_t loop_digest(const Loop *loop, const Cpu *cpu) {
    uint64_t digest =
        (((((uint64_t)cpu->p << 8) + cpu->a) * 256 + cpu->x) * 256 + cpu->y) * 256 + cpu->s;
    for (size_t i = 0; i < loop->cell_count; i++)
        digest = digest * 257 + cpu->memory[loop->cells[i]];
    return digest;
}

#endif
