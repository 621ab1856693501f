/* qprof compare */
#include "tests/support/game.h"

static const cJSON *compare(Sandbox *box, int status, const char *before, const char *after) {
    return sandbox_json(box, expect_status(qprof(box, "compare", before, after), status).out);
}

static const cJSON *find_change(const cJSON *result, const char *metric) {
    const cJSON *change;
    cJSON_ArrayForEach (change, json_find(result, "changes")) {
        if (g_str_equal(json_string(change, "metric"), metric))
            return change;
    }
    return NULL;
}

static void assert_regressed(const cJSON *result, const char *metric, double before, double after) {
    const cJSON *change = find_change(result, metric);
    assert_true(cJSON_IsTrue(json_find(change, "regression")));
    assert_int_equal(json_number(change, "old"), before);
    assert_int_equal(json_number(change, "new"), after);
}

/* Saves the game's report, and a copy of it that a jq filter has changed. */
static void save_edited(Sandbox *box, const char *filter) {
    if (!sandbox_has(box, "old.json"))
        expect_status(qprof(box, "run", game_profile(box), "-o", "old.json"), 0);
    sandbox_write(box, "new.json",
                  expect_status(sandbox_run(box, "jq", filter, "old.json"), 0).out);
}

static void a_program_equals_its_saved_reports(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = game_build(box, "game", NULL);
    expect_status(qprof(box, "run", cart, "-o", "full.json", "-o", "game.baseline.json"), 0);
    g_autoptr(GString) windows = g_string_new(sandbox_read(box, "full.json", NULL));
    g_string_replace(g_string_prepend(windows, "\xEF\xBB\xBF"), "\n", "\r\n", 0);
    sandbox_write(box, "sauvé ici.JSON", windows->str);
    const char *const saved[] = {"full.json", "game.baseline.json", "sauvé ici.JSON"};
    for (size_t i = 0; i < G_N_ELEMENTS(saved); i++) {
        const cJSON *result = compare(box, 0, saved[i], cart);
        assert_int_equal(cJSON_GetArraySize(json_find(result, "changes")), 0);
        assert_int_equal(cJSON_GetArraySize(json_find(result, "functions")), 0);
    }
}

static void one_more_cycle_in_a_switch_fails_and_names_the_routine(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    expect_status(qprof(box, "run", game_profile(box), "-o", "game.baseline.json"), 0);
    Outcome outcome = qprof(box, "compare", "game.baseline.json", game_profile(box), "-D", "SLOW=1",
                            "-o", "r.json", "-o", "r.md", "-o", "github:r.github");
    const char cause[] = "yield takes 1 cycle more per switch (game.s";
    assert_contains(expect_status(outcome, 1).out, cause);
    assert_contains(outcome.err, cause);
    assert_contains(sandbox_read(box, "r.md", NULL), cause);
    assert_contains(sandbox_read(box, "r.github", NULL),
                    "::error title=Regression,file=game.s,line=");
    assert_regressed(sandbox_json(box, sandbox_read(box, "r.json", NULL)),
                     "switches.cost_cycles.max", GAME_SWITCH_CYCLES, GAME_SWITCH_CYCLES + 1);
}

/* The waiting thread gains the time that the switcher gave up. */
static void a_cheaper_switch_is_no_regression(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *result =
        compare(box, 0, game_build(box, "old", "SLOW=1"), game_build(box, "new", NULL));
    assert_int_equal(json_number(find_change(result, "switches.cost_cycles.max"), "new"),
                     GAME_SWITCH_CYCLES);
    assert_null(json_find(result, "functions.wait_for_blank"));
}

static void a_switch_that_only_moved_across_a_page_is_no_regression(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    save_edited(box,
                ".switches.cost_cycles.max += 1 | .switches.code += {crossings: 1, placement: 1}");
    compare(box, 0, "old.json", "new.json");
    save_edited(box,
                ".switches.cost_cycles.max += 2 | .switches.code += {crossings: 1, placement: 1}");
    compare(box, 1, "old.json", "new.json");
    save_edited(box,
                ".switches.cost_cycles.max += 1 | .switches.code = {checksum: 1, crossings: 1}");
    compare(box, 1, "old.json", "new.json");
}

