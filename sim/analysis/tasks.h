/* The rows that time is charged to. */
#ifndef QPROF_TASKS_H
#define QPROF_TASKS_H

#include "sim/analysis/stats.h"

typedef enum {
    TASK_THREAD,
    TASK_JOB,
    TASK_INTERRUPT,
    TASK_SCHEDULER,
    TASK_IDLE,
    TASK_BOOT,
} TaskKind;

typedef struct Task Task;

typedef struct {
    const Task *task;
    uint64_t ticks;
} Holding;

/* The longest of some delay, and who had the CPU meanwhile. */
typedef struct {
    uint64_t ticks, start_tick;
    GArray *held_by; /* Holding; NULL until there is a delay */
    bool stale;      /* the books have yet to fill in held_by */
    bool is_partial; /* the history did not reach back to its start */
} Blame;

void blame_clear(Blame *blame);

struct Task {
    uint32_t index;
    TaskKind kind;
    char *name;
    int32_t entry;      /* -1 for none */
    uint16_t sources;   /* of an interrupt */
    bool is_background; /* of a thread: no picture waits for it */

    Time spent;
    uint64_t runs, wait_ticks, suzy_ticks;
    int32_t stack_bytes, c_stack_bytes; /* -1 for unknown */
    TimeStats run;
    Stats frame_ticks, period_ticks, wake_ticks;
    uint64_t last_start_tick;
    Blame worst_wake;
};

/* Past this many rows, further threads and jobs share one row of their kind. */
enum { TASK_LIMIT = 4096, TASK_ROOM = TASK_LIMIT + TASK_BOOT + 1 };

typedef struct {
    GPtrArray *rows;
    GHashTable *by_key, *names;
    Task *shared[TASK_BOOT + 1];
} Tasks;

void tasks_init(Tasks *tasks);
void tasks_deinit(Tasks *tasks);

static inline Task *tasks_at(const Tasks *tasks, size_t index) { return tasks->rows->pdata[index]; }

/* The row of this kind that `key` identifies, or NULL. */
Task *tasks_find(const Tasks *tasks, TaskKind kind, uint32_t key);

/* Adds that row. Equal names get `#2`, `#3`. */
Task *tasks_add(Tasks *tasks, TaskKind kind, uint32_t key, const char *name, int32_t entry);

/* The one row named after its kind, added on first use. */
Task *tasks_shared(Tasks *tasks, TaskKind kind);

const char *task_kind_name(TaskKind kind);

/* `name`, or `name#N` if `taken` has had it before. The table's keys are freed with g_free(). */
char *name_unique(GHashTable *taken, const char *name);

#endif
