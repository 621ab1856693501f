/* Object tables, passes and scans, on the 6502. */
#include "tests/runtime/passes.h"

Rig *rig;

static unsigned count(unsigned n) { return call("qp_table_count", table(n), 0).a; }
static int resize(unsigned n, unsigned to) { return status(call("qp_table_resize", table(n), to)); }

static void start(unsigned capacity) {
    start_heap(16000, TIDY);
    assert_int_equal(status(claim_table(0, capacity, 0, 0)), OK);
}

static void use_sprites(void) {
    call("prepare_suzy", 0, 0);
    assert_cost(call("qp_objects_set_sprites", rig_address(rig, "sprites"), 0), 210, 2);
}

static void thirty_two_named_tables_live_on_the_heap(void **state) {
    (void)state;
    start_heap(24000, TIDY);
    for (unsigned n = 0; n < 32; n++) {
        assert_int_equal(status(claim_table(n, n + 1, n % 4, n % 2 ? COLLIDE : 0)), OK);
        for (unsigned slot = 0; slot <= n; slot++)
            assert_int_equal(make((Object){.type = (uint8_t)n}).y, slot);
        RigResult refused = call("qp_object_take", 0, 0);
        assert_int_equal(status(refused), FULL);
        assert_int_equal(refused.y, NONE);
    }
    memcpy(rig_ram(rig, "the_values") + 6, "table 31", 9);
    assert_int_equal(status(call("qp_heap_describe_name", rig_address(rig, "the_values"), 0)), OK);
    assert_int_equal(rig_peek16(rig, "the_values"), table(31));
    for (unsigned n = 0; n < 32; n++) {
        assert_int_equal(count(n), n + 1);
        assert_int_equal(read_object(n).type, n);
        assert_int_equal(status(call("qp_table_release", table(n), 0)), OK);
        assert_int_equal(status(make((Object){0})), FULL);
        assert_int_equal(status(select_table(n)), NOT_FOUND);
    }
    assert_int_equal(call("qp_heap_space", 0, 0).ax, 24000 - 4);
}

static void bad_requests_are_refused(void **state) {
    (void)state;
    start(4);
    assert_int_equal(status(claim_table(0, 4, 0, 0)), EXISTS);
    assert_int_equal(status(claim_table(1, 0, 0, 0)), INVALID);
    assert_int_equal(status(claim_table(1, 129, 0, COLLIDE)), INVALID);
    assert_int_equal(status(claim_table(1, 255, 100, 0)), NO_MEMORY);
    assert_int_equal(status(claim_table(1, 255, 255, 0)), NO_MEMORY);
    assert_int_equal(status(call("qp_table_release", table(1), 0)), NOT_FOUND);
    assert_int_equal(status(make((Object){.options = COLLIDE, .width = 121, .height = 1})),
                     INVALID);
    assert_int_equal(status(make((Object){.width = 1, .height = 0})), INVALID);
    assert_int_equal(count(0), 0);
    const char *routines[] = {"qp_object_delete", "qp_object_set_flags", "qp_object_trigger",
                              "qp_object_set_timer", "qp_object_set_size"};
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++) {
        assert_int_equal(status(call(routines[i], 0x0101, 0)), NOT_FOUND);
        assert_int_equal(status(call(routines[i], 0x0101, 4)), NOT_FOUND);
    }
    assert_int_equal(call("qp_table_column", COLUMN_EXTRA, 0).ax, 0);
}

