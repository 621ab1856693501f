/* When Mikey asks for the bus, by the rules of docs/accuracy.md. */
#include "sim/boards/lynx/stalls.h"

#include "sim/machine.h"

enum { REFRESH_PERIOD = 256, REFRESH_PHASE = 5, EXTRA_BURST_DELAY = 8, MIN_BLANK_LINES = 3 };

/* Where the pixels of a line that is too short for them are taken to start. */
enum { SHORT_LINE_START = 32 };

/* Without bursts, refresh goes on all the time, and a round may be any whole number of periods. */
enum { REFRESH_ROUND_TICKS = 1 << 16 };

/* A round that lasts and is no longer than LASTING_TICKS gets one table, for good. Other times get
 * a short one, which grows with the time since the last change. A table covers a margin more than
 * it is used for, which the last instruction of a slice may run into. */
enum { LASTING_TICKS = 400000, PASSING_MIN_TICKS = 1024, PASSING_TICKS = 16384 };
enum { MARGIN_TICKS = 2 * CPU_OVERRUN_TICKS, SETTLED_TICKS = 64 };

typedef struct {
    uint64_t tick;
    uint32_t length;
} BusRequest;

/* The shape that the timers give, and the tick at which one of its frames ends. A picture needs the
 * line timer to repeat and the frame timer to count its lines. */
static Raster raster_of(const Timers *timers, bool dma, uint64_t *frame_end) {
    Pulses lines = timers->units[TIMER_LINE].borrows;
    const Timer *frame = &timers->units[TIMER_FRAME];
    Raster raster = {.line_ticks = REFRESH_ROUND_TICKS, .lines = 1, .blank_lines = 1};
    *frame_end = 0;
    if (lines.period >= NEVER)
        return raster;
    raster.line_ticks = (uint32_t)lines.period;
    if (!timer_is_linked(frame) || !(frame->control & CTLA_RELOAD))
        return raster;
    raster.link_ticks = (uint32_t)(timers_arrival(TIMER_FRAME, lines.next) - lines.next);
    *frame_end = frame->borrows.next - raster.link_ticks;
    raster.lines = frame->backup + 1U;
    int blank_lines = MAX(MIN_BLANK_LINES, (int)raster.lines - SCREEN_HEIGHT);
    raster.blank_lines = MIN((uint32_t)blank_lines, raster.lines);
    int start = (int)raster.line_ticks - LINE_GROUPS * GROUP_TICKS;
    raster.pixels_start = start > 0 ? (uint32_t)start : SHORT_LINE_START;
    raster.dma = dma;
    return raster;
}

/* Mikey decides between refresh and bursts where a line's pixels start, by the frame timer's count.
 * If that is before the count has changed, both come a line late. Gives the start of a round too.
 */
static Schedule schedule_of(const Raster *raster, uint64_t frame_end, uint64_t *start) {
    uint32_t line = raster->line_ticks,
             first_end = raster->pixels_start + BURST_DELAY_TICKS + BURST_TICKS;
    *start = 0;
    if (!raster->dma || raster->lines == raster->blank_lines || line < REFRESH_PERIOD)
        return (Schedule){.round_ticks = REFRESH_ROUND_TICKS, .refresh_end = REFRESH_ROUND_TICKS};
    uint32_t decision =
        raster->pixels_start + (raster->pixels_start < raster->link_ticks ? line : 0);
    *start = frame_end + decision;
    return (Schedule){.round_ticks = raster->lines * line,
                      .refresh_end = (raster->blank_lines - 1) * line,
                      .extra_burst = raster->blank_lines * line + EXTRA_BURST_DELAY - decision,
                      .first_burst = raster->blank_lines * line + BURST_DELAY_TICKS,
                      .line_ticks = line,
                      .lines = raster->lines - raster->blank_lines,
                      .line_bursts = (line - first_end) / GROUP_TICKS + 1};
}

/* How far into its round a tick is. */
static uint32_t offset_of(const Stalls *stalls, uint64_t tick) {
    int64_t offset = (int64_t)(tick - stalls->round_start) % stalls->schedule.round_ticks;
    return (uint32_t)(offset < 0 ? offset + stalls->schedule.round_ticks : offset);
}

