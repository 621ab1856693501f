/* Symbol files that are from another link, and the way from a debug file to its sources. */
#include "tests/support/command.h"

#include <string.h>

#define SHORT "--frames", "6"

/* With SWAPPED the two functions change places, so the program keeps its length. */
static const char GAME[] = "static unsigned char a[100];\n"
                           "#ifdef SWAPPED\nvoid fast(void) { a[0] = 1; }\n#endif\n"
                           "void slow(void) { char i; for (i = 0; i < 100; ++i) a[i] += i; }\n"
                           "#ifndef SWAPPED\nvoid fast(void) { a[0] = 1; }\n#endif\n"
                           "#ifdef LONGER\nconst char text[] = \"abc\";\n#endif\n"
                           "int main(void) { for (;;) { slow(); fast(); } }\n";

static Sandbox *new_game(void) {
    Sandbox *box = sandbox_new();
    sandbox_write(box, "game.c", GAME);
    sandbox_write(box, "pad.s", ".segment \"LOWCODE\"\n");
    return box;
}

static void link_as(Sandbox *box, const char *name, const char *flags) {
    g_autofree char *script = g_strdup_printf(
        "n=%s; cl65 -t lynx -O %s -o $n.lnx -Ln $n.lbl -m $n.map -Wl --dbgfile,$n.dbg game.c pad.s",
        name, flags);
    expect_status(sandbox_shell(box, script), 0);
}

static void assert_left_out(Sandbox *box, const char *program, const char *file) {
    const cJSON *report = qprof_json(box, "run", program, SHORT, "--symbols", file);
    assert_contains(json_string(report, "notes.stale-symbols.message"), file);
    assert_null(json_find(report, "functions._slow"));
    assert_refused(qprof(box, "run", program, SHORT, "--symbols", file, "--task", "slow"), file);
}

static void each_kind_of_stale_file_is_left_out(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_game();
    link_as(box, "old", "");
    link_as(box, "swapped", "-DSWAPPED");
    link_as(box, "longer", "-DLONGER");
    link_as(box, "debug", "-g");
    assert_left_out(box, "swapped.lnx", "old.lbl");
    assert_left_out(box, "old.lnx", "swapped.lbl");
    assert_left_out(box, "swapped.lnx", "debug.dbg");
    assert_left_out(box, "swapped.lnx", "debug.lbl");
    for (const char **file = (const char *[]){"old.lbl", "old.map", "debug.dbg", NULL}; *file;
         file++) {
        assert_left_out(box, "longer.lnx", *file);
        const cJSON *report = qprof_json(box, "run", "old.lnx", SHORT, "--symbols", *file);
        assert_null(json_find(report, "notes.stale-symbols"));
    }
}

static void nothing_passes_for_want_of_a_name(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_game();
    link_as(box, "game", "");
    expect_status(sandbox_shell(box, "rm game.dbg game.map;"
                                     "cl65 -t lynx -O -DSWAPPED -o game.lnx game.c pad.s"),
                  0);
    assert_refused(qprof(box, "run", "game.lnx", SHORT, "--task", "slow?"), "game.lbl");
    expect_status(qprof(box, "run", "game.lnx", SHORT, "--budget", "functions.slow.calls<=999"), 2);
    const cJSON *report =
        qprof_json(box, "run", "game.lnx", SHORT, "--trust-symbols", "--task", "slow");
    assert_contains(json_string(report, "notes.stale-symbols.message"), "may be wrong");
}

static void fresh_side_files_outlive_a_stale_one(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_game();
    link_as(box, "old", "-g");
    link_as(box, "game", "-g -DSWAPPED");
    double right = json_number(qprof_json(box, "run", "game.lnx", SHORT, "--task", "slow"),
                               "tasks._slow.run_cycles.max");
    const char *const scripts[] = {"cp game.dbg kept; cp old.dbg game.dbg",
                                   "cp kept game.dbg; cp old.lbl game.lbl"};
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        expect_status(sandbox_shell(box, scripts[i]), 0);
        const cJSON *report = qprof_json(box, "run", "game.lnx", SHORT, "--task", "slow");
        assert_contains(json_string(report, "notes.0.message"), i ? "game.lbl" : "game.dbg");
        assert_int_equal(json_number(report, "tasks._slow.run_cycles.max"), right);
    }
}

static void tricks_of_assembly_are_no_sign_of_another_link(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a.s",
                  ".export _start, _second, marker, _operand\n"
                  "_start: jsr :+\n jsr print\n .byte \"text\", 0\n"
                  "_second: lda #1\n .byte $2C\nskipped: lda #2\n"
                  "marker: lda #3\n_operand := * - 1\n jsr private\nstop: jmp stop\n"
                  "private: inc _operand\n: rts\n"
                  "print: pla\n clc\n adc #5\n pha\n rts\n");
    expect_status(
        sandbox_shell(box, "cl65 -t none --start-addr 512 -o a.bin -Ln a.lbl -m a.map -vm a.s"), 0);
    const cJSON *report = qprof_json(box, "run", "a.bin", "--load", "512", "--until", "marker");
    assert_null(json_find(report, "notes.stale-symbols"));
}

