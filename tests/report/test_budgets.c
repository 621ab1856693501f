/* Budgets and the metrics that they name. */
#include "tests/support/game.h"

static void a_limit_is_the_last_value_allowed(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = game_build(box, "game", NULL);
    const struct {
        const char *budget;
        int status;
    } cases[] = {
        {"switches.cost_cycles.max<=24", 0},
        {"switches.cost_cycles.max<=23", 1},
        {" switches.cost_cycles.max <= 24 Cycles ", 0},
        {"switches.cost_cycles.max<24", 1},
        {"switches.cost_cycles.max==24", 0},
        {"switches.cost_cycles.max==25", 1},
        {"switches.cost_cycles.min>=24", 0},
        {"switches.cost_cycles.min>24", 1},
        {"switches.paths.main->music.cost_cycles.max<=24", 0},
        {"functions.main.address>=512", 0}, /* _main */
        {"frames.worst.0.busy_ticks>=1", 0},
        {"hazards<=0", 0},
        {"hazards.starvation.count<=0", 0},
        {"hazards.starvation.count>=1", 1},
        {"hazards.*.count==0", 0},
        {"hazards.stack-overflow<=0", 0},
        {"switches.share<=1", 0},
        {"queues<=0", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_status(qprof(box, "run", cart, "--budget", cases[i].budget), cases[i].status);
}

static void a_broken_budget_says_by_how_much_and_when(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    Outcome outcome =
        expect_status(qprof(box, "run", game_build(box, "game", "SPIKE=10"), "--budget",
                            "tasks.draw.run_cycles.max<=200", "--budget", "frames.missed<=0"),
                      1);
    const cJSON *report = sandbox_json(box, outcome.out);
    assert_contains(outcome.err,
                    "is 206 cycles, 6 cycles over the limit of 200 cycles; worst in frame");
    assert_int_equal(json_number(report, "budgets.0.value"), GAME_DRAW_CYCLES);
    assert_string_equal(json_string(report, "budgets.0.file"), "game.s");
    assert_true(cJSON_IsFalse(json_find(report, "budgets.0.ok")));
    /* Picture 1 is drawn in the frame where counting starts. */
    assert_int_equal(json_number(report, "budgets.1.frame"),
                     json_number(report, "run.start_frame") + 9);
}

static void times_and_shares_become_ticks(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report =
        qprof_json(box, "run", game_profile(box), "--budget", "tasks.draw.run_ticks.max<=100us",
                   "--budget", "tasks.score.run_ticks.max<=1.5 ms", "--budget",
                   "frames.busy_ticks.max<=50%", "--budget", "switches.share<=2%", "--budget",
                   "bus.cpu<=1s", "--budget", "switches.cost_ticks.max<=20µs");
    const double limits[] = {1600, 24000, 105 * 159 * 16 / 2., 0.02, 16e6, 320};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        assert_true(json_number(cJSON_GetArrayItem(json_find(report, "budgets"), (int)i),
                                "limit") == limits[i]);
}

static void a_star_stands_for_the_worst_entry(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = qprof_json(box, "run", game_profile(box), "--budget",
                                     "queues.*.handlers.*.latency_cycles.max<=9999");
    assert_string_equal(json_string(report, "budgets.0.path"),
                        "queues.events.handlers.score.latency_cycles.max");
}

static void a_name_may_hold_dots(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = game_build(box, "game", NULL);
    sandbox_write(box, "game.qprof.json",
                  "{\"schema\": 1, \"frames\": 5, \"queues\": [{\"name\": \"a.b\", \"post\": "
                  "\"accepted\", \"dispatch\": \"call_handler\"}]}");
    expect_status(qprof(box, "run", cart, "--budget", "queues.a.b.max_depth==2"), 0);
}

static void what_matches_nothing_is_an_error(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = game_build(box, "game", NULL);
    const char *const cases[][2] = {
        {"tasks.draw.run_cycles<=1", "has count, min, mean, p50, p99, max"},
        {"run.stop<=1", "is not a number"},
        {"run.cycles.max<=1", "is a number already"},
        {"run.cycles.<=1", "matches nothing"},
        {"run.cycles", "METRIC<=N"},
        {"run.cycles=5", "METRIC<=N"},
        {"run.cycles<=1,000", "without separators"},
        {"run.cycles<=5us", "_ticks"},
        {"hazards.starving.count<=0", "the kinds of hazard are "},
        {"switches.share<=5", "write 5%"},
        {"run.ticks<=5kg", "us, ms, s or %"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(qprof(box, "run", cart, "--budget", cases[i][0]), cases[i][1]);
}

static void an_unmeasured_budget_loses_no_report(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = game_build(box, "game", NULL);
    const char *const cases[][2] = {
        {"tasks.credits.run_cycles.max<=1", "tasks has main, "},
        {"switches.preempt.cost_cycles.max<=1", "switches.preempt.cost_cycles was not measured"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Outcome outcomes[] = {
            qprof(box, "run", cart, "--budget", cases[i][0], "-f", "json", "-o", "kept.json"),
            qprof(box, "compare", "kept.json", cart, "--budget", cases[i][0])};
        for (size_t n = 0; n < G_N_ELEMENTS(outcomes); n++) {
            expect_status(outcomes[n], 2);
            assert_contains(outcomes[n].err, cases[i][1]);
            assert_contains(outcomes[n].err, "run for longer");
            assert_contains(outcomes[n].out, "\"ok\": false");
        }
    }
    assert_refused(qprof(box, "run", cart, "--budget", cases[0][0], "--budget", "no.such<=1"),
                   "no.such");
}

static void a_bare_machine_has_no_frame_to_share(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "stop.bin", "\xDB");
    assert_refused(qprof(box, "run", "stop.bin", "--machine", "65c02", "--load", "0x200", "--entry",
                         "0x200", "--budget", "run.ticks<=50%"),
                   "no frames");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_is_the_last_value_allowed),
        cmocka_unit_test(a_broken_budget_says_by_how_much_and_when),
        cmocka_unit_test(times_and_shares_become_ticks),
        cmocka_unit_test(a_star_stands_for_the_worst_entry),
        cmocka_unit_test(a_name_may_hold_dots),
        cmocka_unit_test(what_matches_nothing_is_an_error),
        cmocka_unit_test(an_unmeasured_budget_loses_no_report),
        cmocka_unit_test(a_bare_machine_has_no_frame_to_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
