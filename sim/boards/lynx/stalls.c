#include "sim/boards/lynx/stalls.h"

#include "sim/machine.h"

#include <string.h>

/* The length of a burst is the best fit to the opcode runs in docs/accuracy.md. */
enum { VIDEO_TICKS = 30, REFRESH_TICKS = 4, REFRESH_PERIOD = 256, MIN_BLANK_LINES = 3 };

/* A frame that lasts and is no longer than FRAME_TABLE_TICKS gets one table, for good. Any other
 * gets a short one for each window, which grows with the time since the last change. */
enum { FRAME_TABLE_TICKS = 400000, SHORT_TABLE_MIN_TICKS = 1024, SHORT_TABLE_TICKS = 16384 };

/* With the line timer stopped, refresh runs free: in effect, in one long blank line. */
enum { STOPPED_LINE_TICKS = 1 << 18 };

enum { FILL_STRIDE = 16, TABLE_SLACK = 2 * CPU_OVERRUN_TICKS + FILL_STRIDE };

/* The shape that the timers give, and the tick at which one of its frames ends. A picture needs the
 * line timer to repeat and the frame timer to count its lines. */
static Raster raster_of(const Timers *timers, bool dma, uint64_t *frame_end) {
    Pulses lines = timers->units[TIMER_LINE].borrows;
    const Timer *frame = &timers->units[TIMER_FRAME];
    Raster raster = {.line_ticks = STOPPED_LINE_TICKS, .lines = 1, .blank_lines = 1};
    *frame_end = 0;
    if (lines.period >= NEVER)
        return raster;
    raster.line_ticks = (uint32_t)lines.period;
    *frame_end = lines.next;
    if (!timer_is_linked(frame) || !(frame->control & CTLA_RELOAD))
        return raster;
    *frame_end = frame->borrows.next - timers_wait(TIMER_FRAME, lines.next);
    raster.lines = frame->backup + 1U;
    int blank_lines = MAX(MIN_BLANK_LINES, (int)raster.lines - SCREEN_HEIGHT);
    raster.blank_lines = MIN((uint32_t)blank_lines, raster.lines);
    /* A line too short for its pixels still leaves room for the first line's extra burst. */
    int start = (int)raster.line_ticks - LINE_GROUPS * GROUP_TICKS;
    raster.pixels_start = (uint32_t)MAX(start, VIDEO_TICKS);
    raster.dma = dma;
    return raster;
}

static Bursts bursts_fit(uint32_t first, uint32_t period, uint32_t ticks, uint32_t line_ticks) {
    uint32_t end = first + ticks;
    return (Bursts){first, end <= line_ticks ? (line_ticks - end) / period + 1 : 0};
}

/* The ticks that they have taken before `x` ticks into the line. */
static inline uint32_t bursts_before(Bursts bursts, uint32_t period, uint32_t ticks, uint32_t x) {
    if (x <= bursts.first)
        return 0;
    uint32_t whole = (x - bursts.first) / period, part = (x - bursts.first) % period;
    return whole >= bursts.count ? bursts.count * ticks : whole * ticks + MIN(part, ticks);
}

/* What is stolen from a frame's start up to an offset, which may be its whole length. */
static inline Stolen stolen_in_frame(const Stalls *stalls, uint32_t offset) {
    uint32_t line = offset / stalls->raster.line_ticks, x = offset % stalls->raster.line_ticks;
    uint32_t refresh = stalls->refresh.count * REFRESH_TICKS;
    if (line < stalls->refreshed_lines)
        return (Stolen){0, line * refresh +
                               bursts_before(stalls->refresh, REFRESH_PERIOD, REFRESH_TICKS, x)};
    line -= stalls->refreshed_lines;
    uint32_t extra = line ? VIDEO_TICKS : MIN(x, VIDEO_TICKS);
    return (Stolen){extra + line * stalls->video.count * VIDEO_TICKS +
                        bursts_before(stalls->video, GROUP_TICKS, VIDEO_TICKS, x),
                    stalls->refreshed_lines * refresh};
}

