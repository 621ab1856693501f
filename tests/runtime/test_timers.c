/* Timers, sleep and spawn. */
#include "sim/boards/script.h"
#include "tests/runtime/jobs.h"
#include "tests/support/command.h"

static unsigned running(Rig *rig) { return rig_call(rig, "qp_timer_count", (RigCall){0}).ax; }

static void timers_post_their_job_and_argument(void **state) {
    Rig *rig = jobs_fresh(state);
    rig_poke16(rig, "pointer", 0xBEEF);
    rig_poke16(rig, "sleep_ticks", 2);
    assert_true(succeeds(rig, "set_by_macro", (RigCall){0}));
    assert_int_equal(running(rig), 2);
    jobs_advance(rig, 7);
    assert_log(rig, "2:beef@2 1:1234@3 2:beef@4 2:beef@6");
    assert_int_equal(running(rig), 1);
}

static void periods_have_sixteen_bits(void **state) {
    static const unsigned periods[] = {1, 255, 256, 257, 512, 1000, 65535, 65536};
    for (unsigned i = 0; i < G_N_ELEMENTS(periods); i++) {
        Rig *rig = jobs_fresh(state);
        rig_poke16(rig, "qp_ticks", 0xFFF0);
        jobs_arm(rig, 0, false, periods[i]);
        jobs_advance(rig, periods[i] - 1);
        assert_int_equal(rig_peek(rig, "log_count"), 0);
        jobs_advance(rig, 1);
        assert_int_equal(rig_peek(rig, "log_count"), 1);
    }
}

static void stop_and_retrigger(void **state) {
    Rig *rig = jobs_fresh(state);
    jobs_arm(rig, 0, true, 5);
    jobs_arm(rig, 1, false, 5);
    jobs_advance(rig, 3);
    assert_true(succeeds(rig, "qp_timer_stop", timer_word(0, 0)));
    assert_false(succeeds(rig, "qp_timer_stop", timer_word(0, 0)));
    assert_true(succeeds(rig, "qp_timer_retrigger", timer_word(1, 0)));
    jobs_advance(rig, 7);
    assert_true(succeeds(rig, "qp_timer_retrigger", timer_word(1, 0)));
    jobs_advance(rig, 20);
    assert_log(rig, "1:1@8 1:1@f");
}

static void a_bad_timer_is_refused(void **state) {
    static const char *const routines[] = {
        "qp_timer_start",    "qp_timer_stop",          "qp_timer_retrigger",
        "qp_timer_set_once", "qp_timer_set_repeating", "qp_timer_set_argument",
    };
    Rig *rig = jobs_fresh(state);
    for (unsigned i = 0; i < G_N_ELEMENTS(routines); i++) {
        assert_false(succeeds(rig, routines[i], timer_word(TIMERS, 1)));
        assert_false(succeeds(rig, routines[i], timer_word(255, 1)));
    }
    rig_call(rig, "qp_stop_all", (RigCall){0});
    assert_false(succeeds(rig, "qp_timer_start", timer_word(0, 1))); /* it has no job */
    assert_false(succeeds(rig, "qp_timer_retrigger", timer_word(0, 1)));
    assert_int_equal(running(rig), 0);
}

static void the_tick_can_be_a_job_or_an_interrupt(void **state) {
    Rig *rig = jobs_fresh(state);
    jobs_arm(rig, 4, true, 1);
    jobs_post(rig, "qp_timers_tick_job", 0);
    jobs_drain(rig);
    rig_poke16(rig, "irq_routine", rig_address(rig, "qp_timers_tick"));
    rig_call(rig, "nothing", (RigCall){.raise = 0x02});
    jobs_drain(rig);
    assert_log(rig, "1:4@1 1:4@2");
}

/* However long the queue stays full, each period posts one job, and later ones are on time. */
static void repeating_timers_do_not_drift(void **state) {
    for (unsigned blocked = 1; blocked < 700; blocked = blocked * 3 + 1) {
        Rig *rig = jobs_fresh(state);
        jobs_arm(rig, 1, true, 7);
        jobs_arm(rig, 2, false, 1);
        jobs_arm(rig, 3, true, 300);
        jobs_arm(rig, 4, false, 1);
        while (jobs_post(rig, "nothing", 0))
            ;
        jobs_tick(rig, blocked);
        assert_true(succeeds(rig, "qp_timer_stop", timer_word(4, 0)));
        jobs_drain(rig);
        jobs_advance(rig, 770 - blocked);
        assert_int_equal(rig_peek(rig, "log_count"), 770 / 7 + 1 + 770 / 300);
        rig_poke(rig, "log_count", 0);
        jobs_advance(rig, 14);
        assert_log(rig, "1:1@9 1:1@10"); /* 777 and 784 */
    }
}

