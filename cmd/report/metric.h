/* A METRIC: a dotted path into a report, with list entries picked by name, or all by `*`. */
#ifndef QPROF_METRIC_H
#define QPROF_METRIC_H

#include "cmd/report/figures.h"
#include "sim/analysis/report.h"

typedef enum { UNIT_COUNT, UNIT_CYCLES, UNIT_TICKS, UNIT_BYTES, UNIT_SHARE } Unit;

/* One number that a metric stands for. */
typedef struct {
    char *path;          /* with every name spelled out */
    double value;        /* of a list: its length */
    const cJSON *node;   /* the number or the list */
    const cJSON *parent; /* the object that holds it */
    const cJSON *owner;  /* the innermost list entry around it, or else its section */
} Reading;

/* Finds the entries of a report's lists by name, so that many metrics cost no more than they read.
 * The lists must not change while it is in use. */
typedef struct MetricIndex MetricIndex;

MetricIndex *metric_index_new(const cJSON *figures);
void metric_index_free(MetricIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MetricIndex, metric_index_free)

/* The first entry of a list with this name, or NULL. */
const cJSON *metric_index_entry(MetricIndex *index, const cJSON *list, const char *name);

/* As metric_read(). */
GArray *metric_index_read(MetricIndex *index, const char *metric, GError **error);

/* As metric_highest(). */
double metric_index_highest(MetricIndex *index, const char *metric);

/* Whether it matches nothing here, and not merely for want of a sample or of a list's entry. */
bool metric_is_misspelt(MetricIndex *index, const char *metric);

/* All that `metric` matches, as Readings. If nothing: NULL, and the error says what there is. */
GArray *metric_read(const cJSON *figures, const char *metric, GError **error);

/* The highest reading, or NAN if there is none. */
double metric_highest(const cJSON *figures, const char *metric, GError **error);

/* The values behind a reading that is part of a stats entry, if the report has them; else NULL. */
const Histogram *metric_histogram(const Report *report, const Reading *reading);

Unit metric_unit(const char *metric);

/* "cycles", "ticks", "bytes", "share" or "count". */
const char *unit_name(Unit unit);

#endif
