#include "sim/analysis/session.h"

#include "sim/analysis/crash.h"

enum { DISPADR_LOW = 0xFD94, DISPADR_HIGH = 0xFD95 };

/* A run that waits for a picture is given up when none has come for this long. */
enum { PICTURE_SAFETY_SECONDS = 30 };

/* The length with no limit given; and the limits that hold when those given may never come. */
enum { DEFAULT_SECONDS = 10, LYNX_SAFETY_SECONDS = 600, SLOWEST_FRAME_RATE = 10 };
enum { SLOWEST_CYCLE_TICKS = 256 };
static const uint64_t bare_safety_cycles = 10000000000;

/* Keeps the ledger within the processor's cache, and the progress line moving. */
enum { BARE_SLICE_TICKS = 1 << 15, ADVANCES_PER_PROGRESS = 256 };

Reading session_reading(const Session *session) {
    Machine *machine = session->machine;
    return (Reading){cpu_now(&machine->cpu), cpu_instructions(&machine->cpu), session->frame,
                     machine->ops->bus(machine)};
}

static Time safety_limit(const Session *session, uint64_t frames, uint64_t cycles) {
    uint64_t second = session->machine->ticks_per_second;
    if (!session->machine->has_frames)
        return (Time){MAX(cycles, bare_safety_cycles), UINT64_MAX / 2};
    uint64_t ticks = MAX(frames * second / SLOWEST_FRAME_RATE, cycles * SLOWEST_CYCLE_TICKS);
    return (Time){UINT64_MAX / 2, MAX(ticks, LYNX_SAFETY_SECONDS * second)};
}

static Time run_length(const Session *session) {
    const RunSpec *spec = session->spec;
    Time length = safety_limit(session, spec->frames, spec->cycles);
    if (spec->picture_count)
        length.ticks = UINT64_MAX / 2;
    if (spec->ticks)
        length = (Time){UINT64_MAX / 2, spec->ticks};
    else if (session->machine->has_frames && !spec->frames && !spec->cycles && !spec->until &&
             !spec->picture_count)
        length.ticks = DEFAULT_SECONDS * session->machine->ticks_per_second;
    if (spec->cycles)
        length.cycles = spec->cycles;
    return length;
}

static void start(Session *session, bool with_frame) {
    session->started = true;
    session->start = session_reading(session);
    Time now = session->start.time;
    session->limit = time_add(now, run_length(session));
    if (session->spec->frames)
        session->last_frame = session->frame + !with_frame + session->spec->frames;
    if (session->spec->picture_count)
        session->last_picture = session->picture + session->spec->picture_count;
    if (now.ticks) {
        bool saw_tsx = discovery_saw_tsx(&session->discovery);
        code_reset(&session->tracker->code);
        session->discovery.tsx_runs = saw_tsx ? UINT64_MAX : 0;
    }
    Step step = {.start = now, .end = now, .kind = STEP_START, .value = with_frame};
    tracker_step(session->tracker, &step);
}

static void count_picture(Session *session) {
    session->picture++;
    session->picture_tick = cpu_now(&session->machine->cpu).ticks;
    if (session->picture ==
        (session->started ? session->last_picture : session->spec->from_picture))
        cpu_end_slice(&session->machine->cpu);
}

static void on_execute(void *context, Event *event) {
    Session *session = context;
    Cpu *cpu = &session->machine->cpu;
    bool was_started = session->started;
    if (watches_has(&session->tracker->watches, event->pc, WATCHER_RELOADED))
        functions_resolve(&session->tracker->functions, event->pc);
    for (Probe *probe = session->probes.at[event->pc]; probe && !session->stop;
         probe = probe->next) {
        if (!probe_hit(&session->probes, probe))
            continue;
        if (probe->kind == PROBE_UNTIL && !was_started) {
            session->until_passed = probe->place.hit;
        } else if (probe->kind == PROBE_UNTIL) {
            session->stop = STOP_UNTIL;
            cpu_end_slice(cpu);
        } else if (probe->kind != PROBE_FROM) {
            probe_report(&session->probes, probe, event);
            if (probe->kind == STEP_SWAP)
                count_picture(session);
        } else if (!session->started) {
            start(session, !event->end.ticks);
            session->probes.at[event->pc] = probe->next;
            watches_set(&session->tracker->watches, event->pc, WATCHER_PROBE, probe->next);
            cpu_end_slice(cpu);
        }
    }
}

G_GNUC_NO_INLINE static void write_display_address(Session *session, const Event *event) {
    if (session->swaps == session->machine->swaps || session->spec->frame_end.count)
        return;
    session->swaps = session->machine->swaps;
    Step step = *event;
    step.kind = STEP_SWAP;
    tracker_step(session->tracker, &step);
    if (!session->spec->polls_are_pictures)
        count_picture(session);
}

