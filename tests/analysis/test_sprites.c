/* Suzy's profile, of a program whose draws and pixels can be counted. */
#include "tests/support/known.h"

#include <math.h>
#include <png.h>

enum { PICTURES = 20, SCREEN = 160 * 102, DOT = 4 * 3 };

static void check_counts(const cJSON *report) {
    assert_figure(report, "sprites.0.pixels", PICTURES * SCREEN);
    assert_figure(report, "sprites.sky.draws", PICTURES);
    assert_figure(report, "sprites.sky.repeats", 0);
    assert_figure(report, "sprites.dot.draws", 3 * PICTURES);
    assert_figure(report, "sprites.dot.pixels", 3 * PICTURES * DOT);
    assert_figure(report, "sprites.dot.repeats", PICTURES);
    assert_figure(report, "sprites.far.off_screen", PICTURES);
    assert_figure(report, "sprites.far.pixels", 0);
    assert_figure(report, "sprites.unused.skips", PICTURES);
    assert_figure(report, "sprites.unused.draws", 0);
    assert_figure(report, "functions.draw.suzy_ticks", json_number(report, "bus.suzy"));
    assert_figure(report, "pictures.pixels.min", SCREEN + 3 * DOT);
    assert_figure(report, "pictures.pixels.max", SCREEN + 3 * DOT);

    /* The dots cover six columns of the sky. The middle two lie under all three. */
    assert_figure(report, "pictures.overdraw.pixels", SCREEN + 3 * DOT);
    assert_figure(report, "pictures.overdraw.covered_pixels", 3 * DOT);
    assert_figure(report, "pictures.overdraw.most_writes", 4);
    assert_figure(report, "sprites.sky.covered_pixels", 6 * 3);
    assert_figure(report, "sprites.dot.covered_pixels", 3 * DOT - 6 * 3);
}

static void draws_pixels_and_waste_are_counted(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    check_counts(known_lynx(box, "sprites", "--from-picture", "3", "--pictures", "20"));
    check_counts(known_lynx(box, "sprites", "-DIRQS=1", "--from-picture", "3", "--pictures", "20"));
}

/* Every known report is checked to balance, and these start and end inside any block. */
static void the_books_balance_wherever_the_run_is_cut(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 12; round++) {
        g_autofree char *frame = g_strdup_printf("%d", g_rand_int_range(random, 1, 30));
        g_autofree char *seconds = g_strdup_printf("0.%04d", g_rand_int_range(random, 60, 900));
        const cJSON *report = known_lynx(box, "sprites", round % 2 ? "-DIRQS=1" : "-DPLAIN=1",
                                         "--from-frame", frame, "--seconds", seconds);
        assert_true(json_number(report, "sprites.sky.ticks") > 0);
        assert_true(!json_find(report, "sprites.other") ||
                    json_number(report, "sprites.other.ticks") < 41000);
    }
}

static const char two_lines[] =
    "#include <6502.h>\n#include <lynx.h>\n#include <tgi.h>\n"
    "unsigned char data[] = {2, 0x10, 0};\n"
    "SCB_REHV_PAL boxes[2] = {{0xC1, 0x90, 0, 0, data, 0, 0, 0x5000, 0x6600, {1}},\n"
    "                         {0xC1, 0x90, 0, 0, data, 40, 0, 0x5000, 0x6600, {2}}};\n"
    "void main(void) {\n"
    "    tgi_install(tgi_static_stddrv); tgi_init(); CLI();\n"
    "    for (;;) {\n"
    "        while (tgi_busy()) ;\n"
    "        tgi_sprite(boxes); tgi_sprite(boxes); tgi_sprite(boxes + 1);\n"
    "        tgi_sprite(boxes);\n"
    "        tgi_updatedisplay();\n"
    "    }\n"
    "}\n";

static void a_c_program_is_told_its_lines_and_shown_a_map(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "boxes.c", two_lines);
    Outcome run = expect_status(qprof(box, "run", "boxes.c", "--from-picture", "3", "--pictures",
                                      "10", "-f", "text", "-o", "boxes.json", "-o", "overdraw.png"),
                                0);
    assert_contains(run.out, "_boxes (2 blocks)");
    assert_contains(run.out, "50% repeated");
    assert_contains(run.out, "62.5% of the pixels");
    assert_contains(run.out, "Repeated 20 draws, about 50% of Suzy's time");
    assert_contains(run.out, "_main  Suzy\n");
    const cJSON *report = sandbox_json(box, sandbox_read(box, "boxes.json", NULL));
    assert_figure(report, "sprites._boxes.line", 11);
    assert_figure(report, "sprites._boxes.lines.0.draws", 20);
    assert_figure(report, "sprites._boxes.lines.1.line", 12);
    assert_figure(report, "sprites._boxes.lines.1.draws", 10);

    /* The four quarters were written 3, 4, 1 and 0 times, and have those colours of the key. */
    static const unsigned writes[] = {3, 4, 1, 0};
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, sandbox_path(box, "overdraw.png")));
    image.format = PNG_FORMAT_RGBA;
    g_autofree uint32_t *pixels = g_malloc(PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    const uint32_t *middle = pixels + 200 * image.width,
                   *key = pixels + (image.height - 8) * image.width;
    for (unsigned quarter = 0; quarter < 4; quarter++)
        for (unsigned heat = 0; heat < 7; heat++)
            assert_int_equal(middle[80 + 160 * quarter] == key[8 + 40 * heat],
                             heat == writes[quarter]);
}

static void a_comparison_blames_the_sprite(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(GString) more = g_string_new(two_lines);
    g_string_replace(more, "tgi_sprite(boxes + 1);",
                     "{ char i; for (i = 0; i < 13; ++i) tgi_sprite(boxes + 1); }", 1);
    sandbox_write(box, "old.c", two_lines);
    sandbox_write(box, "new.c", more->str);
    Outcome outcome = expect_status(qprof(box, "compare", "old.c", "new.c", "--from-picture", "3",
                                          "--pictures", "10", "-o", "result.json"),
                                    1);
    assert_contains(outcome.out, "100.0% late, from 0%");
    assert_contains(outcome.err, "ms for _boxes (new.c:11)");
    assert_null(strstr(outcome.out, "pictures.late"));

    /* Sixteen draws of one size, where there were four. */
    const cJSON *result = sandbox_json(box, sandbox_read(box, "result.json", NULL));
    double ratio = json_number(result, "sprites.0.new") / json_number(result, "sprites.0.old");
    assert_true(fabs(ratio - 4) < 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_pixels_and_waste_are_counted),
        cmocka_unit_test(the_books_balance_wherever_the_run_is_cut),
        cmocka_unit_test(a_c_program_is_told_its_lines_and_shown_a_map),
        cmocka_unit_test(a_comparison_blames_the_sprite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
