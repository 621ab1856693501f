/* With default settings, a game that got slower, hung or crashed never passes, and one that only
 * got faster never fails. */
#include "tests/support/paced.h"

#define DECIMAL(number)                                                                            \
    g_ascii_dtostr((char[G_ASCII_DTOSTR_BUF_SIZE]){0}, G_ASCII_DTOSTR_BUF_SIZE, number)

static void expect_verdict(Sandbox *box, const char *game, const char *change, int status) {
    paced_build(box, "new.lnx", "%s %s", game, change);
    Outcome outcome = qprof(box, "compare", "old.baseline.json", "new.lnx", "--profile",
                            "window.json", "-f", "text");
    if (outcome.status != status)
        fail_msg("%s, then %s, in %s: status %d, not %d\n%s%s", game, change,
                 sandbox_read(box, "window.json", NULL), outcome.status, status, outcome.out,
                 outcome.err);
}

static void judge_changes_of_a_random_game(GRand *random) {
    g_autoptr(Sandbox) box = sandbox_new();
    int sync = g_rand_int_range(random, 0, 3), work = g_rand_int_range(random, 12, 125);
    int hiccup = g_rand_boolean(random) ? g_rand_int_range(random, 2, 120) : 0;
    /* The start comes before picture 20, and the end after picture 40. */
    g_autofree char *window =
        g_strdup_printf("{\"schema\": 1, \"from_frame\": %d, \"frames\": %d}",
                        g_rand_int_range(random, 0, 4), g_rand_int_range(random, 140, 200));
    g_autofree char *game = g_strdup_printf("SYNC=%d WORK=%d HICCUP=%d SCROLL=%d", sync, work,
                                            hiccup, g_rand_boolean(random));
    sandbox_write(box, "window.json", window);
    expect_status(qprof(box, "run", paced_build(box, "old.lnx", "%s", game), "--profile",
                        "window.json", "-o", "old.baseline.json"),
                  0);

    /* A game that waits for the display is slower only once its work takes another frame. */
    int more = sync ? PACED_FRAME_WORK + 8 : work / 8 + 1;
    g_autofree char *slower =
        g_strdup_printf("WORK=%d", work + more + g_rand_int_range(random, 0, 60));
    g_autofree char *stumbling = g_strdup_printf("HICCUP=%d", hiccup + 2 * PACED_FRAME_WORK + 16);
    g_autofree char *faster = g_strdup_printf("WORK=%d", g_rand_int_range(random, 1, work));
    g_autofree char *slightly_faster = g_strdup_printf("WORK=%d HICCUP=%d", work - 1, hiccup / 2);
    g_autofree char *hung = g_strdup_printf("FATE=%d FATE_AT=%d %s", g_rand_int_range(random, 1, 3),
                                            g_rand_int_range(random, 1, 36), faster);
    g_autofree char *crashed = g_strdup_printf("FATE=%d FATE_AT=%d", g_rand_int_range(random, 3, 6),
                                               g_rand_int_range(random, 1, 36));
    expect_verdict(box, game, slower, 1);
    expect_verdict(box, game, stumbling, 1);
    expect_verdict(box, game, faster, 0);
    expect_verdict(box, game, slightly_faster, 0);
    expect_verdict(box, game, hung, 1);
    expect_verdict(box, game, crashed, 3);
}

/* QPROF_GAMES asks for a longer search. */
static void the_verdict_is_right_for_random_games(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const char *games = g_getenv("QPROF_GAMES");
    for (gint64 i = games ? g_ascii_strtoll(games, NULL, 10) : 9; i > 0; i--)
        judge_changes_of_a_random_game(random);
}

static void the_picture_rate_comes_first(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    Outcome outcome = qprof(box, "compare", paced_build(box, "old.lnx", "SYNC=1"),
                            paced_build(box, "new.lnx", "SYNC=1 WORK=70"), "--from-frame", "10",
                            "--frames", "60", "-o", "result.json");
    /* The display shows 16,000,000 / PACED_FRAME_TICKS frames a second. */
    assert_contains(expect_status(outcome, 1).out,
                    "old.lnx\n\nPictures 29.9 a second, down from 59.9");
    assert_contains(outcome.err, "pictures.rate fell");
    const cJSON *result = sandbox_json(box, sandbox_read(box, "result.json", NULL));
    assert_string_equal(json_string(result, "changes.0.metric"), "pictures.rate");
    expect_status(qprof(box, "compare", "old.lnx", "new.lnx", "--frames", "60", "--tolerance",
                        "pictures=any", "--tolerance", "frames=any"),
                  0);
}

