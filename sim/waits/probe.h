/* Looks for idle passes: in code that runs for the first time, and in a loop whose closing jump has
 * been taken often enough. Loops that do work are probed ever more rarely, so that tracing takes a
 * small share of the time. */
#ifndef QPROF_PROBE_H
#define QPROF_PROBE_H

#include "sim/waits/trace.h"

enum { WORKING_LOOPS = 8 };

typedef struct {
    /* A spell of tracing */
    bool active;
    bool aimed; /* at the loop below; if not, it is watching code run for the first time */
    uint16_t head, closer;
    uint8_t s;
    unsigned passes;
    size_t steps, budget;

    /* An aimed spell that an interrupt has broken off, and that may go on after its RTI */
    bool suspended;
    Pose broken_at;
    int32_t interval; /* its closer's, as it was */

    uint16_t working[WORKING_LOOPS]; /* the closers of the loops last seen to work */
    size_t working_count;
    int32_t intervals[MEMORY_SIZE]; /* the patience that each jump starts from */
    Trace trace;
} LoopProbe;

/* Starts or prolongs a probe of code that has never run. */
void probe_explore(LoopProbe *probe, CpuCore *core);

/* The loop with this closer is working, and is to be probed as soon as the program goes a new way.
 */
void probe_note_working(LoopProbe *probe, uint16_t closer);

/* A jump has run out of patience. Probes the loop that it has just begun again if `may_aim`, unless
 * another is being probed. */
void probe_consider(LoopProbe *probe, Cpu *cpu, uint16_t jump, bool may_aim);

/* Runs one instruction. If it completed an idle pass, returns the first step of that pass. */
const TraceStep *probe_step(LoopProbe *probe, Cpu *cpu);

/* Ends the probe, if any. The loop that it was aimed at is left alone for longer than before. */
void probe_give_up(LoopProbe *probe, CpuCore *core);

/* Before an interrupt: ends the probe. True if it could go on afterwards, as it must if interrupts
 * come more often than a pass takes. */
bool probe_suspend(LoopProbe *probe, Cpu *cpu);

/* After an RTI: goes on with it, if the CPU is back where it was and nothing else was traced. */
void probe_resume(LoopProbe *probe, const Cpu *cpu);

#endif
