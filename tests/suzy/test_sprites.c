/* The rules of drawing, each with a picture worked out by hand. */
#include "tests/suzy/easel.h"

/* `picture` is rows of hex digits with a space between them. Its top left corner is at (x, y). */
static void assert_picture(const Easel *easel, unsigned base, int x, int y, const char *picture) {
    g_autofree char *found = g_strdup(picture);
    int width = (int)strcspn(picture, " ") + 1;
    for (int i = 0; picture[i]; i++)
        if (picture[i] != ' ')
            found[i] =
                "0123456789ABCDEF"[get_nibble(easel->memory, base, x + i % width, y + i / width)];
    assert_string_equal(found, picture);
}

static Sprite plain(uint8_t control0, uint8_t control1, int x, int y) {
    return (Sprite){control0, control1 | SIZED, .data = DATA,   .x = x,
                    .y = y,   .width = 0x100,   .height = 0x100};
}

static void a_line_loses_its_last_bit(void **state G_GNUC_UNUSED) {
    static const char *const pictures[] = {"1111111111111110", "33333330", "777770", "FFF0"};
    for (int depth = 0; depth < 4; depth++) {
        g_autoptr(Easel) easel = easel_new();
        PUT_DATA(easel, "\x03\xFF\xFF");
        draw(easel, plain(NONCOLL | depth << 6, LITERAL, 0, 0));
        assert_picture(easel, VIDEO, 0, 0, pictures[depth]);
    }
}

static void packets(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    /* Three of pen 5, then 1 and 2, then the end, then more. Below, a packet that is cut short. */
    PUT_DATA(easel, "\x06\x12\xC4\x48\x1F\xFF\x03\xF9\x9F");
    draw(easel, plain(NONCOLL | BPP4, 0, 0, 0));
    assert_picture(easel, VIDEO, 0, 0, "555120 330000");
}

static void types(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *video, *collisions;
        unsigned depository;
    } expected[] = {
        [BACKGROUND] = {"0EF1", "2822", 0x55}, [BACKNONCOLL] = {"0EF1", "9876", 0x55},
        [BSHADOW] = {"3E31", "9822", 7},       [BOUNDARY] = {"3E31", "9222", 8},
        [NORMAL] = {"3EF1", "9222", 8},        [NONCOLL] = {"3EF1", "9876", 0x55},
        [XOR] = {"3DC2", "9822", 7},           [SHADOW] = {"3EF1", "9822", 7},
    };
    /* The second and third passes turn collisions off, in the block and then in SPRSYS. */
    for (int i = 0; i < 3 * 8; i++) {
        g_autoptr(Easel) easel = easel_new();
        int type = i % 8;
        int pass = i / 8;
        memset(easel->memory + VIDEO, 0x33, 2);
        easel->memory[COLLISIONS] = 0x98;
        easel->memory[COLLISIONS + 1] = 0x76;
        easel->memory[BLOCK + DEPOSITORY] = 0x55;
        PUT_DATA(easel, "\x03\x1B\x00");
        Sprite sprite = plain(type | BPP2, LITERAL, 156, 0);
        sprite.palette = "\x0E\xF1\0\0\0\0\0\0";
        sprite.collision = pass == 1 ? 2 | NO_COLLIDE : 2;
        suzy_write(easel->suzy, SPRSYS, pass == 2 ? NO_COLLIDE : 0, 0);
        set_word(easel->suzy, VIDBAS, VIDEO - 78);
        set_word(easel->suzy, COLLBAS, COLLISIONS - 78);
        draw(easel, sprite);
        assert_picture(easel, VIDEO, 0, 0, expected[type].video);
        assert_picture(easel, COLLISIONS, 0, 0, pass ? "9876" : expected[type].collisions);
        assert_int_equal(easel->memory[BLOCK + DEPOSITORY],
                         pass ? 0x55 : expected[type].depository);
    }
}

static void quadrants_and_flips(void **state G_GNUC_UNUSED) {
    static const struct {
        uint8_t flips, first;
        const char *picture;
    } cases[] = {
        {0, 0, "320 410 000"},    {0, UP, "000 210 340"},    {0, UP | LEFT, "000 014 023"},
        {0, LEFT, "043 012 000"}, {HFLIP, 0, "023 014 000"}, {VFLIP, 0, "000 410 320"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Easel) easel = easel_new();
        PUT_DATA(easel, "\x02\x10\x01\x02\x20\x01\x02\x30\x01\x02\x40");
        draw(easel, plain(NONCOLL | BPP4 | cases[i].flips, LITERAL | cases[i].first, 10, 10));
        assert_picture(easel, VIDEO, 9, 9, cases[i].picture);
    }
}

