/* Judges the touches of shared cells: torn accesses, lost updates and overwritten scratch. */
#ifndef QPROF_RACES_H
#define QPROF_RACES_H

#include "sim/analysis/guests/cc65.h"
#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/present.h"

typedef struct Races Races;

Races *races_new(Hazards *hazards, const Cc65 *cc65);
void races_free(Races *races);

/* `turn` counts the interrupts, RTIs and TXSs so far. `masked` says that the program has masked
 * interrupts since the last of them. */
void races_touch(Races *races, const Record *record, const Present *present, uint32_t turn,
                 bool masked);

/* For LOG_CELL_STORE. */
void races_cell_store(Races *races, const Record *store, const Present *present);

#endif
