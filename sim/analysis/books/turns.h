/* Charges time to the tasks' rows, as the CPU passes from one run to another. */
#ifndef QPROF_TURNS_H
#define QPROF_TURNS_H

#include "sim/analysis/books/frames.h"
#include "sim/analysis/books/queues.h"

/* One run of a task, or one time slice of a thread. */
typedef struct {
    Task *task;
    Time spent;
    uint64_t start_tick;
    bool started;
    bool unsampled; /* it switched, or was abandoned */
    bool uncounted; /* it is only a part of a wait loop, or of a switch */
    Ticket ticket;
} Run;

typedef enum { USE_WORK, USE_SWITCH, USE_WAIT } Use;

typedef struct {
    const Window *window;
    Tasks *tasks;
    Queues *queues;
    History *history;

    /* The present turn. Whoever changes these posts the time so far first. */
    Run *run;
    Use use;
    bool background;
    Time since;

    Spare spare;     /* since power-on */
    Time switching;  /* since measuring began */
    Span span, wait; /* the SPAN_TASK and SPAN_WAIT that are still growing */

    uint32_t frame_task_count;
    uint32_t frame_tasks[TASK_ROOM];                              /* the tasks that have any of: */
    uint64_t frame_ticks[TASK_ROOM], frame_wait_ticks[TASK_ROOM]; /* by task, in this frame */
} Turns;

/* Gives the present run the time up to `now`. */
void turns_post(Turns *turns, Time now);

/* Takes a run's sample, if it gives one. Its time has been posted. */
void turns_end_run(Turns *turns, Run *run, Time now);

/* Ends a frame, whose time has been posted. `load` says which; NULL if it was not measured. Adds
 * the tasks that kept it busy to `busy`, which may be NULL. */
void turns_end_frame(Turns *turns, FrameLoad *load, GArray *busy);

/* `frames` is how many were measured. */
void turns_close(Turns *turns, uint64_t frames);

#endif
