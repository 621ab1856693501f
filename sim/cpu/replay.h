/* The shortcut through a wait: one idle pass is recorded, with all that it depends on. While that
 * holds, the CPU is known to repeat the pass, and whole passes need only be counted. */
#ifndef QPROF_REPLAY_H
#define QPROF_REPLAY_H

#include "sim/cpu/check.h"
#include "sim/cpu/trace.h"

enum { DEVICE_READS = 8, STEP_CHECKS = 8 };

/* A write, whose value is last read `reach` instructions later; 0 if never. */
typedef struct {
    uint16_t address, index, reach;
    uint8_t value;
} Output;

typedef struct {
    uint16_t address, index;
    uint8_t value;
} DeviceRead;

/* The moment before one instruction of the pass. */
typedef struct {
    Pose pose;
    Tally start;
    int64_t owed_stops; /* walks that ended here, less those that began here */
    uint8_t crossings;
    uint8_t lowest_s;        /* as its pushes leave it */
    uint16_t outputs, flows; /* how many the stations before it have */
} Station;

struct Replay {
    size_t length;
    bool usable, interruptible;
    uint8_t lowest_s;
    const CostTable *costs;
    Tally stride;
    uint64_t steady_until; /* the real tick before which no device changes */
    uint64_t owed_passes; /* with the stations' owed_stops: not yet added to the addresses' costs */
    Station *stations;    /* one more than `length`: the last is the head again */
    Check *checks;
    Output *outputs;
    Flow *flows;
    DeviceRead reads[DEVICE_READS];
    size_t check_count, output_count, flow_count, read_count;
};

/* recording.c */

Replay *replay_new(size_t length);
void replay_free(Replay *replay, CpuCore *core);

/* Records the trace, which must be one idle pass of the replay's length. */
void replay_record(Replay *replay, Cpu *cpu, Trace *trace);

/* replay.c */

typedef enum {
    REPLAY_HOLDS,
    REPLAY_BRIEF, /* a device is about to change */
    REPLAY_DIFFERS,
} Verdict;

/* Whether the CPU, `index` instructions into a pass, is bound to go on as recorded. It never is if
 * the pass is watched. */
Verdict replay_check(Replay *replay, Cpu *cpu, size_t index);

/* While the replay holds, these move the CPU on as far as the deadline and the devices allow. */

/* By whole passes, from the start of one. Returns how many. */
uint64_t replay_skip(Replay *replay, Cpu *cpu, Tally deadline);

/* By instructions, at most to the end of the pass. Returns how many. */
size_t replay_walk(Replay *replay, Cpu *cpu, size_t index, Tally deadline);

#endif
