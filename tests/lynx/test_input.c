/* Input scripts, as a program on the Lynx sees them. */
#include "sim/boards/lynx/player.h"
#include "tests/support/lab.h"

/* Keeps an address at the start of each of five frames, and passes $0500 after each. */
#define EACH_FRAME(address)                                                                        \
    "poke TIM2CTLA, $9F | again: keep " address " | jsr spot | await INTSET, 4 | sta INTRST |"     \
    "lda RESULT_COUNT | cmp #5 | bne again | exit 0 | .align 256 | spot: rts"

static Symbols *no_symbols;

static Script *read_text(Sandbox *box, const char *text, GError **error) {
    return script_read(sandbox_write(box, "play.txt", text), SCRIPT_BUTTONS, no_symbols, error);
}

static Script *attach(Lab *lab, const char *text) {
    Script *script = read_text(lab->box, text, NULL);
    assert_non_null(script);
    lab->setup.script = script;
    return script;
}

static void buttons_are_held_until_the_next_line(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(EACH_FRAME("JOYSTICK"));
    g_autoptr(Script) script = attach(lab, "\xEF\xBB\xBF# title\r\n0 Up, OPT1\r\n\r\n"
                                           "2\tright a b ; jump\r\n3\r\n$4 down left option2");
    lab_expect(lab, 0x88, 0x88, 0x13, 0x00, 0x64);
}

static void lefthand_swaps_directions(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("poke SPRSYS, 8 | keep JOYSTICK | keep SWITCHES");
    g_autoptr(Script) script = attach(lab, "0 up right a pause");
    lab_expect(lab, 0x61, 1);
}

static void frames_count_from_a_wait(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(EACH_FRAME("JOYSTICK"));
    g_autoptr(Script) script = attach(lab, "0 b\n1 wait $0500#2\n2 a\nwait $0600");
    lab_expect(lab, 2, 2, 2, 2, 1);
    assert_int_equal(lab->machine->ops->awaited_line(lab->machine), 4);
}

static void cells_are_set_at_no_cost(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(EACH_FRAME("$11"));
    lab_run(lab);
    Time plain = cpu_now(&lab->machine->cpu);
    g_autoptr(Script) script =
        attach(lab, "set $10 1 2\nwait $0500\nwait $0500\nset $11 $33\n2 set 0x11 4");
    lab_boot(lab);
    lab_expect(lab, 2, 2, 0x33, 4, 4);
    assert_int_equal(cpu_now(&lab->machine->cpu).ticks, plain.ticks);
    assert_int_equal(lab->machine->ops->awaited_line(lab->machine), 0);
}

static void a_script_can_end_a_wait_loop(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("spin: lda $10 | beq spin | await JOYSTICK, 1");
    g_autoptr(Script) script = attach(lab, "wait $0400#1000\nset $10 1\n7 a");
    lab_run(lab);
    assert_int_equal(lab_count(lab, LOG_FRAME), 7);
    assert_true(cpu_now(&lab->machine->cpu).ticks < 7 * FRAME_TICKS + 200);
}

static void mistakes_name_their_line(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"1 a\n2 start", "play.txt:2: 'start' is not a button"},
        {"up", "play.txt:1: a line starts with a frame number"},
        {"-1 a", "not '-1'"},
        {"9 a\n\n3 b", "play.txt:3: frame 3 comes after frame 9"},
        {"wait", "an address is missing"},
        {"wait nowhere", "nowhere"},
        {"wait $200 a", "'a' follows the address"},
        {"count", "'count frames' or 'count pictures'"},
        {"3+1 a", "needs 'count pictures'"},
        {"count pictures\n3+2 a\n3+1 b", "play.txt:3: picture 3+1 comes after"},
        {"wait $10 =", "the value must be"},
        {"wait $10 = 256", "the value must be"},
        {"wait $10 => 1", "'=>' is no comparison"},
        {"wait long $10 = 1", "wait word CELL"},
        {"wait $10 = 1 a", "'a' follows the value"},
        {"set $10", "a value is missing"},
        {"set $10 256", "'256' is not a byte"},
        {"set $10#2 1", "belongs in a wait"},
        {"set $FFFF 1 2", "past the end of memory"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_text(box, cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

enum { PLAYED_FRAMES = 20000 };

static void play(const Script *script, uint64_t seed, uint16_t buttons[PLAYED_FRAMES]) {
    static Cpu cpu;
    Player player;
    player_init(&player, &(MachineSetup){.script = script, .seeded = true, .seed = seed}, &cpu);
    for (size_t frame = 0; frame < PLAYED_FRAMES; frame++) {
        buttons[frame] = player.buttons;
        player_end_picture(&player, 0, &cpu);
        player_end_frame(&player, &cpu);
    }
}

static void random_play_is_repeatable_and_human(G_GNUC_UNUSED void **state) {
    static uint16_t first[PLAYED_FRAMES], second[PLAYED_FRAMES];
    play(NULL, 1, first);
    play(NULL, 1, second);
    assert_memory_equal(first, second, sizeof first);
    play(NULL, 1 + (UINT64_C(1) << 32), second);
    assert_memory_not_equal(first, second, sizeof first);

    unsigned used = 0, changes = 0;
    for (size_t frame = 1; frame < PLAYED_FRAMES; frame++) {
        used |= first[frame];
        changes += first[frame] != first[frame - 1];
        assert_false(first[frame] & first[frame] >> 1 & (BUTTON_DOWN | BUTTON_RIGHT));
    }
    assert_int_equal(used, 0xFF & ~BUTTON_OPTION2);
    assert_in_range(changes, PLAYED_FRAMES / 24, PLAYED_FRAMES / 4);
}

static void random_play_follows_the_script(G_GNUC_UNUSED void **state) {
    static uint16_t buttons[PLAYED_FRAMES];
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(Script) script = read_text(box, "100 pause", NULL);
    play(script, 1, buttons);
    for (size_t frame = 0; frame < PLAYED_FRAMES; frame++)
        assert_int_equal(buttons[frame] & (frame < 100 ? 0xFFFF : BUTTON_PAUSE),
                         frame == 100 ? BUTTON_PAUSE : 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buttons_are_held_until_the_next_line),
        cmocka_unit_test(lefthand_swaps_directions),
        cmocka_unit_test(frames_count_from_a_wait),
        cmocka_unit_test(cells_are_set_at_no_cost),
        cmocka_unit_test(a_script_can_end_a_wait_loop),
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(random_play_is_repeatable_and_human),
        cmocka_unit_test(random_play_follows_the_script),
    };
    no_symbols = symbols_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    symbols_free(no_symbols);
    return failures;
}
