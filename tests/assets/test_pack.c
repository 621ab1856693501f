/* Packing a profile's assets. */
#include "cmd/assets/catalog.h"
#include "cmd/assets/stream.h"
#include "cmd/options/profile.h"

#include "tests/support/command.h"

#include <lz4hc.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

enum { WIDTH = 144, HEIGHT = 30, SCREEN_WIDTH = 160, COLOURS = 256 };

static const char idle[] = ".export _main\n_main: bra _main\n";

static void colour_of(unsigned index, uint8_t *rgba) {
    rgba[0] = (uint8_t)(index % 16 * 17);
    rgba[1] = (uint8_t)(index * 7 % 16 * 17);
    rgba[2] = (uint8_t)((index * 3 + 5) % 16 * 17);
    rgba[3] = UINT8_MAX;
}

/* `clear` is the transparent colour, or -1. */
static void write_png(Sandbox *box, const char *name, const uint8_t *pixels, unsigned width,
                      unsigned height, unsigned colours, int clear) {
    uint8_t palette[COLOURS][4];
    for (unsigned index = 0; index < colours; index++)
        colour_of(index, palette[index]);
    if (clear >= 0)
        palette[clear][3] = 0;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = width,
                       .height = height,
                       .format = PNG_FORMAT_RGBA_COLORMAP,
                       .colormap_entries = colours};
    assert_true(png_image_write_to_file(&image, sandbox_path(box, name), 0, pixels, 0, palette));
}

static uint8_t *make_runs(unsigned seed, size_t size, unsigned colours) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint8_t *pixels = g_malloc(size);
    for (size_t at = 0; at < size;) {
        size_t run = g_rand_int(random) % 6 ? 1 : 1 + g_rand_int(random) % 40;
        run = MIN(run, size - at);
        memset(pixels + at, (int)(g_rand_int(random) % colours), run);
        at += run;
    }
    return pixels;
}

static void write_noise(Sandbox *box, const char *name, size_t size) {
    g_autoptr(GRand) random = g_rand_new_with_seed((unsigned)size);
    g_autofree uint8_t *data = g_malloc(size);
    for (size_t i = 0; i < size; i++)
        data[i] = (uint8_t)g_rand_int(random);
    sandbox_write_bytes(box, name, data, size);
}

static void write_profile(Sandbox *box, const char *program, const char *assets) {
    g_autofree char *text =
        g_strdup_printf("{\"program\": \"%s\",\n\"assets\": [%s]}", program, assets);
    sandbox_write(box, "game.json", g_strdelimit(text, "'", '"'));
}

/* Single quotes in `assets` stand for double ones. */
static Outcome build(Sandbox *box, const char *assets) {
    if (!sandbox_has(box, "game.s"))
        sandbox_write(box, "game.s", idle);
    write_profile(box, "game.s", assets);
    return qprof(box, "build", "game.json", "-o", "game.lnx");
}

static void assert_shown(Sandbox *box, const uint8_t *pixels) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, sandbox_path(box, "screen.png")));
    image.format = PNG_FORMAT_RGBA;
    g_autofree uint8_t *screen = g_malloc((size_t)4 * image.width * image.height);
    assert_true(png_image_finish_read(&image, NULL, screen, 0, NULL));
    size_t scale = image.width / SCREEN_WIDTH;
    for (size_t y = 0; y <= HEIGHT; y++) {
        for (size_t x = 0; x < SCREEN_WIDTH; x++) {
            uint8_t wanted[4];
            colour_of(x < WIDTH && y < HEIGHT ? pixels[y * WIDTH + x] : 0, wanted);
            assert_memory_equal(screen + 4 * scale * (y * image.width + x), wanted, 4);
        }
    }
}

