/* The task queue, its loop, and what the idle hook does. */
#include "tests/runtime/jobs.h"

enum { MAPCTL = 0xFFF9, HIDE_CHIPS = 0x03 };
enum { TIM4BKUP = 0xFD10, TIM4CTLA = 0xFD11, SERCTL = 0xFD8C, SERDAT = 0xFD8D, RXRDY = 0x40 };

static uint8_t post_from_c(Rig *rig, uint16_t argument) {
    rig_push16(rig, rig_address(rig, "record"));
    return rig_call(rig, "_qp_post", rig_ax(argument)).a;
}

static void jobs_run_in_order_with_their_arguments(void **state) {
    Rig *rig = jobs_fresh(state);
    assert_true(succeeds(rig, "post", rig_ax(0x1234)));
    assert_true(succeeds(rig, "post_inline", rig_ax(0xFFFF)));
    assert_int_equal(post_from_c(rig, 0x8001), QP_OK);
    assert_true(jobs_post(rig, "other", 0));
    assert_log(rig, "");
    jobs_drain(rig);
    assert_log(rig, "1:1234 2:ffff 1:8001 2:0");
}

static void a_job_finishes_before_those_it_posts(void **state) {
    Rig *rig = jobs_fresh(state);
    jobs_post(rig, "chain_job", 3);
    jobs_post(rig, "other", 9);
    jobs_drain(rig);
    assert_log(rig, "1:3 2:9 1:2 1:1");
}

static void a_full_queue_refuses(void **state) {
    Rig *rig = jobs_fresh(state);
    for (unsigned i = 0; i < CAPACITY; i++)
        assert_true(succeeds(rig, "post", rig_ax(i)));
    assert_false(succeeds(rig, "post", rig_ax(0x77)));
    assert_false(succeeds(rig, "post_inline", rig_ax(0x77)));
    assert_int_equal(post_from_c(rig, 0x77), QP_FULL);
    jobs_drain(rig);
    assert_log(rig, "1:0 1:1 1:2 1:3 1:4 1:5 1:6 1:7 1:8 1:9 1:a 1:b");
}

static void posting_keeps_the_interrupt_flag(void **state) {
    Rig *rig = jobs_fresh(state);
    for (unsigned i = 0; i < 2 * CAPACITY; i++) {
        uint8_t flag = i & 1 ? FLAG_I : 0;
        const char *name = i & 2 ? "post" : "post_inline";
        assert_int_equal(rig_call(rig, name, (RigCall){.p = flag}).p & FLAG_I, flag);
    }
}

static void each_phase_runs_until_a_job_exits(void **state) {
    Rig *rig = jobs_fresh(state);
    jobs_post(rig, "record", 1);
    jobs_post(rig, "exit_job", 42);
    jobs_post(rig, "record", 2);
    jobs_post(rig, "exit_job", 200);
    assert_int_equal(jobs_drain(rig), 42);
    assert_log(rig, "1:1");
    assert_int_equal(rig_call(rig, "_qp_run", (RigCall){0}).ax, 200);
    assert_log(rig, "1:2");
    assert_int_equal(rig_peek(rig, "idles"), 0);
}

static void an_exit_ends_only_the_innermost_loop(void **state) {
    Rig *rig = jobs_fresh(state);
    rig_call(rig, "qp_exit", (RigCall){.a = 9}); /* outside any loop */
    jobs_post(rig, "nested_job", 0);
    jobs_post(rig, "record", 1);
    jobs_post(rig, "exit_job", 7);
    jobs_post(rig, "record", 2);
    jobs_drain(rig);
    assert_log(rig, "1:1 2:7 1:2");
}

static void the_idle_hook_runs_while_the_queue_is_empty(void **state) {
    Rig *rig = jobs_fresh(state);
    rig_poke(rig, "stays_idle", 5);
    jobs_drain(rig);
    assert_int_equal(rig_peek(rig, "idles"), 6);
}

/* Capacities and places that put each of the ring's tables across a page boundary. */
static void random_use_agrees_with_a_model(void **state) {
    (void)state;
    static const unsigned layouts[][2] = {{1, 0}, {62, 0}, {62, 70}, {62, 140}, {30, 200}};
    for (unsigned n = 0; n < G_N_ELEMENTS(layouts); n++) {
        unsigned capacity = layouts[n][0], waiting = 0;
        g_autoptr(Rig) rig =
            rig_new(JOBS_PROGRAM " -D CAPACITY=%u -D PAD=%u", capacity, layouts[n][1]);
        g_autoptr(GRand) random = g_rand_new_with_seed(n);
        g_autoptr(GString) model = g_string_new(NULL);
        for (unsigned step = 0; step < 1500; step++) {
            int choice = g_rand_int_range(random, 0, 2 * (int)capacity + 4);
            if (choice < 2) {
                if (choice == 0)
                    rig_call(rig, "qp_queue_flush", (RigCall){0});
                jobs_drain(rig);
                assert_log(rig, choice == 0 ? "" : model->str);
                g_string_truncate(model, waiting = 0);
                continue;
            }
            uint16_t argument = (uint16_t)g_rand_int(random);
            bool accepted = succeeds(rig, choice & 1 ? "post_inline" : "post", rig_ax(argument));
            assert_int_equal(accepted, waiting < capacity);
            if (accepted)
                g_string_append_printf(model, "%s%d:%x", waiting++ ? " " : "", 1 + (choice & 1),
                                       argument);
        }
    }
}

/* With the chips hidden, their registers are RAM that the test can set between any two scans. */
static Rig *with_controls(void **state, const char *table) {
    Rig *rig = jobs_fresh(state);
    rig_write(rig, MAPCTL, rig_read(rig, MAPCTL) % 16 | HIDE_CHIPS);
    rig_poke(rig, "$FD08", 104);
    rig_call(rig, "qp_controls_use", rig_ax(rig_address(rig, table)));
    return rig;
}

