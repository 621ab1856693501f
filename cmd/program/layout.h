/* Describes where code lies and what that costs, so that a comparison can tell code that changed
 * from code that only moved. */
#ifndef QPROF_LAYOUT_H
#define QPROF_LAYOUT_H

#include "sim/analysis/report.h"

/* Adds `switches.code` and each task's `code` to the figures. */
void layout_add(Report *report);

#endif
