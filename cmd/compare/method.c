/* What can still be compared when two reports were measured by different methods.
 *
 * Method 1 is that of release 0.1.0. Since then the Lynx's bus timing has moved by a few percent,
 * a missed frame has a new definition, a seed plays another game, and more hazards are found. A
 * cycle is what it was. */
#include "cmd/compare/comparison.h"

#include "sim/notes.h"

static double method_of(const cJSON *figures) {
    return figure(figures, "program.method") ? figure_number(figures, "program.method") : 1;
}

static bool is_same_program(const cJSON *before, const cJSON *after) {
    return figure(before, "program.sha256") &&
           figure_is(after, "program.sha256", figure_text(before, "program.sha256"));
}

/* Whether OLD had time to spare, and NEW is busier than a change of method can explain. */
static bool load_has_leapt(const cJSON *before, const cJSON *after) {
    double period = figure_number(after, "frames.period_ticks");
    double old_mean = figure_number(before, "frames.busy_ticks.mean");
    return (old_mean < 0.5 * period ||
            figure_number(before, "frames.busy_ticks.max") < 0.9 * period) &&
           figure_number(after, "frames.busy_ticks.mean") > 1.15 * old_mean;
}

/* A job that waits spends as many cycles as fit into the wait. */
static bool is_of_steady_job(const cJSON *after, const char *path) {
    FOR_EACH (task, after, "tasks") {
        g_autofree char *start = g_strconcat("tasks.", figure_text(task, "name"), ".", NULL);
        if (g_str_has_prefix(path, start))
            return figure_or_zero(task, "wait_ticks") + figure_or_zero(task, "suzy_ticks") == 0;
    }
    return true;
}

bool method_allows_verdict(const cJSON *before, const cJSON *after, const char *path) {
    if (method_of(before) == method_of(after))
        return true;
    if (is_same_program(before, after) || g_str_has_prefix(path, "hazards"))
        return false;
    if (!figure(after, "frames"))
        return true;
    if (g_str_equal(path, "frames.missed"))
        return !figure(after, "settings.seed") && load_has_leapt(before, after);
    if (g_pattern_match_simple("tasks.*.run_cycles.*", path))
        return !figure(after, "settings.seed") && is_of_steady_job(after, path);
    return g_pattern_match_simple("switches*.cost_cycles.m*", path) &&
           !g_str_has_suffix(path, ".mean") && !g_str_has_prefix(path, "switches.paths.");
}

void method_add_note(cJSON *result, const cJSON *before, const cJSON *after) {
    if (method_of(before) == method_of(after))
        return;
    notes_add(result, "other-method", NULL,
              "%s was saved by an earlier qprof, which measured differently, so %s; save it again "
              "with this one",
              method_of(before) < method_of(after) ? "OLD" : "NEW",
              is_same_program(before, after) ? "the changes are not the program's"
              : figure(after, "settings.seed")
                  ? "a seed played another game, and only the cycles of switches are judged"
              : figure(after, "frames")
                  ? "only the cycles of switches and jobs and a leap in the load are judged, and "
                    "not the picture rate, latencies or hazards"
                  : "hazards are not judged");
}
