/* Play that is counted in the game's own steps, and comparisons of runs that have parted. */
#include "tests/support/paced.h"

#include <string.h>

static const char *const SPEEDS[] = {"SYNC=1", "SYNC=1 WORK=130", "SYNC=2 WORK=60 HICCUP=200",
                                     "WORK=9", "WORK=70 PAD=3000"};

/* The game's variables, up to the first that its speed may change. */
typedef struct {
    uint8_t picture[2], position, level;
} Variables;

/* Runs a cart with one option that plays it, for some pictures. */
static Variables play(Sandbox *box, const char *cart, const char *option, const char *value,
                      const char *pictures) {
    expect_status(qprof(box, "run", cart, option, value, "--pictures", pictures, "-o", "end.ram",
                        "-o", "end.json"),
                  0);
    Variables variables;
    memcpy(&variables, sandbox_read(box, "end.ram", NULL), sizeof variables);
    return variables;
}

static const char *last_trail(Sandbox *box) {
    return json_string(sandbox_json(box, sandbox_read(box, "end.json", NULL)), "run.trail.marks");
}

static void a_seed_plays_the_same_at_any_speed(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(SPEEDS); i++) {
        Variables end =
            play(box, paced_build(box, "game.lnx", "%s", SPEEDS[i]), "--seed", "3", "120");
        assert_int_equal(end.picture[0], 120);
        first = first ? first : last_trail(box);
        assert_string_equal(last_trail(box), first);
    }
    play(box, "game.lnx", "--seed", "4", "120");
    assert_string_not_equal(last_trail(box), first);
}

/* What `move` does to the position, with no twist and no luck. */
static uint8_t moved(uint8_t position, unsigned buttons) {
    unsigned sum = (uint8_t)((position << 1 | position >> 7) + buttons) + 1U;
    return (uint8_t)(sum + (sum >> 8));
}

static void a_script_in_pictures_plays_the_same_at_any_speed(G_GNUC_UNUSED void **state) {
    enum { A = 1, B = 2, RIGHT = 0x10 };
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "play.txt",
                  "Count Pictures\n5 a\n9 none\nwait level>=2 # picture 32\n"
                  "3 right b\nwait word picture = 40\n0\n");
    uint8_t position = 0;
    for (int picture = 1; picture <= 44; picture++)
        position = moved(position, picture > 5 && picture <= 9     ? A
                                   : picture > 35 && picture <= 40 ? RIGHT | B
                                                                   : 0);
    for (size_t i = 0; i < G_N_ELEMENTS(SPEEDS); i++) {
        const char *cart = paced_build(box, "game.lnx", "%s", SPEEDS[i]);
        assert_int_equal(play(box, cart, "--input", "play.txt", "44").position, position);
    }
    sandbox_write(box, "play.txt", "count pictures\nwait level = 99");
    assert_contains(
        expect_status(qprof(box, "run", "game.lnx", "--input", "play.txt", "--pictures", "9"), 3)
            .err,
        "line 2");
}

static void a_game_with_no_pictures_steps_by_its_polls(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "play.txt", "count pictures\n+20 a\n+25 left\n+70");
    const char *const plays[][2] = {{"--seed", "3"}, {"--input", "play.txt"}, {"--task", "move"}};
    const char *quick = paced_build(box, "quick.lnx", "SWAPS=0 SYNC=1 WORK=20");
    const char *slow = paced_build(box, "slow.lnx", "SWAPS=0 SYNC=1 WORK=120");
    uint8_t ends[G_N_ELEMENTS(plays)];
    for (size_t i = 0; i < G_N_ELEMENTS(plays); i++) {
        ends[i] = play(box, quick, plays[i][0], plays[i][1], "100").position;
        assert_int_equal(play(box, slow, plays[i][0], plays[i][1], "100").position, ends[i]);
    }
    assert_true(ends[0] != ends[2] && ends[1] != ends[2]);
    assert_contains(sandbox_read(box, "end.json", NULL), "no-pictures");
}

