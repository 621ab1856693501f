/* Chance has three ways into a comparison.
 *
 * A cart of another length starts a little earlier or later, which moves every interrupt and may
 * even start another game. So NEW is run again, late by a different amount each time, and the
 * trials that play OLD's game show what it costs now.
 *
 * If too few do, the two can only be compared over many games. Then both are run in that way, and
 * with other seeds too if they play at random.
 *
 * And a faster game gets to scenes that the slower one never reached, so it is run once more, over
 * the pictures that OLD showed. */
#include "cmd/compare/chance.h"

#include "cmd/compare/burdens.h"
#include "cmd/compare/comparison.h"
#include "cmd/compare/draws.h"
#include "cmd/compare/tolerance.h"
#include "cmd/report/costs.h"

#include <string.h>

/* The delays are spread over two frames, with no relation to a line or a timer. */
enum { TRIALS = 16, DELAY_STEP_TICKS = 33391 };

/* A twin is a trial that plays OLD's game. */
enum { LEAST_TWINS = 3 };

/* A report can take tens of megabytes, so a trial keeps only what the verdicts need of it. */
typedef struct {
    const Program *program;
    uint64_t seed;
    Observers observers;
    double *costs;    /* by a path's place in Review.places; NULL unless it ran well */
    cJSON *switches;  /* figures with nothing but `switches.code` */
    cJSON *functions; /* from comparison_functions() */
    bool is_twin;
} SeededRun;

typedef struct {
    Contender before, after;
    MetricIndex *old_index;
    GMutex index_lock;  /* reading an index adds to it */
    GHashTable *places; /* each path that a verdict may need, to its number */
    SeededRun old_trials[TRIALS], new_trials[TRIALS];
    SeededRun same_pictures;
    bool has_parted, has_twins;
    GHashTable *burdens;
    GThreadPool *pool; /* while trials are being started */
    unsigned started;
} Review;

/* A figure, less what excuses.c puts down to other causes, and turned so that more is worse; or
 * NAN. */
static double read_cost(MetricIndex *old_index, MetricIndex *index, const char *path) {
    g_autoptr(GArray) readings = metric_index_read(index, path, NULL);
    if (!readings)
        return NAN;
    double value = g_array_index(readings, Reading, 0).value;
    value -= excuses_share(old_index, index, path, value);
    return costs_more_is_better(path) ? -value : value;
}

static void digest(Review *review, SeededRun *trial, cJSON *figures) {
    comparison_pair_names(review->before.report->figures, figures);
    trial->is_twin = parting_is_same_game(review->before.report->figures, figures);
    trial->switches = cJSON_CreateObject();
    cJSON_AddItemToObject(cJSON_AddObjectToObject(trial->switches, "switches"), "code",
                          cJSON_Duplicate(figure(figures, "switches.code"), true));
    trial->functions = comparison_functions(review->before.report->figures, figures);
    trial->costs = g_new(double, g_hash_table_size(review->places) + 1);

    g_autoptr(MetricIndex) index = metric_index_new(figures);
    GHashTableIter places;
    void *path, *place;
    g_hash_table_iter_init(&places, review->places);
    g_mutex_lock(&review->index_lock);
    while (g_hash_table_iter_next(&places, &path, &place))
        trial->costs[GPOINTER_TO_UINT(place)] = read_cost(review->old_index, index, path);
    g_mutex_unlock(&review->index_lock);
}

static void run_trial(void *pointer, void *review) {
    SeededRun *trial = pointer;
    Report *report = program_run(trial->program, &trial->observers, NULL);
    if (report && !program_failure(report))
        digest(review, trial, report->figures);
    report_free(report);
}

static void trial_clear(SeededRun *trial) {
    g_clear_pointer(&trial->costs, g_free);
    g_clear_pointer(&trial->switches, cJSON_Delete);
    g_clear_pointer(&trial->functions, cJSON_Delete);
    trial->is_twin = false;
}

static void start_trial(Review *review, SeededRun *trial, const Program *program) {
    if (!review->pool)
        review->pool =
            g_thread_pool_new(run_trial, review, (int)g_get_num_processors(), true, NULL);
    trial_clear(trial);
    trial->program = program;
    review->started++;
    g_thread_pool_push(review->pool, trial, NULL);
}

static void await_trials(Review *review) {
    if (review->pool)
        g_thread_pool_free(g_steal_pointer(&review->pool), false, true);
}

