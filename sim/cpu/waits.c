#include "sim/cpu/waits.h"

enum {
    MOST_MISSES = 4096,
    LONE_MISS = 64,
    LONGEST_DELAY = 128, /* passes */
    WORTHWHILE_PASSES = 4,
    KEPT_TICKS = 4096, /* the most of a wait that may go unreported at the end of a slice */
};

static void free_loop(Loop *loop, CpuCore *core) {
    replay_free(loop->replay, core);
    g_free(loop->jumps);
    g_free(loop->cells);
    g_free(loop->path);
    g_free(loop->straights);
    g_free(loop);
}

void waits_init(CpuCore *core, bool shortcuts) {
    core->waits = g_new0(Waits, 1);
    core->waits->shortcuts = shortcuts;
}

void waits_deinit(CpuCore *core) {
    for (size_t head = 0; head < MEMORY_SIZE; head++)
        if (core->marks[head] & MARK_LOOP)
            free_loop(core->waits->loops[head], core);
    g_free(core->waits);
}

static void update_care(CpuCore *core) {
    core->careful = core->waits->loop || core->waits->probe.active;
}

/* Following */

static void follow(Cpu *cpu, Loop *loop, size_t index, Time start) {
    Waits *waits = cpu->core->waits;
    waits->loop = loop;
    waits->index = index;
    waits->start = start;
    waits->sure = waits->reported = waits->recording = cpu->core->on_track = false;
    waits->drift = (Drift){.cells = loop->cells, .cell_count = loop->cell_count};
    cpu->core->careful = true;
}

static void make_sure(Waits *waits) {
    waits->sure = true;
    waits->probe.active = false;
    waits->loop->misses = 0;
    waits->intervals[waits->loop->closer] = 0;
}

void waits_report(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    if (!waits->loop || !waits->sure)
        return;
    Time start = waits->start, end = core_time(cpu->core, cpu->core->elapsed);
    if (waits->reported && start.ticks == end.ticks)
        return;
    waits->start.cycles = end.cycles;
    waits->start.ticks = end.ticks;
    waits->reported = true;
    core_send(cpu, &(Event){{start.cycles, start.ticks},
                            {end.cycles, end.ticks},
                            .pc = waits->loop->path[0],
                            .kind = EVENT_WAIT,
                            .s = cpu->s});
}

static void leave(Cpu *cpu) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    waits_report(cpu);
    /* Skipped passes use up no patience, so those that were run must not either. */
    if (waits->loop && waits->sure)
        for (size_t i = 0; i < waits->loop->jump_count; i++)
            core->patience[waits->loop->jumps[i]] = waits->intervals[waits->loop->jumps[i]];
    waits->loop = NULL;
}

G_GNUC_NO_INLINE void waits_forget(Cpu *cpu, uint16_t head) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    Loop *loop = g_steal_pointer(&waits->loops[head]);
    if (!loop)
        return;
    if (waits->loop == loop)
        leave(cpu);
    for (size_t s = 0; s < G_N_ELEMENTS(waits->bookmarks); s++)
        if (waits->bookmarks[s].loop == loop)
            waits->bookmarks[s].loop = NULL;
    free_loop(loop, core);
    core->marks[head] &= (uint8_t) ~(MARK_LOOP | MARK_POLL);
    costs_review(core, head);
}

void waits_stop(Cpu *cpu) {
    leave(cpu);
    probe_give_up(cpu->core->waits, cpu->core);
    cpu->core->careful = false;
}

void waits_cut(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    if (waits->loop)
        make_sure(waits);
    waits_report(cpu);
    probe_give_up(waits, cpu->core);
}

void waits_interrupt(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    waits->bookmarks[cpu->s] = (Bookmark){waits->loop, waits->index};
    if (!cpu->core->careful)
        return;
    if (waits->loop)
        make_sure(waits);
    waits_stop(cpu);
}

void waits_resume(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    Bookmark bookmark = waits->bookmarks[cpu->s];
    if (!bookmark.loop || bookmark.loop->path[bookmark.index] != cpu->pc)
        return;
    follow(cpu, bookmark.loop, bookmark.index, core_time(cpu->core, cpu->core->elapsed));
    waits->sure = waits->resumed = true;
}

