/* Passes in a wide world, long timers and masks of trigger bits, on the 6502. */
#include "tests/runtime/passes.h"

Rig *rig;

enum { SLOTS = 24, WORLD = 1 << 24 /* in 256ths of a pixel */, EXTRA = 3 };

typedef struct {
    Object values; /* its position and timer aside */
    uint32_t x, y;
    int time;
} WideObject;

static void set_long_timer(unsigned slot, unsigned time, uint8_t decrement) {
    rig_poke(rig, "qp_objects_table", decrement);
    RigResult result;
    assert_cost(result = call("qp_object_set_long_timer", time, slot), 330 + 15 * EXTRA, 7);
    assert_int_equal(status(result), OK);
}

static unsigned window(const char *name, unsigned field) {
    return word(rig_address(rig, name) + 2 * field);
}

static bool meets(const char *name, const WideObject *object, bool complement, unsigned axis) {
    unsigned edge = window(name, axis), extent = window(name, 2 + axis);
    return wide_spans_meet((axis ? object->y : object->x) >> 8,
                           axis ? object->values.height : object->values.width,
                           complement ? edge + extent : edge, complement ? 65536 - extent : extent);
}

static uint32_t wrapped(uint32_t position, int speed, unsigned axis) {
    unsigned extent = window("qp_wide_wrap_window", 2 + axis);
    if (wide_spans_meet(position >> 8, 1, window("qp_wide_wrap_window", axis), extent))
        return position;
    return (speed < 0 ? position + 256 * extent : position - 256 * extent) % WORLD;
}

static void model_move(WideObject *object) {
    Object *values = &object->values;
    if (values->flags & GRAVITY)
        values->vy = (int16_t)(values->vy + rig_peek16(rig, "qp_gravity+2"));
    if (values->flags & MOVE) {
        object->x = (object->x + (uint32_t)values->vx) % WORLD;
        object->y = (object->y + (uint32_t)values->vy) % WORLD;
    }
    if (values->flags & WRAP) {
        object->x = wrapped(object->x, values->vx, 0);
        object->y = wrapped(object->y, values->vy, 1);
    }
    if (values->flags & STOP)
        values->vx = values->vy = 0;
}

/* Returns whether it was drawn. */
static bool expect_drawing(const WideObject *object, unsigned slot) {
    bool follows = object->values.options & OFFSET;
    int x = (int16_t)((object->x >> 8) - (follows ? window("qp_wide_offset", 0) : 0));
    int y = (int16_t)((object->y >> 8) - (follows ? window("qp_wide_offset", 1) : 0));
    if (!(object->values.options & USER_DRAW) || x < -96 || x >= 160 || y < -154 || y >= 102)
        return false;
    expect_stop(0, slot, WHY_DRAW);
    assert_int_equal(word(pass(0) + P_X), (uint8_t)x | (uint8_t)y << 8);
    return true;
}

static bool expect_turn(WideObject *object, unsigned slot) {
    Object *values = &object->values;
    model_move(object);
    if (values->flags & KILL && !(meets("qp_wide_kill_window", object, false, 0) &&
                                  meets("qp_wide_kill_window", object, false, 1)))
        *object = (WideObject){0};
    unsigned reason = values->flags & GAME && (meets("qp_wide_game_window", object, true, 0) ||
                                               meets("qp_wide_game_window", object, true, 1))
                          ? WHY_GAME
                          : 0;
    if (values->decrement && (object->time -= values->decrement) <= 0) {
        object->time = values->decrement = 0;
        reason |= WHY_TIMER;
    }
    if (reason)
        expect_stop(0, slot, reason);
    return expect_drawing(object, slot);
}

static void assert_state(const WideObject *object, unsigned slot) {
    Object found = read_object(slot);
    assert_int_equal(found.flags, object->values.flags);
    if (!found.flags)
        return;
    assert_int_equal(x_highs()[slot] << 16 | found.x, object->x);
    assert_int_equal(y_highs()[slot] << 16 | found.y, object->y);
    assert_int_equal(call("qp_object_time_left", 0, slot).ax, object->time);
    assert_int_equal(column(COLUMN_EXTRA + EXTRA - 1)[slot], slot);
}

