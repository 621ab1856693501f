/* The scheduler's rules, one at a time, through the assembly interface. */
#include "tests/runtime/puppet.h"

static int build(void **state) {
    *state = rig_new("tests/runtime/programs/puppet.s");
    return 0;
}

static int discard(void **state) {
    rig_free(*state);
    return 0;
}

/* The older model, so that an instruction it lacks would show. */
static Rig *fresh(void **state) {
    puppet_boot(*state, CPU_LYNX1);
    return *state;
}

/* Expects ticks to run these threads in turn. */
static void expect_turns(Rig *rig, const char *threads) {
    for (; *threads; threads++)
        assert_int_equal(interrupt(rig, TICK), *threads - '0');
}

static void start_refuses_what_it_cannot_do(void **state) {
    Rig *rig = fresh(state);
    static const struct {
        int number, class, stack, status;
    } cases[] = {
        {0, NORMAL, 20, INVALID}, {1, NORMAL, 20, INVALID}, {5, NORMAL, 20, INVALID},
        {2, 2, 20, INVALID},      {2, 4, 20, INVALID},      {2, NORMAL, 5, INVALID},
        {2, NORMAL, 255, FULL},   {2, NORMAL, 240, FULL},   {2, NORMAL, 100, OK},
        {2, NORMAL, 20, BUSY},    {3, NORMAL, 150, FULL},   {3, NORMAL, 100, OK},
        {4, NORMAL, 40, FULL},    {4, NORMAL, 6, OK},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        describe(rig, cases[i].number, cases[i].class, cases[i].stack);
        assert_int_equal(act_on(rig, "qp_thread_start", "thread"), 1);
        assert_int_equal(status(rig), cases[i].status);
    }
}

static void a_bare_context_is_stack_enough(void **state) {
    static const char *const options[] = {"nothing", "qp_fast_pair"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        Rig *rig = fresh(state);
        describe(rig, 2, NORMAL, 6);
        rig_poke16(rig, "thread+3", rig_address(rig, "counter"));
        act_on(rig, "qp_thread_start", "thread");
        act(rig, "qp_preempt", 0x00FF, 1);
        rig_poke(rig, "$0100", 0xA5);
        act(rig, options[i], 0, 0);
        puppet_order(rig, "nothing", 0, 0);
        rig_run_for(rig, 0.05);
        assert_true(rig_peek16(rig, "scratch") > 1000);
        assert_int_equal(rig_peek(rig, "$0100"), 0xA5);
    }
}

static void the_default_is_30_ticks_a_second(void **state) {
    Rig *rig = fresh(state);
    act(rig, "qp_preempt_default", 0, 0);
    assert_int_equal(status(rig), OK);
    puppet_order(rig, "nothing", 0, 0);
    rig_run_until(rig, "qp_tick");
    uint64_t ticks = 0;
    for (int i = 0; i < 30; i++)
        ticks += rig_run_until(rig, "qp_tick").ticks;
    assert_in_range(ticks, 16000000 * 0.998, 16000000 * 1.002);
}

static void the_tick_can_stop_and_move(void **state) {
    Rig *rig = fresh(state);
    start(rig, 2, NORMAL);
    act(rig, "qp_preempt", 0x06FF, 2);
    assert_int_equal(status(rig), INVALID);
    use_ticks(rig);
    act(rig, "qp_preempt", 0x06FF, 6);
    assert_int_equal(status(rig), BUSY);
    act(rig, "qp_preempt", 0, 1);
    assert_int_equal(status(rig), OK);
    expect_turns(rig, "11");
    act(rig, "qp_preempt", 0x06FF, 6);
    assert_int_equal(status(rig), OK);
    assert_int_equal(interrupt(rig, 1 << 6), 2);
}

static void expect_status_of(Rig *rig, const char *routine, unsigned ax, unsigned y, int expected) {
    act(rig, routine, ax, y);
    assert_int_equal(status(rig), expected);
}

