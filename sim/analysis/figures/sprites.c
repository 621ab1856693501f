/* Lists Suzy's control blocks, and says what she wasted in the worst picture. */
#include "sim/analysis/figures/figures.h"
#include "sim/analysis/overdraw.h"

enum { LISTED_SPRITES = 1000, LISTED_SPRITE_LINES = 10 };

static int compare_sprites(const void *left, const void *right) {
    const Sprite *a = *(Sprite *const *)left, *b = *(Sprite *const *)right;
    return COMPARE(b->ticks, a->ticks) ?: a->address - b->address;
}

static GArray *sum_by_line(const Symbols *symbols, const Sprite *sprite) {
    GArray *lines = array_of(LineCost);
    EACH (const SiteCost, cost, sprite->sites) {
        SourceLine line = symbols_line(symbols, cost->site.address, cost->site.overlay);
        if (line.file)
            array_add(lines, LineCost, line, 0, cost->draws, cost->ticks, 0);
    }
    line_costs_sum(lines);
    return lines;
}

/* A sprite with no sites stands for the rest, and has no address. */
static void add_sprite_row(const Figures *figures, cJSON *list, const char *name,
                           const Sprite *sprite, uint64_t covered) {
    cJSON *row = list_entry(list, name);
    put_optional(row, "address", sprite->sites->len, sprite->address);
    put_count(row, "draws", sprite->draws);
    put_count(row, "pixels", sprite->pixels);
    put_count(row, "ticks", sprite->ticks);
    put_count(row, "repeats", sprite->repeats);
    put_count(row, "off_screen", sprite->off_screen);
    put_count(row, "skips", sprite->skips);
    put_optional(row, "covered_pixels", figures->report->overdraw, covered);
    g_autoptr(GArray) costs = sum_by_line(figures->symbols, sprite);
    put_line(row, costs->len ? g_array_index(costs, LineCost, 0).line : (SourceLine){0});
    cJSON *lines = cJSON_AddArrayToObject(row, "lines");
    for (guint i = 0; i < MIN(costs->len, LISTED_SPRITE_LINES); i++) {
        const LineCost *cost = &g_array_index(costs, LineCost, i);
        cJSON *entry = list_entry(lines, NULL);
        put_line(entry, cost->line);
        put_count(entry, "draws", cost->count);
        put_count(entry, "ticks", cost->ticks);
    }
}

/* Of several overlays, a block lies in that of the code which drew it. It is never named after a
 * routine that it only follows. */
static char *describe_block(const Figures *figures, const Sprite *sprite) {
    const Symbols *symbols = figures->symbols;
    Overlay overlay =
        sprite->sites->len ? g_array_index(sprite->sites, SiteCost, 0).site.overlay : NO_OVERLAY;
    if (overlay == NO_OVERLAY)
        overlay = symbols_overlay_at(symbols, sprite->address, figures->report->ram);
    uint16_t label = symbols_label_of(symbols, sprite->address, overlay);
    if (label != sprite->address && code_has_run(&figures->session->taps->code, label))
        return g_strdup_printf("$%04X", sprite->address);
    return symbols_describe(symbols, sprite->address, overlay);
}

static void list_sprites(const Figures *figures, cJSON *list, const uint64_t *covered) {
    const Sprites *sprites = &figures->accounts->sprites;
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) no_sites = array_of(SiteCost);
    Sprite rest = {.ticks = sprites->ticks, .sites = no_sites};
    uint64_t rest_covered = 0;
    g_ptr_array_sort(sprites->all, compare_sprites);
    for (guint i = 0; i < sprites->all->len; i++) {
        const Sprite *sprite = sprites->all->pdata[i];
        if (i >= LISTED_SPRITES) {
            rest.draws += sprite->draws;
            rest.pixels += sprite->pixels;
            rest.repeats += sprite->repeats;
            rest.off_screen += sprite->off_screen;
            rest.skips += sprite->skips;
            rest_covered += covered[sprite->address];
            continue;
        }
        g_autofree char *described = describe_block(figures, sprite);
        g_autofree char *name = name_unique(taken, described);
        add_sprite_row(figures, list, name, sprite, covered[sprite->address]);
        rest.ticks -= sprite->ticks;
    }
    if (rest.ticks)
        add_sprite_row(figures, list, "other", &rest, rest_covered);
}

static void put_overdraw(const Figures *figures, cJSON *object, const Picture *picture) {
    const Overdraw *overdraw = figures->report->overdraw;
    uint64_t pixels = 0, touched = 0, most = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(overdraw->writes); i++) {
        pixels += overdraw->writes[i];
        touched += overdraw->writes[i] > 0;
        most = MAX(most, overdraw->writes[i]);
    }
    put_count(object, "picture", picture->number);
    put_count(object, "pixels", pixels);
    put_count(object, "covered_pixels", pixels - touched);
    put_count(object, "most_writes", most);
}

/* Loading and setting up say little about a program's drawing. What lasts
 * over a second is no picture that a player sees drawn, and would be dear to run again. */
static const Picture *pick_picture(const GArray *worst, uint64_t second) {
    const Picture *early = NULL;
    EACH (const Picture, picture, worst) {
        if (picture->end.ticks - picture->start.ticks > second)
            continue;
        if (picture->number && !picture->is_setting_up)
            return picture;
        early = early ? early : picture;
    }
    return early;
}

void figures_sprites(Figures *figures, cJSON *root) {
    const Sprites *sprites = &figures->accounts->sprites;
    const GArray *worst = figures->accounts->pictures.worst;
    cJSON *list = cJSON_AddArrayToObject(root, "sprites");
    cJSON *pictures = cJSON_GetObjectItem(root, "pictures");
    if (!figures->machine->ops->watch_pixels)
        return;
    g_autofree uint64_t *covered = g_new0(uint64_t, sprites->all->len ? MEMORY_SIZE : 0);
    put_stats(figures, pictures, "suzy_ticks", &sprites->picture_ticks);
    put_stats(figures, pictures, "pixels", &sprites->picture_pixels);
    const Picture *picture = pick_picture(worst, figures->machine->ticks_per_second);
    cJSON *overdraw = put_object(pictures, "overdraw", picture);
    if (picture) {
        uint64_t until = sprites->all->len ? MIN(picture->end.cycles, sprites->last_cycle + 1) : 0;
        g_autoptr(Rerun) rerun = rerun_new(&figures->session->waypoints);
        if (picture->start.cycles <
            until) /* else the machine stays at its end, and draws nothing */
            rerun_seek(rerun, picture->start.cycles);
        figures->report->overdraw = overdraw_count(rerun, until, covered);
        put_overdraw(figures, overdraw, picture);
    }
    list_sprites(figures, list, covered);
}
