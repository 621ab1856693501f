/* Gathers stints for the timelines that want them. With none, it is never called. */
#ifndef QPROF_STINTS_H
#define QPROF_STINTS_H

#include "sim/analysis/window.h"

#include <glib.h>

enum { STINT_BATCH = 1024 };

typedef struct {
    const Window *window;
    Stint *next; /* NULL unless they are wanted */
    Stint batch[STINT_BATCH];
} Stints;

/* When measuring starts. */
void stints_start(Stints *stints, const Window *window);

/* Sends those so far. It comes before the timelines hear of the end of a frame or a picture. */
void stints_flush(Stints *stints);

static inline void stints_add(Stints *stints, uint32_t key, Time length) {
    *stints->next++ = (Stint){key, (uint32_t)length.ticks, (uint32_t)length.cycles};
    if (G_UNLIKELY(stints->next == stints->batch + STINT_BATCH))
        stints_flush(stints);
}

#endif