static void data_among_code_is_no_sign_of_another_link(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *const tables[] = {".byte $C1, I, 0\n.word $AD20\n.byte $AD", ".lobytes $AD",
                                  ".dbyt $AD20 + I", ".res 1, $AD\n.res 2, $AD\n.res 3, $A9"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *source = g_strdup_printf(
            ".macro entry I\n%s\n.endmacro\n.macro skip\n.byte $2C\n.endmacro\n"
            "skip\nlda #1\nskip\nlda #2\nstop: jmp stop\n.repeat 20, N\nentry N\n.endrepeat\n",
            tables[i]);
        sandbox_write(box, "a.s", source);
        expect_status(qprof(box, "build", "a.s", "--load", "512", "-o", "a.bin"), 0);
        assert_null(
            json_find(qprof_json(box, "run", "a.bin", "--load", "512"), "notes.stale-symbols"));
    }
}

static void raw_binary_is_checked_from_its_entry(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a.s",
                  ".byte 0\njsr work\n: jmp :-\n.res SHIFT, $EA\n"
                  "work: lda $1234\nlda $1234\nrts\n");
    expect_status(qprof(box, "build", "a.s", "--load", "512", "-DSHIFT=0", "-o", "new.bin"), 0);
    expect_status(qprof(box, "build", "a.s", "--load", "512", "-DSHIFT=1", "-o", "old.bin"), 0);
    assert_refused(qprof(box, "run", "new.bin", "--load", "512", "--entry", "513", "--symbols",
                         "old.lbl", "--task", "work"),
                   "old.lbl does not match");
}

static void annotations_and_callgrind_have_working_paths(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "game/src/main.c", GAME);
    expect_status(
        sandbox_shell(box, "mkdir game/out; cd game; qprof build src/main.c -o out/a.lnx"), 0);
    for (const char **input = (const char *[]){"game/src/main.c", "game/out/a.lnx", NULL}; *input;
         input++) {
        assert_contains(qprof(box, "run", *input, SHORT, "-f", "callgrind").out,
                        ") game/src/main.c\n");
#define BROKEN SHORT, "--task", "slow", "--budget", "tasks.slow.run_cycles.max<=1", "-f", "github"
        assert_contains(qprof(box, "run", *input, BROKEN).out, ",file=game/src/main.c,");
        assert_contains(qprof(box, "compare", *input, *input, BROKEN).out,
                        ",file=game/src/main.c,");
        assert_contains(qprof(box, "sweep", *input, "--seeds", "1", BROKEN).out,
                        ",file=game/src/main.c,");
    }
}

static void sources_are_found_beside_or_asked_for(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "game/src/main.c", GAME);
    expect_status(
        sandbox_shell(box, "mkdir game/out; cd game/src; qprof build main.c -o ../out/a.lnx"), 0);
#define LISTING "run", "game/out/a.lnx", SHORT, "-f", "listing"
    assert_contains(qprof(box, LISTING).out, "a[i] += i");

    /* Two of one size that differ, and neither has the time of the build. */
    expect_status(sandbox_shell(box, "cd game; mkdir copy; sed s/+=/-=/ src/main.c > copy/main.c;"
                                     "touch -d 2001-01-01 */main.c"),
                  0);
    Outcome lost = qprof(box, LISTING);
    assert_contains(lost.out, "main.c. Name the folder of the sources with --source-dir");
    assert_lacks(lost.out, "a[i]");
    Outcome told = qprof(box, LISTING, "--source-dir", "game/src");
    assert_contains(told.out, "a[i] += i");
    assert_lacks(told.out, "--source-dir");
}

/* A mapped file would raise SIGBUS once it is cut short. */
static void symbol_file_is_read_and_not_mapped(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_game();
    link_as(box, "game", "-g");
    Outcome outcome = sandbox_shell(
        box, "yes '# padding' | head -c 8000000 | cat game.dbg - > whole; echo >> whole;"
             "while [ ! -e stop ]; do cat whole > game.dbg; done &"
             "for i in $(seq 25); do qprof run game.lnx --frames 1 > /dev/null 2>&1;"
             "[ $? -le 2 ] || echo killed; done; touch stop; wait");
    assert_string_equal(outcome.out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_stale_file_is_left_out),
        cmocka_unit_test(nothing_passes_for_want_of_a_name),
        cmocka_unit_test(fresh_side_files_outlive_a_stale_one),
        cmocka_unit_test(tricks_of_assembly_are_no_sign_of_another_link),
        cmocka_unit_test(data_among_code_is_no_sign_of_another_link),
        cmocka_unit_test(raw_binary_is_checked_from_its_entry),
        cmocka_unit_test(annotations_and_callgrind_have_working_paths),
        cmocka_unit_test(sources_are_found_beside_or_asked_for),
        cmocka_unit_test(symbol_file_is_read_and_not_mapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
