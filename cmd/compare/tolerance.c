/* Parses tolerances, and finds the one that applies to a metric. */
#include "cmd/compare/tolerance.h"

#include <math.h>
#include <string.h>

static void tolerance_clear(void *tolerance) { g_free(((Tolerance *)tolerance)->metric); }

GArray *tolerances_parse(const char *const *texts, GError **error) {
    g_autoptr(GRegex) syntax = g_regex_new(
        "^\\s*(.*[^\\s<>=])\\s*=\\s*(?:any|(\\d{1,18}(?:\\.\\d+)?|\\.\\d+)\\s*(%?))\\s*$",
        G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GArray) tolerances = g_array_new(false, false, sizeof(Tolerance));
    g_array_set_clear_func(tolerances, tolerance_clear);
    for (; *texts; texts++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(syntax, *texts, 0, &match)) {
            fail(error,
                 "tolerance '%s' is not METRIC=N, METRIC=N%% or METRIC=any, as in "
                 "'tasks.draw.run_cycles=5%%'",
                 *texts);
            return NULL;
        }
        g_autofree char *amount = g_match_info_fetch(match, 2);
        g_autofree char *percent = g_match_info_fetch(match, 3);
        Tolerance tolerance = {g_match_info_fetch(match, 1),
                               amount && *amount ? g_ascii_strtod(amount, NULL) : INFINITY,
                               percent && *percent};
        g_array_append_val(tolerances, tolerance);
    }
    return g_steal_pointer(&tolerances);
}

char *tolerance_family(const char *path) {
    const char *cost = g_str_has_prefix(path, "switches.") ? g_strrstr(path, ".cost_") : NULL;
    return cost ? g_strconcat("switches", cost, NULL) : g_strdup(path);
}

/* The path of a C function's figures, without the underscore that the compiler added. */
static char *c_spelling(const char *path) {
    const char *dot = strchr(path, '.');
    return dot && dot[1] == '_' ? g_strdup_printf("%.*s%s", (int)(dot + 1 - path), path, dot + 2)
                                : g_strdup(path);
}

/* The whole steps with which a metric starts, before any that holds a wildcard. */
static char *stem_of(const char *metric) {
    size_t plain = strcspn(metric, "*?");
    if (!metric[plain])
        return g_strdup(metric);
    const char *dot = memrchr(metric, '.', plain);
    return g_strndup(metric, dot ? (size_t)(dot - metric) : 0);
}

GHashTable *tolerances_index(const GArray *tolerances) {
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < tolerances->len; i++) {
        Tolerance *tolerance = &g_array_index(tolerances, Tolerance, i);
        g_autofree char *stem = stem_of(tolerance->metric);
        GPtrArray *group = g_hash_table_lookup(index, stem);
        if (!group)
            g_hash_table_insert(index, g_steal_pointer(&stem), group = g_ptr_array_new());
        g_ptr_array_add(group, tolerance);
    }
    return index;
}

static bool covers(const Tolerance *tolerance, const char *path) {
    g_autofree char *within = g_strconcat(tolerance->metric, ".*", NULL);
    return g_pattern_match_simple(tolerance->metric, path) || g_pattern_match_simple(within, path);
}

static void add_covering(GPtrArray *found, GHashTable *index, const char *path) {
    for (size_t length = 0, end = strlen(path); length <= end; length++) {
        if (length > 0 && length < end && path[length] != '.')
            continue;
        g_autofree char *stem = g_strndup(path, length);
        const GPtrArray *group = g_hash_table_lookup(index, stem);
        for (unsigned i = 0; group && i < group->len; i++)
            if (covers(group->pdata[i], path))
                g_ptr_array_add(found, group->pdata[i]);
    }
}

GPtrArray *tolerances_covering(GHashTable *index, const char *path) {
    GPtrArray *found = g_ptr_array_new();
    g_autofree char *family = tolerance_family(path), *in_c = c_spelling(path);
    const char *spellings[] = {path, family, in_c};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (i == 0 || !g_str_equal(spellings[i], path))
            add_covering(found, index, spellings[i]);
    return found;
}

bool tolerance_allows(const Tolerance *tolerance, double before, double worsening) {
    static const double ROUNDING = 1e-9; /* of means, which are decimals in a saved report */
    double allowed = tolerance->relative ? before * tolerance->amount / 100 : tolerance->amount;
    return worsening <= allowed + ROUNDING;
}

char *tolerance_text(const Tolerance *tolerance) {
    return isinf(tolerance->amount)
               ? g_strdup("any")
               : g_strdup_printf("%.15g%s", tolerance->amount, tolerance->relative ? "%" : "");
}

Tolerance tolerance_from_text(const char *text) {
    return (Tolerance){.amount = g_str_equal(text, "any") ? INFINITY : g_ascii_strtod(text, NULL),
                       .relative = g_str_has_suffix(text, "%")};
}