static void start_series(Review *review, SeededRun *trials, const Program *program, bool reseeds) {
    for (unsigned i = 0; program && i < TRIALS; i++) {
        SeededRun *trial = &trials[i];
        trial->seed = option_whole(program->options, OPTION_SEED) + i + 1;
        trial->observers = (Observers){.seed = reseeds ? &trial->seed : NULL,
                                       .boot_delay_ticks = (uint64_t)(i + 1) * DELAY_STEP_TICKS};
        start_trial(review, trial, program);
    }
}

static void start_same_pictures(Review *review) {
    const cJSON *before = review->before.report->figures, *after = review->after.report->figures;
    if (figure_number(after, "pictures.open_ticks") ==
        figure_number(after, "pictures.interval_ticks.max"))
        return; /* it may have hung on the way */
    double start = figure_or_zero(before, "run.start_picture");
    double count = figure_or_zero(before, "pictures.count");
    if (start < 0 || count < 2 ||
        figure_number(after, "run.start_picture") + figure_number(after, "pictures.count") <=
            start + count + 1)
        return;
    review->same_pictures.observers =
        (Observers){.from_picture = (uint64_t)start, .picture_count = (uint64_t)count};
    start_trial(review, &review->same_pictures, review->after.program);
}

static double cost_in(const Review *review, const SeededRun *trial, const char *path) {
    return trial->costs ? trial->costs[GPOINTER_TO_UINT(g_hash_table_lookup(review->places, path))]
                        : NAN;
}

/* Twins say more than other games, so if there are enough, only they count. */
static bool has_say(const Review *review, const SeededRun *trial) {
    return trial->costs && (!review->has_twins || trial->is_twin);
}

/* The least by which NEW can be said to be worse, or NAN if the trials do not tell.
 *
 * Over many games of both, that comes from their differences, pair by pair. Otherwise OLD is one
 * draw, and may have been as lucky as NEW can be. */
static double sure_worsening(const Review *review, const char *path, double old_cost) {
    bool is_paired = review->before.program && !review->has_twins;
    Draws draws = {0};
    for (unsigned i = 0; i < TRIALS; i++)
        if (has_say(review, &review->new_trials[i]))
            draws_add(&draws,
                      cost_in(review, &review->new_trials[i], path) -
                          (is_paired ? cost_in(review, &review->old_trials[i], path) : old_cost));
    return is_paired ? draws_sure_mean(&draws) : draws_sure(&draws);
}

/* Which instructions run depends on the game, so any trial may be the one that matches OLD. */
static bool switch_only_moved(const Review *review, const char *path, double worsening) {
    bool moved = excuses_cover(review->before.report->figures, review->after.report->figures, path,
                               worsening);
    for (unsigned i = 0; i < TRIALS; i++)
        moved |= review->new_trials[i].switches &&
                 excuses_cover(review->before.report->figures, review->new_trials[i].switches, path,
                               worsening);
    return moved;
}

/* A hazard is a fault of the program however rarely it strikes, so chance excuses one only if OLD
 * turns out to have had it too. */
static bool old_has_hazard_too(const Review *review, const cJSON *change) {
    for (unsigned i = 0; i < TRIALS; i++)
        if (cost_in(review, &review->old_trials[i], figure_text(change, "metric")) >=
            figure_number(change, "new"))
            return true;
    return false;
}

/* OLD's timing was already too tight, and in how many ways that shows is luck. */
static bool hazard_only_spread(const Review *review, const cJSON *change) {
    const char *path = figure_text(change, "metric");
    double before = figure_number(change, "old");
    if (before == 0 || !costs_hazard_is_of_pace(path + strlen("hazards.")))
        return false;
    for (unsigned i = 0; i < TRIALS; i++)
        if (cost_in(review, &review->new_trials[i], path) <= before)
            return true;
    return false;
}

/* A job or a queue that only some games get to. */
static bool is_rare(const Review *review, const char *path) {
    for (unsigned i = 0; i < TRIALS; i++)
        if (!isnan(cost_in(review, &review->new_trials[i], path)) ||
            (review->old_trials[i].costs && isnan(cost_in(review, &review->old_trials[i], path))))
            return true;
    return !isnan(cost_in(review, &review->same_pictures, path));
}

static bool has_good_trial(const Review *review) {
    for (unsigned i = 0; i < TRIALS; i++)
        if (review->new_trials[i].costs)
            return true;
    return false;
}

