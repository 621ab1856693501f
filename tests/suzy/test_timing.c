/* Drawing times against those that Ignacio Sanchez measured on consoles for drhelius/lynx-tests. */
#include "tests/suzy/easel.h"

/* The published times include the CPU's starting Suzy and stopping the clock, and hold to 16 us. */
enum { CPU_MICROSECONDS = 17, TOLERANCE = 16, ALL_ROWS = 102 << 8 };

static void assert_microseconds(uint64_t ticks, int measured) {
    g_debug("%d us on a console, %.1f here", measured, (double)ticks / 16 + CPU_MICROSECONDS);
    assert_in_range(ticks / 16 + CPU_MICROSECONDS, measured - TOLERANCE, measured + TOLERANCE);
}

static void put_literal_line(Easel *easel, int bytes) {
    easel->memory[DATA] = (uint8_t)(bytes + 1);
    memset(easel->memory + DATA + 1, 0x11, bytes);
}

static void put_bits(Easel *easel, int *bit, unsigned value, int count) {
    for (int i = count - 1; i >= 0; i--, ++*bit)
        easel->memory[DATA + 1 + *bit / 8] |= (value >> i & 1) << (7 - *bit % 8);
}

/* A packet of 16 pixels for each hex digit, and a header to end the line. */
static void put_packed_line(Easel *easel, const char *pens, bool literal) {
    int bit = 0;
    for (; *pens; pens++) {
        put_bits(easel, &bit, literal ? 0x1F : 0x0F, 5);
        for (int i = 0; i < (literal ? 16 : 1); i++)
            put_bits(easel, &bit, g_ascii_xdigit_value(*pens), 4);
    }
    easel->memory[DATA] = (uint8_t)(1 + (bit + 5 + 7) / 8);
}

static void literal_lines(void **state G_GNUC_UNUSED) {
    static const struct {
        int control0, bytes, x, y, width, height, measured;
    } cases[] = {
        {BPP1, 21, 0, 0, 0x100, ALL_ROWS, 2529},  {BPP2, 41, 0, 0, 0x100, ALL_ROWS, 2586},
        {BPP3, 61, 0, 0, 0x100, ALL_ROWS, 2760},  {BPP4, 81, 0, 0, 0x100, ALL_ROWS, 3081},
        {BPP1, 21, 0, 0, 0x20, ALL_ROWS, 2587},   {BPP4, 81, 0, 0, 0x20, ALL_ROWS, 2538},
        {BPP4, 1, 0, 0, 0x800, ALL_ROWS, 590},    {BPP4, 1, 0, 0, 0x4000, ALL_ROWS, 1300},
        {BPP1, 3, 0, 0, 0x100, ALL_ROWS, 803},    {BPP1, 3, 1, 0, 0x100, ALL_ROWS, 764},
        {BPP4, 12, 1, 0, 0x100, ALL_ROWS, 784},   {BPP1, 21, 159, 0, 0x100, ALL_ROWS, 473},
        {BPP1, 21, 160, 0, 0x100, ALL_ROWS, 319}, {BPP1 | HFLIP, 21, 0, 0, 0x100, ALL_ROWS, 473},
        {BPP1, 3, 0, 101, 0x100, 0x400, 32},      {BPP4, 1, 72, 47, 0x1000, 0x800, 75},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Easel) easel = easel_new();
        put_literal_line(easel, cases[i].bytes);
        Sprite sprite = {BACKNONCOLL | cases[i].control0,
                         LITERAL | SIZED,
                         .x = cases[i].x,
                         .y = cases[i].y,
                         .width = cases[i].width,
                         .height = cases[i].height};
        assert_microseconds(draw(easel, sprite), cases[i].measured);
    }
}

static void packed_lines_of_each_type(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *pens;
        int type, literal, measured;
    } cases[] = {
        {"11", BACKNONCOLL, false, 930},   {"1111", BACKNONCOLL, false, 1391},
        {"1111", BACKNONCOLL, true, 1507}, {"EEEE", BACKGROUND, false, 1602},
        {"FFFF", XOR, false, 2450},        {"0EF1", BACKGROUND, false, 1603},
        {"0EF1", BSHADOW, false, 1797},    {"0EF1", BOUNDARY, false, 1906},
        {"0EF1", NORMAL, false, 1906},     {"0EF1", NONCOLL, false, 1391},
        {"0EF1", XOR, false, 2121},        {"0EF1", SHADOW, false, 1796},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Easel) easel = easel_new();
        put_packed_line(easel, cases[i].pens, cases[i].literal);
        Sprite sprite = {BPP4 | cases[i].type, SIZED, .width = 0x100, .height = ALL_ROWS};
        assert_microseconds(draw(easel, sprite), cases[i].measured);
    }
}

/* Scaling a line down saves nothing once the unpacker is the slowest stage. */
static void ticks_for_each_further_row(void **state G_GNUC_UNUSED) {
    static const struct {
        int bytes, width;
        double measured;
    } cases[] = {
        {81, 0x20, 394.6}, {81, 0x40, 393.7},  {81, 0x60, 395.6},  {81, 0x80, 393.8},
        {81, 0xC0, 429.6}, {81, 0xE0, 455.1},  {1, 0x100, 76.8},   {1, 0x400, 80.0},
        {1, 0x800, 88.9},  {1, 0x1000, 104.7}, {1, 0x2000, 136.4}, {1, 0x4000, 200.4},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Easel) easel = easel_new();
        put_literal_line(easel, cases[i].bytes);
        Sprite sprite = {BPP4 | BACKNONCOLL, LITERAL | SIZED, .width = cases[i].width,
                         .height = ALL_ROWS};
        uint64_t all = draw(easel, sprite);
        sprite.height = 0x100;
        double ticks = (double)(all - draw(easel, sprite)) / 101;
        g_debug("%.1f ticks on a console, %.1f here", cases[i].measured, ticks);
        assert_float_equal(ticks, cases[i].measured, 2.5);
    }
}

