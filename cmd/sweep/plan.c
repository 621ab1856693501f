/* Lists the runs of a sweep. */
#include "cmd/sweep/plan.h"

#include "cmd/options/arguments.h"
#include "sim/image/text.h"

#include <inttypes.h>
#include <string.h>

static bool fail_on_size(GError **error) {
    return fail(error, "a sweep may have at most %d runs; give fewer values or seeds", MOST_RUNS);
}

static bool add_seeds(Plan *plan, const char *item, const char *origin, GError **error) {
    g_auto(GStrv) ends = g_strsplit(item, "-", 2);
    uint64_t first, last;
    if (!ends[0] || !text_to_number(g_strstrip(ends[0]), &first) ||
        !text_to_number(ends[1] ? g_strstrip(ends[1]) : ends[0], &last) || last < first ||
        last > OPTIONS[OPTION_SEED].most)
        return fail(error,
                    "%s: '%s' is no seed or rising range of seeds up to %" PRIu64
                    "; write 1-100 or 1,5,9",
                    origin, item, OPTIONS[OPTION_SEED].most);
    if (last - first >= MOST_RUNS - plan->seeds->len)
        return fail_on_size(error);
    for (uint64_t seed = first; seed <= last; seed++)
        g_array_append_val(plan->seeds, seed);
    return true;
}

static bool read_seeds(Plan *plan, const Options *options, GError **error) {
    if (!option_given(options, OPTION_SEEDS))
        return true;
    g_auto(GStrv) items = g_strsplit(option_text(options, OPTION_SEEDS), ",", -1);
    for (char **item = items; *item; item++)
        if (!add_seeds(plan, *item, options->of[OPTION_SEEDS].origin[0], error))
            return false;
    plan->runs_per_build = MAX(plan->seeds->len, 1);
    return true;
}

static bool add_define(Plan *plan, const char *define, GError **error) {
    const char *equals = strchr(define, '=');
    if (!equals || !strchr(equals, ','))
        return true;
    char **values = g_strsplit(equals + 1, ",", -1);
    g_ptr_array_add(plan->names, g_strndup(define, (size_t)(equals - define)));
    g_ptr_array_add(plan->values, values);
    for (char **value = values; *value; value++)
        if (!*g_strstrip(*value))
            return fail(error, "-D %s: one of the values is empty", define);
    plan->builds *= g_strv_length(values);
    return plan->builds * plan->runs_per_build <= MOST_RUNS || fail_on_size(error);
}

bool plan_make(Plan *plan, const Options *options, GError **error) {
    *plan = (Plan){g_ptr_array_new_with_free_func(g_free),
                   g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                   g_array_new(false, false, sizeof(uint64_t)), 1, 1};
    if (!read_seeds(plan, options, error))
        return false;
    for (const char *const *define = option_list(options, OPTION_DEFINE); *define; define++)
        if (!add_define(plan, *define, error))
            return false;
    return option_given(options, OPTION_DEFINE) || plan->seeds->len ||
           fail(error, "there is nothing to sweep; give -D NAME=1,2,4 or --seeds 1-100");
}

void plan_clear(Plan *plan) {
    g_clear_pointer(&plan->names, g_ptr_array_unref);
    g_clear_pointer(&plan->values, g_ptr_array_unref);
    g_clear_pointer(&plan->seeds, g_array_unref);
}

const char *plan_value(const Plan *plan, size_t build, unsigned name) {
    for (unsigned later = name + 1; later < plan->names->len; later++)
        build /= g_strv_length(plan->values->pdata[later]);
    char **values = plan->values->pdata[name];
    return values[build % g_strv_length(values)];
}

const uint64_t *plan_seed(const Plan *plan, size_t run) {
    return plan->seeds->len ? &g_array_index(plan->seeds, uint64_t, run % plan->runs_per_build)
                            : NULL;
}

Options *plan_options(const Plan *plan, const Options *options, size_t build, GError **error) {
    g_autoptr(Options) copy = options_copy(options);
    for (unsigned i = 0; i < plan->names->len; i++) {
        g_autofree char *define =
            g_strconcat(plan->names->pdata[i], "=", plan_value(plan, build, i), NULL);
        if (!options_set(copy, OPTION_DEFINE, define, NULL, error))
            return NULL;
    }
    return g_steal_pointer(&copy);
}

char *plan_command(const Plan *plan, const Options *command_line, size_t run) {
    g_autoptr(Options) options = plan_options(plan, command_line, run / plan->runs_per_build, NULL);
    const uint64_t *seed = plan_seed(plan, run);
    if (options && seed)
        options_unset(options, OPTION_SEED);
    g_autofree char *command = arguments_run_command(options ? options : command_line);
    return seed ? g_strdup_printf("%s --seed %" PRIu64, command, *seed) : g_steal_pointer(&command);
}
