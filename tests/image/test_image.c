/* Program formats, with the oddities of real files, and text as users save it. */
#include "sim/image/image.h"
#include "sim/nearest.h"
#include "tests/support/command.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    uint8_t data[600 * KIB];
    Image image;
    char message[256];
} Case;

static int set_up(void **state) {
    *state = g_new0(Case, 1);
    return 0;
}

static int tear_down(void **state) {
    image_deinit(&((Case *)*state)->image);
    g_free(*state);
    return 0;
}

static bool parse(Case *test, size_t size, ImageHints hints) {
    g_autoptr(GBytes) file = g_bytes_new(test->data, size);
    g_autoptr(GError) error = NULL;
    image_deinit(&test->image);
    bool parsed = image_parse(&test->image, file, "name", &hints, &error);
    g_strlcpy(test->message, error ? error->message : "", sizeof test->message);
    return parsed;
}

static void assert_rejected(Case *test, size_t size, const char *cause) {
    assert_false(parse(test, size, (ImageHints){0}));
    assert_contains(test->message, "name: ");
    assert_contains(test->message, cause);
}

static void make_lnx(Case *test) {
    memcpy(test->data, "LYNX\0\4\0\1\1", 10);
    test->data[LNX_HEADER_SIZE] = 0xFF;
}

static void lnx_may_be_shorter_than_declared(void **state) {
    Case *test = *state;
    make_lnx(test);
    memcpy(test->data + 58, (uint8_t[]){2, 1, 0x41}, 3);
    assert_true(parse(test, 64 + 52, (ImageHints){0}));
    assert_int_equal(test->image.kind, IMAGE_CART);
    assert_int_equal(test->image.body_size, 52);
    assert_int_equal(test->image.page_size[0], 1024);
    assert_int_equal(test->image.page_size[1], 256);
    assert_int_equal(test->image.rotation, 2);
    assert_true(test->image.audin_banks);
    assert_int_equal(test->image.eeprom, 0x41);
}

static void damaged_lnx_is_refused(void **state) {
    Case *test = *state;
    make_lnx(test);
    assert_rejected(test, 0, "empty");
    assert_rejected(test, 30, "truncated");
    assert_rejected(test, 64, "truncated");
    assert_rejected(test, 64 + 51, "truncated");
    assert_false(parse(test, 200, (ImageHints){.has_load = true}));
    test->data[64] = 0x12;
    assert_rejected(test, 200, "no boot loader");
    test->data[5] = 3;
    assert_rejected(test, 200, "768");
}

static void lnx2_banks_are_laid_out_as_in_lnx(void **state) {
    Case *test = *state;
    /* ROM of 2 pages of 512, with 4 of 256 under AUDIN; and a bank 1 of 2 pages of 16. */
    memcpy(test->data, "LNX2\xC5\xCC\xC0\0\1", 10);
    test->data[58] = 2;
    test->data[LNX_EEPROM_OFFSET] = 1;
    uint8_t *banks = test->data + LNX_HEADER_SIZE;
    banks[0] = 0xFF;
    banks[512 + 7] = 1;
    banks[1024 + 3 * 256 + 7] = 2;
    banks[2048 + 7] = 3;
    assert_true(parse(test, LNX_HEADER_SIZE + 2048 + 16, (ImageHints){0}));
    const Image *image = &test->image;
    assert_true(image->audin_banks && image->rotation == 2 && image->eeprom == 1);
    assert_true(image->page_size[0] == 512 && image->page_size[1] == 16);
    const uint8_t *low = image->body, *high = low + 256 * (512 + 16);
    assert_int_equal(low[255 * 512 + 7], 1);
    assert_int_equal(high[7 * 512 + 256 + 7], 2);
    assert_int_equal(low[256 * 512 + 2 * 16 + 7], 3);
    assert_int_equal(high[256 * 512 + 7], 3);
    assert_int_equal(low[256 * 512 + 16], 0xFF);
    test->data[6] = 0x80;
    assert_rejected(test, 4096, "RAM in bank 1");
}

static void directory_shows_truncation(void **state) {
    Case *test = *state;
    make_lnx(test);
    memcpy(test->data + 64 + 0xCB, (uint8_t[]){0, 0xD3, 0, 0x88, 0, 2, 0, 0x10}, 8);
    assert_true(parse(test, 64 + 0xD3 + 0x1000, (ImageHints){0}));
    assert_rejected(test, 64 + 0xD3 + 0x800, "truncated");
}

static void headerless_page_size_follows_file_size(void **state) {
    Case *test = *state;
    const size_t sizes[][2] = {{52, 1024},        {64 * KIB, 256},         {128 * KIB, 512},
                               {256 * KIB, 1024}, {256 * KIB + 258, 1024}, {512 * KIB, 2048}};
    test->data[0] = 0xFF;
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        assert_true(parse(test, sizes[i][0], (ImageHints){0}));
        assert_int_equal(test->image.page_size[0], sizes[i][1]);
    }
    assert_true(parse(test, 52, (ImageHints){.page_size = 512}));
    assert_int_equal(test->image.page_size[0], 512);
}