static void the_tick_takes_no_timer_that_is_in_use(void **state) {
    enum { TIM3CTLA = 0xFD0D, TIM5CTLA = 0xFD15, TIM7CTLA = 0xFD1D, SLOW = 0x06FF, LINKED = 7 };
    Rig *rig = fresh(state);
    uint16_t nothing = rig_address(rig, "nothing");
    expect_status_of(rig, "qp_irq_call", nothing, 1, OK);
    expect_status_of(rig, "qp_preempt", SLOW, 1, BUSY);
    rig_write(rig, TIM5CTLA, 0x1E); /* by hand */
    expect_status_of(rig, "qp_preempt", SLOW, 5, BUSY);
    expect_status_of(rig, "qp_irq_timer", SLOW, 5, BUSY);
    expect_status_of(rig, "qp_preempt_default", 0, 0, BUSY);
    assert_int_equal(rig_read(rig, TIM3CTLA) | rig_read(rig, TIM7CTLA), 0);

    expect_status_of(rig, "qp_irq_timer", 0, 5, OK);
    expect_status_of(rig, "qp_preempt_default", 0, 0, OK);
    assert_int_equal(rig_read(rig, TIM5CTLA) & 7, LINKED);
    expect_status_of(rig, "qp_preempt_default", 0, 0, OK);
    static const char *const takers[] = {"qp_irq_timer", "qp_irq_call", "qp_irq_signal",
                                         "qp_irq_set_first"};
    for (size_t i = 0; i < G_N_ELEMENTS(takers); i++)
        expect_status_of(rig, takers[i], i ? nothing : SLOW, 5, BUSY);
    expect_status_of(rig, "qp_irq_timer", SLOW, 3, BUSY);
    expect_status_of(rig, "qp_irq_timer", 0x071D, 7, BUSY);
    expect_status_of(rig, "qp_preempt", 0, 5, OK);
    expect_status_of(rig, "qp_irq_timer", SLOW, 3, OK);
}

static void a_thread_that_gets_the_rest_of_a_slot_keeps_its_own(void **state) {
    Rig *rig = fresh(state);
    start(rig, 2, NORMAL);
    start(rig, 3, NORMAL);
    use_ticks(rig);
    assert_int_equal(act(rig, "qp_yield", 0, 0), 2);
    expect_turns(rig, "23123");
}

static void two_threads_pair_up_unasked_until_one_calls_the_scheduler(void **state) {
    Rig *rig = fresh(state);
    start(rig, 2, NORMAL);
    use_ticks(rig);
    expect_turns(rig, "212");
    assert_int_equal(rig_peek(rig, "qp_current"), 0);
    act(rig, "qp_critical_enter", 0, 0);
    expect_turns(rig, "22");
    assert_int_equal(act(rig, "qp_critical_leave", 0, 0), 1);
    expect_turns(rig, "2121");
    assert_int_equal(rig_peek(rig, "qp_current"), 1);
}

static void threads_share_equally_by_default(void **state) {
    Rig *rig = fresh(state);
    for (int number = 2; number <= THREADS; number++)
        start(rig, number, NORMAL);
    use_ticks(rig);
    expect_turns(rig, "23412341");
}

static void a_slot_table_divides_the_time(void **state) {
    static const char *const routines[] = {"qp_slots", "qp_fast_slots"};
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++) {
        Rig *rig = fresh(state);
        start(rig, 2, NORMAL);
        start(rig, 3, NORMAL);
        use_ticks(rig);
        use_table(rig, routines[i], "\1\1\1\2\1\3\3\2");
        assert_int_equal(status(rig), OK);
        expect_turns(rig, "1121332111213321");
        assert_int_equal(rig_peek(rig, "qp_current") == 0, i == 1);
    }
}

static void bad_tables_are_refused(void **state) {
    Rig *rig = fresh(state);
    use_table(rig, "qp_slots", "");
    assert_int_equal(status(rig), INVALID);
    use_table(rig, "qp_slots", "\1\5");
    assert_int_equal(status(rig), INVALID);
    g_autofree char *longest = g_strnfill(255, 1);
    use_table(rig, "qp_slots", longest);
    assert_int_equal(status(rig), INVALID);
    use_table(rig, "qp_slots", longest + 1);
    assert_int_equal(status(rig), OK);
    use_table(rig, "qp_fast_slots", "\1\1\1\1\1\1\1\1\1");
    assert_int_equal(status(rig), FULL);
}

static uint64_t cycles_of_a_tick(Rig *rig) {
    uint64_t before = cpu_now(&rig_machine(rig)->cpu).cycles;
    interrupt(rig, TICK);
    return cpu_now(&rig_machine(rig)->cpu).cycles - before;
}

