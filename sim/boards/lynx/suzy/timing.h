/* How long Suzy takes to draw, in ticks. docs/accuracy.md says which figures were seen on a
 * console's bus, which are fitted to the times in drhelius/lynx-tests, and which are estimates. */
#ifndef QPROF_SUZY_TIMING_H
#define QPROF_SUZY_TIMING_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* An access to memory opens a row of the DRAM, and then moves bytes within it. The source is read
 * and the screen written four bytes at a time; four bytes of the screen are a group. */
enum { OPEN_TICKS = 2, BYTE_TICKS = 2, BATCH_BYTES = 4, GROUP_PIXELS = 8, PALETTE_BYTES = 8 };
#define ACCESS_TICKS(bytes) (OPEN_TICKS + BYTE_TICKS * (bytes))

/* A row reads its record's length, waits, reads its source, and makes a pixel every 2 ticks. */
enum {
    ROW_SOURCE_TICK = 32,
    ROW_PIXELS_TICK = 46,
    BUILD_TICKS = 2,
    PACKET_TICKS = 4,
    FLUSH_TICKS = 4, /* to give up on filling the last group */
    ROW_END_TICKS = 14,
    NEXT_LINE_TICKS = 4, /* more, after a line's last row */
    STRETCH_TICKS = 8,   /* more, after each row */
    TILT_TICKS = 18,
};

/* Mikey gets the bus 4 ticks after asking, or else when the access under way ends. Handing it over
 * and back takes 6 more. Steps are counted from 5 ticks early, so that the tick before a request
 * falls at the place in a step that the request disturbs. */
enum { EARLY_TICKS = 5, HANDOVER_TICKS = 6, WAKING_TICKS = 6 };

/* A step of the sprite engine, as the bus sees it. */
typedef struct {
    uint32_t ticks;
    uint8_t head;   /* where its second access starts, if it is a row */
    uint8_t primed; /* where its first write starts, if nothing is read in between; else 0 */
    uint8_t tail;   /* the ticks after its last access */
    uint8_t spare;  /* those in between that the bus is not needed for, up to 255 */
} Work;

/* Steps that read one byte, or none, and then think. */
#define THOUGHT(ticks) ((Work){ticks, 0, 0, (ticks)-ACCESS_TICKS(1), 0})
#define WORK_LIST_END ((Work){EARLY_TICKS, 0, 0, EARLY_TICKS, 0})
#define WORK_PASSED_LINE THOUGHT(4)  /* one that has left the screen */
#define WORK_UNUSED_LINE THOUGHT(20) /* one scaled to no rows */
#define WORK_CLIPPED_ROW THOUGHT(ROW_SOURCE_TICK + ROW_END_TICKS)
#define WORK_QUADRANT_END THOUGHT(56)
#define WORK_SPRITE_END THOUGHT(14)
#define WORK_LAST_SPRITE_END THOUGHT(18)

static inline Work timing_lengthen(Work work, unsigned ticks) {
    work.ticks += ticks;
    work.tail = (uint8_t)(work.tail + ticks);
    return work;
}

/* The three control bytes, then the words, then any palette. */
static inline Work timing_block(uint16_t address, unsigned words, bool skipped, bool palette) {
    enum { CONTROL_BYTES = 3, BEFORE_PALETTE = 4, AFTER_PALETTE = 8 };
    enum { WITHOUT_PALETTE = 22 };
    unsigned bytes = CONTROL_BYTES + 2 * words + (palette ? PALETTE_BYTES : 0);
    unsigned opens = 2U + palette + (address % 256U + bytes > 256);
    Work work = {.ticks = OPEN_TICKS * opens + BYTE_TICKS * bytes};
    if (palette)
        work.ticks += work.spare = BEFORE_PALETTE;
    return timing_lengthen(work, skipped ? 0 : palette ? AFTER_PALETTE : WITHOUT_PALETTE);
}

/* What went into a row. */
typedef struct {
    unsigned depth;
    bool packed, collides, clipped;
    unsigned bytes, packets, pixels; /* of the source, up to where the row ended */
    unsigned hidden, visible;        /* pixels made before the screen, and on it */
    unsigned drawn;                  /* ... and of those, the ones written */
    bool odd_start;                  /* whether the first byte is half used */
    unsigned merged_bytes;           /* of the screen, which are read before they are written */
    unsigned last_merged_bytes;      /* ... in the last group */
    unsigned plain_groups;           /* of the collision buffer: read, written or passed over, */
    unsigned merged_groups;          /* ... and both read and written */
} RowCounts;

