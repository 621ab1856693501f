/* An indexed PNG, as pens. */
#ifndef QPROF_ASSETS_BITMAP_H
#define QPROF_ASSETS_BITMAP_H

#include "sim/error.h"

#include <stdint.h>

enum { PENS = 16, PALETTE_BYTES = 2 * PENS };

typedef struct {
    unsigned width, height;
    uint8_t *pens;                  /* a byte for each pixel, row by row; free with g_free() */
    uint8_t palette[PALETTE_BYTES]; /* as Mikey holds it: the greens, then the blues and reds */
} Bitmap;

/* A pixel's pen is its index, or 0 if its colour is wholly transparent. Refuses a pen that needs
 * more than `bits`. */
bool bitmap_read(Bitmap *bitmap, const char *path, unsigned bits, GError **error);

#endif