static void size_offsets_follow_the_direction_before_flipping(void **state G_GNUC_UNUSED) {
    static const struct {
        uint8_t flips, first;
        const char *picture;
    } cases[] = {{0, 0, "00130"}, {HFLIP, 0, "03100"}, {0, LEFT, "00200"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Easel) easel = easel_new();
        PUT_DATA(easel, "\x03\x12\x30");
        set_word(easel->suzy, HSIZOFF, 0x80);
        Sprite sprite = plain(NONCOLL | BPP4 | cases[i].flips, LITERAL | cases[i].first, 2, 0);
        sprite.width = 0x80;
        draw(easel, sprite);
        assert_picture(easel, VIDEO, 0, 0, cases[i].picture);
    }
}

static void stretch_and_tilt_go_on_off_the_screen(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    PUT_DATA(easel, "\x02\x70");
    Sprite sprite = plain(NONCOLL | BPP4, LITERAL | TILTED, 0, -1);
    sprite.height = 0x400;
    sprite.stretch = 0x100;
    sprite.tilt = 0x80;
    draw(easel, sprite);
    assert_picture(easel, VIDEO, 0, 0, "770000 077700 077770 000000");

    /* A block that reloads nothing keeps the stretched size, but does not stretch or tilt. */
    draw(easel, (Sprite){NONCOLL | BPP4, LITERAL | KEEP_PALETTE, .y = 10});
    assert_picture(easel, VIDEO, 0, 12, "777770 777770 000000");
}

static void vertical_stretch_waits_for_the_next_line(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    PUT_DATA(easel, "\x02\x10\x02\x20");
    suzy_write(easel->suzy, SPRSYS, VSTRETCH, 0);
    Sprite sprite = plain(NONCOLL | BPP4, LITERAL, 0, 0);
    sprite.control1 = LITERAL | STRETCHED;
    sprite.stretch = 0x100;
    draw(easel, sprite);
    assert_picture(easel, VIDEO, 0, 0, "1000 2200 2220 0000");
}

static void the_window_clips(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    PUT_DATA(easel, "\x02\x90");
    set_word(easel->suzy, HOFF, 1000);
    set_word(easel->suzy, VOFF, 2000);
    Sprite sprite = plain(BACKNONCOLL | BPP4, LITERAL, 990, 1990);
    sprite.width = sprite.height = 0xF000;
    draw(easel, sprite);
    for (int i = -160; i < 8160 + 160; i++)
        assert_int_equal(easel->memory[VIDEO + i], i >= 0 && i < 8160 ? 0x99 : 0);
}

static void everon_marks_a_sprite_that_missed_the_screen(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    PUT_DATA(easel, "\x02\x00");
    easel->memory[BLOCK + DEPOSITORY] = 3;
    for (int x = -1; x <= 0; x++) {
        put_sprite(easel, BLOCK, plain(NONCOLL | BPP4, LITERAL, x, 0));
        start(easel, BLOCK, GO | EVERON);
        finish(easel);
        assert_int_equal(easel->memory[BLOCK + DEPOSITORY], x < 0 ? 0x83 : 3);
    }
}

static void a_palette_at_fa_loses_four_pens(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    PUT_DATA(easel, "\x03\xBC\xF0");
    Sprite sprite = plain(NONCOLL | BPP4, LITERAL, 0, 0);
    draw(easel, sprite);
    sprite.palette = "\x11\x11\x11\x11\x11\x11\x11\x11";
    put_sprite(easel, 0x10FA - 15, sprite);
    start(easel, 0x10FA - 15, GO);
    finish(easel);
    assert_picture(easel, VIDEO, 0, 0, "1CF0");
}

/* Three pixels in a row, the second skipped. The last link has only a low byte. */
static void start_list(Easel *easel) {
    PUT_DATA(easel, "\x02\x10");
    for (int i = 0; i < 3; i++) {
        Sprite sprite = plain(NONCOLL | BPP4, i == 1 ? LITERAL | SKIP : LITERAL, i, 0);
        sprite.next = i == 2 ? 0x00FF : BLOCK + 0x40 * (i + 1);
        put_sprite(easel, BLOCK + 0x40 * i, sprite);
    }
    start(easel, BLOCK, GO);
}

