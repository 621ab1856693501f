/* Gives pictures their pens from a palette that they share. */
#include "cmd/assets/sharing.h"

#include <string.h>

bool sharing_add_palette(GArray *palettes, const AssetEntry *entry, GError **error) {
    g_auto(Bitmap) bitmap = {0};
    if (!bitmap_read(&bitmap, entry->source, entry->bits, error))
        return false;
    SharedPalette shared = {entry, bitmap.palette};
    g_array_append_val(palettes, shared);
    return true;
}

const Palette *sharing_find_palette(const GArray *palettes, const AssetEntry *entry) {
    const SharedPalette *shared = &g_array_index(palettes, SharedPalette, 0);
    while (shared->entry != entry)
        shared++;
    return &shared->palette;
}

/* The one that the entry names, or the one made from the same file, or the only one. */
static bool choose_palette(GArray *palettes, const AssetEntry *entry, SharedPalette **chosen,
                           GError **error) {
    for (unsigned i = 0; i < palettes->len; i++) {
        *chosen = &g_array_index(palettes, SharedPalette, i);
        if (entry->palette ? strcmp(entry->palette, (*chosen)->entry->name) == 0
                           : strcmp(entry->source, (*chosen)->entry->source) == 0)
            return true;
    }
    if (entry->palette)
        return fail(error, "%s: no palette among the assets has the name %s", entry->source,
                    entry->palette);
    return palettes->len < 2 ||
           fail(error, "%s: is not indexed, and there are %u palettes; name its \"palette\"",
                entry->source, palettes->len);
}

static bool map_pens(SharedPalette *shared, const AssetEntry *entry, const Bitmap *bitmap,
                     uint8_t pen_map[PENS], GError **error) {
    for (unsigned pen = 0; pen < PENS; pen++) {
        if (!(bitmap->palette.taken >> pen & 1))
            continue;
        uint16_t colour = bitmap->palette.colours[pen];
        pen_map[pen] = (uint8_t)palette_admit(&shared->palette, colour, !bitmap->has_clear);
        if (pen_map[pen] == PENS)
            return fail(error,
                        "%s: the palette %s has no pen%s for the colour #%03X; change the colour, "
                        "or list this file as a palette too",
                        entry->source, shared->entry->name,
                        bitmap->has_clear ? " from 1 to 15" : "", colour);
    }
    return true;
}

bool sharing_read_sprite(GArray *palettes, const AssetEntry *entry, Bitmap *bitmap,
                         uint8_t pen_map[PENS], GError **error) {
    for (unsigned pen = 0; pen < PENS; pen++)
        pen_map[pen] = (uint8_t)pen;
    if (!bitmap_read(bitmap, entry->source, entry->bits, error))
        return false;
    if (bitmap->palette.is_indexed)
        return !entry->palette ||
               fail(error, "%s: is indexed, so it keeps its pens; leave \"palette\" out",
                    entry->source);
    SharedPalette *shared = NULL;
    return choose_palette(palettes, entry, &shared, error) &&
           (!shared || map_pens(shared, entry, bitmap, pen_map, error));
}