static void tables_keep_their_objects_when_resized_and_lose_them_when_wiped(void **state) {
    (void)state;
    for (unsigned kind = 0; kind < 4; kind++) {
        unsigned extra = kind & 1 ? 3 : 0;
        start_heap(9000, kind % 3);
        claim_table(0, 6, extra, kind & 2 ? COLLIDE : 0);
        claim_spare(100);
        Object objects[5];
        for (uint8_t slot = 0; slot < 5; slot++) {
            make(
                (Object){MOVE, ASK, slot, 300 * slot, 9, (int16_t)-slot, 2, 200, 1, 3, 4, 5, 6, 0});
            objects[slot] = read_object(slot);
            for (unsigned k = 0; k < extra; k++) {
                assert_int_equal(column(COLUMN_EXTRA + k)[slot], 0);
                column(COLUMN_EXTRA + k)[slot] = 16 * k + slot;
            }
        }
        assert_int_equal(resize(0, 4), BUSY);
        assert_int_equal(resize(0, 0), INVALID);
        const unsigned capacities[] = {7, 128, 5, 5, 33};
        for (size_t i = 0; i < G_N_ELEMENTS(capacities); i++) {
            assert_int_equal(resize(0, capacities[i]), OK);
            assert_int_equal(count(0), 5);
            quiet_pass(NO_DRAW);
            for (uint8_t slot = 0; slot < 5; slot++) {
                objects[slot].x -= slot;
                objects[slot].y += 2;
                objects[slot].timer--;
                Object found = read_object(slot);
                assert_memory_equal(&found, &objects[slot], sizeof found);
                for (unsigned k = 0; k < extra; k++)
                    assert_int_equal(column(COLUMN_EXTRA + k)[slot], 16 * k + slot);
            }
            assert_int_equal(status(call("qp_heap_check", rig_address(rig, "the_values"), 0)), OK);
        }
        assert_int_equal(status(call("qp_table_wipe", table(0), 0)), OK);
        assert_int_equal(count(0), 0);
    }
}

static void resetting_a_timer_during_attention_saves_the_object(void **state) {
    (void)state;
    start(4);
    const uint8_t options[] = {ASK | DIE, ASK | DIE, ASK, DIE};
    for (unsigned slot = 0; slot < 4; slot++)
        make((Object){.flags = MOVE, .options = options[slot], .timer = 6, .decrement = 3});
    quiet_pass(NO_DRAW);
    begin(0, 0, NO_DRAW);
    expect_stop(0, 0, WHY_TIMER);
    call("qp_object_set_timer", 9 | 3 << 8, 0);
    expect_stop(0, 1, WHY_TIMER);
    expect_stop(0, 2, WHY_TIMER);
    expect_stop(0, 0, 0);
    expect_stop(0, 0, 0);
    quiet_pass(NO_DRAW);
    assert_int_equal(read_object(0).timer, 6);
    assert_int_equal(read_object(1).flags | read_object(3).flags, 0);
    assert_int_equal(read_object(2).flags, LIVE | MOVE);
}

static void passes_nest(void **state) {
    (void)state;
    start(3);
    for (unsigned n = 0; n < 2; n++) {
        claim_table(n, 3, 0, 0);
        for (unsigned slot = 0; slot < 3; slot++)
            make((Object){.options = USER_DRAW, .type = (uint8_t)n});
    }
    begin(0, 0, 0);
    for (unsigned outer = 0; outer < 3; outer++) {
        expect_stop(0, outer, WHY_DRAW);
        assert_int_equal(read_object(outer).type, 0);
        begin(1, outer % 2, 0);
        for (unsigned inner = 0; inner < 3; inner++)
            expect_stop(1, inner, WHY_DRAW);
        expect_stop(1, 0, 0);
    }
    expect_stop(0, 0, 0);
}

static unsigned pixel(unsigned x, unsigned y) {
    return *ram(SCREEN + 80 * y + x / 2) >> (x % 2 ? 0 : 4) & 15;
}

static void suzy_draws_in_table_order_with_offset_scale_and_frame(void **state) {
    (void)state;
    start(8);
    make((Object){.options = DRAW, .x = 10 << 8, .y = 10 << 8, .width = 4, .height = 2});
    begin(0, 0, 0);
    expect_stop(0, 0, WHY_DRAW); /* with no sprites, the caller gets it */
    use_sprites();
    make((Object){.flags = ANIMATE, .options = DRAW, .type = 1, .x = 12 << 8, .y = 10 << 8});
    make((Object){.options = DRAW | OFFSET, .x = 3 << 8, .y = 5 << 8, .scale = 192});
    make((Object){.options = DRAW | PLOT, .x = 100 << 8, .y = 50 << 8});
    rig_poke16(rig, "qp_plot_offset", 5 | 6 << 8);
    rig_poke(rig, "qp_plot_window+2", 100);
    memset(ram(SCREEN), 0, 80 * 102);
    quiet_pass(NO_DRAW);
    assert_int_equal(pixel(10, 10), 0);
    const unsigned pens[] = {3, 4, 4, 2, 2, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(pens); i++) {
        quiet_pass(0);
        for (unsigned y = 0; y < 102; y++) {
            for (unsigned x = 0; x < 160; x++) {
                unsigned row = x < 10 || x > 15 ? 0 : x < 12 ? 1 : pens[i];
                assert_int_equal(pixel(x, y), y == 10 || y == 11 ? row : x < 10 && y < 5);
            }
        }
    }
}

