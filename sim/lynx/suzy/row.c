/* Turns a source line into a row.
 *
 * The unpacker notes only where the pen changes, and by what, so a run costs the same at any width.
 * A running XOR then fills in 16 pixels at a time. Here pixel i of a chunk is in bits 4i up. */
#include "sim/lynx/suzy/row.h"

#include "sim/lynx/suzy/timing.h"

#include <glib.h>

enum { HEADER_BITS = 5, HEADER_LITERAL = 0x10, HEADER_COUNT = 0x0F };

/* The bits that one fetch is sure to give, and the pixels in them at any depth. */
enum { FETCH_BITS = 57, FETCH_PIXELS = FETCH_BITS / 4 };

typedef struct {
    const uint8_t *data;
    unsigned bit, bits; /* the next to read, and how many can be: a line's last bit is lost */
    unsigned depth;
    uint64_t palette;
    unsigned size, phase;
    int start, at, edge; /* the first visible pixel, the next one, and the first past the screen */
    unsigned pen;
    unsigned packets, pixels;
    uint64_t *changes;
} Unpacker;

static inline uint64_t fetch(const Unpacker *unpacker) {
    return GUINT64_FROM_BE(chunk_load(unpacker->data + unpacker->bit / 8)) << unpacker->bit % 8;
}

static inline bool past_edge(const Unpacker *unpacker) { return unpacker->at > unpacker->edge; }

/* Takes the pen for the index in the top bits of `bits`. */
static inline void change_pen(Unpacker *unpacker, uint64_t bits) {
    unsigned pen = unpacker->palette >> 4 * (bits >> (64 - unpacker->depth)) & 15;
    unsigned at = (unsigned)MAX(unpacker->at, unpacker->start);
    unpacker->changes[at / CHUNK_PIXELS] ^= (uint64_t)(pen ^ unpacker->pen)
                                            << at % CHUNK_PIXELS * 4;
    unpacker->pen = pen;
}

/* Passes one source pixel. The accumulator has 16 bits. */
static inline void advance(Unpacker *unpacker) {
    unsigned sum = (uint16_t)(unpacker->phase + unpacker->size);
    unpacker->at += (int)(sum >> 8);
    unpacker->phase = sum & 0xFF;
    unpacker->pixels++;
}

static inline void unpack_literal(Unpacker *unpacker, unsigned count) {
    while (count > 0 && !past_edge(unpacker)) {
        uint64_t bits = fetch(unpacker);
        unsigned before = unpacker->pixels;
        unsigned until = before + MIN(count, FETCH_PIXELS);
        do {
            change_pen(unpacker, bits);
            advance(unpacker);
            bits <<= unpacker->depth;
        } while (unpacker->pixels < until && !past_edge(unpacker));
        count -= unpacker->pixels - before;
        unpacker->bit += (unpacker->pixels - before) * unpacker->depth;
    }
}

static inline void unpack_repeat(Unpacker *unpacker, unsigned count) {
    change_pen(unpacker, fetch(unpacker));
    unpacker->bit += unpacker->depth;
    unsigned sum = unpacker->phase + count * unpacker->size;
    bool may_wrap = (unpacker->phase | 0xFF) + unpacker->size > UINT16_MAX;
    if (may_wrap || unpacker->at + (int)(sum >> 8) > unpacker->edge) {
        for (; count > 0 && !past_edge(unpacker); count--)
            advance(unpacker);
        return;
    }
    unpacker->at += (int)(sum >> 8);
    unpacker->phase = sum & 0xFF;
    unpacker->pixels += count;
}

/* Reads the next packet's header, or gives 0 at the end of the line. */
static inline unsigned next_header(Unpacker *unpacker) {
    if (past_edge(unpacker) || unpacker->bit + HEADER_BITS + unpacker->depth > unpacker->bits)
        return 0;
    unsigned header = (unsigned)(fetch(unpacker) >> (64 - HEADER_BITS));
    unpacker->bit += HEADER_BITS;
    unpacker->packets += header != 0;
    return header;
}

/* A literal line is like one literal packet with no header and no end. */
static inline void unpack(Unpacker *unpacker, bool literal) {
    unsigned header = literal ? HEADER_LITERAL : next_header(unpacker);
    while (header != 0) {
        unsigned count = literal ? unpacker->bits : (header & HEADER_COUNT) + 1;
        if (header & HEADER_LITERAL) {
            unsigned left = unpacker->bits - unpacker->bit;
            unpack_literal(unpacker,
                           count * unpacker->depth <= left ? count : left / unpacker->depth);
        } else {
            unpack_repeat(unpacker, count);
        }
        header = literal ? 0 : next_header(unpacker);
    }
}

/* Sets of types, a bit for each. */
enum {
    BACKGROUNDS = 1 << TYPE_BACKGROUND | 1 << TYPE_BACKGROUND_NO_COLLISION,
    BOUNDARIES = 1 << TYPE_BOUNDARY_SHADOW | 1 << TYPE_BOUNDARY,
    SHADOWS = 1 << TYPE_BACKGROUND | 1 << TYPE_BOUNDARY_SHADOW | 1 << TYPE_XOR | 1 << TYPE_SHADOW,
};

/* A mask of the pixels that are not `pen`. */
static inline uint64_t other_than(uint64_t pens, unsigned pen) {
    uint64_t bits = pens ^ NIBBLES(pen);
    bits |= bits >> 2;
    return ((bits | bits >> 1) & NIBBLES(1)) * 15;
}