static inline unsigned timing_transfer(unsigned bytes) {
    return OPEN_TICKS * ((bytes + BATCH_BYTES - 1) / BATCH_BYTES) + BYTE_TICKS * bytes;
}

/* When a row's first pixel is begun. */
static inline unsigned timing_first_pixel(const RowCounts *row) {
    return ROW_PIXELS_TICK + (row->depth == 4 && !row->packed ? BUILD_TICKS : 0);
}

/* When its last write would end if the bus were always free. A row that meets the far edge ends at
 * the first pixel beyond it. */
static inline unsigned timing_inside(const RowCounts *row) {
    enum { UNPACKER_END = 9 };
    unsigned span = row->odd_start + row->visible, last_bytes = (span - 1) / 2 % BATCH_BYTES + 1;
    unsigned last_write = span ? ACCESS_TICKS(last_bytes + row->last_merged_bytes) : 0;
    unsigned ending = row->clipped ? BUILD_TICKS : span % GROUP_PIXELS ? FLUSH_TICKS : 0;
    unsigned builder = BUILD_TICKS * (row->hidden + row->visible) + ending + last_write;
    unsigned unpacker = BUILD_TICKS * row->pixels + (row->clipped ? 0 : UNPACKER_END);
    if (row->depth == 2 && !row->packed)
        unpacker += row->pixels / 8;
    return timing_first_pixel(row) + PACKET_TICKS * row->packets + MAX(unpacker, builder);
}

/* When it would end if it only waited for the bus, given when its first group is ready. */
static inline unsigned timing_bus(const RowCounts *row, unsigned primed) {
    enum { START = 40, BYTES_TO_A_STUMBLE = 10, MOST_STUMBLES = 6, COLLISION_START = 9 };
    unsigned source =
        START + timing_transfer(row->bytes) + MIN(row->bytes / BYTES_TO_A_STUMBLE, MOST_STUMBLES);
    unsigned screen =
        timing_transfer((row->odd_start + row->visible + 1) / 2) + BYTE_TICKS * row->merged_bytes;
    if (row->collides)
        return source + screen + COLLISION_START + ACCESS_TICKS(BATCH_BYTES) * row->plain_groups +
               ACCESS_TICKS(2 * BATCH_BYTES) * row->merged_groups;
    return MAX(source, primed) + screen;
}

/* The unpacker, the pixel builder and the bus work side by side, and the slowest decides. */
static inline Work timing_row(const RowCounts *row) {
    unsigned first_group = MIN(row->visible, GROUP_PIXELS - (unsigned)row->odd_start);
    unsigned primed =
        timing_first_pixel(row) + PACKET_TICKS * MIN(row->packets, 1) + BUILD_TICKS * first_group;
    unsigned inside = timing_inside(row), bus = timing_bus(row, primed), last = MAX(inside, bus);
    return (Work){.ticks = last + ROW_END_TICKS,
                  .head = ROW_SOURCE_TICK,
                  .primed = (uint8_t)(row->bytes <= BATCH_BYTES ? primed : 0),
                  .tail = ROW_END_TICKS,
                  .spare = (uint8_t)MIN(last - bus, UINT8_MAX)};
}

/* For how long a step, with `idle` more ticks at its end, can do without the bus from `left` ticks
 * before that end. Between two writes the bus is free for 6 ticks. The builder can also get 8 ticks
 * ahead, which the bus makes up by 6 with each later group. */
static inline unsigned timing_slack(const Work *work, unsigned idle, unsigned left) {
    enum { WRITE = ACCESS_TICKS(BATCH_BYTES), BEAT = BUILD_TICKS * GROUP_PIXELS };
    static const uint8_t made_up[] = {0, 6, 8};
    static const uint8_t free[BEAT] = {1, 2, 3, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6};
    unsigned tail = work->tail + idle;
    if (left <= tail + WRITE)
        return MIN(left, tail);
    unsigned at = work->ticks + idle - left, before_last = left - tail - WRITE - 1;
    if (at < work->head)
        return work->head - MAX(at, ACCESS_TICKS(1));
    unsigned later = made_up[MIN(before_last / BEAT, 2)];
    if (at < work->primed)
        return work->primed - MAX(at, ROW_SOURCE_TICK + ACCESS_TICKS(2)) + MIN(later, work->spare);
    return MIN(free[before_last % BEAT] + later, work->spare);
}

#endif
