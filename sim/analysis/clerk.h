/* Reads the log on a second core, while the machine goes on to the next batch.
 *
 * The flow and the books share functions, code, queues and hindsight with the taps. Whoever changes
 * those from the machine's side, or reads what the clerk writes, calls clerk_wait() first. The two
 * sides therefore meet only where the machine says, and the report is the same on any number of
 * cores. */
#ifndef QPROF_CLERK_H
#define QPROF_CLERK_H

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>

typedef struct {
    void (*work)(void *context);
    void *context;
    GThread *thread; /* NULL until the first batch */
    bool has_batch;  /* that has not been waited for */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_busy, is_awaited, is_dismissed;
} Clerk;

void clerk_init(Clerk *clerk, void (*work)(void *context), void *context);
void clerk_deinit(Clerk *clerk);

/* Has the work done once, and returns at once. The last batch must have been waited for. */
void clerk_start(Clerk *clerk);

void clerk_wait(Clerk *clerk);

/* From the work: returns once the machine stands still, as it then does until the work ends. */
void clerk_await_machine(Clerk *clerk);

#endif