/* A pass that was on track stays so for the instruction that samples an interrupt. */
void waits_begin_slice(Cpu *cpu) {
    CpuCore *core = cpu->core;
    core->on_track &= core_irq_is_open(cpu);
    core->waits->recording = false;
    core->waits->resumed = true;
}

/* Most slices end for an interrupt, which will report the wait in one piece. */
void waits_end_slice(Cpu *cpu) {
    const CpuCore *core = cpu->core;
    if (cpu->eager || core_time(core, core->elapsed).ticks - core->waits->start.ticks > KEPT_TICKS)
        waits_report(cpu);
}

void waits_notice(Cpu *cpu, bool fresh) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (waits->loop)
        return;
    if (fresh)
        probe_explore(waits);
    else if (core->marks[cpu->pc] & MARK_LOOP)
        follow(cpu, waits->loops[cpu->pc], 0, core_time(core, core->elapsed));
    update_care(core);
}

void waits_consider(Cpu *cpu, uint16_t jump) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (core->patience[jump] >= 0)
        return; /* a probe or a wait has just ended there, and renewed it */
    core->patience[jump] = 0;
    if (cpu->pc > jump) {
        core->patience[jump] = waits->intervals[jump] = MOST_PATIENCE;
    } else if (!waits->loop || !waits->sure) {
        probe_aim(waits, cpu, jump);
        core->careful = true;
    }
}

/* At the head, after a pass. A loop may wait at one time and work at another. */
static void end_pass(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    waits->index = 0;
    if (!waits->sure)
        make_sure(waits);
    if (waits->drift.changes > MOST_CHANGES)
        waits_forget(cpu, waits->loop->path[0]);
}

/* Counts a miss. A loop that is not even repeated is dropped sooner, as it will be found again as
 * soon as it is. */
static bool is_stale(Loop *loop, const CpuCore *core) {
    int32_t patience = core->patience[loop->closer];
    loop->misses += patience == loop->patience ? LONE_MISS : 1;
    loop->patience = patience;
    return loop->misses > MOST_MISSES;
}

/* The CPU has gone off the path. */
static void stray(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    if (!waits->sure && is_stale(waits->loop, cpu->core))
        waits_forget(cpu, waits->loop->path[0]);
    else
        leave(cpu);
}

/* After `count` instructions, all but the last of which are known to have kept to the path. */
static void advance(Cpu *cpu, size_t count) {
    Waits *waits = cpu->core->waits;
    Loop *loop = waits->loop;
    if (!loop)
        return;
    waits->index += count;
    bool round = waits->index >= loop->length;
    if (cpu->pc != loop->path[round ? 0 : waits->index]) {
        stray(cpu);
    } else if (round) {
        drift_note(&waits->drift, cpu, cpu->a, cpu->x, cpu->y, cpu->p);
        end_pass(cpu);
    }
}

/* Learning */

/* Of the steps that a backward jump leads to, the outermost. */
static size_t find_head(const TraceStep *pass, size_t length) {
    size_t head = 0;
    for (size_t i = 1; i < length; i++) {
        Pose pose = pass[i].pose, best = pass[head].pose;
        if (opcode_jumps(pass[i - 1].opcode) && pose.pc <= pass[i - 1].pose.pc &&
            (pose.s == best.s ? pose.pc < best.pc : (int8_t)(pose.s - best.s) > 0))
            head = i;
    }
    return head;
}

static Loop *make_loop(const CpuCore *core, const TraceStep *pass, size_t length, size_t head) {
    Loop *loop = g_new(Loop, 1);
    *loop = (Loop){.path = g_new(uint16_t, length),
                   .straights = g_new(uint16_t, length),
                   .length = length,
                   .closer = pass[(head + length - 1) % length].pose.pc,
                   .jumps = g_new(uint16_t, length),
                   .cells = g_new(uint16_t, 2 * length),
                   .replay = replay_new(length)};
    uint64_t ticks = 0;
    for (size_t i = length; i--;) {
        const TraceStep *step = &pass[(head + i) % length];
        ticks = (step->opcode.kind >= KIND_BRANCH ? 0 : ticks) +
                core_least_ticks(core, step->opcode.cycles);
        loop->straights[i] = (uint16_t)MIN(ticks, UINT16_MAX);
        loop->path[i] = step->pose.pc;
        if (opcode_jumps(step->opcode))
            loop->jumps[loop->jump_count++] = step->pose.pc;
        for (unsigned j = 0; j < step->write_count; j++)
            loop->cells[loop->cell_count++] = step->writes[j].address;
    }
    return loop;
}