static void more_work_fails_though_the_rate_holds(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *old = paced_build(box, "old.lnx", "SYNC=1 WORK=30");
    const struct {
        const char *defines, *metric;
    } cases[] = {{"WORK=31", NULL},
                 {"WORK=32", "pictures.work_ticks.mean rose"},
                 {"WORK=30 HICCUP=4", "pictures.work_ticks.max rose"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome =
            qprof(box, "compare", old, paced_build(box, "new.lnx", "SYNC=1 %s", cases[i].defines),
                  "--from-frame", "10", "--frames", "40");
        expect_status(outcome, cases[i].metric != NULL);
        assert_contains(outcome.err, cases[i].metric ? cases[i].metric : "");
    }
}

static void a_slower_game_keeps_no_budget_on_late_pictures(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    /* In 60 frames come 30, 20 or 15 pictures, all late. */
    for (int work = 70; work <= 180; work += 55) {
        const char *cart = paced_build(box, "game.lnx", "SYNC=1 WORK=%d", work);
        for (int frames = 60; frames < 63; frames++) {
            Outcome outcome = qprof(box, "run", cart, "--from-frame", "11", "--frames",
                                    DECIMAL(frames), "--budget", "pictures.late<=25", "-f", "json");
            const cJSON *report = sandbox_json(box, expect_status(outcome, 1).out);
            assert_in_range(json_number(report, "pictures.late"), 14,
                            json_number(report, "pictures.count"));
        }
    }
    expect_status(
        qprof(box, "run", "game.lnx", "--pictures", "20", "--budget", "pictures.late<=25"), 0);
    expect_status(qprof(box, "run", paced_build(box, "game.lnx", "SYNC=1 HICCUP=200"), "--frames",
                        "60", "--budget", "pictures.late<=1"),
                  0);
}

static void a_game_may_come_to_rest_sooner(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *slow = paced_build(box, "slow.lnx", "SYNC=1 FATE=1 WORK=70");
    const char *fast = paced_build(box, "fast.lnx", "SYNC=1 FATE=1");
    expect_status(qprof(box, "compare", slow, fast, "--from-frame", "20", "--frames", "150"), 0);
    expect_status(qprof(box, "compare", fast, fast, "--frames", "150"), 0);
}

static void a_steady_lower_rate_is_late_until_it_is_named(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = paced_build(box, "game.lnx", "SYNC=1 WORK=70 SCROLL=1");
    Outcome outcome =
        qprof(box, "run", cart, "--from-frame", "10", "--frames", "60", "-o", "r.json");
    assert_contains(expect_status(outcome, 0).out, "--frame-rate 30");
    const cJSON *report = sandbox_json(box, sandbox_read(box, "r.json", NULL));
    assert_int_equal(json_number(report, "pictures.count"), 30);
    assert_int_equal(json_number(report, "pictures.late"), 30);
    assert_int_equal(json_number(report, "frames.missed"), 30);
    assert_in_range(json_number(report, "pictures.interval_ticks.max"), 2 * PACED_FRAME_TICKS - 99,
                    2 * PACED_FRAME_TICKS + 99);
    outcome = qprof(box, "run", cart, "--frames", "60", "--frame-rate", "30", "--budget",
                    "frames.missed<=0", "--budget", "pictures.late<=0", "-f", "text");
    assert_lacks(expect_status(outcome, 0).out, "--frame-rate");
}

static void missed_frames_add_up_wherever_a_run_is_cut(G_GNUC_UNUSED void **state) {
    static const char *const COUNTS[] = {"frames.missed", "pictures.late", "pictures.count"};
    g_autoptr(Sandbox) box = sandbox_new();
    for (int sync = 0; sync < 2; sync++) {
        const char *cart =
            paced_build(box, "game.lnx", "SYNC=%d WORK=40 HICCUP=90 HICCUP_AT=9", sync);
        const cJSON *whole = qprof_json(box, "run", cart, "--from-frame", "6", "--frames", "12");
        assert_true(json_number(whole, "frames.missed") > 0);
        for (int cut = 1; cut < 12; cut++) {
            const cJSON *first =
                qprof_json(box, "run", cart, "--from-frame", "6", "--frames", DECIMAL(cut));
            const cJSON *second = qprof_json(box, "run", cart, "--from-frame", DECIMAL(6 + cut),
                                             "--frames", DECIMAL(12 - cut));
            for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++)
                assert_int_equal(json_number(first, COUNTS[i]) + json_number(second, COUNTS[i]),
                                 json_number(whole, COUNTS[i]));
        }
    }
}

static void a_crash_says_where_and_from_which_call(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    Outcome outcome = qprof(box, "run", paced_source(box), "-D", "FATE=3", "--frames", "30");
    assert_contains(expect_status(outcome, 3).err, "at $8000, called from meet_fate (paced.s:");
    const cJSON *report = sandbox_json(box, outcome.out);
    assert_int_equal(json_number(report, "run.pc"), 0x8000);
    assert_int_equal(json_number(report, "run.backtrace.0.address"), 0x8000);
    assert_string_equal(json_string(report, "run.backtrace.1.name"), "meet_fate");
    assert_string_equal(json_string(report, "run.backtrace.2.name"), "_main");
    assert_string_equal(json_string(report, "run.backtrace.2.file"), "paced.s");
    assert_int_equal(cJSON_GetArraySize(json_find(report, "hazards")), 0);
}

