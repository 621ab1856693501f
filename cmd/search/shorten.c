/* Tries a route without ever smaller pieces of it, from the end backwards. */
#include "cmd/search/shorten.h"

#include "cmd/cleanup.h"

/* The size of a batch is fixed, so that the result does not depend on the number of cores. */
enum { BATCH = 2, MOST_RUNS = 80 };

typedef struct {
    const Goal *goal;
    Crew *crew;
    Attempt **best;
    unsigned runs;
} Shortening;

typedef struct {
    const Goal *goal;
    Attempt *attempt;
    guint first; /* of the piece that it lacks */
} Omission;

static void judge(void *context, G_GNUC_UNUSED Scout *scout, G_GNUC_UNUSED GRand *random) {
    Omission *omission = context;
    goal_judge(omission->goal, omission->attempt);
}

/* Tries the pieces that end at `end`, and returns where to go on. */
static guint try_batch(Shortening *shortening, bool delays, guint end, guint size) {
    Omission batch[BATCH];
    size_t count = 0;
    for (; count < BATCH && end; count++, shortening->runs++) {
        Route *route = route_copy((*shortening->best)->route);
        guint first = route_omit(route, delays, end - MIN(end, size), end);
        batch[count] = (Omission){shortening->goal, attempt_new(route), first};
        crew_start(shortening->crew, judge, &batch[count]);
        end = first;
    }
    crew_wait(shortening->crew);
    bool is_shorter = false;
    for (size_t i = 0; i < count; i++) {
        if (!is_shorter && !cleanup_interrupted() &&
            goal_is_kept(shortening->goal, batch[i].attempt, *shortening->best)) {
            is_shorter = true;
            end = batch[i].first;
            attempt_free(*shortening->best);
            *shortening->best = g_steal_pointer(&batch[i].attempt);
        }
        attempt_free(batch[i].attempt);
    }
    return end;
}

static guint length_of(const Shortening *shortening, bool delays) {
    const Route *route = (*shortening->best)->route;
    return (delays ? route->delays : route->presses)->len;
}

static bool may_go_on(const Shortening *shortening) {
    return shortening->runs < MOST_RUNS && !cleanup_interrupted();
}

/* What comes after the finding can always go, so a search by halves finds the least to keep. */
static void cut_tail(Shortening *shortening, bool delays) {
    for (guint size = length_of(shortening, delays); size && may_go_on(shortening); size /= 2) {
        for (guint length = G_MAXUINT;
             length_of(shortening, delays) < length && may_go_on(shortening);) {
            length = length_of(shortening, delays);
            if (length < size)
                break;
            Route *route = route_copy((*shortening->best)->route);
            route_omit(route, delays, length - size, length);
            g_autoptr(Attempt) attempt = attempt_new(route);
            goal_judge(shortening->goal, attempt);
            shortening->runs++;
            if (cleanup_interrupted() ||
                !goal_is_kept(shortening->goal, attempt, *shortening->best))
                break;
            attempt_free(*shortening->best);
            *shortening->best = g_steal_pointer(&attempt);
        }
    }
}

static void thin_out(Shortening *shortening, bool delays) {
    guint length = length_of(shortening, delays);
    for (guint size = length > 1 ? 1U << (g_bit_storage(length - 1) - 1) : 0; size; size /= 2)
        for (guint end = length_of(shortening, delays); end && may_go_on(shortening);)
            end = try_batch(shortening, delays, end, size);
}

void shorten(const Goal *goal, Crew *crew, Attempt **best) {
    Shortening shortening = {goal, crew, best, 0};
    cut_tail(&shortening, true);
    cut_tail(&shortening, false);
    thin_out(&shortening, true);
    thin_out(&shortening, false);
}