static void make_random(GRand *random, WideObject *object, unsigned slot, unsigned centre) {
#define BELOW(limit) (g_rand_int(random) % (limit))
    *object = (WideObject){.x = ((centre - 300) * 256 + BELOW(600 * 256)) % WORLD,
                           .y = ((centre - 300) * 256 + BELOW(600 * 256)) % WORLD,
                           .time = (int)(1 + BELOW(BELOW(3) ? 2000 : 65535))};
    object->values = (Object){.flags = LIVE | (BELOW(3) ? BELOW(64) | MOVE : MOVE),
                              .options = ASK | USER_DRAW | (BELOW(4) ? OFFSET : 0),
                              .x = (uint16_t)object->x,
                              .y = (uint16_t)object->y,
                              .vx = (int16_t)(BELOW(8000) - 4000),
                              .vy = (int16_t)(BELOW(8000) - 4000),
                              .decrement = (uint8_t)(1 + BELOW(255)),
                              .width = (uint8_t)(1 + BELOW(120)),
                              .height = (uint8_t)(1 + BELOW(120))};
    assert_int_equal(make(object->values).y, slot);
    x_highs()[slot] = (uint8_t)(object->x >> 16);
    y_highs()[slot] = (uint8_t)(object->y >> 16);
    column(COLUMN_EXTRA + EXTRA - 1)[slot] = (uint8_t)slot;
    set_long_timer(slot, (unsigned)object->time, object->values.decrement);
}

static void random_passes_agree_with_the_model(void **state) {
    (void)state;
    static const char *const windows[] = {"qp_wide_game_window", "qp_wide_kill_window",
                                          "qp_wide_wrap_window"};
    unsigned drawn = 0;
    for (unsigned seed = 0; seed < 24; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        unsigned centre = seed % 2 ? BELOW(65536) : 0;
        start_heap(8000, TIDY);
        claim_spare(99);
        claim_table(1, 4, 0, 0);
        claim_table(0, SLOTS, EXTRA, WIDE | LONG);
        for (unsigned i = 0; i < 3 * 4; i++)
            set_word(rig_address(rig, windows[i / 4]) + 2 * (i % 4),
                     i % 4 < 2 ? centre - 100 - BELOW(200) : 200 + BELOW(500));
        rig_poke16(rig, "qp_wide_offset", (uint16_t)(centre - 80));
        rig_poke16(rig, "qp_wide_offset+2", (uint16_t)(centre - 20));
        rig_poke16(rig, "qp_gravity+2", 0x31);
        WideObject objects[SLOTS];
        for (unsigned slot = 0; slot < SLOTS; slot++)
            make_random(random, &objects[slot], slot, centre);
        for (unsigned round = 0; round < 20; round++) {
            if (round == 5)
                release_spare();
            if (round == 10)
                assert_int_equal(status(call("qp_table_resize", table(0), SLOTS + 9)), OK);
            select_table(round % 2);
            begin(0, 0, 0);
            for (unsigned slot = 0; slot < SLOTS; slot++)
                drawn += expect_turn(&objects[slot], slot);
            expect_stop(0, 0, 0);
            for (unsigned slot = 0; slot < SLOTS; slot++)
                assert_state(&objects[slot], slot);
        }
    }
    assert_in_range(drawn, 500, 24 * 20 * SLOTS / 2);
}

static void other_tables_stay_in_the_small_world(void **state) {
    (void)state;
    start_heap(4000, STATIC);
    claim_table(1, 4, 0, WIDE | LONG);
    claim_table(0, 4, 0, 0);
    make((Object){MOVE, USER_DRAW | OFFSET | ASK, 0, 250 << 8, 0, 10 << 8, 0, 1, 1, 1, 1, 0, 0, 0});
    rig_poke16(rig, "qp_plot_offset", 1);
    assert_int_equal(status(call("qp_object_set_long_timer", 999, 0)), INVALID);
    begin(0, 0, 0);
    expect_stop(0, 0, WHY_TIMER);
    expect_stop(0, 0, WHY_DRAW);
    assert_int_equal(*ram(pass(0) + P_X), 3);

    assert_int_equal(status(call("qp_table_use_wide_world", table(0), 0)), BUSY);
    assert_int_equal(status(call("qp_table_use_wide_world", table(1), 0)), OK);
    *ram(table(2) + 3) = 236;
    assert_int_equal(status(call("qp_table_use_long_timers", table(2), 0)), INVALID);
}

