/* Hazards, each on a program that has it and on one that does not. */
#include "tests/support/known.h"

static void assert_only(const cJSON *report, const char *kind, const char *task,
                        const char *other) {
    assert_true(count_of_kind(report, "hazards", kind) > 0);
    assert_int_equal(count_of_kind(report, "hazards", NULL),
                     count_of_kind(report, "hazards", kind));
    assert_string_equal(json_string(report, "hazards.0.first.task"), task);
    if (other)
        assert_string_equal(json_string(report, "hazards.0.other"), other);
}

static void assert_none(const cJSON *report) {
    if (count_of_kind(report, "hazards", NULL))
        fail_msg("%s", json_string(report, "hazards.0.message"));
}

static void check_device(const char *device, const char *kind, const char *task,
                         const char *other) {
    g_autoptr(Sandbox) box = sandbox_new();
    assert_only(known_lynx(box, "shared", device, "-DSAFE=0", "--frames", "5"), kind, task, other);
    assert_none(known_lynx(box, "shared", device, "-DSAFE=1", "--frames", "5"));
}

static void math(void **state) {
    (void)state;
    check_device("-DDEVICE=0", "interrupted-math", "main", "timer1");
}

static void rare_math_ends_at_the_first_result_read(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_only(known_lynx(box, "rare_math", "-DPOINT=0", "--frames", "5"), "interrupted-math",
                "main", "brk");
    assert_only(known_lynx(box, "rare_math", "-DPOINT=1", "--frames", "5"), "interrupted-math",
                "main", "brk");
    assert_none(known_lynx(box, "rare_math", "-DPOINT=2", "--frames", "5"));
}

static void cart(void **state) {
    (void)state;
    check_device("-DDEVICE=1", "interrupted-cart", "main", "timer1");
}

static void one_handler_streams_for_two_sources(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_lynx(box, "shared", "-DDEVICE=4", "-DSAFE=0", "--frames", "5");
    assert_true(json_number(report, "tasks.timer3.runs") > 10);
    assert_int_equal(count_of_kind(report, "hazards", "interrupted-cart"), 0);
}

static void math_during_a_paused_draw(void **state) {
    (void)state;
    check_device("-DDEVICE=2", "interrupted-sprites", "timer1", "main");
}

static void a_half_written_sprite_block(void **state) {
    (void)state;
    check_device("-DDEVICE=3", "interrupted-sprites", "main", "timer1");
}

static void one_stack_grows_into_another(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "overflow", "-DWRAP=0", "-DDEPTH=9", "--cycles", "300");
    assert_only(report, "stack-overflow", "second", "main");
    assert_figure(report, "tasks.main.stack_bytes", 18);
    report = known_bare(box, "overflow", "-DWRAP=0", "-DDEPTH=8");
    assert_none(report);
    assert_figure(report, "tasks.main.stack_bytes", 16);
}

static void the_stack_wraps(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_only(known_bare(box, "overflow", "-DWRAP=1", "-DDEPTH=1"), "stack-overflow", "main",
                NULL);
}

