/* Estimates from a machine's log how heavy its play is, at a small part of the analysis's cost. */
#ifndef QPROF_GAUGE_H
#define QPROF_GAUGE_H

#include "cmd/search/ground.h"

/* A call of the ground's routine. */
typedef struct {
    bool is_open, is_interrupted;
    uint8_t s, interrupted_s;
    Tally since;
    uint64_t cycles;
} Visit;

/* A load is the work of one picture, or the cycles of one call of the ground's routine. A gauge is
 * plain data, so that it can be kept with a snapshot. */
typedef struct {
    uint64_t loads, latest; /* how many have ended, and the last of them */
    double level;           /* the mean of the latest loads, or of all; see Ground.seeks_peak */

    Visit visit;
    uint64_t work_start, spare_ticks, frames_without_swap;
    bool has_swapped, is_in_background;
    uint64_t background_start;
    bool resumes_background[256]; /* by the S that an RTI will leave */
} Gauge;

Gauge gauge_start(const Scout *scout);

/* `tick` is that of the record's end. */
void gauge_take(Gauge *gauge, const Ground *ground, const Record *record, uint64_t tick);

#endif
