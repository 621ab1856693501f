/* What changed between two reports. */
#ifndef QPROF_COMPARISON_H
#define QPROF_COMPARISON_H

#include "cmd/report/metric.h"
#include "cmd/report/page.h"

/* Fails, giving the reason, unless the two runs had the same machine, length, start and input. */
bool comparison_is_fair(const cJSON *before, const cJSON *after, GError **error);

/* Tasks and functions with no name of their own, such as `$1234` or `sleep+7`, are renamed by any
 * edit above them. This gives those in `after` the names of their counterparts. */
void comparison_pair_names(const cJSON *before, cJSON *after);

/* Adds the findings to a result, as qprof-report(5) describes it. `tolerances` are Tolerances. */
bool comparison_add(cJSON *result, const cJSON *before, const cJSON *after,
                    const GArray *tolerances, GError **error);

unsigned comparison_count_regressions(const cJSON *result);

/* Once the verdicts are final: ranks the changes, and adds the count of regressions. */
void comparison_finish(cJSON *result);

/* Adds whether play diverged, and at which picture. */
void parting_add(cJSON *result, const cJSON *before, const cJSON *after);

/* Whether both played one game to the end, though some of their pictures may differ. */
bool parting_is_same_game(const cJSON *before, const cJSON *after);

/* Of a figure `value` at `path`, the part that may come of where the code lies, or of more
 * pictures. It is negative if the place has become cheaper, and 0 for anything but a rise in the
 * cycles of a task's or a handler's run. */
double excuses_share(MetricIndex *before, MetricIndex *after, const char *path, double value);

/* Whether a change for the worse at `path` comes of chance, or of a game that got faster. */
bool excuses_cover(const cJSON *before, const cJSON *after, const char *path, double worsening);

/* Whether the figures at `path` mean the same, whichever releases measured them. */
bool method_allows_verdict(const cJSON *before, const cJSON *after, const char *path);

/* Says so in the result's notes if they do not all. */
void method_add_note(cJSON *result, const cJSON *before, const cJSON *after);

/* The result's `functions`: those whose cost per switch or per call changed, by effect. */
cJSON *comparison_functions(const cJSON *before, const cJSON *after);

/* The result's `sprites`: those whose ticks in a picture changed, by the size of the change. */
cJSON *comparison_sprites(const cJSON *before, const cJSON *after);

/* The largest regression and its cause in a sentence, or NULL. Free with g_free(). */
char *comparison_headline(const cJSON *result);

/* These two are Views of the result. */
void comparison_lay_out(Page *page, const cJSON *result);
void comparison_annotate(FILE *out, const cJSON *result);

/* Views.write_html. `reports` is an array of two pointers to Report, OLD and NEW. */
void comparison_write_html(FILE *out, const cJSON *result, const void *reports);

#endif
