/* The figures that are worth following from one build to the next. Smaller is better for each but
 * the count and rate of pictures, and none worsens merely because something else got cheaper, as a
 * thread's share of a run does. */
#ifndef QPROF_COSTS_H
#define QPROF_COSTS_H

#include "cmd/report/metric.h"

typedef enum {
    COST_GATED = 1,          /* `compare` fails on a rise of more than `percent` */
    COST_REQUIRED = 2,       /* ... and if it is no longer measured */
    COST_DETAIL = 4,         /* not for a benchmark service */
    COST_OF_JOBS = 8,        /* of the tasks, only jobs have it */
    COST_OF_WHOLE_RUNS = 16, /* only where the program, not a limit, ends the run */
} CostTrait;

typedef struct {
    const char *metric;
    unsigned traits; /* CostTrait bits */
    double percent;
} Cost;

/* Calls `visit` for each cost that the figures hold. */
void costs_visit(const cJSON *figures,
                 void (*visit)(void *context, const Cost *cost, const Reading *reading),
                 void *context);

/* Whether a fall of the metric at this path is the change for the worse. */
bool costs_more_is_better(const char *path);

/* Whether a kind of hazard comes of how soon one event follows another, and not of where it falls.
 */
bool costs_hazard_is_of_pace(const char *kind);

#endif
