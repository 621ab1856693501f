/* A round scouts stretches of play from snapshots, aims interrupts, and judges the most promising
 * routes in whole runs. Its tasks read only what earlier rounds left, and their results are taken
 * in the order in which they were started, so the number of cores changes nothing. */
#include "cmd/search/hunt.h"

#include "cmd/cleanup.h"
#include "cmd/search/aim.h"
#include "cmd/search/climber.h"
#include "cmd/search/explorer.h"
#include "cmd/search/shorten.h"

/* A whole run of ten seconds costs about as much as 16 stretches, and counts as that many tries. */
enum { ROUND_STRETCHES = 96, CLIMB_TRIES = 16, ROUND_CLIMBS = 4 };

typedef struct {
    const Goal *goal;
    Haul *haul;
    Ground ground;
    Crew *crew;
    GRand *random;
    Explorer *explorer; /* NULL if the buttons are not varied */
    Climber *climber;   /* likewise */
    Targets *targets;   /* NULL if the interrupts are not */
    unsigned rounds;
    GPtrArray *entries; /* of this round */
} Hunt;

/* A route to be judged, and what to do to it first. */
typedef struct {
    const Hunt *hunt;
    Attempt *attempt;
    uint64_t first_frame, last_frame; /* between these it plays at random */
    bool is_aimed;
    Targets *learnt;
} Entrant;

static void run_entrant(void *context, Scout *scout, GRand *random) {
    Entrant *entrant = context;
    const Hunt *hunt = entrant->hunt;
    Route *route = entrant->attempt->route;
    if (entrant->first_frame < entrant->last_frame)
        route_improvise(route, entrant->first_frame, entrant->last_frame, random);
    if (entrant->is_aimed)
        entrant->learnt = aim_volley(
            &hunt->ground, hunt->targets, route,
            goal_heeds_bunches(hunt->goal) && g_rand_int_range(random, 0, 3), scout, random);
    goal_judge(hunt->goal, entrant->attempt);
}

static void enter(Hunt *hunt, Route *route, Entrant entrant) {
    entrant.hunt = hunt;
    entrant.attempt = attempt_new(route);
    Entrant *kept = g_memdup2(&entrant, sizeof entrant);
    g_ptr_array_add(hunt->entries, kept);
    crew_start(hunt->crew, run_entrant, kept);
}

static Route *best_presses(const Hunt *hunt) {
    Route *route = route_copy(hunt->haul->best->route);
    g_array_set_size(route->delays, 0);
    return route;
}

static void enter_volley(Hunt *hunt) {
    bool samples = hunt->explorer && g_rand_boolean(hunt->random);
    enter(hunt, samples ? explorer_sample(hunt->explorer, hunt->random) : best_presses(hunt),
          (Entrant){.is_aimed = true});
    hunt->haul->tries += VOLLEY_SHOTS;
}

static bool enter_offer(Hunt *hunt, bool heaviest) {
    uint64_t frame = 0;
    Route *route = explorer_offer(hunt->explorer, heaviest, &frame);
    if (route)
        enter(hunt, route, (Entrant){.first_frame = frame, .last_frame = hunt->ground.last_frame});
    return route;
}

static void enter_climb(Hunt *hunt) {
    enter(hunt, climber_propose(hunt->climber, hunt->random), (Entrant){0});
}

/* Whether the explorer's loads have turned out to be the metric itself. */
static bool loads_are_faithful(const Hunt *hunt) {
    double load = explorer_highest_load(hunt->explorer), value = hunt->haul->best->value;
    return hunt->ground.seeks_peak && value > 0.9 * load && value < 1.02 * load;
}

