/* Follows a loaded value forwards, an instruction at a time, to learn whether a store to the same
 * cell is made from it. That finds the updates that spans.h cannot read from the code: those that
 * go through calls, loops, pointers or the C stack. */
#ifndef QPROF_TRAILS_H
#define QPROF_TRAILS_H

#include "sim/analysis/hazards/spans.h"
#include "sim/analysis/watches.h"

enum { TRAIL_STEPS = 512, TRAIL_LOADS = 8, TRAIL_UPDATES = 255 };

/* A store that has been seen to be an update. In a routine that was called after the load, it is
 * one only for that call, whose return address lies `depth` bytes up the stack. */
typedef struct {
    uint16_t pc, call;
    uint8_t depth; /* 0 for any call */
} KnownUpdate;

typedef struct {
    Watches *watches;
    const Spans *spans;

    /* The one trail that is being followed, if `steps` is not 0. */
    unsigned owner, steps, marked;
    uint16_t next[2];            /* the instructions that may come next */
    uint16_t call;               /* the outermost call of the trail that has not returned, ... */
    uint8_t call_s;              /* ... and S within it; or 0 */
    uint8_t load_count, open;    /* a bit for each load whose cell has not been updated */
    uint16_t loads[TRAIL_LOADS]; /* their steps */
    struct {
        uint16_t pc, cell;
    } path[TRAIL_STEPS];

    /* For each of `loads`, a bit in the low byte if this holds a copy of it, and one in the high
     * byte if this has been worked out from it. */
    uint16_t registers[4], marks[MEMORY_SIZE];

    unsigned update_count;
    KnownUpdate updates[TRAIL_UPDATES];
    bool updating[MEMORY_SIZE]; /* the instruction is in `updates` */
} Trails;

/* The present instruction loads `cell`. This joins the trail if that has the same owner, and
 * otherwise takes its place. */
void trails_load(Trails *trails, unsigned owner, uint16_t cell);

/* For TAP_EXECUTE with WATCHER_TRAIL, when the owner is running. If the instruction completes an
 * update of `path[steps - 1].cell`, this returns the step after the load; otherwise 0. */
unsigned trails_step(Trails *trails);

/* Whether the present instruction is known to be an update. */
bool trails_know(const Trails *trails);

static inline uint16_t cpu_stacked_word(const Cpu *cpu, unsigned depth) {
    const uint8_t *stack = cpu->memory + STACK_PAGE;
    return (uint16_t)(stack[(uint8_t)(cpu->s + depth + 1)] << 8 | stack[(uint8_t)(cpu->s + depth)]);
}

#endif
