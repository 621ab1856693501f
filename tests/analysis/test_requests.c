/* Zones, watched cells, the trace of a window, and the last instructions of a failure. */
#include "tests/support/known.h"

#include <stdio.h>
#include <string.h>

static const char PAINTER[] =
    "#include <6502.h>\n"
    "#include <tgi.h>\n"
    "unsigned char passes;\n"
    "void look(void) { ++passes; --passes; }\n"
    "void done(void) {}\n"
    "void main(void) {\n"
    "    unsigned char pen;\n"
    "    tgi_install(tgi_static_stddrv); tgi_init(); CLI();\n"
    "    tgi_setdrawpage(0); tgi_clear();\n"
    "    for (pen = 1; pen < 6; ++pen) {\n"
    "        tgi_setcolor(pen); tgi_bar(0, 0, 3, 3); tgi_bar(0, 0, 3, 3);\n"
    "    }\n"
    "    done();\n"
    "    for (;;) look();\n"
    "}\n";

#define run_again(box, ...)                                                                        \
    qprof(box, "run", "guest.bin", "--machine", "65c02", "--load", "0x200", "--entry", "0x200",    \
          __VA_ARGS__)

static void a_zone_times_each_passage(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report =
        known_bare(box, "zones", "--zone", "call=entry..worked", "--zone", "loop = again .. worked",
                   "--zone", "over=raised..served", "--zone", "round=asked..served");
    assert_stats(report, "zones.call.cycles", 3, 6, 16);
    assert_figure(report, "zones.call.abandoned", 1);
    assert_stats(report, "zones.loop.ticks", 3, 4, 14);
    assert_figure(report, "zones.loop.abandoned", 0);
    assert_stats(report, "zones.over.cycles", 1, 4 + 6, 4 + 6);
    assert_true(cJSON_IsNull(json_find(report, "zones.over.own_cycles")));
    assert_stats(report, "zones.round.cycles", 1, 7 + 2 + 4 + 6, 7 + 2 + 4 + 6);
    assert_stats(report, "zones.round.own_cycles", 1, 0, 0);
    assert_string_equal(json_string(report, "zones.round.worst.held_by.0.task"), "brk");
    assert_int_equal(count_of_kind(report, "notes", NULL), 0);
    expect_status(
        run_again(box, "--zone", "call=entry..worked", "--budget", "zones.call.cycles.max<=15"), 1);
}

static void a_zone_that_never_ends_keeps_no_budget(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "zones", "--zone", "z=worked..work");
    assert_figure(report, "zones.z.count", 2);
    assert_int_equal(count_of_kind(report, "notes", "zone-open"), 1);
    expect_status(run_again(box, "--zone", "z=worked..work", "--budget", "zones.z.ticks.max<=999"),
                  1);
}

static void bad_zones_and_watches_are_refused(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    known_bare(box, "zones");
    assert_refused(run_again(box, "--zone", "entry..worked"), "NAME=FROM..TO");
    assert_refused(run_again(box, "--zone", "a=entry"), "NAME=FROM..TO");
    assert_refused(run_again(box, "--zone", "a=entry..nowhere"), "nowhere");
    assert_refused(run_again(box, "--zone", "a=entry..leave", "--zone", "a=work..leave"), "two");
    assert_refused(run_again(box, "--watch", "count,x"), "no fixed cell");
    assert_refused(run_again(box, "--watch", "AX"), "no fixed cell");
}

static void a_watch_lists_each_change(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "zones", "--watch", "word count", "--from", "asked");
    const struct {
        int value, tick;
        const char *place, *task;
    } expected[] = {{0x1000, 9, "raised", "brk"},
                    {0x1001, 19, "served", "main"},
                    {0x2001, 19 + 6 + 6 + 2, "served+10", "main"}};
    assert_figure(report, "watches.0.count", G_N_ELEMENTS(expected));
    for (int i = 0; i < (int)G_N_ELEMENTS(expected); i++) {
        const cJSON *change = cJSON_GetArrayItem(json_find(report, "watches.0.changes"), i);
        assert_figure(change, "value", expected[i].value);
        assert_figure(change, "tick", expected[i].tick);
        assert_string_equal(json_string(change, "place"), expected[i].place);
        assert_string_equal(json_string(change, "task"), expected[i].task);
    }
}

/* cc65's first page of the screen starts at $E018. */
static void a_watch_sees_suzy_and_the_input_script(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a.c", PAINTER);
    const cJSON *report =
        qprof_json(box, "run", "a.c", "--watch", "$E018", "--from", "tgi_bar", "--until", "done");
    assert_figure(report, "watches.0.count", 5);
    assert_figure(report, "watches.0.changes.4.value", 0x55);
    assert_string_equal(json_string(report, "watches.0.writers.0.by"), "suzy");
    assert_figure(report, "watches.0.writers.0.count", 5);
    sandbox_write(box, "play.txt", "20 set $9000 7\n");
    report = qprof_json(box, "run", "a.c", "--watch", "$9000", "--input", "play.txt",
                        "--from-frame", "10", "--frames", "20");
    assert_figure(report, "watches.0.count", 1);
    assert_string_equal(json_string(report, "watches.0.changes.0.by"), "machine");
}