static void pictures_give_the_start_and_the_length(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = paced_build(box, "game.lnx", "SYNC=1 WORK=70 FATE=1");
    const cJSON *report = qprof_json(box, "run", cart, "--from-picture", "7", "--pictures", "10");
    assert_string_equal(json_string(report, "run.stop"), "pictures");
    assert_int_equal(json_number(report, "run.start_picture"), 7);
    assert_int_equal(json_number(report, "pictures.count"), 10);
    assert_int_equal(json_number(report, "functions.move.calls"), 10);
    assert_in_range(json_number(report, "run.ticks"), 20 * PACED_FRAME_TICKS - 199,
                    20 * PACED_FRAME_TICKS + 199);
    report = qprof_json(box, "run", cart, "--frame-end", "react", "--from-picture", "2",
                        "--pictures", "5");
    assert_int_equal(json_number(report, "functions.move.calls"), 5);
    assert_contains(expect_status(qprof(box, "run", cart, "--pictures", "40"), 3).err,
                    "stopped after picture 29");
    assert_refused(qprof(box, "run", cart, "--from-picture", "7", "--from", "move"), "one start");
}

static const cJSON *compare(Sandbox *box, int status, const char *before, const char *after) {
    return sandbox_json(box, expect_status(qprof(box, "compare", before, after, "--seed", "1",
                                                 "--task", "react", "--frames", "80"),
                                           status)
                                 .out);
}

static void compare_says_where_the_runs_part(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *old = paced_build(box, "old.lnx", "WORK=90");
    const cJSON *result = compare(box, 0, old, paced_build(box, "new.lnx", "WORK=20"));
    assert_true(cJSON_IsFalse(json_find(result, "diverged")));
    result = compare(box, 0, old, paced_build(box, "new.lnx", "WORK=20 TWIST_AT=25"));
    assert_int_equal(json_number(result, "diverged_picture"), 25);

    /* Past 2,048 pictures, and 4,096, a mark stands for several. */
    result = qprof_json(box, "compare", paced_build(box, "old.lnx", "WORK=3"),
                        paced_build(box, "new.lnx", "WORK=1"), "--seed", "1", "--seconds", "3");
    assert_true(cJSON_IsFalse(json_find(result, "diverged")));
}

static void padding_is_chance_and_a_dearer_job_is_not(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *old = paced_build(box, "old.lnx", "SYNC=1 LUCK=1");
    expect_status(qprof(box, "run", old, "--seed", "1", "--task", "react", "--frames", "80", "-o",
                        "old.baseline.json"),
                  0);
    unsigned parted = 0;
    for (int pad = 500; pad <= 1500; pad += 500) {
        const char *before = pad == 1000 ? old : "old.baseline.json";
        const cJSON *result =
            compare(box, 0, before, paced_build(box, "new.lnx", "SYNC=1 LUCK=1 PAD=%d", pad));
        parted += cJSON_IsTrue(json_find(result, "diverged"));
        compare(box, 1, before, paced_build(box, "new.lnx", "SYNC=1 LUCK=1 PAD=%d DEARER=4", pad));
    }
    assert_true(parted >= 2);
}

/* The job goes round a loop as often as the game says, which no two seeds or starts agree on. */
static void another_game_hides_no_job_that_is_always_dearer(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *old = paced_build(box, "old.lnx", "SYNC=1 LUCK=2");
    expect_status(qprof(box, "run", old, "--seed", "1", "--task", "react", "--frames", "80", "-o",
                        "old.baseline.json"),
                  0);
    compare(box, 0, "old.baseline.json", paced_build(box, "new.lnx", "SYNC=1 LUCK=2 PAD=700"));
    const cJSON *result = compare(box, 1, "old.baseline.json",
                                  paced_build(box, "new.lnx", "SYNC=1 LUCK=2 PAD=700 DEARER=16"));
    assert_true(cJSON_IsTrue(json_find(result, "diverged")));
    assert_int_equal(json_number(result, "trials"), 32); /* too few played OLD's game */
    assert_string_equal(json_string(result, "changes.1.metric"), "tasks.react.run_cycles.mean");
    assert_true(cJSON_IsTrue(json_find(result, "changes.1.regression"))); /* the rate leads */
}

