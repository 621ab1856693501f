/* The timers' counts and links. A write applies at once any borrow that is still on its way. */
#include "sim/boards/lynx/timers.h"

#include <glib.h>

enum { NONE = TIMER_COUNT, FASTEST_CLOCK_TICKS = 16 };

static const uint8_t successors[TIMER_COUNT] = {2, 3, 4, 5, NONE, 7, NONE, 8, 9, 10, 11, 1};
static const uint8_t predecessors[TIMER_COUNT] = {NONE, 11, 0, 1, 2, 3, NONE, 5, 7, 8, 9, 10};

/* When, within its period, each output of the shared prescaler fires. */
static const uint16_t prescaler_phases[CTLA_LINKED] = {1, 17, 56, 120, 120, 376, 897};

static const Pulses silence = {NEVER, NEVER};

void timers_init(Timers *timers) {
    *timers = (Timers){0};
    for (unsigned unit = 0; unit < TIMER_COUNT; unit++)
        timers->units[unit].clocks = timers->units[unit].borrows = silence;
}

static uint64_t scale_period(uint64_t period, uint64_t count) {
    guint64 product;
    return g_uint64_checked_mul(&product, period, count) ? MIN(product, NEVER) : NEVER;
}

uint64_t pulses_after(Pulses pulses, uint64_t skipped) {
    uint64_t tick = pulses.next + scale_period(pulses.period, skipped);
    return MIN(tick, NEVER);
}

/* Removes the pulses up to and including `tick`, of which there is at least one, and counts them.
 */
static uint64_t pulses_take(Pulses *pulses, uint64_t tick) {
    uint64_t late = tick - pulses->next;
    uint64_t count = late < pulses->period ? 1 : late / pulses->period + 1;
    pulses->next += count * pulses->period;
    return count;
}

static void backlog_add(Backlog *backlog, uint64_t count, uint64_t tick) {
    if (!backlog->count)
        backlog->first_tick = tick;
    backlog->count += count;
}

/* Mikey's defect: without reload, a timer that is done ignores its clock. */
static bool is_spent(const Timer *timer) { return timer->done && !(timer->control & CTLA_RELOAD); }

static void borrow(Timers *timers, unsigned unit, uint64_t count, uint64_t first_tick) {
    Timer *timer = &timers->units[unit];
    timer->total += count;
    timer->last = first_tick;
    timer->count = timer->control & CTLA_RELOAD ? timer->backup : 0;
    timer->done = !(timer->control & CTLA_RESET_DONE);
    if (timers->enabled >> unit & 1) {
        backlog_add(&timer->backlog, count, first_tick);
        timers->fired |= (uint8_t)(1U << unit);
    }
    if (unit == TIMER_FRAME)
        backlog_add(&timers->frames, count, first_tick);
}

void timers_pass(Timers *timers, unsigned unit, uint64_t tick) {
    Timer *timer = &timers->units[unit];
    uint64_t first = timer->borrows.next;
    if (first > tick)
        return;
    borrow(timers, unit, pulses_take(&timer->borrows, tick), first);
    timer->last = timer->borrows.next - timer->borrows.period;
    timer->clocks.next = is_spent(timer) ? NEVER : timer->last + timer->clocks.period;
}

static void catch_up_unit(Timers *timers, unsigned unit, uint64_t tick) {
    Timer *timer = &timers->units[unit];
    if (timer->clocks.next > tick)
        return;
    timers_pass(timers, unit, tick);
    if (timer->clocks.next <= tick)
        timer->count -= (uint8_t)pulses_take(&timer->clocks, tick);
}

/* The unit that counts this one's borrows, unless that closes the ring at `start`. */
static unsigned follower(const Timers *timers, unsigned unit, unsigned start) {
    unsigned next = successors[unit];
    return next != NONE && next != start && timer_is_linked(&timers->units[next]) ? next : NONE;
}

static Pulses clocks_after(Timers *timers, unsigned unit, uint64_t tick) {
    const Timer *timer = &timers->units[unit];
    if (!(timer->control & CTLA_COUNT) || is_spent(timer))
        return silence;
    unsigned source = timer->control & CTLA_LINKED;
    if (source != CTLA_LINKED) {
        uint64_t period = (uint64_t)FASTEST_CLOCK_TICKS << source;
        return (Pulses){tick + 1 + ((prescaler_phases[source] - tick - 1) & (period - 1)), period};
    }
    if (predecessors[unit] == NONE)
        return silence;
    timers_pass(timers, predecessors[unit], tick);
    Pulses clocks = timers->units[predecessors[unit]].borrows;
    clocks.next = timers_arrival(unit, clocks.next);
    return clocks;
}

static void plan(Timer *timer, Pulses clocks) {
    timer->clocks = clocks;
    timer->borrows.next = pulses_after(clocks, timer->count);
    if (timer->control & CTLA_RELOAD)
        timer->borrows.period = scale_period(clocks.period, timer->backup + 1U);
    else
        timer->borrows.period = timer->control & CTLA_RESET_DONE ? clocks.period : NEVER;
}

/* Brings a unit and its followers up to date, with any borrow that is on its way down the chain.
 * Their plans are then void, so that a ring of linked units cannot feed on its own past. */