static int show_chips(void **state) {
    rig_boot(*state, CPU_LYNX2);
    return 0;
}

static void scan(Rig *rig, const char *routine, unsigned buttons, unsigned line) {
    rig_poke(rig, "$FCB0", (uint8_t)buttons);
    rig_poke(rig, "$FCB1", (uint8_t)(0x06 | buttons >> 8));
    rig_poke(rig, "$FD0A", (uint8_t)(104 - line % 105));
    rig_call(rig, routine, (RigCall){0});
}

static void each_button_posts_a_press_and_a_release(void **state) {
    Rig *rig = with_controls(state, "table");
    scan(rig, "qp_controls_sample", 0x1FF, 0);
    assert_int_equal(rig_peek16(rig, "qp_buttons"), 0x1FF);
    scan(rig, "qp_controls_sample", 0x1FF, 0);
    jobs_drain(rig);
    assert_log(rig, "1:1 1:2 1:4 1:8 1:10 1:20 1:40 1:80 1:100");
    scan(rig, "qp_controls_sample", 0x07E, 0);
    jobs_drain(rig);
    assert_log(rig, "2:1 2:80 2:100");
}

static void a_bouncing_contact_posts_once(void **state) {
    for (unsigned first = 0; first < 105; first += 13) {
        Rig *rig = with_controls(state, "table");
        for (unsigned line = 0; line < 160; line++) {
            bool bouncing = line % 80 < 30 && line % 2 == 1;
            scan(rig, "qp_controls_scan", (line < 80) != bouncing, first + line);
            scan(rig, "qp_controls_scan", (line < 80) != bouncing, first + line);
        }
        jobs_drain(rig);
        assert_log(rig, "1:1 2:1");
    }
}

static void the_table_can_be_swapped(void **state) {
    Rig *rig = with_controls(state, "table");
    scan(rig, "qp_controls_sample", 0x003, 0);
    rig_call(rig, "qp_controls_use", rig_ax(rig_address(rig, "sparse_table")));
    scan(rig, "qp_controls_sample", 0x100, 0);
    rig_call(rig, "qp_controls_use", rig_ax(0));
    scan(rig, "qp_controls_sample", 0x0F1, 0);
    jobs_drain(rig);
    assert_log(rig, "1:1 1:2 1:1");
    assert_int_equal(rig_peek16(rig, "qp_buttons"), 0x0F1);
}

static void an_event_waits_for_room(void **state) {
    Rig *rig = with_controls(state, "table");
    for (unsigned i = 1; i < CAPACITY; i++)
        jobs_post(rig, "nothing", 0);
    scan(rig, "qp_controls_scan", 0x103, 0);
    jobs_drain(rig);
    scan(rig, "qp_controls_scan", 0x103, 40);
    jobs_drain(rig);
    assert_log(rig, "1:1 1:2 1:100");
}

static void the_generator_is_xorshift(void **state) {
    Rig *rig = jobs_fresh(state);
    rig_call(rig, "qp_random_seed", rig_ax(0));
    uint16_t model = 1;
    for (unsigned i = 0; i < 3000; i++) {
        model ^= (uint16_t)(model << 7);
        model ^= model >> 9;
        model ^= (uint16_t)(model << 8);
        assert_int_equal(rig_call(rig, "qp_random", (RigCall){0}).ax, model);
    }
}

/* The UART hears what it sends. */
static void comlynx_bytes_become_jobs(void **state) {
    Rig *rig = jobs_fresh(state);
    rig_write(rig, TIM4BKUP, 1);
    rig_write(rig, TIM4CTLA, 0x18);
    rig_write(rig, SERCTL, 0x0C);
    rig_write(rig, SERDAT, 0x5A);
    rig_run_for(rig, 0.02);
    rig_call(rig, "qp_comlynx_poll", (RigCall){0});
    assert_true(rig_read(rig, SERCTL) & RXRDY); /* nobody listens */

    rig_call(rig, "qp_comlynx_listen", rig_ax(rig_address(rig, "record")));
    while (jobs_post(rig, "nothing", 0))
        ;
    rig_call(rig, "qp_comlynx_poll", (RigCall){0});
    assert_true(rig_read(rig, SERCTL) & RXRDY); /* no room */

    jobs_drain(rig);
    rig_call(rig, "qp_comlynx_poll", (RigCall){0});
    rig_call(rig, "qp_comlynx_poll", (RigCall){0});
    jobs_drain(rig);
    assert_log(rig, "1:e05a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_run_in_order_with_their_arguments),
        cmocka_unit_test(a_job_finishes_before_those_it_posts),
        cmocka_unit_test(a_full_queue_refuses),
        cmocka_unit_test(posting_keeps_the_interrupt_flag),
        cmocka_unit_test(each_phase_runs_until_a_job_exits),
        cmocka_unit_test(an_exit_ends_only_the_innermost_loop),
        cmocka_unit_test(the_idle_hook_runs_while_the_queue_is_empty),
        cmocka_unit_test(random_use_agrees_with_a_model),
        cmocka_unit_test_teardown(each_button_posts_a_press_and_a_release, show_chips),
        cmocka_unit_test_teardown(a_bouncing_contact_posts_once, show_chips),
        cmocka_unit_test_teardown(the_table_can_be_swapped, show_chips),
        cmocka_unit_test_teardown(an_event_waits_for_room, show_chips),
        cmocka_unit_test(the_generator_is_xorshift),
        cmocka_unit_test(comlynx_bytes_become_jobs),
    };
    return cmocka_run_group_tests(tests, jobs_build, jobs_free);
}