/* The path of another statistic of the same samples. */
static char *statistic_beside(const char *path, const char *statistic) {
    return g_strdup_printf("%.*s.%s", (int)(strrchr(path, '.') - path), path, statistic);
}

static GHashTable *find_burdens(const Review *review) {
    g_autoptr(GPtrArray) rises = g_ptr_array_new();
    for (unsigned i = 0; i < TRIALS; i++)
        if (has_say(review, &review->new_trials[i]))
            g_ptr_array_add(rises, review->new_trials[i].functions);
    return burdens_find(review->after.report, rises);
}

/* A job's mean can differ by half from one game to the next, and hide a change. But its cheapest
 * run differs little, and so does the cost of many a routine. So a job has got dearer if some of
 * its routines have in every game, and its cheapest run bears that out. The rest of it may have
 * been made cheaper in return, but then no game has a mean that is too high. The last argument
 * says whether the run that was asked for has. */
static bool every_run_is_dearer(const Review *review, const char *path, const Tolerance *tolerance,
                                double before, bool is_too_high) {
    const Burden *burden = g_hash_table_lookup(review->burdens, path);
    if (!burden)
        return false;
    g_autofree char *least = statistic_beside(path, "min");
    double old_least = metric_index_highest(review->old_index, least);
    double nearest = INFINITY; /* the rise of the cheapest run, in the game most like OLD's */
    int majority = 0;
    bool always_rose = true;
    for (const SeededRun *trial = review->new_trials; trial < review->new_trials + TRIALS;
         trial++) {
        if (!has_say(review, trial) || isnan(cost_in(review, trial, path)))
            continue;
        double rise = cost_in(review, trial, least) - old_least;
        nearest = fabs(rise) < fabs(nearest) ? rise : nearest;
        majority += tolerance_allows(tolerance, before, rise) ? -1 : 1;
        always_rose &= rise > 0;
        is_too_high |= !tolerance_allows(tolerance, before, cost_in(review, trial, path) - before);
    }
    bool rose_much = majority > 0 || !tolerance_allows(tolerance, before, nearest);
    return is_too_high && isfinite(nearest) &&
           ((rose_much && !tolerance_allows(tolerance, before, burden->gross)) ||
            (always_rose && !tolerance_allows(tolerance, before, burden->net)));
}

/* The cheapest switch, or the dearest between two threads, may need an interrupt to fall in one
 * place. Another game has other such switches. In the same game, if the cost has leapt and the mean
 * has not followed, one only happened or failed to. */
static bool is_freak_switch(const Review *review, const cJSON *change) {
    const char *path = figure_text(change, "metric");
    bool is_pair = g_str_has_prefix(path, "switches.paths.");
    if (!is_pair && !g_str_has_suffix(path, ".min"))
        return false;
    g_autofree char *mean = statistic_beside(path, "mean"),
                    *count = statistic_beside(path, "count");
    double crossings = figure_or_zero(review->after.report->figures, "switches.code.crossings");
    double leap = figure_number(change, "new") - figure_number(change, "old");
    double mean_rise = sure_worsening(review, mean, metric_index_highest(review->old_index, mean));
    double rare_share = 0.05 + 1 / metric_index_highest(review->old_index, count);
    return (is_pair && review->has_parted) ||
           (leap > 2 + crossings && mean_rise - crossings < leap * rare_share);
}

static bool is_regression(const Review *review, const cJSON *change) {
    const char *path = figure_text(change, "metric");
    bool seemed_so = figure_is_true(change, "regression");
    if (g_str_has_prefix(path, "hazards."))
        return seemed_so && !old_has_hazard_too(review, change) &&
               !hazard_only_spread(review, change);
    if (!figure(change, "new"))
        return seemed_so && !is_rare(review, path);

    Tolerance tolerance = tolerance_from_text(figure_text(change, "tolerance"));
    double before = figure_number(change, "old");
    double old_cost = costs_more_is_better(path) ? -before : before;
    if (every_run_is_dearer(review, path, &tolerance, before, seemed_so))
        return true;
    double worsening = sure_worsening(review, path, old_cost);
    if (tolerance_allows(&tolerance, before,
                         cost_in(review, &review->same_pictures, path) - old_cost) ||
        tolerance_allows(&tolerance, before, worsening))
        return false;
    if (g_str_has_prefix(path, "switches.") &&
        (switch_only_moved(review, path, worsening) || is_freak_switch(review, change)))
        return false;
    if (!review->has_parted)
        return seemed_so;
    /* Too few games got to it to tell, so this one's figure is a single draw. */
    if (isnan(worsening))
        return seemed_so && !has_good_trial(review);
    /* Chance can hide a dearer switch or job as well as feign one, but the same game does not. */
    return seemed_so || metric_unit(path) == UNIT_CYCLES;
}

