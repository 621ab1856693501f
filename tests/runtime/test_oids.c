/* The default workload: that it keeps 60 Hz, and that each feature answers to the buttons. */
#include "sim/boards/script.h"
#include "tests/support/command.h"
#include "tests/support/rig.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { FRAME_TICKS = 267120, MINUTE = 3600 };
enum { LIVE = 0x80 };

/* Offsets in a Player. */
#define LIVES "_player+4"
#define WAVE "_player+5"

typedef struct {
    Rig *rig;
    Script script;
    uint64_t boot_frames;
} Game;

static int build(void **state) {
    g_autoptr(GString) sources = g_string_new("-Oir");
    g_autoptr(GDir) folder = g_dir_open("runtime/workloads/oids", 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;)
        if (g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".s"))
            g_string_append_printf(sources, " runtime/workloads/oids/%s", name);
    Game *game = *state = g_new0(Game, 1);
    game->rig = rig_new("%s", sources->str);
    game->script.steps = g_array_new(FALSE, TRUE, sizeof(Step));
    rig_run_until(game->rig, "_frame");
    game->boot_frames = cpu_now(&rig_machine(game->rig)->cpu).ticks / FRAME_TICKS;
    return 0;
}

static int destroy(void **state) {
    Game *game = *state;
    rig_free(game->rig);
    g_array_unref(game->script.steps);
    g_free(game);
    return 0;
}

/* Powers on with a script of frames, counted from about the game's first, and buttons. */
static Rig *start(void **state, const unsigned (*holds)[2], size_t count, uint64_t seed) {
    Game *game = *state;
    g_array_set_size(game->script.steps, 0);
    for (size_t i = 0; i < count; i++) {
        Step step = {.frame = game->boot_frames + holds[i][0], .buttons = (uint16_t)holds[i][1]};
        g_array_append_val(game->script.steps, step);
    }
    MachineSetup *setup = rig_setup(game->rig);
    setup->script = &game->script;
    setup->pictures = true;
    setup->seeded = seed != 0;
    setup->seed = seed;
    rig_boot(game->rig, CPU_LYNX1);
    rig_run_until(game->rig, "_frame");
    return game->rig;
}

#define START(state, ...)                                                                          \
    start(state, (const unsigned[][2]){__VA_ARGS__},                                               \
          sizeof((const unsigned[][2]){__VA_ARGS__}) / sizeof(unsigned[2]), 0)

#define ONE_PLAYER                                                                                 \
    {10, BUTTON_A}, { 12, 0 }

static void run_frames(Rig *rig, unsigned frames) {
    while (frames-- > 0)
        rig_run_until(rig, "_frame");
}

static uint8_t *column(Rig *rig, const char *table, const char *pointer) {
    rig_call(rig, "qp_table_select", rig_ax(rig_address(rig, table)));
    return rig_ram(rig, "$0000") + rig_peek16(rig, pointer);
}

static unsigned count(Rig *rig, const char *table) {
    return rig_call(rig, "qp_table_count", rig_ax(rig_address(rig, table))).a;
}

static Screen picture(Rig *rig) {
    Screen screen;
    rig_machine(rig)->ops->screen(rig_machine(rig), &screen);
    return screen;
}

/* How many pixels in a band of lines have exactly this colour. */
static unsigned pixels_of(Rig *rig, uint32_t rgb, unsigned top, unsigned lines) {
    Screen screen = picture(rig);
    unsigned found = 0;
    for (size_t i = (size_t)top * SCREEN_WIDTH; i < (size_t)(top + lines) * SCREEN_WIDTH; i++) {
        const uint8_t *pixel = &screen.rgb[3 * i];
        found += (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]) == rgb;
    }
    return found;
}

enum { GREEN = 0x33FF77, YELLOW = 0xFFEE44 };

