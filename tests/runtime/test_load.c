/* Loading from the cart, plain and compressed. */
#include "tests/runtime/assets.h"

enum { BUFFER = 0x2800, BUFFER_END = 0xB000, RIVAL_BUFFER = 0xB000, FILLER = 0xA5, TIMER = 1 };
#define PLAIN ", \"compress\": false"
#define PACKED ", \"compress\": true"

static void fill(Rig *rig) { memset(ram_at(rig, BUFFER), FILLER, BUFFER_END - BUFFER); }

static void assert_only(Rig *rig, unsigned address, GBytes *data) {
    assert_holds(rig, address, data);
    const uint8_t *ram = ram_at(rig, 0);
    for (size_t at = BUFFER; at < BUFFER_END; at++)
        if (ram[at] != FILLER && (at < address || at >= address + g_bytes_get_size(data)))
            fail_msg("$%04zX was overwritten", at);
}

static RigResult assert_loads(Shelf *shelf, unsigned id, unsigned address) {
    fill(shelf->rig);
    RigResult result = call_with(shelf->rig, "qp_load_at", address, id);
    assert_int_equal(status_of(result), QP_OK);
    assert_only(shelf->rig, address, shelf->files[id]);
    return result;
}

static void any_data_comes_back_as_it_went(void **state) {
    (void)state;
    static const size_t sizes[] = {0, 1, 4, 15, 255, 256, 257, 512, 1025, 4097, 30000};
    static const int repeats[] = {0, 3, 30, 100};
    g_autoptr(Shelf) shelf = shelf_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(sizes); i++) {
        shelf_add(shelf, make_data(i, sizes[i], 0), PLAIN);
        for (unsigned kind = 0; kind < G_N_ELEMENTS(repeats); kind++)
            shelf_add(shelf, make_data(i * 8 + kind, sizes[i], repeats[kind]), PACKED);
    }
    shelf_add(shelf, g_bytes_new_take(g_malloc0(9000), 9000), "");
    Rig *rig = shelf_build(shelf);
    for (CpuModel model = CPU_LYNX1; model <= CPU_LYNX2; model++) {
        rig_boot(rig, model);
        for (unsigned id = 1; id <= shelf->count; id++) {
            assert_loads(shelf, id, BUFFER + 300 + id * 37 % 256 * (model == CPU_LYNX1));
            assert_int_equal(call_with(rig, "qp_load_size", id, 0).ax,
                             g_bytes_get_size(shelf->files[id]));
        }
    }
}

static void a_cart_of_512_kib_loads_to_its_end(void **state) {
    (void)state;
    g_autoptr(Shelf) shelf = shelf_new();
    for (unsigned i = 0; i < 15; i++)
        shelf_add(shelf, make_data(i, 34000, i % 3 == 2), i % 3 ? PACKED : PLAIN);
    shelf_build(shelf);
    for (unsigned id = 1; id <= shelf->count; id++)
        assert_loads(shelf, id, BUFFER + id);
}

static void an_entry_may_name_its_address(void **state) {
    (void)state;
    g_autoptr(Shelf) shelf = shelf_new();
    uint8_t placed = shelf_add(shelf, make_data(1, 700, 30), ", \"address\": \"$4321\"");
    uint8_t loose = shelf_add(shelf, make_data(2, 0x200, 30), "");
    Rig *rig = shelf_build(shelf);
    fill(rig);
    assert_call(rig, "qp_load", placed, 0, QP_OK);
    assert_only(rig, 0x4321, shelf->files[placed]);

    assert_call(rig, "qp_load", loose, 0, QP_INVALID);
    assert_call(rig, "qp_load", loose + 3, 0, QP_NOT_FOUND);
    assert_call(rig, "qp_load", 0xFFFF, 0, QP_NOT_FOUND);
    assert_call(rig, "qp_load_at", 0x01FF, loose, QP_INVALID);
    assert_call(rig, "qp_load_at", 0xFA01, loose, QP_INVALID);
    assert_call(rig, "qp_load_at", 0xFF00, loose, QP_INVALID);
    assert_call(rig, "qp_load_at", 0xFA00, loose, QP_OK);
    assert_int_equal(rig_peek(rig, "qp_cart_lock+1"), 0);
}

