/* The machine writes the log, the flow follows it, and the books come some way behind that. */
#include "sim/analysis/session.h"

/* The length with no limit given; and the limits that hold when those given may never come. */
enum { DEFAULT_SECONDS = 10, LYNX_SAFETY_SECONDS = 600, SLOWEST_FRAME_RATE = 10 };
enum { SLOWEST_CYCLE_TICKS = 256 };
static const uint64_t bare_safety_cycles = 10000000000;

/* A run that waits for a picture is given up when none has come for this long. */
enum { PICTURE_SAFETY_SECONDS = 30 };

/* Keeps the progress line moving. */
enum { ADVANCES_PER_PROGRESS = 256 };

/* A spoilt pass goes on until this many times as far from power-on, to learn all it can at once. */
enum { SCOUTING_FACTOR = 4 };

static Counters take_reading(const Session *session) {
    Machine *machine = session->machine;
    return (Counters){cpu_now(&machine->cpu), cpu_instructions(&machine->cpu), machine->frames,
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

static uint64_t pictures_so_far(const Session *session) {
    if (session->spec->frame_end.count)
        return session->frame_ends;
    return session->spec->polls_are_pictures ? session->machine->polls : session->machine->swaps;
}

/* The picture at which the machine must stop, for the run to start or end there. */
static uint64_t awaited_picture(const Session *session) {
    return session->course.started ? session->last_picture : session->spec->from_picture;
}

static void await_swap(Session *session) {
    bool by_swaps = !session->spec->frame_end.count && !session->spec->polls_are_pictures;
    session->machine->pausing_swap = by_swaps ? awaited_picture(session) : 0;
}

static void start(Session *session, bool with_frame) {
    Course *course = &session->course;
    course->started = true;
    course->start = take_reading(session);
    session->limit = time_add(course->start.time, run_length(session));
    if (session->spec->frames)
        session->last_frame = course->start.frame + !with_frame + session->spec->frames;
    if (session->spec->picture_count)
        session->last_picture = pictures_so_far(session) + session->spec->picture_count;
    await_swap(session);
    if (course->start.time.ticks)
        code_reset(&session->taps->code);
    cpu_append(&session->machine->cpu, LOG_START)->value = with_frame;
}

static bool on_probe(void *context, const Probe *probe) {
    Session *session = context;
    Course *course = &session->course;
    Cpu *cpu = &session->machine->cpu;
    uint64_t now = cpu_now(cpu).ticks;
    if (probe->kind == LOG_PICTURE) {
        if (++session->frame_ends != awaited_picture(session))
            return false;
    } else if (probe->kind == PROBE_FROM) {
        start(session, !now);
    } else if (course->started && !(session->spec->from && now == course->start.time.ticks)) {
        course->stop = STOP_UNTIL;
    } else {
        course->until_passed = probe->place.hit;
        return false;
    }
    cpu_end_slice(cpu);
    return course->stop;
}

static void on_crash(void *context, uint16_t address) {
    Session *session = context;
    session->course.crashed = true;
    session->course.pc = address;
    session->course.stop = STOP_FAULT;
    cpu_end_slice(&session->machine->cpu);
}

/* Waits until the flow and the books stand still. */
static void meet_clerk(Session *session) {
    clerk_wait(&session->clerk);
    session->spoilt = session->hindsight->spoilt;
}

static void catch_up(Session *session) {
    clerk_wait(&session->clerk);
    tape_extend(&session->tape);
    flow_catch_up(session->flow);
    meet_clerk(session);
}

static void on_change(void *session) { catch_up(session); }

/* Reads a page that has been turned. The books get all but the last `kept` records. */
static void read_page(Session *session, size_t kept) {
    Tape *tape = &session->tape;
    flow_catch_up(session->flow);
    uint64_t until = tape_end(tape) - kept;
    flow_release(session->flow, until);
    if (!session->hindsight->spoilt)
        books_take(session->books, tape->records, tape_at(tape, until));
    tape_release(tape, until);
}

static void read_batch(void *session) { read_page(session, TAPE_LAG); }

/* A spoilt pass must hear soon of what else the flow finds. */
static void on_drain(void *context) {
    Session *session = context;
    meet_clerk(session);
    tape_turn(&session->tape);
    clerk_start(&session->clerk);
    if (session->spoilt)
        meet_clerk(session);
}

static void on_tap(void *context, TapReason reason, uint16_t address) {
    Session *session = context;
    if (reason == TAP_FIRST)
        clerk_wait(&session->clerk);
    taps_call(session->taps, reason, address);
}

static void heed_variable(Session *session) {
    const Key *key = &session->spec->current_thread;
    unsigned size = key->index ? 0 : key->source == KEY_WORD ? 2 : key->source == KEY_BYTE;
    flow_heed_variable(session->flow, key->address, size);
    for (unsigned i = 0; i < size; i++)
        watches_set(&session->taps->watches, (uint16_t)(key->address + i), WATCHER_VARIABLE, true);
}

Session *session_new(Machine *machine, const MachineSnapshot *power_on, const Symbols *symbols,
                     const RunSpec *spec, Hindsight *hindsight) {
    Cpu *cpu = &machine->cpu;
    Session *session = g_new(Session, 1);
    *session = (Session){machine,
                         spec,
                         hindsight,
                         .last_frame = UINT64_MAX,
                         .last_picture = UINT64_MAX,
                         .last_tick = UINT64_MAX};
    cpu->log = (Log){.context = session, .drain = on_drain, .tap = on_tap};
    cpu->lowest_s = cpu->s;
    tape_init(&session->tape, &cpu->log);
    Taps *taps = session->taps = taps_new(machine, symbols, spec, hindsight,
                                          (TapListener){session, on_change, on_probe, on_crash});
    session->suspects = g_new0(Suspects, 1);
    clerk_init(&session->clerk, read_batch, session);
    taps->functions.clerk = &session->clerk;
    waypoints_init(&session->waypoints, machine, power_on);
    session->flow = flow_new(&session->tape, hindsight, &taps->functions, session->suspects,
                             machine->entry, cpu->s);
    for (size_t i = 0; i < spec->queue_count; i++)
        flow_require_callers(session->flow, probes_queue(taps->probes, spec->queues[i].name)->index,
                             spec->queues[i].caller);
    heed_variable(session);
    session->books = books_new((References){machine, symbols, spec, session->flow, &taps->functions,
                                            taps->probes, &taps->code, hindsight});
    session->watchers =
        watchers_new(&taps->watches, machine, &books_accounts(session->books)->hazards);
    taps_serve(taps, session->watchers);
    books_open(session->books, session->watchers, cpu_tally(cpu), cpu->s);
    screens_init(&session->screens, machine, spec);
    return session;
}

void session_free(Session *session) {
    clerk_deinit(&session->clerk);
    cpu_discard_log(&session->machine->cpu);
    screens_deinit(&session->screens);
    watchers_free(session->watchers);
    books_free(session->books);
    flow_free(session->flow);
    waypoints_deinit(&session->waypoints);
    g_free(session->suspects);
    taps_free(session->taps);
    tape_deinit(&session->tape);
    g_free(session);
}

bool session_awaits_picture(const Session *session) {
    const RunSpec *spec = session->spec;
    if (!session->course.started)
        return spec->from_picture;
    return spec->picture_count && !spec->ticks && !spec->frames && !spec->cycles;
}

static Stop reason_to_stop(const Session *session, Time now) {
    static const Stop by_state[] = {
        [MACHINE_EXITED] = STOP_EXIT, [MACHINE_HALTED] = STOP_HALT, [MACHINE_FAULT] = STOP_FAULT};
    const Course *course = &session->course;
    if (course->stop)
        return course->stop;
    if (session->frame >= session->last_frame)
        return STOP_FRAMES;
    if (session->picture >= session->last_picture)
        return STOP_PICTURES;
    if (session_awaits_picture(session) &&
        now.ticks - session->picture_tick >
            PICTURE_SAFETY_SECONDS * session->machine->ticks_per_second)
        return STOP_SECONDS;
    if (course->started && course->until_passed)
        return STOP_UNTIL;
    if (session->machine->state != MACHINE_RUNNING)
        return by_state[session->machine->state];
    if (now.cycles >= session->limit.cycles)
        return STOP_CYCLES;
    if (now.ticks >= session->last_tick)
        return STOP_INTERRUPTED;
    return now.ticks >= session->limit.ticks ? STOP_SECONDS : STOP_NONE;
}

static double fraction(uint64_t now, uint64_t start, uint64_t end) {
    return (double)(now - start) / (double)(end - start);
}

static double share_done(const Session *session, Time now) {
    const Counters *start = &session->course.start;
    if (!session->course.started)
        return 0;
    if (session->spec->picture_count)
        return fraction(session->picture, session->last_picture - session->spec->picture_count,
                        session->last_picture);
    return MAX(fraction(session->frame, start->frame, session->last_frame),
               MAX(fraction(now.cycles, start->time.cycles, session->limit.cycles),
                   fraction(now.ticks, start->time.ticks, session->limit.ticks)));
}

G_GNUC_NO_INLINE static void pass_frames(Session *session) {
    const RunSpec *spec = session->spec;
    session->frame = session->machine->frames;
    if (!session->has_pictures && (session->has_pictures = pictures_so_far(session)))
        code_end_early(&session->taps->code);
    if (session->course.started)
        screens_frame(&session->screens, session->frame - 1);
    else if (!spec->from && !spec->from_picture && session->frame >= spec->from_frame)
        start(session, true);
}

static void pass_pictures(Session *session, uint64_t tick) {
    if (session->picture == pictures_so_far(session))
        return;
    session->picture = pictures_so_far(session);
    session->picture_tick = tick;
    uint64_t first = session->spec->from_picture;
    if (!session->course.started && first && session->picture >= first)
        start(session, false);
}

G_GNUC_NO_INLINE static bool gives_up(Session *session, uint64_t tick) {
    if (!session->give_up_tick)
        session->give_up_tick = SCOUTING_FACTOR * tick;
    return session->spoilt == SPOILT_WHOLLY || tick >= session->give_up_tick;
}

static bool is_wanted(void *context, uint64_t from_cycle, uint64_t to_cycle) {
    const Session *session = context;
    uint64_t start = session->course.start.time.cycles;
    return (start > from_cycle && start <= to_cycle) ||
           suspects_want(session->suspects, from_cycle, to_cycle) ||
           pictures_start_within(&books_accounts(session->books)->pictures, from_cycle, to_cycle);
}

/* The books count time by differences, so they must hear of it now and then. The flow is asked
 * early on, so that little is lost if the pass is spoilt. A waypoint is put off for a while, to
 * come between two of the clerk's batches. */
G_GNUC_NO_INLINE static void tell_time(Session *session, uint64_t tick) {
    Waypoints *waypoints = &session->waypoints;
    bool ends_batch = tape_is_nearly_full(&session->tape);
    session->clock_tick = tick;
    cpu_append(&session->machine->cpu, LOG_TIME);
    if (tick >= waypoints->due_tick + (ends_batch ? 0 : WAYPOINT_TICKS / 2)) {
        (ends_batch ? meet_clerk : catch_up)(session);
        waypoints_add(waypoints, is_wanted, session);
    }
    if (ends_batch)
        on_drain(session);
    else if (tick < WAYPOINT_TICKS || session->spoilt)
        catch_up(session);
}

static void finish(Session *session) {
    Machine *machine = session->machine;
    Course *course = &session->course;
    cpu_settle(&machine->cpu);
    if (machine->ops->settle)
        machine->ops->settle(machine);
    if (!course->started) {
        start(session, false);
        course->started = false;
    }
    if (!course->crashed)
        course->pc = machine->cpu.pc;
    course->end = take_reading(session);
    cpu_append(&machine->cpu, LOG_TIME);
    meet_clerk(session);
    tape_turn(&session->tape);
    read_page(session, 0);
    if (session->hindsight->spoilt)
        return;
    books_close(session->books, course->stop == STOP_EXIT || course->stop == STOP_HALT);
    code_close(&session->taps->code);
}

void session_run(Session *session) {
    Machine *machine = session->machine;
    const RunSpec *spec = session->spec;
    Course *course = &session->course;
    await_swap(session);
    if (spec->from_picture)
        session->limit = (Time){UINT64_MAX / 2, UINT64_MAX / 2};
    else if (spec->from || spec->from_frame)
        session->limit = safety_limit(session, spec->from_frame, 0);
    else
        start(session, true);
    cpu_append(&machine->cpu, LOG_ENTRY)->value = true;

    Time now = cpu_now(&machine->cpu);
    for (unsigned count = 1; !(course->stop = reason_to_stop(session, now)); count++) {
        if (G_UNLIKELY(session->spoilt) && gives_up(session, now.ticks))
            return;
        machine->ops->advance(machine, session->limit);
        now = cpu_now(&machine->cpu);
        if (machine->frames != session->frame)
            pass_frames(session);
        if (spec->picture_count || spec->from_picture)
            pass_pictures(session, now.ticks);
        if (now.ticks - session->clock_tick >= LOG_GAP_TICKS / 4)
            tell_time(session, now.ticks);
        if (count % ADVANCES_PER_PROGRESS == 0 && spec->progress && !course->stop &&
            session->last_tick == UINT64_MAX &&
            !spec->progress(spec->progress_context, share_done(session, now), now))
            course->stop = STOP_INTERRUPTED;
    }
    finish(session);
}
