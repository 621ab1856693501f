/* Says what page crossings cost, so that a comparison can tell code that changed from code that
 * only moved. */
#ifndef QPROF_CROSSINGS_H
#define QPROF_CROSSINGS_H

#include "sim/analysis/report.h"

/* Adds `switches.code` and each task's `crossing_share` to the figures. */
void crossings_add(Report *report);

#endif
