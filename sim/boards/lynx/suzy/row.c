/* Turns a source line into a row.
 *
 * The unpacker writes a byte for each pixel, eight at a time, and lets the next source pixel
 * overwrite the surplus. The bytes are then packed into chunks, with pixel i in bits 4i up. */
#include "sim/boards/lynx/suzy/row.h"

#include <glib.h>

enum { HEADER_BITS = 5, HEADER_LITERAL = 0x10, HEADER_COUNT = 0x0F };

/* The bits that one fetch is sure to give, and the pixels in them at any depth. */
enum { FETCH_BITS = 57, FETCH_PIXELS = FETCH_BITS / 4 };

/* One store's worth of pixels. */
enum { SPLASH = 8 };

/* Places are in 256ths of a pixel, from the start of the first chunk. */
typedef struct {
    const uint8_t *data;
    unsigned bit, bits; /* the next to read, and how many can be: a line's last bit is lost */
    unsigned depth;
    const uint8_t *palette;
    int size;
    bool wraps;     /* whether the 16-bit size accumulator can overflow */
    unsigned phase; /* the accumulator, if it can */
    int at;
    int edge; /* the row ends when it gets here, a whole pixel past the screen */
    unsigned packets, pixels;
    uint8_t *pens;
} Unpacker;

static inline uint64_t fetch_bits(const Unpacker *unpacker) {
    return GUINT64_FROM_BE(chunk_load(unpacker->data + unpacker->bit / 8)) << unpacker->bit % 8;
}

static inline bool past_edge(const Unpacker *unpacker) { return unpacker->at >= unpacker->edge; }

/* How many of `count` source pixels are used before the row ends. */
static inline unsigned until_edge(const Unpacker *unpacker, unsigned count) {
    if (unpacker->at + (int)count * unpacker->size < unpacker->edge)
        return count;
    return (unsigned)((unpacker->edge - unpacker->at - 1) / unpacker->size + 1);
}

/* Reads one index and draws it `count` times, at any size. */
static inline void unpack_repeat(Unpacker *unpacker, unsigned count) {
    uint64_t pens = BYTES(unpacker->palette[fetch_bits(unpacker) >> (64 - unpacker->depth)]);
    int from = MAX(unpacker->at, 0) >> 8;
    unpacker->bit += unpacker->depth;
    if (G_LIKELY(!unpacker->wraps)) {
        count = until_edge(unpacker, count);
        unpacker->at += (int)count * unpacker->size;
        unpacker->pixels += count;
    } else {
        for (; count > 0 && !past_edge(unpacker); count--, unpacker->pixels++) {
            unpacker->phase += (unsigned)unpacker->size;
            unpacker->at += (int)(unpacker->phase & 0xFF00);
            unpacker->phase &= 0xFF;
        }
    }
    int to = MIN(unpacker->at, unpacker->edge) >> 8;
    do {
        chunk_store(unpacker->pens + from, pens);
        chunk_store(unpacker->pens + from + SPLASH, pens);
        from += 2 * SPLASH;
    } while (from < to);
}

/* Reads `count` indices, each no wider than a splash. Those before the screen are only counted. */
static inline void unpack_narrow(Unpacker *unpacker, unsigned count) {
    unsigned depth = unpacker->depth;
    count = until_edge(unpacker, count);
    unpacker->pixels += count;
    if (unpacker->at < 0) {
        unsigned hidden = MIN(count, (unsigned)(-unpacker->at / unpacker->size));
        unpacker->at += (int)hidden * unpacker->size;
        unpacker->bit += hidden * depth;
        count -= hidden;
    }
    while (count > 0) {
        uint64_t bits = fetch_bits(unpacker);
        unsigned some = MIN(count, FETCH_PIXELS);
        count -= some;
        unpacker->bit += some * depth;
        for (; some > 0; some--, unpacker->at += unpacker->size) {
            bits = bits << depth | bits >> (-depth & 63);
            chunk_store(unpacker->pens + (unpacker->at >> 8),
                        BYTES(unpacker->palette[bits & ((1U << depth) - 1)]));
        }
    }
}

