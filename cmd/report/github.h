/* GitHub Actions annotations. */
#ifndef QPROF_GITHUB_H
#define QPROF_GITHUB_H

#include <cjson/cJSON.h>
#include <stdio.h>

/* `level` is "error", "warning" or "notice". `place` may be NULL, or have `file` and `line`. */
void github_annotate(FILE *out, const char *level, const cJSON *place, const char *title,
                     const char *message);

/* An error for each entry of `budgets` that is broken. */
void github_annotate_budgets(FILE *out, const cJSON *figures);

/* A warning for each entry of `notes`. */
void github_annotate_notes(FILE *out, const cJSON *figures);

#endif
