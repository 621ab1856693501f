/* Programs and symbols as other assemblers and converters write them. */
#include "sim/image/image.h"
#include "tests/support/command.h"

#include <string.h>

/* `work` runs three times, and takes a NOP and an RTS: 8 cycles. */
#define CODE "start ldx #3\nloop jsr work\n dex\n bne loop\ndone jmp done\nwork nop\n rts\n"

static const cJSON *run_counted(Sandbox *box, const char *program, const char *symbols) {
    const cJSON *report = qprof_json(box, "run", program, "--task", "work", "--until", "done",
                                     symbols ? "--symbols" : NULL, symbols);
    assert_int_equal(json_number(report, "tasks.work.runs"), 3);
    assert_int_equal(json_number(report, "tasks.work.cycles"), 24);
    assert_null(json_find(report, "notes.stale-symbols"));
    return report;
}

static void acme_gives_a_prg_and_two_kinds_of_labels(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a.a",
                  "* = $0801\n!word 2059, 10\n!byte $9E\n!text \"2064\"\n!byte 0, 0, 0, 2, 2, 2\n"
                  "half = 0.5\nminus = -1\n!addr port = $D020\n" CODE);
    expect_status(sandbox_shell(box, "acme -f cbm -o a.prg -l a.sym --vicelabels vice a.a &&"
                                     "cp a.prg plain"),
                  0);
    assert_string_equal(json_string(run_counted(box, "a.prg", NULL), "program.machine"), "6502");
    run_counted(box, "plain", "vice");
}

static void xa_gives_labels_in_blocks(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a.a65", ".word $1000\n* = $1000\n" CODE ".(\n+other nop\ninner rts\n.)\n");
    expect_status(sandbox_shell(box, "xa -l a.lab -o a.prg a.a65 && xa -r -l used -o a.prg a.a65"),
                  0);
    run_counted(box, "a.prg", NULL);
    run_counted(box, "a.prg", "used");
    expect_status(qprof(box, "run", "a.prg", "--until", "done", "--task", "inner@1"), 0);
}

static void tass_gives_records_in_several_ranges(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(
        box, "a.asm",
        "text = \"a ; b\"\nlist = [1, 2]\nflag = true\nn := 3\n"
        "* = $200\n.byte 2\n* = $F000\n" CODE
        "a_name_that_fills_its_column .block\ninner rts\n.bend\n* = $FFFC\n.word start\n");
    expect_status(sandbox_shell(box, "64tass -q --intel-hex -o a.hex -l plain a.asm &&"
                                     "64tass -q --s-record -o a.s19 --vice-labels -l vice a.asm &&"
                                     "64tass -q -o /dev/null --dump-labels -l dump a.asm"),
                  0);
    run_counted(box, "a.hex", "plain");
    run_counted(box, "a.s19", "vice");
    run_counted(box, "a.s19", "dump");
    Image image;
    assert_true(image_read(&image, sandbox_path(box, "a.hex"), NULL, NULL));
    assert_int_equal(image.part_count, 3);
    assert_int_equal(image.parts[1].address, 0xF000);
    assert_int_equal(image.parts[1].size, 13 + 1);
    image_deinit(&image);
}

static void records_of_every_width_keep_a_debug_file(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a.s", ".feature labels_without_colons\n.byte 2\n" CODE);
    expect_status(qprof(box, "build", "a.s", "--load", "0x400", "-o", "a.bin"), 0);
    const char *const formats[] = {
        "-intel",    "-intel -address-length=2",    "-intel -address-length=3",
        "-motorola", "-motorola -address-length=3", "-motorola -address-length=4"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *script = g_strdup_printf(
            "srec_cat a.bin -binary -offset 0x400 -execution-start-address 0x401 -o out %s &&"
            "(printf '\\357\\273\\277; title\\n\\n'; cat out) | tr A-F a-f | sed 's/$/ \\r/' > "
            "a.hex",
            formats[i]);
        expect_status(sandbox_shell(box, script), 0);
        assert_int_equal(json_number(run_counted(box, "a.hex", NULL), "functions.work.line"), 8);
    }
}

