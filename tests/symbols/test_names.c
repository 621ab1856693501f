/* Names for a program that has few or no symbols, and source lines as addresses. */
#include "tests/support/command.h"

#include <string.h>

static const char PROGRAM[] = "#include <string.h>\n"
                              "unsigned long total = 1000000;\n"
                              "char text[8];\n"
                              "void first(void) { ++total; }\n"
                              "static void hidden(void) { total /= 3; }\n"
                              "int main(void) {\n"
                              "    unsigned char i;\n"
                              "    for (i = 0; i < 5; ++i) {\n"
                              "\n"
                              "        first();\n"
                              "    }\n"
                              "    hidden();\n"
                              "    memset(text, 1, total % 7);\n"
                              "    return strlen(text) > 7;\n"
                              "}\n";

static Sandbox *new_program(const char *flags) {
    Sandbox *box = sandbox_new();
    sandbox_write(box, "src/a.c", PROGRAM);
    sandbox_write(box, "pad.s", ".segment \"LOWCODE\"\n");
    g_autofree char *script = g_strdup_printf("cl65 -O -o a.bin %s src/a.c", flags);
    expect_status(sandbox_shell(box, script), 0);
    return box;
}

static void library_routines_get_the_linkers_names(G_GNUC_UNUSED void **state) {
    for (const char **flags =
             (const char *[]){"-t lynx -Ln truth pad.s", "-t sim6502 -Ln truth", NULL};
         *flags; flags++) {
        g_autoptr(Sandbox) box = new_program(*flags);
        const cJSON *report = qprof_json(box, "run", "a.bin", "--seconds", "1");
        const char *truth = sandbox_read(box, "truth", NULL);
        for (const cJSON *each = json_find(report, "functions")->child; each; each = each->next) {
            const char *name = json_string(each, "name");
            g_autofree char *label =
                g_strdup_printf("al %06X .%s\n", (unsigned)json_number(each, "address"), name);
            if (!strpbrk(name, "$+") && !g_str_has_prefix(name, "boot_loader_"))
                assert_contains(truth, label);
        }
        assert_int_equal(json_number(report, "functions.udiv32.calls"), 2);
        assert_int_equal(json_number(report, "functions._strlen.calls"), 1);
        assert_int_equal(json_number(report, "functions._main.calls"), 1);
    }
}

static void boot_loader_is_named(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_program("-t lynx pad.s");
    const cJSON *report = qprof_json(box, "run", "a.bin", "--seconds", "1");
    for (const cJSON *each = json_find(report, "functions")->child; each; each = each->next)
        assert_false(g_str_has_prefix(json_string(each, "name"), "$FB"));
    /* It reads the whole cart, but for its header, itself and the directory, a byte at a time. */
    size_t size = 0;
    sandbox_read(box, "a.bin", &size);
    const cJSON *byte = json_find(report, "functions.boot_loader_byte");
    assert_true(json_number(byte, "calls") >= (double)(size - 64 - 0xCB - 8));
}

static void program_runs_with_no_cc65(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_program("-t sim6502");
    sandbox_write(box, "home/lib/sim6502.lib", "naUz\15");
    const char *const scripts[] = {"unset CC65_HOME; PATH=/nowhere $QPROF run a.bin",
                                   "CC65_HOME=home $QPROF run a.bin"};
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++)
        assert_lacks(expect_status(sandbox_shell(box, scripts[i]), 0).out, "udiv32");
}

static void routine_is_not_named_after_the_one_before(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_program("-t sim6502 -Ln a.lbl");
    const char *stacks = expect_status(qprof(box, "run", "a.bin", "-f", "folded"), 0).out;
    assert_lacks(stacks, "_first+");
    assert_true(g_regex_match_simple(";_main;\\$[0-9A-F]{4};tosudiv", stacks, 0, 0));
}

static void debug_file_alone_gains_the_library(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_program("-t sim6502 -g -Wl --dbgfile,a.dbg");
    const char *stacks = expect_status(qprof(box, "run", "a.bin", "-f", "folded"), 0).out;
    assert_lacks(stacks, "_main+");
    assert_contains(stacks, ";_main;_hidden;tosudiv");
}

static void source_line_is_an_address(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_program("-t sim6502 -g -Wl --dbgfile,a.dbg");
    const char *const places[] = {"a.c:10#4", "src/a.c:10#4", "./src/a.c:10#4", "src\\a.c:10#4"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        assert_int_equal(json_number(qprof_json(box, "run", "a.bin", "--until", places[i]),
                                     "functions._first.calls"),
                         3);
    assert_int_equal(
        json_number(qprof_json(box, "run", "a.bin", "--until", "a.c:12"), "functions._first.calls"),
        5);
    assert_refused(qprof(box, "run", "a.bin", "--until", "a.c:9"), "the next line that does is 10");
    assert_refused(qprof(box, "run", "a.bin", "--until", "other/a.c:10"), "no source named");
    assert_refused(qprof(box, "run", "a.bin", "--no-side-files", "--until", "a.c:10"), "--dbgfile");
}

static void file_of_a_line_must_be_unique(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "2d/c++/x.s", "nop\nnop\n");
    sandbox_write(box, "b/x.s", "inx\n: jmp :-\n");
#define SOURCES "run", "2d/c++/x.s", "b/x.s", "--load", "0x400", "--until"
    assert_int_equal(json_number(qprof_json(box, SOURCES, "2d/c++/x.s:2"), "run.pc"), 0x401);
    assert_int_equal(json_number(qprof_json(box, SOURCES, "b/x.s:1+1"), "run.pc"), 0x403);
    assert_refused(qprof(box, SOURCES, "x.s:1"), "give more of the path");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(library_routines_get_the_linkers_names),
        cmocka_unit_test(boot_loader_is_named),
        cmocka_unit_test(program_runs_with_no_cc65),
        cmocka_unit_test(routine_is_not_named_after_the_one_before),
        cmocka_unit_test(debug_file_alone_gains_the_library),
        cmocka_unit_test(source_line_is_an_address),
        cmocka_unit_test(file_of_a_line_must_be_unique),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
