/* Finds who held the CPU during the longest delays. */
#ifndef QPROF_BLAME_H
#define QPROF_BLAME_H

#include "sim/analysis/ledger.h"

/* A task has the CPU from a tick until the next turn. The task's index is in the low bits. */
typedef uint64_t Turn;

enum { TURN_TASK_BITS = 13 };
G_STATIC_ASSERT(TASK_ROOM <= 1 << TURN_TASK_BITS);

enum { HISTORY_TURNS = 1 << 17 };

/* The latest turns that have been posted, in a ring. */
typedef struct {
    Turn turns[HISTORY_TURNS];
    uint64_t count;
} History;

static inline void history_add(History *history, const Task *task, uint64_t tick) {
    history->turns[history->count++ % HISTORY_TURNS] = tick << TURN_TASK_BITS | task->index;
}

void blame_replace(Blame *blame, GPtrArray *open, uint64_t start_tick, uint64_t end_tick);

/* Records a delay if it is the longest. `open` lists the Blames that await the books. */
static inline void blame_offer(Blame *blame, GPtrArray *open, uint64_t start_tick,
                               uint64_t end_tick) {
    if (G_UNLIKELY(!blame->held_by || end_tick - start_tick > blame->ticks))
        blame_replace(blame, open, start_tick, end_tick);
}

/* Shares out each open delay that has ended by `posted_tick`, where the history ends. */
void blame_settle(GPtrArray *open, const History *history, uint64_t posted_tick,
                  const Tasks *tasks);

/* Largest first; ties in row order. */
void holdings_sort(GArray *holdings);

#endif
