/* Keeps a few of the screens that a run showed, and a checksum of what it showed. */
#ifndef QPROF_PICTURES_H
#define QPROF_PICTURES_H

#include "sim/analysis/analysis.h"

typedef struct {
    Machine *machine;
    bool wanted, wants_snapshots;
    GArray *snapshots; /* Snapshot */
    uint64_t frames, spacing;
    bool has_worst; /* the machine keeps its screen */

    uint16_t buffer;
    uint64_t swaps;
    uint64_t play; /* the checksum; 0 for none */
} Pictures;

void pictures_init(Pictures *pictures, Machine *machine, const RunSpec *spec);
void pictures_deinit(Pictures *pictures);

/* At the end of each measured frame; `buffer` is the address on display. */
void pictures_frame(Pictures *pictures, uint64_t number, uint16_t buffer);

void pictures_take_worst(Pictures *pictures);

/* Moves the screens into the report, with the last one. */
void pictures_hand_over(Pictures *pictures, Report *report);

#endif