static void a_tick_that_stays_leaves_early(void **state) {
    static const char *const routines[] = {"qp_slots", "qp_fast_slots"};
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++) {
        Rig *rig = fresh(state);
        start(rig, 2, NORMAL);
        use_ticks(rig);
        use_table(rig, routines[i], "\1\1\2");
        expect_turns(rig, "121");
        uint64_t staying = cycles_of_a_tick(rig);
        assert_true(staying + 20 < cycles_of_a_tick(rig));
    }
}

static void an_urgent_thread_borrows_the_slot(void **state) {
    Rig *rig = fresh(state);
    use_signaller(rig, "semaphores");
    start(rig, 2, NORMAL);
    assert_int_equal(start(rig, 3, URGENT), 3);
    assert_int_equal(act_on(rig, "qp_wait", "semaphores"), 1);
    use_ticks(rig);
    expect_turns(rig, "2");
    assert_int_equal(interrupt(rig, SIGNALLER), 3);
    assert_int_equal(status(rig), OK);
    assert_int_equal(act_on(rig, "qp_wait", "semaphores"), 2);

    /* A slot that ends meanwhile does not stop it. */
    assert_int_equal(act_on(rig, "qp_signal", "semaphores"), 3);
    expect_turns(rig, "3");
    assert_int_equal(act_on(rig, "qp_wait", "semaphores"), 1);
}

static void a_background_thread_gets_what_is_left(void **state) {
    Rig *rig = fresh(state);
    use_signaller(rig, "semaphores");
    use_ticks(rig);
    assert_int_equal(start(rig, 2, BACKGROUND), 1);
    expect_turns(rig, "111");
    assert_int_equal(act(rig, "qp_yield", 0, 0), 1);
    assert_int_equal(act_on(rig, "qp_wait", "semaphores"), 2);
    expect_turns(rig, "22");
    assert_int_equal(interrupt(rig, SIGNALLER), 1);
}

static void a_yield_gives_up_only_the_rest_of_a_slot(void **state) {
    Rig *rig = fresh(state);
    start(rig, 2, NORMAL);
    use_ticks(rig);
    use_table(rig, "qp_slots", "\1\1\1\2");
    assert_int_equal(act(rig, "qp_yield", 0, 0), 2);
    expect_turns(rig, "1121");
}

static void a_sleep_lasts_its_ticks(void **state) {
    Rig *rig = fresh(state);
    use_ticks(rig);
    assert_int_equal(act(rig, "qp_thread_sleep", 0, 0), 1);
    assert_int_equal(status(rig), OK);
    static const unsigned lengths[] = {1, 2, 256, 257, 600};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        unsigned ticks = 0;
        for (int who = act(rig, "qp_thread_sleep", lengths[i], 0); who == IDLE; ticks++)
            who = interrupt(rig, TICK);
        assert_int_equal(ticks, lengths[i]);
        assert_int_equal(status(rig), OK);
    }
}

static void without_a_tick_a_sleep_counts_vertical_blanks(void **state) {
    enum { VTIMCTLA = 0xFD09 };
    Rig *rig = fresh(state);
    assert_int_equal(act(rig, "qp_thread_sleep", 3, 0), IDLE);
    assert_true(rig_read(rig, VTIMCTLA) & 0x80);
    rig_write(rig, VTIMCTLA, 0);
    assert_int_equal(interrupt(rig, BLANK), IDLE);
    assert_int_equal(interrupt(rig, BLANK), IDLE);
    assert_int_equal(interrupt(rig, BLANK), 1);
    assert_int_equal(status(rig), OK);

    use_ticks(rig);
    assert_int_equal(act(rig, "qp_thread_sleep", 1, 0), IDLE);
    assert_int_equal(interrupt(rig, BLANK), IDLE);
    assert_int_equal(interrupt(rig, TICK), 1);
}

static void a_blocked_thread_gets_no_slots(void **state) {
    Rig *rig = fresh(state);
    start(rig, 2, NORMAL);
    start(rig, 3, NORMAL);
    use_ticks(rig);
    use_table(rig, "qp_slots", "\1\1\2\3");
    assert_int_equal(act_on(rig, "qp_wait", "semaphores"), 2);
    expect_turns(rig, "232323");
}

