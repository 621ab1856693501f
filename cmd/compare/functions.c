/* Finds the functions that answer for a change. */
#include "cmd/compare/comparison.h"

enum { MOST_FUNCTIONS = 100 };

/* A report's functions by name. Those that share one, in different files, are summed. */
typedef struct {
    const cJSON *entry;
    double calls, cycles, switch_cycles;
    bool is_open_ended; /* it waits, or never returned */
} Total;

static GHashTable *sum_by_name(const cJSON *figures) {
    GHashTable *totals = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    FOR_EACH (entry, figures, "functions") {
        const char *name = figure_text(entry, "name");
        Total *total = g_hash_table_lookup(totals, name);
        if (!total) {
            total = g_new0(Total, 1);
            total->entry = entry;
            g_hash_table_insert(totals, (void *)name, total);
        }
        total->calls += figure_or_zero(entry, "calls");
        total->cycles += figure_or_zero(entry, "self_cycles");
        total->switch_cycles += figure_or_zero(entry, "switch_cycles");
        total->is_open_ended |=
            figure_or_zero(entry, "wait_ticks") > 0 || !figure(entry, "call_cycles");
    }
    return totals;
}

/* Some cycles, spread over the switches or the calls that they were spent in. */
typedef struct {
    double cycles, times;
} Spread;

static void add_change(cJSON *list, const cJSON *function, const char *per, Spread before,
                       Spread after) {
    double old_cost = before.times > 0 ? before.cycles / before.times : 0;
    double new_cost = after.times > 0 ? after.cycles / after.times : 0;
    if (fabs(new_cost - old_cost) < 0.05)
        return;
    cJSON *change = figure_append(list);
    figure_add_text(change, "name", figure_text(function, "name"));
    figure_add_text(change, "per", per);
    figure_add(change, "old", round(old_cost * 100) / 100);
    figure_add(change, "new", round(new_cost * 100) / 100);
    figure_add(change, "effect_cycles",
               round((new_cost - old_cost) * (after.times > 0 ? after.times : before.times)));
    figure_add_text(change, "file", figure_text(function, "file"));
    figure_add(change, "line", figure_number(function, "line"));
}

/* What an open-ended function spends is a share of the run and not a cost. */
static void compare_function(cJSON *list, Total before, Total after, double old_switches,
                             double new_switches) {
    const cJSON *entry = after.entry ? after.entry : before.entry;
    if (old_switches > 0 && new_switches > 0)
        add_change(list, entry, "switch", (Spread){before.switch_cycles, old_switches},
                   (Spread){after.switch_cycles, new_switches});
    if (!before.is_open_ended && !after.is_open_ended)
        add_change(list, entry, "call",
                   (Spread){before.cycles - before.switch_cycles, before.calls},
                   (Spread){after.cycles - after.switch_cycles, after.calls});
}

static double effect(const cJSON *change) { return fabs(figure_number(change, "effect_cycles")); }

cJSON *comparison_functions(const cJSON *before, const cJSON *after) {
    g_autoptr(GHashTable) old_totals = sum_by_name(before);
    g_autoptr(GHashTable) new_totals = sum_by_name(after);
    g_autoptr(cJSON) changes = cJSON_CreateArray();
    const cJSON *reports[] = {after, before};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        FOR_EACH (entry, reports[i], "functions") {
            const char *name = figure_text(entry, "name");
            const Total *old_total = g_hash_table_lookup(old_totals, name);
            const Total *new_total = g_hash_table_lookup(new_totals, name);
            if (entry == (new_total ? new_total : old_total)->entry)
                compare_function(changes, old_total ? *old_total : (Total){0},
                                 new_total ? *new_total : (Total){0},
                                 figure_or_zero(before, "switches.count"),
                                 figure_or_zero(after, "switches.count"));
        }
    }
    return figure_ranked_copy(changes, effect, MOST_FUNCTIONS);
}
