/* What the parts of the `text` and `markdown` formats share. */
#ifndef QPROF_SUMMARY_H
#define QPROF_SUMMARY_H

#include "cmd/report/page.h"
#include "cmd/report/say.h"
#include "cmd/report/writer.h"

typedef struct {
    Page *page;
    const Report *report;
    const cJSON *figures;
    const WriterOptions *options;
    double run_ticks;
    unsigned rows; /* of a table, at most */
} Summary;

static inline Words summary_time(const Summary *summary, const cJSON *object, const char *path) {
    return say_time(summary->figures, figure_number(object, path));
}

/* Two cells: a share of the run, and its bar. */
void summary_share(const Summary *summary, double ticks);

/* Blank where there is no figure, so that a column of none is left out. */
void summary_count(const Summary *summary, double count);

/* summary_pictures.c: the pictures and frames, and why the worst were slow. */
void summary_pictures(const Summary *summary);

/* Whether a sprite or a line that takes these ticks deserves this row, counted from 0. */
bool summary_has_room(const Summary *summary, unsigned row, double ticks);

/* summary_sprites.c: the busiest sprites and what Suzy wasted; and her time for one of `lines`. */
void summary_sprites(const Summary *summary);
double summary_suzy_ticks(const Summary *summary, const cJSON *line);

/* summary_code.c: the busiest sprites, lines and routines; and the callers that were asked for. */
void summary_code(const Summary *summary);
void summary_callers(const Summary *summary);

#endif
