/* The cycles and stack bytes in the tables of qprof-jobs(3). Each is measured with the program at
 * several addresses; the least, which crosses no page, must be the documented one. */
#include "tests/runtime/jobs.h"

enum { PLACES = 8, PLACE_STEP = 37 };

/* What a wrapper in the guest adds to a macro: its JSR and RTS, and its return address. */
enum { WRAPPER_CYCLES = 12, WRAPPER_STACK = 2 };

/* `least` maps "ROUTINE Ta CASE" to cycles * 256 + stack bytes. */
static void note(GHashTable *least, const char *routine, const char *kind, RigResult cost) {
    char *key = g_strdup_printf("%s Ta %s", routine, kind);
    size_t value = cost.cycles << 8 | cost.stack_bytes;
    size_t before = GPOINTER_TO_SIZE(g_hash_table_lookup(least, key));
    g_hash_table_insert(least, key, GSIZE_TO_POINTER(before ? MIN(before, value) : value));
}

static void measure(GHashTable *least, Rig *rig, const char *routine, const char *kind,
                    RigCall call) {
    note(least, routine, kind, rig_call(rig, routine, call));
}

static RigResult less(RigResult cost, uint64_t cycles, unsigned stack_bytes) {
    cost.cycles -= cycles;
    cost.stack_bytes -= stack_bytes;
    return cost;
}

/* The cost from here to just before an instruction. */
static RigResult run_until(Rig *rig, const char *from, const char *to) {
    Cpu *cpu = &rig_machine(rig)->cpu;
    rig_poke16(rig, "pointer", rig_address(rig, from));
    rig_poke(rig, "launch", 1);
    rig_run_until(rig, from);
    unsigned base = cpu->s + 2U, lowest = cpu->s;
    RigResult cost = {.cycles = 6};
    while (cpu->pc != rig_address(rig, to)) {
        cost.cycles += rig_step(rig).cycles;
        lowest = MIN(lowest, cpu->s);
    }
    cost.stack_bytes = base - lowest;
    rig_restore(rig);
    return cost;
}

