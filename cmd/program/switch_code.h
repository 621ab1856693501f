/* Describes the code that switches threads, so that a later comparison can tell whether it changed
 * or only moved. */
#ifndef QPROF_SWITCH_CODE_H
#define QPROF_SWITCH_CODE_H

#include "sim/analysis/report.h"

/* Adds `switches.code` to the figures. */
void switch_code_add(Report *report);

#endif