/* Reads the next packet's header, or gives 0 at the end of the line. */
static inline unsigned next_header(Unpacker *unpacker) {
    if (past_edge(unpacker) || unpacker->bit + HEADER_BITS + unpacker->depth > unpacker->bits)
        return 0;
    unsigned header = (unsigned)(fetch_bits(unpacker) >> (64 - HEADER_BITS));
    unpacker->bit += HEADER_BITS;
    unpacker->packets += header != 0;
    return header;
}

/* A literal line is like one literal packet with no header and no end. */
static inline void unpack(Unpacker *unpacker, bool literal) {
    bool narrow = !unpacker->wraps && unpacker->size > 0 && unpacker->size <= SPLASH << 8;
    unsigned header = literal ? HEADER_LITERAL : next_header(unpacker);
    for (; header != 0; header = literal ? 0 : next_header(unpacker)) {
        unsigned count = (header & HEADER_COUNT) + 1;
        unsigned left = unpacker->bits - unpacker->bit;
        unsigned indices = header & HEADER_LITERAL ? count : 1;
        if (literal || indices * unpacker->depth > left)
            indices = unpacker->depth == 3 ? left / 3 : left >> unpacker->depth / 2;
        if (header & HEADER_LITERAL && narrow) {
            unpack_narrow(unpacker, indices);
            continue;
        }
        for (; indices > 0 && !past_edge(unpacker); indices--)
            unpack_repeat(unpacker, header & HEADER_LITERAL ? 1 : count);
    }
}

/* Eight pens, from a nibble each to a byte each and back. */
static inline void spread(uint8_t *pens, uint32_t nibbles) {
    uint64_t bytes = (nibbles | (uint64_t)nibbles << 16) & UINT64_C(0x0000FFFF0000FFFF);
    bytes = (bytes | bytes << 8) & UINT64_C(0x00FF00FF00FF00FF);
    chunk_store(pens, GUINT64_TO_LE((bytes | bytes << 4) & BYTES(15)));
}

