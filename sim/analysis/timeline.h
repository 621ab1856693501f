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

typedef struct {
    void *context;
    void (*span)(void *context, const Span *span);
    void (*frame)(void *context, const FrameLoad *frame);
    void (*restart)(void *context); /* forgets all that it has been sent */
} Timeline;

#endif
