/* The shortcut through a wait: one idle pass is recorded, with all that it depends on. While that
 * holds, the CPU is known to repeat the pass, and whole passes need only be counted. */
#ifndef QPROF_REPLAY_H
#define QPROF_REPLAY_H

#include "sim/cpu/check.h"
#include "sim/cpu/drift.h"
#include "sim/cpu/trace.h"

enum { DEVICE_READS = 8, STEP_CHECKS = 8, REPLAY_RECORDS = LOG_WAIT_RECORDS / 10 };

/* A write, whose value is last read `reach` instructions later; 0 if never. */
typedef struct {
    uint16_t address, index, reach;
    uint8_t value;
} Output;

typedef struct {
    uint16_t address, index;
    uint8_t value;
} DeviceRead;

/* What an instruction of the pass logs. Its times count from the start of the pass. */
typedef struct {
    Record record;
    uint16_t tagged;   /* the byte whose tag it sets or reports */
    uint16_t outputs;  /* how many come before it */
    Tally gap, length; /* while passes are summed: from the record before, and its own */
} PassRecord;

/* The moment before one instruction of the pass. */
typedef struct {
    Pose pose;
    Tally start;
    int64_t owed_stops; /* walks that ended here, less those that began here */
    uint8_t crossings;
    uint8_t lowest_s;          /* as its pushes leave it */
    uint16_t outputs, records; /* how many the stations before it have */
} Station;

struct Replay {
    size_t length;
    bool usable, interruptible;
    uint8_t lowest_s;
    const CostTable *costs;
    Tally stride;
    SlottedPass slotted; /* with a slot, only whole passes can be skipped */
    uint16_t slotted_pc;
    uint64_t steady_until; /* the real tick before which no device changes */
    uint64_t owed_passes; /* with the stations' owed_stops: not yet added to the addresses' costs */
    Station *stations;    /* one more than `length`: the last is the head again */
    uint16_t *station_at; /* by tick of the pass: the first that does not lie before it */
    size_t tick_room;
    Check *checks;
    Output *outputs;
    PassRecord *records;
    DeviceRead reads[DEVICE_READS];
    size_t check_count, output_count, record_count, read_count;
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

/* Where a move has ended. */
typedef struct {
    uint64_t passes; /* how often it came to the head */
    size_t index;
} Move;

/* While the replay holds: moves the CPU on to the deadline, or as far as the devices allow. The
 * drift must have room for two more changes. */
Move replay_run(Replay *replay, Cpu *cpu, size_t index, Tally deadline, Drift *drift);

/* The same, by at most one instruction. */
Move replay_step(Replay *replay, Cpu *cpu, size_t index, Drift *drift);

#endif
