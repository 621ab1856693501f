/* The shortcut through a wait: one idle pass is recorded, with all that it depends on. While that
 * holds, the CPU is known to repeat the pass, and only its time need be worked out. */
#ifndef QPROF_REPLAY_H
#define QPROF_REPLAY_H

#include "sim/waits/trace.h"

enum { LONGEST_STEP_TICKS = 64 };
enum { CHECK_BYTES = 16, DEVICE_READS = 8, REPLAY_RECORDS = LOG_WAIT_RECORDS / 10 };

typedef uint8_t CheckBytes __attribute__((vector_size(CHECK_BYTES)));

/* What some neighbouring addresses must hold, and how they must be trapped. */
typedef struct {
    size_t address;
    CheckBytes values, value_mask, traps, trap_mask;
} ReplayCheck;

/* A write, whose value is last read `reach` instructions later; 0 if never. */
typedef struct {
    uint16_t address, index, reach;
    uint8_t value;
} ReplayOutput;

/* One instruction of the pass. */
typedef struct {
    TraceStep step;
    bool eventful;   /* it does more than take time */
    uint16_t tagged; /* the byte whose tag its record sets or reports */

    /* For leaps: its price with no stall, and the ticks that it was slowed by, and that were
     * stolen. */
    Tally price;
    uint32_t slowed, stolen;
} ReplayStep;

/* The steps that a stall slows and falls in, if it is requested at some tick of the pass. */
typedef struct {
    uint16_t slowed; /* the pass's length, for none */
    uint16_t stolen;
} ReplayPhase;

typedef struct {
    size_t length;
    bool usable;
    bool interruptible; /* the I flag is clear somewhere in it */
    size_t slot_count;  /* reads that wait for a slot, so that passes differ in length */
    size_t slotted;     /* the last of them */
    bool logs;
    ReplayStep *steps; /* and one more, whose pose is the head's again */
    ReplayCheck *checks;
    ReplayOutput *outputs;
    const TraceStep *reads[DEVICE_READS];
    size_t check_count, output_count, read_count;
    uint64_t steady_until; /* the real tick before which no device changes */

    const Prices *priced; /* what the rest and the steps' prices were worked out for, or NULL */
    uint32_t stride;      /* a pass's ticks */
    uint32_t lead;        /* those before the slotted read's last cycle */
    ReplayPhase *phases;  /* by tick, from 1 */
} Replay;

/* recording.c */

/* Records the trace, which must be one idle pass. Makes the replay if `*place` is NULL. */
void replay_record(Replay **place, const Cpu *cpu, Trace *trace);
void replay_free(Replay *replay);

/* replay.c */

typedef enum {
    REPLAY_HOLDS,
    REPLAY_LATER, /* the pass is watched, a device is about to change, or an interrupt to come */
    REPLAY_DIFFERS,
} ReplayVerdict;

/* Whether the CPU, `index` instructions into a pass, is bound to go on as recorded. It never is if
 * the pass is watched, or if the replay is NULL. */
ReplayVerdict replay_check(Replay *replay, Cpu *cpu, size_t index);

/* While it holds: moves the CPU on to the end of the pass, or as far as the limit and the devices
 * allow. Returns the new index. */
size_t replay_walk(const Replay *replay, Cpu *cpu, size_t index, Tally limit);

/* From the head: moves it on by whole passes, two or more, and returns how many; or 0. */
uint64_t replay_leap(Replay *replay, Cpu *cpu, Tally limit);

#endif
