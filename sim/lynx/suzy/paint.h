/* Puts a row into the video and collision buffers. Inline, as this is the engine's inner loop. */
#ifndef QPROF_SUZY_PAINT_H
#define QPROF_SUZY_PAINT_H

#include "sim/cpu/cpu.h"
#include "sim/lynx/suzy/row.h"

#include <glib.h>

/* Suzy's addresses wrap at 64 KiB. */
static inline uint64_t memory_load(const uint8_t *memory, uint16_t address) {
    if (G_LIKELY(address <= MEMORY_SIZE - CHUNK_BYTES))
        return chunk_load(memory + address);
    uint8_t bytes[CHUNK_BYTES];
    for (unsigned i = 0; i < CHUNK_BYTES; i++)
        bytes[i] = memory[(uint16_t)(address + i)];
    return chunk_load(bytes);
}

static inline void memory_store(uint8_t *memory, uint16_t address, uint64_t chunk) {
    if (G_LIKELY(address <= MEMORY_SIZE - CHUNK_BYTES)) {
        chunk_store(memory + address, chunk);
        return;
    }
    uint8_t bytes[CHUNK_BYTES];
    chunk_store(bytes, chunk);
    for (unsigned i = 0; i < CHUNK_BYTES; i++)
        memory[(uint16_t)(address + i)] = bytes[i];
}

/* The first chunk goes at `address`, and each other one `stride` further. */
static inline void paint_video(uint8_t *memory, uint16_t address, int stride, const Row *row) {
    const Chunk *end = row->chunks + row->chunk_count;
    for (const Chunk *chunk = row->chunks; chunk < end; chunk++) {
        memory_store(memory, address, (memory_load(memory, address) & chunk->keep) ^ chunk->flip);
        address = (uint16_t)(address + stride);
    }
}

static inline bool any_nibble_above(uint64_t chunk, unsigned value) {
    uint64_t low = (chunk & BYTES(15)) + BYTES(15 - value);
    uint64_t high = (chunk >> 4 & BYTES(15)) + BYTES(15 - value);
    return (low | high) & BYTES(16);
}

/* Returns the highest number overwritten, or `highest` if that is more. */
static inline uint8_t paint_collisions(uint8_t *memory, uint16_t address, int stride,
                                       const Row *row, unsigned number, uint8_t highest) {
    const Chunk *end = row->chunks + row->chunk_count;
    for (const Chunk *chunk = row->chunks; chunk < end; chunk++) {
        uint64_t cells = memory_load(memory, address);
        while (any_nibble_above(cells & chunk->collide, highest))
            highest++;
        memory_store(memory, address, cells ^ ((cells ^ NIBBLES(number)) & chunk->collide));
        address = (uint16_t)(address + stride);
    }
    return highest;
}

#endif
