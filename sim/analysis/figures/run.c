/* The report's figures for the run as a whole: how it ended, its frames and pictures, its hazards.
 */
#include "sim/analysis/figures/figures.h"

#include "sim/notes.h"

#include <math.h>

static char *never_reached(const Figures *figures, const char *option, const Place *place) {
    g_autofree char *name = symbols_describe(figures->symbols, place->address, place->overlay);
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
    if (session->course.crashed)
        return g_strdup_printf("the program crashed: it ran into empty memory at $%04X; if it "
                               "means to, give --allow-empty-memory",
                               session->course.pc);
    if (session->course.stop == STOP_FAULT)
        return g_strdup(machine->fault);
    if (session->course.stop == STOP_EXIT && machine->exit_code)
        return g_strdup_printf("the program exited with status %d", machine->exit_code);
    if (session->course.stop == STOP_INTERRUPTED)
        return NULL;
    if (session_awaits_picture(session) && session->course.stop == STOP_SECONDS)
        return g_strdup_printf(
            "the pictures stopped after picture %" G_GUINT64_FORMAT ", so %s was never reached",
            session->picture, session->course.started ? "--pictures" : "--from-picture");
    if (!session->course.started && spec->from_picture)
        return g_strdup_printf("--from-picture %" G_GUINT64_FORMAT " was never reached",
                               spec->from_picture);
    if (!session->course.started && spec->from)
        return never_reached(figures, "--from", spec->from);
    if (!session->course.started)
        return g_strdup_printf("--from-frame %" G_GUINT64_FORMAT " was never reached",
                               spec->from_frame);
    if (session->course.until_passed)
        return g_strdup("--until came no later than the start; its hits count from power-on");
    if (spec->until && session->course.stop != STOP_UNTIL)
        return never_reached(figures, "--until", spec->until);
    return NULL;
}

static void add_call_site(const Figures *figures, cJSON *list, uint16_t entry, uint16_t address) {
    const Symbols *symbols = figures->symbols;
    Overlay overlay = symbols_overlay_at(symbols, address, figures->report->ram);
    g_autofree char *name = symbols_describe(symbols, entry, overlay);
    cJSON *row = list_entry(list, name);
    put_count(row, "address", address);
    put_line(row, symbols_line(symbols, address, overlay));
}

static void add_backtrace(const Figures *figures, cJSON *list) {
    const Session *session = figures->session;
    g_autoptr(GArray) sites = flow_backtrace(session->flow);
    add_call_site(figures, list, session->course.pc, session->course.pc);
    EACH (const CallSite, site, sites)
        add_call_site(figures, list, site->function->address, site->address);
}

void figures_run(Figures *figures, cJSON *root) {
    static const char *const stops[] = {NULL,   "seconds", "frames", "cycles",      "until",
                                        "exit", "halt",    "fault",  "interrupted", "pictures"};
    const Session *session = figures->session;
    const Machine *machine = session->machine;
    const Counters *start = &session->course.start, *end = &session->course.end;
    g_autofree char *error = describe_failure(figures);
    cJSON *run = cJSON_AddObjectToObject(root, "run");
    put_text(run, "stop", stops[session->course.stop]);
    put_count(run, "pc", session->course.pc);
    put_optional(run, "exit_code", session->course.stop == STOP_EXIT, (uint64_t)machine->exit_code);
    put_count(run, "instructions", end->instructions - start->instructions);
    put_count(run, "cycles", end->time.cycles - start->time.cycles);
    put_count(run, "ticks", end->time.ticks - start->time.ticks);
    put_text(run, "error", error);
    cJSON *backtrace = cJSON_AddArrayToObject(run, "backtrace");
    cJSON *last = cJSON_AddArrayToObject(run, "last_instructions");
    if (error) {
        add_backtrace(figures, backtrace);
        figures_last_instructions(figures, last);
    }
    put_count(run, "ticks_per_second", machine->ticks_per_second);
    put_count(run, "start_tick", start->time.ticks);
    put_optional(run, "start_frame", machine->has_frames, start->frame);
    const Frames *frames = &figures->accounts->frames;
    put_optional(run, "start_picture", machine->has_frames, frames->swaps - frames->measured_swaps);
    put_optional(run, "play", session->screens.play, session->screens.play);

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
    bool loading = frames_is_loading(&figures->accounts->frames, frame);
    cJSON *row = list_entry(list, NULL);
    put_count(row, "frame", frame->number);
    put_count(row, "tick", window_tick(&figures->accounts->window, frame->start_tick));
    put_count(row, "busy_ticks", frame->busy_ticks);
    cJSON_AddBoolToObject(row, "missed", frame->age >= interval && !loading);
    cJSON_AddBoolToObject(row, "loading", loading);
    put_holdings(row, "tasks", "name", frame->tasks);
    cJSON *functions = cJSON_AddArrayToObject(row, "functions");
    EACH (const FunctionTicks, part, frame->functions)
        put_count(list_entry(functions, figures->functions[part->function->id].name), "ticks",
                  part->ticks);
}

