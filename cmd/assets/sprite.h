/* Pens as Suzy's sprite data. */
#ifndef QPROF_ASSETS_SPRITE_H
#define QPROF_ASSETS_SPRITE_H

#include "cmd/assets/bitmap.h"

typedef struct {
    unsigned width, height; /* of a frame; they divide the bitmap's */
    unsigned bits;
    bool literal;
} SpriteFormat;

/* Appends one frame, counted along the rows, with its origin at the top left. False if a line
 * takes more bytes than Suzy can count. */
bool sprite_append(GByteArray *data, const Bitmap *bitmap, const SpriteFormat *format,
                   unsigned frame);

#endif