static bool is_judged(const cJSON *change) {
    return figure(change, "tolerance") && !figure_is(change, "tolerance", "any") &&
           !figure(change, "doubt");
}

static void revise(const Review *review, cJSON *result) {
    cJSON *change;
    cJSON_ArrayForEach (change, figure(result, "changes")) {
        bool seemed_so = figure_is_true(change, "regression");
        if (!is_judged(change) || is_regression(review, change) == seemed_so)
            continue;
        cJSON_ReplaceItemInObject(change, "regression", cJSON_CreateBool(!seemed_so));
        cJSON_ReplaceItemInObject(change, "chance",
                                  cJSON_CreateBool(!figure_is_true(change, "chance")));
    }
}

static bool pictures_stopped(Contender side) {
    FOR_EACH (note, side.report->figures, "notes") {
        if (figure_is(note, "kind", "pictures-stopped"))
            return true;
    }
    return false;
}

/* A game that failed or hung in the run that was asked for has done so, however rarely. */
static bool is_worth_trials(const cJSON *result, Contender before, Contender after) {
    bool has_stopped = pictures_stopped(after) && !pictures_stopped(before);
    return after.program && model_is_lynx(after.program->model) && !figure(result, "error") &&
           !has_stopped &&
           (comparison_count_regressions(result) || figure_is_true(result, "diverged"));
}

static bool has_new_hazard(const cJSON *result) {
    FOR_EACH (change, result, "changes") {
        if (figure_is_true(change, "regression") &&
            g_str_has_prefix(figure_text(change, "metric"), "hazards."))
            return true;
    }
    return false;
}

/* Takes the path. */
static void add_place(GHashTable *places, char *path) {
    if (!g_hash_table_contains(places, path))
        g_hash_table_insert(places, path, GUINT_TO_POINTER(g_hash_table_size(places)));
    else
        g_free(path);
}

static void run_trials(Review *review, const cJSON *result) {
    FOR_EACH (change, result, "changes") {
        if (!is_judged(change))
            continue;
        const char *path = figure_text(change, "metric");
        add_place(review->places, g_strdup(path));
        if (g_str_has_suffix(path, ".mean"))
            add_place(review->places, statistic_beside(path, "min"));
        else if (g_str_has_prefix(path, "switches."))
            add_place(review->places, statistic_beside(path, "mean"));
    }
    const Program *program = review->after.program;
    start_same_pictures(review);
    start_series(review, review->new_trials, program, false);
    await_trials(review);
    unsigned twins = 0;
    for (unsigned i = 0; i < TRIALS; i++)
        twins += review->new_trials[i].is_twin;
    review->has_twins = twins >= LEAST_TWINS;

    bool reseeds =
        !review->has_twins && review->has_parted && option_given(program->options, OPTION_SEED);
    if (reseeds)
        start_series(review, review->new_trials, program, true);
    if (!review->has_twins || has_new_hazard(result))
        start_series(review, review->old_trials, review->before.program, reseeds);
    await_trials(review);
}

void chance_review(cJSON *result, Contender before, Contender after) {
    g_autoptr(MetricIndex) old_index = metric_index_new(before.report->figures);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Review review = {.before = before,
                     .after = after,
                     .old_index = old_index,
                     .places = places,
                     .has_parted = figure_is_true(result, "diverged")};
    if (is_worth_trials(result, before, after)) {
        g_mutex_init(&review.index_lock);
        run_trials(&review, result);
        g_mutex_clear(&review.index_lock);
        review.burdens = find_burdens(&review);
        revise(&review, result);
        g_hash_table_unref(review.burdens);
    }
    figure_add(result, "trials", review.started);
    for (unsigned i = 0; i < TRIALS; i++) {
        trial_clear(&review.old_trials[i]);
        trial_clear(&review.new_trials[i]);
    }
    trial_clear(&review.same_pictures);
}