static void write_watched(Session *session, const Event *event) {
    Tracker *tracker = session->tracker;
    if (watches_has(&tracker->watches, event->target, WATCHER_DISPLAY))
        write_display_address(session, event);
    if (watches_has(&tracker->watches, event->target, WATCHER_DEPTH))
        probes_depth_written(&session->probes, event);
    if (watches_has(&tracker->watches, event->target, WATCHER_RELOAD)) {
        Overlay replaced = functions_written(&tracker->functions, event->target);
        if (replaced != NO_OVERLAY)
            code_unload(&tracker->code, replaced);
    }
}

/* The machine's events. Some are first completed from the machine; each then becomes a step. */

static Tracker *tracker_of(void *context) { return ((Session *)context)->tracker; }

FLAT static void on_read(void *context, Event *event) {
    event->count = cells_stack_pointer(tracker_of(context));
    tracker_step_as(tracker_of(context), event, EVENT_READ);
}

FLAT static void on_write(void *context, Event *event) {
    write_watched(context, event);
    event->count = cells_stack_pointer(tracker_of(context));
    tracker_step_as(tracker_of(context), event, EVENT_WRITE);
}

static void on_frame(void *context, Event *event) {
    Session *session = context;
    tracker_step(session->tracker, event);
    session->frame++;
    if (session->started)
        pictures_frame(&session->pictures, session->frame - 1, event->target);
    else if (!session->spec->from && !session->spec->from_picture &&
             session->frame == session->spec->from_frame)
        start(session, true);
    if (session->spec->polls_are_pictures && session->machine->polls > session->picture)
        count_picture(session);
    if (session->frame == session->last_frame && !session->crashed)
        session->stop = STOP_FRAMES;
}

FLAT static void on_txs(void *context, Event *event) {
    Session *session = context;
    Cpu *cpu = &session->machine->cpu;
    event->count = cpu->lowest_s | (discovery_saw_tsx(&session->discovery) ? TXS_SAVED : 0U);
    cpu->lowest_s = event->s ? event->s : UINT8_MAX;
    if (cpu->stack_wrapped)
        overflow_check_wrap(session->tracker, event->end);
    session->tracker->set_s = event->s;
    tracker_step_as(session->tracker, event, EVENT_TXS);
}

static bool is_crash(Session *session, const Event *event) {
    if (!(event->sources >> SOURCE_BRK & 1) || session->spec->allow_empty_memory)
        return false;
    session->pc = event->pc - 2;
    return crash_is_in_empty_memory(session->tracker, &session->pc);
}

FLAT static void on_interrupt(void *context, Event *event) {
    Session *session = context;
    Tracker *tracker = session->tracker;
    if (is_crash(session, event)) {
        session->crashed = true;
        session->stop = STOP_FAULT;
        cpu_end_slice(&session->machine->cpu);
        return;
    }
    event->count = functions_at(&tracker->functions, event->target)->id;
    tracker_step_as(tracker, event, EVENT_INTERRUPT);
}

static void on_first(void *context, Event *event) {
    discovery_first(&((Session *)context)->discovery, event);
}

static void on_overwrite(void *context, Event *event) {
    discovery_overwrite(&((Session *)context)->discovery, event);
}

#define AS_IT_STANDS(name, kind)                                                                   \
    FLAT static void name(void *context, Event *event) {                                           \
        tracker_step_as(tracker_of(context), event, kind);                                         \
    }

AS_IT_STANDS(on_rti, EVENT_RTI)
AS_IT_STANDS(on_wait, EVENT_WAIT)
AS_IT_STANDS(on_raise, EVENT_RAISE)
AS_IT_STANDS(on_poll, EVENT_POLL)
AS_IT_STANDS(on_acknowledge, EVENT_ACKNOWLEDGE)
AS_IT_STANDS(on_sleep, EVENT_SLEEP)

static void on_other(void *context, Event *event) { tracker_step(tracker_of(context), event); }

FLAT static void on_flows(void *context, const FlowBatch *batch) {
    tracker_flows(tracker_of(context), batch);
}

static Observer observer_for(Session *session) {
    return (Observer){session,
                      on_flows,
                      {
                          [EVENT_INTERRUPT] = on_interrupt,
                          [EVENT_RTI] = on_rti,
                          [EVENT_TXS] = on_txs,
                          [EVENT_READ] = on_read,
                          [EVENT_WRITE] = on_write,
                          [EVENT_FIRST] = on_first,
                          [EVENT_EXECUTE] = on_execute,
                          [EVENT_OVERWRITE] = on_overwrite,
                          [EVENT_WAIT] = on_wait,
                          [EVENT_RAISE] = on_raise,
                          [EVENT_REFIRE] = on_other,
                          [EVENT_POLL] = on_poll,
                          [EVENT_ACKNOWLEDGE] = on_acknowledge,
                          [EVENT_FRAME] = on_frame,
                          [EVENT_SLEEP] = on_sleep,
                          [EVENT_FIRMWARE] = on_other,
                      }};
}

