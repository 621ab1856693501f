/* Follows a metric through a report, and explains one that leads nowhere. */
#include "cmd/report/metric.h"

#include "sim/error.h"
#include "sim/nearest.h"

#include <string.h>

enum { CHOICES_SHOWN = 24 };

#define LONGER_RUN "; if it comes later in the program, run for longer"

struct MetricIndex {
    const cJSON *figures;
    GHashTable *lists; /* to a table from each name to the entries that have it */
};

typedef struct {
    MetricIndex *index;
    GArray *readings;
    GString *path; /* of the node being visited */

    /* Where the search came nearest to an answer. */
    const cJSON *stuck;
    char *stuck_path;
    const char *stuck_rest;
} MetricSearch;

/* What a metric calls an entry of a list; NULL if it goes by its number. */
static char *entry_name(const cJSON *entry) {
    if (figure(entry, "name"))
        return g_strdup(figure_text(entry, "name"));
    if (figure(entry, "kind"))
        return g_strdup(figure_text(entry, "kind"));
    if (figure(entry, "from"))
        return g_strconcat(figure_text(entry, "from"), "->", figure_text(entry, "to"), NULL);
    return NULL;
}

static char *child_name(const cJSON *child, unsigned index) {
    char *name = child->string ? g_strdup(child->string) : entry_name(child);
    return name ? name : g_strdup_printf("%u", index);
}

MetricIndex *metric_index_new(const cJSON *figures) {
    MetricIndex *index = g_new(MetricIndex, 1);
    *index = (MetricIndex){
        figures, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref)};
    return index;
}

void metric_index_free(MetricIndex *index) {
    g_hash_table_unref(index->lists);
    g_free(index);
}

static GHashTable *index_list(const cJSON *list) {
    GHashTable *names =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    unsigned number = 0;
    FOR_EACH (entry, list, "") {
        g_autofree char *name = child_name(entry, number++);
        GPtrArray *entries = g_hash_table_lookup(names, name);
        if (!entries)
            g_hash_table_insert(names, g_steal_pointer(&name), entries = g_ptr_array_new());
        g_ptr_array_add(entries, (void *)entry);
    }
    return names;
}

/* NULL if there are none. */
static const GPtrArray *entries_named(MetricIndex *index, const cJSON *list, const char *name) {
    GHashTable *names = g_hash_table_lookup(index->lists, list);
    if (!names)
        g_hash_table_insert(index->lists, (void *)list, names = index_list(list));
    return g_hash_table_lookup(names, name);
}

const cJSON *metric_index_entry(MetricIndex *index, const cJSON *list, const char *name) {
    const GPtrArray *entries = entries_named(index, list, name);
    return entries ? entries->pdata[0] : NULL;
}

/* What follows the first `length` characters of a path, or NULL if no step ends there. */
static const char *after(const char *path, size_t length) {
    if (!path[length])
        return path + length;
    return path[length] == '.' && path[length + 1] ? path + length + 1 : NULL;
}

static const char *after_name(const char *path, const char *name) {
    return g_str_has_prefix(path, name) ? after(path, strlen(name)) : NULL;
}

static void note_dead_end(MetricSearch *search, const cJSON *node, const char *rest) {
    if (search->stuck_rest && rest <= search->stuck_rest)
        return;
    g_free(search->stuck_path);
    search->stuck = node;
    search->stuck_path = g_strdup(search->path->str);
    search->stuck_rest = rest;
}

static void visit(MetricSearch *search, Reading at, const char *rest);

static void visit_child(MetricSearch *search, Reading at, const cJSON *child, const char *name,
                        const char *rest) {
    size_t path_length = search->path->len;
    g_string_append_printf(search->path, "%s%s", path_length ? "." : "", name);
    const cJSON *owner = cJSON_IsArray(at.node) || !at.owner ? child : at.owner;
    visit(search, (Reading){.node = child, .parent = at.node, .owner = owner}, rest);
    g_string_truncate(search->path, path_length);
}

/* These return whether any child was picked. */

static bool visit_each(MetricSearch *search, Reading at, const char *rest) {
    bool picked = false;
    unsigned number = 0;
    for (const cJSON *child = at.node->child; child; child = child->next, number++) {
        const char *next = after_name(rest, child->string ? child->string : "*");
        g_autofree char *name = next ? child_name(child, number) : NULL;
        if (next)
            visit_child(search, at, child, name, next);
        picked |= next != NULL;
    }
    return picked;
}

