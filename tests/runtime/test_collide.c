/* Collision searches, on the 6502. */
#include "tests/runtime/objects.h"

Rig *rig;

enum { SLOTS = 128, SEARCH_BYTES = 6 };

typedef struct {
    Object objects[2][SLOTS];
    unsigned capacities[2];
    unsigned second; /* the table that the first is searched against: itself or the other */
    bool is_wide;
    uint8_t x_highs[2][SLOTS], y_highs[2][SLOTS];
    GRand *random;
} Model;

static unsigned below(Model *model, unsigned limit) { return g_rand_int(model->random) % limit; }

static RigResult begin(unsigned first, unsigned second) {
    rig_poke16(rig, "qp_objects_table", (uint16_t)table(second));
    return call("qp_collide_begin", table(first), 0);
}

static RigResult next(void) { return call("qp_collide_next", 0, 0); }

/* Level 0 is qp_collide; 1 and 2 each have a qp_search. */
static unsigned search_at(unsigned level) {
    return rig_address(rig, "the_searches") + (level - 1) * SEARCH_BYTES;
}

static RigResult begin_at(unsigned level, unsigned first, unsigned second) {
    if (level == 0)
        return begin(first, second);
    set_word(search_at(level), table(first));
    set_word(search_at(level) + 2, table(second));
    return call("qp_search_begin", search_at(level), 0);
}

static RigResult next_at(unsigned level) {
    return level ? call("qp_search_next", search_at(level), 0) : next();
}

static bool overlap(const Model *model, unsigned first, unsigned second) {
    const Object *a = &model->objects[0][first], *b = &model->objects[model->second][second];
    bool (*meet)(unsigned, unsigned, unsigned, unsigned) =
        model->is_wide ? wide_spans_meet : spans_meet;
    return a != b && a->options & b->options & COLLIDE &&
           meet(model->x_highs[0][first] << 8 | a->x >> 8, a->width,
                model->x_highs[model->second][second] << 8 | b->x >> 8, b->width) &&
           meet(model->y_highs[0][first] << 8 | a->y >> 8, a->height,
                model->y_highs[model->second][second] << 8 | b->y >> 8, b->height);
}

static void erase(Model *model, unsigned n, unsigned slot) {
    select_table(n);
    call("qp_object_delete", 0, slot);
    model->objects[n][slot] = (Object){0};
}

static void fill(Model *model, unsigned n, unsigned largest) {
    model->capacities[n] = below(model, 8) ? 1 + below(model, 50) : SLOTS;
    unsigned extra = model->is_wide ? below(model, 9) : 0;
    assert_int_equal(
        status(claim_table(n, model->capacities[n], extra, COLLIDE | model->is_wide * WIDE)), OK);
    unsigned spread = below(model, 2) ? 0x10000 : 0x4000;
    for (unsigned slot = 0; slot < model->capacities[n]; slot++) {
        model->objects[n][slot] = (Object){.options = below(model, 6) ? COLLIDE : 0,
                                           .x = (uint16_t)(below(model, spread) - 0x2000),
                                           .y = (uint16_t)(below(model, spread) - 0x2000),
                                           .width = (uint8_t)(largest - below(model, largest)),
                                           .height = (uint8_t)(largest - below(model, largest))};
        make(model->objects[n][slot]);
        if (model->is_wide) {
            x_highs()[slot] = model->x_highs[n][slot] = (uint8_t)(below(model, 3) - 1);
            y_highs()[slot] = model->y_highs[n][slot] = (uint8_t)(below(model, 2) - 1);
        }
    }
    for (unsigned i = below(model, 5); i > 0; i--)
        erase(model, n, below(model, model->capacities[n]));
}