static void suzy_draws_what_the_png_shows(void **state) {
    (void)state;
    for (unsigned i = 0; i < 12; i++) {
        unsigned bits = 1 + i % 4, across = i < 4 ? 1 : i % 2 ? 16 : 9;
        bool literal = i >= 8;
        g_autoptr(Sandbox) box = sandbox_new();
        g_autofree uint8_t *pixels = make_runs(i, (size_t)WIDTH * HEIGHT, 1U << bits);
        write_png(box, "Art.PNG", pixels, WIDTH, HEIGHT, i % 3 ? 1U << bits : COLOURS, -1);
        sandbox_copy(box, "show.c", "tests/assets/programs/show.c");
        g_autofree char *tile = g_strdup_printf(", 'tile': [%u, 10]", WIDTH / across);
        g_autofree char *assets =
            g_strdup_printf("{'file': 'Art.PNG', 'bits': %u, 'literal': %s%s},"
                            "{'file': 'Art.PNG', 'as': 'palette', 'name': 'pens'}",
                            bits, literal ? "true" : "false", across > 1 ? tile : "");
        g_autofree char *define = g_strdup_printf("ACROSS=%u", across);
        write_profile(box, "show.c", assets);
        expect_status(qprof(box, "run", "game.json", "-D", define, "-D",
                            literal ? "CODING=LITERAL" : "CODING=PACKED", "--seconds", "1", "-o",
                            "screen.png"),
                      0);
        assert_shown(box, pixels);
    }
}

/* The same picture with no palette. Colour 0 is transparent if `format` has alpha. */
static void write_direct_png(Sandbox *box, const char *name, const uint8_t *pixels, unsigned width,
                             unsigned height, png_uint_32 format) {
    size_t channels = PNG_IMAGE_SAMPLE_CHANNELS(format), size = (size_t)width * height;
    g_autofree uint8_t *samples = g_malloc(size * channels + 4);
    for (size_t i = 0; i < size; i++) {
        colour_of(pixels[i], samples + i * channels);
        samples[i * channels + 1] ^= i % 4; /* too little for a Lynx to show */
        samples[i * channels + 3] = pixels[i] ? 200 : 50;
    }
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = format};
    assert_true(png_image_write_to_file(&image, sandbox_path(box, name), 0, samples, 0, NULL));
}

static void suzy_draws_a_png_that_has_no_palette(void **state) {
    (void)state;
    static const struct {
        png_uint_32 format;
        unsigned colours, bits;
        const char *palette;
    } cases[] = {{PNG_FORMAT_RGB, 16, 4, "art.png"},
                 {PNG_FORMAT_RGB, 16, 4, "swatch.png"},
                 {PNG_FORMAT_RGBA, 16, 4, "indexed.png"},
                 {PNG_FORMAT_RGBA, 4, 2, "swatch.png"},
                 {PNG_FORMAT_RGB, 8, 3, "indexed.png"}};
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_copy(box, "show.c", "tests/assets/programs/show.c");
    write_png(box, "indexed.png", (const uint8_t[]){0}, 1, 1, 16, -1);
    write_direct_png(box, "swatch.png",
                     (const uint8_t[]){0, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}, 16, 1,
                     PNG_FORMAT_RGB);
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree uint8_t *pixels = make_runs(i, (size_t)WIDTH * HEIGHT, cases[i].colours);
        pixels[0] = 0;
        write_direct_png(box, "art.png", pixels, WIDTH, HEIGHT, cases[i].format);
        g_autofree char *assets = g_strdup_printf(
            "{'file': 'art.png', 'bits': %u}, {'file': '%s', 'as': 'palette', 'name': 'pens'}",
            cases[i].bits, cases[i].palette);
        write_profile(box, "show.c", assets);
        expect_status(qprof(box, "run", "game.json", "-D", "ACROSS=1", "-D", "CODING=PACKED",
                            "--seconds", "1", "-o", "screen.png"),
                      0);
        assert_shown(box, pixels);
    }
}