static void a_block_is_claimed_for_the_load(void **state) {
    (void)state;
    g_autoptr(Shelf) shelf = shelf_new();
    shelf_add(shelf, make_data(1, 700, 30), PACKED);
    shelf_add(shelf, make_data(2, 900, 0), PLAIN);
    shelf_add(shelf, make_data(3, 0, 0), "");
    Rig *rig = shelf_build(shelf);
    uint16_t owner = rig_address(rig, "owner");
    for (unsigned id = 1; id <= shelf->count; id++) {
        open_heap(rig, BUFFER, 1000);
        assert_call(rig, "qp_load_block", owner, id, QP_OK);
        assert_holds(rig, rig_peek16(rig, "owner"), shelf->files[id]);
        assert_int_equal(*ram_at(rig, rig_peek16(rig, "owner") - 2U), 0); /* free to move */
        assert_call(rig, "qp_heap_check", rig_address(rig, "report"), 0, QP_OK);
        assert_call(rig, "qp_heap_done", 0, 0, QP_OK);
    }
    open_heap(rig, BUFFER, 800);
    for (unsigned id = 2; id < 100; id += 90) {
        rig_poke16(rig, "owner", 0x1234);
        assert_call(rig, "qp_load_block", owner, id, id == 2 ? QP_NO_MEMORY : QP_NOT_FOUND);
        assert_int_equal(rig_peek16(rig, "owner"), 0);
    }
    assert_int_equal(rig_peek(rig, "qp_cart_lock+1"), 0);
}

static void a_cc65_directory_loads_too(void **state) {
    (void)state;
    enum { FILES = 300, SIZE = 1500 };
    g_autofree char *config = g_canonicalize_filename("tests/runtime/programs/directory.cfg", NULL);
    g_autoptr(Rig) rig = rig_new("-C '%s' tests/runtime/programs/directory.s", config);
    for (unsigned file = 1; file <= FILES; file++) {
        assert_call(rig, "qp_load", file, 0, QP_OK);
        const uint8_t *data = ram_at(rig, 0x4000 + file);
        for (unsigned i = 0; i < SIZE; i++)
            assert_int_equal(data[i], (file + i) % 251);
    }
    assert_call(rig, "qp_load", FILES + 1, 0, QP_NOT_FOUND);
}

static void start_timer(Rig *rig, const char *handler, unsigned microseconds) {
    unsigned clock = g_bit_storage(microseconds >> 8);
    assert_int_equal(call_with(rig, "qp_irq_call", rig_address(rig, handler), TIMER).a, QP_OK);
    call_with(rig, "qp_irq_timer", clock << 8 | microseconds >> clock, TIMER);
}

static void a_load_survives_a_move_at_any_instruction(void **state) {
    (void)state;
    g_autoptr(Shelf) shelf = shelf_new();
    shelf_add(shelf, make_data(1, 330, 20), PACKED);
    shelf_add(shelf, make_data(2, 300, 0), PLAIN);
    Rig *rig = shelf_build(shelf);
    call_with(rig, "qp_irq_call", rig_address(rig, "intrude"), TIMER);
    memset(ram_at(rig, BUFFER), FILLER, 0x800);
    rig_save(rig);
    for (uint8_t id = 1; id <= 2; id++) {
        RigCall call = {.a = 0x55, .x = (BUFFER >> 8) + 2, .y = id, .raise = 1 << TIMER};
        size_t end = BUFFER + 0x255 + g_bytes_get_size(shelf->files[id]);
        for (;; call.boundary += 1 + id) {
            rig_restore(rig);
            if (!rig_call(rig, "qp_load_at", call).raised)
                break;
            assert_int_equal(rig_peek16(rig, "intrusions"), 1);
            assert_holds(rig, BUFFER + 0x255, shelf->files[id]);
            assert_memory_equal(ram_at(rig, BUFFER + 0x155), ram_at(rig, BUFFER), 0x100);
            assert_memory_equal(ram_at(rig, (unsigned)end), ram_at(rig, BUFFER), 0x100);
        }
        assert_true(call.boundary > 1000);
    }
}

static void a_load_ends_however_often_the_cart_moves(void **state) {
    (void)state;
    g_autoptr(Shelf) shelf = shelf_new();
    shelf_add(shelf, make_data(1, 9000, 20), PACKED);
    shelf_add(shelf, make_data(2, 9000, 0), PLAIN);
    Rig *rig = shelf_build(shelf);
    for (unsigned period = 500; period < 16000; period = period * 3 / 2) {
        start_timer(rig, period & 1 ? "intrude" : "intrude_as_cc65", period);
        for (unsigned id = 1; id <= 2; id++) {
            rig_poke16(rig, "intrusions", 0);
            assert_loads(shelf, id, BUFFER + period % 256);
            assert_true(rig_peek16(rig, "intrusions") >= 2);
        }
    }
}

static void a_thread_that_wants_the_cart_gets_it_during_a_load(void **state) {
    (void)state;
    g_autoptr(Shelf) shelf = shelf_new();
    shelf_add(shelf, make_data(1, 20000, 20), PACKED);
    shelf_add(shelf, make_data(2, 20000, 0), PLAIN);
    uint8_t small = shelf_add(shelf, make_data(3, 400, 20), PACKED);
    Rig *rig = shelf_build(shelf);
    rig_poke(rig, "rival_id", small);
    call_with(rig, "qp_thread_start", rig_address(rig, "rival_thread"), 0);
    start_timer(rig, "wake_rival", 12000);
    for (unsigned id = 1; id <= 2; id++) {
        rig_poke(rig, "rival_loads", 0);
        assert_loads(shelf, id, BUFFER + 77);
        assert_true(rig_peek(rig, "rival_loads") >= 6);
        assert_holds(rig, RIVAL_BUFFER, shelf->files[small]);
    }
}

