/* Lists the changes from one report to another, and decides which are regressions. */
#include "cmd/compare/comparison.h"

#include "cmd/compare/tolerance.h"
#include "cmd/report/costs.h"
#include "sim/notes.h"

typedef struct {
    const cJSON *before, *after;
    MetricIndex *old_index, *new_index;
    const GArray *tolerances;
    GHashTable *by_stem;  /* their index */
    bool *used;           /* by tolerance */
    GHashTable *values;   /* in NEW: path to a double */
    GHashTable *compared; /* paths */
    cJSON *changes;
} Comparison;

static void remember(void *context, G_GNUC_UNUSED const Cost *cost, const Reading *reading) {
    Comparison *comparison = context;
    if (!g_hash_table_contains(comparison->values, reading->path))
        g_hash_table_insert(comparison->values, g_strdup(reading->path),
                            g_memdup2(&reading->value, sizeof reading->value));
}

/* The last that the user gave for a path, or NULL. */
static const Tolerance *given_tolerance(const Comparison *comparison, const char *path) {
    const Tolerance *found = NULL;
    g_autoptr(GPtrArray) covering = tolerances_covering(comparison->by_stem, path);
    for (unsigned i = 0; i < covering->len; i++) {
        const Tolerance *tolerance = covering->pdata[i];
        comparison->used[tolerance - (const Tolerance *)comparison->tolerances->data] = true;
        if (!found || tolerance > found)
            found = tolerance;
    }
    return found;
}

/* A note of either run that puts a figure in doubt, or NULL. That the pictures stopped is none
 * here: the longest gap shows whether they stopped in OLD as well. */
static const cJSON *find_doubt(const Comparison *comparison, const char *path) {
    const cJSON *reports[] = {comparison->after, comparison->before};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        const cJSON *note = notes_doubting(reports[i], path);
        if (note && !figure_is(note, "kind", "pictures-stopped"))
            return note;
    }
    return NULL;
}

/* `after` is NAN if the metric has vanished. `tolerance` is NULL if it is only shown. */
static void add_change(const Comparison *comparison, const char *path, double before, double after,
                       const Tolerance *tolerance) {
    if (tolerance && !method_allows_verdict(comparison->before, comparison->after, path))
        tolerance = NULL;
    bool is_held = tolerance && !isinf(tolerance->amount);
    const cJSON *doubt = is_held ? find_doubt(comparison, path) : NULL;
    /* A run ends with a whole instruction, so its length and its rate vary in their last digits. */
    double noise = g_str_equal(path, "pictures.rate") ? 1e-5 : 1e-9;
    if (!doubt && fabs(after - before) <= noise * fabs(before))
        return;
    double worsening = costs_more_is_better(path) ? before - after : after - before;
    bool seems_worse = is_held && !tolerance_allows(tolerance, before, worsening);
    worsening -= excuses_share(comparison->old_index, comparison->new_index, path, after);
    bool is_worse = is_held && !tolerance_allows(tolerance, before, worsening) &&
                    !excuses_cover(comparison->before, comparison->after, path, worsening);
    g_autofree char *allowed = tolerance ? tolerance_text(tolerance) : NULL;
    cJSON *change = figure_append(comparison->changes);
    figure_add_text(change, "metric", path);
    figure_add_text(change, "unit", unit_name(metric_unit(path)));
    figure_add(change, "old", before);
    figure_add(change, "new", after);
    figure_add_text(change, "tolerance", allowed);
    cJSON_AddBoolToObject(change, "regression", is_worse || doubt);
    cJSON_AddBoolToObject(change, "chance", seems_worse != is_worse && !doubt);
    figure_add_text(change, "doubt", is_worse ? NULL : figure_text(doubt, "message"));
}

/* Of a few samples the 99th percentile is the longest, which has a tolerance of its own. And a
 * handler that nearly always ends in a switch has a cost of its own only by coincidence. */