static void a_size_is_given_or_read_from_the_sprite(void **state) {
    (void)state;
    start(2);
    use_sprites();
    uint8_t *size = ram(rig_peek16(rig, "sprites") + 23);
    make((Object){0});
    assert_int_equal(read_object(0).width << 8 | read_object(0).height, 0x0402);
    for (unsigned width = 1; width < 256; width += 7) {
        for (unsigned scale = 1; scale < 256; scale += 3) {
            size[0] = (uint8_t)width;
            column(COLUMN_EXTRA - 1)[0] = (uint8_t)scale;
            unsigned expected = (width * scale + 63) / 64;
            RigResult result;
            assert_cost(result = call("qp_object_set_size", 0, 0), scale == 64 ? 385 : 735, 7);
            assert_int_equal(status(result), expected > 120 ? INVALID : OK);
            if (expected <= 120)
                assert_int_equal(read_object(0).width, expected);
        }
    }
}

static void calls_cost_what_their_sources_say(void **state) {
    (void)state;
    start_heap(16000, STATIC);
    assert_cost(claim_table(1, 8, 2, 0), 1600 + 1200 + 36 * 8, 14);
    assert_cost(select_table(1), 39, 2);
    for (unsigned slot = 0; slot < 8; slot++)
        assert_cost(make((Object){.width = 1, .height = 1}), 560 + 18 * slot + 2 * 34, 8);
    assert_cost(call("qp_object_set_flags", MOVE, 1), 110, 5);
    assert_cost(call("qp_object_set_timer", 0x0101, 1), 125, 5);
    assert_cost(call("qp_object_trigger", 1, 1), 115, 5);
    assert_cost(call("qp_object_set_size", 0x0808, 1), 140, 5);
    assert_cost(call("qp_object_read", rig_address(rig, "the_values"), 1), 380, 5);
    assert_cost(call("qp_object_delete", 0, 1), 85, 5);
    assert_cost(call("qp_table_column", COLUMN_X, 0), 40, 2);
    assert_cost(call("qp_table_column", COLUMN_EXTRA + 1, 0), 55 + 15, 2);
    assert_cost(call("qp_table_count", table(1), 0), 39 + 30 + 18 * 8, 4);
    assert_cost(call("qp_table_wipe", table(1), 0), 39 + 70 + 36 * 8, 4);
    claim_table(0, 128, 0, 0);
    assert_cost(select_table(1), 460, 2);
    assert_cost(call("qp_table_release", table(1), 0), 700, 8);
    assert_cost(begin(0, 0, 0), 90, 2);
}

/* A pass over 128 objects of one kind. */
static void assert_pass_cost(Object object, unsigned mode, unsigned cycles) {
    start(128);
    use_sprites();
    for (unsigned slot = 0; slot < 128; slot++)
        make(object);
    quiet_pass(mode);
    assert_cost(quiet_pass(mode), 230 + 128 * cycles, object.options & DRAW ? 15 : 6);
}

static void passes_cost_what_the_manual_says(void **state) {
    (void)state;
    Object object = {.flags = MOVE, .vx = 300, .vy = 7, .timer = 200, .decrement = 3};
    assert_pass_cost(object, NO_DRAW, 74);
    assert_pass_cost(object, 0, 86);
    object.flags = MOVE | WRAP | KILL | GAME | GRAVITY;
    assert_pass_cost(object, 0, 410);
    object.flags = MOVE | WRAP | ANIMATE;
    object.options = DRAW;
    assert_pass_cost(object, 0, 470);
}

/* The model of one table. */
typedef struct {
    Object objects[255];
    unsigned capacity;
    uint8_t passes;
    GRand *random;
} Model;

static uint8_t below(Model *model, unsigned limit) {
    return (uint8_t)(g_rand_int(model->random) % limit);
}

static bool touches(const char *name, const Object *object, unsigned x, unsigned y) {
    const uint8_t *window = rig_ram(rig, name);
    return spans_meet(x, object->width, window[0], window[2]) &&
           spans_meet(y, object->height, window[1], window[3]);
}

