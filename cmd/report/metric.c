#include "cmd/report/metric.h"

#include "sim/error.h"
#include "sim/nearest.h"

#include <string.h>

enum { CHOICES_SHOWN = 24 };

#define LONGER_RUN "; if it comes later in the program, run for longer"

typedef struct {
    GArray *readings;
    GString *path; /* of the node being visited */

    /* Where the search came nearest to an answer. */
    const cJSON *stuck;
    char *stuck_path;
    const char *stuck_rest;
} Search;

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

/* What follows `name` in `path`, or NULL if the path starts with something else. Names may hold
 * dots, so a path cannot be split beforehand. */
static const char *after(const char *path, const char *name) {
    size_t length = strlen(name);
    if (strncmp(path, name, length) != 0)
        return NULL;
    if (!path[length])
        return path + length;
    return path[length] == '.' && path[length + 1] ? path + length + 1 : NULL;
}

static void note_dead_end(Search *search, const cJSON *node, const char *rest) {
    if (search->stuck_rest && rest <= search->stuck_rest)
        return;
    g_free(search->stuck_path);
    search->stuck = node;
    search->stuck_path = g_strdup(search->path->str);
    search->stuck_rest = rest;
}

static void visit(Search *search, Reading at, const char *rest);

/* With `c_names`, an entry `_name` answers to `name`. Returns whether any child was picked. */
static bool visit_children(Search *search, Reading at, const char *rest, bool c_names) {
    bool in_list = cJSON_IsArray(at.node), picked = false;
    size_t path_length = search->path->len;
    unsigned index = 0;
    for (const cJSON *child = at.node->child; child; child = child->next) {
        const char *given = child->string ? child->string : figure_text(child, "name");
        g_autofree char *made = *given ? NULL : child_name(child, index);
        const char *name = made ? made : given;
        index++;
        const char *next = after(rest, name + (c_names && *name == '_'));
        if (!next && in_list)
            next = after(rest, "*");
        if (!next)
            continue;
        picked = true;
        g_string_append_printf(search->path, "%s%s", path_length ? "." : "", name);
        const cJSON *owner = in_list || !at.owner ? child : at.owner;
        visit(search, (Reading){.node = child, .parent = at.node, .owner = owner}, next);
        g_string_truncate(search->path, path_length);
    }
    return picked;
}

static void visit(Search *search, Reading at, const char *rest) {
    bool is_list = cJSON_IsArray(at.node);
    if (!*rest && (is_list || cJSON_IsNumber(at.node))) {
        at.path = g_strdup(search->path->str);
        at.value = is_list ? cJSON_GetArraySize(at.node) : at.node->valuedouble;
        g_array_append_val(search->readings, at);
    } else if (!*rest || !(visit_children(search, at, rest, false) ||
                           (is_list && visit_children(search, at, rest, true)))) {
        note_dead_end(search, at.node, rest);
    }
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

static void explain(const Search *search, const char *metric, GError **error) {
    g_assert(search->stuck_path); /* a search with no reading has met a dead end */
    const char *path = *search->stuck_path ? search->stuck_path : "the report";
    g_autofree char *choices = list_choices(search->stuck, search->stuck_rest);
    if (cJSON_IsNull(search->stuck))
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

static Search search_for(const cJSON *figures, const char *metric) {
    Search search = {.readings = g_array_new(false, false, sizeof(Reading)),
                     .path = g_string_new(NULL)};
    g_array_set_clear_func(search.readings, reading_clear);
    visit(&search, (Reading){.node = figures}, metric);
    return search;
}

static void search_clear(Search *search) {
    g_array_unref(search->readings);
    g_string_free(search->path, true);
    g_free(search->stuck_path);
}

GArray *metric_read(const cJSON *figures, const char *metric, GError **error) {
    Search search = search_for(figures, metric);
    GArray *readings = search.readings->len ? g_array_ref(search.readings) : NULL;
    if (!readings && error)
        explain(&search, metric, error);
    search_clear(&search);
    return readings;
}

bool metric_is_misspelt(const cJSON *figures, const char *metric) {
    Search search = search_for(figures, metric);
    bool is_misspelt =
        !search.readings->len && !cJSON_IsNull(search.stuck) && !cJSON_IsArray(search.stuck);
    search_clear(&search);
    return is_misspelt;
}

double metric_highest(const cJSON *figures, const char *metric, GError **error) {
    g_autoptr(GArray) readings = metric_read(figures, metric, error);
    double highest = NAN;
    for (unsigned i = 0; readings && i < readings->len; i++)
        highest = fmax(highest, g_array_index(readings, Reading, i).value);
    return highest;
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