static void stop_all_leaves_nothing(void **state) {
    Rig *rig = jobs_fresh(state);
    for (unsigned timer = 0; timer < TIMERS; timer++)
        jobs_arm(rig, timer, timer & 1, 1 + timer % 3);
    rig_poke16(rig, "sleep_ticks", 1);
    for (unsigned i = 0; i < SLEEPERS; i++)
        rig_call(rig, "spawner", (RigCall){0});
    jobs_tick(rig, 2);
    rig_call(rig, "qp_stop_all", (RigCall){0});
    assert_int_equal(running(rig), 0);
    jobs_advance(rig, 300);
    assert_log(rig, "");

    for (unsigned i = 0; i < SLEEPERS; i++)
        rig_call(rig, "sleeper", (RigCall){0});
    assert_true(succeeds(rig, "qp_timer_retrigger", timer_word(5, 0)));
    assert_int_equal(running(rig), SLEEPERS + 1);
}

typedef struct {
    bool repeats;
    unsigned period, left; /* `left` is 0 while it is stopped */
} ModelTimer;

static void model_tick(Rig *rig, ModelTimer *timers) {
    unsigned expected = 0, posted = 0, count = 0;
    for (unsigned i = 0; i < CAPACITY; i++) {
        if (timers[i].left > 0 && --timers[i].left == 0) {
            expected += 1U << 2 * i;
            timers[i].left = timers[i].repeats ? timers[i].period : 0;
        }
        count += timers[i].left > 0;
    }
    jobs_advance(rig, 1);
    for (unsigned i = 0; i < rig_peek(rig, "log_count"); i++)
        posted += 1U << 2 * rig_ram(rig, "log_low")[i];
    rig_poke(rig, "log_count", 0);
    assert_int_equal(posted, expected);
    assert_int_equal(running(rig), count);
}

static void random_use_agrees_with_a_model(void **state) {
    for (unsigned seed = 0; seed < 4; seed++) {
        Rig *rig = jobs_fresh(state);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        rig_poke16(rig, "qp_ticks", (uint16_t)(0 - 700 * seed));
        ModelTimer timers[CAPACITY] = {0};
        for (unsigned step = 0; step < 3000; step++) {
            unsigned i = g_rand_int(random) % CAPACITY, choice = g_rand_int(random) % (8 << seed);
            unsigned period = 1 + g_rand_int(random) % 6 + 255 * (g_rand_int(random) % 3);
            ModelTimer *timer = &timers[i];
            if (choice == 0) {
                *timer = (ModelTimer){g_rand_boolean(random), period, period};
                jobs_arm(rig, i, timer->repeats, period);
            } else if (choice == 1) {
                assert_int_equal(succeeds(rig, "qp_timer_stop", timer_word(i, 0)), timer->left > 0);
                timer->left = 0;
            } else if (choice <= 3) {
                const char *routine = choice == 2 ? "qp_timer_start" : "qp_timer_retrigger";
                assert_int_equal(succeeds(rig, routine, timer_word(i, period)), timer->period > 0);
                if (choice == 2 && timer->period > 0)
                    timer->period = period;
                timer->left = timer->period;
            } else {
                model_tick(rig, timers);
            }
        }
    }
}

static void sleep_for(Rig *rig, const char *routine, uint16_t ticks, RigCall registers) {
    rig_poke16(rig, "sleep_ticks", ticks);
    rig_call(rig, routine, registers);
}

static void sleepers_keep_their_registers(void **state) {
    Rig *rig = jobs_fresh(state);
    sleep_for(rig, "sleeper", 300, (RigCall){.a = 1, .x = 2, .y = 3, .p = FLAG_N | FLAG_C});
    sleep_for(rig, "sleeper", 2, (RigCall){.a = 4, .x = 5, .y = 6, .p = FLAG_V});
    sleep_for(rig, "sleeper", 5, (RigCall){.a = 7, .x = 8, .y = 9, .p = FLAG_Z});
    assert_log(rig, "");
    sleep_for(rig, "sleeper", 1, (RigCall){.a = 10, .x = 11, .y = 12, .p = FLAG_V});
    assert_log(rig, "c:b0a 0:71"); /* no room: at once, with carry set */
    jobs_advance(rig, 600);
    assert_log(rig, "6:504@2 0:70@2 9:807@5 0:32@5 3:201@2c 0:b0@2c");
    assert_int_equal(running(rig), 0);
}

static void the_loop_goes_on_while_a_job_sleeps(void **state) {
    Rig *rig = jobs_fresh(state);
    rig_poke16(rig, "sleep_ticks", 3);
    jobs_post(rig, "caller", 0x55);
    jobs_post(rig, "record", 0x66);
    jobs_drain(rig);
    assert_log(rig, "2:ca 1:66");
    jobs_advance(rig, 9);
    assert_int_equal(rig_peek(rig, "log_count"), 2);
    assert_int_equal(rig_peek(rig, "log_low"), 0x55);
    assert_int_equal(rig_peek(rig, "log_tick"), 3);
}

