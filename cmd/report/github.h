/* GitHub Actions annotations. */
#ifndef QPROF_GITHUB_H
#define QPROF_GITHUB_H

#include <cjson/cJSON.h>
#include <glib.h>
#include <stdio.h>

/* `level` is "error", "warning" or "notice". `place` may be NULL, or have `file` and `line`. */
void github_annotate(FILE *out, const char *level, const cJSON *place, const char *title,
                     const char *message);

/* A copy in which each source file has its path from the working folder. `paths` is from
 * symbols_locate_sources(), or NULL. */
cJSON *github_relocate(const cJSON *figures, GHashTable *paths);

/* An error for each entry of `budgets` that is broken. */
void github_annotate_budgets(FILE *out, const cJSON *figures);

/* A warning for each entry of `notes`. */
void github_annotate_notes(FILE *out, const cJSON *figures);

#endif
