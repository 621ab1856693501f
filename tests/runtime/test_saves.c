/* Saving to the EEPROM, and losing power on the way. */
#include "tests/runtime/assets.h"

enum { DATA = 0x4000, BACK = 0x5000, HEAP = 0x6000, CHIPS = 5, SMALLEST = 128, OVERHEAD = 6 };
enum { OBJECT_BYTES = 18, OPTION_SAVE = 0x04, LIVE = 0x80 };

static int build(void **state) {
    *state = rig_new("tests/runtime/programs/saves.s");
    return 0;
}

static int dispose(void **state) {
    rig_free(*state);
    return 0;
}

/* `chip` as in the LNX header. */
static void power_on(Rig *rig, unsigned chip, GBytes *contents) {
    rig_setup(rig)->eeprom = (uint8_t)chip;
    rig_setup(rig)->save = contents;
    rig_boot(rig, chip & 1 ? CPU_LYNX1 : CPU_LYNX2);
    rig_poke(rig, "save", (uint8_t)(1 << (MAX(chip, 1) - 1)));
}

static GBytes *contents_of(Rig *rig) { return rig_machine(rig)->ops->save(rig_machine(rig)); }

static void set_area(Rig *rig, unsigned start, unsigned bytes) {
    rig_poke16(rig, "save+1", (uint16_t)start);
    rig_poke16(rig, "save+3", (uint16_t)bytes);
}

static void aim(Rig *rig, unsigned data, size_t size) {
    rig_poke16(rig, "save+5", (uint16_t)data);
    rig_poke16(rig, "save+7", (uint16_t)size);
}

static RigResult call(Rig *rig, const char *routine) {
    return call_with(rig, routine, rig_address(rig, "save"), 0);
}

static void offer(Rig *rig, GBytes *data) {
    if (g_bytes_get_size(data))
        memcpy(ram_at(rig, DATA), g_bytes_get_data(data, NULL), g_bytes_get_size(data));
    aim(rig, DATA, g_bytes_get_size(data));
}

static unsigned save(Rig *rig, GBytes *data) {
    offer(rig, data);
    return status_of(call(rig, "qp_save_data"));
}

/* NULL if there is no save. */
static GBytes *restore(Rig *rig) {
    aim(rig, BACK, 0x1000);
    unsigned status = status_of(call(rig, "qp_restore_data"));
    if (status == QP_NOT_FOUND)
        return NULL;
    assert_int_equal(status, QP_OK);
    return g_bytes_new(ram_at(rig, BACK), rig_peek16(rig, "save+7"));
}

static bool is_same(GBytes *left, GBytes *right) {
    return left && right ? g_bytes_equal(left, right) : left == right;
}

static void assert_restores(Rig *rig, GBytes *data) {
    g_autoptr(GBytes) found = restore(rig);
    assert_true(is_same(found, data));
}

static void every_chip_keeps_a_save_through_a_power_cycle(void **state) {
    Rig *rig = *state;
    for (unsigned chip = 1; chip <= CHIPS; chip++) {
        unsigned bytes = SMALLEST << (chip - 1), room = bytes / 2 - OVERHEAD;
        g_autoptr(GBytes) contents = NULL;
        const size_t sizes[] = {room, room - 1, 0, 1};
        for (unsigned i = 0; i < G_N_ELEMENTS(sizes); i++) {
            g_autoptr(GBytes) data = make_data(chip + i, sizes[i], 0), before = contents;
            power_on(rig, chip, before);
            set_area(rig, 0, bytes);
            assert_int_equal(save(rig, data), QP_OK);
            contents = contents_of(rig);
            power_on(rig, chip, contents);
            set_area(rig, 0, bytes);
            assert_restores(rig, data);
        }
    }
}

/* The chip's contents before a save, and after each cell that it changes. */
static GPtrArray *watch_save(Rig *rig, GBytes *data) {
    GPtrArray *steps = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_add(steps, contents_of(rig));
    offer(rig, data);
    rig_poke16(rig, "routine", rig_address(rig, "qp_save_data"));
    while (rig_peek16(rig, "routine") >> 8) {
        rig_run_for(rig, 0.0003);
        g_autoptr(GBytes) now = contents_of(rig);
        if (!g_bytes_equal(now, steps->pdata[steps->len - 1]))
            g_ptr_array_add(steps, g_steal_pointer(&now));
    }
    return steps;
}

