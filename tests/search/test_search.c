/* qprof search */
#include "tests/support/command.h"

static const char *program(Sandbox *box, const char *name) {
    g_autofree char *path = g_strconcat("tests/search/programs/", name, NULL);
    return tree_path(box, path);
}

static const cJSON *result_of(Sandbox *box, Outcome outcome, int status) {
    return sandbox_json(box, expect_status(outcome, status).out);
}

static void assert_needed(const cJSON *result, const char *lever) {
    assert_int_equal(cJSON_GetArraySize(json_find(result, "needed")), 1);
    assert_string_equal(json_string(result, "needed.0"), lever);
}

static Outcome repeat(Sandbox *box, const cJSON *result) {
    return sandbox_shell(box, json_string(result, "command"));
}

static void it_finds_a_slow_path_behind_eight_presses(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    expect_status(qprof(box, "build", program(box, "cheat.c"), "-o", "game.lnx"), 0);
    sandbox_write(box, "game.qprof.json",
                  "{\"schema\": 1, \"from_frame\": 20, \"frames\": 200, \"seed\": 5,"
                  " \"budget\": [\"frames.missed<=0\"]}");
    expect_status(qprof(box, "sweep", "game.lnx", "--seeds", "1-20"), 0);
    const cJSON *result =
        result_of(box, qprof(box, "search", "game.lnx", "-o", "found.txt", "-f", "json"), 1);
    assert_needed(result, "buttons");
    assert_in_range(json_number(result, "presses"), 15, 20); /* eight presses and seven releases */
    const cJSON *report = result_of(box, repeat(box, result), 1);
    assert_int_equal(json_number(report, "functions._fireworks.calls"), 1);
    assert_int_equal(json_number(report, "budgets.0.frame"), json_number(result, "frame"));
}

static void it_goes_on_from_the_users_script(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    static const char START[] =
        "count pictures\n5 up\n7\n9 up\n11\n13 down\n15\n17 down\n19\n21 left\n23";
    sandbox_write(box, "start.txt", START);
    const cJSON *result =
        result_of(box,
                  qprof(box, "search", program(box, "cheat.c"), "--input", "start.txt", "--frames",
                        "90", "--task", "steer", "--worst", "tasks.steer.run_cycles.max", "--tries",
                        "1500", "-o", "found.txt", "-f", "json"),
                  0);
    assert_true(json_number(result, "value") > 9000 * 10);
    assert_true(json_number(result, "plain_value") < 1000);
    assert_true(g_str_has_prefix(sandbox_read(box, "found.txt", NULL), START));
    assert_int_equal(
        json_number(result_of(box, repeat(box, result), 0), "tasks._steer.run_cycles.max"),
        json_number(result, "value"));
    assert_refused(
        qprof(box, "search", program(box, "cheat.c"), "--input", "start.txt", "-o", "start.txt"),
        "start.txt");
}

static const char *const MACHINES[] = {
    "{\"schema\": 1, \"frames\": 100}",
    "{\"schema\": 1, \"machine\": \"65c02\", \"load\": \"0x200\", \"irq_period\": 5000,"
    " \"cycles\": 500000, \"define\": [\"BARE\"]}"};

static void it_hits_a_window_of_one_instruction(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *race = program(box, "race.s");
    for (size_t i = 0; i < G_N_ELEMENTS(MACHINES); i++) {
        sandbox_write(box, "p.json", MACHINES[i]);
        expect_status(qprof(box, "run", race, "--profile", "p.json", "--budget", "hazards<=0"), 0);
        const cJSON *result = result_of(
            box, qprof(box, "search", race, "--profile", "p.json", "-o", "found.txt", "-f", "json"),
            1);
        assert_needed(result, "interrupts");
        assert_in_range(json_number(result, "delays"), 1, 2);
        const cJSON *report = result_of(box, repeat(box, result), 0);
        assert_int_equal(json_number(report, "hazards.lost-update.count"), 1);
        assert_non_null(json_find(report, "notes.delays"));

        result = result_of(box,
                           qprof(box, "search", race, "--profile", "p.json", "-D", "MENDED",
                                 "--tries", "700", "-o", "none.txt", "-f", "json"),
                           0);
        assert_true(json_number(result, "instructions_hit") > 100);
        assert_false(sandbox_has(box, "none.txt"));
    }
}

