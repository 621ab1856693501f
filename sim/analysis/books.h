/* Posts the ledger to the rows, the call tree, the frames and the timelines. */
#ifndef QPROF_BOOKS_H
#define QPROF_BOOKS_H

#include "sim/analysis/blame.h"
#include "sim/analysis/frames.h"
#include "sim/analysis/queues.h"

typedef struct {
    const Window *window;
    Ledger *ledger;
    Tasks *tasks;
    Queues *queues;
    Frames *frames;
    GPtrArray *open_blames;

    Time switching;
    Span span, wait; /* the SPAN_TASK and SPAN_WAIT that are still growing */

    uint64_t frame, frame_start_tick;
    uint64_t frame_ticks[TASK_ROOM], frame_wait_ticks[TASK_ROOM]; /* by task, in that frame */
    uint32_t frame_tasks[TASK_ROOM];                              /* the tasks that have any */
    uint32_t frame_task_count;
    Node **recent; /* the nodes whose `recent` is not 0 */
    size_t recent_count, recent_capacity;
    Time last_pulse;
    History history;
} Books;

void books_deinit(Books *books);

/* Whether the ledger has grown enough to post its older part. */
bool books_due(const Books *books, Time now);

/* Leaves the time from `keep_tick` on open to revision, within limits. The charges must reach
 * `now`, here and below. */
void books_post_older(Books *books, uint64_t keep_tick, Time now);
void books_close(Books *books, Time now);

#endif