void figures_frames(Figures *figures, cJSON *root) {
    const Frames *frames = &figures->accounts->frames;
    cJSON *object = put_object(root, "frames", figures->machine->has_frames);
    if (!object)
        return;
    uint64_t period = stats_mode(&frames->period_ticks);
    uint64_t interval = picture_interval(figures, period);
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
    const Frames *frames = &figures->accounts->frames;
    double seconds = (double)frames->open_ticks / (double)figures->machine->ticks_per_second;
    if (frames->swaps >= STEADY_SWAPS && seconds >= 1 &&
        frames->open_ticks == frames->swap_intervals.max)
        notes_add(root, "pictures-stopped", "frames.missed frames.busy_*",
                  "no picture came in the last %.1f seconds, so the program may have hung; if it "
                  "only waits for the player, press a button with --input or end the run sooner",
                  seconds);
}

void figures_pictures(Figures *figures, cJSON *root) {
    const Frames *frames = &figures->accounts->frames;
    const Machine *machine = figures->machine;
    cJSON *object = put_object(root, "pictures", machine->has_frames);
    if (!object)
        return;
    uint64_t interval = picture_interval(figures, stats_mode(&frames->period_ticks));
    put_count(object, "count", frames->measured_swaps);
    put_ratio(object, "rate", (double)frames->measured_swaps * (double)machine->ticks_per_second,
              (double)figures->run_ticks);
    /* The picture that is overdue at the end has not come, and must not make them more than all. */
    put_count(object, "late",
              MIN(frames_late_pictures(frames, interval), MAX(frames->measured_swaps, 1)));
    put_stats(figures, object, "interval_ticks", &frames->swap_intervals);
    put_stats(figures, object, "work_ticks",
              frames->swaps ? &figures->accounts->pictures.work_ticks : &(Stats){0});
    put_optional(object, "open_ticks", frames->swaps, frames->open_ticks);
    put_optional(object, "longest_frames", frames->holds.count, frames->holds.max + 1);
    figures_worst_pictures(figures, object, interval);
    note_hang(figures, root);
}

void figures_hazards(Figures *figures, cJSON *root) {
    const GArray *hazards = figures->accounts->hazards.list;
    cJSON *list = cJSON_AddArrayToObject(root, "hazards");
    EACH (const Hazard, hazard, hazards) {
        cJSON *row = list_entry(list, NULL);
        put_text(row, "kind", hazard_name(hazard->kind));
        put_count(row, "count", hazard->count);
        put_text(row, "message", hazard->message);
        put_scene(figures, cJSON_AddObjectToObject(row, "first"), &hazard->first);
        put_text(row, "other", hazard->first.other ? hazard->first.other->name : NULL);
        put_text(row, "variable", hazard->variable);
        put_optional(row, "other_pc", hazard->variable, hazard->clash.other_pc);
        put_text(row, "advice", hazard->advice);
    }
}