/* The wait began with the passes that led up to the idle one, and took the same path. */
static Time find_start(const Trace *trace, const TraceStep *pass, size_t length) {
    const TraceStep *first = pass;
    while (first > trace->steps && (size_t)(pass - first) < 2 * length &&
           first[-1].pose.pc == first[length - 1].pose.pc)
        first--;
    return first->start;
}

static void learn(Cpu *cpu, const TraceStep *pass) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    size_t length = (size_t)(waits->trace.steps + waits->trace.count - pass);
    size_t head = find_head(pass, length);
    uint16_t address = pass[head].pose.pc;
    waits_forget(cpu, address);
    Loop *loop = make_loop(core, pass, length, head);
    waits->loops[address] = loop;
    core->marks[address] |= MARK_LOOP;
    if (waits->shortcuts && poll_make(&loop->poll, cpu, loop->path, length))
        core->marks[address] |= MARK_POLL;
    costs_review(core, address);
    follow(cpu, loop, head ? length - head : 0, find_start(&waits->trace, pass, length));
    make_sure(cpu->core->waits);
}

/* Running */

/* Recording is dear, so it is put off for longer each time that it has not paid. */
static void start_recording(Waits *waits) {
    Loop *loop = waits->loop;
    waits->recording = !loop->delay;
    waits->trace.count = 0;
    if (loop->delay) {
        loop->delay--;
        return;
    }
    loop->delay = loop->wasted / 2;
    loop->wasted = MIN(2 * loop->wasted + 1, 2 * LONGEST_DELAY);
}

G_GNUC_NO_INLINE static void step_and_record(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    Trace *trace = &waits->trace;
    bool harmless = trace_step(trace, cpu);
    waits->recording &= harmless;
    if (waits->loop && waits->recording && trace->count == waits->loop->length) {
        waits->recording = false;
        if (trace_is_idle(trace, cpu, trace->steps))
            replay_record(waits->loop->replay, cpu, trace);
    }
}

/* A move must not end the wait, as one change too many would. */
static bool may_hurry(const Cpu *cpu, unsigned changes) {
    const Waits *waits = cpu->core->waits;
    return waits->loop && waits->drift.changes + changes <= MOST_CHANGES && !cpu->eager &&
           !cpu->core->ending;
}

/* Moves on by the replay, which holds. False if the next instruction must be run. */
static bool hurry(Cpu *cpu, Tally deadline, bool interrupted) {
    Waits *waits = cpu->core->waits;
    Loop *loop = waits->loop;
    size_t index = waits->index;
    if (core_irq_is_open(cpu))
        core_sample_irq(cpu);
    Move move = interrupted ? replay_step(loop->replay, cpu, index, &waits->drift)
                            : replay_run(loop->replay, cpu, index, deadline, &waits->drift);
    if (move.passes > WORTHWHILE_PASSES)
        loop->wasted = loop->delay = 0;
    waits->index = move.index;
    return move.passes || move.index != index;
}

/* Tries the replay at the head of the loop, and wherever it was last interrupted. */
static bool take_shortcut(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    bool at_head = !waits->index, interrupted = core->irq && waits->loop->replay->interruptible;
    if (core->on_track)
        return may_hurry(cpu, interrupted ? 1 : 2) && hurry(cpu, deadline, interrupted);
    if (interrupted || !(at_head || waits->resumed))
        return false;
    core_flush(cpu); /* whose observer may set a watch, or anything else */
    if (!may_hurry(cpu, 2))
        return false;
    waits->resumed = false;
    Verdict verdict = replay_check(waits->loop->replay, cpu, waits->index);
    if (at_head && verdict == REPLAY_DIFFERS)
        start_recording(waits);
    core->on_track = verdict == REPLAY_HOLDS;
    return core->on_track && hurry(cpu, deadline, false);
}

