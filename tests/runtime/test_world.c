/* The `world` workload, as a player and a profiler see it. */
#include "tests/runtime/assets.h"

enum { SET_BYTES = 6960 };

static int build(void **state) {
    Sandbox *box = *state = sandbox_new();
    expect_status(qprof(box, "build", "world", "-o", "world.lnx"), 0);
    return 0;
}

static int dispose(void **state) {
    sandbox_free(*state);
    return 0;
}

static void it_streams_for_a_minute_and_misses_no_frame(void **state) {
    sandbox_write(*state, "nobody.txt", "");
    static const char *const players[][2] = {{"--input", "nobody.txt"}, {"--seed", "4242"}};
    for (size_t i = 0; i < G_N_ELEMENTS(players); i++) {
        const cJSON *report = qprof_json(*state, "run", "world.lnx", "--from", "scroll",
                                         "--seconds", "60", players[i][0], players[i][1]);
        assert_string_equal(json_string(report, "run.stop"), "seconds");
        assert_int_equal(json_number(report, "frames.missed"), 0);
        assert_true(json_number(report, "frames.presented") >= json_number(report, "frames.count"));
        assert_int_equal(cJSON_GetArraySize(json_find(report, "hazards")), 0);
        assert_true(json_number(report, "functions.qp_checksum.calls") * SET_BYTES >= 256 << 10);
        assert_true(json_number(report, "functions.qp_heap_release.calls") >= 30);
        assert_true(json_number(report, "queues.loader.latency_ticks.count") >= 40);
        assert_true(json_number(report, "tasks._draw_tiles.frame_ticks.p50") > 0);
        assert_true(json_number(report, "tasks._show_title.runs") > 0);
    }
}

static void the_cart_alone_holds_its_marks(void **state) {
    size_t size = 0;
    const char *cart = sandbox_read(*state, "world.lnx", &size);
    sandbox_write_bytes(*state, "alone.lnx", cart, size);
    const cJSON *report = qprof_json(*state, "run", "alone.lnx", "--seconds", "3");
    assert_true(json_number(report, "queues.loader.latency_ticks.count") > 0);
    assert_true(json_number(report, "queues.messages.latency_ticks.count") > 0);
    assert_non_null(json_find(report, "heap.blocks.0"));

    g_autoptr(Rig) rig = rig_new("%s", tree_path(*state, "profiles/world.json"));
    unsigned tables = 0;
    for (unsigned at = 0x200; at < 0xC000; at++) {
        const uint8_t header[] = {0x71, 0xD0, (uint8_t)at, (uint8_t)(at >> 8)};
        tables += memcmp(rig_ram(rig, "$0") + at, header, sizeof header) == 0;
    }
    assert_int_equal(tables, 1);
}

static void it_notices_a_wrong_tile(void **state) {
    size_t size = 0;
    const char *cart = sandbox_read(*state, "world.lnx", &size);
    g_autofree char *damaged = g_memdup2(cart, size);
    damaged[size - 4] ^= 1; /* among the last literals of the last land */
    sandbox_write_bytes(*state, "damaged.lnx", damaged, size);
    Outcome outcome = qprof(*state, "run", "damaged.lnx", "--seconds", "150");
    assert_contains(expect_status(outcome, 3).err, "a tile is wrong");
}

static void the_best_score_outlasts_the_power(void **state) {
    expect_status(qprof(*state, "run", "world.lnx", "--seed", "7", "--seconds", "40",
                        "--save-eeprom", "best.sav"),
                  0);
    size_t size = 0;
    const char *saved = sandbox_read(*state, "best.sav", &size);
    g_autoptr(GBytes) contents = g_bytes_new(saved, size);
    g_autoptr(Rig) rig = rig_new("%s", tree_path(*state, "profiles/world.json"));
    rig_setup(rig)->save = contents;
    rig_boot(rig, CPU_LYNX1);
    rig_run_until(rig, "_scroll");
    assert_true(rig_peek16(rig, "_best_score") > 0);
}

static void pause_holds_the_race(void **state) {
    sandbox_write(*state, "pause.txt", "100 A\n110\n200 PAUSE\n205\n300 PAUSE\n305\n");
    const cJSON *report = qprof_json(*state, "run", "world.lnx", "--input", "pause.txt",
                                     "--from-frame", "150", "--frames", "250");
    assert_in_range(json_number(report, "tasks._sail.runs"), 250 - 108, 250 - 102);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_streams_for_a_minute_and_misses_no_frame),
        cmocka_unit_test(the_cart_alone_holds_its_marks),
        cmocka_unit_test(it_notices_a_wrong_tile),
        cmocka_unit_test(the_best_score_outlasts_the_power),
        cmocka_unit_test(pause_holds_the_race),
    };
    return cmocka_run_group_tests(tests, build, dispose);
}