static bool is_running(Rig *rig, unsigned number) {
    act(rig, "qp_thread_running", number, 0);
    return rig_peek(rig, "results");
}

static void a_thread_ends_and_can_start_again(void **state) {
    Rig *rig = fresh(state);
    for (int i = 0; i < 20; i++) {
        assert_int_equal(start(rig, 2, URGENT), 2);
        assert_true(is_running(rig, 2));
        act(rig, "qp_thread_self", 0, 0);
        assert_int_equal(rig_peek(rig, "results"), 2);
        act(rig, "qp_critical_enter", 0, 0);
        assert_int_equal(act(rig, i % 2 ? "return" : "qp_thread_exit", 0, 0), 1);
        assert_false(is_running(rig, 2));
    }
    assert_false(is_running(rig, 0) || is_running(rig, 5));
    describe(rig, 2, NORMAL, 41);
    act_on(rig, "qp_thread_start", "thread");
    assert_int_equal(status(rig), FULL);
    start(rig, 2, BACKGROUND);
    assert_int_equal(act(rig, "qp_thread_exit", 0, 0), 2);
    assert_int_equal(act(rig, "qp_thread_exit", 0, 0), IDLE);
}

static void a_semaphore_counts_to_255(void **state) {
    Rig *rig = fresh(state);
    for (int i = 0; i <= 255; i++) {
        act_on(rig, "qp_signal", "semaphores");
        assert_int_equal(status(rig), i < 255 ? OK : FULL);
    }
    for (int i = 0; i <= 255; i++) {
        act_on(rig, i % 2 ? "qp_try_wait" : "qp_wait", "semaphores");
        assert_int_equal(status(rig), i < 255 ? OK : EMPTY);
    }
}

static void waiters_go_by_class_and_then_by_arrival(void **state) {
    Rig *rig = fresh(state);
    use_signaller(rig, "semaphores");
    start(rig, 2, BACKGROUND);
    start(rig, 3, NORMAL);
    assert_int_equal(act(rig, "qp_yield", 0, 0), 3);
    assert_int_equal(act_on(rig, "qp_wait", "semaphores"), 1);
    assert_int_equal(act_on(rig, "qp_wait", "semaphores"), 2);
    assert_int_equal(start(rig, 4, URGENT), 4);
    assert_int_equal(act_on(rig, "qp_wait", "semaphores"), 2);
    assert_int_equal(act_on(rig, "qp_wait", "semaphores"), IDLE);
    for (const char *next = "4312"; *next; next++) {
        assert_int_equal(interrupt(rig, SIGNALLER), *next - '0');
        assert_int_equal(act_on(rig, "qp_wait", "semaphores+2"), IDLE);
    }
}

static void nothing_blocks_where_it_cannot_switch(void **state) {
    Rig *rig = fresh(state);
    start(rig, 2, NORMAL);
    rig_poke16(rig, "target", rig_address(rig, "semaphores"));
    act(rig, "qp_irq_call", rig_address(rig, "waiter"), 5);
    assert_int_equal(interrupt(rig, SIGNALLER), 1);
    assert_int_equal(rig_peek(rig, "handled"), INVALID);
    act(rig, "qp_critical_enter", 0, 0);
    assert_int_equal(act_on(rig, "qp_wait", "semaphores"), 1);
    assert_int_equal(status(rig), INVALID);
    assert_int_equal(act(rig, "qp_yield", 0, 0), 1);
}

static void critical_sections_nest_and_put_off_the_switch(void **state) {
    static const char *const options[] = {"nothing", "qp_fast_pair", "qp_fast_slots"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        Rig *rig = fresh(state);
        use_signaller(rig, "semaphores");
        start(rig, 2, NORMAL);
        use_ticks(rig);
        use_table(rig, options[i], "\1\2");
        act(rig, "qp_critical_leave", 0, 0); /* outside any */
        act(rig, "qp_critical_enter", 0, 0);
        act(rig, "qp_critical_enter", 0, 0);
        expect_turns(rig, "11");
        assert_int_equal(interrupt(rig, SIGNALLER), 1);
        assert_int_equal(rig_peek(rig, "semaphores+1"), 1);
        assert_int_equal(act(rig, "qp_critical_leave", 0, 0), 1);
        assert_int_equal(act(rig, "qp_critical_leave", 0x2211, 0x33), 2);
        expect_turns(rig, "1");
        assert_memory_equal(rig_ram(rig, "results"), "\x11\x22\x33", 3);
    }
}