/* Builds a game whose job runs only if the game starts just when it usually does. */
static const char *build_lucky(Sandbox *box, const char *name, const char *defines) {
    enum { LUCK_CELL = sizeof(Variables) + 2 };
    play(box, paced_build(box, name, "SYNC=1 LUCK=2 ONLY_LUCK=1 %s", defines), "--seed", "1", "2");
    uint8_t luck = (uint8_t)sandbox_read(box, "end.ram", NULL)[LUCK_CELL];
    return paced_build(box, name, "SYNC=1 LUCK=2 ONLY_LUCK=%d %s", luck + 1, defines);
}

static void a_job_that_other_games_never_run_is_a_single_draw(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *old = build_lucky(box, "old.lnx", "DEARER=0");
    const cJSON *result = compare(box, 0, old, build_lucky(box, "new.lnx", "DEARER=99 TWIST_AT=5"));
    assert_true(cJSON_IsTrue(json_find(result, "diverged")));
    assert_string_equal(json_string(result, "changes.1.metric"), "tasks.react.run_cycles.max");
    assert_true(cJSON_IsTrue(json_find(result, "changes.1.chance")));
}

static void a_job_that_only_moved_across_a_page_does_not_fail(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    /* The job takes 2 + 20 * 5 - 1 + 6 cycles, and 19 more if its branch crosses a page. */
    sandbox_write(box, "job.s",
                  ".export job\n jsr job\n .byte $DB\n .res PAD\n"
                  "job: ldx #20\n: dex\n bne :-\n .res NOPS, $EA\n rts\n");
    const char *const builds[][3] = {{"PAD=0", "NOPS=0", "old.json"},
                                     {"PAD=248", "NOPS=0", "moved.json"},
                                     {"PAD=248", "NOPS=3", "dearer.json"}};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++)
        expect_status(qprof(box, "run", "job.s", "--machine", "65c02", "--load", "0x200", "--task",
                            "job", "-D", builds[i][0], "-D", builds[i][1], "-o", builds[i][2]),
                      0);
    const cJSON *result = qprof_json(box, "compare", "old.json", "moved.json");
    assert_int_equal(json_number(result, "changes.0.new"), 107 + 19);
    expect_status(qprof(box, "compare", "old.json", "dearer.json"), 1);
}

static void
a_scene_that_only_the_faster_game_reaches_is_not_held_against_it(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *old = paced_build(box, "old.lnx", "SYNC=1 WORK=70 HICCUP=250 HICCUP_AT=50");
    compare(box, 0, old, paced_build(box, "new.lnx", "SYNC=1 WORK=30 HICCUP=250 HICCUP_AT=50"));
    compare(box, 1, old, paced_build(box, "new.lnx", "SYNC=1 WORK=30 FATE=1 FATE_AT=50"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_plays_the_same_at_any_speed),
        cmocka_unit_test(a_script_in_pictures_plays_the_same_at_any_speed),
        cmocka_unit_test(a_game_with_no_pictures_steps_by_its_polls),
        cmocka_unit_test(pictures_give_the_start_and_the_length),
        cmocka_unit_test(compare_says_where_the_runs_part),
        cmocka_unit_test(padding_is_chance_and_a_dearer_job_is_not),
        cmocka_unit_test(another_game_hides_no_job_that_is_always_dearer),
        cmocka_unit_test(a_job_that_other_games_never_run_is_a_single_draw),
        cmocka_unit_test(a_job_that_only_moved_across_a_page_does_not_fail),
        cmocka_unit_test(a_scene_that_only_the_faster_game_reaches_is_not_held_against_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
