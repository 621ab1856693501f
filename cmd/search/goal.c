/* Judges routes. A late interrupt brings the next one closer than a real timer would, so nothing
 * that follows from that alone is held against the program. */
#include "cmd/search/goal.h"

#include "cmd/cleanup.h"
#include "cmd/report/budget.h"
#include "cmd/report/costs.h"
#include "cmd/report/say.h"

#include <string.h>

Attempt *attempt_new(Route *route) {
    Attempt *attempt = g_new(Attempt, 1);
    *attempt = (Attempt){route, .value = NAN, .frame = NAN};
    return attempt;
}

void attempt_free(Attempt *attempt) {
    if (!attempt)
        return;
    route_free(attempt->route);
    g_free(attempt->finding);
    g_free(attempt->message);
    g_free(attempt);
}

/* These depend on where an interrupt falls, and not on how soon the next one follows. */
static bool metric_heeds_delays(const Program *program, const char *metric) {
    static const char *const PATTERNS[] = {"switches.*cost_*",   "tasks.*wake*",
                                           "tasks.*stack_bytes", "interrupts.*latency_*",
                                           "interrupts.*cost_*", "interrupts_off.*"};
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++)
        if (g_pattern_match_simple(PATTERNS[i], metric))
            return true;
    return !model_is_lynx(program->model) && !g_str_has_prefix(metric, "hazards") &&
           !g_str_has_suffix(metric, ".lost");
}

bool goal_heeds_delays(const Goal *goal) {
    return !goal->metric || metric_heeds_delays(goal->program, goal->metric);
}

/* Any other could take in the work of both firings. */
static bool metric_heeds_bunches(const char *metric) {
    return g_pattern_match_simple("interrupts.*latency_*", metric) ||
           g_str_has_prefix(metric, "interrupts_off.");
}

bool goal_heeds_bunches(const Goal *goal) {
    return !goal->metric || metric_heeds_bunches(goal->metric);
}

static bool goes_on(G_GNUC_UNUSED void *context, G_GNUC_UNUSED double share,
                    G_GNUC_UNUSED Time now) {
    return !cleanup_interrupted();
}

Report *goal_run(const Goal *goal, const Route *route, GError **error) {
    const Program *program = goal->program;
    g_autoptr(Script) script = script_new(program->symbols);
    route_to_script(route, program->script, script);
    Report *report =
        program_run(program, &(Observers){.script = script, .progress = goes_on}, error);
    if (report)
        budgets_check(report, option_list(program->options, OPTION_BUDGET), NULL);
    return report;
}

static void set_finding(Attempt *attempt, const char *finding, char *message, double frame) {
    attempt->finding = g_strdup(finding);
    attempt->message = message;
    attempt->frame = frame;
}

static void find_fault(const Goal *goal, const cJSON *figures, Attempt *attempt) {
    bool is_delayed = attempt->route->delays->len;
    FOR_EACH (hazard, figures, "hazards") {
        if (!is_delayed || !costs_hazard_is_of_pace(figure_text(hazard, "kind"))) {
            set_finding(attempt, figure_text(hazard, "kind"), say_hazard(hazard, true),
                        figure_number(hazard, "first.frame"));
            return;
        }
    }
    if (attempt->has_failed) {
        set_finding(attempt, "failure", g_strdup(figure_text(figures, "run.error")), NAN);
        return;
    }
    FOR_EACH (budget, figures, "budgets") {
        const char *metric = figure_text(budget, "metric");
        if (!budget_is_kept(budget) && figure(budget, "value") && !figure(budget, "doubt") &&
            !figure(figures, "run.error") &&
            (!is_delayed || metric_heeds_delays(goal->program, metric)) &&
            (!route_bunches_interrupts(attempt->route) || metric_heeds_bunches(metric))) {
            set_finding(attempt, metric, budget_outcome(budget), figure_number(budget, "frame"));
            return;
        }
    }
}

/* A budget on the metric finds its worst reading, and when that occurred. */
static void measure(const Goal *goal, Report *report, Attempt *attempt) {
    g_autofree char *budget =
        g_strconcat(goal->metric, costs_more_is_better(goal->metric) ? ">=0" : "<=0", NULL);
    budgets_check(report, (const char *[]){budget, NULL}, NULL);
    const cJSON *entry = figure_first(report->figures, "budgets");
    attempt->value = figure_number(entry, "value");
    attempt->frame = figure_number(entry, "frame");
}

/* A run that never got to its start or its end has not failed: the route did not lead there. */
void goal_assess(const Goal *goal, Report *report, Attempt *attempt) {
    const cJSON *figures = report->figures;
    attempt->has_failed =
        figure_is(figures, "run.stop", "fault") || figure_or_zero(figures, "run.exit_code") != 0;
    if (figure_is(figures, "run.stop", "interrupted"))
        return;
    attempt->is_measured = !program_failure(report);
    if (!goal->metric)
        find_fault(goal, figures, attempt);
    else if (attempt->is_measured)
        measure(goal, report, attempt);
}

void goal_judge(const Goal *goal, Attempt *attempt) {
    Report *report = goal_run(goal, attempt->route, NULL);
    goal_assess(goal, report, attempt);
    report_free(report);
}

bool goal_prefers(const Goal *goal, const Attempt *attempt, const Attempt *other) {
    if (!goal->metric)
        return attempt->finding && !other->finding;
    if (isnan(other->value))
        return !isnan(attempt->value);
    return costs_more_is_better(goal->metric) ? attempt->value < other->value
                                              : attempt->value > other->value;
}

bool goal_is_kept(const Goal *goal, const Attempt *attempt, const Attempt *other) {
    return goal->metric ? !goal_prefers(goal, other, attempt)
                        : g_strcmp0(attempt->finding, other->finding) == 0;
}