/* The interrupt just misses SEI, and CLI is heeded after the JSR that follows it. So it waits for
 * all but the first cycle of LDA, INC, STA, CLI and JSR. */
static void it_finds_the_longest_wait_of_an_interrupt(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "p.json", MACHINES[1]);
    const cJSON *result =
        result_of(box,
                  qprof(box, "search", program(box, "race.s"), "--profile", "p.json", "-D",
                        "MENDED", "--tries", "800", "--worst", "interrupts.irq.latency_ticks.max",
                        "-o", "found.txt", "-f", "json"),
                  0);
    assert_in_range(json_number(result, "plain_value"), 0, 3);
    assert_int_equal(json_number(result, "value"), 3 + 2 + 3 + 2 + 6 - 1);
}

/* The handler takes 4 bytes, above the 2 of a call. A real timer cannot fire again inside it. */
static void it_holds_no_bunched_interrupts_against_a_budget(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "p.json", MACHINES[1]);
    expect_status(qprof(box, "search", program(box, "race.s"), "--profile", "p.json", "-D",
                        "MENDED", "-D", "OPEN", "--tries", "800", "--budget",
                        "tasks.main.stack_bytes<=6", "-o", "found.txt"),
                  0);
}

static void the_number_of_cores_changes_nothing(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *const cores[] = {"1", "5"}, *out[2], *script[2];
    expect_status(qprof(box, "build", program(box, "cheat.c"), "-o", "game.lnx"), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cores); i++) {
        out[i] = expect_status(qprof(box, "search", "game.lnx", "--frames", "60", "--worst",
                                     "functions.steer.self_cycles", "--tries", "200", "--seed", "7",
                                     "-j", cores[i], "-o", "found.txt"),
                               0)
                     .out;
        script[i] = sandbox_read(box, "found.txt", NULL);
    }
    assert_contains(out[0], "changes of the buttons");
    assert_string_equal(out[0], out[1]);
    assert_string_equal(script[0], script[1]);
}

static void ctrl_c_keeps_the_best_so_far(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    expect_status(qprof(box, "build", program(box, "cheat.c"), "-o", "game.lnx"), 0);
    Outcome outcome = sandbox_run(box, "timeout", "--preserve-status", "-s", "INT", "--foreground",
                                  "2", qprof_path(), "search", "game.lnx", "--frames", "30",
                                  "--worst", "functions.steer.self_cycles", "--tries", "100000000",
                                  "-j", "1", "-o", "found.txt");
    assert_contains(expect_status(outcome, 130).out, "cut short");
    expect_status(qprof(box, "run", "game.lnx", "--frames", "30", "--input", "found.txt"), 0);
}

static void slips_are_refused(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *race = program(box, "race.s");
    assert_refused(qprof(box, "search", race), "-o found.txt");
    assert_refused(
        qprof(box, "search", race, "--frames", "5", "--worst", "frames.mised", "-o", "f.txt"),
        "did you mean");
    assert_refused(
        qprof(box, "search", race, "--frames", "5", "--worst", "tasks.none.cycles", "-o", "f.txt"),
        "matches nothing");
    const char *const scripts[][2] = {{"delay timer2 5", "f.txt:1: write 'delay SOURCE#N TICKS'"},
                                      {"delay timer2#0 5", "SOURCE#N"},
                                      {"delay timer9#1 5", "no such timer"}};
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        sandbox_write(box, "f.txt", scripts[i][0]);
        assert_refused(qprof(box, "run", race, "--input", "f.txt"), scripts[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_a_slow_path_behind_eight_presses),
        cmocka_unit_test(it_goes_on_from_the_users_script),
        cmocka_unit_test(it_hits_a_window_of_one_instruction),
        cmocka_unit_test(it_finds_the_longest_wait_of_an_interrupt),
        cmocka_unit_test(it_holds_no_bunched_interrupts_against_a_budget),
        cmocka_unit_test(the_number_of_cores_changes_nothing),
        cmocka_unit_test(ctrl_c_keeps_the_best_so_far),
        cmocka_unit_test(slips_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
