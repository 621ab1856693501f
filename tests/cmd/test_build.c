/* The cc65 driver, through `qprof build`. */
#include "sim/image/text.h"
#include "tests/support/command.h"

#include <errno.h>
#include <string.h>

static Sandbox *new_project(void) {
    Sandbox *box = sandbox_new();
    sandbox_copy(box, "counter.s", "tests/cmd/programs/counter.s");
    expect_status(sandbox_run(box, "mkdir", "tmp"), 0);
    box->environment = g_environ_setenv(box->environment, "TMPDIR", sandbox_path(box, "tmp"), true);
    return box;
}

static const char *files_in(Sandbox *box) {
    return sandbox_shell(box, "find . -mindepth 1 -printf '%P\\n' | LC_ALL=C sort | xargs").out;
}

static void assert_file(Sandbox *box, const char *name, const void *expected, size_t size) {
    size_t found = 0;
    const char *data = sandbox_read(box, name, &found);
    assert_int_equal(found, size);
    assert_memory_equal(data, expected, size);
}

static void assembly_with_main_makes_a_cart_and_nothing_else(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    assert_string_equal(expect_status(qprof(box, "build", "counter.s", "-o", "game.lnx"), 0).err,
                        "");
    assert_string_equal(files_in(box), "counter.s game.dbg game.lbl game.lnx game.map tmp\n");
    assert_memory_equal(sandbox_read(box, "game.lnx", NULL), "LYNX", 4);
    assert_contains(sandbox_read(box, "game.lbl", NULL), ".callmain");
    assert_lacks(sandbox_read(box, "game.dbg", NULL), box->path);
}

static void cart_equals_the_one_from_cl65(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "inc/size.h", "#define SIZE (4 * FACTOR)\n");
    sandbox_write(box, "a/x.c",
                  "#include <size.h>\nint f(int), g(void), h(void);\n"
                  "int main(void) { return f(SIZE) + g() + h(); }\n");
    sandbox_write(box, "b/x.c", "int f(int n) { int m = n; return m * 3; }\n");
    sandbox_write(box, "g.s", ".export _g\n_g: rts\n.segment \"LOWCODE\"\n");
    sandbox_write(box, "h.s", ".export _h\n_h: rts\n");
    expect_status(sandbox_shell(box, "ca65 g.s && ca65 h.s && ar65 a h.lib h.o &&"
                                     "qprof build -Oirs -Cl -Iinc -D 'FACTOR=$10' "
                                     "h.lib a/x.c b/x.c g.o -o ours.lnx &&"
                                     "cl65 -g -t lynx -Oirs -Cl -Iinc -DFACTOR=16 -o theirs.lnx "
                                     "a/x.c b/x.c g.o h.lib && cmp ours.lnx theirs.lnx"),
                  0);
}

static void odd_names_and_byte_order_marks_build(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "mes données/value.inc", "VALUE = 7\r\n");
    const char *const names[] = {"mes données/A.S", "-x.s", "@x.s", "$(touch y);'.s"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        sandbox_write(box, names[i], "\357\273\277.include \"value.inc\"\r.byte VALUE, MORE\r\n");
        expect_status(qprof(box, "build", "--load", "0x300", "-I", "mes données", "-D", "MORE=0x2A",
                            "-o", "raw", "--", names[i]),
                      0);
        assert_file(box, "raw", "\7*", 2);
        assert_contains(sandbox_read(box, "raw.dbg", NULL), names[i]);
    }
    assert_false(sandbox_has(box, "y"));
}

#define MARK "\357\273\277"

