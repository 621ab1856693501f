/* Runs one picture again, to learn how often Suzy wrote each pixel of it. */
#ifndef QPROF_OVERDRAW_H
#define QPROF_OVERDRAW_H

#include "sim/analysis/report.h"
#include "sim/analysis/rerun.h"

/* Counts between two cycles, and adds to `covered`, by each block's address, its pixels that were
 * written again. It clears the machine's watches and costs. Free the result with g_free(). */
Overdraw *overdraw_count(const Waypoints *waypoints, uint64_t from, uint64_t until,
                         uint64_t *covered);

#endif
