/* The run as it happens, for formats that draw time. What is sent is final, unless the run
 * starts again with hindsight.
 *
 * Ticks count from the start of the measured run. Tasks and queues are numbered as in the report's
 * lists, whose names are known once the run has ended. */
#ifndef QPROF_TIMELINE_H
#define QPROF_TIMELINE_H

#include "sim/log.h"

#include <stdbool.h>

typedef enum {
    SPAN_TASK,   /* `task` held the CPU; these tile the run, in time order */
    SPAN_SWITCH, /* from thread `other` to thread `task` */
    SPAN_SUZY,   /* Suzy drew for `task`; inside one of its SPAN_TASKs */
    SPAN_QUEUE,  /* from the post by task `other` to the start of job `task`, in `queue` */
    SPAN_WAIT,   /* `task` was waiting; inside one of its SPAN_TASKs */
    SPAN_ZONE,   /* a passage through the zone whose number is in `task` */
} SpanKind;

typedef struct {
    SpanKind kind;
    uint32_t task, other, queue;
    uint64_t start_ticks, end_ticks;
    uint64_t cycles;
} Span;

typedef struct {
    uint64_t number, start_ticks, end_ticks, busy_ticks;
    bool presented;
    size_t task_count;
    const uint64_t *ticks;      /* by task */
    const uint64_t *wait_ticks; /* by task: the part of `ticks` spent waiting */
} FrameLoad;

typedef enum { STINT_WORK, STINT_SWITCH, STINT_WAIT, STINT_SPRITE } StintKind;

/* A time in which one call was innermost. Stints tile the run, in time order. A STINT_SPRITE takes
 * no time: it tells of a control block that Suzy finishes in the stint that follows. */
typedef struct {
    uint32_t key;
    uint32_t ticks;
    uint32_t cycles; /* for a sprite, its pixels */
} Stint;

enum { STINT_KIND_MASK = 3, STINT_BACKGROUND = 4, STINT_SHIFT = 3 };

/* `number` is a CallNode's `context`, or a control block's address. */
static inline uint32_t stint_key(uint32_t number, bool is_background, StintKind kind) {
    return number << STINT_SHIFT | (is_background ? STINT_BACKGROUND : 0U) | kind;
}

/* A frame that ended busy, `age` frames after the last picture came. */
typedef struct {
    uint64_t number, age;
    bool is_loading; /* no picture has come yet */
} BusyFrame;

typedef struct {
    void *context;
    void (*span)(void *context, const Span *span);
    void (*frame)(void *context, const FrameLoad *frame);
    void (*restart)(void *context); /* forgets all that it has been sent */

    /* These are all set or all NULL. `picture` tells of one that has ended, and how many frames it
     * took. */
    void (*stints)(void *context, const Stint *stints, size_t count);
    void (*picture)(void *context, uint64_t number, uint64_t frames, bool ends_run);
    void (*busy_frame)(void *context, BusyFrame frame);
} Timeline;

#endif
