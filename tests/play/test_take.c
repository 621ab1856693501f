/* Recording, rewinding and the controls, with no window. */
#include "play/controls.h"
#include "play/take.h"
#include "sim/boards/script.h"
#include "tests/support/command.h"

#include <string.h>

enum { SUM = 0xF0, SEEN = 0xF2 };

static Program *load(Sandbox *box, const char *work, const char *input) {
    expect_status(qprof(box, "build", tree_path(box, "tests/play/programs/pad.c"), "-D", work, "-o",
                        "pad.lnx"),
                  0);
    g_autoptr(Options) options = options_new();
    assert_true(options_set(options, OPTION_PROGRAM, sandbox_path(box, "pad.lnx"), NULL, NULL));
    assert_true(!input || options_set(options, OPTION_INPUT, input, NULL, NULL));
    Program *program = program_load(options, NULL);
    assert_non_null(program);
    return program;
}

static void run_frames(Take *take, int count) {
    for (int i = 0; i < count; i++)
        take_run_frame(take);
}

static void tap(Take *take, uint16_t buttons) {
    take_hold(take, buttons);
    take_hold(take, 0);
}

/* Runs the take's script on pad.lnx, and returns the RAM at the end of its scene. */
static const uint8_t *replay(Sandbox *box, const Take *take, const Program *program) {
    g_autofree char *scene = take_frame_scene(take, program->options),
                    *text = take_script(take, scene);
    g_autofree char *command =
        g_strdup_printf("qprof run pad.lnx --input play.txt --seed 5 %s -o end.ram", scene);
    sandbox_write(box, "play.txt", text);
    expect_status(sandbox_shell(box, command), 0);
    return (const uint8_t *)sandbox_read(box, "end.ram", NULL);
}

static void mash(Take *take, GRand *dice, int turns) {
    for (int turn = 0; turn < turns; turn++) {
        if (g_rand_int_range(dice, 0, 8) == 0)
            for (int back = g_rand_int_range(dice, 1, 4); back > 0; back--)
                take_rewind(take);
        take_hold(take, (uint16_t)g_rand_int_range(dice, 0, 0x200));
        run_frames(take, g_rand_int_range(dice, 0, 9));
    }
    run_frames(take, 1);
}

static void any_play_with_rewinds_replays_to_the_same_ram(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    for (unsigned seed = 0; seed < 6; seed++) {
        g_autoptr(Program) program = load(box, seed % 2 ? "WORK=100" : "WORK=2500", NULL);
        g_autoptr(Take) take = take_new(program, &(Observers){0}, NULL);
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        mash(take, dice, 100);
        assert_int_equal(take_machine(take)->cpu.memory[SEEN], 0xFF);
        assert_memory_equal(replay(box, take, program), take_machine(take)->cpu.memory,
                            MEMORY_SIZE);
    }
}

static void marked_scene_is_the_same_game_at_another_speed(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(Program) program = load(box, "WORK=100", NULL);
    g_autoptr(Take) take = take_new(program, &(Observers){0}, NULL);
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    run_frames(take, 30);
    tap(take, BUTTON_A);
    run_frames(take, 60);
    take_mark(take);
    for (int turn = 0; turn < 30; turn++) {
        take_hold(take, (uint16_t)g_rand_int_range(dice, 0, 0x100));
        run_frames(take, 3);
    }
    take_mark(take);
    run_frames(take, 10);
    const uint8_t *fast = replay(box, take, program);
    assert_int_equal(option_whole(program->options, OPTION_PICTURES), 90);
    program_free(load(box, "WORK=2500", NULL));
    assert_memory_equal(replay(box, take, program) + SUM, fast + SUM, 3);
}

