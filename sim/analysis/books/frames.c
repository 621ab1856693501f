/* Measures and ranks frames, and judges whether each brought a picture. */
#include "sim/analysis/books/frames.h"

/* The vertical blank is the first 3 of a frame's 105 lines. A swap there is shown at once. */
enum { BLANK_LINES = 3, FRAME_LINES = 105 };

enum { SERIES_LIMIT = 1 << 18 };

void frames_init(Frames *frames, const Window *window) {
    *frames = (Frames){.window = window, .series = array_of(FrameSeries)};
}

static void worst_clear(WorstFrame *worst) {
    g_array_unref(worst->tasks);
    g_array_unref(worst->functions);
}

void frames_deinit(Frames *frames) {
    g_array_unref(frames->series);
    stats_clear(&frames->busy_ticks);
    stats_clear(&frames->period_ticks);
    stats_clear(&frames->holds);
    stats_clear(&frames->swap_intervals);
    stats_clear(&frames->ages);
    for (size_t i = 0; i < frames->worst_count; i++)
        worst_clear(&frames->worst[i]);
}

static FrameSeries *last_series(const Frames *frames) {
    guint count = frames->series->len;
    return count ? &g_array_index(frames->series, FrameSeries, count - 1) : NULL;
}

static bool in_blank(const Frames *frames, uint64_t tick) {
    const FrameSeries *series = last_series(frames);
    return series && tick < frames->start_tick + series->period_ticks * BLANK_LINES / FRAME_LINES;
}

uint64_t frames_next_shown(const Frames *frames, uint64_t tick) {
    return frames->number + !in_blank(frames, tick);
}

static void time_swap(Frames *frames, uint64_t tick) {
    const Window *window = frames->window;
    if (frames->swaps && window_has(window, frames->swap_tick))
        stats_add(&frames->swap_intervals, tick - frames->swap_tick, frames->swap_tick);
    else if (frames->swaps)
        frames->lead_ticks = window_tick(window, tick);
    frames->swaps++;
    frames->measured_swaps += window_has(window, tick);
    frames->swap_tick = tick;
}

void frames_swap(Frames *frames, uint64_t tick) {
    time_swap(frames, tick);
    frames->swapped = true;
    if (in_blank(frames, tick))
        frames->swapped_early = true;
    else
        frames->swapped_late = true;
}

WorstFrame *frames_worst(Frames *frames, uint64_t number) {
    for (size_t i = 0; i < frames->worst_count; i++)
        if (frames->worst[i].number == number)
            return &frames->worst[i];
    return NULL;
}

/* Decides whether the frame before the present one brought a picture. Once pictures have begun, a
 * miss belongs to the run that holds the present frame, which shows the old picture again: so the
 * counts of two runs add up, wherever the first one ends. */
static void judge_previous(Frames *frames) {
    bool counted = frames->number - !frames->pictures >= frames->window->first_frame;
    frames->age++;
    if (frames->previous_swapped || frames->swapped_early) {
        if (!frames->pictures++) /* until now the program was loading */
            stats_clear(&frames->ages);
        frames->age = 0;
    }
    if (counted && frames->pictures)
        stats_add(&frames->holds, frames->age, frames->start_tick);
    if (counted && frames->ended_busy) {
        stats_add(&frames->ages, frames->age, frames->start_tick);
        WINDOW_TELL(frames->window, busy_frame,
                    (BusyFrame){frames->number - 1, frames->age, !frames->pictures});
        WorstFrame *worst = frames_worst(frames, frames->number - 1);
        if (worst)
            worst->age = frames->age;
    }
}

static bool is_worse(const WorstFrame *a, const WorstFrame *b) {
    if (a->load_ticks != b->load_ticks)
        return a->load_ticks > b->load_ticks;
    if (a->playing != b->playing)
        return a->playing;
    return a->streak != b->streak ? a->streak > b->streak : a->busy_ticks > b->busy_ticks;
}

/* One long stall takes one place in the list. */
static void rank(Frames *frames, WorstFrame frame) {
    size_t place = MIN(frames->worst_count, WORST_FRAMES - 1);
    bool replaces = frames->worst_count == WORST_FRAMES;
    for (size_t i = 0; i < frames->worst_count; i++) {
        if (frames->worst[i].number + frame.streak > frame.number) {
            place = i;
            replaces = true;
        }
    }
    if (replaces && !is_worse(&frame, &frames->worst[place]))
        return;
    if (replaces)
        worst_clear(&frames->worst[place]);
    else
        frames->worst_count++;
    for (; place && is_worse(&frame, &frames->worst[place - 1]); place--)
        frames->worst[place] = frames->worst[place - 1];
    frame.tasks = array_of(Holding);
    frame.functions = array_of(FunctionTicks);
    frames->worst[place] = frame;
}