static void marks_in_included_files_change_nothing(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(
        box, "src/a.c",
        "#include \"empty.h\"\n#include \"one.h\"\nint main(void) { return ONE + TWO; }\n");
    sandbox_write(box, "src/b.s", ".include \"one.inc\"\n.data\n.byte ONE\n.incbin \"text.txt\"\n");
    sandbox_write(box, "src/text.txt", MARK "kept");
    sandbox_write(box, "src/empty.h", MARK "/* nothing */");
    sandbox_write(box, "far/inc/one.h", MARK "/* a\n b */\n#define ONE 1\n#include \"../two.h\"\n");
    sandbox_write(box, "far/inc/one.inc", MARK "ONE = 1\n");
    sandbox_write(box, "far/two.h", MARK "#ifndef TWO\n#define TWO 2\n#endif\n");
    /* Decoys: where `inc/..` would lead if the link were taken for a folder, and a later -I. */
    sandbox_write(box, "two.h", "#define TWO 20\n");
    sandbox_write(box, "later/one.h", "#define ONE 10\n#define TWO 30\n");
    expect_status(sandbox_shell(box, "set -e; ln -s far/inc inc; cp -a far kept;"
                                     "qprof build src/a.c src/b.s -I inc -I later -o near.lnx;"
                                     "qprof build $PWD/src/a.c $PWD/src/b.s -I $PWD/inc -o far.lnx;"
                                     "diff -r far kept; sed -i '1s/^" MARK
                                     "//' src/*.h far/*.h far/inc/*;"
                                     "qprof build src/a.c src/b.s -I inc -I later -o clean.lnx;"
                                     "cmp near.lnx clean.lnx; cmp far.lnx clean.lnx; rmdir tmp"),
                  0);
    assert_contains(sandbox_read(box, "near.dbg", NULL), "name=\"inc/one.inc\"");
}

static void mark_that_cannot_be_mended_is_named(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    g_autofree char *source =
        g_strdup_printf(".include \"%s\"\n", sandbox_write(box, "marked.inc", MARK "\n"));
    sandbox_write(box, "a.s", source);
    assert_refused(qprof(box, "run", "a.s"), "marked.inc: starts with a byte-order mark");
}

static void relative_search_paths_reach_the_linker(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "mine.s", ".export mine = $5A\n");
    sandbox_write(box, "a.s", ".import mine\n.byte <mine\n");
    sandbox_write(box, "a.cfg",
                  "MEMORY { M: start = %S, size = 9; }\nSEGMENTS { CODE: load = M; }\n");
    sandbox_write(box, "bin/ld65", "#!/bin/sh\nexec real-ld65 \"$@\"\n");
    expect_status(
        sandbox_shell(box,
                      "set -e; mkdir -p home/lib; ca65 mine.s; ar65 a home/lib/none.lib mine.o;"
                      "ln -s \"$(command -v ld65)\" bin/real-ld65; chmod +x bin/ld65;"
                      "export PATH=bin:$PATH CC65_HOME=home;"
                      "qprof build a.s --load 512 -C a.cfg -o out"),
        0);
    assert_file(box, "out", "\x5A", 1);
}

static void only_a_builds_own_files_are_replaced(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    const char *const cases[][3] = {{"level.lnx", "level.map", "####\n#..#\n####\n"},
                                    {"area.lnx", "area.map", "width = 20\n"},
                                    {"notes.lnx", "notes.lbl", "al 000200 .a\n; my own\n"},
                                    {"util.c", "util.c", "int util;\n"},
                                    {"tiles.bin", "tiles.bin", "\xFF\1\2"}};
    expect_status(qprof(box, "build", "counter.s", "-o", "util.lnx"), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        sandbox_write(box, cases[i][1], cases[i][2]);
        assert_refused(qprof(box, "build", "counter.s", "-o", cases[i][0]), "is in the way");
        assert_file(box, cases[i][1], cases[i][2], strlen(cases[i][2]));
    }
    sandbox_write(box, "a.s", "start: .byte N\n");
    expect_status(sandbox_shell(box, "set -e; for n in 65 66; do "
                                     "qprof build a.s --load 512 -D N=$n -o raw;"
                                     "qprof build counter.s -D PASSES=$n --machine 6502 -o sim;"
                                     "rm sim.dbg; done"),
                  0);
    assert_file(box, "raw", "B", 1);
}

