/* The examples in the runtime's man pages, built as the pages say and then run. */
#include "tests/support/command.h"

/* The display of a man page that holds `part`. Free with g_free(). */
static char *display(const char *page, const char *part) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(page, &text, NULL, NULL));
    g_auto(GStrv) pieces = g_strsplit(text, ".Bd -literal -offset indent\n", -1);
    for (char **piece = pieces + 1; *piece; piece++) {
        GString *body = g_string_new_len(*piece, strstr(*piece, ".Ed\n") - *piece);
        g_string_replace(body, "\\e", "\\", 0);
        if (strstr(body->str, part))
            return g_string_free(body, false);
        g_string_free(body, true);
    }
    fail_msg("%s has no display with %s", page, part);
    return NULL;
}

static void write_display(Sandbox *box, const char *name, const char *page, const char *part) {
    g_autofree char *text = display(page, part);
    sandbox_write(box, name, text);
}

static void a_tgi_program_gains_a_background_thread(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    write_display(box, "game.c", "man/qprof-runtime.7", "tgi_install");
    g_autofree char *home = g_path_get_dirname(qprof_path());
    g_autofree char *library = g_build_filename(home, "runtime", "qprof.lib", NULL);
    expect_status(sandbox_run(box, "ln", "-s", library, tree_path(box, "runtime/include"), "."), 0);
    g_autofree char *commands = display("man/qprof-runtime.7", "cl65");
    g_autofree char *here = g_strconcat("QP=.", strchr(commands, '\n'), NULL);
    assert_string_equal(expect_status(sandbox_shell(box, here), 0).err, "");

    const cJSON *report =
        qprof_json(box, "run", "game.lnx", "--from-frame", "30", "--frames", "60");
    assert_int_equal(json_number(report, "frames.presented"), 60);
    assert_int_equal(json_number(report, "frames.missed"), 0);
    assert_int_equal(json_number(report, "switches.count"), 120);
    assert_null(json_find(report, "hazards.0"));
}

static void the_music_thread_keeps_its_beat(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    write_display(box, "music.c", "man/qprof-threads.3", "start_music");
    sandbox_write(box, "game.c",
                  "void start_music(void);\nunsigned n;\nvoid play_next_step(void) {}\n"
                  "void play(void) { for (;;) ++n; }\n"
                  "void main(void) { start_music(); play(); }\n");
    const cJSON *report =
        qprof_json(box, "run", "game.c", "music.c", "--from", "play", "--seconds", "1");
    assert_int_equal(json_number(report, "switches.preempt.count"), 240);
    assert_null(json_find(report, "hazards.0"));
}

static void the_assembly_pair_switches_in_52_cycles(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    write_display(box, "pair.s", "man/qprof-threads.3", "jsr     qp_preempt_default");
    const cJSON *report = qprof_json(box, "run", "pair.s", "--seconds", "1");
    assert_int_equal(json_number(report, "switches.cost_cycles.max"), 52);
}

static void an_overlay_counts_the_starts_in_a_save(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    write_display(box, "count.json", "man/qprof-assets.3", "eeprom_chip");
    write_display(box, "count.c", "man/qprof-assets.3", "count_start");
    static const char *const printed[] = {"1\n", "2\n", "3\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(printed); i++) {
        Outcome outcome =
            qprof(box, "run", "count.json", "--eeprom", "count.sav", "--save-eeprom", "count.sav");
        assert_string_equal(expect_status(outcome, 0).err, printed[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tgi_program_gains_a_background_thread),
        cmocka_unit_test(the_music_thread_keeps_its_beat),
        cmocka_unit_test(the_assembly_pair_switches_in_52_cycles),
        cmocka_unit_test(an_overlay_counts_the_starts_in_a_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
