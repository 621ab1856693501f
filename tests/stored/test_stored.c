/* What users stored with a release still opens, and gives no false verdict.
 *
 * The report, the baseline and the save in each folder are as that release wrote them, from the
 * profile and the script beside them. Never save them again. */
#include "tests/support/command.h"

enum { STARTS = 0xF0, PRESSES = 0xF1 };

static const char *const SAVED[] = {"tests/stored/0.1.0/report.json",
                                    "tests/stored/0.1.0/game.baseline.json"};

static const char *profile(Sandbox *box) {
    return tree_path(box, "tests/stored/0.1.0/profile.json");
}

static void the_profile_script_and_save_mean_what_they_did(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    expect_status(qprof(box, "run", profile(box), "-o", "end.ram"), 0);
    const uint8_t *ram = (const uint8_t *)sandbox_read(box, "end.ram", NULL);
    assert_int_equal(ram[STARTS], 2 + 1); /* the save is of the start that counted 2 */
    assert_int_equal(ram[PRESSES], 10);
}

static void the_same_program_passes_with_a_note(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    for (size_t i = 0; i < G_N_ELEMENTS(SAVED); i++) {
        const cJSON *result = qprof_json(box, "compare", tree_path(box, SAVED[i]), profile(box));
        assert_non_null(json_find(result, "notes.other-method"));
        assert_true(cJSON_IsFalse(json_find(result, "diverged")));
    }
    qprof_json(box, "compare", tree_path(box, SAVED[0]), tree_path(box, SAVED[1]));
}

static void what_is_still_comparable_is_judged(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *const cases[][2] = {{"STEPS=22", "tasks._think.run_cycles"},
                                    {"SPRITES=12", "frames.missed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(SAVED); i++) {
        for (size_t n = 0; n < G_N_ELEMENTS(cases); n++) {
            Outcome outcome =
                qprof(box, "compare", tree_path(box, SAVED[i]), profile(box), "-D", cases[n][0]);
            g_autofree char *verdict = g_strconcat("regression: ", cases[n][1], NULL);
            assert_contains(expect_status(outcome, 1).err, verdict);
        }
    }
}

static void time_that_was_measured_otherwise_is_not_judged(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    Outcome edited =
        sandbox_run(box, "jq", ".frames.busy_ticks.mean *= 0.9", tree_path(box, SAVED[1]));
    sandbox_write(box, "old.json", edited.out);
    qprof_json(box, "compare", "old.json", profile(box), "--tolerance", "frames.busy_ticks=1%");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_profile_script_and_save_mean_what_they_did),
        cmocka_unit_test(the_same_program_passes_with_a_note),
        cmocka_unit_test(what_is_still_comparable_is_judged),
        cmocka_unit_test(time_that_was_measured_otherwise_is_not_judged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
