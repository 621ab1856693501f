#include "sim/analysis/analysis.h"

#include "sim/analysis/figures.h"
#include "sim/analysis/heap.h"
#include "sim/notes.h"

#include <math.h>
#include <string.h>

static char *never_reached(const Figures *figures, const char *option, const Place *place) {
    g_autofree char *name =
        symbols_describe(figures->tracker->symbols, place->address, place->overlay);
    if (place->hit > 1)
        return g_strdup_printf("%s %s was not reached %" G_GUINT64_FORMAT " times", option, name,
                               place->hit);
    return g_strdup_printf("%s %s was never reached", option, name);
}

/* Why the simulated program has failed, or NULL. */
static char *describe_failure(const Figures *figures) {
    const Session *session = figures->session;
    const Machine *machine = session->machine;
    const RunSpec *spec = session->spec;
    if (session->crashed)
        return g_strdup_printf("the program crashed: it ran into empty memory at $%04X; if it "
                               "means to, give --allow-empty-memory",
                               session->pc);
    if (session->stop == STOP_FAULT)
        return g_strdup(machine->fault);
    if (session->stop == STOP_EXIT && machine->exit_code)
        return g_strdup_printf("the program exited with status %d", machine->exit_code);
    if (session->stop == STOP_INTERRUPTED)
        return NULL;
    if (session_awaits_picture(session) && session->stop == STOP_SECONDS)
        return g_strdup_printf(
            "the pictures stopped after picture %" G_GUINT64_FORMAT ", so %s was never reached",
            session->picture, session->started ? "--pictures" : "--from-picture");
    if (!session->started && spec->from_picture)
        return g_strdup_printf("--from-picture %" G_GUINT64_FORMAT " was never reached",
                               spec->from_picture);
    if (!session->started && spec->from)
        return never_reached(figures, "--from", spec->from);
    if (!session->started)
        return g_strdup_printf("--from-frame %" G_GUINT64_FORMAT " was never reached",
                               spec->from_frame);
    if (session->until_passed)
        return g_strdup("--until came no later than the start; its hits count from power-on");
    if (spec->until && session->stop != STOP_UNTIL)
        return never_reached(figures, "--until", spec->until);
    return NULL;
}

static void add_run(const Figures *figures, cJSON *root, const Reading *end) {
    static const char *const stops[] = {NULL,   "seconds", "frames", "cycles",      "until",
                                        "exit", "halt",    "fault",  "interrupted", "pictures"};
    const Session *session = figures->session;
    const Machine *machine = session->machine;
    const Reading *start = &session->start;
    g_autofree char *error = describe_failure(figures);
    cJSON *run = cJSON_AddObjectToObject(root, "run");
    put_text(run, "stop", stops[session->stop]);
    put_count(run, "pc", session->pc);
    put_optional(run, "exit_code", session->stop == STOP_EXIT, (uint64_t)machine->exit_code);
    put_count(run, "instructions", end->instructions - start->instructions);
    put_count(run, "cycles", end->time.cycles - start->time.cycles);
    put_count(run, "ticks", end->time.ticks - start->time.ticks);
    put_text(run, "error", error);
    cJSON_AddItemToObject(run, "backtrace",
                          error ? cJSON_Duplicate(session->backtrace, true) : cJSON_CreateArray());
    put_count(run, "ticks_per_second", machine->ticks_per_second);
    put_count(run, "start_tick", start->time.ticks);
    put_optional(run, "start_frame", machine->has_frames, start->frame);
    const Frames *frames = &figures->tracker->frames;
    put_optional(run, "start_picture", machine->has_frames, frames->swaps - frames->measured_swaps);
    put_optional(run, "play", session->pictures.play, session->pictures.play);

    cJSON *bus = cJSON_AddObjectToObject(root, "bus");
    put_count(bus, "cpu", end->bus.cpu - start->bus.cpu);
    put_count(bus, "suzy", end->bus.suzy - start->bus.suzy);
    put_count(bus, "sleep", end->bus.sleep - start->bus.sleep);
    put_count(bus, "video", end->bus.video - start->bus.video);
    put_count(bus, "refresh", end->bus.refresh - start->bus.refresh);
}

/* How many frames a picture may take and still be on time. */
static uint64_t picture_interval(const Figures *figures, uint64_t period_ticks) {
    const Session *session = figures->session;
    if (session->spec->frame_rate > 0 && period_ticks) {
        double refresh = (double)session->machine->ticks_per_second / (double)period_ticks;
        return (uint64_t)CLAMP(round(refresh / session->spec->frame_rate), 1, UINT32_MAX);
    }
    return 1;
}

static void add_worst_frame(const Figures *figures, cJSON *list, const WorstFrame *frame,
                            uint64_t interval) {
    bool loading = frames_is_loading(&figures->tracker->frames, frame);
    cJSON *row = list_entry(list, NULL);
    put_count(row, "frame", frame->number);
    put_count(row, "tick", window_tick(&figures->tracker->window, frame->start_tick));
    put_count(row, "busy_ticks", frame->busy_ticks);
    cJSON_AddBoolToObject(row, "missed", frame->age >= interval && !loading);
    cJSON_AddBoolToObject(row, "loading", loading);
    put_holdings(row, "tasks", "name", frame->tasks);
    cJSON *functions = cJSON_AddArrayToObject(row, "functions");
    for (guint i = 0; i < frame->functions->len; i++) {
        const FunctionTicks *part = &g_array_index(frame->functions, FunctionTicks, i);
        put_count(list_entry(functions, figures->function_names[part->function->id]), "ticks",
                  part->ticks);
    }
}

