/* The shortcut through a wait: one idle pass is recorded, with all that it depends on. While that
 * holds, the CPU is known to repeat the pass, and whole passes need only be counted. */
#ifndef QPROF_REPLAY_H
#define QPROF_REPLAY_H

#include "sim/cpu/trace.h"

Replay *replay_new(size_t length);
void replay_free(Replay *replay, CpuCore *core);

/* Records the trace, which must be one idle pass of the replay's length. False if that pass cannot
 * be skipped, as when it is watched. */
bool replay_record(Replay *replay, Cpu *cpu, Trace *trace);

/* Whether the CPU, `index` instructions into a pass, is bound to go on as recorded. What a device
 * gave cannot be checked, so a pass that reads one holds only from its recording onwards. */
bool replay_holds(Replay *replay, const Cpu *cpu, size_t index);

bool replay_reads_devices(const Replay *replay);

/* Whether an IRQ would be taken somewhere in the pass. */
bool replay_is_interruptible(const Replay *replay);

/* At the start of a pass, while the replay holds: skips as many as end by the deadline and by the
 * next change in a device. Returns how many. */
uint64_t replay_skip(Replay *replay, Cpu *cpu, Tally deadline);

#endif