static void damaged_records_are_refused(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *const cases[][2] = {
        {":01020000EA14\n:00000001FF\n", "line 1: its checksum"},
        {":01020000EA13\n", "end record"},
        {":01020000EA13\n:02020100EA\n", "line 2: is not as long"},
        {":01020000EA13\n:01020000609D\n:00000001FF\n", "$0200 another value"},
        {":020000040001F9\n:01020000EA13\n:00000001FF\n", "$10200, which is past"},
        {":00000001FF\n", "no data"},
        {"S1040200EA0F\nS5030002FA\n", "counts 2 data records"},
        {"S1040200EA0F\nS1040201EG0E\n", "line 2: expected pairs"},
        {"0300: EA 4C\n", "neither Intel HEX"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(qprof(box, "run", sandbox_write(box, "a.hex", cases[i][0])), cases[i][1]);
}

static void vasm_listing_gives_names_and_lines(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a.s", " org $1000\n" CODE);
    sandbox_write_bytes(box, "a.prg", "\0\x10\xA2\3\x20\x0B\x10\xCA\xD0\xFA\x4C\x08\x10\xEA\x60",
                        15);
    sandbox_write(box, "a.lst",
                  "Sections:\n00: \"org0001:1000\" (1000-100D)\n\n\nSource: \"a.s\"\n"
                  "                        \t     1:  org $1000\n"
                  "00:1000 A203            \t     2: start ldx #3\n"
                  "00:1002 200B10          \t     3: loop jsr work\n"
                  "00:1005 CA              \t     4:  dex\n"
                  "00:1006 D0FA            \t     5:  bne loop\n"
                  "00:1008 4C0810          \t     6: done jmp done\n"
                  "00:100B EA              \t     7: work nop\n"
                  "00:100C 60              \t     8:  rts\n\n\nSymbols by name:\n"
                  "SIZE   E:100B\ndone   A:1008\nloop   A:1002\nstart  A:1000\nwork   A:100B\n\n"
                  "Symbols by value:\n1000 start\n");
    assert_int_equal(json_number(run_counted(box, "a.prg", NULL), "functions.work.line"), 7);
    assert_contains(qprof(box, "run", "a.prg", "-f", "listing").out, "7  work nop");
    sandbox_write(box, "a.s", " org $1000\n nop\n" CODE);
    assert_contains(qprof(box, "run", "a.prg", "-f", "listing").out, "changed since");
    sandbox_write(box, "old",
                  "F00:0001        org $1000\n\nSections:\nS01  seg\n\nSymbols:\n"
                  "work EXPR(4107=0x100b) ABS \ndone LAB (0x1008) sec=seg \n");
    run_counted(box, "a.prg", "old");
    expect_status(sandbox_shell(box, "sed -i s/1005.CA/'1005 88'/ a.lst"), 0);
    assert_refused(qprof(box, "run", "a.prg", "--task", "work"), "another instruction at $1005");
}

static void own_listing_is_no_side_file(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write_bytes(box, "a.prg", "\0\x10\x4C\0\x10", 5);
    for (int i = 0; i < 2; i++)
        assert_string_equal(expect_status(qprof(box, "run", "a.prg", "-o", "a.lst"), 0).err, "");
}

static void disks_and_other_consoles_are_named(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *const cases[][2] = {
        {"head -c 174848 /dev/zero > f.img", "Commodore D64 disk image"},
        {"head -c 143360 /dev/zero > f.img", "Apple II disk image"},
        {"printf 'C64 CARTRIDGE   ' > f.img", "Commodore 64 cartridge"},
        {"printf '\\1ATARI7800' > f.img", "Atari 7800"},
        {"(head -c 260 /dev/zero; printf '\\316\\355ff') > f.img", "Game Boy"},
        {"printf '\\377\\377\\0\\6' > f.XEX", "Atari 8-bit"},
        {"head -c 4096 /dev/zero > f.a26", "Atari 2600"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *script = g_strdup_printf("rm -f f.*; %s; qprof run f.*", cases[i][0]);
        assert_refused(sandbox_shell(box, script), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(acme_gives_a_prg_and_two_kinds_of_labels),
        cmocka_unit_test(xa_gives_labels_in_blocks),
        cmocka_unit_test(tass_gives_records_in_several_ranges),
        cmocka_unit_test(records_of_every_width_keep_a_debug_file),
        cmocka_unit_test(damaged_records_are_refused),
        cmocka_unit_test(vasm_listing_gives_names_and_lines),
        cmocka_unit_test(own_listing_is_no_side_file),
        cmocka_unit_test(disks_and_other_consoles_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