static void measure_frame(Frames *frames, uint64_t period, Spare spare) {
    uint64_t busy = period - MIN(period, spare.waiting - frames->spare.waiting);
    frames->count++;
    frames->presented += frames->swapped;
    frames->busy_total += busy;
    frames->period_total += period;
    stats_add(&frames->busy_ticks, busy, frames->start_tick);
    stats_add(&frames->period_ticks, period, frames->start_tick);
    uint64_t background = MIN(busy, spare.background - frames->spare.background);
    rank(frames, (WorstFrame){.load_ticks = MIN(busy - background,
                                                period - period * BLANK_LINES / FRAME_LINES),
                              .playing = frames->pictures || frames->swapped,
                              .streak = frames->streak,
                              .number = frames->number,
                              .start_tick = frames->start_tick,
                              .busy_ticks = busy});
}

/* Past SERIES_LIMIT changes of the frame's length, neighbouring series are averaged in pairs. */
static void note_period(Frames *frames, uint64_t period) {
    GArray *series = frames->series;
    if (series->len && last_series(frames)->period_ticks == period)
        return;
    array_add(series, FrameSeries, frames->number, frames->start_tick, period);
    if (series->len <= SERIES_LIMIT)
        return;
    FrameSeries *all = &g_array_index(series, FrameSeries, 0);
    for (size_t i = 0; i < SERIES_LIMIT; i += 2) {
        all[i / 2] = all[i];
        all[i / 2].period_ticks =
            (all[i + 2].start_tick - all[i].start_tick) / (all[i + 2].number - all[i].number);
    }
    all[SERIES_LIMIT / 2] = all[SERIES_LIMIT];
    g_array_set_size(series, SERIES_LIMIT / 2 + 1);
}

void frames_end(Frames *frames, uint64_t tick, Spare spare, bool busy) {
    if (frames->number)
        judge_previous(frames);
    uint64_t period = tick - frames->start_tick;
    note_period(frames, period);
    frames->streak = busy ? (frames->swapped ? 0 : frames->streak) + 1 : 0;
    if (frames->number >= frames->window->first_frame)
        measure_frame(frames, period, spare);

    frames->number++;
    frames->start_tick = tick;
    frames->spare = spare;
    frames->ended_busy = busy;
    frames->previous_swapped = frames->swapped_late;
    frames->swapped = frames->swapped_early = frames->swapped_late = false;
}

void frames_finish(Frames *frames, uint64_t tick) {
    if (frames->number && !(frames->pictures && in_blank(frames, tick)))
        judge_previous(frames);
    if (!frames->swaps)
        return;

    /* A gap that an end of the run cuts off matters only if it is the longest even so. */
    Stats *intervals = &frames->swap_intervals;
    frames->open_ticks =
        window_tick(frames->window, tick) - window_tick(frames->window, frames->swap_tick);
    if (frames->lead_ticks > (intervals->count ? intervals->max : 0))
        stats_add(intervals, frames->lead_ticks, frames->window->start.ticks);
    if (frames->open_ticks > (intervals->count ? intervals->max : 0))
        stats_add(intervals, frames->open_ticks, frames->swap_tick);
}

uint64_t frames_late_pictures(const Frames *frames, uint64_t interval) {
    return stats_count_from(&frames->holds, interval) -
           stats_count_from(&frames->holds, interval + 1);
}

uint64_t frames_missed(const Frames *frames, uint64_t interval) {
    return stats_count_from(&frames->ages, interval);
}

bool frames_is_loading(const Frames *frames, const WorstFrame *frame) {
    return frames->pictures && !frame->playing;
}

uint64_t frames_at(const Frames *frames, uint64_t tick) {
    if (tick >= frames->start_tick)
        return frames->number;
    guint low = 0, high = frames->series->len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        if (g_array_index(frames->series, FrameSeries, middle).start_tick <= tick)
            low = middle;
        else
            high = middle;
    }
    const FrameSeries *series = &g_array_index(frames->series, FrameSeries, low);
    return series->number + (tick - series->start_tick) / MAX(series->period_ticks, 1);
}
