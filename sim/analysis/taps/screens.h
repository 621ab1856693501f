/* Keeps a few of the screens that a run showed, and a checksum of what it showed. */
#ifndef QPROF_SCREENS_H
#define QPROF_SCREENS_H

#include "sim/analysis/analysis.h"

typedef struct {
    Machine *machine;
    bool wanted, wants_snapshots;
    GArray *snapshots; /* Snapshot */
    uint64_t frames, spacing;

    uint16_t buffer;
    uint64_t swaps;
    uint64_t play; /* the checksum; 0 for none */
} Screens;

void screens_init(Screens *screens, Machine *machine, const RunSpec *spec);
void screens_deinit(Screens *screens);

/* Between slices, at the end of each measured frame. */
void screens_frame(Screens *screens, uint64_t number);

/* Moves the screens into the report, with the last one. */
void screens_hand_over(const Screens *screens, Report *report);

#endif