static inline uint32_t free_in_frame(const Stalls *stalls, uint32_t offset) {
    Stolen stolen = stolen_in_frame(stalls, offset);
    return offset - (uint32_t)(stolen.video + stolen.refresh);
}

/* The ticks left free from frame_start up to a tick not far off. */
static inline uint32_t free_before(const Stalls *stalls, uint64_t tick) {
    uint32_t offset = (uint32_t)(tick - stalls->frame_start);
    if (offset < stalls->frame_ticks)
        return free_in_frame(stalls, offset);
    return offset / stalls->frame_ticks * stalls->frame_free_ticks +
           free_in_frame(stalls, offset % stalls->frame_ticks);
}

static void set_raster(Stalls *stalls, Raster raster) {
    stalls->raster = raster;
    stalls->has_table = raster_equal(&raster, &stalls->tabled);
    stalls->refresh = bursts_fit(REFRESH_PERIOD, REFRESH_PERIOD, REFRESH_TICKS, raster.line_ticks);
    stalls->video = bursts_fit(raster.pixels_start + BURST_DELAY_TICKS, GROUP_TICKS, VIDEO_TICKS,
                               raster.line_ticks);
    stalls->refreshed_lines = raster.dma && stalls->video.count ? raster.blank_lines : raster.lines;
    stalls->frame_ticks = raster.line_ticks * raster.lines;
    stalls->frame_free_ticks = free_in_frame(stalls, stalls->frame_ticks);
}

void stalls_init(Stalls *stalls) {
    *stalls = (Stalls){.frame_table = g_new(uint16_t, FRAME_TABLE_TICKS + TABLE_SLACK),
                       .short_table = g_new(uint16_t, SHORT_TABLE_TICKS + TABLE_SLACK)};
    set_raster(stalls, (Raster){.line_ticks = STOPPED_LINE_TICKS, .lines = 1, .blank_lines = 1});
}

void stalls_deinit(Stalls *stalls) {
    g_free(stalls->frame_table);
    g_free(stalls->short_table);
}

void stalls_transfer(Stalls *stalls, Transfer *transfer) {
    TRANSFER_MEMBERS(transfer, stalls, raster, tabled);
    stalls->has_table = raster_equal(&stalls->raster, &stalls->tabled);
}

uint32_t stalls_offset(const Stalls *stalls, uint64_t tick) {
    int64_t offset = (int64_t)(tick - stalls->frame_start) % stalls->frame_ticks;
    return (uint32_t)(offset < 0 ? offset + stalls->frame_ticks : offset);
}

static Stolen stolen_add(Stolen a, Stolen b, uint64_t times) {
    return (Stolen){a.video + b.video * times, a.refresh + b.refresh * times};
}

Stolen stalls_stolen(const Stalls *stalls, uint64_t now) {
    uint64_t frames = (now - stalls->frame_start) / stalls->frame_ticks;
    Stolen total = stolen_add(stalls->before, stolen_in_frame(stalls, stalls->frame_ticks), frames);
    return stolen_add(total, stolen_in_frame(stalls, stalls_offset(stalls, now)), 1);
}

bool stalls_match(const Stalls *stalls, const Timers *timers, bool dma) {
    uint64_t frame_end;
    Raster raster = raster_of(timers, dma, &frame_end);
    return raster_equal(&raster, &stalls->raster) && stalls_offset(stalls, frame_end) == 0;
}

uint32_t stalls_follow(Stalls *stalls, const Timers *timers, bool dma, uint64_t now) {
    Stolen total = stalls_stolen(stalls, now);
    set_raster(stalls, raster_of(timers, dma, &stalls->frame_start));
    uint32_t offset = stalls_offset(stalls, now);
    Stolen unreal = stolen_in_frame(stalls, offset);
    stalls->before = (Stolen){total.video - unreal.video, total.refresh - unreal.refresh};
    stalls->frame_start = now - offset;
    stalls->changed = now;

    uint32_t left = 0, free_ticks = free_before(stalls, now);
    while (free_before(stalls, now + left + 1) == free_ticks)
        left++;
    return left;
}