static uint64_t refresh_from(uint64_t tick) {
    return tick + (REFRESH_PHASE - tick) % REFRESH_PERIOD;
}

/* The first burst at or after an offset in the round that starts at `start`; else the round's end.
 * One that is requested just after a lone refresh is lost. */
static uint32_t burst_from(const Schedule *schedule, uint64_t start, uint32_t offset) {
    if (!schedule->lines)
        return schedule->round_ticks;
    uint64_t extra = start + schedule->extra_burst;
    bool lost = schedule->extra_burst < schedule->refresh_end &&
                refresh_from(extra - REFRESH_TICKS) < extra;
    if (offset <= schedule->extra_burst && !lost)
        return schedule->extra_burst;
    uint32_t way = MAX(offset, schedule->first_burst) - schedule->first_burst;
    uint32_t line = way / schedule->line_ticks;
    uint32_t burst = (way % schedule->line_ticks + GROUP_TICKS - 1) / GROUP_TICKS;
    if (burst >= schedule->line_bursts) {
        line++;
        burst = 0;
    }
    return line < schedule->lines
               ? schedule->first_burst + line * schedule->line_ticks + burst * GROUP_TICKS
               : schedule->round_ticks;
}

static BusRequest request_after(const Stalls *stalls, uint64_t after) {
    const Schedule *schedule = &stalls->schedule;
    uint32_t offset = offset_of(stalls, after + 1);
    uint64_t start = after + 1 - offset, refresh = refresh_from(after + 1);
    uint32_t burst = burst_from(schedule, start, offset);
    if (refresh - start < MIN(schedule->refresh_end, burst))
        return (BusRequest){refresh, REFRESH_TICKS};
    if (burst < schedule->round_ticks)
        return (BusRequest){start + burst, BURST_TICKS};
    return (BusRequest){refresh_from(start + schedule->round_ticks), REFRESH_TICKS};
}

uint32_t stalls_requested(const Stalls *stalls, uint64_t after, uint64_t until) {
    uint32_t ticks = 0;
    for (BusRequest next; (next = request_after(stalls, after)).tick <= until; after = next.tick)
        ticks += next.length;
    return ticks;
}

uint64_t stalls_refresh_ticks(const Stalls *stalls, uint64_t now) {
    uint64_t count = stalls->refreshes;
    for (uint64_t from = stalls->counted + 1; from <= now;) {
        uint32_t offset = offset_of(stalls, from);
        uint64_t end = MIN(from - offset + MAX(stalls->schedule.refresh_end, offset), now + 1);
        count += (refresh_from(end) - refresh_from(from)) / REFRESH_PERIOD;
        from += stalls->schedule.round_ticks - offset;
    }
    return count * REFRESH_TICKS;
}

/* Keeps the sums above short. */
static void catch_up_rounds(Stalls *stalls, uint64_t now) {
    stalls->refreshes = stalls_refresh_ticks(stalls, now) / REFRESH_TICKS;
    stalls->counted = MAX(stalls->counted, now);
    stalls->round_start = now - offset_of(stalls, now);
}

static void review_tables(Stalls *stalls) {
    stalls->has_lasting = !memcmp(&stalls->schedule, &stalls->tabled, sizeof(Schedule));
    stalls->passing_end = 0;
}

void stalls_init(Stalls *stalls) {
    *stalls = (Stalls){.raster = {.line_ticks = REFRESH_ROUND_TICKS, .lines = 1, .blank_lines = 1}};
    stalls->schedule = schedule_of(&stalls->raster, 0, &stalls->round_start);
    stall_table_init(&stalls->lasting, LASTING_TICKS);
    stall_table_init(&stalls->passing, PASSING_TICKS + MARGIN_TICKS);
}

void stalls_deinit(Stalls *stalls) {
    stall_table_deinit(&stalls->lasting);
    stall_table_deinit(&stalls->passing);
}

void stalls_transfer(Stalls *stalls, Transfer *transfer) {
    TRANSFER_MEMBERS(transfer, stalls, raster, lasting);
    if (transfer->restoring)
        review_tables(stalls);
}