static Catalog *read_catalog(Sandbox *box, const char *assets) {
    write_profile(box, "game.s", assets);
    g_autoptr(Options) options = profile_read(sandbox_path(box, "game.json"), NULL);
    Catalog *catalog = catalog_read(&options->assets, NULL);
    assert_non_null(catalog);
    return catalog;
}

static const uint8_t *data_of(const Catalog *catalog, unsigned id) {
    return ((const Asset *)catalog->assets->pdata[id - 1])->data->data;
}

static void pictures_without_a_palette_share_one(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    write_direct_png(box, "a.png", (const uint8_t[]){5, 0, 6, 5}, 4, 1, PNG_FORMAT_RGBA);
    write_direct_png(box, "b.png", (const uint8_t[]){0, 9, 6, 9}, 4, 1, PNG_FORMAT_RGBA);
    g_autoptr(Catalog) shared =
        read_catalog(box, "{'file': 'a.png', 'as': 'palette'}, {'file': 'b.png', 'literal': true}");
    assert_memory_equal(data_of(shared, 1), ((const uint8_t[]){0, 35 % 16, 42 % 16, 63 % 16, 0}),
                        5);
    assert_memory_equal(data_of(shared, 2) + 1, ((const uint8_t[]){0x03, 0x23}), 2);

#define TWO_PALETTES "{'file': 'a.png', 'as': 'palette'}, {'file': 'c.png', 'as': 'palette'}, "
    g_autofree uint8_t *pixels = make_runs(1, 1000, 16);
    write_direct_png(box, "c.png", pixels, 1000, 1, PNG_FORMAT_RGB);
    g_autoptr(Catalog) named =
        read_catalog(box, TWO_PALETTES "{'file': 'b.png', 'literal': true, 'palette': 'a'}");
    assert_memory_equal(data_of(named, 3), data_of(shared, 2), 3);
    assert_refused(build(box, TWO_PALETTES "'b.png'"), "there are 2 palettes");
    assert_refused(build(box, TWO_PALETTES "{'file': 'b.png', 'palette': 'd'}"), "the name D");
    assert_refused(build(box, "{'file': 'c.png', 'bits': 3}"), "tell 16 apart, and a 3-bit");
    write_png(box, "few.png", pixels, 1, 1, 16, -1);
    assert_refused(build(box, "{'file': 'few.png', 'palette': 'a'}"), "keeps its pens");
    write_png(box, "few.png", (const uint8_t[]){0}, 1, 1, 6, -1);
    assert_refused(build(box, "{'file': 'few.png', 'as': 'palette'}, 'a.png'"),
                   "a.png: the palette FEW has no pen from 1 to 15 for the colour #6A7");
}

static void a_grey_png_of_16_bits_is_taken(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 3, .height = 1, .format = PNG_FORMAT_LINEAR_Y};
    assert_true(png_image_write_to_file(&image, sandbox_path(box, "grey.png"), 0,
                                        (const uint16_t[]){0xFFFF, 0x4444, 0xFFF0}, 0, NULL));
    g_autoptr(Catalog) catalog = read_catalog(box, "{'file': 'grey.png', 'as': 'palette'}");
    assert_memory_equal(data_of(catalog, 1), ((const uint8_t[]){0, 0x0F, 0x04, 0}), 4);
    assert_memory_equal(data_of(catalog, 1) + 16, ((const uint8_t[]){0, 0xFF, 0x44, 0}), 4);
}