static void threads_share_the_zero_page(void **state) {
    (void)state;
    const char *const ways[][2] = {{"-DBY_CALL=0", "500"}, {"-DBY_CALL=1", "50000"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        const cJSON *report = known_bare(box, "cells", ways[i][0], "-DSAFE=0", "--irq-period",
                                         ways[i][1], "--cycles", "20000");
        assert_int_equal(count_of_kind(report, "hazards", "shared-zero-page"), 1);
        assert_contains(json_string(report, "hazards.0.message"), "ptr1");
        report = known_bare(box, "cells", ways[i][0], "-DSAFE=1", "--irq-period", ways[i][1],
                            "--cycles", "20000");
        assert_true(json_number(report, "switches.count") > 30);
        assert_none(report);
    }
}

static void a_cell_is_followed_from_the_first_switch_and_for_long(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    assert_figure(known_bare(box, "rare_cell", "-DYIELDS=1"), "hazards.shared-zero-page.count", 1);
    assert_figure(known_bare(box, "rare_cell", "-DYIELDS=200"), "hazards.shared-zero-page.count",
                  1);
}

static void the_depth_of_the_c_stack(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    /* Each level holds a word and 100 bytes; argc and argv lie above. */
    sandbox_write(box, "deep.c",
                  "static int down(int levels) { char room[100]; room[0] = 1; --levels;\n"
                  "    if (levels) down(levels); return room[0]; }\n"
                  "int main(void) { down(5); return 0; }\n");
    expect_status(qprof(box, "build", "deep.c", "--machine", "65c02", "-o", "deep.prg"), 0);
    const cJSON *report = qprof_json(box, "run", "deep.prg", "--no-side-files");
    assert_figure(report, "tasks.main.c_stack_bytes", 4 + 5 * 102);
}

static void careless_handlers(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"reentered-handler", "timer1 was still pending"},
        {"shared-zero-page", "main read back ptr1"},
        {"interrupted-sprites", "while main had half written it"},
        {"interrupted-math", "a sequence of main"},
        {"eeprom-busy", "main sent"},
        {"lost-interrupt", "timer1, timer3 and timer5 were acknowledged unseen"},
        {"reentered-handler", "timer1 was still pending"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        g_autofree char *fault = g_strdup_printf("-DFAULT=%zu", i);
        const cJSON *report = known_lynx(box, "careless", fault, "-DMENDED=0", "--frames", "20",
                                         "--eeprom-chip", "93c46");
        assert_int_equal(count_of_kind(report, "hazards", NULL), 1);
        assert_string_equal(json_string(report, "hazards.0.kind"), cases[i][0]);
        assert_contains(json_string(report, "hazards.0.message"), cases[i][1]);
        assert_none(known_lynx(box, "careless", fault, "-DMENDED=1", "--frames", "20",
                               "--eeprom-chip", "93c46"));
    }
}

static void a_nested_interrupt_may_go_on_to_the_next_routine(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_lynx(box, "circle", "-DMENDED=0", "--frames", "20");
    assert_int_equal(count_of_kind(report, "hazards", "reentered-handler"), 1);
    assert_none(known_lynx(box, "circle", "-DMENDED=1", "--frames", "20"));
}

#define run_fault(box, ...)                                                                        \
    qprof(box, "run", tree_path(box, "tests/analysis/programs/faults.c"), "--seconds", "2",        \
          __VA_ARGS__)

/* An overflow may well end in a crash, so the status is not looked at. */
static const cJSON *check_fault(Sandbox *box, const char *fault, const char *option,
                                const char *kind, const char *words) {
    const cJSON *report = sandbox_json(box, run_fault(box, fault, option, "-DMENDED=0").out);
    assert_int_equal(count_of_kind(report, "hazards", NULL), 1);
    assert_string_equal(json_string(report, "hazards.0.kind"), kind);
    assert_contains(json_string(report, "hazards.0.message"), words);
    return report;
}

