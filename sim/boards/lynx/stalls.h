/* The ticks that display DMA and memory refresh steal from whoever has the bus.
 *
 * When each is requested depends on the timers alone. So the CPU and Suzy count only their own
 * ticks, and a table turns those into real ones. Between slices, every request so far is served. */
#ifndef QPROF_STALLS_H
#define QPROF_STALLS_H

#include "sim/boards/lynx/timers.h"
#include "sim/cpu/timing.h"
#include "sim/snapshot.h"

/* A line's pixels go out in groups, during its last ticks. One burst of DMA fetches a group. */
enum { LINE_GROUPS = 10, GROUP_TICKS = 192, BURST_DELAY_TICKS = 3 };

enum { BURST_TICKS = 28, REFRESH_TICKS = 4 };

/* The shape of a frame, which starts with its blank lines at a borrow of the line timer. */
typedef struct {
    uint32_t line_ticks, lines, blank_lines;
    uint32_t pixels_start; /* ticks into a line */
    uint32_t link_ticks;   /* from that borrow to the frame timer's */
    bool dma;
} Raster;

static inline bool raster_equal(const Raster *a, const Raster *b) {
    return a->line_ticks == b->line_ticks && a->lines == b->lines &&
           a->blank_lines == b->blank_lines && a->dma == b->dma;
}

/* When stalls are requested, in ticks from the start of a round: lone refreshes, and then bursts.
 */
typedef struct {
    uint32_t round_ticks;
    uint32_t refresh_end;
    uint32_t extra_burst, first_burst;
    uint32_t line_ticks, lines, line_bursts; /* `lines` is 0 if there are no bursts */
} Schedule;

typedef struct {
    Raster raster;
    Schedule schedule;
    uint64_t round_start;        /* of one that has begun; may be before power-on, and so wrap */
    uint64_t changed;            /* the tick since which all this has held */
    uint64_t counted, refreshes; /* a tick, and the lone refreshes up to it */

    /* Tables, which only save time. One serves for most of every round, and one for a while. */
    StallTable lasting, passing;
    Schedule tabled; /* what `lasting` was made for */
    bool has_lasting;
    uint64_t passing_start, passing_end;
} Stalls;

/* A stretch of time as the owner of the bus sees it: some free ticks of a table. */
typedef struct {
    const StallTable *table;
    uint32_t at, ticks;
} BusWindow;

void stalls_init(Stalls *stalls);
void stalls_deinit(Stalls *stalls);
void stalls_transfer(Stalls *stalls, Transfer *transfer);

/* Whether the timers and the DMA switch still give the present schedule. */
bool stalls_match(const Stalls *stalls, const Timers *timers, bool dma);

/* Changes to their schedule, for requests after `now`. */
void stalls_follow(Stalls *stalls, const Timers *timers, bool dma, uint64_t now);

/* The length of the stalls that are requested after one tick, up to and at another. */
uint32_t stalls_requested(const Stalls *stalls, uint64_t after, uint64_t until);

/* The window from `now` to a later `deadline`, or a first part of it. Earlier ones become invalid.
 */
BusWindow stalls_window(Stalls *stalls, uint64_t now, uint64_t deadline);

/* The real length of a window's first `ticks`, with the stalls requested at their end. */
static inline uint64_t window_length(BusWindow window, uint64_t ticks) {
    return ticks + stall_table_total(window.table, window.at + (uint32_t)ticks) -
           stall_table_total(window.table, window.at);
}

/* The ticks of the lone refreshes since power-on. */
uint64_t stalls_refresh_ticks(const Stalls *stalls, uint64_t now);

#endif