static void measure_queue(GHashTable *least, Rig *rig) {
    static const char *const plain[][2] = {
        {"qp_exit", "any"},
        {"qp_queue_flush", "any"},
        {"qp_stop_all", "19 stopped"},
        {"qp_timer_count", "19 stopped"},
        {"qp_job_end", "not spawned"},
        {"qp_random", "any"},
        {"qp_random_seed", "not 0"},
        {"qp_comlynx_poll", "no listener"},
        {"qp_comlynx_listen", "any"},
        {"qp_controls_use", "any"},
        {"qp_controls_scan", "no change"},
        {"qp_controls_sample", "no change"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(plain); i++)
        measure(least, rig, plain[i][0], plain[i][1], (RigCall){.a = 1});
    note(least, "qp_post", "accepted",
         less(rig_call(rig, "post", rig_ax(0)), WRAPPER_CYCLES, WRAPPER_STACK));
    note(least, "qp_post_inline", "accepted",
         less(rig_call(rig, "post_inline", rig_ax(0)), WRAPPER_CYCLES, WRAPPER_STACK));
    rig_push16(rig, 0x1234);
    measure(least, rig, "_qp_post", "accepted", rig_ax(0));
}

static void measure_loop(GHashTable *least, Rig *rig, const char *which) {
    RigResult loops[2];
    for (unsigned jobs = 0; jobs < 2; jobs++) {
        rig_restore(rig);
        if (jobs == 1)
            jobs_post(rig, "nothing", 0);
        jobs_post(rig, "qp_exit", 0);
        loops[jobs] = rig_call(rig, "qp_job_loop", (RigCall){0});
    }
    note(least, "qp_run", which, less(loops[1], loops[0].cycles + 6, 0));
}

static void measure_ticks(GHashTable *least, Rig *rig) {
    static const struct {
        const char *kind;
        uint16_t now, period;
        bool repeats;
    } cases[] = {
        {"none due", 0, 9, false},     {"256th tick", 255, 9, false}, {"one passed", 0, 257, false},
        {"one-shot due", 0, 1, false}, {"repeating due", 0, 1, true},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        rig_restore(rig);
        rig_poke16(rig, "qp_ticks", cases[i].now);
        for (unsigned timer = 0; timer < TIMERS; timer++)
            jobs_arm(rig, timer, cases[i].repeats, cases[i].period + timer);
        measure(least, rig, "qp_timers_tick", cases[i].kind, (RigCall){.p = FLAG_I});
    }
    rig_restore(rig);
    measure(least, rig, "qp_timers_tick_job", "none due", (RigCall){0});
    jobs_arm(rig, 0, false, 1);
    note(least, "qp_timers_tick", "until posted", run_until(rig, "qp_timers_tick", "posted"));
}

static void measure_timers(GHashTable *least, Rig *rig) {
    static const char *const steps[][2] = {
        {"qp_timer_set_once", "stopped"},   {"qp_timer_set_repeating", "stopped"},
        {"qp_timer_set_argument", "any"},   {"qp_timer_start", "stopped"},
        {"qp_timer_start", "running"},      {"qp_timer_stop", "running"},
        {"qp_timer_retrigger", "stopped"},  {"_qp_timer_stop", "running"},
        {"_qp_timer_retrigger", "stopped"},
    };
    jobs_arm(rig, 1, false, 1);
    rig_call(rig, "qp_timer_stop", timer_word(1, 0));
    for (unsigned i = 0; i < G_N_ELEMENTS(steps); i++)
        measure(least, rig, steps[i][0], steps[i][1], timer_word(1, 0x0301));

    static const char *const from_c[] = {"_qp_timer_once", "_qp_timer_repeat", "_qp_timer_start"};
    for (unsigned i = 0; i < G_N_ELEMENTS(from_c); i++) {
        rig_call(rig, "qp_timer_stop", timer_word(1, 0));
        rig_push8(rig, 1);
        for (unsigned word = 0; i < 2 && word < 2; word++)
            rig_push16(rig, 0x1234);
        measure(least, rig, from_c[i], "stopped", rig_ax(1));
    }
}

static void measure_sleepers(GHashTable *least, Rig *rig) {
    rig_restore(rig);
    rig_poke16(rig, "sleep_ticks", 1);
    note(least, "qp_job_sleep", "first sleeper",
         less(rig_call(rig, "sleeper", (RigCall){0}), 6, WRAPPER_STACK));
    rig_restore(rig);
    rig_poke16(rig, "sleep_ticks", 1);
    note(least, "qp_job_spawn", "first sleeper",
         less(rig_call(rig, "spawner", (RigCall){0}), 6, WRAPPER_STACK));

    rig_restore(rig);
    jobs_post(rig, "_qp_job_sleep", 1);
    rig_poke16(rig, "pointer", rig_address(rig, "drain"));
    rig_poke(rig, "launch", 1);
    rig_run_until(rig, "_qp_job_sleep");
    Cpu *cpu = &rig_machine(rig)->cpu;
    unsigned base = cpu->s + 2U, lowest = cpu->s;
    RigResult cost = {.cycles = 6};
    for (; cpu->s < base; lowest = MIN(lowest, cpu->s))
        cost.cycles += rig_step(rig).cycles;
    cost.stack_bytes = base - lowest;
    note(least, "_qp_job_sleep", "no locals", cost);
}

static void measure_kernel(GHashTable *least, Rig *rig) {
    static const char *const routines[] = {
        "qp_task_add", "qp_task_start", "qp_task_suspend", "qp_task_resume",
        "qp_task_id",  "qp_task_state", "qp_task_current", "qp_task_stop",
    };
    uint16_t quiet = GUINT16_TO_LE(rig_address(rig, "quiet"));
    uint16_t task = rig_address(rig, "pool+224"); /* the one with no hooks */
    memcpy(rig_ram(rig, "pool+228"), &quiet, sizeof quiet);
    RigResult empty = rig_call(rig, "qp_kernel_update", (RigCall){0});
    note(least, "qp_kernel_update", "no task", empty);
    for (unsigned i = 0; i < G_N_ELEMENTS(routines); i++)
        measure(least, rig, routines[i], "one task", rig_ax(task));
    measure(least, rig, "qp_task_by_id", "one task", (RigCall){.a = 1});
    measure(least, rig, "qp_task_by_name", "one task", rig_ax(task + 18));

    rig_call(rig, "qp_task_start", rig_ax(task));
    rig_call(rig, "qp_kernel_update", (RigCall){0});
    RigResult one = rig_call(rig, "qp_kernel_update", (RigCall){0});
    note(least, "qp_kernel_update", "each task", less(one, empty.cycles + 8, 0));
    measure(least, rig, "qp_task_remove", "one task", rig_ax(task));

    rig_call(rig, "qp_task_add", rig_ax(rig_address(rig, "pool")));
    rig_call(rig, "qp_task_add", rig_ax(task));
    RigCall call = rig_ax(task);
    call.y = 1;
    measure(least, rig, "qp_task_depend", "two tasks", call);
}

static void the_manual_has_the_measured_costs(void **state) {
    (void)state;
    g_autoptr(GHashTable) least = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned place = 0; place < PLACES; place++) {
        g_autoptr(Rig) rig = rig_new(JOBS_PROGRAM " -D PAD=%u", place * PLACE_STEP);
        rig_save(rig);
        measure_queue(least, rig);
        measure_loop(least, rig, "with controls");
        g_autoptr(Rig) plain =
            rig_new(JOBS_PROGRAM " -D NO_CONTROLS=1 -D PAD=%u", place * PLACE_STEP);
        rig_save(plain);
        measure_loop(least, plain, "each job");
        measure_ticks(least, rig);
        measure_timers(least, rig);
        measure_sleepers(least, rig);
        g_autoptr(Rig) kernel =
            rig_new("tests/runtime/programs/kernel.s -D PAD=%u", place * PLACE_STEP);
        measure_kernel(least, kernel);
    }

    g_autofree char *manual = NULL;
    assert_true(g_file_get_contents("man/qprof-jobs.3", &manual, NULL, NULL));
    unsigned wrong = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, least);
    for (void *key, *value; g_hash_table_iter_next(&iterator, &key, &value);) {
        g_autofree char *row =
            g_strdup_printf(".It %s Ta %zu Ta %zu", (char *)key, GPOINTER_TO_SIZE(value) >> 8,
                            GPOINTER_TO_SIZE(value) & 0xFF);
        const char *found = strstr(manual, row);
        if (found == NULL || g_ascii_isdigit(found[strlen(row)])) {
            print_error("the manual should have: %s\n", row);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static void a_timer_starts_in_80_cycles_wherever_it_is_linked(void **state) {
    (void)state;
    for (unsigned pad = 0; pad < 256; pad += TIMERS) {
        g_autoptr(Rig) rig = rig_new(JOBS_PROGRAM " -D PAD=%u", pad);
        for (unsigned timer = 0; timer < TIMERS; timer++) {
            jobs_arm(rig, timer, false, 1);
            rig_call(rig, "qp_timer_stop", timer_word(timer, 0));
            assert_in_range(rig_call(rig, "qp_timer_start", timer_word(timer, 255)).cycles, 79, 80);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_has_the_measured_costs),
        cmocka_unit_test(a_timer_starts_in_80_cycles_wherever_it_is_linked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