/* A table in the making. It starts at `start` ticks into the first line that it is shown. */
typedef struct {
    uint16_t *entries;
    int64_t start, filled, size;
    uint16_t total;
} Table;

/* Adds a stall at `tick`. Fills in strides, which may spill over the table's end. */
static void table_add(Table *table, int64_t tick, uint16_t length) {
    if (tick < table->start)
        return;
    int64_t end = MIN(tick - table->start - table->total, table->size);
    uint16_t stride[FILL_STRIDE];
    for (size_t i = 0; i < FILL_STRIDE; i++)
        stride[i] = table->total;
    for (int64_t i = table->filled; i < end; i += FILL_STRIDE)
        memcpy(table->entries + i, stride, sizeof stride);
    table->filled = end;
    table->total += length;
}

static void table_add_bursts(Table *table, int64_t line_start, Bursts bursts, int64_t period,
                             uint16_t length) {
    for (uint32_t i = 0; i < bursts.count && table->filled < table->size; i++)
        table_add(table, line_start + bursts.first + i * period, length);
}

/* Tabulates `ticks` free ticks and an overrun, from an offset in the frame that is in no stall. */
G_GNUC_NO_INLINE static void tabulate(const Stalls *stalls, uint16_t *entries, uint32_t offset,
                                      uint32_t ticks) {
    const Raster *raster = &stalls->raster;
    Table table = {entries, offset % raster->line_ticks, 0, ticks + CPU_OVERRUN_TICKS, 0};
    uint32_t line = offset / raster->line_ticks;
    for (int64_t tick = 0; table.filled < table.size; tick += raster->line_ticks) {
        table_add(&table, tick, line == stalls->refreshed_lines ? VIDEO_TICKS : 0);
        if (line < stalls->refreshed_lines)
            table_add_bursts(&table, tick, stalls->refresh, REFRESH_PERIOD, REFRESH_TICKS);
        else
            table_add_bursts(&table, tick, stalls->video, GROUP_TICKS, VIDEO_TICKS);
        line = line + 1 < raster->lines ? line + 1 : 0;
    }
}

static bool has_frame_table(Stalls *stalls, uint64_t now) {
    if (stalls->has_table)
        return true;
    if (stalls->frame_ticks > FRAME_TABLE_TICKS || stalls->frame_ticks < SHORT_TABLE_TICKS ||
        now - stalls->changed < stalls->frame_ticks)
        return false;
    tabulate(stalls, stalls->frame_table, 0, stalls->frame_free_ticks + CPU_OVERRUN_TICKS);
    stalls->tabled = stalls->raster;
    return stalls->has_table = true;
}

Window stalls_window(Stalls *stalls, uint64_t now, uint64_t deadline) {
    if (G_UNLIKELY(now - stalls->frame_start >= stalls->frame_ticks)) {
        uint64_t frames = (now - stalls->frame_start) / stalls->frame_ticks;
        stalls->before =
            stolen_add(stalls->before, stolen_in_frame(stalls, stalls->frame_ticks), frames);
        stalls->frame_start += frames * stalls->frame_ticks;
    }
    uint32_t start = free_before(stalls, now);
    uint32_t ticks = free_before(stalls, MIN(deadline, now + CPU_SLICE_TICKS)) - start;
    if (has_frame_table(stalls, now)) {
        /* The table runs a little into the next frame, as far as the frame timer's borrow. */
        uint32_t room = stalls->frame_free_ticks + CPU_OVERRUN_TICKS - start;
        return (Window){MIN(ticks, room), ticks <= room && deadline - now <= CPU_SLICE_TICKS,
                        stalls->frame_table + start};
    }
    uint32_t room =
        (uint32_t)CLAMP(now - stalls->changed, SHORT_TABLE_MIN_TICKS, SHORT_TABLE_TICKS);
    Window window = {MIN(ticks, room), ticks <= room, stalls->short_table};
    tabulate(stalls, stalls->short_table, (uint32_t)(now - stalls->frame_start), window.ticks);
    return window;
}
