/* Seeded scenes give the plain engine's memory and time, however they are cut into slices. */
#include "tests/suzy/reference.h"

enum { SCENES = 150, FRAMES = 8, SPRITES = 12, SHAPES = 3, TICK_LIMIT = 150000 };

/* Lines of noise, or of few colours, with a quadrant's end now and then. */
static void put_shape(Easel *easel, GRand *rand, uint16_t address) {
    int longest = g_rand_int_range(rand, 0, 5) ? 12 : 256;
    uint8_t mask = g_rand_boolean(rand) ? 0xFF : (uint8_t)g_rand_int(rand);
    for (int lines = g_rand_int_range(rand, 1, 12); lines > 0; lines--) {
        int length = g_rand_int_range(rand, 1, longest);
        easel->memory[address++] = (uint8_t)length;
        while (--length > 0)
            easel->memory[address++] = g_rand_int(rand) & mask;
    }
    easel->memory[address] = 0;
}

/* Usually one of `usual`, and now and then anything. */
static uint16_t pick(GRand *rand, int usual, int spread) {
    if (g_rand_int_range(rand, 0, 16) == 0)
        return (uint16_t)g_rand_int(rand);
    return (uint16_t)(usual + g_rand_int_range(rand, -spread, spread + 1));
}

static uint16_t pick_size(GRand *rand) {
    static const int usual[][2] = {{0x100, 0}, {0x100, 0}, {0x180, 0x180}, {0x800, 0x900}};
    const int *range = usual[g_rand_int_range(rand, 0, G_N_ELEMENTS(usual))];
    return pick(rand, range[0], range[1]);
}

static Sprite pick_sprite(GRand *rand, uint16_t data) {
    static const char *const palettes[] = {NULL, "\x0E\xF1\x00\xEE\xFF\x20\x0F\xE0",
                                           "\xE3\x0F\x9A\x00\x00\x00\x77\x77"};
    Sprite sprite = {.data = data};
    sprite.control0 = (uint8_t)g_rand_int(rand);
    sprite.control1 = (uint8_t)g_rand_int(rand);
    sprite.control1 &= g_rand_int_range(rand, 0, 8) ? ~SKIP : 0xFF;
    sprite.collision = (uint8_t)pick(rand, 8, 7);
    sprite.x = pick(rand, 80, 110);
    sprite.y = pick(rand, 51, 60);
    sprite.width = pick_size(rand);
    sprite.height = pick_size(rand);
    sprite.stretch = g_rand_boolean(rand) ? 0 : pick(rand, 0, 0x80);
    sprite.tilt = pick(rand, 0, 0x200);
    sprite.palette = palettes[g_rand_int_range(rand, 0, G_N_ELEMENTS(palettes))];
    return sprite;
}

static void set_registers(Easel *easel, Reference *r, GRand *rand) {
    set_word(easel->suzy, HOFF, r->hoff = pick(rand, 0, 4));
    set_word(easel->suzy, VOFF, r->voff = pick(rand, 0, 4));
    set_word(easel->suzy, VIDBAS, r->vidbas = pick(rand, g_rand_boolean(rand) ? VIDEO : 0xF000, 9));
    set_word(easel->suzy, COLLBAS,
             r->collbas =
                 g_rand_int_range(rand, 0, 4) ? pick(rand, COLLISIONS, 0) : r->vidbas + 81);
    set_word(easel->suzy, COLLOFF, r->colloff = pick(rand, DEPOSITORY, 0));
    set_word(easel->suzy, HSIZOFF, r->hsizoff = pick(rand, 0x7F, 0));
    set_word(easel->suzy, VSIZOFF, r->vsizoff = pick(rand, 0x7F, 0));
    r->system = pick(rand, 0, 0) & (VSTRETCH | NO_COLLIDE);
    suzy_write(easel->suzy, SPRSYS, r->system, 0);
    r->everon = g_rand_boolean(rand);
}

static void hear_pixel(void *context, G_GNUC_UNUSED uint16_t block, size_t pixel) {
    assert_in_range(pixel, 0, 102 * 160 - 1);
    ((Reference *)context)->unheard[pixel]--;
}