static void add_frames(Figures *figures, cJSON *root) {
    const Frames *frames = &figures->tracker->frames;
    if (!figures->session->machine->has_frames) {
        cJSON_AddNullToObject(root, "frames");
        return;
    }
    uint64_t period = stats_mode(&frames->period_ticks);
    uint64_t interval = picture_interval(figures, period);
    cJSON *object = cJSON_AddObjectToObject(root, "frames");
    put_count(object, "count", frames->count);
    put_count(object, "presented", frames->presented);
    put_count(object, "missed", frames_missed(frames, interval));
    put_stats(figures, object, "busy_ticks", &frames->busy_ticks);
    put_optional(object, "period_ticks", frames->count, period);
    put_optional(object, "picture_interval", frames->count, interval);
    put_ratio(object, "busy_share", (double)frames->busy_total, (double)frames->period_total);
    cJSON *worst = cJSON_AddArrayToObject(object, "worst");
    for (size_t i = 0; i < frames->worst_count; i++)
        add_worst_frame(figures, worst, &frames->worst[i], interval);
}

/* A program that has stopped showing pictures may well be waiting, and so miss no frame. */
static void note_hang(const Figures *figures, cJSON *root) {
    enum { STEADY_SWAPS = 8 };
    const Frames *frames = &figures->tracker->frames;
    double seconds =
        (double)frames->open_ticks / (double)figures->session->machine->ticks_per_second;
    if (frames->swaps >= STEADY_SWAPS && seconds >= 1 &&
        frames->open_ticks == frames->swap_intervals.max)
        notes_add(root, "pictures-stopped", "frames.missed frames.busy_*",
                  "no picture came in the last %.1f seconds, so the program may have hung; if it "
                  "only waits for the player, press a button with --input or end the run sooner",
                  seconds);
}

static void add_pictures(Figures *figures, cJSON *root, uint64_t run_ticks) {
    const Frames *frames = &figures->tracker->frames;
    const Machine *machine = figures->session->machine;
    if (!machine->has_frames) {
        cJSON_AddNullToObject(root, "pictures");
        return;
    }
    uint64_t interval = picture_interval(figures, stats_mode(&frames->period_ticks));
    cJSON *object = cJSON_AddObjectToObject(root, "pictures");
    put_count(object, "count", frames->measured_swaps);
    put_ratio(object, "rate", (double)frames->measured_swaps * (double)machine->ticks_per_second,
              (double)run_ticks);
    put_count(object, "late", frames_late_pictures(frames, interval));
    put_stats(figures, object, "interval_ticks", &frames->swap_intervals);
    put_optional(object, "open_ticks", frames->swaps, frames->open_ticks);
    put_optional(object, "longest_frames", frames->holds.count, frames->holds.max + 1);
    note_hang(figures, root);
}

static void add_hazards(const Figures *figures, cJSON *root) {
    const GArray *hazards = figures->tracker->hazards.list;
    cJSON *list = cJSON_AddArrayToObject(root, "hazards");
    for (guint i = 0; i < hazards->len; i++) {
        const Hazard *hazard = &g_array_index(hazards, Hazard, i);
        cJSON *row = list_entry(list, NULL);
        put_text(row, "kind", hazard_name(hazard->kind));
        put_count(row, "count", hazard->count);
        put_text(row, "message", hazard->message);
        put_scene(figures, cJSON_AddObjectToObject(row, "first"), &hazard->first);
        put_text(row, "other", hazard->first.other ? hazard->first.other->name : NULL);
        put_text(row, "advice", hazard_advice(hazard->kind));
    }
}

static void histogram_clear(void *histogram) { g_free(((Histogram *)histogram)->bins); }

static Report *report_new(const Machine *machine, const Symbols *symbols) {
    Report *report = g_new0(Report, 1);
    report->figures = cJSON_CreateObject();
    report->model = machine->model;
    report->symbols = symbols;
    report->calls = g_array_new(false, false, sizeof(CallNode));
    report->code = g_array_new(false, false, sizeof(CodeCost));
    report->histograms = g_array_new(false, false, sizeof(Histogram));
    g_array_set_clear_func(report->histograms, histogram_clear);
    memcpy(report->ram, machine->cpu.memory, sizeof report->ram);
    return report;
}

void report_free(Report *report) {
    if (!report)
        return;
    cJSON_Delete(report->figures);
    g_array_unref(report->calls);
    g_array_unref(report->code);
    g_array_unref(report->histograms);
    g_array_unref(report->snapshots);
    g_free(report->screen);
    g_free(report->worst);
    g_free(report);
}

static void fill_in(Report *report, const Session *session) {
    guint function_count = session->tracker->functions.all->len;
    Figures figures = {session, session->tracker, report, g_new0(char *, function_count + 1)};
    cJSON *root = report->figures, *functions = figures_functions(&figures);
    Reading end = session_reading(session);
    add_run(&figures, root, &end);
    figures_tasks(&figures, root);
    figures_switches(&figures, root, end.time.ticks - session->start.time.ticks);
    figures_queues(&figures, root);
    figures_interrupts(&figures, root);
    add_frames(&figures, root);
    add_pictures(&figures, root, end.time.ticks - session->start.time.ticks);
    cJSON_AddItemToObject(root, "functions", functions);
    uint16_t heap = session->discovery.marks.heap;
    cJSON_AddItemToObject(root, "heap",
                          heap ? heap_describe(report->ram, heap) : cJSON_CreateNull());
    add_hazards(&figures, root);
    for (guint id = 1; id <= function_count; id++)
        g_free(figures.function_names[id]);
    g_free(figures.function_names);
}

Report *analysis_run(Machine *machine, const Symbols *symbols, const RunSpec *spec) {
    Session *session = session_new(machine, symbols, spec);
    session_run(session);
    Report *report = report_new(machine, symbols);
    fill_in(report, session);
    pictures_hand_over(&session->pictures, report);
    session_free(session);
    return report;
}
