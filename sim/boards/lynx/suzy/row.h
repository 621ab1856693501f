/* One row of a sprite, unpacked, scaled and clipped, in a form that is quick to paint. */
#ifndef QPROF_SUZY_ROW_H
#define QPROF_SUZY_ROW_H

#include "sim/boards/lynx/suzy/timing.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { ROW_PIXELS = 160, ROW_BYTES = 80, BUFFER_ROWS = 102 };

/* A row is held in chunks of 16 pixels, in the order drawn. */
enum { CHUNK_PIXELS = 16, CHUNK_BYTES = 8, ROW_CHUNKS = 11 };

/* The longest record, and how far it may be read. */
enum { RECORD_BYTES = 255, RECORD_REACH = RECORD_BYTES + CHUNK_BYTES };

/* The type and the depth are where SPRCTL0 has them. */
enum {
    MODE_TYPE = 0x07,
    MODE_LITERAL = 0x08,
    MODE_COLLIDES = 0x10,
    MODE_LEFTWARD = 0x20,
    MODE_DEPTH = 0xC0,
};

enum {
    TYPE_BACKGROUND,
    TYPE_BACKGROUND_NO_COLLISION,
    TYPE_BOUNDARY_SHADOW,
    TYPE_BOUNDARY,
    TYPE_NORMAL,
    TYPE_NO_COLLISION,
    TYPE_XOR,
    TYPE_SHADOW,
};

/* Everything that shapes a row, but for its source and the distance to the far edge. */
typedef struct {
    uint64_t palette;
    uint16_t size;   /* HSIZE */
    uint16_t phase;  /* what the size accumulator starts at */
    uint16_t hidden; /* pixels before the near edge of the screen */
    uint8_t mode;
    uint8_t lead; /* unused pixels at the start of the first chunk */
} RowStyle;

#define ROW_SEEN (UINT64_C(1) << 40)

/* Each member is laid out as in the Lynx's memory. */
typedef struct {
    uint64_t keep, flip; /* video becomes (video & keep) ^ flip */
    uint64_t collide;    /* the cells of the collision buffer to write */
} PixelChunk;

typedef struct {
    uint64_t palette, shape;
    Work work;
    uint64_t tally; /* the pixels that it writes, and ROW_SEEN if any falls on the screen */
    uint8_t least_room, most_room; /* the distances to the far edge for which the row holds */
    uint8_t chunk_count;           /* 0 if no pixel is on the screen */
    uint8_t source_size;
    uint8_t source[11 * CHUNK_BYTES]; /* as much of the record as was used */
    PixelChunk chunks[ROW_CHUNKS];
} DrawnRow;

static inline uint64_t chunk_load(const uint8_t *bytes) {
    uint64_t chunk;
    memcpy(&chunk, bytes, sizeof chunk);
    return chunk;
}

static inline void chunk_store(uint8_t *bytes, uint64_t chunk) {
    memcpy(bytes, &chunk, sizeof chunk);
}

/* A nibble or a byte, repeated to fill a chunk. */
#define NIBBLES(value) (UINT64_C(0x1111111111111111) * (value))
#define BYTES(value) (UINT64_C(0x0101010101010101) * (value))

static inline uint64_t chunk_swap_nibbles(uint64_t chunk) {
    return (chunk & BYTES(0x0F)) << 4 | (chunk >> 4 & BYTES(0x0F));
}

/* Builds the row for a record of 2 or more bytes, with `room` pixels (1 to 160) from the first
 * visible one to the far edge. */
void row_build(DrawnRow *row, RowStyle style, unsigned room, const uint8_t *record);

/* All of a style but the palette, in one word. */
static inline uint64_t row_style_shape(RowStyle style) {
    return style.size | (uint64_t)style.phase << 16 | (uint64_t)style.hidden << 32 |
           (uint64_t)style.mode << 48 | (uint64_t)style.lead << 56;
}

static inline bool row_has_style(const DrawnRow *row, uint64_t palette, uint64_t shape) {
    return row->palette == palette && row->shape == shape;
}

/* Whether row_build() would give the row that is already there. A zeroed row matches nothing. */
static inline bool row_matches(const DrawnRow *row, uint64_t palette, uint64_t shape, unsigned room,
                               const uint8_t *record) {
    if (!row_has_style(row, palette, shape) || room < row->least_room || room > row->most_room)
        return false;
    uint64_t difference = chunk_load(row->source) ^ chunk_load(record);
    for (unsigned i = CHUNK_BYTES; i < row->source_size; i += CHUNK_BYTES)
        difference |= chunk_load(row->source + i) ^ chunk_load(record + i);
    return difference == 0;
}

#endif
