/* The asset cache and its loader thread. */
#include "tests/runtime/assets.h"

enum { HEAP = 0x3000, SLOTS = 4, FILES = 7, SIZE = 1000, BLOCK = SIZE + 16, LOADER = 3 };
enum { HUGE = FILES + 1, ONE, TWO, NORMAL = 1, BACKGROUND = 3, TIDY_MODE = 2 };

static int build(void **state) {
    Shelf *shelf = *state = shelf_new();
    for (unsigned i = 0; i < FILES; i++)
        shelf_add(shelf, make_data(i, SIZE, i % 2 ? 30 : 0), "");
    shelf_add(shelf, make_data(FILES, 20000, 30), "");
    shelf_build(shelf);
    return 0;
}

static int dispose(void **state) {
    shelf_free(*state);
    return 0;
}

/* With a heap that has room for `blocks` assets. */
static Rig *boot(Shelf *shelf, unsigned blocks, unsigned class) {
    rig_boot(shelf->rig, CPU_LYNX1);
    open_heap(shelf->rig, HEAP, blocks * BLOCK + 8);
    assert_call(shelf->rig, "qp_loader_start", class, LOADER, QP_OK);
    return shelf->rig;
}

static unsigned status(Rig *rig, unsigned id) {
    return status_of(call_with(rig, "qp_asset_status", id, 0));
}

static uint16_t fetch(Shelf *shelf, const char *routine, unsigned id) {
    RigResult result = call_with(shelf->rig, routine, id, 0);
    assert_int_equal(status_of(result), QP_OK);
    if (id <= shelf->count)
        assert_holds(shelf->rig, result.ax, shelf->files[id]);
    return result.ax;
}

static void a_miss_returns_at_once_and_the_loader_follows(void **state) {
    Rig *rig = boot(*state, 3, NORMAL);
    assert_call(rig, "qp_loader_start", NORMAL, LOADER + 1, QP_EXISTS);
    assert_int_equal(status(rig, 1), QP_EMPTY);
    for (unsigned id = 1; id <= 3; id++)
        for (int again = 0; again < 2; again++)
            assert_call(rig, "qp_asset_resolve", id, 0, QP_BUSY);
    call_with(rig, "qp_preempt", 0x03FF, 1);
    rig_run_for(rig, 0.2);
    for (unsigned id = 1; id <= 3; id++)
        fetch(*state, "qp_asset_resolve", id);
    assert_call(rig, "qp_asset_resolve", 0, 0, QP_NOT_FOUND);
    assert_call(rig, "qp_asset_resolve", TWO + 1, 0, QP_NOT_FOUND);
}

static void waiting_is_refused_where_it_could_not_end(void **state) {
    Rig *rig = ((Shelf *)*state)->rig;
    rig_boot(rig, CPU_LYNX2);
    open_heap(rig, HEAP, 2 * BLOCK);
    assert_call(rig, "qp_asset_wait", 1, 0, QP_INVALID);
    assert_call(rig, "qp_loader_start", BACKGROUND, LOADER, QP_OK);
    assert_int_not_equal(status_of(call_with(rig, "wait_in_critical_section", 1, 0)), QP_OK);
    assert_call(rig, "qp_asset_unpin", 1, 0, QP_INVALID);
    fetch(*state, "qp_asset_wait", 1);
}

/* The model: when each asset was last used, or 0 if it is not loaded. */
static void evict_oldest(unsigned *used, const unsigned *pins) {
    unsigned oldest = 0;
    for (unsigned id = 1; id <= FILES; id++)
        if (used[id] && !pins[id] && (!oldest || used[id] < used[oldest]))
            oldest = id;
    used[oldest] = 0;
}

static void follow_model(Shelf *shelf, unsigned blocks, unsigned seed) {
    Rig *rig = boot(shelf, blocks, BACKGROUND);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    unsigned used[FILES + 1] = {0}, pins[FILES + 1] = {0}, where[FILES + 1] = {0};
    for (unsigned now = 1; now <= 400; now++) {
        unsigned id = 1 + g_rand_int(random) % FILES, loaded = 0, pinned = 0;
        for (unsigned other = 1; other <= FILES; other++) {
            assert_int_equal(status(rig, other), used[other] ? QP_OK : QP_EMPTY);
            loaded += used[other] != 0;
            pinned += pins[other] != 0;
        }
        if (now % 7 == 0)
            assert_call(rig, "qp_heap_tidy", 0, 0, QP_OK);
        if (pins[id] && g_rand_int(random) % 4) {
            assert_call(rig, "qp_asset_unpin", id, 0, QP_OK);
            pins[id]--;
            continue;
        }
        if (!used[id] && pinned == MIN(blocks, SLOTS))
            continue;
        if (!used[id] && loaded == MIN(blocks, SLOTS))
            evict_oldest(used, pins);
        uint16_t address = fetch(shelf, "qp_asset_wait", id);
        if (pins[id])
            assert_int_equal(address, where[id]);
        where[id] = address;
        used[id] = now;
        if (g_rand_int(random) % 4 == 0) {
            assert_call(rig, "qp_asset_pin", id, 0, QP_OK);
            pins[id]++;
        }
    }
    assert_call(rig, "qp_heap_check", rig_address(rig, "report"), 0, QP_OK);
}