/* The last loop changes nothing in the end, so it is a wait, whose passes are usually skipped. */
static void no_pass_of_a_wait_is_missed(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a.c", PAINTER);
    const cJSON *report = qprof_json(box, "run", "a.c", "--watch", "passes", "--zone",
                                     "z=look..look", "--from", "look", "--until", "look#6001");
    assert_books_balance(report);
    assert_figure(report, "watches.passes.count", 2 * 6000);
    assert_figure(report, "zones.z.count", 6000 - 1);
    assert_int_equal(count_of_kind(report, "notes", "changes-cut"), 1);
    assert_figure(report, "watches.0.changes.5000.value", 1);
    assert_figure(report, "watches.0.changes.9999.value", 0);
    assert_true(json_number(report, "watches.0.changes.9999.tick") >
                json_number(report, "run.ticks") - 1000);
}

static void steps_lists_the_window(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    known_bare(box, "zones");
    Outcome outcome = run_again(box, "--from", "work#2", "--until", "worked#2", "-f", "steps");
    g_auto(GStrv) lines = g_strsplit(expect_status(outcome, 0).out, "\n", -1);
    const struct {
        unsigned cycle, x;
        const char *text;
    } expected[] = {{0, 1, "clc"},       {2, 1, "bcs leave"}, {4, 1, "dex"},
                    {6, 0, "bpl again"}, {9, 0, "dex"},       {11, 0xFF, "bpl again"}};
    assert_int_equal(g_strv_length(lines), G_N_ELEMENTS(expected) + 2);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        char *end = NULL;
        assert_int_equal(g_ascii_strtoull(lines[i + 1], &end, 10), expected[i].cycle);
        g_ascii_strtoull(end, &end, 16);
        assert_int_equal(g_ascii_strtoull(end, NULL, 16), expected[i].x);
        assert_contains(lines[i + 1], expected[i].text);
    }
}

/* A frame of 60 Hz has 3 blank lines and then 102, of 159 microseconds each. */
static void steps_follows_the_display(G_GNUC_UNUSED void **state) {
    enum { LINE_TICKS = 159 * 16, SLACK_TICKS = 100 };
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a.c", PAINTER);
    const cJSON *report = qprof_json(box, "run", "a.c", "--from-frame", "100", "--frames", "1",
                                     "-o", "a.steps", "-f", "json");
    g_auto(GStrv) lines = g_strsplit(sandbox_read(box, "a.steps", NULL), "\n", -1);
    int instructions = 0;
    for (char **text = lines + 1, *end; **text; text++) {
        g_ascii_strtoll(*text, &end, 10);
        int64_t tick = g_ascii_strtoll(end, &end, 10), frame = g_ascii_strtoll(end, &end, 10);
        int64_t line = g_ascii_strtoll(end, NULL, 10);
        assert_int_equal(frame, 100);
        if (tick < 105 * LINE_TICKS - 2 * SLACK_TICKS)
            assert_in_range(tick - (line + 3) * LINE_TICKS + 2 * SLACK_TICKS, 0,
                            LINE_TICKS + 2 * SLACK_TICKS);
        instructions += !strstr(*text, "(interrupt)");
    }
    assert_in_range(json_number(report, "run.instructions") - instructions, 0, 1);
}

static void a_crash_shows_its_last_instructions(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a.s", "start: jsr stray\nstray: ldx #$42\n jmp $9000\n");
    Outcome outcome = expect_status(
        qprof(box, "run", "a.s", "--machine", "65c02", "--load", "0x1000", "-f", "json"), 3);
    const cJSON *last = json_find(sandbox_json(box, outcome.out), "run.last_instructions");
    const cJSON *jump = cJSON_GetArrayItem(last, cJSON_GetArraySize(last) - 1);
    assert_string_equal(json_string(jump, "text"), "jmp $9000");
    assert_figure(jump, "x", 0x42);
    assert_figure(jump, "line", 3);
    assert_contains(outcome.err, "ldx #$42");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zone_times_each_passage),
        cmocka_unit_test(a_zone_that_never_ends_keeps_no_budget),
        cmocka_unit_test(bad_zones_and_watches_are_refused),
        cmocka_unit_test(a_watch_lists_each_change),
        cmocka_unit_test(a_watch_sees_suzy_and_the_input_script),
        cmocka_unit_test(no_pass_of_a_wait_is_missed),
        cmocka_unit_test(steps_lists_the_window),
        cmocka_unit_test(steps_follows_the_display),
        cmocka_unit_test(a_crash_shows_its_last_instructions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