static void a_program_that_means_it_may_go_on(G_GNUC_UNUSED void **state) {
    /* Points BRK at an RTI at $0210, then runs a lone BRK and jumps to $4000. */
    static const uint8_t PROGRAM[] = {0xA9, 0x10, 0x8D, 0xFE, 0xFF, 0xA9, 0x02, 0x8D, 0xFF,
                                      0xFF, 0x00, 0x00, 0x4C, 0x00, 0x40, 0xEA, 0x40};
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write_bytes(box, "p.bin", PROGRAM, sizeof PROGRAM);
    assert_contains(expect_status(qprof(box, "run", "p.bin", "--machine", "65c02", "--load",
                                        "0x200", "--cycles", "1000"),
                                  3)
                        .err,
                    "at $4000");
    expect_status(qprof(box, "run", "p.bin", "--machine", "65c02", "--load", "0x200", "--cycles",
                        "1000", "--allow-empty-memory"),
                  0);
}

static void a_hang_keeps_no_budget_and_shows_in_every_format(G_GNUC_UNUSED void **state) {
    static const char *const FORMATS[] = {
        "text",      "markdown", "json",   "baseline",        "html", "listing", "trace",
        "callgrind", "junit",    "github", "benchmark-action"};
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = paced_build(box, "game.lnx", "SYNC=1 FATE=1");
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        assert_contains(
            expect_status(qprof(box, "run", cart, "--seconds", "2", "-f", FORMATS[i]), 0).out,
            "no picture came");
    Outcome outcome = qprof(box, "run", cart, "--seconds", "2", "--budget", "frames.missed<=0",
                            "--budget", "switches.count<=0");
    assert_contains(expect_status(outcome, 1).err, "frames.missed is 0, but that is in doubt");
    assert_true(cJSON_IsTrue(json_find(sandbox_json(box, outcome.out), "budgets.1.ok")));
    outcome = qprof(box, "sweep", cart, "--seconds", "2", "--seeds", "1,2", "-f", "markdown");
    assert_contains(outcome.out, "no picture came");
}

static void a_figure_in_doubt_fails_a_comparison(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    expect_status(
        qprof(box, "run", paced_source(box), "--task", "move", "--frames", "9", "-o", "old.json"),
        0);
    Outcome edited = sandbox_run(
        box, "jq",
        ".notes = [{kind: \"guess\", message: \"a guess\", doubts: [\"tasks.*.run_cycles\"]}]",
        "old.json");
    sandbox_write(box, "new.json", edited.out);
    assert_contains(expect_status(qprof(box, "compare", "old.json", "new.json"), 1).err,
                    "is in doubt: a guess");
    assert_contains(
        expect_status(qprof(box, "compare", "new.json", "old.json", "-f", "github"), 1).out,
        "::warning title=Note::in OLD, a guess");
    expect_status(qprof(box, "compare", "old.json", "new.json", "--tolerance", "tasks=any"), 0);
}

static void a_contact_sheet_hides_no_failure(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    Outcome outcome = qprof(box, "run", paced_source(box), "-D", "FATE=3", "--from-frame", "90",
                            "-o", "r.sheet.png", "-o", "r.json");
    assert_contains(expect_status(outcome, 3).err, "crashed");
    assert_true(sandbox_has(box, "r.json") && sandbox_has(box, "r.sheet.png"));
}

static void junit_always_has_a_case(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    expect_status(qprof(box, "run", paced_source(box), "--frames", "2", "-o", "r.xml"), 0);
    assert_contains(
        sandbox_run(box, "xmllint", "--xpath", "concat(/*/@tests, '=', count(//testcase))", "r.xml")
            .out,
        "1=1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_verdict_is_right_for_random_games),
        cmocka_unit_test(the_picture_rate_comes_first),
        cmocka_unit_test(more_work_fails_though_the_rate_holds),
        cmocka_unit_test(a_slower_game_keeps_no_budget_on_late_pictures),
        cmocka_unit_test(a_game_may_come_to_rest_sooner),
        cmocka_unit_test(a_steady_lower_rate_is_late_until_it_is_named),
        cmocka_unit_test(missed_frames_add_up_wherever_a_run_is_cut),
        cmocka_unit_test(a_crash_says_where_and_from_which_call),
        cmocka_unit_test(a_program_that_means_it_may_go_on),
        cmocka_unit_test(a_hang_keeps_no_budget_and_shows_in_every_format),
        cmocka_unit_test(a_figure_in_doubt_fails_a_comparison),
        cmocka_unit_test(a_contact_sheet_hides_no_failure),
        cmocka_unit_test(junit_always_has_a_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
