/* Finds the routines that are dearer in every game, and charges them to the jobs that call them. */
#include "cmd/compare/burdens.h"

#include "cmd/compare/draws.h"
#include "cmd/report/figures.h"

static double call_rise(const cJSON *changes, const char *name) {
    FOR_EACH (change, changes, "") {
        if (figure_is(change, "name", name) && figure_is(change, "per", "call"))
            return figure_number(change, "new") - figure_number(change, "old");
    }
    return 0;
}

/* By function: the least by which a call has got dearer. */
static double *find_sure_rises(const Report *after, const GPtrArray *rises) {
    g_autoptr(GPtrArray) functions = figure_entries(after->figures, "functions");
    double *sure = g_new(double, functions->len);
    for (guint i = 0; i < functions->len; i++) {
        Draws draws = {0};
        for (guint game = 0; game < rises->len; game++)
            draws_add(&draws,
                      call_rise(rises->pdata[game], figure_text(functions->pdata[i], "name")));
        sure[i] = draws_sure(&draws);
    }
    return sure;
}

/* By task, over the whole run. */
static void sum_calls(const Report *after, const double *sure, Burden *sums) {
    const CallNode *calls = (const CallNode *)after->calls->data;
    g_autofree bool *calls_dearer = g_new0(bool, after->calls->len);
    for (guint i = after->calls->len; i--;) { /* children first */
        double rise = sure[calls[i].function] * (double)calls[i].calls;
        Burden *sum = &sums[calls[i].task];
        sum->gross += fmax(rise, 0);
        sum->net += rise > 0 || calls_dearer[i] ? rise : 0;
        if (rise > 0 && calls[i].parent != NO_PARENT)
            calls_dearer[calls[i].parent] = true;
    }
}

GHashTable *burdens_find(const Report *after, const GPtrArray *rises) {
    g_autoptr(GPtrArray) tasks = figure_entries(after->figures, "tasks");
    g_autofree double *sure = find_sure_rises(after, rises);
    g_autofree Burden *sums = g_new0(Burden, tasks->len);
    sum_calls(after, sure, sums);
    GHashTable *burdens = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < tasks->len; i++) {
        double runs = figure_number(tasks->pdata[i], "run_cycles.count");
        Burden burden = {sums[i].gross / runs, sums[i].net / runs};
        if (runs > 0 && burden.gross > 0)
            g_hash_table_insert(
                burdens,
                g_strdup_printf("tasks.%s.run_cycles.mean", figure_text(tasks->pdata[i], "name")),
                g_memdup2(&burden, sizeof burden));
    }
    return burdens;
}