Session *session_new(Machine *machine, const Symbols *symbols, const RunSpec *spec) {
    Session *session = g_new0(Session, 1);
    session->machine = machine;
    session->spec = spec;
    session->tracker = tracker_new(machine, symbols, spec);
    session->last_frame = UINT64_MAX;
    session->last_picture = UINT64_MAX;
    probes_init(&session->probes, session->tracker);
    discovery_init(&session->discovery, &session->probes);
    pictures_init(&session->pictures, machine, spec);
    if (machine->has_frames)
        for (unsigned address = DISPADR_LOW; address <= DISPADR_HIGH; address++)
            watches_set(&session->tracker->watches, (uint16_t)address, WATCHER_DISPLAY, true);
    machine->cpu.observer = observer_for(session);
    machine->cpu.lowest_s = machine->cpu.s;
    return session;
}

void session_free(Session *session) {
    session->machine->cpu.observer = (Observer){0};
    cJSON_Delete(session->backtrace);
    pictures_deinit(&session->pictures);
    discovery_deinit(&session->discovery);
    probes_deinit(&session->probes);
    tracker_free(session->tracker);
    g_free(session);
}

bool session_awaits_picture(const Session *session) {
    const RunSpec *spec = session->spec;
    if (!session->started)
        return spec->from_picture;
    return spec->picture_count && !spec->ticks && !spec->frames && !spec->cycles;
}

static Stop reason_to_stop(const Session *session, Time now) {
    static const Stop by_state[] = {
        [MACHINE_EXITED] = STOP_EXIT, [MACHINE_HALTED] = STOP_HALT, [MACHINE_FAULT] = STOP_FAULT};
    if (session->stop)
        return session->stop;
    if (session->started && session->until_passed)
        return STOP_UNTIL;
    if (session->picture >= session->last_picture)
        return STOP_PICTURES;
    if (session_awaits_picture(session) &&
        now.ticks - session->picture_tick >
            PICTURE_SAFETY_SECONDS * session->machine->ticks_per_second)
        return STOP_SECONDS;
    if (session->machine->state != MACHINE_RUNNING)
        return by_state[session->machine->state];
    if (now.cycles >= session->limit.cycles)
        return STOP_CYCLES;
    return now.ticks >= session->limit.ticks ? STOP_SECONDS : STOP_NONE;
}

static double fraction(uint64_t now, uint64_t start, uint64_t end) {
    return (double)(now - start) / (double)(end - start);
}

static double share_done(const Session *session, Time now) {
    const Reading *start = &session->start;
    if (!session->started)
        return 0;
    if (session->spec->picture_count)
        return fraction(session->picture, session->last_picture - session->spec->picture_count,
                        session->last_picture);
    return MAX(fraction(session->frame, start->frame, session->last_frame),
               MAX(fraction(now.cycles, start->time.cycles, session->limit.cycles),
                   fraction(now.ticks, start->time.ticks, session->limit.ticks)));
}

static void advance(Session *session, Time now) {
    Machine *machine = session->machine;
    Time limit = session->limit;
    if (!machine->has_frames)
        limit.ticks = MIN(limit.ticks, now.ticks + BARE_SLICE_TICKS);
    machine->ops->advance(machine, limit);
}

void session_run(Session *session) {
    Machine *machine = session->machine;
    const RunSpec *spec = session->spec;
    Tracker *tracker = session->tracker;
    if (spec->from_picture)
        session->limit = (Time){UINT64_MAX / 2, UINT64_MAX / 2};
    else if (spec->from || spec->from_frame)
        session->limit = safety_limit(session, spec->from_frame, 0);
    else
        start(session, true);

    Time now = cpu_now(&machine->cpu);
    for (unsigned count = 1; !(session->stop = reason_to_stop(session, now)); count++) {
        advance(session, now);
        now = cpu_now(&machine->cpu);
        tracker_rest(tracker, now);
        if (!session->started && spec->from_picture && session->picture >= spec->from_picture)
            start(session, false);
        if (tracker->worst_frame)
            pictures_take_worst(&session->pictures);
        tracker->worst_frame = false;
        if (count % ADVANCES_PER_PROGRESS == 0 && spec->progress && !session->stop &&
            !spec->progress(spec->progress_context, share_done(session, now), now))
            session->stop = STOP_INTERRUPTED;
    }
    cpu_settle(&machine->cpu);
    if (machine->ops->settle)
        machine->ops->settle(machine);
    if (!session->started) {
        start(session, false);
        session->started = false;
    }
    if (!session->crashed)
        session->pc = machine->cpu.pc;
    session->backtrace = crash_backtrace(tracker, session->pc);
    tracker_close(tracker, now, session->stop == STOP_EXIT || session->stop == STOP_HALT);
}
