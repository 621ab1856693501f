/* Keeps a few of the best routes, whose worst moments lie apart so that they are not all one, and
 * changes them shortly before those moments. */
#include "cmd/search/climber.h"

#include <math.h>

enum { MOST_KEPT = 8, APART_FRAMES = 12 };

struct Climber {
    const Ground *ground;
    const Goal *goal;
    GPtrArray *kept; /* Attempts, best first; never empty */
};

static void keep(Climber *climber, guint place, const Attempt *attempt) {
    Attempt *copy = attempt_new(route_copy(attempt->route));
    copy->value = attempt->value;
    copy->frame = attempt->frame;
    g_ptr_array_insert(climber->kept, (gint)place, copy);
}

Climber *climber_new(const Ground *ground, const Goal *goal, const Attempt *plain) {
    Climber *climber = g_new(Climber, 1);
    *climber =
        (Climber){ground, goal, g_ptr_array_new_with_free_func((GDestroyNotify)attempt_free)};
    keep(climber, 0, plain);
    return climber;
}

void climber_free(Climber *climber) {
    g_ptr_array_unref(climber->kept);
    g_free(climber);
}

static bool are_alike(const Climber *climber, const Attempt *a, const Attempt *b) {
    return climber->ground->seeks_peak ? fabs(a->frame - b->frame) < APART_FRAMES
                                       : a->value == b->value;
}

/* A tie goes to the newcomer, so that the search drifts across level ground. */
void climber_learn(Climber *climber, const Attempt *attempt) {
    GPtrArray *kept = climber->kept;
    if (isnan(attempt->value) || attempt->route->delays->len)
        return;
    guint place = 0;
    for (; place < kept->len && goal_prefers(climber->goal, kept->pdata[place], attempt); place++)
        if (are_alike(climber, kept->pdata[place], attempt))
            return;
    keep(climber, place, attempt);
    for (guint i = kept->len - 1; i > place; i--)
        if (i >= MOST_KEPT || are_alike(climber, kept->pdata[i], attempt))
            g_ptr_array_remove_index(kept, i);
}

/* The frame after which to change a route. */
static uint64_t choose_frame(const Ground *ground, const Attempt *parent, GRand *random) {
    uint64_t length = ground->last_frame - ground->root_frame;
    double worst = parent->frame + (double)ground->frame_shift - (double)ground->root_frame;
    if (!ground->seeks_peak || !(worst > 0))
        return ground->root_frame + g_rand_int(random) % length;
    uint64_t back = route_draw_distance(random, 8);
    back += route_draw_distance(random, 8);
    return ground->root_frame + (uint64_t)worst - 1 - back % (uint64_t)worst;
}

Route *climber_propose(const Climber *climber, GRand *random) {
    const Ground *ground = climber->ground;
    const Attempt *parent =
        climber->kept->pdata[route_draw_distance(random, 3) % climber->kept->len];
    Route *route = route_copy(parent->route);
    uint64_t first = choose_frame(ground, parent, random);
    if (climber->goal->metric && g_rand_boolean(random))
        route_tweak(route, first, random);
    else
        route_improvise(
            route, first,
            first + 1 +
                ((ground->last_frame - ground->root_frame) >> g_rand_int_range(random, 0, 5)),
            random);
    return route;
}