static bool has_too_few_samples(const Reading *reading) {
    double count = figure_number(reading->parent, "count");
    if (g_str_has_prefix(reading->path, "interrupts."))
        return count < 16 && count < figure_number(reading->owner, "latency_ticks.count") / 2;
    return g_str_has_suffix(reading->path, ".p99") && count < 100;
}

static void compare_cost(void *context, const Cost *cost, const Reading *reading) {
    Comparison *comparison = context;
    if (!g_hash_table_add(comparison->compared, g_strdup(reading->path)))
        return;
    const Tolerance usual = {.amount = cost->percent, .relative = cost->percent > 0};
    const Tolerance *tolerance = given_tolerance(comparison, reading->path);
    if (!tolerance && cost->traits & COST_GATED && !has_too_few_samples(reading))
        tolerance = &usual;
    const double *after = g_hash_table_lookup(comparison->values, reading->path);
    if (after || cost->traits & COST_REQUIRED)
        add_change(comparison, reading->path, reading->value, after ? *after : NAN, tolerance);
}

static void add_new_cost(void *context, const Cost *cost, const Reading *reading) {
    Comparison *comparison = context;
    given_tolerance(comparison, reading->path);
    if (cost->traits & COST_REQUIRED &&
        g_hash_table_add(comparison->compared, g_strdup(reading->path)))
        add_change(comparison, reading->path, NAN, reading->value, NULL);
}

/* Kind to the number of entries. */
static GHashTable *count_hazards(const cJSON *figures) {
    GHashTable *counts = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (hazard, figures, "hazards") {
        char *kind = (char *)figure_text(hazard, "kind");
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, kind));
        g_hash_table_insert(counts, kind, GUINT_TO_POINTER(count + 1));
    }
    return counts;
}

/* How often a hazard strikes depends on timing; in how many places does not. */
static void compare_hazards(const Comparison *comparison, const cJSON *listed, const cJSON *before,
                            const cJSON *after) {
    g_autoptr(GHashTable) old_counts = count_hazards(before);
    g_autoptr(GHashTable) new_counts = count_hazards(after);
    FOR_EACH (hazard, listed, "hazards") {
        const char *kind = figure_text(hazard, "kind");
        char *path = g_strconcat("hazards.", kind, NULL);
        if (!g_hash_table_add(comparison->compared, path))
            continue;
        const Tolerance *tolerance = given_tolerance(comparison, path);
        add_change(comparison, path, GPOINTER_TO_UINT(g_hash_table_lookup(old_counts, kind)),
                   GPOINTER_TO_UINT(g_hash_table_lookup(new_counts, kind)),
                   tolerance ? tolerance : &(Tolerance){0});
    }
}

/* A tolerance on any other metric has that compared too. One that fits nothing is a slip. */
static bool compare_others(Comparison *comparison, GError **error) {
    for (unsigned i = 0; i < comparison->tolerances->len; i++) {
        const char *metric = g_array_index(comparison->tolerances, Tolerance, i).metric;
        bool is_known = comparison->used[i] || g_str_has_prefix(metric, "hazards");
        g_autoptr(GArray) old_readings =
            metric_index_read(comparison->old_index, metric, is_known ? NULL : error);
        if (!old_readings && !is_known) {
            g_prefix_error(error, "tolerance: in OLD, ");
            return false;
        }
        if (!old_readings || !cJSON_IsNumber(g_array_index(old_readings, Reading, 0).node))
            continue;
        g_autoptr(GArray) new_readings = metric_index_read(comparison->new_index, metric, NULL);
        for (unsigned n = 0; new_readings && n < new_readings->len; n++)
            remember(comparison, NULL, &g_array_index(new_readings, Reading, n));
        for (unsigned n = 0; n < old_readings->len; n++)
            compare_cost(comparison, &(Cost){.traits = COST_REQUIRED},
                         &g_array_index(old_readings, Reading, n));
    }
    return true;
}