static void define_has_one_value_in_c_and_assembly(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "a.s", ".export _value\n.data\n_value: .byte N\n");
    sandbox_write(box, "b.c", "extern char value;\nint main(void) { return value != N; }\n");
    expect_status(qprof(box, "run", "a.s", "b.c", "--machine", "6502", "-D", "N=010"), 0);
}

/* A thread that waits for another to set something up can be left with an errno. */
static void numbers_are_parsed_without_errno(G_GNUC_UNUSED void **state) {
    uint64_t value = 0;
    errno = EAGAIN;
    assert_true(text_to_number("$2a", &value));
    assert_int_equal(value, 42);
    assert_int_equal(errno, EAGAIN);
    assert_true(text_to_number("18446744073709551615", &value));
    for (const char **bad = (const char *[]){"18446744073709551616", "", "0x", "1a", "+1", NULL};
         *bad; bad++)
        assert_false(text_to_number(*bad, &value));
}

static void closed_streams_reach_no_file(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    expect_status(
        sandbox_shell(box, "qprof build counter.s --eeprom-chip 93c46 -o game.lnx;"
                           "run='run game.lnx --frames 6 --budget run.cycles<=1';"
                           "qprof $run --save-eeprom good.sav -o good.json;"
                           "qprof $run --save-eeprom a.sav -o a.json 2>&-; test $? = 1 || exit 9;"
                           "cp good.sav b.sav;"
                           "qprof $run --save-eeprom b.sav -o b.json >&-; test $? = 2 || exit 9;"
                           "cmp good.sav a.sav && cmp good.json a.json &&"
                           "cmp good.sav b.sav && cmp good.json b.json"),
        0);
}

static void configuration_places_a_raw_binary(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "a.s", ".data\n.byte 1\n.code\nnop\ndone: jmp done\n");
    sandbox_write(box, "a.cfg",
                  "MEMORY { M: file = %O, start = $1000, size = 9; }\n"
                  "SEGMENTS { CODE: load = M; DATA: load = M; }\n");
    expect_status(sandbox_run(box, "ca65", "a.s"), 0);
    for (const char **input = (const char *[]){"a.s", "a.o", NULL}; *input; input++) {
        const cJSON *report = qprof_json(box, "run", *input, "-C", "a.cfg", "--machine", "6502");
        assert_int_equal(json_number(report, "run.pc"), 0x1001);
    }
}

static void targets_follow_machine_and_configuration(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    expect_status(qprof(box, "build", "counter.s", "--machine", "6502", "-o", "a"), 0);
    assert_memory_equal(sandbox_read(box, "a", NULL), "sim65\2\0", 7);
    expect_status(qprof(box, "build", "counter.s", "-C", "lynx-bll.cfg", "-o", "b.o"), 0);
    assert_memory_equal(sandbox_read(box, "b.o", NULL) + 6, "BS93", 4);
    sandbox_write(box, "ci/p.json",
                  "{\"program\": \"../counter.s\", \"config\": \"lynx-bll.cfg\"}");
    expect_status(sandbox_shell(box, "qprof build ci/p.json -o c.o && cmp b.o c.o"), 0);
    assert_refused(qprof(box, "build", "counter.s", "-C", "gone/lynx.cfg", "-o", "d"),
                   "No such file");
}

static void failure_shows_diagnostics_and_keeps_the_old_cart(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "game.lnx", "old");
    sandbox_write(box, "bad.s", "nop\nlda #300\n");
    sandbox_write(box, "bad.c", "int main(void) { return nothing; }\n");
    sandbox_write(box, "lone.s", "nop\n");
    Outcome both = qprof(box, "build", "bad.s", "bad.c", "-o", "game.lnx");
    assert_refused(both, "Range error");
    assert_contains(both.err, "nothing");
    assert_refused(qprof(box, "build", "lone.s", "-o", "game.lnx"), "an exported _main");
    assert_refused(qprof(box, "build", "gone.s", "-o", "game.lnx"), "gone.s: No such file");
    assert_refused(qprof(box, "build", "counter.s", "-D", "PASSES=1,2", "-o", "game.lnx"), "sweep");
    assert_refused(qprof(box, "build", "counter.s"), "-o game.lnx");
    assert_refused(sandbox_shell(box, "PATH=/nowhere $QPROF build counter.s -o game.lnx"),
                   "needs cc65");
    assert_file(box, "game.lnx", "old", 3);
    assert_string_equal(files_in(box), "bad.c bad.s counter.s game.lnx lone.s tmp\n");
}

