/* Symbol files, as the tools write them. */
#include "sim/symbols/symbols.h"
#include "tests/support/command.h"

#include <elf.h>
#include <string.h>

typedef struct {
    Sandbox *box;
    Image image;
    Symbols *symbols;
    uint8_t memory[MEMORY_SIZE];
} Case;

static int set_up(void **state) {
    Case *test = *state = g_new0(Case, 1);
    test->box = sandbox_new();
    test->symbols = symbols_new();
    return 0;
}

static int tear_down(void **state) {
    Case *test = *state;
    symbols_free(test->symbols);
    image_deinit(&test->image);
    sandbox_free(test->box);
    g_free(test);
    return 0;
}

static bool read_file(Case *test, const char *path, GError **error) {
    g_autoptr(GBytes) file = file_read(path, SYMBOL_FILE_LIMIT, error);
    symbols_look_near(test->symbols, path);
    return file &&
           symbols_parse(test->symbols, file, path, test->image.file ? &test->image : NULL, error);
}

static void add(Case *test, const char *name) {
    g_autoptr(GError) error = NULL;
    if (!read_file(test, sandbox_path(test->box, name), &error))
        fail_msg("%s", error->message);
    symbols_index(test->symbols);
}

static void add_text(Case *test, const char *text) {
    add(test, sandbox_write(test->box, "list", text));
}

#define SYMBOL_FILES                                                                               \
    "-g", "-o", "out", "-Wl", "--dbgfile,out.dbg", "-Ln", "out.lbl", "-m", "out.map"

static void link_overlays(Case *test) {
    Sandbox *box = test->box;
    sandbox_copy(box, "a.s", "tests/image/programs/overlays.s");
    expect_status(sandbox_run(box, "cl65", SYMBOL_FILES, "-vm", "-t", "none", "-C",
                              tree_path(box, "tests/image/programs/overlays.cfg"), "a.s"),
                  0);
    assert_true(image_read(&test->image, sandbox_path(box, "out"),
                           &(ImageHints){.has_load = true, .load = 0x400}, NULL));
}

static Place place_of(const Case *test, const char *text) {
    Place place = {0};
    g_autoptr(GError) error = NULL;
    if (!symbols_resolve(test->symbols, text, &place, &error))
        fail_msg("%s", error->message);
    return place;
}

static void assert_unresolved(const Case *test, const char *text, const char *cause) {
    g_autoptr(GError) error = NULL;
    assert_false(symbols_resolve(test->symbols, text, &(Place){0}, &error));
    assert_contains(error->message, cause);
}

static Overlay loaded(const Case *test, uint16_t address) {
    return symbols_overlay_at(test->symbols, address, test->memory);
}

static void assert_described(const Case *test, uint16_t address, const char *expected) {
    g_autofree char *name = symbols_describe(test->symbols, address, loaded(test, address));
    assert_string_equal(name, expected);
}

static void addresses_need_no_symbols(void **state) {
    const Case *test = *state;
    assert_int_equal(place_of(test, "$12aB").address, 0x12AB);
    assert_int_equal(place_of(test, "0X1234+$10#3").address, 0x1244);
    assert_int_equal(place_of(test, "512#3").hit, 3);
    assert_unresolved(test, "0400", "0x1234");
    assert_unresolved(test, "FE00", "0xFE00");
    assert_unresolved(test, "$10000", "past");
    assert_unresolved(test, "$FFFF+1", "past");
    assert_unresolved(test, "$200#0", "from 1");
    assert_unresolved(test, "", "quote");
    assert_unresolved(test, "main", "--symbols");
    assert_described(test, 0x1234, "$1234");
}

