/* Pairs each post with its dispatch. */
#ifndef QPROF_QUEUES_H
#define QPROF_QUEUES_H

#include "sim/analysis/analysis.h"
#include "sim/analysis/hazards.h"
#include "sim/analysis/ledger.h"

typedef struct {
    const Task *task;
    uint64_t dispatched;
    TimeStats latency;
    Blame worst;
} Handler;

typedef struct {
    Ticket ticket;
    uint32_t key;
    uint16_t pc;
    bool starved;
} Posted;

struct Queue {
    uint32_t index;
    char *name;
    uint64_t posted, dispatched, dropped, max_depth;
    Posted *waiting; /* a ring */
    uint32_t capacity, head, depth;
    bool has_jobs, counts_drops;
    Places callers; /* as in QueueSpec */
    bool by_depth;  /* entries leave when its counter falls, and wait in `released` */
    Ticket released;
    Handler unhandled;   /* entries served without a job */
    GPtrArray *handlers; /* by task index; NULL where a task handles nothing */
};

typedef struct {
    const Window *window;
    Hazards *hazards;
    GPtrArray *open_blames;
    GPtrArray *list;
} Queues;

void queues_init(Queues *queues, const Window *window, Hazards *hazards, GPtrArray *open_blames);
void queues_deinit(Queues *queues);

/* The queue of this name, added if it is new. */
Queue *queues_named(Queues *queues, const char *name);

/* A queue with no keys passes 0 for every key. */
void queues_post(Queues *queues, Queue *queue, uint32_t key, Time now, uint16_t pc, Task *poster);
void queues_drop(Queues *queues, Queue *queue, Scene scene);
void queue_flush(Queue *queue);

/* When the oldest entry was posted; a tick that never comes if there is none. */
uint64_t queue_oldest_tick(const Queue *queue);

/* Takes the oldest entry with this key. With none, the ticket has no poster. */
Ticket queue_take(Queue *queue, uint32_t key);

/* The ticket's handler has started; `task` is NULL if it is no job. */
void queues_served(Queues *queues, const Ticket *ticket, const Task *task, Time now);

/* Raises a hazard for each job posted before `tick` that still waits. */
void queues_check_starvation(Queues *queues, uint64_t tick, Scene now);

#endif
