/* Finds the sprites for which Suzy's time in a picture changed. */
#include "cmd/compare/comparison.h"

#include <string.h>

enum { MOST_SPRITES = 100 };

/* Addresses and offsets move with any edit, so blocks are summed under their symbol. */
static char *family_of(const cJSON *sprite) {
    const char *name = figure_text(sprite, "name");
    return *name == '$' ? g_strdup("(unnamed)") : g_strndup(name, strcspn(name, "+"));
}

static void add_side(cJSON *changes, GHashTable *by_name, const cJSON *figures, const char *side) {
    double pictures = figure_number(figures, "pictures.count");
    FOR_EACH (sprite, figures, "sprites") {
        char *name = family_of(sprite);
        cJSON *change = g_hash_table_lookup(by_name, name);
        if (!change) {
            change = figure_append(changes);
            figure_add_text(change, "name", name);
            figure_add(change, "old", 0);
            figure_add(change, "new", 0);
            figure_add_text(change, "file", figure_text(sprite, "file"));
            figure_add(change, "line", figure_number(sprite, "line"));
        }
        g_hash_table_insert(by_name, name, change);
        cJSON *sum = cJSON_GetObjectItemCaseSensitive(change, side);
        cJSON_SetNumberHelper(sum,
                              sum->valuedouble + round(figure_or_zero(sprite, "ticks") / pictures));
    }
}

static double effect(const cJSON *change) {
    return fabs(figure_number(change, "new") - figure_number(change, "old"));
}

static bool can_compare(const cJSON *figures) {
    return figure(figures, "sprites") && figure_or_zero(figures, "pictures.count") > 0;
}

cJSON *comparison_sprites(const cJSON *before, const cJSON *after) {
    g_autoptr(cJSON) changes = cJSON_CreateArray();
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (can_compare(before) && can_compare(after)) {
        add_side(changes, by_name, after, "new");
        add_side(changes, by_name, before, "old");
    }
    unsigned changed = 0;
    FOR_EACH (change, changes, "") {
        changed += effect(change) > 0;
    }
    return figure_ranked_copy(changes, effect, MIN(changed, MOST_SPRITES));
}