static void the_least_recently_used_goes_when_memory_is_short(void **state) {
    follow_model(*state, SLOTS - 1, 1);
}

static void the_least_recently_used_goes_when_slots_are_short(void **state) {
    follow_model(*state, SLOTS + 2, 2);
}

static void a_failure_is_told_and_then_tried_again(void **state) {
    Rig *rig = boot(*state, 2, BACKGROUND);
    for (unsigned id = 1; id <= 3; id++)
        assert_call(rig, "qp_asset_pin", id, 0, QP_OK);
    assert_call(rig, "qp_asset_wait", HUGE, 0, QP_NO_MEMORY);
    assert_int_equal(status(rig, 3), QP_NO_MEMORY);
    fetch(*state, "qp_asset_resolve", 1);
    fetch(*state, "qp_asset_resolve", 2);
    assert_call(rig, "qp_asset_unpin", 1, 0, QP_OK);
    assert_call(rig, "qp_asset_resolve", 3, 0, QP_NO_MEMORY);
    assert_call(rig, "qp_asset_resolve", 3, 0, QP_BUSY);
    fetch(*state, "qp_asset_wait", 3);

    for (unsigned id = 4; id <= 5; id++)
        assert_call(rig, "qp_asset_pin", id, 0, QP_OK);
    assert_call(rig, "qp_asset_resolve", 6, 0, QP_FULL);
    for (unsigned pins = 1; pins <= 255; pins++)
        assert_call(rig, "qp_asset_pin", 2, 0, pins < 255 ? QP_OK : QP_FULL);
}

static void the_loader_moves_no_block_and_a_pin_holds_one_still(void **state) {
    Rig *rig = boot(*state, 3, BACKGROUND);
    uint16_t first = fetch(*state, "qp_asset_wait", 1);
    uint16_t second = fetch(*state, "qp_asset_wait", 2);
    fetch(*state, "qp_asset_wait", 3);
    assert_call(rig, "qp_heap_set_mode", TIDY_MODE, 0, QP_OK);
    assert_int_equal(fetch(*state, "qp_asset_wait", 4), first);
    assert_int_equal(fetch(*state, "qp_asset_resolve", 2), second);

    assert_call(rig, "qp_asset_pin", 2, 0, QP_OK);
    assert_call(rig, "qp_asset_wait", HUGE, 0, QP_NO_MEMORY);
    assert_call(rig, "qp_heap_tidy", 0, 0, QP_OK);
    assert_int_equal(fetch(*state, "qp_asset_resolve", 2), second);
    assert_call(rig, "qp_asset_unpin", 2, 0, QP_OK);
    assert_call(rig, "qp_heap_tidy", 0, 0, QP_OK);
    assert_int_equal(fetch(*state, "qp_asset_resolve", 2), first);

    assert_call(rig, "qp_heap_done", 0, 0, QP_OK);
    assert_int_equal(status(rig, 2), QP_EMPTY);
    open_heap(rig, HEAP, 2 * BLOCK);
    fetch(*state, "qp_asset_wait", 2);
}

static void overlays_take_turns(void **state) {
    Rig *rig = boot(*state, 1, BACKGROUND);
    enum { AREA = 0xC038 - 303 };
    fetch(*state, "qp_asset_wait", 1);
    assert_int_equal(fetch(*state, "qp_asset_wait", ONE), AREA);
    assert_int_equal(call_with(rig, "overlay_one", 0, 0).a, 11);
    assert_call(rig, "qp_asset_pin", ONE, 0, QP_OK);
    assert_call(rig, "qp_asset_wait", TWO, 0, QP_DENIED);
    assert_int_equal(call_with(rig, "overlay_one", 0, 0).a, 11);
    assert_call(rig, "qp_asset_unpin", ONE, 0, QP_OK);
    assert_int_equal(fetch(*state, "qp_asset_wait", TWO), AREA);
    assert_int_equal(call_with(rig, "overlay_two", 0, 0).a, 22);
    assert_int_equal(status(rig, ONE), QP_EMPTY);
    fetch(*state, "qp_asset_resolve", 1);
}