static void brief_tap_counts_and_a_rewind_undoes_it(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(Program) program = load(box, "WORK=2500", NULL);
    g_autoptr(Take) take = take_new(program, &(Observers){0}, NULL);
    const uint8_t *ram = take_machine(take)->cpu.memory;
    run_frames(take, 30);
    tap(take, BUTTON_A);
    run_frames(take, 60);
    take_mark(take);
    tap(take, BUTTON_LEFT);
    run_frames(take, 20);
    assert_true(ram[SEEN] & BUTTON_LEFT);
    while (take_now(take).frame >= 90)
        assert_true(take_rewind(take));
    run_frames(take, 40);
    assert_false(ram[SEEN] & BUTTON_LEFT);
    assert_int_equal(take_scene(take)->mark_count, 0);
    while (take_rewind(take))
        continue;
    assert_int_equal(take_now(take).tick, 0);
}

static void recording_can_be_carried_on(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(GRand) dice = g_rand_new_with_seed(2);
    const char *input = sandbox_write(box, "first.txt", "20 a\r\nwait 0xF2 != 0\r\n5 none");
    for (int sitting = 0; sitting < 2; sitting++) {
        g_autoptr(Program) program = load(box, "WORK=100", input);
        g_autoptr(Take) take = take_new(program, &(Observers){0}, NULL);
        assert_true(take_is_scripted(take));
        run_frames(take, sitting ? 400 : 60);
        assert_false(take_is_scripted(take));
        mash(take, dice, 40);
        assert_memory_equal(replay(box, take, program), take_machine(take)->cpu.memory,
                            MEMORY_SIZE);
        input = sandbox_write(box, "first.txt", sandbox_read(box, "play.txt", NULL));
    }
}

/* The report finds the busy time by the analysis, and the take by the machine's waits alone. */
static void load_agrees_with_the_report(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *input = sandbox_write(box, "a.txt", "0 a\n");
    g_autoptr(Program) program = load(box, "WORK=1200", NULL);
    g_autoptr(Take) take = take_new(program, &(Observers){0}, NULL);
    take_hold(take, BUTTON_A);
    run_frames(take, 120);
    const Load *last = &g_array_index(take_loads(take), Load, take_loads(take)->len - 1);
    const cJSON *report = qprof_json(box, "run", "pad.lnx", "--input", input, "--from-picture",
                                     "10", "--pictures", "30");
    double busy = json_number(report, "run.ticks") - json_number(report, "tasks.main.wait_ticks");
    assert_true(last->is_picture && last->busy_ticks < last->ticks * 0.95);
    assert_in_range(last->busy_ticks, busy / 30 * 0.99, busy / 30 * 1.01);
}

static uint32_t take_events(Controls *controls) {
    uint32_t orders = 0;
    for (SDL_Event event; SDL_PollEvent(&event);)
        orders |= controls_take(controls, &event);
    return orders;
}

static void gamepad_presses_buttons_and_turns_with_the_screen(G_GNUC_UNUSED void **state) {
    SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    SDL_Joystick *pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                                                   SDL_CONTROLLER_AXIS_TRIGGERLEFT,
                                                                   SDL_CONTROLLER_BUTTON_MAX, 0));
    Controls controls = {0};
    take_events(&controls);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_Y, 1);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MIN);
    assert_int_equal(take_events(&controls), ORDER_MARK);
    assert_int_equal(controls_buttons(&controls, 0), BUTTON_A | BUTTON_LEFT);
    /* With rotation 1 the screen's top edge is shown on the right. */
    assert_int_equal(controls_buttons(&controls, 1), BUTTON_A | BUTTON_DOWN);
    assert_int_equal(controls_buttons(&controls, 2), BUTTON_A | BUTTON_UP);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 1);
    assert_int_equal(take_events(&controls), 0);
    assert_int_equal(controls_buttons(&controls, 0), BUTTON_A);
    SDL_Quit();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_play_with_rewinds_replays_to_the_same_ram),
        cmocka_unit_test(marked_scene_is_the_same_game_at_another_speed),
        cmocka_unit_test(brief_tap_counts_and_a_rewind_undoes_it),
        cmocka_unit_test(recording_can_be_carried_on),
        cmocka_unit_test(load_agrees_with_the_report),
        cmocka_unit_test(gamepad_presses_buttons_and_turns_with_the_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
