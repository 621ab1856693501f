/* The Lynx shows one palette at a time, so pictures that have none of their own take their pens
 * from a palette among the assets, and fill its free pens with the colours that it lacks. */
#ifndef QPROF_ASSETS_SHARING_H
#define QPROF_ASSETS_SHARING_H

#include "cmd/assets/bitmap.h"
#include "cmd/assets/entry.h"

typedef struct {
    const AssetEntry *entry;
    Palette palette;
} SharedPalette;

/* Appends a palette entry to an array of SharedPalette. */
bool sharing_add_palette(GArray *palettes, const AssetEntry *entry, GError **error);

/* The palette that a palette entry has become. */
const Palette *sharing_find_palette(const GArray *palettes, const AssetEntry *entry);

/* Reads a sprite entry's picture, and gives the pen on the screen for each of its pens. */
bool sharing_read_sprite(GArray *palettes, const AssetEntry *entry, Bitmap *bitmap,
                         uint8_t pen_map[PENS], GError **error);

#endif