/* The edited report stands for OLD, which has a cheaper switch than the game. */
static void a_leap_that_the_mean_does_not_follow_is_chance(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const struct {
        const char *filter;
        int status;
    } cases[] = {{".switches.paths[0].cost_cycles.max -= 10", 0},
                 {".switches.cost_cycles.min -= 10", 0},
                 {".switches.paths[0].cost_cycles |= (.max -= 10 | .mean -= 10)", 1},
                 {".switches.cost_cycles |= (.min -= 10 | .mean -= 3)", 1},
                 {".switches.paths[0].cost_cycles.max -= 1", 1},
                 {".switches.cost_cycles.max -= 10", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        save_edited(box, cases[i].filter);
        compare(box, cases[i].status, "new.json", game_profile(box));
    }
}

static void a_lost_page_crossing_hides_no_dearer_switch(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    /* A switch takes 6 + 2 + 4 + 4 + 2 + 2 + 6 cycles, and its load may cross a page. */
    sandbox_write(box, "pair.s",
                  " lda #>(other - 1)\n sta $17F\n lda #<(other - 1)\n sta $17E\n"
                  " lda #$7D\n sta CELL\n ldy #1\n"
                  "one: jsr yield\n bra one\nother: jsr yield\n bra other\n"
                  "yield: tsx\n lda CELL - 1,y\n stx CELL\n .res EXTRA, $03\n tax\n txs\n rts\n");
    const char *const builds[][3] = {{"CELL=0x400", "EXTRA=0", "old.json"},
                                     {"CELL=0x410", "EXTRA=0", "moved.json"},
                                     {"CELL=0x410", "EXTRA=1", "dearer.json"}}; /* $03 takes 1 */
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++)
        expect_status(qprof(box, "run", "pair.s", "--machine", "65c02", "--load", "0x200",
                            "--cycles", "30000", "-D", builds[i][0], "-D", builds[i][1], "-o",
                            builds[i][2]),
                      0);
    compare(box, 0, "old.json", "moved.json");
    compare(box, 0, "moved.json", "old.json");
    const cJSON *result = compare(box, 1, "old.json", "dearer.json");
    assert_null(find_change(result, "switches.cost_cycles.max"));
    assert_regressed(result, "switches.code.cost_cycles", 26, 27);
}

static void a_rare_path_makes_no_other_switcher_of_one_that_moved(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    /* With RARE, the first switch runs one more instruction, in the time of the branch's jump. */
    sandbox_write(
        box, "pair.s",
        " lda #>(other - 1)\n sta $17F\n lda #<(other - 1)\n sta $17E\n"
        " lda #$7D\n sta CELL\n ldy #1\n lda #RARE\n sta $10\n"
        "one: jsr yield\n .res RARE, $EA\n bra one\nother: jsr yield\n bra other\n"
        "yield: lda $10\n beq usual\n .byte $03\n"
        "usual: stz $10\n tsx\n lda CELL - 1,y\n stx CELL\n .res EXTRA, $03\n tax\n txs\n rts\n");
    const char *const builds[][4] = {{"CELL=0x410", "RARE=0", "EXTRA=0", "old.json"},
                                     {"CELL=0x400", "RARE=1", "EXTRA=0", "moved.json"},
                                     {"CELL=0x400", "RARE=1", "EXTRA=1", "dearer.json"}};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++)
        expect_status(qprof(box, "run", "pair.s", "--machine", "65c02", "--load", "0x200",
                            "--cycles", "30000", "-D", builds[i][0], "-D", builds[i][1], "-D",
                            builds[i][2], "-o", builds[i][3]),
                      0);
    assert_non_null(
        find_change(compare(box, 0, "old.json", "moved.json"), "switches.cost_cycles.max"));
    compare(box, 1, "old.json", "dearer.json");
    compare(box, 1, "moved.json", "dearer.json");
}

