/* The runs of a sweep: every combination of the -D values, each with every seed. */
#ifndef QPROF_PLAN_H
#define QPROF_PLAN_H

#include "cmd/options/options.h"

enum { MOST_RUNS = 100000 };

typedef struct {
    GPtrArray *names;  /* of the defines that have several values */
    GPtrArray *values; /* for each of them, a NULL-ended list */
    GArray *seeds;     /* uint64_t; empty without --seeds */
    size_t builds, runs_per_build;
} Plan;

/* Call plan_clear() whatever the result. */
bool plan_make(Plan *plan, const Options *options, GError **error);
void plan_clear(Plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

/* The value of one of `names` in a build. The last name varies fastest. */
const char *plan_value(const Plan *plan, size_t build, unsigned name);

/* A run's seed, or NULL if the seeds are not swept. Runs are numbered build by build. */
const uint64_t *plan_seed(const Plan *plan, size_t run);

/* A copy of `options` with one build's values. */
Options *plan_options(const Plan *plan, const Options *options, size_t build, GError **error);

/* The `qprof run` command that repeats a run. Free with g_free(). */
char *plan_command(const Plan *plan, const Options *command_line, size_t run);

#endif