static void faults_in_c_draw_one_hazard_each(void **state) {
    (void)state;
    static const char *const expected[][2] = {
        {"stack-overflow", "C stack of _fill needed at least 22 bytes more than its 40"},
        {"stack-overflow", "the stack of _dive"},
        {"deadlock", "_rival waits for the lock _left, which main holds"},
        {"heap-damage", "faults.c:"},
        {"starvation", "background thread"},
        {"shared-zero-page", "read back _work::kept at"},
        {"lost-update", "value of _total at"},
        {"lost-update", "overwritten at faults.c:"},
        {"lost-update", "rand"},
        {"starvation", "has waited a second; a background thread"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        g_autofree char *fault = g_strdup_printf("-DFAULT=%zu", i);
        check_fault(box, fault, "-DSTACK=30", expected[i][0], expected[i][1]);
        assert_none(sandbox_json(box, expect_status(run_fault(box, fault, "-DMENDED=1"), 0).out));
    }
}

static void heap_damage_is_caught_at_its_store_however_it_is_hidden(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *source = NULL;
    assert_true(g_file_get_contents(tree_path(box, "tests/analysis/programs/faults.c"), &source,
                                    NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    for (int harm = 1; harm <= 6; harm++) {
        g_autofree char *option = g_strdup_printf("-DHARM=%d", harm);
        const cJSON *report = check_fault(box, "-DFAULT=3", option, "heap-damage", "faults.c:");
        const char *place = strchr(json_string(report, "hazards.0.message"), ':');
        assert_contains(lines[g_ascii_strtoull(place + 1, NULL, 10) - 1], "/* harm */");
        assert_none(sandbox_json(box, run_fault(box, "-DFAULT=3", option, "-DMENDED=1").out));
    }
    assert_figure(
        sandbox_json(box, run_fault(box, "-DFAULT=3", "-DMENDED=0", "--from-frame", "60").out),
        "hazards.heap-damage.count", 1);
}

typedef struct {
    const char *type, *main, *other;
} Sharing;

/* Each case draws one hazard of the kind, or none if that is NULL. */
static void check_sharing(const Sharing *cases, size_t count, const char *kind) {
    for (const Sharing *c = cases; c < cases + count; c++) {
        g_autoptr(Sandbox) box = sandbox_new();
        g_autofree char *text =
            g_strdup_printf("#define T unsigned %s\n#define MAIN %s\n#define OTHER %s\n", c->type,
                            c->main, c->other);
        sandbox_write(box, "case.h", text);
        const cJSON *report =
            qprof_json(box, "run", tree_path(box, "tests/analysis/programs/sharing.c"), "-I", ".",
                       "--seconds", "1");
        if (count_of_kind(report, "hazards", kind) != !!kind ||
            count_of_kind(report, "hazards", NULL) != !!kind)
            fail_msg("%s beside %s was misjudged", c->main, c->other);
    }
}

static void an_update_in_c_is_followed_wherever_its_value_goes(void **state) {
    (void)state;
    static const Sharing cases[] = {
        {"long", "x += 1000", "++x"},
        {"int", "x = x * y", "++x"},
        {"char", "x = (x + 1) % 7", "++x"},
        {"int", "x = sum(x, 1)", "++x"},
        {"char", "set(get() + 1)", "++x"},
        {"int", "local = x; dawdle(); x = local + 2", "++x"},
        {"int", "local = x; for (i = 0; i < 5; ++i) ++local; x = local", "++x"},
        {"int", "*p += y", "++cells[0]"},
        {"long", "++cells[i]", "++cells[1]"},
        {"char", "cells[i] = cells[i] + 3", "++cells[1]"},
        {"char", "mine += x; x = 0", "++x"},
    };
    check_sharing(cases, G_N_ELEMENTS(cases), "lost-update");
}

static void a_number_in_c_is_torn_however_it_is_moved(void **state) {
    (void)state;
    static const Sharing cases[] = {
        {"long", "local = x", "x += STEP"},
        {"int", "mine = p[1]", "cells[1] += STEP"},
        {"int", "local = cells[i]", "cells[1] += STEP"},
        {"long", "memcpy(&mine, &x, sizeof x)", "x += STEP"},
        {"int", "mine += STEP; *p = mine", "theirs = cells[0]"},
        {"long", "x += 99", "theirs = x"},
    };
    check_sharing(cases, G_N_ELEMENTS(cases), "torn-access");
}

static void a_static_index_or_buffer_is_scratch(void **state) {
    (void)state;
    static const Sharing cases[] = {
        {"char", "count_to(9)", "count_to(2)"},
        {"char", "digits(12345)", "digits(7)"},
    };
    check_sharing(cases, G_N_ELEMENTS(cases), "shared-zero-page");
}

static void sharing_that_is_meant_draws_nothing(void **state) {
    (void)state;
    static const Sharing cases[] = {
        {"char", "sum(x, 1); x = sum(2, 3)", "++x"},
        {"char", "if (x * y > local) x = local + 1", "++x"},
        {"char", "SEI(); set(get() + 1); CLI(); dawdle(); set(local)", "++x"},
        {"char", "if (flag) { flag = 0; dawdle(); }", "++flag"},
        {"char", "x = 3; while (x) dawdle()", "if (x) --x"},
        {"long", "if (!flag) { x = ++mine; flag = 1; }", "if (flag) { theirs = x; flag = 0; }"},
        {"long", "do { mine = x; local = x; } while (mine != local)", "x += STEP"},
        {"long", "do { seen = i; mine = x; } while (seen != i)", "x += STEP; ++i"},
        {"int", "do { flag = 0; mine = x; } while (flag)", "x += STEP; flag = 1"},
        {"long", "x = mine; local = x", "theirs = x; x = STEP; y = x; x = theirs"},
    };
    check_sharing(cases, G_N_ELEMENTS(cases), NULL);
}

static void a_program_that_halts_loses_no_interrupts(void **state) {
    (void)state;
    check_sharing(&(Sharing){"char", "if (x == 9) { SEI(); for (;;); }", "++x"}, 1, NULL);
    check_sharing(&(Sharing){"char", "if (x == 9) { SEI(); while (x); }", "++x"}, 1,
                  "lost-interrupt");
}

static void an_overflow_hides_its_own_effects(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *reports[] = {
        check_fault(box, "-DFAULT=1", "-DSTACK=6", "stack-overflow", "more than its 6"),
        check_fault(box, "-DFAULT=1", "-DSTACK=16", "stack-overflow", "more than its 16")};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++)
        assert_int_equal(count_of_kind(reports[i], "notes", "threads-share-stack"), 0);
}

static void a_hazard_can_be_accepted(void **state) {
    (void)state;
    static const struct {
        const char *members;
        int left;
    } cases[] = {
        {"\"accept\": \"shared-zero-page@ptr1\"", 0},
        {"\"accept\": [\"lost-update@ptr1\", \"Shared-Zero-Page @ handler\"]", 0},
        {"\"accept\": \"shared-zero-page@again\"", 0},
        {"\"accept\": [\"lost-update@ptr1\", \"shared-zero-page@runs\"]", 1},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const cJSON *report = known_lynx(box, "careless", "-DFAULT=1", "-DMENDED=0", "--frames",
                                         "5", "--profile", known_profile(box, cases[i].members));
        assert_int_equal(count_of_kind(report, "hazards", NULL), cases[i].left);
    }
    assert_refused(qprof(box, "run", "guest.bin", "--accept", "ptr1"), "a kind and a place");
    assert_refused(qprof(box, "run", "guest.bin", "--accept", "race@ptr1"), "no kind of hazard");
    assert_refused(qprof(box, "run", "guest.bin", "--accept", "deadlock@nowhere"), "nowhere");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(math),
        cmocka_unit_test(rare_math_ends_at_the_first_result_read),
        cmocka_unit_test(cart),
        cmocka_unit_test(one_handler_streams_for_two_sources),
        cmocka_unit_test(math_during_a_paused_draw),
        cmocka_unit_test(a_half_written_sprite_block),
        cmocka_unit_test(one_stack_grows_into_another),
        cmocka_unit_test(the_stack_wraps),
        cmocka_unit_test(threads_share_the_zero_page),
        cmocka_unit_test(a_cell_is_followed_from_the_first_switch_and_for_long),
        cmocka_unit_test(the_depth_of_the_c_stack),
        cmocka_unit_test(careless_handlers),
        cmocka_unit_test(a_nested_interrupt_may_go_on_to_the_next_routine),
        cmocka_unit_test(faults_in_c_draw_one_hazard_each),
        cmocka_unit_test(heap_damage_is_caught_at_its_store_however_it_is_hidden),
        cmocka_unit_test(an_update_in_c_is_followed_wherever_its_value_goes),
        cmocka_unit_test(a_number_in_c_is_torn_however_it_is_moved),
        cmocka_unit_test(a_static_index_or_buffer_is_scratch),
        cmocka_unit_test(sharing_that_is_meant_draws_nothing),
        cmocka_unit_test(a_program_that_halts_loses_no_interrupts),
        cmocka_unit_test(an_overflow_hides_its_own_effects),
        cmocka_unit_test(a_hazard_can_be_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