static void a_dearer_handler_fails_though_the_rate_holds(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    enum { CYCLES = 7 + 3 + 2 + 4 + 5 + 4 + 6 };
    const char *before = game_build(box, "old", NULL), *after = game_build(box, "new", "BLANK=2");
    assert_regressed(compare(box, 1, before, after), "interrupts.timer2.cost_cycles.mean", CYCLES,
                     CYCLES + 4);
    expect_status(qprof(box, "compare", before, after, "--tolerance", "interrupts=4"), 0);

    /* With twice the pictures, twice as many of its runs may have one to show. */
    save_edited(box, ".interrupts[0].cost_cycles += {mean: 100, max: 300}");
    expect_status(sandbox_run(box, "mv", "new.json", "old.json"), 0);
    save_edited(box, ".interrupts[0].cost_cycles.mean = 200 | .pictures.rate *= 2");
    compare(box, 0, "old.json", "new.json");
    save_edited(box, ".interrupts[0].cost_cycles.mean = 220 | .pictures.rate *= 2");
    compare(box, 1, "old.json", "new.json");

    /* If all but three of its runs end in a switch, those three tell nothing. */
    save_edited(box, ".interrupts[0] |= (.cost_cycles.count = 3 | .latency_ticks.count = 999)");
    expect_status(sandbox_run(box, "mv", "new.json", "old.json"), 0);
    save_edited(box, ".interrupts[0].cost_cycles.mean = 220");
    compare(box, 0, "old.json", "new.json");
}

