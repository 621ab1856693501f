/* Wait loops: those with a pass that leaves registers and memory unchanged.
 *
 * probe.c finds them, and learning.c keeps their paths. waits.c then follows the CPU round each,
 * from its head until it leaves that path, and reports the time as waiting. All this depends only
 * on what the program does: not on where slices end, nor on the shortcuts that pacing.c takes. */
#ifndef QPROF_WAITS_H
#define QPROF_WAITS_H

#include "sim/cpu/replay.h"

#include <glib.h>

typedef struct {
    uint16_t *path; /* the addresses of a pass, from its head */
    size_t length;
    uint16_t closer; /* the jump that ends the pass */
    uint16_t *jumps; /* the jumps and branches on the path */
    uint16_t *cells; /* what a pass writes */
    size_t jump_count, cell_count;
    unsigned misses;  /* times in a row that it was left before a pass was done */
    int32_t patience; /* the closer's, at the last miss */
    unsigned delay;   /* passes before the replay is next recorded */
    unsigned wasted;  /* grows with each recording, until one pays */
    Replay *replay;
} Loop;

enum { MOST_PATIENCE = 1 << 20 };

/* A spell of tracing. */
typedef struct {
    bool active;
    bool aimed; /* at the loop below; if not, it is watching code run for the first time */
    uint16_t head, closer;
    uint8_t s;
    unsigned passes;
    size_t steps, budget;
} Probe;

/* Where an interrupt found the CPU in a loop. */
typedef struct {
    Loop *loop;
    size_t index;
} Bookmark;

struct Waits {
    Probe probe;

    /* The loop being followed */
    Loop *loop;
    size_t index;
    bool sure;     /* a pass has been done, or cut short from outside */
    bool reported; /* a span has been sent since it was entered */
    bool recording;
    bool resumed;   /* the replay has not been tried since an interrupt or the slice's start */
    Tally start;    /* of what has not been reported */
    size_t records; /* a bound on those logged since then */
    Drift drift;

    Bookmark bookmarks[STACK_PAGE]; /* by S */
    int32_t intervals[MEMORY_SIZE]; /* the patience that each jump starts from */
    Loop *loops[MEMORY_SIZE];       /* by head */
    Trace trace;
};

/* waits.c */

/* Brings CpuCore.careful up to date. */
void waits_update_care(CpuCore *core);

/* Starts to follow a loop, `index` instructions into a pass, in a wait that began at `start`. */
void waits_follow(Cpu *cpu, Loop *loop, size_t index, Tally start);
void waits_make_sure(Waits *waits);

/* After `count` instructions, all but the last of which are known to have kept to the path. */
void waits_advance(Cpu *cpu, size_t count);

/* At the head, with the drift noted. A loop may wait at one time and work at another. */
void waits_end_pass(Cpu *cpu);

/* The CPU has gone off the path. */
void waits_stray(Cpu *cpu);

/* learning.c */

/* Keeps the loop whose idle pass runs from this step to the end of the trace, and follows it. */
void waits_learn(Cpu *cpu, const TraceStep *pass);

/* probe.c */

/* Starts or prolongs a probe of code that has never run. */
void probe_explore(Waits *waits);

/* Probes the loop that the jump at `closer` has just begun again, unless another is being probed.
 */
void probe_aim(Waits *waits, Cpu *cpu, uint16_t closer);

/* Runs one instruction. If it completed an idle pass, returns the first step of that pass. */
const TraceStep *probe_step(Waits *waits, Cpu *cpu);

/* Ends the probe, if any. The loop that it was aimed at is left alone for longer than before. */
void probe_give_up(Waits *waits, CpuCore *core);

#endif