/* Each pair given overlaps then and is new; each pair that overlaps at the end was given. */
static unsigned search(Model *model, unsigned level, bool deleting) {
    bool seen[SLOTS][SLOTS] = {0};
    unsigned pairs = 0;
    assert_int_equal(status(begin_at(level, 0, model->second)), OK);
    for (RigResult pair = next_at(level); !(pair.p & FLAG_C); pair = next_at(level), pairs++) {
        assert_true(pair.y < model->capacities[0] && pair.x < model->capacities[model->second]);
        assert_true(overlap(model, pair.y, pair.x));
        assert_false(seen[pair.y][pair.x]);
        seen[pair.y][pair.x] = true;
        if (model->second == 0)
            seen[pair.x][pair.y] = true;
        unsigned choice = deleting ? below(model, 8) : 8;
        if (choice == 0 || choice == 1)
            erase(model, 0, pair.y);
        if (choice == 1 || choice == 2)
            erase(model, model->second, pair.x);
        if (choice == 3)
            erase(model, 0, below(model, model->capacities[0]));
        if (choice == 4)
            release_spare(); /* moves both tables */
        if (choice == 5) {   /* another search, which is left half done */
            assert_int_equal(status(begin_at(level + 1, 1, 0)), OK);
            next_at(level + 1);
        }
    }
    assert_true(next_at(level).p & FLAG_C);
    for (unsigned a = 0; a < model->capacities[0]; a++)
        for (unsigned b = 0; b < model->capacities[model->second]; b++)
            assert_true(seen[a][b] || !overlap(model, a, b));
    return pairs;
}

static void check_random_tables(unsigned level, bool is_wide, unsigned step) {
    const unsigned sizes[] = {1, 2, 8, 9, 10, 17, 40, 120};
    unsigned pairs = 0;
    for (unsigned seed = 0; seed < 128; seed += step) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Model model = {.random = random, .is_wide = is_wide};
        start_heap(16000, TIDY);
        claim_spare(333);
        fill(&model, 0, sizes[seed % 8]);
        fill(&model, 1, sizes[seed / 8 % 8]);
        for (unsigned round = 0; round < 4; round++) {
            model.second = (round + 1 + seed % 3) / 2 % 2;
            pairs += search(&model, level, round >= 2);
        }
    }
    assert_in_range(pairs, 2000 / step, 1000000);
}

static void random_tables_agree_with_the_model(void **state) {
    (void)state;
    check_random_tables(0, false, 1);
}

static void so_do_searches_that_nest(void **state) {
    (void)state;
    check_random_tables(1, false, 3);
}

static void so_do_both_in_a_wide_world(void **state) {
    (void)state;
    check_random_tables(0, true, 3);
    check_random_tables(1, true, 5);
}

static void heap_of_boxes(unsigned n, unsigned capacity, unsigned count) {
    claim_table(n, capacity, 0, COLLIDE);
    for (unsigned slot = 0; slot < count; slot++)
        make((Object){.options = COLLIDE, .width = 8, .height = 8});
}

static void both_tables_need_collision_support_and_one_world(void **state) {
    (void)state;
    start_heap(4000, STATIC);
    assert_true(next().p & FLAG_C);
    heap_of_boxes(0, 4, 4);
    claim_table(1, 4, 0, 0);
    *ram(table(2) + 4) = COLLIDE;
    for (unsigned other = 1; other < 4; other++) {
        if (other == 3)
            claim_table(3, 4, 0, COLLIDE | WIDE);
        for (unsigned level = 0; level < 2; level++) {
            assert_int_equal(status(begin_at(level, 0, other)), INVALID);
            assert_int_equal(status(begin_at(level, other, 0)), INVALID);
            assert_true(next_at(level).p & FLAG_C);
        }
    }
}

static void resizing_or_releasing_a_table_ends_the_search(void **state) {
    (void)state;
    for (unsigned way = 0; way < 4; way++) {
        start_heap(4000, STATIC);
        heap_of_boxes(0, 4, 4);
        heap_of_boxes(1, 4, 4);
        begin(0, 1);
        assert_false(next().p & FLAG_C);
        call(way < 2 ? "qp_table_resize" : "qp_table_release", table(way % 2), 9);
        assert_true(next().p & FLAG_C);
    }
}

static void splitting_and_moving_during_a_search_repeat_no_pair(void **state) {
    (void)state;
    start_heap(4000, STATIC);
    heap_of_boxes(0, 16, 16);
    for (unsigned slot = 0; slot < 8; slot++)
        call("qp_object_delete", 0, slot);
    bool seen[16][16] = {0};
    begin(0, 0);
    for (RigResult pair = next(); !(pair.p & FLAG_C); pair = next()) {
        assert_int_not_equal(pair.x, pair.y);
        assert_false(seen[pair.x][pair.y]);
        seen[pair.x][pair.y] = seen[pair.y][pair.x] = true;
        make((Object){.options = COLLIDE, .width = 8, .height = 8});
        column(COLUMN_X)[pair.x] = column(COLUMN_X)[pair.y] = 250;
    }
    assert_true(seen[8][9]);
}