static inline uint64_t gather(const uint8_t *pens) {
    uint64_t bytes = GUINT64_FROM_LE(chunk_load(pens));
    bytes = (bytes | bytes >> 4) & UINT64_C(0x00FF00FF00FF00FF);
    bytes = (bytes | bytes >> 8) & UINT64_C(0x0000FFFF0000FFFF);
    return (uint32_t)(bytes | bytes >> 16);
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

static inline unsigned sum_bytes(uint64_t bytes) { return (unsigned)(bytes * BYTES(1) >> 56); }

/* Left pixels go in high nibbles and low addresses. */
static inline uint64_t as_in_memory(uint64_t chunk, unsigned mode) {
    return mode & MODE_LEFTWARD ? GUINT64_TO_BE(chunk) : GUINT64_TO_LE(chunk_swap_nibbles(chunk));
}

/* A background writes without reading, unless it has a shadow in the group to preserve. */
static inline void count_collisions(RowCounts *counts, unsigned type, uint64_t used,
                                    uint64_t collide) {
    unsigned merged = groups_in(collide);
    if (type == TYPE_BACKGROUND)
        merged &= groups_in(used & ~collide);
    counts->merged_groups += group_count(merged);
    counts->plain_groups += group_count(groups_in(used) & ~merged);
}

/* Applies the sprite's type to the pixels in `used`. */
static inline PixelChunk make_chunk(uint64_t pens, uint64_t used, unsigned mode,
                                    RowCounts *counts) {
    unsigned type = mode & MODE_TYPE;
    uint64_t solid = BACKGROUNDS >> type & 1 ? used : used & other_than(pens, 0);
    uint64_t drawn = BOUNDARIES >> type & 1 ? solid & other_than(pens, 15) : solid;
    PixelChunk chunk = {.keep = UINT64_MAX, .flip = as_in_memory(pens & drawn, mode)};
    uint64_t merged = (type == TYPE_XOR ? drawn | drawn >> 4 : drawn ^ drawn >> 4) & BYTES(1);
    counts->merged_bytes += sum_bytes(merged);
    counts->last_merged_bytes = sum_bytes(used >> 32 ? merged >> 32 : merged);
    counts->drawn += sum_bytes((drawn & BYTES(1)) + (drawn >> 4 & BYTES(1)));
    if (type != TYPE_XOR)
        chunk.keep = ~as_in_memory(drawn, mode);
    if (mode & MODE_COLLIDES) {
        uint64_t collide = SHADOWS >> type & 1 ? solid & other_than(pens, 14) : solid;
        count_collisions(counts, type, used, collide);
        chunk.collide = as_in_memory(collide, mode);
    }
    return chunk;
}

static inline void make_chunks(DrawnRow *row, RowStyle style, const uint8_t *pens,
                               RowCounts *counts) {
    unsigned end = style.lead + counts->visible;
    unsigned count = counts->visible ? (end + CHUNK_PIXELS - 1) / CHUNK_PIXELS : 0;
    unsigned mode = style.mode;
    uint64_t used = UINT64_MAX << 4 * style.lead;
    for (unsigned i = 0; i < count; i++, pens += CHUNK_PIXELS) {
        if (i == count - 1)
            used &= UINT64_MAX >> 4 * (count * CHUNK_PIXELS - end);
        row->chunks[i] = make_chunk(gather(pens) | gather(pens + 8) << 32, used, mode, counts);
        used = UINT64_MAX;
    }
    row->chunk_count = (uint8_t)count;
}

/* A row whose record is too long to keep is made to match nothing. */
static inline void keep_source(DrawnRow *row, const uint8_t *record, unsigned size) {
    if (size > sizeof row->source) {
        row->most_room = 0;
        return;
    }
    row->source_size = (uint8_t)size;
    chunk_store(row->source, chunk_load(record));
    if (size > CHUNK_BYTES)
        memcpy(row->source, record, (size + CHUNK_BYTES - 1) / CHUNK_BYTES * (size_t)CHUNK_BYTES);
}

void row_build(DrawnRow *row, RowStyle style, unsigned room, const uint8_t *record) {
    uint8_t palette[16];
    spread(palette, (uint32_t)style.palette);
    spread(palette + 8, (uint32_t)(style.palette >> 32));
    uint8_t pens[SPLASH + (ROW_CHUNKS + 1) * CHUNK_PIXELS];
    int origin = style.lead - style.hidden;
    bool wraps = style.phase > 0xFF || style.size > 0xFF00;
    Unpacker unpacker = {
        .data = record + 1,
        .bits = (record[0] - 1U) * 8 - 1,
        .depth = (style.mode >> 6) + 1U,
        .palette = palette,
        .size = style.size,
        .wraps = wraps,
        .phase = style.phase,
        .at = origin * 256 + (wraps ? 0 : style.phase),
        .edge = (style.lead + (int)room + 1) * 256,
        .pens = pens + SPLASH,
    };
    chunk_store(unpacker.pens, 0);
    unpack(&unpacker, style.mode & MODE_LITERAL);

    bool clipped = past_edge(&unpacker);
    int end = MIN(unpacker.at >> 8, style.lead + (int)room);
    memset(unpacker.pens + MAX(end, 0), 0, CHUNK_PIXELS);
    unsigned made = (unsigned)(end - origin);
    unsigned visible = made > style.hidden ? made - style.hidden : 0;
    RowCounts counts = {
        .depth = unpacker.depth,
        .packed = !(style.mode & MODE_LITERAL),
        .collides = style.mode & MODE_COLLIDES,
        .clipped = clipped,
        .bytes = clipped ? (unpacker.bit + 7) / 8 : record[0] - 1U,
        .packets = unpacker.packets,
        .pixels = unpacker.pixels,
        .hidden = made - visible,
        .visible = visible,
        .odd_start = visible && style.lead % 2,
    };
    row->palette = style.palette;
    row->shape = row_style_shape(style);
    row->least_room = (uint8_t)visible;
    row->most_room = clipped ? (uint8_t)room : ROW_PIXELS;
    keep_source(row, record, 1 + counts.bytes);
    make_chunks(row, style, unpacker.pens, &counts);
    row->work = timing_row(&counts);
    row->tally = counts.drawn + (visible ? ROW_SEEN : 0);
}