/* Names may hold dots, so each start of `rest` may be one. It is looked up after `prefix`. */
static bool visit_named(MetricSearch *search, Reading at, const char *prefix, const char *rest) {
    bool picked = false;
    for (size_t length = 1; rest[length - 1]; length++) {
        const char *next = after(rest, length);
        if (!next)
            continue;
        g_autofree char *name = g_strdup_printf("%s%.*s", prefix, (int)length, rest);
        const GPtrArray *entries = entries_named(search->index, at.node, name);
        for (unsigned i = 0; entries && i < entries->len; i++)
            visit_child(search, at, entries->pdata[i], name, next);
        picked |= entries != NULL;
    }
    return picked;
}

/* An entry `_name` answers to `name`, as in C, if no other does. */
static bool visit_children(MetricSearch *search, Reading at, const char *rest) {
    if (!cJSON_IsArray(at.node) || after_name(rest, "*"))
        return visit_each(search, at, rest);
    return visit_named(search, at, "", rest) || visit_named(search, at, "_", rest);
}

static void visit(MetricSearch *search, Reading at, const char *rest) {
    bool is_list = cJSON_IsArray(at.node);
    if (!*rest && (is_list || cJSON_IsNumber(at.node))) {
        at.path = g_strdup(search->path->str);
        at.value = is_list ? cJSON_GetArraySize(at.node) : at.node->valuedouble;
        g_array_append_val(search->readings, at);
    } else if (!*rest || !visit_children(search, at, rest)) {
        note_dead_end(search, at.node, rest);
    }
}

/* What follows `hazards.KIND` or `hazards.*` in a metric; NULL if it starts otherwise. */
static const char *after_hazard_kind(const char *metric) {
    const char *kind = after_name(metric, "hazards");
    const char *rest = kind ? after_name(kind, "*") : NULL;
    for (unsigned i = 0; kind && !rest && report_hazard_kind(i); i++)
        rest = after_name(kind, report_hazard_kind(i));
    return rest;
}

/* A kind of hazard by itself stands for the number of its entries, and one that did not occur has a
 * count of 0. */
static void count_hazards(MetricSearch *search, const char *metric) {
    const cJSON *hazards = figure(search->index->figures, "hazards");
    const char *rest = after_hazard_kind(metric);
    if (!cJSON_IsArray(hazards) || !rest || (*rest && !g_str_equal(rest, "count")))
        return;
    Reading reading = {g_strdup(metric), .node = hazards, .owner = hazards};
    FOR_EACH (hazard, hazards, "") {
        const char *kind = after_name(metric, "hazards");
        if (!*rest && (*kind == '*' || figure_is(hazard, "kind", kind)) && !reading.value++)
            reading.node = reading.owner = hazard;
    }
    g_array_append_val(search->readings, reading);
}

static bool is_unknown_hazard(const MetricSearch *search, const char *metric) {
    return search->stuck == figure(search->index->figures, "hazards") && !after_hazard_kind(metric);
}

static char *list_hazard_kinds(void) {
    GString *kinds = g_string_new(NULL);
    for (unsigned i = 0; report_hazard_kind(i); i++)
        g_string_append_printf(kinds, "%s%s", i ? ", " : "", report_hazard_kind(i));
    return g_string_free(kinds, false);
}

/* The steps that could have come in place of `rest`. */
static char *list_choices(const cJSON *node, const char *rest) {
    GString *choices = g_string_new(NULL);
    g_autofree char *step = g_strndup(rest, strcspn(rest, "."));
    Nearest nearest = {.word = step};
    unsigned index = 0;
    for (const cJSON *child = node->child; child; child = child->next, index++) {
        g_autofree char *name = child_name(child, index);
        if (*step)
            nearest_consider(&nearest, name);
        if (index <= CHOICES_SHOWN)
            g_string_append_printf(choices, "%s%s", index ? ", " : "",
                                   index < CHOICES_SHOWN ? name : "...");
    }
    const char *hint = nearest_hint(&nearest);
    if (choices->len)
        g_string_append(choices, !*hint && *step && cJSON_IsArray(node) ? LONGER_RUN : hint);
    return g_string_free(choices, false);
}

