/* Notes: each doubt about the figures of a report. See "notes" in qprof-report(5). */
#ifndef QPROF_NOTES_H
#define QPROF_NOTES_H

#include <cjson/cJSON.h>
#include <glib.h>

/* Adds a note to the `notes` list of `holder`, such as a report's figures, and makes the list if
 * need be. A note that is there already is not added again.
 *
 * `kind` is a short name with hyphens, listed in the man page. `doubts` is NULL, or the starts of
 * the metrics that cannot be trusted, with spaces between them, as in
 * "functions tasks.*.run_cycles". A `*` stands for any text. No budget or comparison on such a
 * metric passes. */
void notes_add(cJSON *holder, const char *kind, const char *doubts, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Adds the notes of `source` to those of `holder`. Makes the list even if there are none. */
void notes_copy(cJSON *holder, const cJSON *source);

/* The first note of `holder` that puts the metric at `path` in doubt, or NULL. */
const cJSON *notes_doubting(const cJSON *holder, const char *path);

#endif