static void every_frame_is_presented(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *reports[] = {
        qprof_json(box, "run", "--seconds", "60"),
        qprof_json(box, "run", "--seconds", "60", "--seed", "1"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        const cJSON *report = reports[i];
        assert_string_equal(json_string(report, "run.stop"), "seconds");
        assert_int_equal(json_number(report, "frames.missed"), 0);
        assert_true(json_number(report, "frames.presented") >= json_number(report, "frames.count"));
        assert_int_equal(cJSON_GetArraySize(json_find(report, "hazards")), 0);
        assert_true(json_number(report, "switches.count") > 2 * 239 * 60);
        assert_true(json_number(report, "queues.jobs.latency_ticks.count") > MINUTE);
        assert_true(json_number(report, "tasks._update_oids.frame_ticks.max") > 0);
    }
}

static void the_busiest_frame_has_32_objects(void **state) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        Rig *rig = start(state, NULL, 0, seed);
        unsigned live = 0;
        for (unsigned frame = 0; frame < MINUTE && live < 32; frame++) {
            run_frames(rig, 1);
            live = count(rig, "_oids") + count(rig, "_mines") + count(rig, "_shots") +
                   count(rig, "_effects");
        }
        assert_true(live >= 32);
    }
}

static void thrust_turn_and_fire_work_together(void **state) {
    Rig *rig = START(state, ONE_PLAYER, {20, BUTTON_UP | BUTTON_RIGHT | BUTTON_A}, {36, 0});
    run_frames(rig, 38);
    assert_false(rig_peek(rig, "_demo"));
    assert_in_range(rig_peek(rig, "_ship_heading"), 8, 9); /* about 16 frames at half a heading */
    assert_true(rig_peek(rig, "_ship_x") > 80 && rig_peek(rig, "_ship_y") < 55);
    assert_in_range(count(rig, "_shots"), 1 + 2, 1 + 3);
    run_frames(rig, 26);
    assert_int_equal(count(rig, "_shots"), 1); /* out of range, which leaves the ship */
}

static void the_ship_wraps(void **state) {
    Rig *rig = START(state, ONE_PLAYER, {14, BUTTON_B});
    run_frames(rig, 70);
    assert_true((int8_t)rig_peek(rig, "_ship_y") < 20);
    run_frames(rig, 40);
    assert_true((int8_t)rig_peek(rig, "_ship_y") > 55);
}

static void hyperspace_needs_its_charge(void **state) {
    Rig *rig = START(state, ONE_PLAYER, {20, BUTTON_DOWN});
    run_frames(rig, 30);
    uint16_t place = (uint16_t)(rig_peek(rig, "_ship_x") << 8 | rig_peek(rig, "_ship_y"));
    assert_int_not_equal(place, 80 << 8 | 55);
    run_frames(rig, 100);
    assert_int_equal(rig_peek(rig, "_ship_x") << 8 | rig_peek(rig, "_ship_y"), place);
}

static void pause_holds_the_world_and_can_quit(void **state) {
    Rig *rig = START(state, ONE_PLAYER, {120, BUTTON_PAUSE}, {122, 0}, {180, BUTTON_PAUSE},
                     {182, 0}, {240, BUTTON_PAUSE}, {242, BUTTON_OPTION1});
    run_frames(rig, 130);
    uint8_t x = column(rig, "_oids", "qp_object_x")[0];
    uint16_t ticks = rig_peek16(rig, "qp_ticks");
    run_frames(rig, 40);
    assert_true(pixels_of(rig, YELLOW, 26, 10) > 200);
    assert_int_equal(column(rig, "_oids", "qp_object_x")[0], x);
    assert_int_equal(rig_peek16(rig, "qp_ticks"), ticks);
    run_frames(rig, 60);
    assert_int_not_equal(column(rig, "_oids", "qp_object_x")[0], x);
    assert_false(rig_peek(rig, "_demo"));
    run_frames(rig, 20);
    assert_true(rig_peek(rig, "_demo"));
}

static void the_about_page_opens_and_closes(void **state) {
    Rig *rig = START(state, {10, BUTTON_OPTION1}, {12, 0}, {200, BUTTON_A}, {202, 0});
    run_frames(rig, 190);
    assert_true(pixels_of(rig, GREEN, 30, 13) > 300);
    run_frames(rig, 20);
    assert_true(pixels_of(rig, GREEN, 30, 13) < 100);
    assert_true(rig_peek(rig, "_demo"));
}

