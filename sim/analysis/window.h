/* The measured part of a run. Tracking starts at power-on all the same. */
#ifndef QPROF_WINDOW_H
#define QPROF_WINDOW_H

#include "sim/analysis/timeline.h"

typedef struct {
    Time start;           /* all ones until it opens */
    uint64_t first_frame; /* likewise */
    const Timeline *timelines;
    size_t timeline_count;
} Window;

/* Whether something that began at this tick gives a sample. */
static inline bool window_has(const Window *window, uint64_t tick) {
    return tick >= window->start.ticks;
}

static inline uint64_t window_tick(const Window *window, uint64_t tick) {
    return window_has(window, tick) ? tick - window->start.ticks : 0;
}

/* Sends a span, timed from power-on, to the timelines. */
static inline void window_span(const Window *window, Span span) {
    if (!window->timeline_count || !window_has(window, span.start_ticks))
        return;
    span.start_ticks -= window->start.ticks;
    span.end_ticks -= window->start.ticks;
    for (size_t i = 0; i < window->timeline_count; i++)
        window->timelines[i].span(window->timelines[i].context, &span);
}

static inline void window_picture(const Window *window, uint64_t number, uint64_t frames,
                                  bool ends_run) {
    for (size_t i = 0; i < window->timeline_count; i++)
        if (window->timelines[i].picture)
            window->timelines[i].picture(window->timelines[i].context, number, frames, ends_run);
}

static inline void window_busy_frame(const Window *window, BusyFrame frame) {
    for (size_t i = 0; i < window->timeline_count; i++)
        if (window->timelines[i].busy_frame)
            window->timelines[i].busy_frame(window->timelines[i].context, frame);
}

#endif