static void assets_are_numbered_and_described(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree uint8_t *pixels = make_runs(1, (size_t)8 * 6, 4);
    write_png(box, "sheet.png", pixels, 8, 6, 4, -1);
    sandbox_write(box, "my levels/Café 1.txt", "\1\2\3");
    sandbox_write(
        box, "game.s",
        ".include \"asset_ids.inc\"\n"
        ".assert ASSET_SHEET = 1 && ASSET_SHEET_SETS = 3 && ASSET_SHEET_FRAMES = 2, error\n"
        ".assert ASSET_CAFE_1 = 4 && QP_LAST_ASSET = 4 && ASSET_CAFE_1_SIZE = 3, error\n"
        ".assert ASSET_CAFE_1_CHECKSUM = $0A06 && ASSET_SHEET_BPP = $40, error\n"
        ".export _main\n_main: .word ASSET_SHEET_SIZE\n.assert * - _main = 6, error\n");
    expect_status(build(box, "{'file': 'sheet.png', 'tile': [4, 2], 'split': 2, 'bits': 2},"
                             "'my levels\\\\Café 1.txt'"),
                  0);
}

static void only_what_shrinks_is_compressed(void **state) {
    (void)state;
    enum { FIRST_FLAG = 64 + 0xCB + 8 + 3 };
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *same = g_strnfill(5000, 'a');
    sandbox_write(box, "same", same);
    write_noise(box, "noise", 5000);
    expect_status(build(box, "'same', 'noise'"), 0);
    size_t size = 0, size_again = 0;
    const char *cart = sandbox_read(box, "game.lnx", &size);
    assert_int_equal(cart[FIRST_FLAG], 'Z');
    assert_int_equal(cart[FIRST_FLAG + 8], 0);
    assert_in_range(size, 5000, 9999);
    assert_memory_equal(cart + size - 5000, sandbox_read(box, "noise", NULL), 5000);

    expect_status(qprof(box, "build", "game.json", "-o", "again.lnx"), 0);
    assert_memory_equal(sandbox_read(box, "again.lnx", &size_again), cart, size);
    assert_int_equal(size_again, size);
}

static void sprites_pack_no_larger_than_lz4_hc(void **state) {
    (void)state;
    static const char *const profiles[] = {"profiles/decompress.json", "profiles/world.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(profiles); i++) {
        g_autoptr(Options) options = profile_read(profiles[i], NULL);
        g_autoptr(Catalog) catalog = catalog_read(&options->assets, NULL);
        assert_true(catalog->assets->len >= 2);
        for (unsigned n = 0; n < catalog->assets->len; n++) {
            const Asset *asset = catalog->assets->pdata[n];
            if (!asset->matches)
                continue;
            g_autoptr(GByteArray) stream = stream_encode(asset->data, asset->matches, 300, 1024);
            char block[1 << 16];
            int lz4 = LZ4_compress_HC((const char *)asset->data->data, block, (int)asset->data->len,
                                      sizeof block, LZ4HC_CLEVEL_MAX);
            assert_in_range(stream->len, 1, lz4);
        }
    }
}

static void a_transparent_colour_becomes_pen_0(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    write_png(box, "moved.png", (const uint8_t[]){1, 200, 2, 200}, 4, 1, COLOURS, 200);
    write_png(box, "usual.png", (const uint8_t[]){1, 0, 2, 0}, 4, 1, 4, 0);
    write_png(box, "both.png", (const uint8_t[]){1, 0, 2, 3}, 4, 1, 4, 3);
    sandbox_write(box, "game.s",
                  ".include \"asset_ids.inc\"\n.export _main\n_main:\n"
                  ".assert ASSET_MOVED_CHECKSUM = ASSET_USUAL_CHECKSUM, error\n");
    expect_status(build(box, "'moved.png', 'usual.png'"), 0);
    assert_refused(build(box, "'both.png'"), "both.png: colour 3 is transparent");
}