static void a_switch_waits_for_the_outermost_return(void **state) {
    Rig *rig = fresh(state);
    use_signaller(rig, "semaphores");
    act(rig, "qp_irq_set", rig_address(rig, "nester"), 6);
    start(rig, 2, URGENT);
    act_on(rig, "qp_wait", "semaphores");
    assert_int_equal(interrupt(rig, 1 << 6), 2);
    assert_int_equal(rig_peek(rig, "scratch"), 1);
}

static void a_lock_stops_only_those_who_want_it(void **state) {
    Rig *rig = fresh(state);
    start(rig, 2, NORMAL);
    start(rig, 3, NORMAL);
    use_ticks(rig);
    act_on(rig, "qp_lock", "qp_cart_lock");
    act_on(rig, "qp_lock", "qp_cart_lock");
    assert_int_equal(status(rig), OK);
    expect_turns(rig, "2");
    act_on(rig, "qp_unlock", "qp_cart_lock");
    assert_int_equal(status(rig), INVALID);
    assert_int_equal(act_on(rig, "qp_lock", "qp_cart_lock"), 3);
    expect_turns(rig, "3131");
    act_on(rig, "qp_unlock", "qp_cart_lock");
    expect_turns(rig, "31");
    act_on(rig, "qp_unlock", "qp_cart_lock");
    expect_turns(rig, "2");
    assert_int_equal(status(rig), OK);
    act_on(rig, "qp_unlock", "qp_cart_lock");
    assert_int_equal(status(rig), OK);
}

static void an_owner_runs_at_the_class_of_its_best_waiter(void **state) {
    static const char *const tables[] = {"nothing", "qp_slots"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        Rig *rig = fresh(state);
        use_signaller(rig, "semaphores");
        use_ticks(rig);
        use_table(rig, tables[i], "\1\3");
        start(rig, 2, BACKGROUND);
        assert_int_equal(act_on(rig, "qp_wait", "semaphores"), 2);
        act_on(rig, "qp_lock", "lock");
        assert_int_equal(interrupt(rig, SIGNALLER), 1);
        start(rig, 3, NORMAL);

        /* Main has one lock and waits for the other, whose owner then shares the slots. */
        act_on(rig, "qp_lock", "qp_cart_lock");
        assert_int_equal(act_on(rig, "qp_lock", "lock"), 2);
        expect_turns(rig, i ? "3232" : "2323");

        assert_int_equal(start(rig, 4, URGENT), 4);
        assert_int_equal(act_on(rig, "qp_lock", "qp_cart_lock"), 2);
        expect_turns(rig, "22");
        assert_int_equal(act_on(rig, "qp_unlock", "lock"), 1);
        expect_turns(rig, "11");
        assert_int_equal(act_on(rig, "qp_unlock", "qp_cart_lock"), 4);
        assert_int_not_equal(act(rig, "qp_thread_exit", 0, 0), 2);
        for (int tick = 0; tick < 4; tick++)
            assert_int_not_equal(interrupt(rig, TICK), 2);
    }
}

static void expect_message(Rig *rig, unsigned message) {
    assert_int_equal(status(rig), OK);
    assert_int_equal(rig_peek16(rig, "results+1"), message);
}

static void messages_block_at_both_ends(void **state) {
    Rig *rig = fresh(state);
    start(rig, 2, NORMAL);
    act_on(rig, "qp_try_receive", "queue");
    assert_int_equal(status(rig), EMPTY);
    assert_int_equal(act_on(rig, "qp_receive", "queue"), 2);
    assert_int_equal(act(rig, "send_word", 0x1234, 0), 2);
    assert_int_equal(act(rig, "try_send", 0x5678, 0), 2);
    assert_int_equal(status(rig), OK);
    act(rig, "try_send", 0xDEAD, 0);
    assert_int_equal(status(rig), FULL);
    assert_int_equal(act(rig, "send_word", 0x9ABC, 0), 1);
    expect_message(rig, 0x1234);
    assert_int_equal(act_on(rig, "qp_try_receive", "queue"), 1);
    expect_message(rig, 0x5678);
    assert_int_equal(act_on(rig, "qp_receive", "queue"), 2);
    assert_int_equal(status(rig), OK);
    assert_int_equal(act(rig, "qp_yield", 0, 0), 1);
    expect_message(rig, 0x9ABC);
}

