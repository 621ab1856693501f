/* Mikey's timers. */
#include "sim/boards/lynx/timers.h"
#include "tests/support/lab.h"

/* The same timers the slow way: stepped tick by tick, straight from the rules. */
typedef struct {
    uint8_t backup, control, count;
    bool done;
    uint8_t arrivals[32]; /* borrows of the unit before, by the tick at which they arrive */
    uint64_t borrows;
} Stepped;

static void stepped_clock(Stepped *units, unsigned unit, uint64_t tick) {
    static const int next[TIMER_COUNT] = {2, 3, 4, 5, -1, 7, -1, 8, 9, 10, 11, 1};
    Stepped *timer = &units[unit];
    if (timer->done && !(timer->control & CTLA_RELOAD))
        return;
    if (timer->count) {
        timer->count--;
        return;
    }
    timer->borrows++;
    timer->done = !(timer->control & CTLA_RESET_DONE);
    if (timer->control & CTLA_RELOAD)
        timer->count = timer->backup;
    if (next[unit] >= 0)
        units[next[unit]].arrivals[(tick + 13 + (next[unit] - tick - 13) % 16) % 32]++;
}

static const unsigned phases[] = {1, 17, 56, 120, 120, 376, 897};

static bool stepped_level(const Stepped *timer, uint64_t tick) {
    unsigned source = timer->control & 7, period = 16 << source;
    return timer->control & CTLA_COUNT && source > 0 && source < 7 &&
           (tick + period - phases[source]) % period < period / 2;
}

static void stepped_tick(Stepped *units, uint64_t tick) {
    for (unsigned unit = 0; unit < TIMER_COUNT; unit++) {
        unsigned source = units[unit].control & 7, arrived = units[unit].arrivals[tick % 32];
        unsigned clocks = source < 7 ? tick % (16 << source) == phases[source] : arrived;
        units[unit].arrivals[tick % 32] = 0;
        for (; clocks && units[unit].control & CTLA_COUNT; clocks--)
            stepped_clock(units, unit, tick);
    }
}

static void write_both(Timers *timers, Stepped *units, unsigned unit, GRand *random,
                       uint64_t tick) {
    Stepped *timer = &units[unit];
    bool was_high = stepped_level(timer, tick);
    TimerRegister reg = g_rand_int_range(random, 0, 4);
    uint8_t value = g_rand_int_range(random, 0, 4);
    if (reg == TIMER_BKUP) {
        timer->backup = value;
    } else if (reg == TIMER_CNT) {
        timer->count = value;
    } else if (reg == TIMER_CTLA) {
        static const uint8_t modes[] = {0x18, 0x18, 0x18, 0x1F, 0x1F, 0x1F, 0x08, 0x0F, 0x48, 0x10};
        value = modes[g_rand_int_range(random, 0, sizeof modes)] | g_rand_int_range(random, 0, 7);
        timer->control = value;
    } else {
        timer->done = value == 0;
        value = timer->done ? CTLB_DONE : 0;
    }
    timer->done &= !(timer->control & CTLA_RESET_DONE);
    if (!was_high && stepped_level(timer, tick) && !timer->count)
        stepped_clock(units, unit, tick);
    timers_write(timers, unit, reg, value, tick);
}

static void lazy_timers_equal_stepped_ones(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Timers timers;
    timers_init(&timers);
    Stepped units[TIMER_COUNT] = {0};
    uint64_t tick = 0, settled = 0;
    unsigned written = 0;
    for (int access = 0; access < 20000; access++) {
        unsigned unit = g_rand_int_range(random, 0, TIMER_COUNT);
        bool writes = g_rand_boolean(random);
        /* A write sends a borrow that is on its way to the end of its chain at once. */
        uint64_t turn = tick + g_rand_int_range(random, 16, 200);
        turn = unit == written && !writes ? turn : MAX(turn, settled);
        turn += timers_wait(unit, turn);
        while (tick < turn)
            stepped_tick(units, ++tick);
        if (writes) {
            written = unit;
            settled = tick + 20 * TIMER_COUNT;
            write_both(&timers, units, unit, random, tick);
            continue;
        }
        assert_int_equal(timers_read(&timers, unit, TIMER_CNT, tick), units[unit].count);
        assert_int_equal(timers_read(&timers, unit, TIMER_CTLB, tick),
                         units[unit].done * 8 + stepped_level(&units[unit], tick) * 4);
        assert_int_equal(timers.units[unit].total, units[unit].borrows);
    }
}

static void linked_timers_multiply(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("handler irq | timer 3, 4, $9F | timer 1, 9, $18 | cli | bra * |"
                                 "irq: poke INTRST, $08 | rti");
    lab_run_until(lab, 16 * 5000);
    assert_in_range(lab_count(lab, LOG_INTERRUPT), 98, 100);
    for (size_t i = 1; i < lab_count(lab, LOG_RAISE); i++) {
        const Event *raise = lab_event(lab, LOG_RAISE, i);
        assert_int_equal(raise->target, 0x08);
        assert_int_equal(raise->start.ticks - lab_event(lab, LOG_RAISE, i - 1)->start.ticks,
                         50 * 16);
    }
}