static void stretch_and_tilt(void **state G_GNUC_UNUSED) {
    static const struct {
        int reload, width, stretch, tilt, measured;
    } cases[] = {
        {STRETCHED, 0x800, 0x80, 0, 73},   {STRETCHED, 0xF00, -0x100, 0, 75},
        {TILTED, 0x800, 0, 0x80, 83},      {TILTED, 0x800, 0, -0x100, 82},
        {TILTED, 0x800, 0x100, 0x100, 84},
    };
    g_autoptr(Easel) easel = easel_new();
    put_literal_line(easel, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Sprite sprite = {
            BPP4 | BACKNONCOLL,      LITERAL | cases[i].reload, .x = 72,
            .width = cases[i].width, .height = 0x800,           .stretch = cases[i].stretch,
            .tilt = cases[i].tilt};
        assert_microseconds(draw(easel, sprite), cases[i].measured);
    }
}

static void linked_blocks(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    put_packed_line(easel, "1111", false);
    for (int i = 0; i < 4; i++)
        put_sprite(easel, BLOCK + 0x40 * i,
                   (Sprite){BPP4 | BACKNONCOLL, SIZED, .next = i ? BLOCK + 0x40 * (i - 1) : 0,
                            .data = DATA, .width = 0x100, .height = 0x100});
    start(easel, BLOCK + 0x40, GO);
    assert_microseconds(finish(easel), 55);
    start(easel, BLOCK + 0xC0, GO);
    assert_microseconds(finish(easel), 92);
}

static void video_bursts_are_partly_hidden(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    put_literal_line(easel, 1);
    put_sprite(easel, BLOCK,
               (Sprite){BPP4 | BACKNONCOLL, LITERAL | SIZED, .data = DATA, .width = 24 << 8,
                        .height = ALL_ROWS});
    start(easel, BLOCK, GO);
    easel->display = true;
    assert_microseconds(finish(easel), 834);
}

/* Draws at the start of a line, where the display leaves the bus alone for 619 ticks. */
static uint64_t draw_undisturbed(Easel *easel, Sprite sprite) {
    easel->display = true;
    easel->ticks = easel->now = 0;
    return draw(easel, sprite);
}

/* From the write that puts the CPU to sleep until its next fetch, on a console's bus: 70 ticks to
 * the first row, the rows, 4 more for each line, and 18 to the end. */
static void rows_seen_on_the_bus(void **state G_GNUC_UNUSED) {
    static const struct {
        int bytes, x, ticks;
    } lines[] = {{1, 117, 84}, {4, 117, 132}, {2, 18, 104}, {9, 9, 212}};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(Easel) easel = easel_new();
        put_literal_line(easel, lines[i].bytes);
        Sprite text = {BPP1 | NONCOLL, LITERAL | SIZED, .x = lines[i].x, .width = 0x100,
                       .height = 0x100};
        memset(easel->memory + DATA + 1, 0, lines[i].bytes);
        assert_int_equal(draw_undisturbed(easel, text), 70 + lines[i].ticks + 4 + 18);
    }
}

/* A filled row takes 394 ticks, and writes 4 bytes every 16 from its tick 66. What a burst adds
 * depends on where in the row it is requested. */
static void bursts_seen_on_the_bus(void **state G_GNUC_UNUSED) {
    static const struct {
        int request, delay;
    } bursts[] = {
        {6, 12},           {16, 22},           {66 + 32 - 4, 20},      {66 + 32 + 4, 20},
        {66 + 32 + 8, 22}, {66 + 32 + 10, 24}, {66 + 18 * 16 + 2, 28}, {66 + 19 * 16, 16}};
    for (size_t i = 0; i < G_N_ELEMENTS(bursts); i++) {
        g_autoptr(Easel) easel = easel_new();
        PUT_DATA(easel, "\3\x84\0");
        put_sprite(
            easel, BLOCK,
            (Sprite){BPP1 | BACKNONCOLL, SIZED, .data = DATA, .width = 160 << 8, .height = 0x100});
        start(easel, BLOCK, GO);
        StallTable table;
        stall_table_init(&table, 1000);
        stall_table_clear(&table);
        stall_table_add(&table, 70 + bursts[i].request, 28);
        stall_table_fill(&table, 1000);
        BusWindow window = {&table, 0, 700};
        assert_int_equal(window_length(window, suzy_draw(easel->suzy, window, 0)),
                         70 + 394 + 4 + 18 + bursts[i].delay);
        stall_table_deinit(&table);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literal_lines),
        cmocka_unit_test(packed_lines_of_each_type),
        cmocka_unit_test(ticks_for_each_further_row),
        cmocka_unit_test(stretch_and_tilt),
        cmocka_unit_test(linked_blocks),
        cmocka_unit_test(video_bursts_are_partly_hidden),
        cmocka_unit_test(rows_seen_on_the_bus),
        cmocka_unit_test(bursts_seen_on_the_bus),
    };
    return cmocka_run_group_tests_name("suzy/timing", tests, NULL, NULL);
}