static void flipping_turns_the_picture_and_the_pad(void **state) {
    Rig *rig = START(state, ONE_PLAYER, {20, BUTTON_OPTION2}, {30, BUTTON_LEFT}, {38, 0});
    run_frames(rig, 18);
    assert_int_equal(pixels_of(rig, GREEN, 3, 3), 90); /* the gauge */
    run_frames(rig, 22);
    assert_int_equal(pixels_of(rig, GREEN, SCREEN_HEIGHT - 6, 3), 90);
    assert_in_range(rig_peek(rig, "_ship_heading"), 4, 5);
}

static void hit_oid(Rig *rig, uint8_t slot) {
    rig_call(rig, "qp_table_select", rig_ax(rig_address(rig, "_oids")));
    rig_call(rig, "_oids_hit", (RigCall){.a = slot});
    run_frames(rig, 2);
}

static void a_hit_splits_and_the_score_rolls(void **state) {
    Rig *rig = START(state, ONE_PLAYER);
    run_frames(rig, 120);
    assert_int_equal(count(rig, "_oids"), 4);
    hit_oid(rig, 0);
    assert_int_equal(count(rig, "_oids"), 5);
    assert_true(column(rig, "_oids", "qp_object_scale")[0] <
                column(rig, "_oids", "qp_object_scale")[1]);
    assert_true(count(rig, "_effects") > 0);
    hit_oid(rig, 0);
    hit_oid(rig, 0);
    assert_int_equal(count(rig, "_oids"), 5);
    assert_int_equal(rig_peek16(rig, "_player"), 2 + 5 + 10);
    assert_in_range(rig_peek16(rig, "_shown_score"), 1, 5);
    run_frames(rig, 40);
    assert_int_equal(rig_peek16(rig, "_shown_score"), 17);
}

static void clearing_a_wave_brings_the_next(void **state) {
    Rig *rig = START(state, ONE_PLAYER);
    run_frames(rig, 120);
    for (uint8_t slot = 0; count(rig, "_oids") > 0; slot = (slot + 1) % 14) {
        rig_poke(rig, "_ship_shield", 200);
        if (column(rig, "_oids", "qp_object_flags")[slot] & LIVE)
            hit_oid(rig, slot);
    }
    run_frames(rig, 220);
    assert_int_equal(rig_peek(rig, WAVE), 2);
    assert_int_equal(count(rig, "_oids"), 5);
}

static void a_mine_finds_the_ship(void **state) {
    Rig *rig = START(state, ONE_PLAYER);
    run_frames(rig, 20);
    rig_call(rig, "_mines_lay", (RigCall){0});
    for (unsigned frame = 0; count(rig, "_effects") == 0; frame++) {
        assert_true(frame < 400);
        rig_poke(rig, "_ship_shield", 200);
        run_frames(rig, 1);
    }
    assert_int_equal(rig_peek16(rig, "_player"), 20); /* the shield broke it */
    run_frames(rig, 60);
    assert_int_equal(rig_peek16(rig, "_player"), 20 + 25); /* and left a gem */
}

static void two_players_take_turns_until_both_are_out(void **state) {
    Rig *rig = START(state, {10, BUTTON_B}, {12, 0});
    run_frames(rig, 20);
    for (unsigned life = 0; life < 6; life++) {
        while (!rig_peek(rig, "_ship_alive"))
            run_frames(rig, 1);
        run_frames(rig, 110);
        assert_int_equal(rig_peek(rig, LIVES), 3 - life / 2);
        assert_int_equal(rig_peek16(rig, "_player"), life % 2 ? 0 : life);
        if (life % 2 == 0 && life < 4) {
            unsigned slot = 0;
            while (column(rig, "_oids", "qp_object_scale")[slot] != 64)
                slot++;
            hit_oid(rig, (uint8_t)slot);
        }
        rig_call(rig, "_ship_explode", (RigCall){0});
    }
    run_frames(rig, 300);
    assert_true(rig_peek(rig, "_demo"));
    assert_int_equal(rig_peek16(rig, "_best_score"), 4);
}

