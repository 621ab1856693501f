/* Finds who held the CPU during the longest delays. */
#ifndef QPROF_BLAME_H
#define QPROF_BLAME_H

#include "sim/analysis/tasks.h"

enum { HISTORY_TURNS = 1 << 17, HISTORY_TASK_BITS = 13, TURNS_PER_SETTLING = 1 << 13 };
G_STATIC_ASSERT(TASK_ROOM <= 1 << HISTORY_TASK_BITS);

typedef struct {
    const Tasks *tasks;
    GPtrArray *open; /* the Blames that have yet to be shared out */
    const Task *last;
    uint64_t count;
    /* A ring of the latest changes of hands: the tick, and the task's index in the low bits. */
    uint64_t turns[HISTORY_TURNS];
} History;

/* Shares out each open delay. */
void history_settle(History *history);

static inline void history_add(History *history, const Task *task, uint64_t tick) {
    if (task == history->last)
        return;
    history->last = task;
    history->turns[history->count++ % HISTORY_TURNS] = tick << HISTORY_TASK_BITS | task->index;
    if (G_UNLIKELY(history->count % TURNS_PER_SETTLING == 0))
        history_settle(history);
}

void blame_replace(Blame *blame, History *history, uint64_t start_tick, uint64_t end_tick);

/* Records a delay if it is the longest. Every turn that began before its end is in the history by
 * the time that the next is added. */
static inline void blame_offer(Blame *blame, History *history, uint64_t start_tick,
                               uint64_t end_tick) {
    if (G_UNLIKELY(!blame->held_by || end_tick - start_tick > blame->ticks))
        blame_replace(blame, history, start_tick, end_tick);
}

/* Largest first; ties in row order. The second lists the tasks that have any `ticks`, by index. */
void holdings_sort(GArray *holdings);
void holdings_fill(GArray *holdings, const Tasks *tasks, const uint64_t *ticks);

#endif
