/* Keeps the books on a second core, while the machine and the flow go on to the next batch.
 *
 * The books look up functions, code and queues, and the flow's thread names. The first and last of
 * those only grow, in place. Whoever changes the others, or reads the books, calls clerk_wait()
 * first, so the report is the same on any number of cores. */
#ifndef QPROF_CLERK_H
#define QPROF_CLERK_H

#include "sim/analysis/books/books.h"

#include <pthread.h>

typedef struct {
    Books *books;
    GThread *thread; /* NULL until the first batch */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    const Record *first, *end;
    bool is_busy, is_dismissed;
} Clerk;

void clerk_init(Clerk *clerk, Books *books);
void clerk_deinit(Clerk *clerk);

/* As books_take(), but returns at once. The clerk must not be busy, and the records must stay as
 * they are until it has been waited for. */
void clerk_give(Clerk *clerk, const Record *first, const Record *end);

void clerk_wait(Clerk *clerk);

#endif