typedef struct {
    int pitch, sixteenths;
} Note;

static Note next_note(Rig *rig, uint8_t voice) {
    RigResult result = rig_call(rig, "abc_next", (RigCall){.x = voice, .p = FLAG_I});
    return (Note){result.a & 0x80 ? -1 : result.a, result.y};
}

static void the_parser_reads_abc(void **state) {
    Rig *rig = start(state, NULL, 0, 0);
    static const char text[] = "\nX:7\nT:A b:c\nQ:1/4=97\n|: C ^F2 F =F _B,/ :|\nc'3 z F | ^c | c";
    static const Note expected[] = {
        {36, 2}, {42, 4}, {42, 2}, {41, 2}, {34, 1}, {36, 2}, {42, 4}, {42, 2},
        {41, 2}, {34, 1}, {60, 6}, {-1, 2}, {41, 2}, {49, 2}, {48, 2}, {36, 2},
    };
    memcpy(rig_ram(rig, "$F000"), text, sizeof text);
    rig_call(rig, "abc_begin", (RigCall){.x = 1, .y = 0xF0, .p = FLAG_I});
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        Note note = next_note(rig, 1);
        assert_memory_equal(&note, &expected[i], sizeof note);
    }
    assert_int_equal(rig_peek(rig, "abc_tempo"), 97);
}

/* Both voices of a tune must come round together: after 24 bars, or 28. */
static void the_voices_stay_together(void **state) {
    static const int bars[] = {24, 28};
    Rig *rig = start(state, NULL, 0, 0);
    for (size_t voice = 0; voice < 4; voice++) {
        const uint8_t *text = rig_ram(rig, "tunes") + 2 * voice;
        rig_call(rig, "abc_begin", (RigCall){.a = text[0], .y = text[1], .p = FLAG_I});
        Note opening[8];
        for (unsigned round = 0; round < 2; round++) {
            int time = 0;
            for (size_t i = 0; time < 16 * bars[voice / 2]; i++) {
                Note note = next_note(rig, 0);
                time += note.sixteenths;
                if (i < G_N_ELEMENTS(opening) && round == 0)
                    opening[i] = note;
                else if (i < G_N_ELEMENTS(opening))
                    assert_memory_equal(&note, &opening[i], sizeof note);
            }
            assert_int_equal(time, 16 * bars[voice / 2]);
        }
    }
}

static double melody_hertz(Rig *rig) {
    unsigned clock = rig_read(rig, 0xFD25) & 7;
    return 1e6 / (2 << clock) / (rig_read(rig, 0xFD24) + 1);
}

/* The title's tune opens with A and E, a quarter note each at 116 a minute. */
static void the_tune_is_in_pitch_and_in_time(void **state) {
    Rig *rig = start(state, NULL, 0, 0);
    rig_run_for(rig, 0.48);
    assert_in_range(melody_hertz(rig), 438, 442);
    rig_run_for(rig, 0.2);
    assert_in_range(melody_hertz(rig), 656, 662);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_is_presented),
        cmocka_unit_test(the_busiest_frame_has_32_objects),
        cmocka_unit_test(thrust_turn_and_fire_work_together),
        cmocka_unit_test(the_ship_wraps),
        cmocka_unit_test(hyperspace_needs_its_charge),
        cmocka_unit_test(pause_holds_the_world_and_can_quit),
        cmocka_unit_test(the_about_page_opens_and_closes),
        cmocka_unit_test(flipping_turns_the_picture_and_the_pad),
        cmocka_unit_test(a_hit_splits_and_the_score_rolls),
        cmocka_unit_test(clearing_a_wave_brings_the_next),
        cmocka_unit_test(a_mine_finds_the_ship),
        cmocka_unit_test(two_players_take_turns_until_both_are_out),
        cmocka_unit_test(the_parser_reads_abc),
        cmocka_unit_test(the_voices_stay_together),
        cmocka_unit_test(the_tune_is_in_pitch_and_in_time),
    };
    return cmocka_run_group_tests(tests, build, destroy);
}
