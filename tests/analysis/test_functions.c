/* The call tree and each function's costs, with unusual calls and returns. */
#include "tests/support/known.h"

static void assert_function(const cJSON *report, const char *name, int calls, int self, int total) {
    const cJSON *function = json_find(json_find(report, "functions"), name);
    if (!function)
        fail_msg("no function %s", name);
    if (json_number(function, "calls") != calls || json_number(function, "self_cycles") != self ||
        json_number(function, "total_cycles") != total)
        fail_msg("%s has %.0f calls, self %.0f, total %.0f", name, json_number(function, "calls"),
                 json_number(function, "self_cycles"), json_number(function, "total_cycles"));
}

static void the_tree_survives_unusual_calls(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "calls");
    assert_function(report, "tail_caller", 1, 5, 13);
    assert_function(report, "tail_callee", 1, 8, 8);
    assert_function(report, "dispatcher", 1000, 16000, 22000);
    assert_function(report, "dispatched", 1000, 6000, 6000);
    assert_function(report, "dropped", 1, 6, 20);
    assert_function(report, "dropper", 1, 14, 14);
    assert_function(report, "print", 1, 83, 83);
    assert_function(report, "patched", 2, 16, 16);
    assert_function(report, "last", 1, 6, 6);
}

static void a_call_through_a_pointer_enters_a_function(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "pointers");
    assert_function(report, "call", 3, 3 * 6, 3 * 6 + 2 * 6 + 8);
    assert_function(report, "first", 2, 2 * 6, 2 * 6);
    assert_function(report, "second", 1, 8, 8);
    assert_function(report, "choose", 1, 14, 14);
}

static void recursion_counts_once(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "calls");
    int ping = 3 * 16 + 11, pong = 3 * 18, leaf = 3 * 6;
    assert_function(report, "ping", 4, ping, ping + pong + leaf);
    assert_function(report, "pong", 3, pong, ping - 16 + pong + leaf);
    assert_figure(report, "functions.ping.call_cycles.min", 11);
    assert_figure(report, "functions.ping.call_cycles.max", ping + pong + leaf);
}

static void the_depth_ends_where_it_began(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    known_bare(box, "calls", "-o", "folded:stacks.txt", "-f", "json");
    assert_contains(sandbox_read(box, "stacks.txt", NULL), "main;last 6\n");
}

static void overlays_at_one_address_are_two_rows(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "overlays");
    assert_function(report, "menu", 6, 600, 600);
    assert_function(report, "level", 3, 900, 900);
    assert_string_equal(json_string(report, "functions.level.file"),
                        json_string(report, "functions.menu.file"));

    report = known_bare(box, "overlays", "--no-side-files");
    assert_function(report, "$9000", 6, 600, 600);
    assert_function(report, "$9000#2", 3, 900, 900);

    report = known_bare(box, "overlays", "--task", "level");
    assert_stats(report, "tasks.level.run_cycles", 3, 300, 300);
}

static void a_routine_that_reads_inline_arguments_keeps_its_calls(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "unusual_frames");
    assert_function(report, "print", 5, 5 * 87, 5 * (87 + 2 * 8));
    assert_figure(report, "functions.print.call_cycles.max", 87 + 2 * 8);
}

static void a_frame_may_fill_half_of_the_stack(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "unusual_frames");
    assert_function(report, "large", 1, 2564, 2564 + 8);
    assert_figure(report, "tasks.main.stack_bytes", 2 + 150 + 2);
}

static void totals_stay_exact_when_the_tree_is_full(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "many_paths");
    assert_int_equal(count_of_kind(report, "notes", "call-paths-cut"), 1);
    for (int level = 16, total = 6; level >= 0; total = 18 + 2 * total, level--) {
        g_autofree char *name = g_strdup_printf("b%d", level);
        assert_function(report, name, 1 << level, (level < 16 ? 18 : 6) << level, total << level);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_survives_unusual_calls),
        cmocka_unit_test(a_routine_that_reads_inline_arguments_keeps_its_calls),
        cmocka_unit_test(a_frame_may_fill_half_of_the_stack),
        cmocka_unit_test(a_call_through_a_pointer_enters_a_function),
        cmocka_unit_test(recursion_counts_once),
        cmocka_unit_test(totals_stay_exact_when_the_tree_is_full),
        cmocka_unit_test(the_depth_ends_where_it_began),
        cmocka_unit_test(overlays_at_one_address_are_two_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
