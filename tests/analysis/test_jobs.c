/* Queues and their jobs: latency, blame and keys. */
#include "tests/support/known.h"

static const cJSON *run_queue(Sandbox *box) {
    return known_bare(
        box, "queue", "--profile",
        known_profile(box, "\"scheduler\": [\"run_queue\"], \"queues\": [{\"name\": "
                           "\"events\", \"post\": \"accepted\", \"dispatch\": "
                           "\"call_handler\", \"drop\": \"full\", \"flush\": \"flush\"}]"));
}

static void a_queue_that_is_not_ours(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = run_queue(box);
    assert_figure(report, "queues.events.posted", 9);
    assert_figure(report, "queues.events.dispatched", 6);
    assert_figure(report, "queues.events.dropped", 2);
    assert_figure(report, "queues.events.max_depth", 3);
    assert_stats(report, "tasks.short.run_cycles", 4, 17, 17);
    assert_stats(report, "tasks.long.run_cycles", 2, 107, 107);
    /* A post takes 35 in all, 13 of them from `accepted` on; a turn of the loop takes 36. */
    int first = 13 + 2 * 35 + 6 + 33, second = first - 35 + 17 + 36, third = second - 35 + 107 + 36;
    assert_stats(report, "queues.events.handlers.short.latency_cycles", 4, first, third);
    assert_stats(report, "queues.events.handlers.long.latency_cycles", 2, second, second);
    assert_figure(report, "queues.events.latency_cycles.p50", second);
    assert_figure(report, "tasks.scheduler.cycles", 2 * (3 * 36 + 3 + 3 + 3 + 6));
    assert_figure(report, "hazards.queue-overflow.count", 2);
}

static void the_worst_latency_says_who_held_the_cpu(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *held = json_find(run_queue(box), "queues.events.worst.held_by");
    const struct {
        const char *task;
        int ticks;
    } expected[] = {{"long", 107}, {"scheduler", 33 + 2 * 36}, {"main", 13 + 6}, {"short", 17}};
    assert_int_equal(cJSON_GetArraySize(held), G_N_ELEMENTS(expected));
    for (int i = 0; i < (int)G_N_ELEMENTS(expected); i++) {
        assert_string_equal(json_string(cJSON_GetArrayItem(held, i), "task"), expected[i].task);
        assert_figure(cJSON_GetArrayItem(held, i), "ticks", expected[i].ticks);
    }
}

static void a_delay_of_many_interrupts_is_shared_out_whole(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *profile = known_profile(
        box, "\"queues\": [{\"name\": \"q\", \"post\": \"post\", \"dispatch\": \"serve\"}]");
    const cJSON *worst =
        json_find(known_bare(box, "long_delay", "--profile", profile, "--irq-period", "200"),
                  "queues.q.worst");
    assert_string_equal(json_string(worst, "held_by.1.task"), "irq");
    assert_figure(worst, "held_by.1.ticks", 40 * (256 * 21 + 4));
    assert_figure(worst, "ticks", json_number(worst, "held_by.0.ticks") + 40 * (256 * 21 + 4));
}

static void keys_pair_posts_with_dispatches(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report =
        known_bare(box, "keyed", "--profile",
                   known_profile(box, "\"queues\": [{\"name\": \"q\", \"post\": \"post\", "
                                      "\"dispatch\": [\"to_a\", \"to_b\"], \"key\": \"x\"}]"));
    assert_stats(report, "queues.q.handlers.b.latency_cycles", 1, 14, 14);
    assert_stats(report, "queues.q.handlers.a_job.latency_cycles", 1, 42, 42);
}

static void an_interrupt_is_not_charged_to_its_victim(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report =
        known_bare(box, "victim", "--irq-period", "300", "--task", "routine", "--until", "done");
    assert_stats(report, "tasks.routine.run_cycles", 1, 1000, 1000);
    assert_figure(report, "functions.routine.total_cycles", 1000);
    assert_figure(report, "functions.routine.call_cycles.max", 1000);
    assert_figure(report, "tasks.irq.cycles", 99);
    assert_stats(report, "interrupts.irq.cost_cycles", 3, 33, 33);
    assert_in_range(json_number(report, "tasks.irq.period_ticks.mean"), 298, 302);
    assert_in_range(json_number(report, "interrupts.irq.latency_ticks.max"), 0, 2);
    assert_figure(report, "interrupts_off.ticks", 33);
}

