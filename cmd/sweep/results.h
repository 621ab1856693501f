/* The result of a sweep, as qprof-report(5) describes it. */
#ifndef QPROF_RESULTS_H
#define QPROF_RESULTS_H

#include "cmd/report/figures.h"
#include "cmd/report/page.h"

/* Adds what a report shows to its entry of `runs`. `metrics` ends in NULL; if it is empty, the
 * usual ones are taken. */
void results_measure(cJSON *run, const cJSON *figures, const char *const *metrics);

/* The same for a run that did not take place, for the reason given. */
void results_omit(cJSON *run, const char *reason, const char *const *metrics);

/* Adds `worst`, once `runs` is complete. */
void results_pick_worst(cJSON *result);

/* These two are Views of the result. */
void results_lay_out(Page *page, const cJSON *result);
void results_annotate(FILE *out, const cJSON *result);

/* Why a run failed or broke a budget, with its values; NULL if it did not. Free with g_free(). */
char *results_trouble(const cJSON *run);

#endif
