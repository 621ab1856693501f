/* Chooses the parts of a run that a page shows in full detail. */
#ifndef QPROF_EXCERPT_H
#define QPROF_EXCERPT_H

#include "cmd/report/figures.h"
#include "cmd/report/recording.h"

typedef struct {
    bool *chunks;    /* by index: whether the page has its spans */
    bool *stretches; /* likewise, its stints */
} Excerpt;

/* First comes what the page links to, which is each `tick` in `linked`; then the late pictures,
 * worst first; then the run from its start. Together they take at most `room` bytes. */
Excerpt excerpt_choose(const Recording *recording, const GArray *chunks, const cJSON *linked,
                       uint64_t interval, uint64_t room);
void excerpt_clear(Excerpt *excerpt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Excerpt, excerpt_clear)

#endif
