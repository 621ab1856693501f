/* How far a metric may worsen: `METRIC=N`, `METRIC=N%` or `METRIC=any`. */
#ifndef QPROF_TOLERANCE_H
#define QPROF_TOLERANCE_H

#include "sim/error.h"

typedef struct {
    char *metric;
    double amount; /* INFINITY for `any` */
    bool relative; /* the amount is a percentage */
} Tolerance;

/* The Tolerances in `texts`, which ends in NULL. */
GArray *tolerances_parse(const char *const *texts, GError **error);

/* Files tolerances by how their metrics start, so that a path is tried against few of them. The
 * result points into the array. */
GHashTable *tolerances_index(const GArray *tolerances);

/* The Tolerances that name this path, or something that holds it, in no order. */
GPtrArray *tolerances_covering(GHashTable *index, const char *path);

/* A path with any kind or pair of threads taken out: what is said of `switches.cost_cycles` goes
 * for each part of it too. Free with g_free(). */
char *tolerance_family(const char *path);

/* `worsening` is how far the metric has moved from `before` for the worse; NAN if it vanished. */
bool tolerance_allows(const Tolerance *tolerance, double before, double worsening);

/* As the user would write the amount. Free with g_free(). */
char *tolerance_text(const Tolerance *tolerance);

/* The reverse, with no metric. */
Tolerance tolerance_from_text(const char *text);

#endif