/* These objects only move, so they take the pass's quick lane. */
static void a_long_timer_expires_in_the_right_pass(void **state) {
    (void)state;
    static const unsigned cases[][2] = {{1, 1},   {255, 1},    {256, 1},     {510, 255}, {511, 255},
                                        {512, 1}, {1000, 254}, {65535, 255}, {65535, 31}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        unsigned time = cases[i][0], decrement = cases[i][1];
        start_heap(4000, STATIC);
        claim_table(0, 2, 0, LONG);
        make((Object){.flags = MOVE, .options = ASK | DIE});
        set_long_timer(0, time, (uint8_t)decrement);
        for (unsigned gone = decrement; gone < time; gone += decrement)
            quiet_pass(NO_DRAW);
        begin(0, 0, NO_DRAW);
        expect_stop(0, 0, WHY_TIMER);
        set_long_timer(0, 5000, 1);
        expect_stop(0, 0, 0);
        call("qp_object_set_timer", 0x0101, 0);
        begin(0, 0, NO_DRAW);
        expect_stop(0, 0, WHY_TIMER);
        expect_stop(0, 0, 0);
        assert_int_equal(read_object(0).flags, 0);
    }
}

static void a_mask_leaves_the_other_trigger_bits(void **state) {
    (void)state;
    start_heap(4000, STATIC);
    claim_table(0, 4, 0, 0);
    make((Object){.flags = MOVE, .timer = 9, .decrement = 1, .triggers = 0x10});
    make((Object){.triggers = 0x21});
    make((Object){.options = USER_DRAW, .triggers = 0x40});
    make((Object){.options = ASK, .timer = 1, .decrement = 1, .triggers = 0x80});
    static const uint8_t stops[][3] = {{1, WHY_TRIGGER, 1}, {2, WHY_DRAW, 0}, {3, WHY_TIMER, 0}};
    begin(0, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(stops); i++) {
        RigResult result = call("qp_pass_next_masked", pass(0), 0x0F);
        assert_int_equal(result.y << 8 | result.ax, stops[i][0] << 8 | stops[i][1]);
        assert_false(result.p & FLAG_C);
        assert_memory_equal(ram(pass(0) + P_SLOT), stops[i], 3);
    }
    assert_true(call("qp_pass_next_masked", pass(0), 0x0F).p & FLAG_C);
    begin(0, 0, NO_DRAW);
    for (unsigned slot = 0; slot < 4; slot++) {
        expect_stop(0, slot, WHY_TRIGGER);
        assert_int_equal(*ram(pass(0) + P_TRIGGERS), 0x10 << slot);
    }
}

static void costs_are_as_documented(void **state) {
    (void)state;
    static const unsigned cases[][2] = {{MOVE, 240}, {MOVE | WRAP | KILL | GAME | GRAVITY, 700}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        start_heap(8000, STATIC);
        claim_table(1, 1, 0, 0);
        claim_table(0, 128, 0, WIDE);
        for (unsigned slot = 0; slot < 128; slot++)
            make((Object){.flags = (uint8_t)cases[i][0], .vx = 300, .timer = 200, .decrement = 3});
        assert_cost(quiet_pass(0), 230 + 128 * cases[i][1], 6);
    }
    select_table(1);
    assert_cost(select_table(0), 535, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_passes_agree_with_the_model),
        cmocka_unit_test(other_tables_stay_in_the_small_world),
        cmocka_unit_test(a_long_timer_expires_in_the_right_pass),
        cmocka_unit_test(a_mask_leaves_the_other_trigger_bits),
        cmocka_unit_test(costs_are_as_documented),
    };
    return cmocka_run_group_tests(tests, build, free_rig);
}
