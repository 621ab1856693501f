/* Keeps a few of the screens that a run showed, and a checksum of what it showed. */
#ifndef QPROF_SCREENS_H
#define QPROF_SCREENS_H

#include "sim/analysis/analysis.h"

typedef struct {
    Machine *machine;
    bool wanted, wants_snapshots;
    GArray *snapshots; /* Snapshot */
    GArray *waypoints; /* from which any frame's screen can soon be drawn again */
    uint64_t frames, spacing;

    uint16_t buffer;
    uint64_t swaps;
    uint64_t play; /* the checksum; 0 for none */
} Screens;

void screens_init(Screens *screens, Machine *machine, const RunSpec *spec);
void screens_deinit(Screens *screens);

/* Between slices, at the end of each measured frame. */
void screens_frame(Screens *screens, uint64_t number);

/* Moves the screens into the report, with the last one. Unless `worst` is 0, runs the machine again
 * until that many frames have ended, for the worst one's screen, and then puts it back as it was.
 * That clears its watches and costs. */
void screens_hand_over(Screens *screens, Report *report, const MachineSnapshot *power_on,
                       uint64_t worst);

#endif
