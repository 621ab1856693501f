/* Runs the CPU while it is probed or followed round a wait, by the quickest way that holds. */
#include "sim/cpu/waits.h"

enum { LONGEST_DELAY = 128 /* passes */, WORTHWHILE_PASSES = 4, STEP_RECORDS = 8 };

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
    return waits->loop && waits->drift.changes + changes <= MOST_CHANGES && !cpu->core->tracing &&
           !tags_in_registers(cpu->core) && !cpu->core->ending;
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
    waits->records += 4 * loop->replay->record_count;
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
    if (!may_hurry(cpu, 2))
        return false;
    waits->resumed = false;
    Verdict verdict = replay_check(waits->loop->replay, cpu, waits->index);
    if (at_head && verdict == REPLAY_DIFFERS)
        start_recording(waits);
    core->on_track = verdict == REPLAY_HOLDS;
    return core->on_track && hurry(cpu, deadline, false);
}

static void step_in_loop(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (waits->loop && !waits->recording && waits->sure && try_replay(cpu, deadline))
        return;
    core->on_track = false;
    if (waits->loop && waits->recording) {
        step_and_record(cpu);
        waits_advance(cpu, 1);
        return;
    }
    core_execute(cpu, 0);
    waits_advance(cpu, 1);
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
    if ((core->waits->records += STEP_RECORDS) > LOG_WAIT_RECORDS / 2)
        waits_report(cpu);
    waits_update_care(core);
}
