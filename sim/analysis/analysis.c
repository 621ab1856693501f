/* Runs passes until one has needed no hindsight, and makes the report from that one. */
#include "sim/analysis/analysis.h"

#include "sim/analysis/closeups.h"
#include "sim/analysis/figures/figures.h"
#include "sim/analysis/inference/inference.h"
#include "sim/analysis/steps.h"

#include <string.h>

/* Real programs need a handful. The last pass learns nothing, and notes what it could not follow.
 */
enum { MOST_PASSES = 48 };

static void histogram_clear(void *histogram) { g_free(((Histogram *)histogram)->bins); }

static Report *report_new(const Machine *machine, const Symbols *symbols) {
    Report *report = g_new0(Report, 1);
    report->figures = cJSON_CreateObject();
    report->model = machine->model;
    report->symbols = symbols;
    report->calls = array_of(CallNode);
    report->arcs = array_of(CallArc);
    report->code = array_of(CodeCost);
    report->histograms = array_of(Histogram);
    g_array_set_clear_func(report->histograms, histogram_clear);
    memcpy(report->ram, machine->cpu.memory, sizeof report->ram);
    return report;
}

void report_free(Report *report) {
    if (!report)
        return;
    cJSON_Delete(report->figures);
    g_array_unref(report->calls);
    g_array_unref(report->arcs);
    g_array_unref(report->code);
    g_array_unref(report->histograms);
    g_array_unref(report->snapshots);
    g_clear_pointer(&report->steps, g_array_unref);
    g_clear_pointer(&report->closeups, g_array_unref);
    g_free(report->screen);
    g_free(report->overdraw);
    g_free(report);
}

/* Looks for them once, after the first pass that has run to its end. */
static bool finds_queues(Session *session, const Symbols *symbols) {
    Hindsight *hindsight = session->hindsight;
    if (hindsight->queues || hindsight->frozen || session->course.stop == STOP_INTERRUPTED)
        return false;
    hindsight->has_unseen_queues = session->suspects->crowded;
    hindsight->queues = inference_run(&session->waypoints, session->suspects, symbols,
                                      probes_queues(session->taps->probes));
    return hindsight->queues->len;
}

static Session *run_passes(Machine *machine, const MachineSnapshot *power_on,
                           const Symbols *symbols, const RunSpec *spec, Hindsight *hindsight) {
    uint64_t last_tick = UINT64_MAX;
    for (unsigned pass = 1;; pass++) {
        hindsight_begin_pass(hindsight, pass == MOST_PASSES || last_tick != UINT64_MAX);
        Session *session = session_new(machine, power_on, symbols, spec, hindsight);
        session->last_tick = last_tick;
        session_run(session);
        if (!hindsight->spoilt && !finds_queues(session, symbols))
            return session;
        if (session->course.stop == STOP_INTERRUPTED)
            last_tick = session->course.end.time.ticks;
        session_free(session);
        machine_restore(machine, power_on);
        for (size_t i = 0; i < spec->timeline_count; i++)
            spec->timelines[i].restart(spec->timelines[i].context);
    }
}

static void add_steps(Report *report, const Session *session) {
    Time start = session->course.start.time;
    report->steps = steps_trace(&session->waypoints, report->symbols, start,
                                session->course.end.time, STEP_LIMIT + 1);
    EACH (TracedStep, step, report->steps)
        step->time = time_sub(step->time, start);
}

Report *analysis_run(Machine *machine, const Symbols *symbols, const RunSpec *spec) {
    g_autoptr(MachineSnapshot) power_on = machine_snapshot(machine);
    Hindsight *hindsight = hindsight_new();
    if (spec->zone_count || spec->watch_count) /* a skipped pass of a wait calls no tap */
        machine->cpu.shortcuts &= ~(unsigned)SHORTCUT_REPLAYS;
    Session *session = run_passes(machine, power_on, symbols, spec, hindsight);
    Report *report = report_new(machine, symbols);
    figures_fill_in(report, session);
    if (spec->steps)
        add_steps(report, session);
    if (spec->closeups && machine->ops->screen)
        report->closeups = closeups_take(session, report);
    screens_hand_over(&session->screens, report);
    session_free(session);
    hindsight_free(hindsight);
    return report;
}
