#include "tests/support/known.h"

static void assert_only(const cJSON *report, const char *kind, const char *task,
                        const char *other) {
    assert_true(count_of_kind(report, "hazards", kind) > 0);
    assert_int_equal(count_of_kind(report, "hazards", NULL),
                     count_of_kind(report, "hazards", kind));
    assert_string_equal(json_string(report, "hazards.0.first.task"), task);
    if (other)
        assert_string_equal(json_string(report, "hazards.0.other"), other);
}

static void assert_none(const cJSON *report) {
    if (count_of_kind(report, "hazards", NULL))
        fail_msg("%s", json_string(report, "hazards.0.message"));
}

static void check_device(const char *device, const char *kind, const char *task,
                         const char *other) {
    g_autoptr(Sandbox) box = sandbox_new();
    assert_only(known_lynx(box, "shared", device, "-DSAFE=0", "--frames", "5"), kind, task, other);
    assert_none(known_lynx(box, "shared", device, "-DSAFE=1", "--frames", "5"));
}

static void math(void **state) {
    (void)state;
    check_device("-DDEVICE=0", "interrupted-math", "main", "timer1");
}

static void rare_math_ends_at_the_first_result_read(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_only(known_lynx(box, "rare_math", "-DPOINT=0", "--frames", "5"), "interrupted-math",
                "main", "brk");
    assert_only(known_lynx(box, "rare_math", "-DPOINT=1", "--frames", "5"), "interrupted-math",
                "main", "brk");
    assert_none(known_lynx(box, "rare_math", "-DPOINT=2", "--frames", "5"));
}

static void cart(void **state) {
    (void)state;
    check_device("-DDEVICE=1", "interrupted-cart", "main", "timer1");
}

static void one_handler_streams_for_two_sources(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_lynx(box, "shared", "-DDEVICE=4", "-DSAFE=0", "--frames", "5");
    assert_true(json_number(report, "tasks.timer3.runs") > 10);
    assert_int_equal(count_of_kind(report, "hazards", "interrupted-cart"), 0);
}

static void math_during_a_paused_draw(void **state) {
    (void)state;
    check_device("-DDEVICE=2", "interrupted-sprites", "timer1", "main");
}

static void a_half_written_sprite_block(void **state) {
    (void)state;
    check_device("-DDEVICE=3", "interrupted-sprites", "main", "timer1");
}

static void one_stack_grows_into_another(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "overflow", "-DWRAP=0", "-DDEPTH=9", "--cycles", "300");
    assert_only(report, "stack-overflow", "second", "main");
    assert_figure(report, "tasks.main.stack_bytes", 18);
    report = known_bare(box, "overflow", "-DWRAP=0", "-DDEPTH=8");
    assert_none(report);
    assert_figure(report, "tasks.main.stack_bytes", 16);
}

static void the_stack_wraps(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_only(known_bare(box, "overflow", "-DWRAP=1", "-DDEPTH=1"), "stack-overflow", "main",
                NULL);
}

static void threads_share_the_zero_page(void **state) {
    (void)state;
    const char *const ways[][2] = {{"-DBY_CALL=0", "500"}, {"-DBY_CALL=1", "50000"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        const cJSON *report = known_bare(box, "cells", ways[i][0], "-DSAFE=0", "--irq-period",
                                         ways[i][1], "--cycles", "20000");
        assert_int_equal(count_of_kind(report, "hazards", "shared-zero-page"), 2);
        assert_contains(json_string(report, "hazards.0.message"), "ptr1");
        report = known_bare(box, "cells", ways[i][0], "-DSAFE=1", "--irq-period", ways[i][1],
                            "--cycles", "20000");
        assert_true(json_number(report, "switches.count") > 30);
        assert_none(report);
    }
}

static void a_cell_is_followed_from_the_first_switch_and_for_long(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_figure(known_bare(box, "rare_cell", "-DYIELDS=1"), "hazards.shared-zero-page.count", 1);
    assert_figure(known_bare(box, "rare_cell", "-DYIELDS=200"), "hazards.shared-zero-page.count",
                  1);
}

static void the_depth_of_the_c_stack(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    /* Each level holds a word and 100 bytes; argc and argv lie above. */
    sandbox_write(box, "deep.c",
                  "static int down(int levels) { char room[100]; room[0] = 1; --levels;\n"
                  "    if (levels) down(levels); return room[0]; }\n"
                  "int main(void) { down(5); return 0; }\n");
    expect_status(qprof(box, "build", "deep.c", "--machine", "65c02", "-o", "deep.prg"), 0);
    const cJSON *report = qprof_json(box, "run", "deep.prg", "--no-side-files");
    assert_figure(report, "tasks.main.c_stack_bytes", 4 + 5 * 102);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(math),
        cmocka_unit_test(rare_math_ends_at_the_first_result_read),
        cmocka_unit_test(cart),
        cmocka_unit_test(one_handler_streams_for_two_sources),
        cmocka_unit_test(math_during_a_paused_draw),
        cmocka_unit_test(a_half_written_sprite_block),
        cmocka_unit_test(one_stack_grows_into_another),
        cmocka_unit_test(the_stack_wraps),
        cmocka_unit_test(threads_share_the_zero_page),
        cmocka_unit_test(a_cell_is_followed_from_the_first_switch_and_for_long),
        cmocka_unit_test(the_depth_of_the_c_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
