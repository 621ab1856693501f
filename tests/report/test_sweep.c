/* qprof sweep */
#include "tests/support/game.h"

#include <math.h>

static const cJSON *run_at(const cJSON *result, int index) {
    return cJSON_GetArrayItem(json_find(result, "runs"), index);
}

static double value_of(const cJSON *run, const char *metric) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(json_find(run, "values"), metric));
}

static void every_combination_is_run_in_order(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *result =
        qprof_json(box, "sweep", game_profile(box), "-D", "SLOW=0,1", "-D", "WORK=10, 20,40",
                   "--metric", "switches.cost_cycles.max", "--metric", "tasks.draw.run_cycles.max");
    assert_int_equal(cJSON_GetArraySize(json_find(result, "runs")), 6);
    for (int i = 0; i < 6; i++) {
        assert_int_equal(value_of(run_at(result, i), "switches.cost_cycles.max"),
                         GAME_SWITCH_CYCLES + i / 3);
        assert_int_equal(value_of(run_at(result, i), "tasks.draw.run_cycles.max"),
                         2 * (10 << i % 3) + 6);
    }
    assert_string_equal(json_string(result, "runs.4.defines.WORK"), "20");
}

static void the_number_of_workers_changes_nothing(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *const jobs[] = {"1", "2", "7"}, *first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        const char *out = expect_status(qprof(box, "sweep", game_profile(box), "-D", "WORK=10,20",
                                              "--seeds", "1-4,9", "-j", jobs[i]),
                                        0)
                              .out;
        first = first ? first : out;
        assert_string_equal(out, first);
    }
}

static void the_worst_seed_comes_with_a_command_that_replays_it(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = game_build(box, "it's a $game", NULL);
    const cJSON *result = qprof_json(box, "sweep", cart, "--seeds", "1-8", "--frames", "40");
    const cJSON *worst = json_find(result, "worst"), *run;
    cJSON_ArrayForEach (run, json_find(result, "runs")) {
        assert_true(json_number(run, "missed") <= json_number(worst, "missed"));
    }
    assert_true(json_number(worst, "missed") > 0);

    g_autofree char *script =
        g_strconcat("qprof() { \"$0\" \"$@\"; }; ", json_string(worst, "command"), NULL);
    const cJSON *report =
        sandbox_json(box, expect_status(sandbox_run(box, "sh", "-c", script, qprof_path()), 0).out);
    assert_int_equal(json_number(report, "settings.seed"), json_number(worst, "seed"));
    assert_int_equal(json_number(report, "frames.missed"), json_number(worst, "missed"));
    assert_int_equal(json_number(report, "frames.worst.0.frame"),
                     json_number(worst, "worst_frame"));
}

static void the_table_shows_overhead_beside_latency(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    Outcome outcome = qprof(box, "sweep", game_profile(box), "-D", "WORK=10,20", "-o", "table.md");
    assert_true(g_regex_match_simple("^WORK +Sched\\+IRQ.*Queue mean.*\n +10 .*%.*µs.*\n +20 ",
                                     expect_status(outcome, 0).out, G_REGEX_MULTILINE, 0));
    assert_contains(expect_status(sandbox_run(box, "cmark-gfm", "-e", "table", "table.md"), 0).out,
                    "<td align=\"right\">20</td>");
}

static void one_bad_run_decides_the_status(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    Outcome outcome = qprof(box, "sweep", game_profile(box), "-D", "SLOW=0,1", "--budget",
                            "switches.cost_cycles.max<=24", "-f", "github");
    assert_contains(expect_status(outcome, 1).out,
                    "::SLOW=1: switches.cost_cycles.max is 25 cycles");
    assert_lacks(outcome.out, "SLOW=0");
    outcome = expect_status(qprof(box, "sweep", game_profile(box), "-D", "QUIT=0,7"), 3);
    assert_contains(json_string(sandbox_json(box, outcome.out), "runs.1.error"), "7");
}

static void the_table_outlives_a_run_that_cannot_be_built(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    Outcome outcome = qprof(box, "sweep", game_profile(box), "-D", "WORK=-1,10", "--metric",
                            "tasks.draw.run_cycles.max");
    assert_contains(expect_status(outcome, 2).err, "-D WORK=-1");
    const cJSON *result = sandbox_json(box, outcome.out);
    assert_true(cJSON_IsFalse(json_find(result, "runs.0.ran")));
    assert_int_equal(value_of(run_at(result, 1), "tasks.draw.run_cycles.max"), 2 * 10 + 6);
}

static void a_figure_that_one_run_lacks_is_an_empty_cell(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *metric = "functions.explode.calls";
    const cJSON *result =
        qprof_json(box, "sweep", game_profile(box), "-D", "SPIKE=200,10", "--metric", metric);
    assert_true(isnan(value_of(run_at(result, 0), metric)));
    assert_int_equal(value_of(run_at(result, 1), metric), 1);
    assert_contains(qprof(box, "sweep", game_profile(box), "-D", "SPIKE=200,10", "--metric", metric,
                          "-f", "text")
                        .out,
                    " -\n");
}

static void markdown_fits_a_github_summary(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    /* 200 rows of 1,000 cells. */
    Outcome outcome = sandbox_shell(
        box,
        "printf '\\t.export _main\\n_main: bra _main\\n' > idle.s && qprof build idle.s -o idle.lnx"
        " && qprof sweep idle.lnx --seeds 1-200 --frames 1 -f markdown"
        " $(for i in $(seq 1000); do echo --metric run.ticks; done)");
    assert_in_range(expect_status(outcome, 0).out_size, 1 << 19, 1 << 20);
    assert_contains(outcome.out, "more rows, in the JSON");
    assert_contains(outcome.out, "qprof run idle.lnx");
}

static void bad_plans_are_refused(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *const cases[][3] = {
        {"--frames", "3", "nothing to sweep"},
        {"--seeds", "9-1", "rising range"},
        {"--seeds", "1,,2", "no seed"},
        {"--seeds", "0-4000000", "at most 100000 runs"},
        {"-D", "WORK=1,", "empty"},
        {"-D", "WORK=-2,-1", "-D WORK=-2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(qprof(box, "sweep", game_profile(box), cases[i][0], cases[i][1]),
                       cases[i][2]);
    assert_refused(
        qprof(box, "sweep", game_profile(box), "--seeds", "1,2", "--metric", "tasks.drew.cycles"),
        "matches nothing");
    const char *cart = game_build(box, "game", NULL);
    assert_refused(qprof(box, "sweep", cart, "-D", "WORK=1,2"), "-D");
    assert_refused(qprof(box, "sweep", cart, "--seeds", "1", "-o", "json:game.lnx"), "game.lnx");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_combination_is_run_in_order),
        cmocka_unit_test(the_number_of_workers_changes_nothing),
        cmocka_unit_test(the_worst_seed_comes_with_a_command_that_replays_it),
        cmocka_unit_test(the_table_shows_overhead_beside_latency),
        cmocka_unit_test(one_bad_run_decides_the_status),
        cmocka_unit_test(the_table_outlives_a_run_that_cannot_be_built),
        cmocka_unit_test(a_figure_that_one_run_lacks_is_an_empty_cell),
        cmocka_unit_test(markdown_fits_a_github_summary),
        cmocka_unit_test(bad_plans_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