static void threads_take_turns_between_the_banks(void **state) {
    (void)state;
    g_autoptr(Shelf) shelf = shelf_new();
    uint8_t small[2] = {shelf_add(shelf, make_data(99, 400, 20), PACKED)};
    for (unsigned i = 0; i < 29; i++)
        shelf_add(shelf, make_data(i, 34000, 0), i % 2 ? PACKED : PLAIN);
    small[1] = shelf_add(shelf, make_data(98, 16000, 0), PLAIN);
    Rig *rig = shelf_build(shelf);
    call_with(rig, "qp_thread_start", rig_address(rig, "rival_thread"), 0);
    for (unsigned bank = 0; bank < 2; bank++) {
        rig_poke(rig, "rival_id", small[bank]);
        unsigned other = bank ? 2 : small[1] - 2U;
        for (unsigned id = other; id < other + 2; id++) {
            RigCall call = {.x = BUFFER >> 8, .y = (uint8_t)id, .raise = 1 << TIMER, 20000};
            call_with(rig, "qp_irq_call", rig_address(rig, "wake_rival"), TIMER);
            rig_poke(rig, "rival_loads", 0);
            assert_int_equal(status_of(rig_call(rig, "qp_load_at", call)), QP_OK);
            assert_int_equal(rig_peek(rig, "rival_loads"), 1);
            assert_holds(rig, BUFFER, shelf->files[id]);
            assert_holds(rig, RIVAL_BUFFER, shelf->files[small[bank]]);
        }
    }
}

static void costs_are_as_documented(void **state) {
    (void)state;
    g_autoptr(Shelf) shelf = shelf_new();
    uint8_t plain = shelf_add(shelf, make_data(1, 30000, 0), PLAIN);
    uint8_t tiny = shelf_add(shelf, make_data(2, 1, 0), PLAIN);
    Rig *rig = shelf_build(shelf);
    RigResult size = call_with(rig, "qp_load_size", tiny, 0);
    RigResult small = assert_loads(shelf, tiny, BUFFER), large = assert_loads(shelf, plain, BUFFER);
    assert_in_range(size.cycles, 1, 2400);
    assert_in_range(size.stack_bytes, 1, 14);
    assert_in_range(small.cycles, 1, 2400 + 800 + 4.7 * 1024);
    assert_in_range(large.cycles, 1, small.cycles + 14.5 * 30000);
    assert_in_range(large.stack_bytes, 1, 24);

    rig_poke16(rig, "qp_checksum_size", 30000);
    assert_in_range(call_with(rig, "qp_checksum", BUFFER, 0).cycles, 1, 60 + 25.1 * 30000);
}

static void c_can_load_cache_and_save(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_copy(box, "game.c", "tests/runtime/programs/assets_c.c");
    g_autofree char *text = g_strnfill(600, 'a');
    sandbox_write(box, "text.txt", text);
    sandbox_write(box, "game.json",
                  "{\"program\": \"game.c\", \"eeprom_chip\": \"93c46\","
                  " \"assets\": [\"text.txt\", {\"overlay\": \"EXTRA\"}]}");
    expect_status(qprof(box, "build", "game.json", "-o", "cart.lnx"), 0);
    const cJSON *report = qprof_json(box, "run", "cart.lnx");
    assert_string_equal(json_string(report, "run.stop"), "exit");
    assert_int_equal(cJSON_GetArraySize(json_find(report, "hazards")), 0);
    assert_int_equal(json_number(report, "queues.loader.posted"), 1);
    assert_int_equal(json_number(report, "queues.loader.dispatched"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_data_comes_back_as_it_went),
        cmocka_unit_test(a_cart_of_512_kib_loads_to_its_end),
        cmocka_unit_test(an_entry_may_name_its_address),
        cmocka_unit_test(a_block_is_claimed_for_the_load),
        cmocka_unit_test(a_cc65_directory_loads_too),
        cmocka_unit_test(a_load_survives_a_move_at_any_instruction),
        cmocka_unit_test(a_load_ends_however_often_the_cart_moves),
        cmocka_unit_test(a_thread_that_wants_the_cart_gets_it_during_a_load),
        cmocka_unit_test(threads_take_turns_between_the_banks),
        cmocka_unit_test(costs_are_as_documented),
        cmocka_unit_test(c_can_load_cache_and_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
