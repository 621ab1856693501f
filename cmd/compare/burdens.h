/* What dearer routines add to each job, whichever game is played. */
#ifndef QPROF_BURDENS_H
#define QPROF_BURDENS_H

#include "sim/analysis/report.h"

/* Cycles in a run of the job. */
typedef struct {
    double gross;
    double net; /* less the most that those routines' callers may have saved */
} Burden;

/* Maps the path of a job's mean cycles to its Burden. `rises` has what comparison_functions() gave
 * for each of several games. */
GHashTable *burdens_find(const Report *after, const GPtrArray *rises);

#endif