static void a_spawned_job_repeats_until_it_ends(void **state) {
    Rig *rig = jobs_fresh(state);
    rig_poke(rig, "spawns_left", 3);
    sleep_for(rig, "spawner", 4, (RigCall){.a = 1, .x = 2, .y = 3});
    jobs_post(rig, "qp_job_end", TIMERS); /* not the spawned job, though the argument is its own */
    jobs_advance(rig, 30);
    assert_log(rig, "3:201@4 3:201@8 3:201@c");
    assert_int_equal(running(rig), 0);
}

static void a_stale_wake_up_rouses_nobody(void **state) {
    Rig *rig = jobs_fresh(state);
    rig_poke(rig, "spawns_left", 1);
    sleep_for(rig, "spawner", 1, (RigCall){.y = 3});
    jobs_tick(rig, 1);
    rig_poke16(rig, "sleep_ticks", 5);
    jobs_post(rig, "sleeper", 0x44); /* takes the spawned job's place, ahead of two wake-ups */
    jobs_tick(rig, 2);
    jobs_drain(rig);
    assert_log(rig, "3:0@3");
    jobs_advance(rig, 9);
    assert_int_equal(rig_peek(rig, "log_count"), 2);
    assert_int_equal(rig_peek(rig, "log_tick"), 8);
}

static void c_programs_check_themselves(void **state) {
    (void)state;
    static const char *const options[] = {"", "-Oirs"};
    for (unsigned i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autoptr(Rig) rig = rig_new("%s tests/runtime/programs/jobs_c.c", options[i]);
        rig_boot(rig, i == 0 ? CPU_LYNX1 : CPU_LYNX2);
        assert_int_equal(rig_run_to_exit(rig, 5), 0); /* else the line of the failed check */
    }
}

static void the_default_idle_hook_scans_stirs_and_polls(void **state) {
    (void)state;
    g_autoptr(Rig) rig = rig_new("tests/runtime/programs/jobs_idle.c");
    g_autoptr(GArray) steps = g_array_new(FALSE, TRUE, sizeof(Step));
    const Step hold[] = {{.frame = 200, .buttons = BUTTON_B}, {.frame = 202}};
    Script script = {.steps = g_array_append_vals(steps, hold, G_N_ELEMENTS(hold))};
    rig_setup(rig)->script = &script;
    rig_boot(rig, CPU_LYNX2);
    assert_int_equal(rig_run_to_exit(rig, 5), 0);
    assert_string_equal(rig_output(rig), "*pr\n");
}

static void jobs_work_beside_preempted_threads(void **state) {
    (void)state;
    g_autoptr(Rig) rig = rig_new("-O tests/runtime/programs/jobs_threads.c");
    assert_int_equal(rig_run_to_exit(rig, 10), 0); /* else the line of the failed check */
}

static void the_manuals_example_flashes_three_times(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *manual = NULL;
    assert_true(g_file_get_contents("man/qprof-jobs.3", &manual, NULL, NULL));
    char *example = strstr(manual, "#include <lynx.h>");
    *strstr(example, ".Ed") = '\0';
    sandbox_write(box, "flash.c", example);
    sandbox_write(box, "press.txt", "30 a\n32\n");
    const cJSON *report =
        qprof_json(box, "run", "flash.c", "--input", "press.txt", "--frames", "200");
    assert_int_equal(json_number(report, "tasks._flash.runs"), 1);
    assert_int_equal(json_number(report, "queues.jobs.dispatched"), 1 + 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_post_their_job_and_argument),
        cmocka_unit_test(periods_have_sixteen_bits),
        cmocka_unit_test(stop_and_retrigger),
        cmocka_unit_test(a_bad_timer_is_refused),
        cmocka_unit_test(the_tick_can_be_a_job_or_an_interrupt),
        cmocka_unit_test(repeating_timers_do_not_drift),
        cmocka_unit_test(stop_all_leaves_nothing),
        cmocka_unit_test(random_use_agrees_with_a_model),
        cmocka_unit_test(sleepers_keep_their_registers),
        cmocka_unit_test(the_loop_goes_on_while_a_job_sleeps),
        cmocka_unit_test(a_spawned_job_repeats_until_it_ends),
        cmocka_unit_test(a_stale_wake_up_rouses_nobody),
        cmocka_unit_test(jobs_work_beside_preempted_threads),
        cmocka_unit_test(the_manuals_example_flashes_three_times),
        cmocka_unit_test(c_programs_check_themselves),
        cmocka_unit_test(the_default_idle_hook_scans_stirs_and_polls),
    };
    return cmocka_run_group_tests(tests, jobs_build, jobs_free);
}
