/* One batch at a time goes to the thread. The locks are POSIX's, which ThreadSanitizer knows. */
#include "sim/analysis/clerk.h"

void clerk_init(Clerk *clerk, Books *books) {
    *clerk = (Clerk){books, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

static void announce(Clerk *clerk, bool *state, bool value) {
    pthread_mutex_lock(&clerk->lock);
    *state = value;
    pthread_mutex_unlock(&clerk->lock);
    pthread_cond_signal(&clerk->changed);
}

/* False if the clerk has been dismissed. */
static bool await_state(Clerk *clerk, bool busy) {
    pthread_mutex_lock(&clerk->lock);
    while (clerk->is_busy != busy && !clerk->is_dismissed)
        pthread_cond_wait(&clerk->changed, &clerk->lock);
    bool goes_on = !clerk->is_dismissed;
    pthread_mutex_unlock(&clerk->lock);
    return goes_on;
}

static void *keep_books(void *context) {
    Clerk *clerk = context;
    while (await_state(clerk, true)) {
        books_take(clerk->books, clerk->first, clerk->end);
        announce(clerk, &clerk->is_busy, false);
    }
    return NULL;
}

void clerk_give(Clerk *clerk, const Record *first, const Record *end) {
    if (!clerk->thread)
        clerk->thread = g_thread_new("books", keep_books, clerk);
    clerk->first = first;
    clerk->end = end;
    announce(clerk, &clerk->is_busy, true);
}

void clerk_wait(Clerk *clerk) { await_state(clerk, false); }

void clerk_deinit(Clerk *clerk) {
    clerk_wait(clerk);
    announce(clerk, &clerk->is_dismissed, true);
    if (clerk->thread)
        g_thread_join(clerk->thread);
}
