/* The ticks that display DMA and memory refresh steal from whoever has the bus.
 *
 * They repeat with every frame, so the CPU and Suzy count only their own ticks and a table turns
 * those into real ones. A stall delays the tick on which it starts. */
#ifndef QPROF_STALLS_H
#define QPROF_STALLS_H

#include "sim/boards/lynx/timers.h"
#include "sim/snapshot.h"

/* A line's pixels go out in groups, during its last ticks. One burst of DMA fetches a group. */
enum { LINE_GROUPS = 10, GROUP_TICKS = 192, BURST_DELAY_TICKS = 12 };

/* The shape of a frame, which starts with its blank lines. */
typedef struct {
    uint32_t line_ticks, lines, blank_lines;
    uint32_t pixels_start; /* ticks into a line */
    bool dma;
} Raster;

static inline bool raster_equal(const Raster *a, const Raster *b) {
    return a->line_ticks == b->line_ticks && a->lines == b->lines &&
           a->blank_lines == b->blank_lines && a->dma == b->dma;
}

/* Equal stalls within a line. */
typedef struct {
    uint32_t first, count;
} Bursts;

typedef struct {
    uint64_t video, refresh;
} Stolen;

typedef struct {
    Raster raster;
    Bursts video, refresh;
    uint32_t refreshed_lines; /* the others have DMA */
    uint32_t frame_ticks, frame_free_ticks;
    uint64_t frame_start; /* of a frame that has begun; may be before power-on, and so wrap */
    uint64_t changed;     /* the tick since which all this has held */
    Stolen before;        /* up to frame_start, as if it had always held */

    Raster tabled;  /* the shape that frame_table was made for */
    bool has_table; /* that shape is the present one */
    uint16_t *frame_table, *short_table;
} Stalls;

/* A stretch of time as the owner of the bus sees it; the same as in CpuSlice. */
typedef struct {
    uint32_t ticks;
    bool whole; /* it reaches the deadline */
    const uint16_t *stolen;
} Window;

void stalls_init(Stalls *stalls);
void stalls_deinit(Stalls *stalls);
void stalls_transfer(Stalls *stalls, Transfer *transfer);

/* Whether the timers and the DMA switch still give the present schedule. */
bool stalls_match(const Stalls *stalls, const Timers *timers, bool dma);

/* Changes to their schedule. Returns the ticks left of a stall under way, which the caller must
 * let pass. Earlier windows become invalid. */
uint32_t stalls_follow(Stalls *stalls, const Timers *timers, bool dma, uint64_t now);

/* The window from `now`, which is in no stall, to a later `deadline`; or a first part of it. */
Window stalls_window(Stalls *stalls, uint64_t now, uint64_t deadline);

/* The real length of a window's first `ticks`. */
static inline uint64_t window_length(Window window, uint64_t ticks) {
    return ticks + window.stolen[ticks] - window.stolen[0];
}

/* Everything stolen since power-on. */
Stolen stalls_stolen(const Stalls *stalls, uint64_t now);

/* How far into its frame a tick is. */
uint32_t stalls_offset(const Stalls *stalls, uint64_t tick);

#endif