static void a_bad_picture_is_named(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree uint8_t *pixels = make_runs(1, 400000, 16);
    write_png(box, "large.png", pixels, 400, 1000, 16, -1);
    write_png(box, "wide.png", pixels, 4000, 1, 16, -1);
    write_png(box, "gaudy.png", (const uint8_t[]){0, 1, 2, 16}, 2, 2, 17, -1);
    sandbox_write(box, "text.png", "not a picture");
    assert_refused(build(box, "'gaudy.png'"), "gaudy.png: too many colours: the pixel at 1,1");
    assert_refused(build(box, "{'file': 'large.png', 'bits': 3}"), "large.png: too many colours");
    assert_refused(build(box, "'large.png'"),
                   "game.json:2: assets: large.png: is too large for RAM");
    assert_refused(build(box, "'wide.png'"), "wide.png: a line of 4000 pixels");
    assert_refused(build(box, "'text.png'"), "text.png: is not a PNG");
    assert_refused(build(box, "{'file': 'large.png', 'tile': [7, 8]}"), "do not fill");
    assert_refused(build(box, "{'file': 'large.png', 'tile': [8, 8], 'split': 3}"), "sets of 3");
    assert_refused(build(box, "{'file': 'large.png', 'tile': [8, 8], 'split': 1}"), "4095 assets");

    size_t size = 0;
    const char *whole = sandbox_read(box, "wide.png", &size);
    g_autofree uint8_t *png = g_memdup2(whole, size);
    for (size_t at = 9; at < size; at += size / 20) {
        sandbox_write_bytes(box, "cut.png", png, at);
        assert_refused(build(box, "'cut.png'"), "cut.png: is a damaged PNG");
        png[at] ^= 0x10;
        sandbox_write_bytes(box, "cut.png", png, size);
        png[at] ^= 0x10;
        assert_refused(build(box, "'cut.png'"), "cut.png: is a damaged PNG");
    }
    png[16] = png[20] = 0x7F; /* the top bytes of the width and the height */
    uint32_t sum = GUINT32_TO_BE((uint32_t)crc32(0, png + 12, 17));
    memcpy(png + 29, &sum, sizeof sum);
    sandbox_write_bytes(box, "huge.png", png, size);
    assert_refused(build(box, "'huge.png'"), "huge.png: is 2130710432 by 2130706433");
    assert_false(sandbox_has(box, "game.lnx"));
}

static void what_does_not_fit_is_named(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    write_noise(box, "over.bin", 64001);
    write_noise(box, "tight.bin", 63900);
    write_noise(box, "part.bin", 52400);
    assert_refused(build(box, "'over.bin'"), "over.bin: is too large for RAM");
    assert_refused(build(box, "'tight.bin'"), "tight.bin: is too large for RAM");
    assert_refused(build(box, "{'file': 'part.bin', 'address': 20000}"), "part.bin: is too large");
    assert_refused(build(box, "{'file': 'part.bin', 'address': 600}"), "overwrite the program");
    g_autoptr(GString) parts = g_string_new(NULL);
    for (unsigned i = 0; i < 18; i++)
        g_string_append_printf(parts, "{'file': 'part.bin', 'name': 'p%u'}, ", i);
    g_string_append(parts, "{'file': 'part.bin', 'name': 'more'}, 'last.bin'");
    for (size_t size = 52800; size <= 62800; size += 10000) {
        write_noise(box, "last.bin", size);
        assert_refused(build(box, parts->str),
                       "last.bin: does not fit: the cart is full at 1024 KiB");
    }
    assert_refused(build(box, "{'overlay': 'LEVEL'}"), "overlay LEVEL is empty");
    sandbox_write(box, "game.s", ".export _main\n_main: rts\n.segment \"LEVEL\"\n.res 50000\n");
    assert_refused(build(box, "{'overlay': 'LEVEL'}"), "LEVEL: is too large for RAM");
}

