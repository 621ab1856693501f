/* Finding threads, and costing the switches between them. */
#include "tests/support/known.h"

/* 12 interrupts in the run, so each thread is left four times. */
static void check_ring(const char *shape, int cost) {
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report =
        known_bare(box, "preempt", shape, "--irq-period", "1000", "--cycles", "12500");
    assert_int_equal(count_of_kind(report, "tasks", "thread"), 3);
    assert_stats(report, "switches.preempt.cost_cycles", 12, cost, cost);
    assert_figure(report, "switches.yield.count", 0);
    assert_figure(report, "switches.cycles", 12 * cost);
    assert_figure(report, "tasks.scheduler.cycles", 12 * cost);
    assert_figure(report, "tasks.irq.cycles", 0);
    assert_figure(report, "interrupts.irq.count", 12);
    assert_figure(report, "tasks.second.runs", 4);
    assert_int_equal(count_of_kind(report, "switches.paths", NULL), 3);
    assert_string_equal(json_string(report, "switches.paths.1.from"), "second");
    assert_string_equal(json_string(report, "switches.paths.1.to"), "third");
    assert_figure(report, "switches.paths.1.count", 4);
    assert_figure(report, "tasks.third.stack_bytes", g_str_equal(shape, "-DSHAPE=1") ? 7 : 5);
}

static void three_threads_from_a_table(void **state) {
    (void)state;
    check_ring("-DSHAPE=0", 58);
}

static void switch_in_a_nested_call(void **state) {
    (void)state;
    check_ring("-DSHAPE=1", 71);
}

static void switch_by_way_of_a_kernel_stack(void **state) {
    (void)state;
    check_ring("-DSHAPE=2", 74);
}

static const cJSON *check_yields(Sandbox *box, const char *shape, int least, int most) {
    const cJSON *report = known_bare(box, "yield", shape);
    assert_int_equal(count_of_kind(report, "tasks", "thread"), 2);
    assert_stats(report, "switches.yield.cost_cycles", 20, least, most);
    assert_figure(report, "switches.preempt.count", 0);
    return report;
}

static void forty_threads_with_one_body(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "crowd");
    assert_int_equal(count_of_kind(report, "tasks", "thread"), 41);
    assert_figure(report, "switches.count", 41 * 10);
    assert_figure(report, "tasks.body#40.runs", 10);
}

static void coroutines(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = check_yields(box, "-DSHAPE=0", 24, 24);
    assert_stats(report, "tasks.second.run_cycles", 10, 51, 51 + 3);
    assert_figure(report, "tasks.second.cycles", 10 * 51 + 9 * 3);
    assert_figure(report, "tasks.scheduler.cycles", 20 * 24);
    assert_figure(report, "functions.yield.self_cycles", 20 * 18);
}

static void yield_by_brk(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_figure(check_yields(box, "-DSHAPE=2", 25, 25), "interrupts.brk.count", 20);
}

static void resuming_by_an_indirect_jump(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    check_yields(box, "-DSHAPE=3", 44, 44);
}

static void building_a_first_frame_is_no_switch(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    check_yields(box, "-DSHAPE=4", 24, 24);
}

static void a_thread_started_by_a_jump(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_figure(check_yields(box, "-DSHAPE=5", 30, 31), "tasks.second.runs", 10);
}

static void a_wrapper_widens_the_switch_unless_a_routine_is_named(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = check_yields(box, "-DSHAPE=1", 32, 40);
    assert_string_equal(json_string(report, "switches.routine"), "wrapper");
    assert_non_null(json_find(report, "notes.wrapped-yield"));
    report = known_bare(box, "yield", "-DSHAPE=1", "--scheduler", "yield");
    assert_stats(report, "switches.cost_cycles", 20, 24, 24);
    assert_int_equal(count_of_kind(report, "notes", NULL), 0);
    report = known_bare(box, "yield", "-DSHAPE=1", "--scheduler", "wrapper");
    /* The first switch ends at a new thread's entry, with no wrapper to leave. */
    assert_stats(report, "switches.cost_cycles", 20, 6 + 2 + 24, 6 + 2 + 24 + 2 + 6);
    assert_figure(report, "tasks.scheduler.cycles", 20 * 40 - 8);
}