bool stalls_match(const Stalls *stalls, const Timers *timers, bool dma) {
    uint64_t frame_end, start;
    Raster raster = raster_of(timers, dma, &frame_end);
    schedule_of(&raster, frame_end, &start);
    return raster_equal(&raster, &stalls->raster) &&
           raster.link_ticks == stalls->raster.link_ticks && offset_of(stalls, start) == 0;
}

void stalls_follow(Stalls *stalls, const Timers *timers, bool dma, uint64_t now) {
    uint64_t frame_end;
    catch_up_rounds(stalls, now);
    stalls->raster = raster_of(timers, dma, &frame_end);
    stalls->schedule = schedule_of(&stalls->raster, frame_end, &stalls->round_start);
    stalls->round_start = now - offset_of(stalls, now);
    stalls->changed = now;
    review_tables(stalls);
}

/* Tabulates the requests of the `ticks` after `start`. */
G_GNUC_NO_INLINE static void tabulate(const Stalls *stalls, StallTable *table, uint64_t start,
                                      uint32_t ticks) {
    stall_table_clear(table);
    for (BusRequest next = {start, 0};
         (next = request_after(stalls, next.tick)).tick < start + ticks;)
        stall_table_add(table, (uint32_t)(next.tick - start), next.length);
    stall_table_fill(table, ticks);
}

/* The part of a round that the lasting table serves. Lone refreshes keep no step with frames. */
static uint32_t lasting_start(const Schedule *schedule) {
    return schedule->lines ? schedule->refresh_end + SETTLED_TICKS : 0;
}

static uint32_t lasting_end(const Schedule *schedule) {
    return schedule->round_ticks - (schedule->lines ? MARGIN_TICKS : 0);
}

/* Just after a change, the present may be within what that table takes for a stall. */
static bool lasting_serves(const Stalls *stalls, uint64_t now) {
    uint64_t offset = now - stalls->round_start;
    return stalls->has_lasting && now > stalls->changed + SETTLED_TICKS &&
           offset >= lasting_start(&stalls->schedule) && offset < lasting_end(&stalls->schedule);
}

G_GNUC_NO_INLINE static void make_tables(Stalls *stalls, uint64_t now) {
    const Schedule *schedule = &stalls->schedule;
    uint32_t start = lasting_start(schedule), end = lasting_end(schedule);
    uint64_t age = now - MIN(stalls->changed, now),
             ticks = CLAMP(age, PASSING_MIN_TICKS, PASSING_TICKS);
    catch_up_rounds(stalls, now);
    if (!stalls->has_lasting && age >= MAX(schedule->round_ticks, PASSING_TICKS) && start < end &&
        schedule->round_ticks < LASTING_TICKS) {
        tabulate(stalls, &stalls->lasting, stalls->round_start + schedule->round_ticks + start,
                 end + MARGIN_TICKS - start);
        stalls->tabled = *schedule;
        stalls->has_lasting = true;
    }
    uint32_t offset = (uint32_t)(now - stalls->round_start);
    if (lasting_serves(stalls, now))
        return;
    if (stalls->has_lasting && (offset < start || offset >= end))
        ticks = MIN(ticks, start + (offset < start ? 0 : schedule->round_ticks) - offset);
    stalls->passing_start = now;
    stalls->passing_end = now + ticks;
    tabulate(stalls, &stalls->passing, now, (uint32_t)ticks + MARGIN_TICKS);
}

BusWindow stalls_window(Stalls *stalls, uint64_t now, uint64_t deadline) {
    if (now >= stalls->passing_end && !lasting_serves(stalls, now))
        make_tables(stalls, now);
    const StallTable *table = &stalls->passing;
    uint64_t start = stalls->passing_start, end = stalls->passing_end;
    if (now >= end) {
        table = &stalls->lasting;
        start = stalls->round_start + lasting_start(&stalls->schedule);
        end = MIN(stalls->round_start + lasting_end(&stalls->schedule), now + CPU_SLICE_TICKS);
    }
    uint32_t at = stall_table_find(table, (uint32_t)(now - start));
    uint32_t until = stall_table_find(table, (uint32_t)(MIN(deadline, end) - start));
    return (BusWindow){table, at, MAX(until - at, 1)};
}