static bool leaves_game(const Object *object) {
    const uint8_t *window = rig_ram(rig, "qp_game_window");
    return spans_meet(object->x >> 8, object->width, window[0] + window[2], 256 - window[2]) ||
           spans_meet(object->y >> 8, object->height, window[1] + window[3], 256 - window[3]);
}

static uint16_t wrapped(uint16_t position, int speed, const uint8_t *edge) {
    if (spans_meet(position >> 8, 1, edge[0], edge[2]))
        return position;
    return (uint16_t)(position + (speed < 0 ? 256 : -256) * edge[2]);
}

static void model_move(const Model *model, Object *object) {
    if (object->flags & GRAVITY) {
        object->vx = (int16_t)(object->vx + rig_peek16(rig, "qp_gravity"));
        object->vy = (int16_t)(object->vy + rig_peek16(rig, "qp_gravity+2"));
    }
    if (object->flags & MOVE) {
        object->x += object->vx;
        object->y += object->vy;
    }
    if (object->flags & WRAP) {
        object->x = wrapped(object->x, object->vx, rig_ram(rig, "qp_wrap_window"));
        object->y = wrapped(object->y, object->vy, rig_ram(rig, "qp_wrap_window+1"));
    }
    if (object->flags & STOP)
        object->vx = object->vy = 0;
    if (object->flags & ANIMATE && object->type == 1 && model->passes % 2 == 0)
        object->frame = (object->frame + 1) % 3;
}

static void model_expire(Object *object) {
    object->decrement = 0;
    if (object->options & DIE)
        *object = (Object){0};
}

static void random_change(Model *model, unsigned slot) {
    Object *object = &model->objects[slot];
    unsigned choice = below(model, 8);
    if (!object->flags)
        return;
    if (choice == 0) {
        call("qp_object_delete", 0, slot);
        *object = (Object){0};
    } else if (choice == 1) {
        object->flags = LIVE | (below(model, 2) ? MOVE : below(model, 128));
        call("qp_object_set_flags", object->flags & ~LIVE, slot);
    } else if (choice < 4) {
        object->timer = 1 + below(model, 255);
        object->decrement = below(model, 2) ? below(model, 256) : 1;
        call("qp_object_set_timer", object->timer | object->decrement << 8, slot);
    } else if (choice == 4) {
        uint8_t bit = 1 << below(model, 8);
        object->triggers |= bit;
        call("qp_object_trigger", bit, slot);
    }
}

static void model_attend(Model *model, unsigned slot) {
    Object *object = &model->objects[slot];
    unsigned reason = object->flags & GAME && leaves_game(object) ? WHY_GAME : 0;
    if (object->decrement) {
        object->timer = (uint8_t)MAX(object->timer - object->decrement, 0);
        if (!object->timer && object->options & ASK)
            reason |= WHY_TIMER;
        else if (!object->timer)
            model_expire(object);
    }
    reason |= object->triggers ? WHY_TRIGGER : 0;
    if (!object->flags || !reason)
        return;
    expect_stop(0, slot, reason);
    assert_int_equal(*ram(pass(0) + P_TRIGGERS), object->triggers);
    object->triggers = 0;
    random_change(model, slot);
    if (below(model, 30) == 0)
        release_spare(); /* moves the table */
    if (reason & WHY_TIMER && !object->timer)
        model_expire(object);
}

static void model_pass(Model *model, unsigned mode) {
    begin(0, 0, mode);
    model->passes++;
    for (unsigned slot = 0; slot < model->capacity; slot++) {
        Object *object = &model->objects[slot];
        model_move(model, object);
        if (object->flags & KILL &&
            !touches("qp_kill_window", object, object->x >> 8, object->y >> 8))
            *object = (Object){0};
        model_attend(model, slot);
        unsigned offset = object->options & OFFSET ? rig_peek16(rig, "qp_plot_offset") : 0;
        uint8_t x = (uint8_t)((object->x >> 8) - offset);
        uint8_t y = (uint8_t)((object->y >> 8) - (offset >> 8));
        if (mode == NO_DRAW || !(object->options & USER_DRAW) ||
            (object->options & PLOT && !touches("qp_plot_window", object, x, y)))
            continue;
        expect_stop(0, slot, WHY_DRAW);
        assert_int_equal(word(pass(0) + P_X), x | y << 8);
    }
    expect_stop(0, 0, 0);
}

