/* Runs one picture again, to learn how often Suzy wrote each pixel of it. */
#ifndef QPROF_OVERDRAW_H
#define QPROF_OVERDRAW_H

#include "sim/analysis/report.h"
#include "sim/analysis/rerun.h"

/* Runs on to a cycle. Unless `covered` is NULL, adds to it, by each block's address, its pixels
 * that were written again. Free the result with g_free(). */
Overdraw *overdraw_count(Rerun *rerun, uint64_t until, uint64_t *covered);

#endif