/* Whether the loop is a poll that can be run from its head now. */
static bool may_poll(const Cpu *cpu, Loop *loop) {
    Poll *poll = &loop->poll;
    return (poll_holds(poll, cpu) ||
            (poll_make(poll, cpu, loop->path, loop->length) && poll_holds(poll, cpu))) &&
           poll_fits(poll, cpu->core);
}

/* Catches up with a poll that has been run. */
static void follow_poll(Cpu *cpu, PollRun run) {
    Waits *waits = cpu->core->waits;
    if (run.round)
        end_pass(cpu);
    if (waits->loop && run.steps == waits->loop->length)
        stray(cpu);
    else
        waits->index = run.steps;
}

G_GNUC_NO_INLINE static bool begin_following(Cpu *cpu, Loop *loop, Tally start, PollRun run,
                                             const Drift *drift) {
    CpuCore *core = cpu->core;
    follow(cpu, loop, 0, core_time(core, start));
    core->waits->drift = *drift;
    follow_poll(cpu, run);
    update_care(core);
    return !core->careful;
}

FLAT bool waits_poll(Cpu *cpu, Registers *r) {
    CpuCore *core = cpu->core;
    Loop *loop = core->waits->loops[cpu->pc];
    if (!may_poll(cpu, loop))
        return false;
    Tally start = core->elapsed;
    Drift drift = {0};
    PollRun run = poll_run(&loop->poll, cpu, r, &drift);
    if (!run.round || run.steps < loop->length)
        return begin_following(cpu, loop, start, run,
                               &(Drift){drift.digest, drift.changes, NULL, 0});
    /* The usual case, a whole wait, comes to the same as following it. */
    loop->misses = 0;
    core->patience[loop->closer] = core->waits->intervals[loop->closer] = 0;
    *core->log_next++ = (Flow){start, core->elapsed, cpu->pc, cpu->s, FLOW_WAIT, loop->path[0]};
    return core->log_next < core->log_limit;
}

/* The same in a wait that is already being followed. */
G_GNUC_NO_INLINE FLAT static bool resume_polls(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    core->deadline = deadline;
    if (core->waits->index || core_irq_is_open(cpu) || !may_poll(cpu, core->waits->loop))
        return false;
    Registers r = registers_load(cpu);
    PollRun run = poll_run(&core->waits->loop->poll, cpu, &r, &core->waits->drift);
    registers_save(&r);
    follow_poll(cpu, run);
    return true;
}

/* A replay of such a poll would be recorded again for each value. */
static bool has_slot(const Poll *poll) { return poll->length && poll->pass.slot != NO_SLOT; }

static void step_in_loop(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (waits->loop && waits->shortcuts && !waits->recording &&
        (has_slot(&waits->loop->poll) ? resume_polls(cpu, deadline)
                                      : waits->sure && take_shortcut(cpu, deadline)))
        return;
    cpu->core->on_track = false;
    if (waits->loop && waits->recording) {
        step_and_record(cpu);
        advance(cpu, 1);
        return;
    }
    Tally before = core->elapsed, ahead = 0;
    if (waits->loop && waits->shortcuts)
        ahead = tally_make(0, 0, tally_ticks(before) + waits->loop->straights[waits->index]);
    core_execute(cpu, MIN(ahead, deadline));
    advance(cpu, tally_instructions(core->elapsed - before));
}

G_GNUC_NO_INLINE static void step_in_probe(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    const TraceStep *pass = probe_step(waits, cpu);
    advance(cpu, 1);
    if (pass && waits->probe.active)
        learn(cpu, pass);
}

G_GNUC_NO_INLINE static void step_out(Cpu *cpu) {
    waits_stop(cpu);
    core_execute(cpu, 0);
}

void waits_run(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    if (G_UNLIKELY(core->opcodes[cpu->memory[cpu->pc]].kind == KIND_SYSTEM))
        step_out(cpu);
    else if (G_UNLIKELY(core->waits->probe.active))
        step_in_probe(cpu);
    else
        step_in_loop(cpu, deadline);
    update_care(core);
}