static void a_tail_call_is_a_yield_unless_threads_share_the_routine(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = check_yields(box, "-DSHAPE=6", 3 + 18, 6 + 18);
    assert_figure(report, "tasks.second.cycles", 10 * (51 + 6 + 31) + 9 * 3);
    assert_int_equal(count_of_kind(report, "notes", NULL), 0);
    expect_status(sandbox_run(box, "ld65", "-C",
                              tree_path(box, "tests/analysis/programs/guest.cfg"), "-o",
                              "labelled.bin", "-Ln", "labelled.lbl", "guest.obj"),
                  0);
    report = qprof_json(box, "run", "labelled.bin", "--machine", "65c02", "--load", "0x200",
                        "--entry", "0x200");
    assert_stats(report, "switches.yield.cost_cycles", 20, 3 + 18, 6 + 18);
    report = check_yields(box, "-DSHAPE=7", 6 + 31 + 3 + 18, 6 + 31 + 3 + 18);
    assert_non_null(json_find(report, "notes.wrapped-yield"));
}

static void a_signal_handler_is_a_job_of_its_thread(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "signal");
    assert_int_equal(count_of_kind(report, "tasks", "thread"), 2);
    assert_stats(report, "switches.cost_cycles", 20, 24, 24);
    assert_string_equal(json_string(report, "tasks.handler.kind"), "job");
    assert_figure(report, "tasks.handler.cycles", 37);
}

static void threads_that_cannot_be_proved_get_a_note(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "unseen", "-DSHAPE=0", "--cycles", "1000");
    assert_non_null(json_find(report, "notes.thread-unproven"));
    report =
        known_bare(box, "unseen", "-DSHAPE=0", "--cycles", "1000", "--current-thread", "current");
    assert_figure(report, "switches.count", 1);
    assert_int_equal(count_of_kind(report, "notes", NULL), 0);
    report = known_bare(box, "unseen", "-DSHAPE=1", "--cycles", "200000");
    assert_non_null(json_find(report, "notes.interpreter"));
}

static void a_lone_thread_may_move_its_stack(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_figure(known_bare(box, "moved_stack", "-DAGAIN=0"), "tasks.main.stack_bytes", 6);
    assert_figure(known_bare(box, "moved_stack", "-DAGAIN=1"), "tasks.main.stack_bytes", 6);
}

static void other_uses_of_txs_are_no_switches(void **state) {
    (void)state;
    const int leaf_calls[] = {0, 10, 10, 20, 20};
    for (int shape = 0; shape < (int)G_N_ELEMENTS(leaf_calls); shape++) {
        g_autoptr(Sandbox) box = sandbox_new();
        g_autofree char *define = g_strdup_printf("-DSHAPE=%d", shape);
        const cJSON *report = known_bare(box, "no_switch", define);
        assert_figure(report, "switches.count", 0);
        assert_int_equal(count_of_kind(report, "tasks", "thread"), 1);
        assert_figure(report, "functions.outer.calls", 10);
        if (leaf_calls[shape])
            assert_figure(report, "functions.leaf.total_cycles", leaf_calls[shape] * 8);
        else /* JSR, then LDX, TXS and JMP */
            assert_figure(report, "functions.outer.total_cycles", 10 * (6 + 7));
    }
}

static void a_handler_may_start_the_program_afresh_on_any_stack(void **state) {
    (void)state;
    const char *const tops[] = {"-DTOP=255", "-DTOP=128"};
    for (size_t i = 0; i < G_N_ELEMENTS(tops); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        const cJSON *report =
            known_bare(box, "afresh", tops[i], "--irq-period", "1000", "--cycles", "10500");
        assert_figure(report, "switches.count", 0);
        assert_stats(report, "interrupts.irq.cost_cycles", 10, 16, 16);
        assert_figure(report, "tasks.irq.cycles", 10 * 16);
    }
}

static void restarts_keep_a_row_and_successors_do_not(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "restart");
    assert_int_equal(count_of_kind(report, "tasks", "thread"), 3);
    assert_stats(report, "tasks.worker.run_cycles", 3, 11, 11);
    assert_stats(report, "tasks.next.run_cycles", 1, 21, 21);
    assert_stats(report, "switches.cost_cycles", 8, 6 + 11, 24);
}

/* Returns the report, in which no switch is open. */
static const cJSON *check_costs_add_up(const cJSON *report) {
    double sum =
        json_number(report, "switches.count") * json_number(report, "switches.cost_cycles.mean");
    assert_figure(report, "switches.cycles", (uint64_t)(sum + 0.5));
    return report;
}

