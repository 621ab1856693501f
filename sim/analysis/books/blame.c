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

static void share_out(Blame *blame, const History *history) {
    const Tasks *tasks = history->tasks;
    g_autofree uint64_t *held = g_new0(uint64_t, tasks->rows->len);
    uint64_t until = blame->start_tick + blame->ticks;
    for (uint64_t age = 1; age <= MIN(history->count, HISTORY_TURNS) && until > blame->start_tick;
         age++) {
        uint64_t turn = history->turns[(history->count - age) % HISTORY_TURNS];
        uint64_t from = CLAMP(turn >> HISTORY_TASK_BITS, blame->start_tick, until);
        held[turn % (1 << HISTORY_TASK_BITS)] += until - from;
        until = from;
    }
    g_array_set_size(blame->held_by, 0);
    for (guint i = 0; i < tasks->rows->len; i++)
        if (held[i])
            array_add(blame->held_by, Holding, tasks_at(tasks, i), held[i]);
    holdings_sort(blame->held_by);
    blame->stale = false;
    blame->is_partial = until > blame->start_tick;
}

G_GNUC_NO_INLINE void history_settle(History *history) {
    EACH_POINTER (Blame, blame, history->open)
        share_out(blame, history);
    g_ptr_array_set_size(history->open, 0);
}