static void a_ring_of_linked_timers_stands_still(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab =
        lab_new("timer 1, 0, $18 | .repeat 3, n | poke TIM3CTLA + 8 * n, $1F | .endrepeat |"
                ".repeat 4, n | poke AUD0CTLA + 8 * n, $1F | .endrepeat | poke TIM1CTLA, $1F |"
                "stz TIM7CTLB | delay 100 | keep TIM7CTLB | poke TIM1CTLB, 2 | keep TIM7CTLB");
    lab_expect(lab, 0, 8);
}

static void done_stops_only_a_one_shot(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("poke TIM1CTLB, 8 | timer 1, 5, $88 | delay 20 | keep TIM1CNT |"
                                 "keep INTSET | stz TIM1CTLB | delay 20 | keep TIM1CNT |"
                                 "keep TIM1CTLB | keep INTSET | poke INTRST, 2 | delay 20 |"
                                 "keep INTSET | poke TIM1CTLA, $98 | delay 20 | keep INTSET");
    lab_expect(lab, 5, 0, 0, 8, 2, 0, 2);
}

static void reset_done_is_a_level(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("timer 3, 2, $C8 | delay 20 | poke INTRST, 8 | delay 2 |"
                                 "keep INTSET | keep TIM3CTLB");
    lab_expect(lab, 8, 0);
}

static void the_enable_bit_gates_and_masks(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("handler irq | timer 6, 1, $18 | delay 20 | keep INTSET |"
                                 "poke TIM6CTLA, $98 | delay 20 | stz TIM6CTLA | cli | delay 20 |"
                                 "keep INTSET | exit 0 | irq: exit 1");
    lab_expect(lab, 0, 0x40);
}

static void software_can_interrupt(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab =
        lab_new("handler irq | cli | poke INTSET, $20 | delay 9 | exit 1 | irq: keep INTRST");
    lab_expect(lab, 0x20);
    assert_int_equal(lab_event(lab, LOG_INTERRUPT, 0)->data, 0x20);
}

static void software_clocks_run_down_the_chain(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("poke TIM1CNT, $80 | poke TIM1CTLB, $0A | keep TIM1CTLB |"
                                 "keep TIM1CNT | timer 5, 1, $8F | timer 3, 0, $10 |"
                                 "poke TIM3CTLB, 2 | keep TIM5CNT | keep INTSET |"
                                 "poke TIM3CTLB, 2 | keep TIM5CTLB | keep INTSET");
    lab_expect(lab, 8, 0x7F, 0, 0, 8, 0x20);
}

static void writes_do_not_restart_the_prescaler(G_GNUC_UNUSED void **state) {
    for (int delay = 1; delay < 60; delay += 13) {
        g_autoptr(Lab) lab = lab_new("delay %d | timer 6, 1, $8E | await INTSET, $40", delay);
        lab_run(lab);
        assert_int_equal(lab_event(lab, LOG_RAISE, 0)->start.ticks % 1024, 897 + 2);
    }
}

/* 11 bits at 9,600 baud last 17.9 of the slowest clock's periods, yet a console counts 18 or 19. */
static void starting_on_a_high_clock_only_borrows(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab =
        lab_new("timer 1, 0, $9E | delay 60 | poke INTRST, 2 | await INTSET, 2 |"
                "timer 6, 0, $0E | keep TIM6CTLB | poke INTRST, 2 | await INTSET, 2 |"
                "timer 5, 9, $0E | keep TIM5CNT | keep TIM5CTLB |"
                "poke INTRST, 2 | await INTSET, 2 | delay 22 |"
                "timer 7, 0, $0E | keep TIM7CTLB");
    lab_expect(lab, 12, 9, 4, 0);
}

static void every_firing_is_reported_once(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("timer 1, 9, $98 | delay 0 | stz TIM1CTLA | poke INTRST, $FF");
    lab_run(lab);
    const Event *raise = lab_event(lab, LOG_RAISE, 0);
    const Event *acknowledge = lab_event(lab, LOG_ACKNOWLEDGE, 0);
    uint64_t refires = 0;
    for (size_t i = 0; i < lab_count(lab, LOG_REFIRE); i++)
        refires += lab_event(lab, LOG_REFIRE, i)->data;
    uint64_t periods = (acknowledge->start.ticks - raise->start.ticks) / 160;
    assert_in_range(refires, periods - 1, periods);
    assert_int_equal(lab_count(lab, LOG_RAISE), 1);
    assert_int_equal(acknowledge->target, 0x02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lazy_timers_equal_stepped_ones),
        cmocka_unit_test(linked_timers_multiply),
        cmocka_unit_test(a_ring_of_linked_timers_stands_still),
        cmocka_unit_test(done_stops_only_a_one_shot),
        cmocka_unit_test(reset_done_is_a_level),
        cmocka_unit_test(the_enable_bit_gates_and_masks),
        cmocka_unit_test(software_can_interrupt),
        cmocka_unit_test(software_clocks_run_down_the_chain),
        cmocka_unit_test(writes_do_not_restart_the_prescaler),
        cmocka_unit_test(starting_on_a_high_clock_only_borrows),
        cmocka_unit_test(every_firing_is_reported_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
