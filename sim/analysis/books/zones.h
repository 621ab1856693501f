/* Times each passage between the two places of a --zone. */
#ifndef QPROF_ZONES_H
#define QPROF_ZONES_H

#include "sim/analysis/books/blame.h"
#include "sim/analysis/present.h"
#include "sim/analysis/window.h"

typedef struct {
    TimeStats length;
    Stats own_cycles; /* of the passages that one thread or handler both began and ended */
    Blame worst;
    uint64_t abandoned; /* passages that were begun afresh before they had ended */
    GArray *passers;
} Zone;

typedef struct {
    const Window *window;
    History *history;
    Zone *list;
    size_t count;
} Zones;

void zones_init(Zones *zones, size_t count, const Window *window, History *history);
void zones_deinit(Zones *zones);

/* `call` differs for each call of the routine that the place is in. */
void zones_begin(Zones *zones, Zone *zone, const Present *present, uint64_t call);
void zones_end(Zones *zones, Zone *zone, const Present *present);

/* How long the oldest passage that is still open has lasted at a tick, or 0. */
uint64_t zone_open_ticks(const Zone *zone, uint64_t tick);

#endif