/* Power fails while the one cell that differs is being written, which leaves it holding `value`. */
static GBytes *tear(GBytes *before, GBytes *after, uint16_t value) {
    uint16_t *cells = g_memdup2(g_bytes_get_data(before, NULL), SMALLEST);
    const uint16_t *wanted = g_bytes_get_data(after, NULL);
    unsigned changed = 0;
    for (unsigned i = 0; i < SMALLEST / 2; i++) {
        if (cells[i] != wanted[i]) {
            cells[i] = value;
            changed++;
        }
    }
    assert_int_equal(changed, 1);
    return g_bytes_new_take(cells, SMALLEST);
}

/* Each save starts from where a cut in the one before left the chip. */
static void a_cut_at_any_step_leaves_the_old_save_or_the_new(void **state) {
    Rig *rig = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GBytes) contents = NULL, old = NULL;
    for (unsigned round = 0; round < 9; round++) {
        g_autoptr(GBytes) data = make_data(round, 5 + round * 7 % 12, 0);
        power_on(rig, 1, contents);
        g_autoptr(GPtrArray) steps = watch_save(rig, data);
        assert_restores(rig, data);
        assert_true(steps->len > g_bytes_get_size(data) / 2 + 2);
        for (unsigned step = 0; step + 1 < steps->len; step++) {
            const uint16_t values[] = {0, 0xFFFF, (uint16_t)g_rand_int(random), 0x807F};
            for (unsigned i = 0; i <= G_N_ELEMENTS(values); i++) {
                g_autoptr(GBytes) cut =
                    i ? tear(steps->pdata[step], steps->pdata[step + 1], values[i - 1])
                      : g_bytes_ref(steps->pdata[step]);
                power_on(rig, 1, cut);
                g_autoptr(GBytes) found = restore(rig);
                assert_true(is_same(found, old) || is_same(found, data));
            }
        }
        g_clear_pointer(&contents, g_bytes_unref);
        contents = g_bytes_ref(steps->pdata[round % 3 == 2 ? steps->len / 2 : steps->len - 1]);
        if (round % 3 != 2) {
            g_clear_pointer(&old, g_bytes_unref);
            old = g_bytes_ref(data);
        }
    }
}

static void the_newest_wins_when_the_serial_number_wraps(void **state) {
    power_on(*state, 1, NULL);
    for (unsigned i = 0; i < 260; i++) {
        g_autoptr(GBytes) data = make_data(i, 2, 0);
        assert_int_equal(save(*state, data), QP_OK);
        assert_restores(*state, data);
    }
}

static void a_failure_is_told_and_spoils_nothing(void **state) {
    Rig *rig = *state;
    g_autoptr(GBytes) data = make_data(1, 10, 0), large = make_data(2, 11, 0);
    power_on(rig, 0, NULL);
    assert_int_equal(save(rig, data), QP_DAMAGED);
    assert_restores(rig, NULL);

    power_on(rig, 1, NULL);
    set_area(rig, 64, 32);
    assert_int_equal(save(rig, data), QP_OK);
    assert_int_equal(save(rig, large), QP_FULL);
    assert_restores(rig, data);
    aim(rig, DATA, 9);
    assert_int_equal(status_of(call(rig, "qp_restore_data")), QP_FULL);
    assert_holds(rig, DATA, large);

    static const unsigned areas[][2] = {{1, 32}, {0, 30}, {0, 8}, {0, 0}, {100, 32}, {0xFFF0, 32}};
    for (size_t i = 0; i < G_N_ELEMENTS(areas); i++) {
        set_area(rig, areas[i][0], areas[i][1]);
        assert_int_equal(save(rig, data), QP_INVALID);
    }
    g_autoptr(GBytes) contents = contents_of(rig);
    const uint8_t *bytes = g_bytes_get_data(contents, NULL);
    for (unsigned i = 0; i < SMALLEST; i++)
        assert_true(bytes[i] == 0xFF || (i >= 64 && i < 96));
    assert_int_equal(rig_peek(rig, "qp_cart_lock+1"), 0);
}

static void a_save_comes_back_as_a_block(void **state) {
    Rig *rig = *state;
    g_autoptr(GBytes) data = make_data(1, 33, 0);
    power_on(rig, 1, NULL);
    assert_int_equal(save(rig, data), QP_OK);
    assert_int_equal(status_of(call(rig, "qp_restore_block")), QP_NO_MEMORY);
    open_heap(rig, HEAP, 100);
    assert_int_equal(status_of(call(rig, "qp_restore_block")), QP_OK);
    assert_int_equal(rig_peek16(rig, "save+5"), HEAP + 4);
    assert_int_equal(rig_peek16(rig, "save+7"), 33);
    assert_holds(rig, HEAP + 4, data);
}

