/* Each interrupt-safe call of the queue and the timers is interrupted by each other one, at every
 * instruction boundary. The statuses, and all the jobs that then run, must be what one of the two
 * orders gives when nothing overlaps. */
#include "tests/runtime/jobs.h"

/* What a call takes besides the registers given. */
typedef enum {
    JOB_IN_AY = 1,
    TIMER_ON_STACK = 2,
    JOB_ON_STACK = 4,
    ARGUMENT_ON_STACK = 8,
    ALL_ON_STACK = TIMER_ON_STACK | JOB_ON_STACK | ARGUMENT_ON_STACK,
} Extras;

typedef struct {
    const char *routine;
    RigCall call;
    bool has_status; /* in the carry */
    Extras extras;
} Operation;

enum { TIMER1_INTERRUPT = 0x02 };

/* Timers 0 to 2 share the next slot, timer 3 is later, and timer 4 is stopped. */
static const Operation operations[] = {
    {"post", {.a = 0x51, .x = 0x15}, true, 0},
    {"post_inline", {.a = 0x62, .x = 0x26}, true, 0},
    {"qp_timers_tick_job", {0}, false, 0},
    {"qp_timer_start", {.x = 4, .a = 1}, true, 0},
    {"qp_timer_start", {.x = 1, .a = 3}, true, 0},
    {"qp_timer_stop", {.x = 0}, true, 0},
    {"qp_timer_stop", {.x = 1}, true, 0},
    {"qp_timer_stop", {.x = 2}, true, 0},
    {"qp_timer_retrigger", {.x = 1}, true, 0},
    {"qp_timer_set_once", {.x = 1}, true, JOB_IN_AY},
    {"qp_timer_set_repeating", {.x = 4}, true, JOB_IN_AY},
    {"qp_timer_set_argument", {.x = 1, .a = 0x84, .y = 0x48}, true, 0},
    {"qp_timer_count", {0}, false, 0},
    {"_qp_post", {.a = 0x73, .x = 0x37}, false, JOB_ON_STACK},
    {"_qp_timer_start", {.a = 2}, false, TIMER_ON_STACK},
    {"_qp_timer_once", {.a = 2}, false, ALL_ON_STACK},
    {"_qp_timer_repeat", {.a = 2}, false, ALL_ON_STACK},
    {"_qp_timer_stop", {.a = 1}, false, 0},
    {"_qp_timer_retrigger", {.a = 1}, false, 0},
};

static bool is_c(const Operation *operation) { return operation->routine[0] == '_'; }

static RigCall prepare(Rig *rig, const Operation *operation) {
    if (operation->extras & TIMER_ON_STACK)
        rig_push8(rig, 1);
    if (operation->extras & JOB_ON_STACK)
        rig_push16(rig, rig_address(rig, "other"));
    if (operation->extras & ARGUMENT_ON_STACK)
        rig_push16(rig, 0x9559);
    if (operation->extras & JOB_IN_AY)
        return timer_word(operation->call.x, rig_address(rig, "other"));
    return operation->call;
}

static void set_scene(Rig *rig, unsigned waiting) {
    rig_boot(rig, CPU_LYNX2);
    rig_poke16(rig, "qp_ticks", 0x00FF);
    jobs_arm(rig, 0, false, 1);
    jobs_arm(rig, 1, true, 1);
    jobs_arm(rig, 2, false, 257);
    jobs_arm(rig, 3, true, 2);
    jobs_arm(rig, 4, false, 2);
    rig_call(rig, "qp_timer_stop", timer_word(4, 0));
    for (unsigned i = 0; i < waiting; i++)
        jobs_post(rig, "record", 0x100 + i);
    rig_save(rig);
}

static void aim_interrupt(Rig *rig, const Operation *operation) {
    RigCall call = prepare(rig, operation);
    rig_poke16(rig, "irq_routine", rig_address(rig, operation->routine));
    rig_poke(rig, "irq_a", call.a);
    rig_poke(rig, "irq_x", call.x);
    rig_poke(rig, "irq_y", call.y);
}

static char *outcome(Rig *rig, bool first_failed, bool second_failed) {
    jobs_drain(rig);
    jobs_advance(rig, 4);
    g_autofree char *log = jobs_log(rig);
    return g_strdup_printf("%d %d %s, %u running", first_failed, second_failed, log,
                           rig_call(rig, "qp_timer_count", (RigCall){0}).a);
}

static bool fails(Rig *rig, const Operation *operation) {
    return !succeeds(rig, operation->routine, prepare(rig, operation)) && operation->has_status;
}

