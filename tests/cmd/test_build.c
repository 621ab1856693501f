/* The cc65 driver, through `qprof build`. */
#include "tests/support/command.h"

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

static void mark_in_an_included_file_is_named(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "marked.h", "\357\273\277\n");
    sandbox_write(box, "a.c", "#include \"marked.h\"\n");
    sandbox_write(box, "a.s", ".include \"marked.h\"\n");
    assert_refused(qprof(box, "run", "a.c"), "marked.h: starts with a byte-order mark");
    assert_refused(qprof(box, "run", "a.s"), "marked.h: starts with a byte-order mark");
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
        cmocka_unit_test(mark_in_an_included_file_is_named),
        cmocka_unit_test(configuration_places_a_raw_binary),
        cmocka_unit_test(targets_follow_machine_and_configuration),
        cmocka_unit_test(failure_shows_diagnostics_and_keeps_the_old_cart),
        cmocka_unit_test(no_input_is_replaced),
        cmocka_unit_test(linker_configuration_writes_nowhere),
        cmocka_unit_test(signal_leaves_no_temporary_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