/* An object whose every value follows from `n`. Odd ones are flagged for saving. */
static void describe(uint8_t *values, unsigned n) {
    for (unsigned i = 0; i < OBJECT_BYTES; i++)
        values[i] = (uint8_t)(1 + n * 18 + i);
    values[0] = LIVE | 1;
    values[1] = n & 1 ? OPTION_SAVE : 0;
}

static uint8_t *extra(Rig *rig, unsigned slot, unsigned column) {
    unsigned capacity = rig_peek(rig, "qp_objects_capacity");
    return ram_at(rig, rig_peek16(rig, "qp_object_extra") + column * capacity + slot);
}

static void make(Rig *rig, unsigned n) {
    describe(rig_ram(rig, "values"), n);
    RigResult made = call_with(rig, "qp_object_make", rig_address(rig, "values"), 0);
    assert_int_equal(status_of(made), QP_OK);
    for (unsigned column = 0; column < 2; column++)
        *extra(rig, made.y, column) = (uint8_t)(200 + n * 2 + column);
}

static void assert_object(Rig *rig, unsigned slot, unsigned n) {
    uint8_t values[OBJECT_BYTES];
    describe(values, n);
    assert_call(rig, "qp_object_read", rig_address(rig, "values"), slot, QP_OK);
    assert_memory_equal(rig_ram(rig, "values"), values, OBJECT_BYTES);
    for (unsigned column = 0; column < 2; column++)
        assert_int_equal(*extra(rig, slot, column), 200 + n * 2 + column);
}

static void claim(Rig *rig, const char *table) {
    assert_call(rig, "qp_table_claim", rig_address(rig, table), 0, QP_OK);
    aim(rig, rig_address(rig, table), 0);
}

static void flagged_objects_join_those_already_there(void **state) {
    Rig *rig = *state;
    power_on(rig, 1, NULL);
    open_heap(rig, HEAP, 2000);
    claim(rig, "rocks");
    for (unsigned n = 0; n < 5; n++)
        make(rig, n);
    assert_int_equal(status_of(call(rig, "qp_save_table")), QP_OK);
    make(rig, 5);
    assert_int_equal(status_of(call(rig, "qp_save_table")), QP_FULL);

    claim(rig, "ships");
    assert_int_equal(status_of(call(rig, "qp_restore_table")), QP_DENIED);
    claim(rig, "wider");
    assert_int_equal(status_of(call(rig, "qp_restore_table")), QP_DENIED);
    claim(rig, "again");
    make(rig, 4);
    assert_int_equal(status_of(call(rig, "qp_restore_table")), QP_OK);
    assert_int_equal(status_of(call(rig, "qp_restore_table")), QP_FULL);
    assert_int_equal(call_with(rig, "qp_table_count", rig_address(rig, "again"), 0).a, 3);
    assert_object(rig, 0, 4);
    assert_object(rig, 1, 1);
    assert_object(rig, 2, 3);
}

/* With both copies sound and of the same size, and every cell changing. */
static void costs_are_as_documented(void **state) {
    /* The chip takes 10 ms for each cell, and a cycle of the loop that polls it 4.5 ticks or more.
     */
    enum { HEADER_WRITES = 3, WRITE_CYCLES = 160000 * 2 / 9 };
    Rig *rig = *state;
    for (size_t size = 2; size <= 58; size += 56) {
        power_on(rig, 1, NULL);
        RigResult saved;
        for (unsigned i = 0; i < 3; i++) {
            g_autoptr(GBytes) data = make_data(i, size, 0);
            offer(rig, data);
            saved = call(rig, "qp_save_data");
        }
        RigResult restored = call(rig, "qp_restore_data");
        uint64_t waiting = (size / 2 + HEADER_WRITES) * WRITE_CYCLES;
        assert_in_range(saved.cycles, 1, 60000 + 9600 * size + waiting);
        assert_in_range(restored.cycles, 1, 21500 + 4800 * size);
        assert_in_range(saved.stack_bytes, 1, 20);
        assert_in_range(restored.stack_bytes, 1, 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_chip_keeps_a_save_through_a_power_cycle),
        cmocka_unit_test(a_cut_at_any_step_leaves_the_old_save_or_the_new),
        cmocka_unit_test(the_newest_wins_when_the_serial_number_wraps),
        cmocka_unit_test(a_failure_is_told_and_spoils_nothing),
        cmocka_unit_test(a_save_comes_back_as_a_block),
        cmocka_unit_test(flagged_objects_join_those_already_there),
        cmocka_unit_test(costs_are_as_documented),
    };
    return cmocka_run_group_tests(tests, build, dispose);
}