static void the_largest_queue_wraps(void **state) {
    Rig *rig = fresh(state);
    unsigned sent = 0, received = 0;
    for (int round = 0; round < 3; round++) {
        for (; act(rig, "send_wide", sent * 257 & 0xFFFE, 0) && status(rig) == OK; sent++) {
        }
        assert_int_equal(sent - received, 124);
        for (int i = 0; i < 100; i++, received++) {
            act_on(rig, "qp_receive", "wide");
            expect_message(rig, received * 257 & 0xFFFE);
        }
    }
}

/* The cycles from main's yield until thread 2, which has yielded before, asks. */
static uint64_t cycles_of_a_yield(Rig *rig) {
    act(rig, "qp_yield", 0, 0);
    act(rig, "qp_yield", 0, 0);
    uint64_t before = cpu_now(&rig_machine(rig)->cpu).cycles;
    assert_int_equal(act(rig, "qp_yield", 0, 0), 2);
    return cpu_now(&rig_machine(rig)->cpu).cycles - before;
}

static void only_c_threads_pay_for_the_zero_page(void **state) {
    uint64_t cycles[4];
    for (int i = 0; i < 4; i++) {
        Rig *rig = fresh(state);
        if (!(i & 1))
            act(rig, "qp_thread_plain", 0, 0);
        describe(rig, 2, NORMAL, 40);
        act_on(rig, i & 2 ? "qp_c_thread_start" : "qp_thread_start", "thread");
        cycles[i] = cycles_of_a_yield(rig);
    }
    assert_int_equal(cycles[1], cycles[0]);
    assert_in_range(cycles[2], cycles[0], cycles[0] + 30);
    assert_true(cycles[3] > cycles[0] + 8 * 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(start_refuses_what_it_cannot_do),
        cmocka_unit_test(a_bare_context_is_stack_enough),
        cmocka_unit_test(the_default_is_30_ticks_a_second),
        cmocka_unit_test(the_tick_can_stop_and_move),
        cmocka_unit_test(the_tick_takes_no_timer_that_is_in_use),
        cmocka_unit_test(a_thread_that_gets_the_rest_of_a_slot_keeps_its_own),
        cmocka_unit_test(two_threads_pair_up_unasked_until_one_calls_the_scheduler),
        cmocka_unit_test(without_a_tick_a_sleep_counts_vertical_blanks),
        cmocka_unit_test(an_owner_runs_at_the_class_of_its_best_waiter),
        cmocka_unit_test(threads_share_equally_by_default),
        cmocka_unit_test(a_slot_table_divides_the_time),
        cmocka_unit_test(bad_tables_are_refused),
        cmocka_unit_test(a_tick_that_stays_leaves_early),
        cmocka_unit_test(an_urgent_thread_borrows_the_slot),
        cmocka_unit_test(a_background_thread_gets_what_is_left),
        cmocka_unit_test(a_yield_gives_up_only_the_rest_of_a_slot),
        cmocka_unit_test(a_sleep_lasts_its_ticks),
        cmocka_unit_test(a_blocked_thread_gets_no_slots),
        cmocka_unit_test(a_thread_ends_and_can_start_again),
        cmocka_unit_test(a_semaphore_counts_to_255),
        cmocka_unit_test(waiters_go_by_class_and_then_by_arrival),
        cmocka_unit_test(nothing_blocks_where_it_cannot_switch),
        cmocka_unit_test(critical_sections_nest_and_put_off_the_switch),
        cmocka_unit_test(a_switch_waits_for_the_outermost_return),
        cmocka_unit_test(a_lock_stops_only_those_who_want_it),
        cmocka_unit_test(messages_block_at_both_ends),
        cmocka_unit_test(the_largest_queue_wraps),
        cmocka_unit_test(only_c_threads_pay_for_the_zero_page),
    };
    return cmocka_run_group_tests(tests, build, discard);
}