static void random_make(Model *model) {
    Object object;
    for (size_t i = 0; i < sizeof object; i++)
        ((uint8_t *)&object)[i] = below(model, 256);
    object.flags = LIVE | (below(model, 2) ? MOVE : object.flags);
    object.options &= ~DRAW;
    object.type %= 2;
    object.frame = object.type ? object.frame % 3 : 0;
    object.vx /= 16;
    object.vy /= 16;
    object.timer |= 1;
    object.scale |= 1;
    object.decrement %= 40;
    object.width = 1 + object.width % 120;
    object.height = 1 + object.height % 30;
    object.triggers = below(model, 4) ? 0 : object.triggers;
    unsigned slot = 0;
    while (slot < model->capacity && model->objects[slot].flags)
        slot++;
    assert_int_equal(make(object).y, slot < model->capacity ? slot : NONE);
    if (slot < model->capacity)
        model->objects[slot] = object;
}

static void random_scan(Model *model) {
    unsigned scan = rig_address(rig, "the_scan");
    uint8_t any = below(model, 2) << 7, mask = below(model, 256) & 0x8D;
    uint8_t value = below(model, 256) & mask;
    set_word(scan, table(0));
    memcpy(ram(scan + 2), (uint8_t[]){any, COLUMN_X, mask, value, 0}, 5);
    for (unsigned slot = 0; slot < model->capacity; slot++) {
        uint8_t field = model->objects[slot].x >> 8 & mask;
        if (model->objects[slot].flags && (any ? field != 0 : field == value))
            assert_int_equal(call("qp_scan_next", scan, 0).y, slot);
    }
    RigResult end = call("qp_scan_next", scan, 0);
    assert_int_equal(status(end) << 8 | end.y, EMPTY << 8 | NONE);
    assert_cost(end, 39 + 210 + 44 * model->capacity, 4);
}

static void random_globals(Model *model) {
    const char *windows[] = {"qp_game_window", "qp_plot_window", "qp_kill_window",
                             "qp_wrap_window"};
    for (size_t i = 0; i < 16; i++)
        rig_ram(rig, windows[i / 4])[i % 4] =
            i % 4 < 2 ? below(model, 256) : 255 - below(model, 160);
    rig_poke16(rig, "qp_gravity", (uint16_t)(below(model, 200) - 100));
    rig_poke16(rig, "qp_gravity+2", (uint16_t)(below(model, 200) - 100));
    rig_poke16(rig, "qp_plot_offset", (uint16_t)g_rand_int(model->random));
}

static void random_operations_agree_with_the_model(void **state) {
    (void)state;
    const unsigned capacities[] = {1, 7, 16, 40, 64, 255};
    for (unsigned seed = 0; seed < G_N_ELEMENTS(capacities); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Model model = {.capacity = capacities[seed], .random = random};
        start_heap(16000, TIDY);
        claim_spare(777);
        claim_table(0, model.capacity, seed, 0);
        use_sprites();
        for (unsigned round = 0; round < 150; round++) {
            if (round % 10 == 0)
                random_globals(&model);
            for (unsigned i = 0; i <= model.capacity / 6; i++) {
                random_make(&model);
                random_change(&model, below(&model, model.capacity));
            }
            model_pass(&model, below(&model, 2) ? NO_DRAW : 0);
            random_scan(&model);
            for (unsigned slot = 0; slot < model.capacity; slot++) {
                Object found = read_object(slot);
                assert_memory_equal(&found, &model.objects[slot], sizeof found);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thirty_two_named_tables_live_on_the_heap),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(tables_keep_their_objects_when_resized_and_lose_them_when_wiped),
        cmocka_unit_test(resetting_a_timer_during_attention_saves_the_object),
        cmocka_unit_test(passes_nest),
        cmocka_unit_test(suzy_draws_in_table_order_with_offset_scale_and_frame),
        cmocka_unit_test(a_size_is_given_or_read_from_the_sprite),
        cmocka_unit_test(calls_cost_what_their_sources_say),
        cmocka_unit_test(passes_cost_what_the_manual_says),
        cmocka_unit_test(random_operations_agree_with_the_model),
    };
    return cmocka_run_group_tests(tests, build, free_rig);
}
