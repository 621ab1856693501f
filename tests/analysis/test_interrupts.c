/* Interrupts that are served, lost or never acknowledged. */
#include "tests/support/known.h"

static const cJSON *run(Sandbox *box, const char *fault) {
    return known_lynx(box, "interrupts", fault, "--frames", "1");
}

static void a_careful_handler_loses_nothing(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = run(box, "-DFAULT=0");
    assert_figure(report, "interrupts.timer1.count", 1);
    assert_figure(report, "interrupts.timer3.count", 1);
    assert_stats(report, "interrupts.timer1.cost_cycles", 1, 7 + 6 + 1001 + 4 + 6, 1024);
    assert_string_equal(json_string(report, "interrupts.timer3.worst.held_by.0.task"), "timer1");
    assert_int_equal(count_of_kind(report, "hazards", NULL), 0);
}

static void acknowledging_everything_loses_a_late_one(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = run(box, "-DFAULT=1");
    assert_figure(report, "interrupts.timer1.lost", 0);
    assert_figure(report, "interrupts.timer3.lost", 1);
    assert_figure(report, "hazards.lost-interrupt.count", 1);
}

static void a_reading_may_be_tested_after_the_acknowledge(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = run(box, "-DFAULT=5");
    assert_int_equal(count_of_kind(report, "hazards", NULL), 0);
    assert_figure(report, "interrupts.timer3.count", 1); /* though it had no entry of its own */
    assert_int_equal(count_of_kind(run(box, "-DFAULT=6"), "hazards", NULL), 0);
}

static void what_no_handler_has_served_is_counted_but_is_no_hazard(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = run(box, "-DFAULT=7");
    assert_figure(report, "interrupts.timer1.lost", 3);
    assert_int_equal(count_of_kind(report, "hazards", NULL), 0);
    assert_int_equal(count_of_kind(run(box, "-DFAULT=4"), "hazards", NULL), 0);
}

static void a_handler_that_does_not_acknowledge(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_contains(json_string(run(box, "-DFAULT=2"), "hazards.unacknowledged-interrupt.message"),
                    "timer1");
}

static void a_storm_ends_at_the_limit_and_is_named(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = run(box, "-DFAULT=3");
    assert_string_equal(json_string(report, "run.stop"), "frames");
    assert_contains(json_string(report, "hazards.unacknowledged-interrupt.message"), "uart");
    assert_true(json_number(report, "tasks.uart.ticks") > 0.99 * json_number(report, "run.ticks"));
}

static void interrupts_off_for_three_periods_lose_two(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = run(box, "-DFAULT=4");
    assert_figure(report, "interrupts.timer1.lost", 2);
    assert_string_equal(json_string(report, "interrupts_off.place"), "blocked");
    assert_in_range(json_number(report, "interrupts_off.ticks"), 1151 * 4, 1200 * 5);
    report = run(box, "-DFAULT=8");
    assert_figure(report, "hazards.lost-interrupt.count", 2);
    assert_string_equal(json_string(report, "hazards.0.first.place"), "blocked");
}

static void an_interrupt_with_no_vector_is_a_crash(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    /* It leaves a NOP and a BRK at $0000, with more beyond, and waits with interrupts on. */
    sandbox_write(box, "lost.s", "lda #$EA\nsta 0\nsta 2\ncli\nidle: inx\njmp idle\n");
    Outcome outcome = qprof(box, "run", "lost.s", "--machine", "65c02", "--load", "0x200",
                            "--irq-period", "100", "--cycles", "1000");
    assert_contains(expect_status(outcome, 3).err, "crashed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interrupt_with_no_vector_is_a_crash),
        cmocka_unit_test(a_careful_handler_loses_nothing),
        cmocka_unit_test(acknowledging_everything_loses_a_late_one),
        cmocka_unit_test(a_reading_may_be_tested_after_the_acknowledge),
        cmocka_unit_test(what_no_handler_has_served_is_counted_but_is_no_hazard),
        cmocka_unit_test(a_handler_that_does_not_acknowledge),
        cmocka_unit_test(a_storm_ends_at_the_limit_and_is_named),
        cmocka_unit_test(interrupts_off_for_three_periods_lose_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