/* Bit 0 and bit 1 say whether the chunk's first and second group have a pixel in the mask. */
static inline unsigned groups_in(uint64_t mask) {
    return ((uint32_t)mask != 0 ? 1U : 0U) | (mask >> 32 != 0 ? 2U : 0U);
}

static inline unsigned group_count(unsigned groups) { return groups - groups / 2; }

static inline unsigned bytes_in(uint64_t mask) {
    return (unsigned)(((mask | mask >> 4) & BYTES(1)) * BYTES(1) >> 56);
}

/* Left pixels go in high nibbles and low addresses. */
static inline uint64_t as_in_memory(uint64_t chunk, unsigned mode) {
    return mode & MODE_LEFTWARD ? GUINT64_TO_BE(chunk) : GUINT64_TO_LE(chunk_swap_nibbles(chunk));
}

/* A background writes without reading, unless it has a shadow in the group to preserve. */
static inline void count_collisions(RowCounts *counts, unsigned type, uint64_t used, uint64_t solid,
                                    uint64_t collide) {
    unsigned merged = groups_in(collide);
    if (type == TYPE_BACKGROUND)
        merged &= groups_in(used & ~collide);
    counts->merged_groups += group_count(merged);
    counts->plain_groups += group_count(groups_in(solid) & ~merged);
    counts->idle_groups += group_count(groups_in(used) & ~groups_in(solid));
}

/* Applies the sprite's type to the pixels in `used`. */
static inline Chunk make_chunk(uint64_t pens, uint64_t used, unsigned mode, RowCounts *counts) {
    unsigned type = mode & MODE_TYPE;
    uint64_t solid = BACKGROUNDS >> type & 1 ? used : used & other_than(pens, 0);
    uint64_t drawn = BOUNDARIES >> type & 1 ? solid & other_than(pens, 15) : solid;
    Chunk chunk = {.keep = UINT64_MAX, .flip = as_in_memory(pens & drawn, mode)};
    counts->mixed_groups += group_count(groups_in(drawn) & groups_in(used & ~drawn));
    if (type == TYPE_XOR)
        counts->xor_bytes += bytes_in(drawn);
    else
        chunk.keep = ~as_in_memory(drawn, mode);
    if (mode & MODE_COLLIDES) {
        uint64_t collide = SHADOWS >> type & 1 ? solid & other_than(pens, 14) : solid;
        count_collisions(counts, type, used, solid, collide);
        chunk.collide = as_in_memory(collide, mode);
    }
    return chunk;
}

static inline void make_chunks(Row *row, const uint64_t *changes, RowCounts *counts) {
    unsigned end = row->style.lead + counts->visible;
    unsigned count = counts->visible ? (end + CHUNK_PIXELS - 1) / CHUNK_PIXELS : 0;
    unsigned mode = row->style.mode;
    uint64_t used = UINT64_MAX << 4 * row->style.lead;
    uint64_t pens = 0;
    for (unsigned i = 0; i < count; i++) {
        pens = changes[i] ^ pens >> 60;
        pens ^= pens << 4;
        pens ^= pens << 8;
        pens ^= pens << 16;
        pens ^= pens << 32;
        if (i == count - 1)
            used &= UINT64_MAX >> 4 * (count * CHUNK_PIXELS - end);
        row->chunks[i] = make_chunk(pens, used, mode, counts);
        used = UINT64_MAX;
    }
    row->chunk_count = (uint8_t)count;
}

/* A record too long to keep is left out, so that the row matches nothing. */
static inline void keep_source(Row *row, const uint8_t *record, unsigned size) {
    if (size > sizeof row->source) {
        row->source[0] = row->source_size = 0;
        return;
    }
    row->source_size = (uint8_t)size;
    chunk_store(row->source, chunk_load(record));
    if (size > CHUNK_BYTES)
        memcpy(row->source, record, (size + CHUNK_BYTES - 1) / CHUNK_BYTES * (size_t)CHUNK_BYTES);
}

void row_build(Row *row, RowStyle style, unsigned room, const uint8_t *record) {
    uint64_t changes[ROW_CHUNKS] = {0};
    Unpacker unpacker = {
        .data = record + 1,
        .bits = (record[0] - 1U) * 8 - 1,
        .depth = (style.mode >> 6) + 1U,
        .palette = style.palette,
        .size = style.size,
        .phase = style.phase,
        .start = style.lead,
        .at = style.lead - style.hidden,
        .edge = style.lead + (int)room,
        .changes = changes,
    };
    unpack(&unpacker, style.mode & MODE_LITERAL);

    bool clipped = past_edge(&unpacker);
    unsigned made = (unsigned)(MIN(unpacker.at, unpacker.edge) - style.lead + style.hidden);
    unsigned visible = made > style.hidden ? made - style.hidden : 0;
    RowCounts counts = {
        .depth = unpacker.depth,
        .packed = !(style.mode & MODE_LITERAL),
        .collides = style.mode & MODE_COLLIDES,
        .bytes = clipped ? (unpacker.bit + 7) / 8 : record[0] - 1U,
        .packets = unpacker.packets,
        .pixels = unpacker.pixels,
        .hidden = made - visible,
        .visible = visible,
        .odd_start = visible && style.lead % 2,
        .odd_end = visible && (style.lead + visible) % 2,
    };
    row->style = style;
    row->least_room = (uint8_t)visible;
    row->most_room = clipped ? (uint8_t)room : ROW_PIXELS;
    keep_source(row, record, 1 + counts.bytes);
    make_chunks(row, changes, &counts);
    row->work = timing_row(&counts);
}
