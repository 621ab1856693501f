/* Finds one of Mikey's sixteen pens for a colour. */
#include "cmd/assets/palette.h"

static unsigned to_nibble(uint8_t level) { return (level + 8U) / 17; }

uint16_t palette_colour(uint8_t red, uint8_t green, uint8_t blue) {
    return (uint16_t)(to_nibble(red) << 8 | to_nibble(green) << 4 | to_nibble(blue));
}

unsigned palette_admit(Palette *palette, uint16_t colour, bool takes_zero) {
    unsigned free_pen = PENS;
    for (unsigned i = 1; i < PENS + (unsigned)takes_zero; i++) {
        unsigned pen = i % PENS;
        bool is_taken = palette->taken >> pen & 1;
        if (is_taken && palette->colours[pen] == colour)
            return pen;
        if (!is_taken && free_pen == PENS && !palette->is_indexed)
            free_pen = pen;
    }
    if (free_pen < PENS) {
        palette->colours[free_pen] = colour;
        palette->taken |= 1U << free_pen;
    }
    return free_pen;
}

GByteArray *palette_encode(const Palette *palette) {
    uint8_t bytes[2 * PENS];
    for (unsigned pen = 0; pen < PENS; pen++) {
        unsigned colour = palette->colours[pen];
        bytes[pen] = colour >> 4 & 0xF;
        bytes[PENS + pen] = (uint8_t)(colour << 4 | colour >> 8);
    }
    return g_byte_array_append(g_byte_array_new(), bytes, sizeof bytes);
}