static void a_list_stops_on_request_and_goes_on(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    start_list(easel);
    assert_int_equal(give(easel, 10), 10);
    suzy_write(easel->suzy, SPRSYS, STOP, 0);
    finish(easel);
    assert_picture(easel, VIDEO, 0, 0, "100");
    suzy_write(easel->suzy, SPRGO, GO, 0);
    finish(easel);
    assert_picture(easel, VIDEO, 0, 0, "101");
}

static void each_block_is_reported(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    PUT_DATA(easel, "\x04\x10\x23\x00");
    for (int i = 0; i < 3; i++) {
        Sprite sprite =
            plain(NONCOLL | BPP4, i == 1 ? LITERAL | SKIP : LITERAL, i == 2 ? 160 : 0, 0);
        sprite.height = 0x200;
        sprite.next = i < 2 ? BLOCK + 0x40 * (i + 1) : 0;
        put_sprite(easel, BLOCK + 0x40 * i, sprite);
    }
    start(easel, BLOCK, GO);
    uint64_t ticks = give(easel, 10000);
    const DrawnBlock *blocks = (const DrawnBlock *)easel->blocks->data;
    assert_int_equal(easel->blocks->len, 3);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(blocks[i].address, BLOCK + 0x40 * i);
        assert_int_equal(blocks[i].pixels, i == 0 ? 6 : 0);
        assert_int_equal(blocks[i].skipped, i == 1);
        assert_int_equal(blocks[i].off_screen, i == 2);
        ticks -= blocks[i].ticks;
    }
    assert_int_equal(ticks, 0);
}

static void a_list_waits_for_the_bus(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    suzy_write(easel->suzy, SUZYBUSEN, 0, 0);
    start_list(easel);
    assert_int_equal(finish(easel), 0);
    assert_int_equal(suzy_read(easel->suzy, SPRSYS, 0), 1);
    suzy_write(easel->suzy, SUZYBUSEN, 1, 0);
    finish(easel);
    assert_int_equal(suzy_read(easel->suzy, SPRSYS, 0), 0);
    assert_picture(easel, VIDEO, 0, 0, "101");
}

static void a_paused_sprite_sees_what_the_cpu_changed(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    PUT_DATA(easel, "\x02\x10");
    Sprite sprite = plain(NONCOLL | BPP4, LITERAL, 0, 0);
    sprite.height = 0x300;
    put_sprite(easel, BLOCK, sprite);
    start(easel, BLOCK, GO);
    give(easel, 100);
    assert_picture(easel, VIDEO, 0, 0, "1 0 0");
    easel->memory[DATA + 1] = 0x20;
    finish(easel);
    assert_picture(easel, VIDEO, 0, 0, "1 2 2");
}

static void endless_work_keeps_to_its_time(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    /* Skipped blocks in a ring, then nothing but quadrants, then nothing but lines. */
    static const uint8_t fills[] = {4, 1, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(fills); i++) {
        memset(easel->memory, fills[i], sizeof easel->memory);
        suzy_write(easel->suzy, SPRGO, 0, 0);
        start(easel, BLOCK, GO);
        assert_int_equal(give(easel, 1000000), 1000000);
        assert_true(suzy_wants_bus(easel->suzy));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_loses_its_last_bit),
        cmocka_unit_test(packets),
        cmocka_unit_test(types),
        cmocka_unit_test(quadrants_and_flips),
        cmocka_unit_test(size_offsets_follow_the_direction_before_flipping),
        cmocka_unit_test(stretch_and_tilt_go_on_off_the_screen),
        cmocka_unit_test(vertical_stretch_waits_for_the_next_line),
        cmocka_unit_test(the_window_clips),
        cmocka_unit_test(everon_marks_a_sprite_that_missed_the_screen),
        cmocka_unit_test(a_palette_at_fa_loses_four_pens),
        cmocka_unit_test(a_list_stops_on_request_and_goes_on),
        cmocka_unit_test(each_block_is_reported),
        cmocka_unit_test(a_list_waits_for_the_bus),
        cmocka_unit_test(a_paused_sprite_sees_what_the_cpu_changed),
        cmocka_unit_test(endless_work_keeps_to_its_time),
    };
    return cmocka_run_group_tests_name("suzy/sprites", tests, NULL, NULL);
}
