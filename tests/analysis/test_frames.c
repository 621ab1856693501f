/* Missed frames, waiting and wake-ups, on programs with known timing. */
#include "tests/support/known.h"

enum { FRAME_TICKS = 105 * 2544 };

static void one_long_picture_misses_one_frame(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_lynx(box, "frames", "-DPACE=1", "--frames", "30");
    assert_figure(report, "frames.count", 30);
    assert_figure(report, "frames.period_ticks", FRAME_TICKS);
    assert_figure(report, "frames.missed", 1);
    /* The last swap is due just after the end. */
    assert_figure(report, "frames.presented", 28);
    assert_figure(report, "frames.worst.0.frame", 9);
    /* It opens with the last pass or two of the wait before it. */
    assert_in_range(json_number(report, "frames.worst.0.busy_ticks"), FRAME_TICKS - 200,
                    FRAME_TICKS);
    assert_true(cJSON_IsTrue(json_find(report, "frames.worst.0.missed")));
    assert_string_equal(json_string(report, "frames.worst.0.tasks.0.name"), "main");
    assert_string_equal(json_string(report, "frames.worst.0.functions.0.name"), "explode");
}

static void a_swap_due_just_after_the_run_is_not_missed(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_lynx(box, "frames", "-DPACE=1", "-DRESTLESS=1", "--frames", "30");
    assert_figure(report, "tasks.main.wait_ticks", 0);
    assert_figure(report, "frames.missed", 1);
}

static void a_background_thread_misses_no_frame(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_figure(known_lynx(box, "marked", "-DMARKED=0", "--frames", "70"), "frames.missed", 70);
    const cJSON *report = known_lynx(box, "marked", "-DMARKED=1", "--frames", "70");
    assert_figure(report, "frames.missed", 0);
    assert_figure(report, "frames.busy_share", 1);
}

static void a_woken_thread_is_timed_and_may_starve(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_lynx(box, "marked", "-DMARKED=1", "--frames", "70");
    assert_figure(report, "tasks.main.wake_ticks.count", 1);
    const cJSON *held = json_find(report, "tasks.main.worst_wake.held_by");
    assert_string_equal(json_string(held, "0.task"), "second");
    /* 1,003 cycles of the thread and 24 of the switch, each of 4 or 5 ticks, and the stalls. */
    assert_in_range(json_number(held, "0.ticks"), 1003 * 4, 1003 * 6);
    assert_in_range(json_number(held, "1.ticks"), 24 * 4, 24 * 8);
    assert_figure(report, "tasks.main.wake_ticks.max",
                  json_number(held, "0.ticks") + json_number(held, "1.ticks"));
    assert_figure(report, "hazards.starvation.count", 1);
    report = known_lynx(box, "marked", "-DMARKED=1", "--frames", "55");
    assert_int_equal(count_of_kind(report, "hazards", NULL), 0);
}

static void waiting_is_found_through_a_call(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_lynx(box, "frames", "-DPACE=1", "--frames", "8");
    double waited = json_number(report, "tasks.main.wait_ticks");
    double in_loop = json_number(report, "functions.wait_for_blank.total_ticks");
    /* All of the routine but its way in and out: less than three passes of 18 cycles. */
    assert_in_range(in_loop - waited, 0, 8 * (3 * 18 * 5 + 2 * 28));
    assert_figure(report, "functions.update.wait_ticks", 0);
    assert_in_range(json_number(report, "frames.busy_ticks.mean") -
                        json_number(report, "functions.update.total_ticks") / 8,
                    0, 1000);
}

static void a_named_idle_routine_has_the_idle_row(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report =
        known_lynx(box, "frames", "-DPACE=1", "--frames", "8", "--idle", "wait_for_blank");
    assert_figure(report, "tasks.idle.ticks",
                  json_number(report, "functions.wait_for_blank.total_ticks"));
    assert_figure(report, "tasks.idle.wait_ticks", json_number(report, "tasks.idle.ticks"));
    assert_figure(report, "tasks.main.wait_ticks", 0);
}

static void on_time_is_the_displays_rate(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_lynx(box, "frames", "-DPACE=2", "--frames", "41");
    assert_figure(report, "frames.picture_interval", 1);
    /* Every second frame from 2 to 38. The first picture is never late, and the tenth is late by
     * two frames. */
    assert_figure(report, "frames.missed", 19 + 1);
    assert_figure(report, "pictures.late", 19);
    assert_figure(report, "pictures.longest_frames", 3);
    report = known_lynx(box, "frames", "-DPACE=2", "--frames", "41", "--frame-rate", "30");
    assert_figure(report, "frames.picture_interval", 2);
    assert_figure(report, "frames.missed", 1);
    assert_figure(report, "pictures.late", 1);
}

static void frames_count_from_the_next_boundary(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report =
        known_lynx(box, "frames", "-DPACE=1", "--from", "play#12", "--frames", "5");
    assert_figure(report, "frames.count", 5);
    assert_figure(report, "frames.missed", 0);
    assert_in_range(json_number(report, "run.ticks"), 5.9 * FRAME_TICKS, 6 * FRAME_TICKS);
    report = known_lynx(box, "frames", "-DPACE=1", "--from-frame", "9", "--frames", "5");
    assert_figure(report, "frames.worst.0.frame", 9);
    assert_figure(report, "frames.missed", 1);
    assert_in_range(json_number(report, "run.ticks"), 5 * FRAME_TICKS - 99, 5 * FRAME_TICKS + 99);
}

static void counters_are_wide(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_lynx(box, "interrupts", "-DFAULT=0", "--seconds", "300");
    assert_in_range(json_number(report, "run.ticks"), 4800000000, 4800000099);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_long_picture_misses_one_frame),
        cmocka_unit_test(a_swap_due_just_after_the_run_is_not_missed),
        cmocka_unit_test(a_background_thread_misses_no_frame),
        cmocka_unit_test(a_woken_thread_is_timed_and_may_starve),
        cmocka_unit_test(waiting_is_found_through_a_call),
        cmocka_unit_test(a_named_idle_routine_has_the_idle_row),
        cmocka_unit_test(on_time_is_the_displays_rate),
        cmocka_unit_test(frames_count_from_the_next_boundary),
        cmocka_unit_test(counters_are_wide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