static void a_tidying_step_keeps_to_its_cycles_while_tables_follow_it(void **state) {
    (void)state;
    for (unsigned cycles = 4000; cycles < 12000; cycles += 50) {
        start_heap(4000, STATIC);
        claim_spare(50);
        for (unsigned n = 0; n < 12; n++)
            heap_of_boxes(n, 3, 3);
        release_spare();
        begin(0, 1);
        assert_cost(call("qp_heap_tidy_step", cycles, 0), cycles, 12);
        assert_false(next().p & FLAG_C);
    }
}

static void a_search_costs_what_the_manual_says(void **state) {
    (void)state;
    start_heap(4000, STATIC);
    heap_of_boxes(0, 32, 32);
    heap_of_boxes(1, 8, 8);
    assert_cost(begin(0, 1), 640 + 30 * 32, 4);
    assert_cost(begin(0, 1), 380 + 30 * 32, 2);
    next();
    assert_cost(next(), 120, 2);
    heap_of_boxes(2, 64, 64);
    assert_cost(begin(2, 2), 680 + 37 * 64, 4);
    assert_cost(begin(2, 2), 420 + 37 * 64, 4);
}

static void a_search_that_nests_ends_on_a_release_and_costs_as_documented(void **state) {
    (void)state;
    for (unsigned gone = 0; gone < 2; gone++) {
        start_heap(4000, STATIC);
        heap_of_boxes(0, 32, 32);
        heap_of_boxes(1, 8, 8);
        memset(column(COLUMN_X), 100, 7);
        select_table(0);
        assert_cost(begin_at(1, 0, 1), 200, 6);
        for (unsigned pair = 0; pair < 31; pair++)
            assert_cost(next_at(1), 560, 6);
        next_at(1);
        assert_cost(next_at(1), 200 + 7 * 240 + 16 * 7 * 32, 6);
        begin_at(1, 0, 1);
        call("qp_table_release", table(gone), 0);
        assert_true(next_at(1).p & FLAG_C);
    }
}

/* How many strips are walked depends on both widths and on where the walker lies in its strip. */
static void boxes_that_barely_touch_are_found_at_every_width_and_place(void **state) {
    (void)state;
    for (unsigned n = 0; n < 20 * 20 * 2; n++) {
        uint8_t first = (uint8_t)(1 + n % 20), second = (uint8_t)(1 + n / 20 % 20);
        unsigned other = n / 400;
        start_heap(4000, STATIC);
        claim_table(0, 2, 0, COLLIDE);
        make((Object){.options = COLLIDE, .width = first, .height = 1});
        uint8_t *first_x = column(COLUMN_X);
        if (other)
            claim_table(1, 1, 0, COLLIDE);
        unsigned slot = make((Object){.options = COLLIDE, .width = second, .height = 1}).y;
        uint8_t *second_x = column(COLUMN_X) + slot;
        const int gaps[] = {-first, 1 - first, second - 1, second};
        for (int place = 0; place < 8 * 4; place++) {
            *second_x = (uint8_t)(place / 4 - 4);
            *first_x = (uint8_t)(*second_x + gaps[place % 4]);
            begin(0, other);
            if (spans_meet(*first_x, first, *second_x, second))
                assert_false(next().p & FLAG_C);
            assert_true(next().p & FLAG_C);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_tables_agree_with_the_model),
        cmocka_unit_test(so_do_searches_that_nest),
        cmocka_unit_test(so_do_both_in_a_wide_world),
        cmocka_unit_test(a_search_that_nests_ends_on_a_release_and_costs_as_documented),
        cmocka_unit_test(boxes_that_barely_touch_are_found_at_every_width_and_place),
        cmocka_unit_test(both_tables_need_collision_support_and_one_world),
        cmocka_unit_test(resizing_or_releasing_a_table_ends_the_search),
        cmocka_unit_test(splitting_and_moving_during_a_search_repeat_no_pair),
        cmocka_unit_test(a_tidying_step_keeps_to_its_cycles_while_tables_follow_it),
        cmocka_unit_test(a_search_costs_what_the_manual_says),
    };
    return cmocka_run_group_tests(tests, build, free_rig);
}
