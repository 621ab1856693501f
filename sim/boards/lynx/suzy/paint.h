/* Puts a row into the video and collision buffers. Inline, as this is the engine's inner loop. */
#ifndef QPROF_SUZY_PAINT_H
#define QPROF_SUZY_PAINT_H

#include "sim/boards/lynx/suzy/row.h"

#include <stddef.h>

/* Where some copies of a row go: the first chunk of the first, and the steps to the others. */
typedef struct {
    uint8_t *start;
    ptrdiff_t chunk_step, row_step;
    unsigned rows;
} Target;

static inline void paint_video(Target target, const DrawnRow *row) {
    const PixelChunk *end = row->chunks + row->chunk_count;
    ptrdiff_t column = 0;
    for (const PixelChunk *chunk = row->chunks; chunk < end; chunk++, column += target.chunk_step) {
        uint64_t keep = chunk->keep;
        uint64_t flip = chunk->flip;
        ptrdiff_t at = column;
        for (unsigned i = target.rows; i > 0; i--, at += target.row_step)
            chunk_store(target.start + at, (chunk_load(target.start + at) & keep) ^ flip);
    }
}

static inline bool any_nibble_above(uint64_t chunk, unsigned value) {
    uint64_t low = (chunk & BYTES(15)) + BYTES(15 - value);
    uint64_t high = (chunk >> 4 & BYTES(15)) + BYTES(15 - value);
    return (low | high) & BYTES(16);
}

/* Returns the highest number overwritten, or `highest` if that is more. */
static inline unsigned paint_collisions(Target target, const DrawnRow *row, unsigned number,
                                        unsigned highest) {
    const PixelChunk *end = row->chunks + row->chunk_count;
    ptrdiff_t column = 0;
    for (const PixelChunk *chunk = row->chunks; chunk < end; chunk++, column += target.chunk_step) {
        uint64_t mask = chunk->collide;
        ptrdiff_t at = column;
        for (unsigned i = target.rows; i > 0; i--, at += target.row_step) {
            uint64_t cells = chunk_load(target.start + at);
            while (any_nibble_above(cells & mask, highest))
                highest++;
            chunk_store(target.start + at, cells ^ ((cells ^ NIBBLES(number)) & mask));
        }
    }
    return highest;
}

#endif
