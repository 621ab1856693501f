/* A PNG, as pens. */
#ifndef QPROF_ASSETS_BITMAP_H
#define QPROF_ASSETS_BITMAP_H

#include "cmd/assets/palette.h"

typedef struct {
    unsigned width, height;
    uint8_t *pens; /* a byte for each pixel, row by row */
    Palette palette;
    bool has_clear; /* it is not indexed, and has transparent pixels */
} Bitmap;

/* A transparent pixel has pen 0. Any other has its index or, if the file has no palette, the number
 * of its colour in order of appearance: from 1, or from 0 if that is the only way to fit. Refuses
 * a pen that needs more than `bits`. Call bitmap_deinit() whatever the result. */
bool bitmap_read(Bitmap *bitmap, const char *path, unsigned bits, GError **error);
void bitmap_deinit(Bitmap *bitmap);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bitmap, bitmap_deinit)

#endif
