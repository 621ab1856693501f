/* A picture's work is its time, less that in waits and in background threads. The gauge follows no
 * thread: it takes one to be running from when its own code does until other code does. */
#include "cmd/search/gauge.h"

/* A program that has gone this long without a swap is measured frame by frame. */
enum { LONGEST_PICTURE_FRAMES = 30 };

/* A level is the mean of about this many loads. */
enum { LATEST_LOADS = 8 };

enum { INTERRUPT_BYTES = 3 };

Gauge gauge_start(const Scout *scout) {
    return (Gauge){.work_start = scout->tick, .has_swapped = scout->machine->swaps};
}

static void add_load(Gauge *gauge, const Ground *ground, uint64_t load) {
    gauge->latest = load;
    gauge->loads++;
    uint64_t count = ground->seeks_peak ? MIN(gauge->loads, LATEST_LOADS) : gauge->loads;
    gauge->level += ((double)load - gauge->level) / (double)count;
}

static void follow_routine(Gauge *gauge, const Ground *ground, const Record *record,
                           uint64_t tick) {
    enum { LOOSE_BYTES = 8 };
    Visit *visit = &gauge->visit;
    if (record->kind < LOG_RTI && record->target == ground->routine) {
        *visit =
            (Visit){.is_open = tick >= ground->first_tick, .s = record->s, .since = record->end};
        return;
    }
    if (!visit->is_open)
        return;
    if (visit->is_interrupted) {
        visit->is_interrupted = record->kind != LOG_RTI || record->s != visit->interrupted_s;
    } else {
        visit->cycles += tally_cycles(record->end - visit->since);
        visit->is_interrupted = record->kind == LOG_INTERRUPT;
        visit->interrupted_s = record->s + INTERRUPT_BYTES;
        if (record->kind == LOG_RETURN && (uint8_t)(record->s - visit->s - 1) < LOOSE_BYTES) {
            add_load(gauge, ground, visit->cycles);
            visit->is_open = false;
        }
    }
    visit->since = record->end;
}

static void set_background(Gauge *gauge, bool is_in_background, uint64_t tick) {
    if (gauge->is_in_background)
        gauge->spare_ticks += tick - gauge->background_start;
    gauge->is_in_background = is_in_background;
    gauge->background_start = tick;
}

static void follow_threads(Gauge *gauge, const Ground *ground, const Record *record,
                           uint64_t tick) {
    bool is_in_background = gauge->is_in_background;
    if (record->kind == LOG_INTERRUPT)
        gauge->resumes_background[(uint8_t)(record->s + INTERRUPT_BYTES)] = is_in_background;
    if (ground->runners[record->target] == RUN_BY_BACKGROUND)
        is_in_background = true;
    else if (ground->runners[record->target] == RUN_BY_FOREGROUND || record->kind == LOG_INTERRUPT)
        is_in_background = false;
    else if (record->kind == LOG_RTI)
        is_in_background = gauge->resumes_background[record->s];
    if (is_in_background != gauge->is_in_background)
        set_background(gauge, is_in_background, tick);
}

static void end_work(Gauge *gauge, const Ground *ground, uint64_t tick, bool counts) {
    set_background(gauge, gauge->is_in_background, tick);
    uint64_t ticks = tick - gauge->work_start;
    if (counts && gauge->work_start >= ground->first_tick)
        add_load(gauge, ground, ticks - MIN(ticks, gauge->spare_ticks));
    gauge->work_start = tick;
    gauge->spare_ticks = 0;
}

void gauge_take(Gauge *gauge, const Ground *ground, const Record *record, uint64_t tick) {
    if (record->kind <= LOG_INTERRUPT) {
        if (ground->has_routine)
            follow_routine(gauge, ground, record, tick);
        else if (ground->runners)
            follow_threads(gauge, ground, record, tick);
    } else if (ground->has_routine) {
        return;
    } else if (record->kind == LOG_WAIT && !gauge->is_in_background) {
        gauge->spare_ticks += tally_ticks(record->end - record->start);
    } else if (record->kind == LOG_SWAP) {
        end_work(gauge, ground, tick, gauge->has_swapped); /* before the first it was loading */
        gauge->has_swapped = true;
        gauge->frames_without_swap = 0;
    } else if (record->kind == LOG_FRAME && ++gauge->frames_without_swap > LONGEST_PICTURE_FRAMES) {
        end_work(gauge, ground, tick, gauge->has_swapped || !ground->has_pictures);
    }
}
