/* Traces a stretch of a finished pass, one instruction at a time. */
#ifndef QPROF_STEPS_H
#define QPROF_STEPS_H

#include "sim/analysis/report.h"
#include "sim/analysis/rerun.h"

/* Returns the TracedSteps from one time up to another, and at most `most` of them. It clears the
 * machine's watches and costs. */
GArray *steps_trace(const Waypoints *waypoints, const Symbols *symbols, Time from, Time to,
                    guint most);

/* As ca65 would take it, with a name for the operand; or what else happened. Free with g_free(). */
char *steps_text(const TracedStep *step, const Report *report);

#endif
