/* Runs seeded variants of programs/race.s, which counts its own wrong results. One that has any
 * must draw its hazard, and one that is guarded must draw none.
 *
 * QPROF_SEEDS=FIRST,COUNT chooses the seeds. */
#include "tests/support/known.h"

enum { USUAL_SEEDS = 120, HALTS_RIGHT = 0x203, HALTS_WRONG = 0x204 };

static const char *const kinds[] = {"lost-update", "torn-access", "torn-access",
                                    "shared-zero-page"};

static int define(GStrvBuilder *arguments, const char *name, int value) {
    g_autofree char *text = g_strdup_printf("-D%s=%d", name, value);
    g_strv_builder_add(arguments, text);
    return value;
}

/* Returns whether the program went wrong. */
static bool try_seed(unsigned seed, unsigned *failures) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "race", "-DLAPS=6", NULL);
    int race = define(builder, "RACE", g_rand_int_range(dice, 0, 4));
    int guard = define(builder, "GUARD", g_rand_boolean(dice) ? g_rand_int_range(dice, 1, 4) : 0);
    define(builder, "FORM", g_rand_int_range(dice, 0, 5));
    define(builder, "THREADS", g_rand_boolean(dice));
    define(builder, "FAR", g_rand_boolean(dice));
    define(builder, "INSIDE", g_rand_int_range(dice, 0, 6));
    define(builder, "OUTSIDE", g_rand_int_range(dice, 0, 30));
    g_autofree char *period = g_strdup_printf("%d", g_rand_int_range(dice, 250, 3000));
    g_strv_builder_add_many(builder, "--irq-period", period, "--cycles", "5000000", NULL);
    if (g_rand_boolean(dice))
        g_strv_builder_add(builder, "--no-side-files");
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    const cJSON *report = known_run(box, "65c02", (const char *const *)arguments);
    bool wrong = json_number(report, "run.pc") == HALTS_WRONG;
    int own = count_of_kind(report, "hazards", kinds[race]);
    int all = count_of_kind(report, "hazards", NULL);
    if (guard ? wrong || all : all != own || own > 1 || (wrong && !own)) {
        g_autofree char *text = g_strjoinv(" ", arguments);
        print_error("seed %u (%s) came out %s and drew %d hazards: %s\n", seed, text,
                    wrong ? "wrong" : "right", all,
                    all ? json_string(report, "hazards.0.message") : "none");
        ++*failures;
    }
    return wrong;
}

static void wrong_results_draw_a_hazard_and_guards_draw_none(void **state) {
    (void)state;
    const char *wish = g_getenv("QPROF_SEEDS");
    char *end = NULL;
    unsigned first = wish ? (unsigned)g_ascii_strtoull(wish, &end, 10) : 1;
    unsigned count = !wish         ? USUAL_SEEDS
                     : *end == ',' ? (unsigned)g_ascii_strtoull(end + 1, NULL, 10)
                                   : 1;
    unsigned failures = 0, wrong = 0;
    for (unsigned seed = first; seed < first + count; seed++)
        wrong += try_seed(seed, &failures);
    if (failures)
        fail_msg("%u of %u were misjudged", failures, count);
    print_message("%u of %u had wrong results\n", wrong, count);
    assert_true(wrong >= count / 4);
}

/* Each of these programs goes wrong just once. */
static void one_clash_over_scratch_is_enough(void **state) {
    (void)state;
    static const char *const cases[][5] = {
        /* Before the other task has ever used the cell. */
        {"-DFORM=2", "-DTHREADS=0", "-DINSIDE=0", "-DOUTSIDE=26", "1934"},
        {"-DFORM=0", "-DTHREADS=0", "-DINSIDE=0", "-DOUTSIDE=26", "20005"},
        {"-DFORM=3", "-DTHREADS=1", "-DINSIDE=0", "-DOUTSIDE=26", "20063"},
        /* After a hundred harmless interrupts. */
        {"-DFORM=0", "-DTHREADS=0", "-DINSIDE=4", "-DOUTSIDE=25", "1562"},
        /* When the value that is lost happens to be a blank. */
        {"-DFORM=2", "-DTHREADS=1", "-DINSIDE=5", "-DOUTSIDE=13", "1728"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        const cJSON *report = known_bare(
            box, "race", "-DLAPS=6", "-DRACE=3", "-DGUARD=0", "-DFAR=0", cases[i][0], cases[i][1],
            cases[i][2], cases[i][3], "--irq-period", cases[i][4], "--cycles", "5000000");
        assert_figure(report, "run.pc", HALTS_WRONG);
        assert_int_equal(count_of_kind(report, "hazards", "shared-zero-page"), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_clash_over_scratch_is_enough),
        cmocka_unit_test(wrong_results_draw_a_hazard_and_guards_draw_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