static void no_input_is_replaced(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "level.s", ".incbin \"tiles.bin\"\n");
    sandbox_write(box, "tiles.bin", "tiles");
    sandbox_write(box, "game.map", "####\n1 2 3 4 5\n");
    assert_refused(qprof(box, "build", "counter.s", "-o", "./counter.s"), "would replace");
    assert_refused(qprof(box, "build", "counter.s", "level.s", "-o", "tiles.bin"), "would replace");
    assert_refused(qprof(box, "build", "counter.s", "-o", "game.lnx"), "game.map is in the way");
    assert_refused(qprof(box, "build", "counter.s", "-o", "other.dbg"), "twice");
    assert_file(box, "tiles.bin", "tiles", 5);
}

static void linker_configuration_writes_nowhere(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "a.s", "nop\n.data\nnop\n");
    sandbox_write(box, "p.json", "{\"program\": \"a.s\", \"config\": \"a.cfg\", \"load\": 512}");
    const char *const targets[] = {sandbox_path(box, "planted"), "../../planted", "planted"};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        g_autofree char *config =
            g_strdup_printf("# a \"/ comment\nMEMORY { M: file = %%O, start = 512, size = 9;\n"
                            "N: file = \"%s\", start = 0, size = 9; }\n"
                            "SEGMENTS { CODE: load = M; DATA: load = N; }\n",
                            targets[i]);
        sandbox_write(box, "a.cfg", config);
        expect_status(qprof(box, "build", "p.json", "-o", "out"), 0);
        assert_lacks(files_in(box), "planted");
    }
}

static void signal_leaves_no_temporary_file(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    /* An assembler that asks for qprof to be ended, and waits for it. */
    sandbox_write(box, "bin/ca65", "#!/bin/sh\nkill -$SIGNAL $PPID\nexec sleep 50\n");
    Outcome outcome = sandbox_shell(box, "chmod +x bin/ca65; for signal in INT TERM; do "
                                         "SIGNAL=$signal PATH=bin:$PATH qprof build counter.s -o x;"
                                         "echo $?; done");
    assert_string_equal(outcome.out, "130\n143\n");
    assert_string_equal(files_in(box), "bin bin/ca65 counter.s tmp\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assembly_with_main_makes_a_cart_and_nothing_else),
        cmocka_unit_test(cart_equals_the_one_from_cl65),
        cmocka_unit_test(odd_names_and_byte_order_marks_build),
        cmocka_unit_test(marks_in_included_files_change_nothing),
        cmocka_unit_test(mark_that_cannot_be_mended_is_named),
        cmocka_unit_test(relative_search_paths_reach_the_linker),
        cmocka_unit_test(only_a_builds_own_files_are_replaced),
        cmocka_unit_test(define_has_one_value_in_c_and_assembly),
        cmocka_unit_test(numbers_are_parsed_without_errno),
        cmocka_unit_test(closed_streams_reach_no_file),
        cmocka_unit_test(configuration_places_a_raw_binary),
        cmocka_unit_test(targets_follow_machine_and_configuration),
        cmocka_unit_test(failure_shows_diagnostics_and_keeps_the_old_cart),
        cmocka_unit_test(no_input_is_replaced),
        cmocka_unit_test(linker_configuration_writes_nowhere),
        cmocka_unit_test(signal_leaves_no_temporary_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