static void a_bad_entry_is_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"7", "game.json:2: assets: expected a file"},
        {"{}", "needs \"file\" or \"overlay\""},
        {"'absent.bin'", "absent.bin"},
        {"{'flie': 'a'}", "'file'"},
        {"{'file': 'a', 'file': 'a'}", "given twice"},
        {"{'file': 'a', 'bits': 2}", "bits: does not apply"},
        {"{'file': 'a', 'overlay': 'A'}", "file: does not apply"},
        {"{'file': 'a', 'address': 1.5}", "address: expected a whole number"},
        {"{'file': 'a.png', 'tile': 8}", "tile: expected [WIDTH, HEIGHT]"},
        {"{'file': 'a', 'name': 'a b'}", "name: expected up to 40 letters"},
        {"{'overlay': 'A: file = x'}", "overlay: expected up to 40 letters"},
        {"{'overlay': 'CODE'}", "overlay: cc65 uses that name"},
        {"'a', 'a'", "another asset has the constant ASSET_A"},
        {"'a', {'file': 'a', 'name': 'a_size'}", "ASSET_A_SIZE"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a", "data");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(build(box, cases[i][0]), cases[i][1]);
}

static void a_build_writes_only_its_outputs(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "level.bin", "data");
    expect_status(build(box, "'level.bin'"), 0);
    assert_string_equal(sandbox_shell(box, "echo *").out,
                        "game.dbg game.json game.lbl game.lnx game.map game.s level.bin\n");
    assert_refused(qprof(box, "build", "game.json", "-o", "level.bin"), "level.bin");
    assert_string_equal(sandbox_read(box, "level.bin", NULL), "data");
}

static void a_game_may_bring_its_own_configuration(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_copy(box, "own.cfg", "tests/runtime/programs/directory.cfg");
    write_noise(box, "level.bin", 3000);
    sandbox_write(box, "game.c",
                  "#include <qp_assets.h>\n#include <asset_ids.h>\nchar level[3000];\n"
                  "void main(void) { qp_load_at(ASSET_LEVEL, level);\n"
                  "QP_DEBUG_EXIT = qp_checksum(level, 3000) != ASSET_LEVEL_CHECKSUM; }\n");
    write_profile(box, "game.c", "{'file': 'level.bin', 'compress': true}");
    const cJSON *report = qprof_json(box, "run", "game.json", "-C", "own.cfg");
    assert_string_equal(json_string(report, "run.stop"), "exit");
}

static void the_example_in_the_manual_runs(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_copy(box, "manual", "man/qprof-assets.3");
    const char *examples = strstr(sandbox_read(box, "manual", NULL), ".Sh EXAMPLES");
    g_auto(GStrv) displays =
        g_regex_split_simple("^\\.(?:Bd|Ed).*\n", examples, G_REGEX_MULTILINE, 0);
    assert_true(g_strv_length(displays) >= 5);
    sandbox_write(box, "game.json", displays[1]);
    sandbox_write(box, "game.c", displays[3]);
    g_autofree uint8_t *pixels = make_runs(1, (size_t)48 * 16, 16);
    write_png(box, "hero.png", pixels, 48, 16, 16, 0);
    const cJSON *report = qprof_json(box, "run", "game.json", "--seconds", "1");
    assert_int_equal(json_number(report, "queues.loader.dispatched"), 1);
    assert_true(json_number(report, "functions.qp_draw.calls") > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(suzy_draws_what_the_png_shows),
        cmocka_unit_test(suzy_draws_a_png_that_has_no_palette),
        cmocka_unit_test(pictures_without_a_palette_share_one),
        cmocka_unit_test(a_grey_png_of_16_bits_is_taken),
        cmocka_unit_test(assets_are_numbered_and_described),
        cmocka_unit_test(only_what_shrinks_is_compressed),
        cmocka_unit_test(sprites_pack_no_larger_than_lz4_hc),
        cmocka_unit_test(a_transparent_colour_becomes_pen_0),
        cmocka_unit_test(a_bad_picture_is_named),
        cmocka_unit_test(what_does_not_fit_is_named),
        cmocka_unit_test(a_bad_entry_is_explained),
        cmocka_unit_test(a_build_writes_only_its_outputs),
        cmocka_unit_test(a_game_may_bring_its_own_configuration),
        cmocka_unit_test(the_example_in_the_manual_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