static void search(Rig *rig, const Operation *victim, const Operation *intruder) {
    rig_restore(rig);
    bool failed = fails(rig, victim);
    g_autofree char *victim_first = outcome(rig, failed, fails(rig, intruder));
    rig_restore(rig);
    failed = fails(rig, intruder);
    g_autofree char *intruder_first = outcome(rig, fails(rig, victim), failed);

    for (unsigned boundary = 0;; boundary++) {
        rig_restore(rig);
        aim_interrupt(rig, intruder);
        RigCall call = prepare(rig, victim);
        call.raise = TIMER1_INTERRUPT;
        call.boundary = boundary;
        RigResult result = rig_call(rig, victim->routine, call);
        if (!result.raised) {
            assert_true(boundary > 5);
            return;
        }
        g_autofree char *found = outcome(rig, victim->has_status && result.p & FLAG_C,
                                         intruder->has_status && rig_peek(rig, "irq_result"));
        if (!g_str_equal(found, victim_first) && !g_str_equal(found, intruder_first))
            fail_msg("%s inside %s at boundary %u: %s; expected %s or %s", intruder->routine,
                     victim->routine, boundary, found, victim_first, intruder_first);
    }
}

static void overlapping_calls_act_as_if_in_turn(void **state) {
    static const unsigned waiting[] = {0, CAPACITY - 1};
    for (unsigned scene = 0; scene < G_N_ELEMENTS(waiting); scene++) {
        set_scene(*state, waiting[scene]);
        for (unsigned i = 0; i < G_N_ELEMENTS(operations); i++)
            for (unsigned j = 0; j < G_N_ELEMENTS(operations); j++)
                if (!is_c(&operations[j]))
                    search(*state, &operations[i], &operations[j]);
    }
}

/* Interrupts `routine` at each boundary, and has `check` look at the result. */
static void search_with(Rig *rig, const char *routine, void (*check)(Rig *, RigResult)) {
    rig_save(rig);
    for (unsigned boundary = 0;; boundary++) {
        rig_restore(rig);
        RigResult result =
            rig_call(rig, routine, (RigCall){.raise = TIMER1_INTERRUPT, .boundary = boundary});
        if (!result.raised) {
            assert_true(boundary > 2);
            return;
        }
        check(rig, result);
    }
}

static void check_posted_last(Rig *rig, RigResult result) {
    (void)result;
    jobs_drain(rig);
    bool accepted = !rig_peek(rig, "irq_result");
    assert_int_equal(rig_peek(rig, "log_count"), CAPACITY + accepted);
    for (unsigned i = 0; i < CAPACITY + (unsigned)accepted; i++)
        assert_int_equal(rig_ram(rig, "log_low")[i], i < CAPACITY ? i : 0x51);
}

static void the_loop_loses_no_post(void **state) {
    Rig *rig = *state;
    rig_boot(rig, CPU_LYNX2);
    for (unsigned i = 0; i < CAPACITY; i++)
        jobs_post(rig, "record", i);
    rig_poke(rig, "stays_idle", 1);
    aim_interrupt(rig, &operations[0]);
    search_with(rig, "drain", check_posted_last);
}

static void check_left_early(Rig *rig, RigResult result) {
    unsigned idles = rig_peek(rig, "idles");
    assert_true(idles == 4 || result.a == 0x33); /* too early, or too late, to count */
    rig_poke(rig, "stays_idle", 0);
    jobs_drain(rig);
    assert_log(rig, "1:1 1:2");
}

static void an_exit_from_an_interrupt_loses_no_job(void **state) {
    Rig *rig = *state;
    rig_boot(rig, CPU_LYNX2);
    jobs_post(rig, "record", 1);
    jobs_post(rig, "record", 2);
    rig_poke(rig, "stays_idle", 3);
    aim_interrupt(rig, &(Operation){"qp_exit", {.a = 0x33}, false, 0});
    search_with(rig, "drain", check_left_early);
}

static void check_woke_once(Rig *rig, RigResult result) {
    (void)result;
    jobs_advance(rig, 3);
    assert_int_equal(rig_peek(rig, "log_count"), 2); /* its registers and its flags */
    assert_int_equal(rig_call(rig, "qp_timer_count", (RigCall){0}).a, 0);
}

static void a_tick_during_a_sleep_or_an_end_wakes_once(void **state) {
    Rig *rig = *state;
    rig_boot(rig, CPU_LYNX2);
    rig_poke16(rig, "sleep_ticks", 1);
    aim_interrupt(rig, &(Operation){"qp_timers_tick", {0}, false, 0});
    search_with(rig, "sleeper", check_woke_once);

    rig_restore(rig);
    rig_poke(rig, "spawns_left", 2);
    rig_call(rig, "spawner", (RigCall){0});
    jobs_tick(rig, 2);
    search_with(rig, "drain", check_woke_once);
}

static void check_empty(Rig *rig, RigResult result) {
    (void)result;
    jobs_drain(rig);
    jobs_advance(rig, 3);
    assert_log(rig, "");
}

static void a_tick_during_stop_all_leaves_nothing(void **state) {
    Rig *rig = *state;
    set_scene(rig, 3);
    aim_interrupt(rig, &(Operation){"qp_timers_tick", {0}, false, 0});
    search_with(rig, "qp_stop_all", check_empty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_calls_act_as_if_in_turn),
        cmocka_unit_test(the_loop_loses_no_post),
        cmocka_unit_test(an_exit_from_an_interrupt_loses_no_job),
        cmocka_unit_test(a_tick_during_a_sleep_or_an_end_wakes_once),
        cmocka_unit_test(a_tick_during_stop_all_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, jobs_build, jobs_free);
}
