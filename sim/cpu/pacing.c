/* Runs the CPU while it is probed or followed round a wait, by the quickest way that holds. */
#include "sim/cpu/waits.h"

enum { LONGEST_DELAY = 128 /* passes */, WORTHWHILE_PASSES = 4, STRAIGHT_STEPS = 64 };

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
static bool try_replay(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    bool at_head = !waits->index, interrupted = core->irq && waits->loop->replay->interruptible;
    if (core->on_track)
        return may_hurry(cpu, interrupted ? 1 : 2) && hurry(cpu, deadline, interrupted);
    if (interrupted || !(at_head || waits->resumed) || !(cpu->shortcuts & SHORTCUT_REPLAYS))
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
        waits_end_pass(cpu);
    if (waits->loop && run.steps == waits->loop->length)
        waits_stray(cpu);
    else
        waits->index = run.steps;
}

G_GNUC_NO_INLINE static bool begin_following(Cpu *cpu, Loop *loop, Tally start, PollRun run,
                                             uint64_t digest, unsigned changes) {
    CpuCore *core = cpu->core;
    waits_follow(cpu, loop, 0, core_time(core, start));
    core->waits->drift.digest = digest;
    core->waits->drift.changes = changes;
    follow_poll(cpu, run);
    waits_update_care(core);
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
        return begin_following(cpu, loop, start, run, drift.digest, drift.changes);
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

/* The least ticks to the end of the next instruction that may leave the path. The code may have
 * changed since the loop was learnt. */
static uint64_t straight_ticks(const Cpu *cpu, const Loop *loop, size_t index) {
    uint64_t cycles = 0;
    for (size_t i = index; i < MIN(loop->length, index + STRAIGHT_STEPS); i++) {
        const Opcode *opcode = &cpu->core->opcodes[cpu->memory[loop->path[i]]];
        cycles += opcode->kind == KIND_SYSTEM ? 0 : opcode->cycles;
        if (opcode->kind >= KIND_BRANCH || i + 1 == loop->length ||
            loop->path[i] + opcode->length != loop->path[i + 1])
            break;
    }
    return core_least_ticks(cpu->core, cycles);
}

static void step_in_loop(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (waits->loop && !waits->recording &&
        (has_slot(&waits->loop->poll) ? resume_polls(cpu, deadline)
                                      : waits->sure && try_replay(cpu, deadline)))
        return;
    core->on_track = false;
    if (waits->loop && waits->recording) {
        step_and_record(cpu);
        waits_advance(cpu, 1);
        return;
    }
    Tally before = core->elapsed, ahead = 0;
    if (waits->loop && cpu->shortcuts & SHORTCUT_STRAIGHTS)
        ahead =
            tally_make(0, 0, tally_ticks(before) + straight_ticks(cpu, waits->loop, waits->index));
    core_execute(cpu, MIN(ahead, deadline));
    waits_advance(cpu, tally_instructions(core->elapsed - before));
}

G_GNUC_NO_INLINE static void step_in_probe(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    const TraceStep *pass = probe_step(waits, cpu);
    waits_advance(cpu, 1);
    if (pass && waits->probe.active)
        waits_learn(cpu, pass);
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
    waits_update_care(core);
}