static void a_job_may_grow_within_its_tolerance(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *before = game_build(box, "old", NULL), *after = game_build(box, "new", "WORK=103");
    compare(box, 0, before, game_build(box, "slight", "WORK=102")); /* 4 of 206 is under 2% */
    const cJSON *result = compare(box, 1, before, after);
    assert_regressed(result, "tasks.draw.run_cycles.mean", GAME_DRAW_CYCLES, GAME_DRAW_CYCLES + 6);
    assert_string_equal(json_string(result, "functions.0.name"), "draw");

    const struct {
        const char *tolerance;
        int status;
    } cases[] = {{"tasks.draw=6", 0},
                 {"tasks.draw=5", 1},
                 {"tasks.*.run_cycles = 3%", 0},
                 {"tasks=2.9%", 1},
                 {"*.run_cycles=3%", 0},
                 {"tasks.dr?w=6", 0},
                 {"tasks.d*=6", 0},
                 {"tasks.draw.run_cycles=ANY", 0},
                 {"tasks.score=any", 1},
                 {"tasks.drew=any", 2},
                 {"tasks.draw", 2},
                 {"tasks.draw=-1", 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_status(qprof(box, "compare", before, after, "--tolerance", cases[i].tolerance),
                      cases[i].status);
    /* The last one given holds, however wide it is. */
    expect_status(qprof(box, "compare", before, after, "--tolerance", "tasks.draw=6", "--tolerance",
                        "tasks=1"),
                  1);
    expect_status(qprof(box, "compare", before, after, "--tolerance", "tasks=1", "--tolerance",
                        "tasks.draw=6"),
                  0);
}

static void a_tolerance_can_hold_any_metric(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    save_edited(box, ".tasks[0].stack_bytes += 2");
    compare(box, 0, "old.json", "new.json");
    sandbox_write(box, "strict.json",
                  "{\"schema\": 1, \"tolerance\": [\"tasks.*.stack_bytes=1\"]}");
    expect_status(qprof(box, "compare", "old.json", "new.json", "--profile", "strict.json"), 1);
}

static void missed_frames_and_new_hazards_fail(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *before = game_build(box, "old", NULL);
    const cJSON *result = compare(box, 1, before, game_build(box, "late", "SPIKE=10"));
    assert_regressed(result, "frames.missed", 0, 1);
    assert_string_equal(json_string(result, "functions.0.name"), "explode");

    save_edited(box, ".hazards = [{kind: \"starvation\"}]");
    assert_regressed(compare(box, 1, "old.json", "new.json"), "hazards.starvation", 0, 1);
    compare(box, 0, "new.json", "old.json");
    compare(box, 0, "new.json", "new.json");
}

static void latency_and_vanished_metrics_fail(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *const worse[] = {".queues[0].latency_ticks.mean *= 1.06", ".queues = []",
                                 "del(.tasks[] | select(.name == \"draw\"))",
                                 ".switches.cost_cycles = null",
                                 ".switches.paths[0].cost_cycles.max += 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(worse); i++) {
        save_edited(box, worse[i]);
        compare(box, 1, "old.json", "new.json");
        compare(box, 0, "new.json", "old.json");
    }
}

/* With no symbols, a longer `draw` moves `score`, which must still be matched. */
static void jobs_without_names_are_paired_by_order(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *const defines[] = {"WORK=100", "WORK=101"}, *const files[] = {"old.json",
                                                                              "new.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        sandbox_write(box, "named.json",
                      expect_status(qprof(box, "run", game_profile(box), "-D", defines[i]), 0).out);
        sandbox_write(
            box, files[i],
            expect_status(
                sandbox_run(box, "jq",
                            "(.tasks[] | select(.kind == \"job\")) |= (.name = \"$\\(.entry)\")",
                            "named.json"),
                0)
                .out);
    }
    compare(box, 0, "old.json", "new.json");
}

static void unlike_runs_are_refused_with_the_reason(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = game_build(box, "game", NULL);
    expect_status(qprof(box, "run", cart, "-o", "old.json"), 0);
    sandbox_write(box, "play.txt", "5 A\n");
    const char *const cases[][3] = {
        {"--machine", "lynx1", "machine is \"lynx2\" in OLD and \"lynx1\" in NEW"},
        {"--frames", "20", "frames is 30 in OLD and 20 in NEW"},
        {"--from", "draw", "from is \"play\" in OLD"},
        {"--seed", "1", "seed is not given in OLD and 1 in NEW"},
        {"--input", "play.txt", "settings.input"},
        {"-o", "old.json", "old.json"},
        {"-f", "trace", "has no format trace"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(qprof(box, "compare", "old.json", cart, cases[i][0], cases[i][1]),
                       cases[i][2]);
    assert_refused(qprof(box, "compare", "old.json"), "OLD and NEW");

    const char *const edits[][2] = {{".run.stop = \"interrupted\"", "NEW was cut short"},
                                    {".schema = 2", "schema 1"},
                                    {".tasks = 5", "lacks \"tasks\""}};
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        save_edited(box, edits[i][0]);
        assert_refused(qprof(box, "compare", "old.json", "new.json"), edits[i][1]);
    }
}

static void the_default_length_equals_ten_seconds(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = game_build(box, "game", NULL);
    expect_status(qprof(box, "run", cart, "--no-side-files", "-o", "old.json"), 0);
    expect_status(qprof(box, "compare", "old.json", cart, "--no-side-files", "--seconds", "10"), 0);
    assert_refused(qprof(box, "compare", "old.json", cart, "--no-side-files", "--seconds", "9"),
                   "seconds");
}

static void it_says_when_play_diverged(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    save_edited(box, ".run.play = 1 | del(.run.trail)");
    sandbox_write(box, "other.json",
                  expect_status(sandbox_run(box, "jq", ".run.play = 2", "new.json"), 0).out);
    assert_true(cJSON_IsFalse(json_find(compare(box, 0, "new.json", "new.json"), "diverged")));
    assert_contains(
        expect_status(qprof(box, "compare", "new.json", "other.json", "-f", "text"), 0).out,
        "Diverged");
}

static void budgets_and_failures_count_too(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = game_build(box, "game", NULL);
    expect_status(qprof(box, "compare", cart, cart, "--budget", "switches.cost_cycles.max<=23"), 1);
    assert_contains(json_string(compare(box, 3, cart, game_build(box, "quits", "QUIT=7")), "error"),
                    "NEW");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_equals_its_saved_reports),
        cmocka_unit_test(one_more_cycle_in_a_switch_fails_and_names_the_routine),
        cmocka_unit_test(a_cheaper_switch_is_no_regression),
        cmocka_unit_test(a_switch_that_only_moved_across_a_page_is_no_regression),
        cmocka_unit_test(a_leap_that_the_mean_does_not_follow_is_chance),
        cmocka_unit_test(a_lost_page_crossing_hides_no_dearer_switch),
        cmocka_unit_test(a_rare_path_makes_no_other_switcher_of_one_that_moved),
        cmocka_unit_test(a_dearer_handler_fails_though_the_rate_holds),
        cmocka_unit_test(a_job_may_grow_within_its_tolerance),
        cmocka_unit_test(a_tolerance_can_hold_any_metric),
        cmocka_unit_test(missed_frames_and_new_hazards_fail),
        cmocka_unit_test(latency_and_vanished_metrics_fail),
        cmocka_unit_test(jobs_without_names_are_paired_by_order),
        cmocka_unit_test(unlike_runs_are_refused_with_the_reason),
        cmocka_unit_test(the_default_length_equals_ten_seconds),
        cmocka_unit_test(it_says_when_play_diverged),
        cmocka_unit_test(budgets_and_failures_count_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
