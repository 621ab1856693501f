/* The result of a search, as qprof-report(5) describes it. */
#ifndef QPROF_FINDINGS_H
#define QPROF_FINDINGS_H

#include "cmd/report/page.h"
#include "cmd/search/hunt.h"

/* `plain` and `figures` are of the run with no route. `command` repeats the best, or is NULL. */
cJSON *findings_describe(const Goal *goal, const Haul *haul, double plain, const cJSON *figures,
                         const char *command);

/* These two are Views of the result. */
void findings_lay_out(Page *page, const cJSON *result);
void findings_annotate(FILE *out, const cJSON *result);

#endif