static void from_leaves_the_set_up_out(void **state) {
    (void)state;
    const char *const starts[] = {"measured", "job#202"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        const cJSON *report = known_bare(box, "setup", "--task", "job", "--from", starts[i]);
        assert_stats(report, "tasks.job.run_cycles", 3, 10, 60);
        assert_figure(report, "tasks.job.run_cycles.mean", 30);
        assert_figure(report, "functions.job.calls", 3);
        assert_figure(report, "functions.job.call_cycles.mean", 30);
    }
}

static void a_run_open_at_the_start_adds_cycles_but_no_sample(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "setup", "--task", "job", "--from", "job#201");
    assert_stats(report, "tasks.job.run_cycles", 3, 10, 60);
    assert_figure(report, "tasks.job.cycles", 10 + 90);
    assert_figure(report, "functions.job.call_cycles.mean", 30);
}

static void a_job_that_waits_a_second_is_starved(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *path = known_profile(
        box, "\"queues\": [{\"name\": \"q\", \"post\": \"post\", \"dispatch\": \"dispatch\"}]");
    const cJSON *report = known_bare(box, "starve", "-DROUNDS=4", "--profile", path);
    assert_figure(report, "hazards.starvation.count", 1);
    report = known_bare(box, "starve", "-DROUNDS=3", "--profile", path);
    assert_int_equal(count_of_kind(report, "hazards", NULL), 0);
}

static void until_counts_its_hits_as_from_does(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report =
        known_bare(box, "setup", "--task", "job", "--from", "job#202", "--until", "job#206");
    assert_stats(report, "tasks.job.run_cycles", 2, 10, 20);
    Outcome early = qprof(box, "run", "guest.bin", "--machine", "65c02", "--load", "0x200",
                          "--from", "job#3", "--until", "job#2");
    assert_contains(expect_status(early, 3).err, "count from power-on");
}

static void a_handler_may_jump_back_to_its_dispatcher(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *path = known_profile(
        box, "\"queues\": [{\"name\": \"q\", \"post\": \"post\", \"dispatch\": \"dispatch\"}]");
    const cJSON *report = known_bare(box, "jump_back", "--profile", path);
    assert_stats(report, "tasks.short.run_cycles", 5, 14, 14);
    assert_stats(report, "tasks.long.run_cycles", 5, 24, 24);
    assert_stats(report, "queues.q.latency_cycles", 10, 11 + 17 + 20, 11 + 20 + 24 + 20);
}

static void a_counter_and_a_caller_describe_a_queue(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *path = known_profile(
        box, "\"scheduler\": [\"absent?\"], \"queues\": [{\"name\": \"q\", \"depth\": "
             "\"waiting?\", \"dispatch\": \"call_vector\", \"caller\": \"serve\"}]");
    const cJSON *report = known_bare(box, "counted", "--profile", path);
    assert_figure(report, "queues.q.posted", 4);
    assert_figure(report, "queues.q.dispatched", 3);
    assert_figure(report, "queues.q.max_depth", 2);
    assert_stats(report, "queues.q.latency_cycles", 3, 5 + 23, 5 + 23 + 14 + 23);
    assert_stats(report, "tasks.handler.run_cycles", 3, 8, 8);
}

static void an_interrupt_after_the_dispatch_adds_to_the_latency(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *path = known_profile(
        box, "\"queues\": [{\"name\": \"q\", \"post\": \"post\", \"dispatch\": \"dispatch\"}]");
    const cJSON *report = known_bare(box, "late_start", "--profile", path, "--irq-period", "122");
    assert_stats(report, "queues.q.latency_cycles", 1, 2 + 6 + 13, 2 + 6 + 13);
    assert_stats(report, "tasks.job.run_cycles", 1, 6, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_queue_that_is_not_ours),
        cmocka_unit_test(the_worst_latency_says_who_held_the_cpu),
        cmocka_unit_test(a_delay_of_many_interrupts_is_shared_out_whole),
        cmocka_unit_test(keys_pair_posts_with_dispatches),
        cmocka_unit_test(an_interrupt_is_not_charged_to_its_victim),
        cmocka_unit_test(from_leaves_the_set_up_out),
        cmocka_unit_test(a_run_open_at_the_start_adds_cycles_but_no_sample),
        cmocka_unit_test(until_counts_its_hits_as_from_does),
        cmocka_unit_test(a_handler_may_jump_back_to_its_dispatcher),
        cmocka_unit_test(a_counter_and_a_caller_describe_a_queue),
        cmocka_unit_test(an_interrupt_after_the_dispatch_adds_to_the_latency),
        cmocka_unit_test(a_job_that_waits_a_second_is_starved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
