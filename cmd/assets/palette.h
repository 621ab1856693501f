/* Mikey's sixteen pens, and finding pens for a picture's colours. */
#ifndef QPROF_ASSETS_PALETTE_H
#define QPROF_ASSETS_PALETTE_H

#include "sim/error.h"

#include <stdint.h>

enum { PENS = 16 };

typedef struct {
    uint16_t colours[PENS]; /* 0xRGB */
    unsigned taken;         /* a bit for each pen that has a colour */
    bool is_indexed;        /* its file numbers the pens, so it takes no more colours */
} Palette;

/* The nearest colour that a Lynx can show. */
uint16_t palette_colour(uint8_t red, uint8_t green, uint8_t blue);

/* Finds a colour's pen, or gives it a free one. Pen 0 comes last, as a sprite may not draw it, and
 * only if `takes_zero`. Returns PENS if there is none. */
unsigned palette_admit(Palette *palette, uint16_t colour, bool takes_zero);

/* As Mikey holds it: the greens, then the blues and reds. */
GByteArray *palette_encode(const Palette *palette);

#endif
