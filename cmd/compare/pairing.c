/* Whether two reports can be compared, and which of their entries belong together. */
#include "cmd/compare/comparison.h"

#include "sim/error.h"

#include <string.h>

static char *setting_text(const cJSON *value) {
    if (!value)
        return g_strdup("not given");
    char *printed = cJSON_PrintUnformatted(value);
    char *text = g_strdup(printed);
    cJSON_free(printed);
    return text;
}

static bool check_same(const cJSON *before, const cJSON *after, const char *path, GError **error) {
    const cJSON *old_value = figure(before, path), *new_value = figure(after, path);
    if (old_value == new_value || cJSON_Compare(old_value, new_value, true))
        return true;
    g_autofree char *old_text = setting_text(old_value), *new_text = setting_text(new_value);
    return fail(error,
                "the runs cannot be compared: %s is %s in OLD and %s in NEW; run both the same way",
                path, old_text, new_text);
}

/* Whether neither has a limit but time, and both ran for the same number of seconds: one may have
 * been given the default. */
static bool equally_long(const cJSON *before, const cJSON *after) {
    double seconds =
        fmax(figure_number(before, "settings.seconds"), figure_number(after, "settings.seconds"));
    const cJSON *unlimited = figure(before, "settings.seconds") ? after : before;
    return !figure(unlimited, "settings.seconds") && figure_is(unlimited, "run.stop", "seconds") &&
           seconds == floor(figure_number(unlimited, "run.ticks") /
                            figure_number(unlimited, "run.ticks_per_second"));
}

static bool check_settings(const cJSON *before, const cJSON *after, const cJSON *settings,
                           GError **error) {
    const cJSON *setting;
    cJSON_ArrayForEach (setting, settings) {
        g_autofree char *path = g_strconcat("settings.", setting->string, NULL);
        bool may_differ = strcmp(path, "settings.defines") == 0 ||
                          (strcmp(path, "settings.seconds") == 0 && equally_long(before, after));
        if (!may_differ && !check_same(before, after, path, error))
            return false;
    }
    return true;
}

bool comparison_is_fair(const cJSON *before, const cJSON *after, GError **error) {
    bool old_is_cut = figure_is(before, "run.stop", "interrupted");
    if (old_is_cut || figure_is(after, "run.stop", "interrupted"))
        return fail(error, "the runs cannot be compared: %s was cut short; run it to the end",
                    old_is_cut ? "OLD" : "NEW");
    return check_same(before, after, "program.machine", error) &&
           check_settings(before, after, figure(before, "settings"), error) &&
           check_settings(before, after, figure(after, "settings"), error);
}

static double lowest_address_first(const cJSON *entry) {
    return -figure_or_zero(entry, "entry") - figure_or_zero(entry, "address");
}

/* The entries of a list that have no name of their own, by their kind and the label that they
 * follow, each group in address order. */
static GHashTable *group_nameless(const cJSON *figures, const char *list) {
    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) entries = figure_ranked(figures, list, lowest_address_first);
    for (unsigned i = 0; i < entries->len; i++) {
        const char *name = figure_text(entries->pdata[i], "name");
        const char *position = *name == '$' ? name : strrchr(name, '+');
        if (!position)
            continue;
        g_autofree char *key = g_strdup_printf("%s %.*s", figure_text(entries->pdata[i], "kind"),
                                               (int)(position - name), name);
        if (!g_hash_table_contains(groups, key))
            g_hash_table_insert(groups, g_strdup(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, key), entries->pdata[i]);
    }
    return groups;
}

static void pair_list(const cJSON *before, cJSON *after, const char *list) {
    g_autoptr(GHashTable) old_groups = group_nameless(before, list);
    g_autoptr(GHashTable) new_groups = group_nameless(after, list);
    GHashTableIter groups;
    void *key, *value;
    g_hash_table_iter_init(&groups, new_groups);
    while (g_hash_table_iter_next(&groups, &key, &value)) {
        const GPtrArray *new_group = value, *old_group = g_hash_table_lookup(old_groups, key);
        for (unsigned i = 0; old_group && old_group->len == new_group->len && i < new_group->len;
             i++)
            cJSON_ReplaceItemInObjectCaseSensitive(
                new_group->pdata[i], "name",
                cJSON_CreateString(figure_text(old_group->pdata[i], "name")));
    }
}

void comparison_pair_names(const cJSON *before, cJSON *after) {
    pair_list(before, after, "tasks");
    pair_list(before, after, "functions");
}