/* The picture rate is what the player feels, so it leads. Then come the regressions, and then the
 * rest, by the size of the change in proportion. A switch's come before the others: it costs the
 * same however play goes, and a change in it can cause them. */
static double importance(const cJSON *change) {
    if (figure_is(change, "metric", "pictures.rate"))
        return INFINITY;
    bool is_switch = g_str_has_prefix(figure_text(change, "metric"), "switches.");
    double before = figure_or_zero(change, "old"), after = figure_or_zero(change, "new");
    return (is_switch ? 6 : 3) * figure_is_true(change, "regression") +
           fabs(after - before) / fmax(fmax(fabs(before), fabs(after)), 1e-9);
}

static void add_notes(cJSON *result, const cJSON *before, const cJSON *after) {
    notes_copy(result, after);
    FOR_EACH (note, before, "notes") {
        bool is_shared = false;
        FOR_EACH (other, after, "notes") {
            is_shared |= cJSON_Compare(note, other, true) != 0;
        }
        if (!is_shared)
            notes_add(result, figure_text(note, "kind"), NULL, "in OLD, %s",
                      figure_text(note, "message"));
    }
    method_add_note(result, before, after);
}

/* A run with no picture can still have one overdue. */
static double late_share(const cJSON *figures) {
    double count = figure_number(figures, "pictures.count");
    double late = figure_number(figures, "pictures.late");
    return count > 0 ? late / fmax(count, late) : NAN;
}

static void add_findings(cJSON *result, const cJSON *before, const cJSON *after, cJSON *changes) {
    add_notes(result, before, after);
    figure_add(result, "old_rate", figure_number(before, "pictures.rate"));
    figure_add(result, "new_rate", figure_number(after, "pictures.rate"));
    figure_add(result, "old_late_share", late_share(before));
    figure_add(result, "new_late_share", late_share(after));
    figure_add_text(cJSON_AddObjectToObject(result, "program"), "machine",
                    figure_text(after, "program.machine"));
    figure_add(cJSON_AddObjectToObject(result, "run"), "ticks_per_second",
               figure_number(after, "run.ticks_per_second"));
    parting_add(result, before, after);
    cJSON_AddItemToObject(result, "changes", changes);
    cJSON_AddItemToObject(result, "functions", comparison_functions(before, after));
    cJSON_AddItemToObject(result, "sprites", comparison_sprites(before, after));
}

unsigned comparison_count_regressions(const cJSON *result) {
    unsigned regressions = 0;
    FOR_EACH (change, result, "changes") {
        regressions += figure_is_true(change, "regression");
    }
    return regressions;
}

void comparison_finish(cJSON *result) {
    cJSON_ReplaceItemInObject(result, "changes",
                              figure_ranked_copy(figure(result, "changes"), importance, G_MAXUINT));
    figure_add(result, "regressions", comparison_count_regressions(result));
}

bool comparison_add(cJSON *result, const cJSON *before, const cJSON *after,
                    const GArray *tolerances, GError **error) {
    g_autofree bool *used = g_new0(bool, tolerances->len);
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) compared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(cJSON) changes = cJSON_CreateArray();
    g_autoptr(MetricIndex) old_index = metric_index_new(before);
    g_autoptr(MetricIndex) new_index = metric_index_new(after);
    g_autoptr(GHashTable) by_stem = tolerances_index(tolerances);
    Comparison comparison = {before,  after, old_index, new_index, tolerances,
                             by_stem, used,  values,    compared,  changes};
    costs_visit(after, remember, &comparison);
    costs_visit(before, compare_cost, &comparison);
    costs_visit(after, add_new_cost, &comparison);
    compare_hazards(&comparison, after, before, after);
    compare_hazards(&comparison, before, before, after);
    if (!compare_others(&comparison, error))
        return false;
    add_findings(result, before, after, g_steal_pointer(&changes));
    return true;
}
