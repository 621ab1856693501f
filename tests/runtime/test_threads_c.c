/* C programs that check themselves, and what qprof makes of them from the cart alone. */
#include "sim/boards/script.h"
#include "tests/support/rig.h"

#define PROGRAMS "tests/runtime/programs/"

static void expect_to_pass(Rig *rig) {
    if (rig_run_to_exit(rig, 10) != 0)
        fail_msg("the check on line %u failed", rig_peek16(rig, "verdict"));
}

/* Runs a program on both models. It raises no hazard, but for a queue that it fills on purpose. */
static void try_program(const char *sources) {
    g_autoptr(Rig) rig = rig_new("-Or %s", sources);
    expect_to_pass(rig);
    rig_boot(rig, CPU_LYNX1);
    expect_to_pass(rig);
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = qprof_json(box, "run", rig_cart(rig));
    assert_string_equal(json_string(report, "run.stop"), "exit");
    const cJSON *hazard;
    cJSON_ArrayForEach (hazard, json_find(report, "hazards")) {
        if (strcmp(json_string(hazard, "kind"), "queue-overflow") != 0)
            fail_msg("%s", json_string(hazard, "message"));
    }
}

static void every_c_entry_point_works(void **state) {
    (void)state;
    try_program(PROGRAMS "c_threads.c");
}

static void drawing_and_math_survive_preemption(void **state) {
    (void)state;
    try_program(PROGRAMS "c_suzy.c");
}

static void tgi_and_its_interruptors_go_on_working(void **state) {
    (void)state;
    try_program(PROGRAMS "c_tgi.c");
}

static void four_c_threads_run_beside_jobs_and_a_nesting_interruptor(void **state) {
    (void)state;
    try_program(PROGRAMS "zero_page_first.s " PROGRAMS "nester.s " PROGRAMS "c_four.c");
}

static void threads_share_sprintf(void **state) {
    (void)state;
    try_program(PROGRAMS "c_library.c");
}

static void the_job_loop_leaves_its_idle_time_to_the_background(void **state) {
    (void)state;
    g_autoptr(Rig) rig = rig_new("-Or " PROGRAMS "c_rest.c");
    g_autoptr(GArray) steps = g_array_new(FALSE, TRUE, sizeof(Step));
    const Step press = {.frame = 120, .buttons = BUTTON_A};
    Script script = {.steps = g_array_append_val(steps, press)};
    rig_setup(rig)->script = &script;
    rig_boot(rig, CPU_LYNX1);
    expect_to_pass(rig);
}

static void music_costs_no_line_interrupt_and_each_beat_is_a_run(void **state) {
    (void)state;
    static const char *const defines[] = {"TWO=1", "THIRD=1"};
    g_autoptr(Sandbox) box = sandbox_new();
    for (size_t i = 0; i < G_N_ELEMENTS(defines); i++) {
        const cJSON *report = qprof_json(box, "run", tree_path(box, PROGRAMS "c_music.c"), "-D",
                                         defines[i], "--from", "play", "--seconds", "1");
        assert_int_equal(json_number(report, "interrupts.timer0.lost"), 0);
        assert_in_range(json_number(report, "tasks._music.runs"), 240, 241);
        assert_null(json_find(report, "hazards.0"));
    }
}

static void no_beat_is_late(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(Rig) rig = rig_new("%s", tree_path(box, "profiles/beat.json"));
    rig_run_for(rig, 10);
    assert_in_range(rig_peek16(rig, "_beats"), 2400, 2404);
    assert_in_range(rig_peek(rig, "_worst_delay"), 1, 6);
}

static void a_swap_shows_at_the_next_blank(void **state) {
    (void)state;
    enum { BLACK = 0x8000, BUFFER = 0xA000 };
    g_autoptr(Rig) rig = rig_new("-D EVERYTHING=1 tests/runtime/programs/puppet.s");
    rig_setup(rig)->pictures = true;
    rig_boot(rig, CPU_LYNX2);
    Machine *machine = rig_machine(rig);
    rig_write(rig, 0xFDA1, 0x0F); /* pen 1 is green, and pen 0 black */
    rig_write(rig, 0xFDA0, 0x00);
    memset(&machine->cpu.memory[BUFFER], 0x11, 80 * 102);
    memset(&machine->cpu.memory[BLACK], 0, 80 * 102);
    rig_call(rig, "qp_swap", rig_ax(BLACK));
    rig_call(rig, "qp_wait_blank", (RigCall){0});
    rig_call(rig, "qp_swap", rig_ax(BUFFER));
    g_autofree Screen *screen = g_new(Screen, 1);
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(rig_call(rig, frame ? "qp_wait_blank" : "qp_wait_swap", (RigCall){0}).a,
                         0);
        machine->ops->screen(machine, screen);
        assert_int_equal(screen->rgb[1] == 0xFF, frame);
        assert_int_equal(screen->rgb[sizeof screen->rgb - 2] == 0xFF, frame);
    }
}

static void math_works_from_assembly(void **state) {
    (void)state;
    g_autoptr(Rig) rig = rig_new("tests/runtime/programs/puppet.s");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint8_t *block = rig_ram(rig, "scratch");
    RigCall call = rig_ax(rig_address(rig, "scratch"));
    for (int i = 0; i < 200; i++) {
        bool divide = i % 2;
        uint32_t left = g_rand_int(random) >> (divide ? 0 : 16);
        uint32_t right = (g_rand_int(random) >> (16 + i % 15)) + (i % 15 != 0);
        rig_poke16(rig, "scratch", (uint16_t)right);
        rig_poke16(rig, "scratch+2", (uint16_t)left);
        rig_poke16(rig, "scratch+4", (uint16_t)(left >> 16));
        assert_int_equal(rig_call(rig, divide ? "qp_divide_start" : "qp_multiply_start", call).a,
                         0);
        rig_call(rig, divide ? "qp_divide_collect" : "qp_multiply_collect", call);
        uint32_t result = block[0] | block[1] << 8 | block[2] << 16 | (uint32_t)block[3] << 24;
        assert_int_equal(result, divide ? left / right : left * right);
        assert_int_equal(rig_peek(rig, "qp_suzy_lock+1"), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_c_entry_point_works),
        cmocka_unit_test(drawing_and_math_survive_preemption),
        cmocka_unit_test(tgi_and_its_interruptors_go_on_working),
        cmocka_unit_test(four_c_threads_run_beside_jobs_and_a_nesting_interruptor),
        cmocka_unit_test(threads_share_sprintf),
        cmocka_unit_test(the_job_loop_leaves_its_idle_time_to_the_background),
        cmocka_unit_test(music_costs_no_line_interrupt_and_each_beat_is_a_run),
        cmocka_unit_test(no_beat_is_late),
        cmocka_unit_test(a_swap_shows_at_the_next_blank),
        cmocka_unit_test(math_works_from_assembly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