static void compare(Easel *easel, Reference *r, GRand *rand, uint16_t block) {
    memcpy(r->memory, easel->memory, sizeof r->memory);
    r->next = block;
    r->display = easel->display = g_rand_boolean(rand);
    r->tick = easel->ticks;
    r->pixels = 0;
    memset(r->unheard, 0, sizeof r->unheard);
    bool watched = !g_rand_int_range(rand, 0, 4);
    suzy_watch_pixels(easel->suzy, (PixelWatcher){watched ? hear_pixel : NULL, r});
    g_array_set_size(easel->blocks, 0);
    uint64_t expected = reference_draw(r, TICK_LIMIT);

    suzy_write(easel->suzy, SPRGO, 0, 0);
    start(easel, block, r->everon ? GO | EVERON : GO);
    int longest = 2 << g_rand_int_range(rand, 2, 18);
    uint64_t ticks = 0;
    while (ticks < TICK_LIMIT && suzy_wants_bus(easel->suzy)) {
        uint64_t slice = g_rand_int_range(rand, 0, longest);
        ticks += give(easel, MIN(slice, TICK_LIMIT - ticks));
    }
    assert_int_equal(ticks, expected);
    for (size_t i = 0; watched && i < G_N_ELEMENTS(r->unheard); i++)
        assert_int_equal(r->unheard[i], 0);
    DrawnBlock sum = {0};
    for (unsigned i = 0; i < easel->blocks->len; i++) {
        sum.ticks += g_array_index(easel->blocks, DrawnBlock, i).ticks;
        sum.pixels += g_array_index(easel->blocks, DrawnBlock, i).pixels;
    }
    assert_true(suzy_wants_bus(easel->suzy) || !easel->blocks->len ||
                (sum.ticks == ticks && sum.pixels == r->pixels));
    if (memcmp(easel->memory, r->memory, sizeof r->memory) != 0)
        assert_memory_equal(easel->memory, r->memory, sizeof r->memory);
}

/* Sprites move a little and their data changes a little, so that kept rows are put to the test. */
static void moving_sprites(void **state G_GNUC_UNUSED) {
    static const uint16_t shapes[SHAPES] = {DATA, DATA + 0x1000, 0xFFF0};
    for (unsigned seed = 0; seed < SCENES; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        g_autoptr(Easel) easel = easel_new();
        g_autofree Reference *r = g_new0(Reference, 1);
        set_registers(easel, r, rand);
        for (int i = 0; i < SHAPES; i++)
            put_shape(easel, rand, shapes[i]);
        Sprite sprites[SPRITES];
        for (int i = 0; i < SPRITES; i++) {
            sprites[i] = pick_sprite(rand, shapes[i % SHAPES]);
            sprites[i].next = i + 1 < SPRITES ? BLOCK + 0x2F * (i + 1) : 0;
        }
        for (int frame = 0; frame < FRAMES; frame++) {
            for (int i = 0; i < SPRITES; i++) {
                sprites[i].x += 8 * g_rand_int_range(rand, -2, 3);
                put_sprite(easel, BLOCK + 0x2F * i, sprites[i]);
            }
            easel->memory[DATA + g_rand_int_range(rand, 1, 100)] ^= 1 << frame;
            compare(easel, r, rand, BLOCK);
        }
    }
}

static void memory_full_of_noise(void **state G_GNUC_UNUSED) {
    for (unsigned seed = 0; seed < SCENES; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        g_autoptr(Easel) easel = easel_new();
        g_autofree Reference *r = g_new0(Reference, 1);
        set_registers(easel, r, rand);
        for (size_t i = 0; i < sizeof easel->memory; i++) {
            uint32_t noise = g_rand_int(rand);
            easel->memory[i] = noise & 0x300 ? noise : 0;
        }
        /* The first sprite draws over its own data, in one buffer or the other. */
        Sprite sprite = pick_sprite(rand, (seed % 2 ? r->vidbas : r->collbas) + 50 * 80 + 40);
        sprite.x = r->hoff + 82;
        sprite.y = r->voff + 50;
        sprite.height = 0x400;
        sprite.stretch = sprite.tilt = 0;
        put_sprite(easel, BLOCK, sprite);
        compare(easel, r, rand, BLOCK);
        compare(easel, r, rand, (uint16_t)g_rand_int(rand));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_sprites),
        cmocka_unit_test(memory_full_of_noise),
    };
    return cmocka_run_group_tests_name("suzy/reference", tests, NULL, NULL);
}
