/* What a reader must not miss, for every format: the notes, and how a program came to fail. */
#ifndef QPROF_ALERTS_H
#define QPROF_ALERTS_H

#include "cmd/report/figures.h"
#include "cmd/report/page.h"

/* `holder` is a report's figures, or anything else with `notes`. */
void alerts_lay_out_notes(Page *page, const cJSON *holder);

/* One line for each note, after `prefix`. */
void alerts_print_notes(FILE *out, const char *prefix, const cJSON *holder);

/* The same lines as a string. Free with g_free(). */
char *alerts_notes_text(const char *prefix, const cJSON *holder);

/* The innermost entry of `run.backtrace`, from the one numbered `first` on, that has a source line.
 * If none has, that first one, or NULL. */
const cJSON *alerts_known_call(const cJSON *figures, unsigned first);

/* "_tick (game.c:6)" for an entry of `run.backtrace`. Free with g_free(). */
char *alerts_call_text(const cJSON *call);

/* With the last instructions, unless the program chose to exit. */
void alerts_lay_out_backtrace(Page *page, const cJSON *figures);

/* The same as plain text, if the program has crashed. */
void alerts_print_crash(FILE *out, const cJSON *figures);

#endif
