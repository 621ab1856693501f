/* Ranks the sprites. The blocks of one array that one line draws make one row. */
#include "cmd/report/summary.h"

#include <string.h>

enum { TICKS, DRAWS, PIXELS, REPEATS, OFF_SCREEN, SUMS };

typedef struct {
    const cJSON *first;
    unsigned blocks;
    double sums[SUMS];
} SpriteGroup;

static int stem_length(const char *name) { return (int)strcspn(name, "+"); }

static gint by_suzy_ticks(const void *left, const void *right) {
    const SpriteGroup *a = left, *b = right;
    return (a->sums[TICKS] < b->sums[TICKS]) - (a->sums[TICKS] > b->sums[TICKS]);
}

static GArray *group_sprites(const cJSON *figures) {
    static const char *const fields[SUMS] = {"ticks", "draws", "pixels", "repeats", "off_screen"};
    GArray *groups = g_array_new(false, false, sizeof(SpriteGroup));
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (sprite, figures, "sprites") {
        const char *name = figure_text(sprite, "name");
        char *key = g_strdup_printf("%.*s %s", stem_length(name), name, say_source(sprite).text);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (!place)
            place = g_array_append_vals(groups, &(SpriteGroup){.first = sprite}, 1)->len;
        g_hash_table_insert(places, key, GUINT_TO_POINTER(place));
        SpriteGroup *group = &g_array_index(groups, SpriteGroup, place - 1);
        group->blocks++;
        for (size_t i = 0; i < SUMS; i++)
            group->sums[i] += figure_or_zero(sprite, fields[i]);
    }
    g_array_sort(groups, by_suzy_ticks);
    return groups;
}

static void put_waste(const Summary *summary, const SpriteGroup *group) {
    static const char *const kinds[SUMS] = {[REPEATS] = "repeated", [OFF_SCREEN] = "off screen"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = REPEATS; i <= OFF_SCREEN; i++) {
        double share = group->sums[i] / group->sums[DRAWS];
        if (share >= 0.01)
            g_string_append_printf(text, "%s%.0f%% %s", text->len ? ", " : "", 100 * share,
                                   kinds[i]);
    }
    page_cell(summary->page, text->str);
}

static void put_group(const Summary *summary, const SpriteGroup *group) {
    const char *name = figure_text(group->first, "name");
    g_autofree char *label =
        group->blocks > 1
            ? g_strdup_printf("%.*s (%u blocks)", stem_length(name), name, group->blocks)
            : g_strdup(name);
    page_cell(summary->page, label);
    summary_share(summary, group->sums[TICKS]);
    summary_count(summary, group->sums[DRAWS]);
    summary_count(summary, group->sums[PIXELS] / group->sums[DRAWS]);
    put_waste(summary, group);
    page_toned_cell(summary->page, TONE_FAINT, say_source(group->first).text);
}

static void put_overdraw(const Summary *summary) {
    const cJSON *overdraw = figure(summary->figures, "pictures.overdraw");
    double pixels = figure_or_zero(overdraw, "pixels"),
           covered = figure_or_zero(overdraw, "covered_pixels");
    if (covered > pixels / 3)
        page_note(summary->page, TONE_STRONG, "Overdraw",
                  "%s of the pixels of picture %.0f were drawn over (-o overdraw.png)",
                  say_share(covered / pixels).text, figure_number(overdraw, "picture"));
}

/* Each repeated draw is taken to cost what its block's draws do on average. */
static void put_repeats(const Summary *summary) {
    double ticks = 0, repeats = 0, wasted = 0;
    FOR_EACH (sprite, summary->figures, "sprites") {
        double own = figure_or_zero(sprite, "ticks"), again = figure_or_zero(sprite, "repeats");
        ticks += own;
        repeats += again;
        wasted += own * again / fmax(figure_or_zero(sprite, "draws"), 1);
    }
    if (wasted > ticks / 10)
        page_note(summary->page, TONE_STRONG, "Repeated",
                  "%s draws, about %.0f%% of Suzy's time, were already in their picture",
                  say_count(repeats).text, 100 * wasted / ticks);
}

double summary_suzy_ticks(const Summary *summary, const cJSON *line) {
    double ticks = 0;
    FOR_EACH (sprite, summary->figures, "sprites") {
        FOR_EACH (source, sprite, "lines") {
            if (figure_number(source, "line") == figure_number(line, "line") &&
                figure_is(source, "file", figure_text(line, "file")))
                ticks += figure_or_zero(source, "ticks");
        }
    }
    return ticks;
}

void summary_sprites(const Summary *summary) {
    g_autoptr(GArray) groups = group_sprites(summary->figures);
    const SpriteGroup *ranked = (const SpriteGroup *)groups->data;
    unsigned shown = 0;
    for (; shown < groups->len && summary_has_room(summary, shown, ranked[shown].sums[TICKS]);
         shown++) {
        if (!shown)
            page_columns(summary->page, "Sprite|>Suzy||>Draws|>Pixels each|Draws that were|From");
        put_group(summary, &ranked[shown]);
    }
    if (!shown)
        return;
    put_repeats(summary);
    put_overdraw(summary);
    page_break(summary->page);
}
