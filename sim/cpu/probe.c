/* Traces a few passes of a loop, when the jump that closes it has been taken often enough. Loops
 * that do work are probed ever more rarely, so that tracing takes a small share of the time. */
#include "sim/cpu/waits.h"

enum {
    AIMED_STEPS = TRACE_STEPS / 2,
    STRAY_STEPS = 32,     /* after the last sign of a loop or of new code */
    PASSES = 2,           /* the first may still be settling */
    TAKEN_PER_STEP = 512, /* at length, for each step or pass that is traced */
    TAKEN_PER_PASS = 1024,
};

static void begin(Waits *waits, size_t budget) {
    if (!waits->probe.active || waits->trace.count + budget > TRACE_STEPS)
        waits->trace.count = 0;
    waits->probe = (Probe){.active = true, .budget = budget};
}

void probe_explore(Waits *waits) { begin(waits, STRAY_STEPS); }

void probe_aim(Waits *waits, Cpu *cpu, uint16_t closer) {
    Probe *probe = &waits->probe;
    if (probe->active && probe->aimed)
        return;
    begin(waits, AIMED_STEPS);
    probe->aimed = true;
    probe->head = cpu->pc;
    probe->closer = closer;
    probe->s = cpu->s;
}

/* A loop that was seen to work may soon wait, so it is tried again after about as many passes as it
 * has worked. Most other probes are of jumps that close no loop, or a very long one. */
static size_t next_interval(const Probe *probe, size_t last) {
    if (probe->passes == PASSES)
        return MIN(2 * last + 1, TAKEN_PER_PASS * PASSES);
    size_t longest = MIN(TAKEN_PER_STEP * (probe->steps + 1), MOST_PATIENCE);
    return MIN(4 * last + probe->steps / 8 + 1, longest);
}

void probe_give_up(Waits *waits, CpuCore *core) {
    Probe *probe = &waits->probe;
    if (probe->active && probe->aimed) {
        int32_t *interval = &waits->intervals[probe->closer];
        core->patience[probe->closer] = *interval =
            (int32_t)next_interval(probe, (size_t)*interval);
    }
    probe->active = false;
}

/* Whether the CPU is at the loop's own depth or above, but not between its ends. */
static bool has_strayed(const Probe *probe, const Cpu *cpu) {
    return (int8_t)(cpu->s - probe->s) >= 0 && (cpu->pc < probe->head || cpu->pc > probe->closer);
}

const TraceStep *probe_step(Waits *waits, Cpu *cpu) {
    Probe *probe = &waits->probe;
    Trace *trace = &waits->trace;
    const TraceStep *step = &trace->steps[trace->count];
    bool harmless = trace_step(trace, cpu);
    probe->steps++;
    if (harmless && probe->active && cpu->pc <= step->pose.pc && opcode_jumps(step->opcode)) {
        const TraceStep *first = trace_visit(trace, cpu->pc);
        if (first && trace_is_idle(trace, cpu, first))
            return first;
        probe->passes += probe->aimed && cpu->pc == probe->head;
    }
    if (probe->aimed && has_strayed(probe, cpu))
        probe->budget = MIN(probe->budget, STRAY_STEPS);
    if (!harmless || !--probe->budget || probe->passes == PASSES)
        probe_give_up(waits, cpu->core);
    return NULL;
}