static void bs93_length_may_be_a_little_off(void **state) {
    Case *test = *state;
    memcpy(test->data, (uint8_t[]){0x80, 8, 0x04, 0, 0x02, 0, 'B', 'S', '9', '3'}, 10);
    assert_true(parse(test, 512 - 32, (ImageHints){0}));
    assert_int_equal(test->image.kind, IMAGE_BS93);
    assert_int_equal(test->image.entry, 0x400);
    assert_int_equal(test->image.body_size, 470);
    assert_true(parse(test, 4096, (ImageHints){0}));
    assert_int_equal(test->image.body_size, 502);
    assert_rejected(test, 256, "truncated");
    test->data[2] = 0xFF;
    assert_rejected(test, 512, "do not fit");
}

static void sim65_header_is_read(void **state) {
    Case *test = *state;
    memcpy(test->data, (uint8_t[]){'s', 'i', 'm', '6', '5', 2, 1, 0x80, 0, 2, 0x10, 2}, 12);
    assert_true(parse(test, 100, (ImageHints){0}));
    assert_int_equal(test->image.model, CPU_65C02);
    assert_int_equal(test->image.c_stack_pointer, 0x80);
    assert_int_equal(test->image.load, 0x200);
    assert_int_equal(test->image.entry, 0x210);
    test->data[5] = 1;
    assert_rejected(test, 100, "version 1");
}

static void raw_entry_defaults_to_reset_vector_or_load(void **state) {
    Case *test = *state;
    memcpy(test->data + 0xFC, (uint8_t[]){0x34, 0xFF}, 2);
    assert_true(parse(test, 256, (ImageHints){.has_load = true, .load = 0xFF00}));
    assert_int_equal(test->image.entry, 0xFF34);
    assert_true(parse(test, 256, (ImageHints){.has_load = true, .load = 0x300}));
    assert_int_equal(test->image.entry, 0x300);
    assert_false(parse(test, 257, (ImageHints){.has_load = true, .load = 0xFF00}));
    assert_false(parse(test, 256, (ImageHints){.bare = true}));
    assert_contains(test->message, "--load");
}

static void other_files_get_advice(void **state) {
    Case *test = *state;
    assert_rejected(test, 1000, "--load");
    memcpy(test->data, "Uzna", 5);
    assert_rejected(test, 1000, "link it first");
    memcpy(test->data, "PK\3\4", 5);
    assert_rejected(test, 1000, "unpack");
}

static void text_reads_the_same_however_saved(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *const paths[] = {
        sandbox_write(box, "crlf", "a\r\né\r\n"),
        sandbox_write(box, "cr", "a\ré\r"),
        sandbox_write(box, "très bom", "\357\273\277a\né\n"),
        sandbox_write_bytes(box, "utf16", "\377\376a\0\r\0\n\0\351\0\r\0\n\0", 14),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *text = text_read(paths[i], KIB, NULL);
        assert_string_equal(text, "a\né\n");
    }
}

static void only_regular_text_within_the_limit_is_read(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    assert_int_equal(mkfifo(sandbox_path(box, "fifo"), 0600), 0);
    assert_int_equal(truncate(sandbox_write(box, "huge", ""), 1LL << 34), 0);
    sandbox_write_bytes(box, "binary", "a\0b", 3);
    const char *const cases[][2] = {{"fifo", "pipe"},         {"/dev/zero", "device"},
                                    {"huge", "1 KiB"},        {".", "folder"},
                                    {"binary", "not a text"}, {"gone", "No such"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(text_read(sandbox_path(box, cases[i][0]), KIB, &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void nearest_word_is_suggested_only_if_close(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {{"frmaes", "'frames'"},
                                    {"SECONDS", "'seconds'"},
                                    {"sed", "'seed'"},
                                    {"sched", "'scheduler'"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Nearest nearest = {.word = cases[i][0]};
        for (const char **word = (const char *[]){"seconds", "frames", "seed", "scheduler", NULL};
             *word; word++)
            nearest_consider(&nearest, *word);
        assert_contains(nearest_hint(&nearest), cases[i][1]);
    }
    Nearest nearest = {.word = "colour"};
    nearest_consider(&nearest, "frames");
    assert_string_equal(nearest_hint(&nearest), "");
}

#define WITH_CASE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CASE(lnx_may_be_shorter_than_declared),
        WITH_CASE(damaged_lnx_is_refused),
        WITH_CASE(lnx2_banks_are_laid_out_as_in_lnx),
        WITH_CASE(directory_shows_truncation),
        WITH_CASE(headerless_page_size_follows_file_size),
        WITH_CASE(bs93_length_may_be_a_little_off),
        WITH_CASE(sim65_header_is_read),
        WITH_CASE(raw_entry_defaults_to_reset_vector_or_load),
        WITH_CASE(other_files_get_advice),
        cmocka_unit_test(text_reads_the_same_however_saved),
        cmocka_unit_test(only_regular_text_within_the_limit_is_read),
        cmocka_unit_test(nearest_word_is_suggested_only_if_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