static void a_yield_costs_the_same_wherever_it_is_pre_empted(void **state) {
    (void)state;
    const char *const periods[] = {"211", "157", "83"};
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        const cJSON *reports[] = {
            known_bare(box, "mixed", "-DSHAPE=0", "--irq-period", periods[i]),
            known_bare(box, "mixed", "-DSHAPE=0", "--irq-period", periods[i], "--scheduler",
                       "yield"),
            known_bare(box, "mixed", "-DSHAPE=1", "--irq-period", periods[i], "--idle", "rest"),
        };
        for (size_t n = 0; n < G_N_ELEMENTS(reports); n++) {
            const cJSON *report = check_costs_add_up(reports[n]);
            /* A thread may be left on its way into a named routine. */
            assert_in_range(json_number(report, "tasks.scheduler.cycles") -
                                json_number(report, "switches.cycles"),
                            0, n == 1 ? 25 : 0);
            assert_figure(report, "switches.yield.cost_cycles.min", 57);
            assert_in_range(json_number(report, "switches.yield.cost_cycles.max"), 57, 57 + 10);
            assert_in_range(json_number(report, "switches.preempt.cost_cycles.min"), 39, 39 + 10);
            assert_in_range(json_number(report, "switches.preempt.cost_cycles.max"), 39, 39 + 10);
        }
    }
}

static void a_job_is_no_part_of_the_switch_around_it(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report =
        check_costs_add_up(known_bare(box, "mixed", "-DSHAPE=2", "--irq-period", "157",
                                      "--scheduler", "run_jobs", "--task", "job"));
    assert_stats(report, "tasks.job.run_cycles", 400, 57, 57);
}

static void a_switch_may_wait_for_thousands_of_interrupts(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = check_costs_add_up(known_bare(box, "long_wait", "--irq-period", "100"));
    assert_figure(report, "switches.count", 6);
    assert_figure(report, "tasks.scheduler.cycles", json_number(report, "switches.cycles"));
    check_costs_add_up(
        known_bare(box, "long_wait", "-DJOB=1", "--irq-period", "100", "--task", "job"));
    report = known_bare(box, "long_wait", "--irq-period", "100", "--scheduler", "block");
    assert_figure(report, "tasks.scheduler.runs", 6);
    report = known_bare(box, "long_wait", "-DKERNEL=1", "--irq-period", "100");
    assert_int_equal(count_of_kind(report, "tasks", "thread"), 2);
    assert_figure(report, "switches.count", 6);
}

static void a_thread_that_returns_switches_from_there(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "returning");
    assert_stats(report, "switches.cost_cycles", 16, 24, 6 + 29);
    assert_stats(report, "tasks.worker.run_cycles", 8, 11, 21);
    /* Between its two yields, main has a slice of no cycles. */
    assert_figure(report, "tasks.main.runs", 9);
    assert_figure(report, "tasks.main.run_cycles.min", 0);
}

static void current_thread_tells_like_threads_apart(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_stats(known_bare(box, "pool"), "switches.cost_cycles", 24, 38, 38);
    const cJSON *report =
        known_bare(box, "pool", "--profile", known_profile(box, "\"current_thread\": \"current\""));
    assert_int_equal(count_of_kind(report, "tasks", "thread"), 4);
    assert_stats(report, "tasks.member.run_cycles", 4, 11, 21);
    assert_figure(report, "tasks.member#3.cycles", 11 + 21 + 14 + 21);
}

static void current_thread_parts_those_that_take_turns_on_one_stack(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "reused", "--current-thread", "current");
    assert_figure(report, "tasks.worker.cycles", 6 + 4 * (51 + 3) + 3 * 3);
    assert_figure(report, "tasks.worker#2.cycles", 6 * (3 + 51 + 3));
    assert_figure(report, "functions.serve.calls", 1);
}

static void a_call_may_start_a_coroutine_with_no_stack(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "called");
    assert_figure(report, "switches.count", 20);
    assert_figure(report, "switches.cycles", 6 + 10 * 26 + 9 * 24);
    assert_figure(report, "tasks.counter.cycles", 10 * 51 + 9 * 3);
}

static void a_swapper_may_drop_its_own_return_address(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_stats(known_bare(box, "dropped"), "switches.cost_cycles", 20, 40, 40);
}

