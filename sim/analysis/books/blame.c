/* Shares out a delay among the tasks, from the history of turns. */
#include "sim/analysis/books/blame.h"

G_GNUC_NO_INLINE void blame_replace(Blame *blame, History *history, uint64_t start_tick,
                                    uint64_t end_tick) {
    if (!blame->held_by)
        blame->held_by = array_of(Holding);
    if (!blame->stale)
        g_ptr_array_add(history->open, blame);
    blame->stale = true;
    blame->start_tick = start_tick;
    blame->ticks = end_tick - start_tick;
}

static int compare_holdings(const void *left, const void *right) {
    const Holding *a = left, *b = right;
    return COMPARE(b->ticks, a->ticks) ?: COMPARE(a->task->index, b->task->index);
}

void holdings_sort(GArray *holdings) { g_array_sort(holdings, compare_holdings); }

void holdings_fill(GArray *holdings, const Tasks *tasks, const uint64_t *ticks) {
    g_array_set_size(holdings, 0);
    EACH_POINTER (const Task, task, tasks->rows)
        if (ticks[task->index])
            array_add(holdings, Holding, task, ticks[task->index]);
    holdings_sort(holdings);
}

static void share_out(Blame *blame, const History *history) {
    g_autofree uint64_t *held = g_new0(uint64_t, history->tasks->rows->len);
    uint64_t until = blame->start_tick + blame->ticks;
    for (uint64_t age = 1; age <= MIN(history->count, HISTORY_TURNS) && until > blame->start_tick;
         age++) {
        uint64_t turn = history->turns[(history->count - age) % HISTORY_TURNS];
        uint64_t from = CLAMP(turn >> HISTORY_TASK_BITS, blame->start_tick, until);
        held[turn % (1 << HISTORY_TASK_BITS)] += until - from;
        until = from;
    }
    holdings_fill(blame->held_by, history->tasks, held);
    blame->stale = false;
    blame->is_partial = until > blame->start_tick;
}

G_GNUC_NO_INLINE void history_settle(History *history) {
    EACH_POINTER (Blame, blame, history->open)
        share_out(blame, history);
    g_ptr_array_set_size(history->open, 0);
}
