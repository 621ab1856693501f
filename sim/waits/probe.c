/* When to trace, and for how long. */
#include "sim/waits/probe.h"

enum {
    AIMED_STEPS = TRACE_STEPS / 2,
    STRAY_STEPS = 32,     /* after the last sign of a loop or of new code */
    PASSES = 2,           /* the first may still be settling */
    TAKEN_PER_STEP = 512, /* at length, for each step or pass that is traced */
    TAKEN_PER_PASS = 1024,
    MOST_PATIENCE = 1 << 20,
};

static void begin(LoopProbe *probe, size_t budget) {
    if (!probe->active || probe->trace.count + budget > TRACE_STEPS)
        probe->trace.count = probe->trace.unbroken = 0;
    probe->suspended = false;
    probe->active = true;
    probe->aimed = false;
    probe->passes = 0;
    probe->steps = 0;
    probe->budget = budget;
}

/* A loop that has run out of work shows it by going a way that it has never gone. */
static void suspect_working_loops(LoopProbe *probe, CpuCore *core) {
    for (size_t i = 0; i < MIN(probe->working_count, WORKING_LOOPS); i++)
        core->patience[probe->working[i]] = 0;
    probe->working_count = 0;
}

void probe_explore(LoopProbe *probe, CpuCore *core) {
    suspect_working_loops(probe, core);
    begin(probe, STRAY_STEPS);
}

void probe_consider(LoopProbe *probe, Cpu *cpu, uint16_t jump, bool may_aim) {
    CpuCore *core = cpu->core;
    if (core->patience[jump] >= 0)
        return; /* a probe or a wait has just ended there, and renewed it */
    core->patience[jump] = 0;
    if (cpu->pc > jump) {
        if (!probe->intervals[jump])
            suspect_working_loops(probe, core);
        core->patience[jump] = probe->intervals[jump] = MOST_PATIENCE;
    } else if (may_aim && !(probe->active && probe->aimed)) {
        begin(probe, AIMED_STEPS);
        probe->aimed = true;
        probe->head = cpu->pc;
        probe->closer = jump;
        probe->s = cpu->s;
    }
}

/* A loop that was seen to work may soon wait, so it is tried again after about as many passes as it
 * has worked. Most other probes are of jumps that close no loop, or a very long one. */
static size_t next_interval(const LoopProbe *probe, size_t last) {
    if (probe->passes == PASSES)
        return MIN(2 * last + 1, TAKEN_PER_PASS * PASSES);
    size_t longest = MIN(TAKEN_PER_STEP * (probe->steps + 1), MOST_PATIENCE);
    return MIN(4 * last + probe->steps / 8 + 1, longest);
}

void probe_note_working(LoopProbe *probe, uint16_t closer) {
    for (size_t i = 0; i < MIN(probe->working_count, WORKING_LOOPS); i++)
        if (probe->working[i] == closer)
            return;
    probe->working[probe->working_count++ % WORKING_LOOPS] = closer;
}

void probe_give_up(LoopProbe *probe, CpuCore *core) {
    if (probe->active && probe->aimed) {
        int32_t *interval = &probe->intervals[probe->closer];
        core->patience[probe->closer] = *interval =
            (int32_t)next_interval(probe, (size_t)*interval);
        if (probe->passes == PASSES)
            probe_note_working(probe, probe->closer);
    }
    probe->active = false;
}

bool probe_suspend(LoopProbe *probe, Cpu *cpu) {
    bool aimed = probe->active && probe->aimed;
    if (aimed) {
        probe->suspended = true;
        probe->broken_at = pose_of(cpu);
        probe->interval = probe->intervals[probe->closer];
    }
    probe_give_up(probe, cpu->core);
    return aimed;
}

void probe_resume(LoopProbe *probe, const Cpu *cpu) {
    if (!probe->suspended || !pose_is(&probe->broken_at, cpu))
        return;
    probe->suspended = false;
    probe->active = true;
    probe->intervals[probe->closer] = probe->interval;
    probe->trace.unbroken = probe->trace.count;
}

/* Whether the CPU is at the loop's own depth or above, but not between its ends. */
static bool has_strayed(const LoopProbe *probe, const Cpu *cpu) {
    return (int8_t)(cpu->s - probe->s) >= 0 && (cpu->pc < probe->head || cpu->pc > probe->closer);
}

const TraceStep *probe_step(LoopProbe *probe, Cpu *cpu) {
    Trace *trace = &probe->trace;
    const TraceStep *step = &trace->steps[trace->count];
    bool harmless = trace_step(trace, cpu) && !cpu->core->span.cut;
    probe->steps++;
    if (harmless && cpu->pc <= step->pose.pc && opcode_jumps(step->opcode)) {
        const TraceStep *first = trace_visit(trace, cpu->pc);
        if (first && trace_is_idle(trace, cpu, first))
            return first;
        probe->passes += probe->aimed && cpu->pc == probe->head;
    }
    if (probe->aimed && has_strayed(probe, cpu))
        probe->budget = MIN(probe->budget, STRAY_STEPS);
    if (!harmless || !--probe->budget || probe->passes == PASSES)
        probe_give_up(probe, cpu->core);
    return NULL;
}