static void start_round(Hunt *hunt) {
    if (hunt->targets)
        enter_volley(hunt);
    if (!hunt->explorer) {
        enter_volley(hunt);
        return;
    }
    bool is_odd = hunt->rounds++ % 2;
    enter_offer(hunt, hunt->goal->metric || !is_odd);
    unsigned climbs =
        hunt->goal->metric && hunt->rounds > 2 && !loads_are_faithful(hunt) ? ROUND_CLIMBS : 0;
    for (unsigned i = 0; i < climbs; i++)
        enter_climb(hunt);
    if (!hunt->goal->metric && (is_odd || !enter_offer(hunt, false)))
        enter_climb(hunt);
    else if (climbs && is_odd)
        enter_offer(hunt, false);
    explorer_send(hunt->explorer, hunt->crew, ROUND_STRETCHES - climbs * CLIMB_TRIES, hunt->random);
    hunt->haul->tries += ROUND_STRETCHES;
}

static void end_round(Hunt *hunt) {
    Haul *haul = hunt->haul;
    crew_wait(hunt->crew);
    if (hunt->explorer)
        explorer_learn(hunt->explorer);
    for (guint i = 0; i < hunt->entries->len; i++) {
        Entrant *entrant = hunt->entries->pdata[i];
        if (entrant->learnt)
            targets_merge(hunt->targets, entrant->learnt);
        haul->has_measured |= entrant->attempt->is_measured;
        haul->failures += entrant->attempt->has_failed;
        if (hunt->climber)
            climber_learn(hunt->climber, entrant->attempt);
        if (goal_prefers(hunt->goal, entrant->attempt, haul->best)) {
            attempt_free(haul->best);
            haul->best = g_steal_pointer(&entrant->attempt);
        }
        attempt_free(entrant->attempt);
    }
    g_ptr_array_set_size(hunt->entries, 0);
}

static bool is_over(const Hunt *hunt) { return hunt->haul->best->finding || cleanup_interrupted(); }

static void run_rounds(Hunt *hunt, const HuntSpec *spec) {
    while (hunt->haul->tries < spec->most_tries && !is_over(hunt)) {
        start_round(hunt);
        end_round(hunt);
        spec->progress(spec->context, (double)hunt->haul->tries / (double)spec->most_tries);
    }
    /* The last round's best routes have yet to be judged. */
    for (unsigned i = 0; hunt->explorer && i < 4 && !is_over(hunt); i++)
        enter_offer(hunt, i > 0);
    end_round(hunt);
    shorten(hunt->goal, hunt->crew, &hunt->haul->best);
}

static Explorer *explore_from_root(const Hunt *hunt) {
    Scout *scout = scout_new(hunt->goal->program);
    scout_start(scout, hunt->ground.root, hunt->haul->best->route, (Lookout){0});
    Explorer *explorer = explorer_new(&hunt->ground, hunt->goal, scout);
    scout_free(scout);
    return explorer;
}

void hunt_run(const Goal *goal, const HuntSpec *spec, const Report *plain, Haul *haul) {
    g_autoptr(Crew) crew = crew_new(goal->program, spec->cores, spec->seed);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)(spec->seed ^ spec->seed >> 32));
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    Hunt hunt = {goal, haul, .crew = crew, .random = random, .entries = entries};
    ground_init(&hunt.ground, goal, plain);
    haul->varied_buttons = hunt.ground.has_buttons;
    haul->varied_interrupts = hunt.ground.has_interrupts && goal_heeds_delays(goal);
    hunt.explorer = haul->varied_buttons ? explore_from_root(&hunt) : NULL;
    hunt.climber = haul->varied_buttons ? climber_new(&hunt.ground, goal, haul->best) : NULL;
    hunt.targets = haul->varied_interrupts ? targets_new() : NULL;
    if (hunt.explorer || hunt.targets)
        run_rounds(&hunt, spec);
    if (hunt.targets) {
        haul->instructions_seen = targets_seen(hunt.targets);
        haul->instructions_hit = targets_hit(hunt.targets);
    }
    g_clear_pointer(&hunt.explorer, explorer_free);
    g_clear_pointer(&hunt.climber, climber_free);
    targets_free(hunt.targets);
    ground_deinit(&hunt.ground);
}
