/* `qprof pack`, through the starter project's makefile. */
#include "tests/support/command.h"

#include <string.h>

enum { BANK_SIZES = 4, EEPROM = 60 };

static Sandbox *starter_new(void) {
    Sandbox *box = sandbox_new();
    static const char *const inherited[] = {"MAKEFLAGS", "CFLAGS", "GITHUB_ACTIONS"};
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        box->environment = g_environ_unsetenv(box->environment, inherited[i]);
    expect_status(sandbox_run(box, "cp", "-RT", tree_path(box, "starter"), "."), 0);
    return box;
}

/* Single quotes stand for double ones. */
static void write_profile(Sandbox *box, const char *members) {
    g_autofree char *text = g_strdup_printf("{%s}", members);
    sandbox_write(box, "game.qprof.json", g_strdelimit(text, "'", '"'));
}

static void the_starter_builds_and_gates(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = starter_new();
    assert_string_equal(expect_status(sandbox_run(box, "make", "baseline"), 0).err, "");
    assert_contains(expect_status(sandbox_run(box, "make", "check"), 0).out, "no change");
    expect_status(sandbox_run(box, "make", "-q"), 0);
    expect_status(sandbox_run(box, "make", "-q", "-W", "art/ship.png"), 1);

    Outcome slow = sandbox_shell(
        box, "sed -i 's/^ *steer();/{ unsigned i; for (i = 0; i < 900; ++i) steer(); }/' main.c &&"
             "make -W main.c check");
    assert_contains(expect_status(slow, 2).out, "frames.missed");
    expect_status(sandbox_run(box, "make", "clean"), 0);
    assert_false(sandbox_has(box, "build"));
}

/* As every_asset.c expects it. Every other file has few values, and so is compressed. */
static void write_file(Sandbox *box, const char *name, unsigned id, size_t size) {
    g_autoptr(GRand) random = g_rand_new_with_seed(id);
    g_autofree uint8_t *data = g_malloc0(size);
    for (size_t i = 4; i < size; i++) {
        data[i] = id % 2 && i % 256 > 230 ? 0 : (uint8_t)g_rand_int(random);
        data[2] += data[i];
        data[3] += data[2];
    }
    data[0] = (uint8_t)id;
    data[1] = (uint8_t)(id >> 8);
    sandbox_write_bytes(box, name, data, size);
}

static void assert_carts_load(unsigned files, size_t size, const uint8_t bank_sizes[4]) {
    g_autoptr(Sandbox) box = starter_new();
    g_autoptr(GString) members =
        g_string_new("'eeprom_chip': '93c66', 'assets': [{'overlay': 'ONE'}, {'overlay': 'TWO'}");
    for (unsigned id = 3; id < 3 + files; id++) {
        g_autofree char *name = g_strdup_printf("my $art #1/%u.bin", id);
        write_file(box, name, id, size + id % 7);
        g_string_append_printf(members, ", '%s'", name);
    }
    write_profile(box, g_string_append(members, "]")->str);
    sandbox_copy(box, "main.c", "tests/assets/programs/every_asset.c");
    sandbox_write(
        box, "fetch.c",
        "#include <qp_assets.h>\nvoid *fetch(unsigned id) { return qp_asset_wait(id); }\n");
    assert_string_equal(expect_status(sandbox_run(box, "make"), 0).err, "");
    expect_status(sandbox_run(box, "make", "-q"), 0);
    expect_status(qprof(box, "build", "game.qprof.json", "main.c", "fetch.c", "-o", "built.lnx"),
                  0);

    for (const char *const *cart = (const char *[]){"game.lnx", "built.lnx", NULL}; *cart; cart++) {
        const char *header = sandbox_read(box, *cart, NULL);
        assert_memory_equal(header + BANK_SIZES, bank_sizes, 4);
        assert_int_equal(header[EEPROM], 3);
        const cJSON *report = qprof_json(box, "run", *cart, "--seconds", "60");
        assert_string_equal(json_string(report, "run.stop"), "exit");
        assert_int_equal(json_number(report, "functions._two.calls"), 1);
        assert_null(json_find(report, "hazards.0"));
    }
}

static void a_small_cart_loads(void **state) {
    (void)state;
    assert_carts_load(8, 700, (const uint8_t[]){0, 4, 0, 0});
}

static void a_cart_of_1_mib_with_600_assets_loads(void **state) {
    (void)state;
    assert_carts_load(600, 1600, (const uint8_t[]){0, 8, 0, 8});
}

static void the_linker_names_what_does_not_fit(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'assets': [{'overlay': 'LEVEL'}]", "overlay LEVEL is over 4096 bytes"},
        {"'assets': [{'overlay': 'LEVEL', 'size': 5000}, {'overlay': 'B'}]", "overlay B is empty"},
        {"'assets': [{'overlay': 'LEVEL', 'size': 5000, 'address': 600}]", "would overwrite"},
    };
    g_autoptr(Sandbox) box = starter_new();
    sandbox_write(box, "main.c", "void main(void) {}\n");
    sandbox_write(box, "level.s", ".segment \"LEVEL\"\n.res 5000\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_profile(box, cases[i][0]);
        assert_contains(expect_status(sandbox_shell(box, "rm -rf build; make"), 2).err,
                        cases[i][1]);
    }
    write_profile(box, "'assets': [{'overlay': 'LEVEL', 'size': 5000}]");
    expect_status(sandbox_shell(box, "rm -rf build; make"), 0);
    write_profile(box, "");
    expect_status(sandbox_shell(box, "rm -rf build level.s; make"), 0);
}

static void packing_replaces_only_its_own_files(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = starter_new();
    sandbox_write(box, "assets.s", "; mine\n");
    assert_refused(qprof(box, "pack", "game.qprof.json", "-o", "."), "assets.s is in the way");
    assert_string_equal(sandbox_read(box, "assets.s", NULL), "; mine\n");
    assert_false(sandbox_has(box, "assets.cfg"));
    assert_refused(qprof(box, "pack", "game.qprof.json", "-o", "main.c"),
                   "cannot make this folder");
    assert_refused(qprof(box, "pack", "game.qprof.json"), "one folder");
    for (int i = 0; i < 2; i++)
        expect_status(qprof(box, "pack", "game.qprof.json", "-o", "deep/my folder"), 0);
    write_profile(box, "'assets': ['deep/my folder/assets.bank0']");
    assert_refused(qprof(box, "pack", "game.qprof.json", "-o", "deep/my folder"), "assets.bank0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_starter_builds_and_gates),
        cmocka_unit_test(a_small_cart_loads),
        cmocka_unit_test(a_cart_of_1_mib_with_600_assets_loads),
        cmocka_unit_test(the_linker_names_what_does_not_fit),
        cmocka_unit_test(packing_replaces_only_its_own_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