static void stop_chain(Timers *timers, unsigned start, uint64_t tick) {
    for (unsigned unit = start, next; unit != NONE; unit = next) {
        Timer *timer = &timers->units[unit];
        catch_up_unit(timers, unit, tick);
        next = follower(timers, unit, start);
        if (next != NONE) {
            tick = MIN(timers_arrival(next, tick), timers_arrival(next, timer->borrows.next) - 1);
            timers->units[next].heard = timer->total;
        }
        timer->borrows = silence;
    }
}

static void plan_chain(Timers *timers, unsigned start, uint64_t tick) {
    for (unsigned unit = start; unit != NONE; unit = follower(timers, unit, start))
        plan(&timers->units[unit], clocks_after(timers, unit, tick));
}

/* A clock given by software, which even a stopped unit takes. */
static void inject_clock(Timers *timers, unsigned start, uint64_t tick) {
    for (unsigned unit = start; unit != NONE; unit = follower(timers, unit, start)) {
        Timer *timer = &timers->units[unit];
        if (unit != start) {
            timer->heard = timers->units[predecessors[unit]].total;
            tick = timers_arrival(unit, tick);
            if (is_spent(timer))
                return;
        }
        if (timer->count) {
            timer->count--;
            return;
        }
        borrow(timers, unit, 1, tick);
    }
}

/* The plan that follows a write knows only of borrows to come, and so not of one on its way. */
static void take_link(Timers *timers, unsigned unit, uint64_t tick) {
    g_assert(unit < TIMER_COUNT);
    Timer *timer = &timers->units[unit];
    if (!timer_is_linked(timer) || predecessors[unit] == NONE)
        return;
    timers_pass(timers, predecessors[unit], tick);
    const Timer *before = &timers->units[predecessors[unit]];
    uint64_t arrival = timers_arrival(unit, before->last);
    bool on_its_way = before->total > timer->heard && arrival > tick;
    timer->heard = before->total;
    if (on_its_way && !is_spent(timer))
        inject_clock(timers, unit, arrival);
}

/* A prescaled clock is a square wave, high for the half period after it fires. The fastest clock
 * and a link have no level that a unit's turn could see. */
static uint64_t half_period(const Timer *timer) {
    unsigned source = timer->control & CTLA_LINKED;
    bool has_level = timer->control & CTLA_COUNT && source != 0 && source != CTLA_LINKED;
    return has_level ? (FASTEST_CLOCK_TICKS / 2U) << source : 0;
}

static uint64_t clock_phase(const Timer *timer, uint64_t tick) {
    return tick - prescaler_phases[timer->control & CTLA_LINKED];
}

static bool clock_level(const Timer *timer, uint64_t tick) {
    uint64_t half = half_period(timer);
    return half && !(clock_phase(timer, tick) & half);
}

/* A count needs an edge of the clock, but a borrow only its level: a unit at zero borrows as soon
 * as it is switched to a clock that is high. */
static void set_control(Timers *timers, unsigned unit, uint8_t value, uint64_t tick) {
    Timer *timer = &timers->units[unit];
    bool was_high = clock_level(timer, tick);
    timer->control = value;
    if (value & CTLA_RESET_DONE)
        timer->done = false;
    if (unit < TIMER_AUDIO && unit != TIMER_BAUD) {
        unsigned bit = 1U << unit;
        timers->enabled = (uint8_t)((timers->enabled & ~bit) | (value & CTLA_INTERRUPT ? bit : 0));
    }
    if (!was_high && clock_level(timer, tick) && !timer->count && !is_spent(timer))
        inject_clock(timers, unit, tick);
}

uint8_t timers_read(Timers *timers, unsigned unit, TimerRegister reg, uint64_t tick) {
    const Timer *timer = &timers->units[unit];
    switch (reg) {
    case TIMER_BKUP:
        return timer->backup;
    case TIMER_CTLA:
        return timer->control;
    case TIMER_CNT:
        catch_up_unit(timers, unit, tick);
        return timer->count;
    default:
        timers_pass(timers, unit, tick);
        return (timer->done ? CTLB_DONE : 0) | (clock_level(timer, tick) ? CTLB_LAST_CLOCK : 0);
    }
}

uint64_t timers_next_change(Timers *timers, unsigned unit, TimerRegister reg, uint64_t tick) {
    const Timer *timer = &timers->units[unit];
    if (reg == TIMER_BKUP || reg == TIMER_CTLA)
        return NEVER;
    catch_up_unit(timers, unit, tick);
    if (reg == TIMER_CNT)
        return timer->clocks.next;
    uint64_t half = half_period(timer);
    return half ? tick + half - clock_phase(timer, tick) % half : timer->borrows.next;
}

void timers_write(Timers *timers, unsigned unit, TimerRegister reg, uint8_t value, uint64_t tick) {
    Timer *timer = &timers->units[unit];
    stop_chain(timers, unit, tick);
    switch (reg) {
    case TIMER_BKUP:
        timer->backup = value;
        break;
    case TIMER_CTLA:
        set_control(timers, unit, value, tick);
        break;
    case TIMER_CNT:
        timer->count = value;
        break;
    case TIMER_CTLB:
        if (value & CTLB_CLOCK)
            inject_clock(timers, unit, tick);
        timer->done = value & CTLB_DONE && !(timer->control & CTLA_RESET_DONE);
        break;
    }
    take_link(timers, unit, tick);
    plan_chain(timers, unit, tick);
}