static void an_urgent_thread_pre_empts_the_loader_and_finds_the_heap_whole(void **state) {
    enum { SOURCE = 1, STRIDE = 5, SEARCH_ENDS = 4000 };
    Rig *rig = boot(*state, 3, BACKGROUND);
    call_with(rig, "qp_thread_start", rig_address(rig, "checker_thread"), 0);
    call_with(rig, "qp_irq_call", rig_address(rig, "wake_rival"), SOURCE);
    for (unsigned id = 1; id <= 3; id++)
        fetch(*state, "qp_asset_wait", id);
    rig_save(rig);
    unsigned intrusions = 0;
    for (unsigned at = 0; at < SEARCH_ENDS; at += STRIDE) {
        rig_restore(rig);
        RigCall call = {.a = 4, .raise = 1 << SOURCE, .boundary = at};
        RigResult result = rig_call(rig, "qp_asset_wait", call);
        assert_holds(rig, result.ax, ((Shelf *)*state)->files[4]);
        assert_int_equal(rig_peek(rig, "rival_loads"), 1);
        assert_int_equal(rig_peek(rig, "damaged") | rig_peek(rig, "qp_hold"), 0);
        intrusions += rig_peek(rig, "intruded");
    }
    assert_true(intrusions > 500 / STRIDE);
}

static void costs_are_as_documented(void **state) {
    static const struct {
        const char *routine;
        unsigned id, cycles, stack_bytes;
    } calls[] = {{"qp_asset_resolve", 1, 230, 6}, {"qp_asset_wait", 1, 450, 16},
                 {"qp_asset_pin", 1, 300, 6},     {"qp_asset_unpin", 1, 180, 4},
                 {"qp_asset_status", 1, 115, 4},  {"qp_asset_resolve", 2, 500, 12}};
    Rig *rig = boot(*state, 3, BACKGROUND);
    fetch(*state, "qp_asset_wait", 1);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        RigResult result = call_with(rig, calls[i].routine, calls[i].id, 0);
        assert_in_range(result.cycles, calls[i].cycles * 9 / 10, calls[i].cycles);
        assert_in_range(result.stack_bytes, 1, calls[i].stack_bytes);
    }
}

static void assembly_reaches_ids_above_255(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_copy(box, "game.s", "tests/runtime/programs/wide_ids.s");
    g_autoptr(GString) profile = g_string_new("{\"program\": \"game.s\", \"assets\": [");
    for (unsigned id = 1; id <= 300; id++) {
        g_autofree char *name = g_strdup_printf("%03u", id);
        sandbox_write(box, name, name);
        g_string_append_printf(profile, "\"%s\"%s", name, id < 300 ? "," : "]}");
    }
    g_autoptr(Rig) rig = rig_new("%s", sandbox_write(box, "game.json", profile->str));
    open_heap(rig, HEAP, 1000);
    assert_call(rig, "load_high_at", 0xB000, 44, QP_OK);
    assert_memory_equal(ram_at(rig, 0xB000), "300", 3);
    assert_call(rig, "load_high_block", rig_address(rig, "owner"), 0, QP_OK);
    assert_memory_equal(ram_at(rig, rig_peek16(rig, "owner")), "256", 3);

    assert_call(rig, "qp_loader_start", BACKGROUND, 2, QP_OK);
    assert_memory_equal(ram_at(rig, call_with(rig, "qp_asset_wait_wide", 263, 0).ax), "263", 3);
    assert_memory_equal(ram_at(rig, call_with(rig, "qp_asset_wait", 0x107, 0).ax), "007", 3);
    static const char *const routines[] = {"resolve", "wait", "pin", "unpin", "status"};
    static const unsigned narrow_cycles[] = {230, 450, 300, 180, 115};
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++) {
        g_autofree char *name = g_strdup_printf("qp_asset_%s_wide", routines[i]);
        RigResult result = call_with(rig, name, 263, 0);
        assert_int_equal(status_of(result), QP_OK);
        assert_in_range(result.cycles, 1, narrow_cycles[i] + 200);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_miss_returns_at_once_and_the_loader_follows),
        cmocka_unit_test(waiting_is_refused_where_it_could_not_end),
        cmocka_unit_test(the_least_recently_used_goes_when_memory_is_short),
        cmocka_unit_test(the_least_recently_used_goes_when_slots_are_short),
        cmocka_unit_test(a_failure_is_told_and_then_tried_again),
        cmocka_unit_test(the_loader_moves_no_block_and_a_pin_holds_one_still),
        cmocka_unit_test(overlays_take_turns),
        cmocka_unit_test(assembly_reaches_ids_above_255),
        cmocka_unit_test(an_urgent_thread_pre_empts_the_loader_and_finds_the_heap_whole),
        cmocka_unit_test(costs_are_as_documented),
    };
    return cmocka_run_group_tests(tests, build, dispose);
}
