/* A pool of threads, with a scout for each. */
#include "cmd/search/crew.h"

struct Crew {
    const Program *program;
    uint64_t seed;
    GThreadPool *pool;
    GAsyncQueue *scouts; /* those not in use */
    GAsyncQueue *ended;  /* Errands */
    uint32_t started, running;
};

typedef struct {
    CrewTask *task;
    void *context;
    uint32_t number;
} Errand;

static void run_errand(void *pointer, void *context) {
    Errand *errand = pointer;
    Crew *crew = context;
    Scout *scout = g_async_queue_try_pop(crew->scouts);
    if (!scout)
        scout = scout_new(crew->program);
    const guint32 seed[] = {(guint32)crew->seed, (guint32)(crew->seed >> 32), errand->number};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed));
    errand->task(errand->context, scout, random);
    g_async_queue_push(crew->scouts, scout);
    g_async_queue_push(crew->ended, errand);
}

Crew *crew_new(const Program *program, unsigned cores, uint64_t seed) {
    Crew *crew = g_new(Crew, 1);
    *crew = (Crew){program, seed, .scouts = g_async_queue_new_full((GDestroyNotify)scout_free),
                   .ended = g_async_queue_new()};
    crew->pool = g_thread_pool_new(run_errand, crew, (int)cores, true, NULL);
    return crew;
}

void crew_free(Crew *crew) {
    g_thread_pool_free(crew->pool, false, true);
    g_async_queue_unref(crew->scouts);
    g_async_queue_unref(crew->ended);
    g_free(crew);
}

void crew_start(Crew *crew, CrewTask *task, void *context) {
    Errand errand = {task, context, crew->started++};
    crew->running++;
    g_thread_pool_push(crew->pool, g_memdup2(&errand, sizeof errand), NULL);
}

void crew_wait(Crew *crew) {
    for (; crew->running; crew->running--)
        g_free(g_async_queue_pop(crew->ended));
}
