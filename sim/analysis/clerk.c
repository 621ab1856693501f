/* One batch at a time goes to the thread. The locks are POSIX's, which ThreadSanitizer knows. */
#include "sim/analysis/clerk.h"

void clerk_init(Clerk *clerk, void (*work)(void *context), void *context) {
    *clerk = (Clerk){work, context, .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
}

static void announce(Clerk *clerk, bool *state, bool value) {
    pthread_mutex_lock(&clerk->lock);
    *state = value;
    pthread_mutex_unlock(&clerk->lock);
    pthread_cond_signal(&clerk->changed);
}

/* False if the clerk has been dismissed. */
static bool await_state(Clerk *clerk, const bool *state, bool value) {
    pthread_mutex_lock(&clerk->lock);
    while (*state != value && !clerk->is_dismissed)
        pthread_cond_wait(&clerk->changed, &clerk->lock);
    bool goes_on = !clerk->is_dismissed;
    pthread_mutex_unlock(&clerk->lock);
    return goes_on;
}

static void *serve(void *context) {
    Clerk *clerk = context;
    while (await_state(clerk, &clerk->is_busy, true)) {
        clerk->work(clerk->context);
        announce(clerk, &clerk->is_busy, false);
    }
    return NULL;
}

void clerk_start(Clerk *clerk) {
    if (!clerk->thread)
        clerk->thread = g_thread_new("books", serve, clerk);
    clerk->has_batch = true;
    clerk->is_awaited = false;
    announce(clerk, &clerk->is_busy, true);
}

void clerk_wait(Clerk *clerk) {
    if (!clerk->has_batch)
        return;
    announce(clerk, &clerk->is_awaited, true);
    await_state(clerk, &clerk->is_busy, false);
    clerk->has_batch = false;
}

void clerk_await_machine(Clerk *clerk) {
    if (clerk->has_batch)
        await_state(clerk, &clerk->is_awaited, true);
}

void clerk_deinit(Clerk *clerk) {
    clerk_wait(clerk);
    announce(clerk, &clerk->is_dismissed, true);
    if (clerk->thread)
        g_thread_join(clerk->thread);
}
