/* Lists the figures that baselines keep and comparisons judge. */
#include "cmd/report/costs.h"

enum { VITAL = COST_GATED | COST_REQUIRED, FINE_GATE = COST_GATED | COST_DETAIL };

/* A mean switch cost moves with the mix of cheap and dear switches, so only the extremes are held
 * exactly. */
static const Cost COSTS[] = {
    {"pictures.rate", FINE_GATE, 2},
    {"pictures.interval_ticks.max", VITAL, 2},
    {"pictures.late", COST_DETAIL, 0},
    {"pictures.work_ticks.mean", COST_GATED, 5},
    {"pictures.work_ticks.max", COST_GATED, 10},
    {"switches.cost_cycles.max", VITAL, 0},
    {"switches.cost_cycles.min", FINE_GATE, 0},
    {"switches.cost_cycles.mean", 0, 0},
    {"switches.preempt.cost_cycles.max", COST_GATED, 0},
    {"switches.preempt.cost_cycles.min", FINE_GATE, 0},
    {"switches.preempt.cost_cycles.mean", FINE_GATE, 2},
    {"switches.yield.cost_cycles.max", COST_GATED, 0},
    {"switches.yield.cost_cycles.min", FINE_GATE, 0},
    {"switches.yield.cost_cycles.mean", FINE_GATE, 2},
    {"switches.paths.*.cost_cycles.max", FINE_GATE, 0},
    {"switches.code.cost_cycles", FINE_GATE, 0.1},
    {"switches.cost_ticks.mean", 0, 0},
    {"tasks.*.run_cycles.mean", VITAL | COST_OF_JOBS, 2},
    {"tasks.*.run_cycles.max", COST_GATED | COST_OF_JOBS, 2},
    {"queues.*.latency_ticks.mean", VITAL, 5},
    {"queues.*.latency_ticks.p99", COST_GATED, 5},
    {"queues.*.latency_ticks.max", COST_GATED, 10},
    {"queues.*.dropped", 0, 0},
    {"zones.*.ticks.mean", VITAL, 2},
    {"zones.*.ticks.max", COST_GATED, 5},
    {"interrupts.*.cost_cycles.mean", COST_GATED, 5},
    {"interrupts.*.cost_cycles.max", FINE_GATE, 10},
    {"interrupts.*.latency_ticks.max", 0, 0},
    {"frames.missed", VITAL, 2},
    {"frames.busy_ticks.mean", 0, 0},
    {"frames.busy_ticks.max", 0, 0},
    {"run.cycles", COST_OF_WHOLE_RUNS, 0},
};

bool costs_more_is_better(const char *path) {
    return g_str_equal(path, "pictures.rate") || g_str_equal(path, "pictures.count");
}

bool costs_hazard_is_of_pace(const char *kind) {
    static const char *const OF_PACE[] = {"lost-interrupt", "reentered-handler", "queue-overflow",
                                          "starvation", NULL};
    return g_strv_contains(OF_PACE, kind);
}

static bool applies(const Cost *cost, const Reading *reading) {
    static const char *const OWN_ENDS[] = {"exit", "halt", "until", NULL};
    if (cost->traits & COST_OF_WHOLE_RUNS)
        return g_strv_contains(OWN_ENDS, figure_text(reading->owner, "stop"));
    return !(cost->traits & COST_OF_JOBS) || figure_is(reading->owner, "kind", "job");
}

void costs_visit(const cJSON *figures,
                 void (*visit)(void *context, const Cost *cost, const Reading *reading),
                 void *context) {
    for (const Cost *cost = COSTS; cost < COSTS + G_N_ELEMENTS(COSTS); cost++) {
        g_autoptr(GArray) readings = metric_read(figures, cost->metric, NULL);
        for (unsigned i = 0; readings && i < readings->len; i++) {
            const Reading *reading = &g_array_index(readings, Reading, i);
            if (applies(cost, reading))
                visit(context, cost, reading);
        }
    }
}