static void debug_file_gives_scopes_and_lines(void **state) {
    Case *test = *state;
    link_overlays(test);
    add(test, "out.map");
    add(test, "out.dbg");
    add(test, "out.lbl");
    const char *const names[] = {"draw",   "draw+1",      "draw::loop", "draw+3",
                                 "draw+4", "done",        "erase",      "erase::loop",
                                 "plain",  "plain@again", "plain+2",    "$040B"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_described(test, (uint16_t)(0x400 + i), names[i]);
    assert_true(symbols_is_function(test->symbols, 0x406, NO_OVERLAY));
    assert_true(symbols_is_function(test->symbols, 0x408, NO_OVERLAY));
    assert_false(symbols_is_function(test->symbols, 0x402, NO_OVERLAY));

    assert_int_equal(place_of(test, "erase::loop").address, 0x407);
    assert_int_equal(place_of(test, "shared").address, 0x408);
    assert_int_equal(place_of(test, "LIMIT").address, 0x401);
    assert_int_equal(place_of(test, "score+1").address, 0x3001);
    assert_unresolved(test, "loop", "draw::loop at $0402 or erase::loop at $0407");
    assert_unresolved(test, "earse", "did you mean 'erase'");

    SourceLine line = symbols_line(test->symbols, 0x402, NO_OVERLAY);
    assert_string_equal(line.file, "a.s");
    assert_int_equal(line.line, 7);
    g_autofree char *path = symbols_source_path(test->symbols, line);
    assert_string_equal(path, sandbox_path(test->box, "a.s"));
}

static void changed_source_is_not_offered(void **state) {
    Case *test = *state;
    link_overlays(test);
    sandbox_write(test->box, "a.s", "; rewritten\n");
    add(test, "out.dbg");
    assert_string_equal(symbols_line(test->symbols, 0x402, NO_OVERLAY).file, "a.s");
    assert_null(symbols_source_path(test->symbols, symbols_line(test->symbols, 0x402, NO_OVERLAY)));
}

static void overlays_are_told_apart_by_their_bytes(void **state) {
    Case *test = *state;
    link_overlays(test);
    add(test, "out.dbg");
    add(test, "out.lbl");
    Overlay title = place_of(test, "title").overlay, level = place_of(test, "LEVEL:level").overlay;
    assert_true(title != level && title != NO_OVERLAY && level != NO_OVERLAY);
    assert_null(symbols_name(test->symbols, 0x2000, loaded(test, 0x2000)));

    memcpy(test->memory + 0x2000, test->image.body + 0x200, 140);
    assert_int_equal(loaded(test, 0x2000), level);
    assert_described(test, 0x2064, "level+100");
    assert_int_equal(symbols_line(test->symbols, 0x2064, level).line, 28);

    /* The shorter one over it; which then patches itself with the other's bytes. */
    memcpy(test->memory + 0x2000, test->image.body + 0x100, 120);
    memset(test->memory + 0x2064, 0xC8, 2);
    assert_described(test, 0x2000, "title");
    assert_described(test, 0x2064, "step");
    assert_int_equal(symbols_line(test->symbols, 0x2064, title).line, 24);
}

static void cart_start_up_is_not_its_boot_loader(void **state) {
    Case *test = *state;
    sandbox_write(test->box, "pad.s", ".segment \"LOWCODE\"\n");
    sandbox_write(test->box, "game.c",
                  "static int twice(int x) {\n  return x + x;\n}\nint main(void) {\n"
                  "  return twice(4);\n}\n");
    expect_status(sandbox_run(test->box, "cl65", SYMBOL_FILES, "-t", "lynx", "game.c", "pad.s"), 0);
    size_t size = 0;
    const char *cart = sandbox_read(test->box, "out", &size);
    /* The offsets in the debug file count a header that this copy lacks. */
    const char *headerless = sandbox_write_bytes(test->box, "lyx", cart + 64, size - 64);
    assert_true(image_read(&test->image, headerless, NULL, NULL));
    add(test, "out.dbg");
    add(test, "out.lbl");

    Place twice = place_of(test, "twice");
    assert_string_equal(symbols_overlay_name(test->symbols, loaded(test, 0x200)), "BOOTLDR");
    assert_int_not_equal(loaded(test, twice.address), twice.overlay);
    memcpy(test->memory + 0x200, cart + 64 + 0xD3, size - 64 - 0xD3);
    assert_string_equal(symbols_overlay_name(test->symbols, loaded(test, 0x200)), "STARTUP");
    assert_int_equal(loaded(test, twice.address), twice.overlay);
    assert_described(test, twice.address, "_twice");

    SourceLine line = symbols_line(test->symbols, twice.address + 4, twice.overlay);
    assert_string_equal(line.file, "game.c");
    assert_int_equal(line.line, 2);
    Place library = place_of(test, "pushax");
    assert_true(symbols_is_function(test->symbols, library.address, library.overlay));
}

static void users_names_beat_a_librarys_private_ones(void **state) {
    Case *test = *state;
    sandbox_write(test->box, "own.s", ".import used\n_first: nop\nserved: jmp used\n");
    sandbox_write(test->box, "part.s",
                  ".export used\nused: nop\nfirst: nop\nserved: nop\nlast: rts\n");
    expect_status(sandbox_shell(test->box,
                                "ca65 -g own.s && ca65 -g part.s && ar65 a a.lib part.o &&"
                                "ld65 -t none -S 512 --dbgfile out.dbg -Ln out.lbl own.o a.lib"),
                  0);
    add(test, "out.dbg");
    add(test, "out.lbl");
    assert_int_equal(place_of(test, "first").address, 0x200);
    assert_int_equal(place_of(test, "served").address, 0x201);
    assert_int_equal(place_of(test, "last").address, 0x207);
    assert_described(test, 0x201, "served");
    assert_described(test, 0x206, "part::served");
    assert_described(test, 0x207, "last");
}

static void label_file_does_not_guess_between_a_label_and_a_c_name(void **state) {
    Case *test = *state;
    sandbox_write(test->box, "own.s",
                  ".import used\n.export draw, _draw\n_first: nop\n_draw: nop\ndraw: nop\n"
                  "_same:\nsame: jmp used\n");
    sandbox_write(test->box, "part.s", ".export used\nused: nop\nfirst: rts\n");
    expect_status(sandbox_shell(test->box,
                                "ca65 -g own.s && ca65 -g part.s && ar65 a a.lib part.o &&"
                                "ld65 -t none -S 512 -Ln out.lbl own.o a.lib"),
                  0);
    add(test, "out.lbl");
    assert_unresolved(test, "first+1", "the C name _first at $0200 or the label first at $0207");
    assert_int_equal(place_of(test, "_first").address, 0x200);
    assert_int_equal(place_of(test, "::first").address, 0x207);
    assert_int_equal(place_of(test, "draw").address, 0x202);
    assert_int_equal(place_of(test, "same").address, 0x203);
}

static void debug_fields_come_in_any_order(void **state) {
    Case *test = *state;
    add_text(test, "\xEF\xBB\xBFversion\tmajor=2,minor=0\r\n\r\n# note\r\n"
                   "  sym  type=lab,new=\"a,b\",val=0x2aB,name=\"x\",y\",id=0 \r"
                   "sym\tid=1,name=\"wraps\",val=18446744073709551617,type=lab\n"
                   "sym\tid=2,name=\"last\",type=lab,val=0000012345");
    assert_described(test, 0x2AB, "x\",y");
    assert_unresolved(test, "wraps", "no symbol");
    assert_described(test, 12345, "last");
}

static void macro_belongs_to_the_line_that_uses_it(void **state) {
    Case *test = *state;
    sandbox_write(test->box, "a.s", ".macro pause\nnop\nnop\n.endmacro\npause\npause\n");
    expect_status(
        sandbox_run(test->box, "cl65", SYMBOL_FILES, "-t", "none", "--start-addr", "512", "a.s"),
        0);
    add(test, "out.dbg");
    assert_int_equal(symbols_line(test->symbols, 0x201, NO_OVERLAY).line, 5);
    assert_int_equal(symbols_line(test->symbols, 0x202, NO_OVERLAY).line, 6);
}

static void map_alone_names_exports(void **state) {
    Case *test = *state;
    link_overlays(test);
    add(test, "out.map");
    assert_described(test, 0x403, "draw+3");
    assert_described(test, 0x40B, "$040B");
    assert_true(symbols_is_function(test->symbols, 0x400, NO_OVERLAY));
}

static void map_keeps_library_modules_apart(void **state) {
    Case *test = *state;
    add_text(test, "Modules list:\n/lib (x86)/a.lib(one.o):\n CODE Offs=000000 Size=000010\n"
                   "/lib (x86)/a.lib(two.o):\n CODE Offs=000010 Size=000010\n"
                   "Segment list:\nCODE 000300 00031F 000020 00001\n"
                   "Exports list by name:\nfirst 000300 RLA second 000318 RLA\n");
    assert_described(test, 0x304, "first+4");
    assert_described(test, 0x314, "[two]+4");
    assert_described(test, 0x319, "second+1");
}

static void lists_of_each_kind_are_read(void **state) {
    Case *test = *state;
    add_text(test,
             "\xEF\xBB\xBF"
             "al 000800 .__STACKSIZE__\r\n\r\nal 000800 ._counter\r\nal 000800 ._counter\r\n");
    add_text(test, "WIDTH   EQU 512\nStart   EQU $00000200\nminus EQU -1\n");
    add_text(test,
             "00001000 00000010 t blit\n00001004 t inner\n         U missing\n00001100 T tick\n");
    assert_described(test, 0x800, "_counter");
    assert_int_equal(place_of(test, "counter").address, 0x800);
    assert_described(test, 0x203, "Start+3");
    assert_described(test, 0x1008, "blit+8");
    assert_described(test, 0x1010, "$1010");
    assert_true(symbols_is_function(test->symbols, 0x1100, NO_OVERLAY));
    assert_unresolved(test, "minus", "no symbol");
}

static void elf_symbol_table_is_read(void **state) {
    Case *test = *state;
    struct File {
        Elf32_Ehdr header;
        Elf32_Shdr sections[3];
        Elf32_Sym table[3];
        char strings[16];
    } file = {
        .header = {.e_ident = ELFMAG "\1\1",
                   .e_machine = 0x1966,
                   .e_shoff = sizeof(Elf32_Ehdr),
                   .e_shentsize = sizeof(Elf32_Shdr),
                   .e_shnum = 3},
        .sections = {[1] = {.sh_type = SHT_SYMTAB,
                            .sh_offset = offsetof(struct File, table),
                            .sh_size = sizeof file.table,
                            .sh_link = 2},
                     [2] = {.sh_offset = offsetof(struct File, strings), .sh_size = 16}},
        .table = {[1] = {1, 0x300, 8, STT_FUNC, 0, 1}, [2] = {6, 0x10300, 8, STT_FUNC, 0, 1}},
        .strings = "\0main\0banked",
    };
    add(test, sandbox_write_bytes(test->box, "a.elf", &file, sizeof file));
    assert_described(test, 0x307, "main+7");
    assert_unresolved(test, "banked", "no symbol");
    assert_false(
        read_file(test, sandbox_write_bytes(test->box, "cut", &file, sizeof file - 20), NULL));
}

static void a_vice_label_may_hold_an_equals_sign(void **state) {
    Case *test = *state;
    add_text(test, "al C:0300 .0=\nal C:0310 .a:=b\nal=$320\n");
    assert_described(test, 0x300, "0=");
    assert_described(test, 0x310, "a:=b");
    assert_described(test, 0x320, "al");
}

static void faults_are_placed(void **state) {
    Case *test = *state;
    const char *const cases[][2] = {
        {"al 000200 .a\n\nal zz .b\n", "line 3"},
        {"version\tmajor=3,minor=0\n", "version 2"},
        {"version\tmajor=2,minor=0\nsym\tid=0,name=\"a\n", "line 2"},
        {"version\tmajor=2,minor=0\nsym\tid=4000000000,name=\"a\"\n", "id=0"},
        {"version\tmajor=2,minor=0\ninfo\tsym=2\nsym\tid=0,name=\"a\"\n", "truncated"},
        {"version\tmajor=2,minor=0\nline\tid=0,file=x\n", "line 2: file is not a number"},
        {"version\tmajor=2,minor=0\nspan\tid=0,seg\n", "line 2: expected key=value"},
        {"start,,= $1000\n", "saved as CSV"},
        {"start;= $1000\n", "saved as CSV"},
        {"\"start\t\t= $1000\"\n", "saved as CSV"},
        {"Segment list:\nCODE 0 0 x 1\n", "line 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_false(read_file(test, sandbox_write(test->box, "bad", cases[i][0]), &error));
        assert_contains(error->message, "/bad: ");
        assert_contains(error->message, cases[i][1]);
    }
}

#define WITH_CASE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CASE(addresses_need_no_symbols),
        WITH_CASE(debug_file_gives_scopes_and_lines),
        WITH_CASE(changed_source_is_not_offered),
        WITH_CASE(overlays_are_told_apart_by_their_bytes),
        WITH_CASE(cart_start_up_is_not_its_boot_loader),
        WITH_CASE(users_names_beat_a_librarys_private_ones),
        WITH_CASE(label_file_does_not_guess_between_a_label_and_a_c_name),
        WITH_CASE(debug_fields_come_in_any_order),
        WITH_CASE(macro_belongs_to_the_line_that_uses_it),
        WITH_CASE(map_alone_names_exports),
        WITH_CASE(map_keeps_library_modules_apart),
        WITH_CASE(lists_of_each_kind_are_read),
        WITH_CASE(elf_symbol_table_is_read),
        WITH_CASE(a_vice_label_may_hold_an_equals_sign),
        WITH_CASE(faults_are_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