static void explain(const MetricSearch *search, const char *metric, GError **error) {
    g_assert(search->stuck_path); /* a search with no reading has met a dead end */
    const char *path = *search->stuck_path ? search->stuck_path : "the report";
    bool lacks_kind = is_unknown_hazard(search, metric);
    g_autofree char *choices =
        lacks_kind ? list_hazard_kinds() : list_choices(search->stuck, search->stuck_rest);
    if (lacks_kind)
        fail(error, "metric '%s' matches nothing: the kinds of hazard are %s", metric, choices);
    else if (cJSON_IsNull(search->stuck))
        fail(error,
             "metric '%s' matches nothing: %s was not measured in this run, for want of a "
             "sample" LONGER_RUN,
             metric, path);
    else if (*choices)
        fail(error, "metric '%s' matches nothing: %s has %s", metric, path, choices);
    else if (cJSON_IsArray(search->stuck))
        fail(error, "metric '%s' matches nothing: %s is empty in this run" LONGER_RUN, metric,
             path);
    else
        fail(error, "metric '%s' matches nothing: %s %s", metric, path,
             cJSON_IsNumber(search->stuck) ? "is a number already" : "is not a number");
}

static void reading_clear(void *reading) { g_free(((Reading *)reading)->path); }

static MetricSearch search_for(MetricIndex *index, const char *metric) {
    MetricSearch search = {.index = index,
                           .readings = g_array_new(false, false, sizeof(Reading)),
                           .path = g_string_new(NULL)};
    g_array_set_clear_func(search.readings, reading_clear);
    visit(&search, (Reading){.node = index->figures}, metric);
    if (!search.readings->len)
        count_hazards(&search, metric);
    return search;
}

static void search_clear(MetricSearch *search) {
    g_array_unref(search->readings);
    g_string_free(search->path, true);
    g_free(search->stuck_path);
}

GArray *metric_index_read(MetricIndex *index, const char *metric, GError **error) {
    MetricSearch search = search_for(index, metric);
    GArray *readings = search.readings->len ? g_array_ref(search.readings) : NULL;
    if (!readings && error)
        explain(&search, metric, error);
    search_clear(&search);
    return readings;
}

GArray *metric_read(const cJSON *figures, const char *metric, GError **error) {
    g_autoptr(MetricIndex) index = metric_index_new(figures);
    return metric_index_read(index, metric, error);
}

bool metric_is_misspelt(MetricIndex *index, const char *metric) {
    MetricSearch search = search_for(index, metric);
    bool is_misspelt = !search.readings->len && !cJSON_IsNull(search.stuck) &&
                       (!cJSON_IsArray(search.stuck) || is_unknown_hazard(&search, metric));
    search_clear(&search);
    return is_misspelt;
}

static double take_highest(GArray *readings) {
    double highest = NAN;
    for (unsigned i = 0; readings && i < readings->len; i++)
        highest = fmax(highest, g_array_index(readings, Reading, i).value);
    g_clear_pointer(&readings, g_array_unref);
    return highest;
}

double metric_highest(const cJSON *figures, const char *metric, GError **error) {
    return take_highest(metric_read(figures, metric, error));
}

double metric_index_highest(MetricIndex *index, const char *metric) {
    return take_highest(metric_index_read(index, metric, NULL));
}

const Histogram *metric_histogram(const Report *report, const Reading *reading) {
    for (unsigned i = 0; report->histograms && i < report->histograms->len; i++)
        if (g_array_index(report->histograms, Histogram, i).stats == reading->parent)
            return &g_array_index(report->histograms, Histogram, i);
    return NULL;
}

const char *unit_name(Unit unit) {
    static const char *const NAMES[] = {"count", "cycles", "ticks", "bytes", "share"};
    return NAMES[unit];
}

/* A field carries its unit at the end of its name, except in `bus`. */
Unit metric_unit(const char *metric) {
    static const char *const STATISTICS[] = {"min", "mean", "p50", "p99", "max", NULL};
    if (g_str_has_prefix(metric, "bus."))
        return UNIT_TICKS;
    const char *last = strrchr(metric, '.');
    g_autofree char *field = last && g_strv_contains(STATISTICS, last + 1)
                                 ? g_strndup(metric, (size_t)(last - metric))
                                 : g_strdup(metric);
    for (Unit unit = UNIT_CYCLES; unit <= UNIT_SHARE; unit++)
        if (g_str_has_suffix(field, unit_name(unit)))
            return unit;
    return UNIT_COUNT;
}