static void work_between_switches_in_line_is_the_threads_own(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "inline");
    assert_stats(report, "switches.cost_cycles", 20, 2, 2 + 6);
    assert_figure(report, "tasks.second.cycles", 10 * (51 + 8) + 9 * 3);
}

static void current_thread_decides_where_no_tag_can(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_figure(known_bare(box, "states"), "switches.count", 0);
    const cJSON *report = known_bare(box, "states", "--current-thread", "current");
    assert_int_equal(count_of_kind(report, "tasks", "thread"), 3);
    assert_figure(report, "switches.count", 20);
    assert_figure(report, "tasks.up.cycles", 5 * (101 + 201));
    assert_figure(report, "tasks.red.runs", 10);
}

/* Each period puts the interrupts at other instructions, and none may change what is found. */
static void check_any_period(const char *name, const char *shape, const char *members) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *profile = known_profile(box, members);
    const cJSON *calm = known_bare(box, name, shape, "-DTICKING=1", "--profile", profile);
    for (int period = 31; period < 60; period += 2) {
        g_autofree char *text = g_strdup_printf("%d", period);
        const cJSON *report =
            known_bare(box, name, shape, "-DTICKING=1", "--profile", profile, "--irq-period", text);
        assert_stats(report, "interrupts.irq.cost_cycles",
                     json_number(report, "interrupts.irq.count"), 13, 13);
        assert_figure(report, "switches.cycles", json_number(calm, "switches.cycles"));
        const char *const lists[][2] = {{"tasks", "cycles"}, {"functions", "total_cycles"}};
        for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
            const cJSON *row = NULL;
            cJSON_ArrayForEach (row, json_find(calm, lists[i][0])) {
                const cJSON *same =
                    json_find(json_find(report, lists[i][0]), json_string(row, "name"));
                assert_figure(same, lists[i][1], json_number(row, lists[i][1]));
            }
        }
    }
}

static void an_interrupt_may_fall_anywhere_in_a_switcher(void **state) {
    (void)state;
    const char *const nothing = "\"task\": []";
    check_any_period("yield", "-DSHAPE=3", nothing);
    check_any_period("yield", "-DSHAPE=5", nothing);
    check_any_period("returning", "-DSHAPE=0", nothing);
    check_any_period("unusual_frames", "-DSHAPE=0", nothing);
    check_any_period("pool", "-DSHAPE=0", "\"current_thread\": \"current\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_threads_from_a_table),
        cmocka_unit_test(switch_in_a_nested_call),
        cmocka_unit_test(switch_by_way_of_a_kernel_stack),
        cmocka_unit_test(coroutines),
        cmocka_unit_test(forty_threads_with_one_body),
        cmocka_unit_test(yield_by_brk),
        cmocka_unit_test(resuming_by_an_indirect_jump),
        cmocka_unit_test(building_a_first_frame_is_no_switch),
        cmocka_unit_test(a_thread_started_by_a_jump),
        cmocka_unit_test(a_wrapper_widens_the_switch_unless_a_routine_is_named),
        cmocka_unit_test(a_tail_call_is_a_yield_unless_threads_share_the_routine),
        cmocka_unit_test(a_signal_handler_is_a_job_of_its_thread),
        cmocka_unit_test(threads_that_cannot_be_proved_get_a_note),
        cmocka_unit_test(a_lone_thread_may_move_its_stack),
        cmocka_unit_test(a_yield_costs_the_same_wherever_it_is_pre_empted),
        cmocka_unit_test(a_job_is_no_part_of_the_switch_around_it),
        cmocka_unit_test(a_switch_may_wait_for_thousands_of_interrupts),
        cmocka_unit_test(a_thread_that_returns_switches_from_there),
        cmocka_unit_test(current_thread_parts_those_that_take_turns_on_one_stack),
        cmocka_unit_test(a_call_may_start_a_coroutine_with_no_stack),
        cmocka_unit_test(a_swapper_may_drop_its_own_return_address),
        cmocka_unit_test(work_between_switches_in_line_is_the_threads_own),
        cmocka_unit_test(current_thread_decides_where_no_tag_can),
        cmocka_unit_test(current_thread_tells_like_threads_apart),
        cmocka_unit_test(an_interrupt_may_fall_anywhere_in_a_switcher),
        cmocka_unit_test(other_uses_of_txs_are_no_switches),
        cmocka_unit_test(a_handler_may_start_the_program_afresh_on_any_stack),
        cmocka_unit_test(restarts_keep_a_row_and_successors_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
