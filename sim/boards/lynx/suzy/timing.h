/* How long Suzy takes to draw. The figures are fitted to the console measurements published with
 * drhelius/lynx-tests; docs/accuracy.md says which are measured and which are estimates. */
#ifndef QPROF_SUZY_TIMING_H
#define QPROF_SUZY_TIMING_H

#include <stdbool.h>
#include <stdint.h>

/* Work is counted in sixteenths of a tick. */
#define WORK(ticks) ((unsigned)((ticks)*16))

enum {
    WORK_LIST = WORK(26),
    WORK_HEADER = WORK(10), /* all that a skipped block costs */
    WORK_SPRITE = WORK(52), /* fetching the position, and starting and ending the sprite */
    WORK_WORD = WORK(4),    /* each size, stretch or tilt fetched */
    WORK_PALETTE = WORK(8),
    WORK_RECORD = WORK(2),
    WORK_QUADRANT = WORK(54),
    WORK_UNUSED_LINE = WORK(18), /* one scaled to no rows */
    WORK_CLIPPED_ROW = WORK(46.5),
    WORK_STRETCH = WORK(8), /* for each row drawn */
    WORK_TILT = WORK(18),
    WORK_ROW_OFF_BUS = WORK(64), /* how much of a row's work goes on during a video burst */
};

/* Work that needs no memory goes on while Mikey has the bus, and so takes less of Suzy's own time.
 * Refresh (1 tick in 64) is short enough to be hidden by any work. Video bursts (nearly 8 in 64)
 * are hidden only by the work between rows. A Pace gives the parts of a tick that a unit of work
 * takes.
 */
enum { PARTS_PER_TICK = WORK(64) };

typedef struct {
    int64_t on_bus, off_bus;
} Pace;

static inline Pace timing_pace(bool display) { return display ? (Pace){64, 56} : (Pace){63, 63}; }

/* What went into a row. A group is 8 pixels. */
typedef struct {
    unsigned depth;
    bool packed, collides;
    unsigned bytes, packets, pixels; /* of the source, up to where the row ended */
    unsigned hidden, visible;        /* pixels made before the screen, and on it */
    bool odd_start, odd_end;         /* whether the first and the last byte are half used */
    unsigned mixed_groups;           /* of video, with both drawn and undrawn pixels */
    unsigned idle_groups;            /* of the collision buffer: passed with nothing to do, */
    unsigned plain_groups;           /* ... only read or only written, */
    unsigned merged_groups;          /* ... and both read and written */
    unsigned xor_bytes;
} RowCounts;

/* The unpacker, the pixel builder and the memory bus work side by side, and the slowest decides. */
static inline unsigned timing_row(const RowCounts *row) {
    unsigned packets = row->packed ? WORK(4) * row->packets - WORK(2.5) * (row->packets > 0) : 0;
    unsigned per_pixel = row->depth == 2 && !row->packed ? WORK(2.0625) : WORK(2);
    unsigned unpacker = WORK(67) + per_pixel * row->pixels + WORK(0.0625) * row->bytes + packets;

    unsigned builder = WORK(72.5) + WORK(2) * (row->hidden + row->visible) + packets +
                       WORK(4) * row->odd_end - WORK(3) * row->odd_start;

    /* The source comes four bytes at a time. A long line also keeps the unpacker's FIFO short. */
    unsigned backlog = row->bytes < 24 ? 0 : row->bytes < 62 ? row->bytes - 24 : 62 - 24;
    unsigned bus = WORK(60) + WORK(10) * ((row->bytes + 3) / 4) + WORK(0.25) * backlog +
                   WORK(1.25) * row->visible + WORK(8) * row->mixed_groups;
    if (row->collides)
        bus += WORK(7.5) + WORK(8.5) * row->idle_groups + WORK(10) * row->plain_groups +
               WORK(18.5) * row->merged_groups;

    unsigned inside = unpacker > builder ? unpacker : builder;
    unsigned after = row->xor_bytes ? WORK(1.5) + WORK(2) * row->xor_bytes : 0;
    return (inside > bus ? inside : bus) + after;
}

#endif
