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

/* Calls a member of each timeline that has it. */
#define WINDOW_TELL(window, member, ...)                                                           \
    for (size_t n = 0; n < (window)->timeline_count; n++) {                                        \
        if ((window)->timelines[n].member)                                                         \
            (window)->timelines[n].member((window)->timelines[n].context, __VA_ARGS__);            \
    }

/* Sends a span, timed from power-on, to the timelines. */
static inline void window_span(const Window *window, Span span) {
    if (!window->timeline_count || !window_has(window, span.start_ticks))
        return;
    span.start_ticks -= window->start.ticks;
    span.end_ticks -= window->start.ticks;
    WINDOW_TELL(window, span, &span);
}

#endif
