/* Logs each change to the cells of --watch, whoever makes it. */
#ifndef QPROF_CELLS_H
#define QPROF_CELLS_H

#include "sim/analysis/analysis.h"
#include "sim/analysis/records.h"
#include "sim/analysis/watches.h"

typedef struct {
    Cpu *cpu;
    const WatchSpec *specs;
    size_t count;
    struct {
        uint8_t bytes[2];
        bool known[2]; /* a device's register is not, until it has been written */
    } values[WATCH_LIMIT];
} WatchedCells;

void watched_cells_init(WatchedCells *cells, Watches *watches, const RunSpec *spec);

/* For TAP_POKED and TAP_DRAWN; and for TAP_WRITTEN, with the store's record. */
void watched_cells_compare(WatchedCells *cells, Changer changer, uint16_t address);
void watched_cells_written(WatchedCells *cells, Record store);

#endif
