/* Pairs each post with its dispatch. */
#ifndef QPROF_QUEUES_H
#define QPROF_QUEUES_H

#include "sim/analysis/books/blame.h"
#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/taps/probes.h"

typedef struct Queue Queue;

/* A queue's entry on its way to a handler. */
typedef struct {
    Queue *queue; /* NULL for none */
    Time posted;
    const Task *poster;
} Ticket;

typedef struct {
    const Task *task;
    uint64_t dispatched;
    TimeStats latency;
    Blame worst;
} QueueHandler;

typedef struct {
    Ticket ticket;
    uint32_t key;
    uint16_t pc;
    bool starved;
} Posted;

struct Queue {
    uint32_t index;
    const QueueKind *kind;
    uint64_t posted, dispatched, dropped, max_depth;
    uint64_t overwritten;   /* entries whose slots were posted to again while they waited */
    GQueue waiting;         /* Posted, oldest first */
    bool has_served;        /* an entry has been taken from it */
    bool lost_track;        /* it has held more entries than any 6502 can */
    Ticket released;        /* of a queue with a counter: the entry that has left it */
    QueueHandler unhandled; /* entries served without a job */
    GPtrArray *handlers;    /* by task index; NULL where a task handles nothing */
};

typedef struct {
    const Window *window;
    Hazards *hazards;
    History *history;
    GPtrArray *list;
} Queues;

void queues_init(Queues *queues, const Window *window, Hazards *hazards, History *history);
void queues_deinit(Queues *queues);

/* Adds the queues that the probes have come to know since the last call. */
void queues_follow(Queues *queues, const GPtrArray *kinds);

/* A post, dispatch, release, drop or flush by `task`. A dispatch that goes on to a handler leaves
 * its ticket in `held`. */
void queues_take(Queues *queues, const Record *record, Time now, const Task *task, Ticket *held);

/* The ticket's handler has started; `task` is NULL if it is no job. */
void queues_served(Queues *queues, const Ticket *ticket, const Task *task, Time now);

/* Raises a hazard for each job that has waited for `patience` ticks. Returns when the next will
 * have. */
uint64_t queues_check_starvation(Queues *queues, uint64_t patience, Scene now);

#endif
