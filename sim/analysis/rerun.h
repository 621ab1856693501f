/* Runs a part of a finished pass again, from a snapshot that the pass has left, for a reader that
 * wants more detail than a whole run could afford. */
#ifndef QPROF_RERUN_H
#define QPROF_RERUN_H

#include "sim/machine.h"

enum { WAYPOINT_TICKS = 1 << 22 };

/* Snapshots along one pass: power-on, the latest few, and those that somebody will want. */
typedef struct {
    Machine *machine;
    const MachineSnapshot *power_on;
    GArray *list;
    uint64_t due_tick; /* of the next */
} Waypoints;

void waypoints_init(Waypoints *waypoints, Machine *machine, const MachineSnapshot *power_on);
void waypoints_deinit(Waypoints *waypoints);

/* Between slices, once `due_tick` has come. Each older one is dropped unless `is_wanted` says that
 * a rerun may start between these two cycles. */
void waypoints_add(Waypoints *waypoints, bool (*is_wanted)(void *context, uint64_t, uint64_t),
                   void *context);

typedef struct {
    void *context;
    void (*take)(void *context, const Record *record);
    void (*tap)(void *context, TapReason reason, uint16_t address); /* may be NULL */
} RerunReader;

typedef struct Rerun Rerun;

/* Borrows the machine at the end of its pass. Freeing puts it back as it was, but for its watches
 * and costs. */
Rerun *rerun_new(const Waypoints *waypoints);
void rerun_free(Rerun *rerun);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rerun, rerun_free)

Machine *rerun_machine(const Rerun *rerun);

/* Goes to the first instruction boundary at or after a cycle, with no watch set and no reader. */
void rerun_seek(Rerun *rerun, uint64_t cycle);

/* Advances the machine once, and hands `reader` every record. False if it was at the limit or at
 * the end of the pass. */
bool rerun_advance(Rerun *rerun, Time limit, RerunReader reader);

/* The same until the first instruction boundary at or after a cycle. */
void rerun_read(Rerun *rerun, uint64_t cycle, RerunReader reader);

#endif
