/* Queues that must be found with no profile, and indirect calls in which none may be. The latencies
 * are counted by running each program in the model of tests/support/model.h.
 *
 * QPROF_SEEDS=COUNT tries that many generated programs. */
#include "tests/support/known.h"
#include "tests/support/model.h"

#include <stdio.h>
#include <string.h>

enum { JOBS = 3, MOST_POSTS = 1024, MOST_CYCLES = 2000000, USUAL_SEEDS = 18 };
enum { BS93_HEADER = 10, SIM65_HEADER = 12, SIM65_EXIT = 0xFFF9, ORIGIN = 0x200 };

typedef struct {
    uint64_t count, min, max, sum;
} Latencies;

typedef struct {
    uint64_t posted, max_depth;
    Latencies jobs[JOBS];
} Count;

static uint16_t address_of(Sandbox *box, const char *prefix, const char *name) {
    g_autofree char *pattern =
        g_strdup_printf("name=\"%s%s\",.*val=(\\w+).*type=lab", prefix, name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    assert_true(g_regex_match(regex, sandbox_read(box, "guest.dbg", NULL), 0, &match));
    g_autofree char *value = g_match_info_fetch(match, 1);
    return (uint16_t)g_ascii_strtoull(value, NULL, 0);
}

/* Every one of these queues is first in, first out. */
static Count count_in_model(Sandbox *box, bool is_c) {
    g_autofree Model *model = g_new(Model, 1);
    size_t size = 0, header = is_c ? SIM65_HEADER : BS93_HEADER;
    const char *file = sandbox_read(box, "guest.bin", &size), *prefix = is_c ? "_" : "";
    model_init(model, true);
    memcpy(model->memory + ORIGIN, file + header, size - header);
    model->pc = ORIGIN;
    model->map = is_c ? 0x0F : model->map;
    uint16_t posts[] = {address_of(box, prefix, is_c ? "post" : "posted_main"),
                        address_of(box, prefix, is_c ? "post" : "posted_irq")};
    uint16_t jobs[JOBS] = {address_of(box, prefix, "job_1"), address_of(box, prefix, "job_2"),
                           address_of(box, prefix, "job_3")};
    uint16_t end = is_c ? SIM65_EXIT : address_of(box, prefix, "done");
    uint64_t posted[MOST_POSTS] = {0}, served = 0;
    Count count = {0};
    for (; model->pc != end; model_step(model)) {
        assert_true(model->cycles < MOST_CYCLES && count.posted < MOST_POSTS);
        if (!model->interrupting && (model->pc == posts[0] || model->pc == posts[1]))
            posted[count.posted++] = model->cycles;
        count.max_depth = MAX(count.max_depth, count.posted - served);
        for (int i = 0; i < JOBS; i++) {
            if (model->interrupting || model->pc != jobs[i])
                continue;
            Latencies *job = &count.jobs[i];
            uint64_t latency = model->cycles - posted[served++];
            *job = (Latencies){job->count + 1, job->count ? MIN(job->min, latency) : latency,
                               MAX(job->max, latency), job->sum + latency};
        }
    }
    return count;
}

/* `lead` is how long before the store the model took each post to be. */
static void assert_as_counted(const cJSON *report, const Count *count, bool is_c, uint64_t lead) {
    assert_int_equal(count_of_kind(report, "queues", NULL), 1);
    assert_true(cJSON_IsTrue(json_find(report, "queues.0.inferred")));
    assert_figure(report, "queues.0.posted", count->posted);
    for (int i = 0; i < JOBS; i++) {
        const Latencies *job = &count->jobs[i];
        g_autofree char *path =
            g_strdup_printf("queues.0.handlers.%sjob_%d.latency_cycles", is_c ? "_" : "", i + 1);
        assert_stats(report, path, (double)job->count, (double)(job->min - lead),
                     (double)(job->max - lead));
        assert_float_equal(json_number(json_find(report, path), "mean"),
                           (double)job->sum / (double)job->count - (double)lead, 0.01);
    }
    assert_int_equal(count_of_kind(report, "tasks", "job"), JOBS);
    assert_int_equal(count_of_kind(report, "notes", "queue-incomplete"), 0);
}

static const cJSON *run_c(Sandbox *box, const char *name, const char *options) {
    sandbox_copy(box, "guest.c", name);
    g_autofree char *script = g_strdup_printf(
        "cl65 -t sim65c02 -g %s -Wl --dbgfile,guest.dbg -o guest.bin guest.c", options);
    expect_status(sandbox_shell(box, script), 0);
    const cJSON *report = qprof_json(box, "run", "guest.bin");
    assert_books_balance(report);
    return report;
}

static void assembly_rings_are_found(G_GNUC_UNUSED void **state) {
    const char *const ways[] = {"-DBY=0", "-DBY=1", "-DBY=2", "-DBY=3"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(ways); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        const cJSON *report = known_lynx(box, "ring", ways[i / 2], i % 2 ? "-DBREAKING" : "-DQUIET",
                                         "--until", "done");
        Count count = count_in_model(box, false);
        assert_as_counted(report, &count, false, 0);
        assert_int_equal(count_of_kind(report, "queues.0.profile.post", NULL), 1 + i % 2);
        assert_int_equal(count_of_kind(report, "notes", NULL), 0);
        if (i % 2 == 0)
            assert_figure(report, "queues.0.max_depth", count.max_depth);
    }
}

/* Wherever the timer strikes, pairing by slots must agree with pairing by order. */
static void posts_from_a_timer_are_found(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *profile =
        known_profile(box, "\"queues\": [{\"name\": \"q\", \"post\": [\"posted_main\", "
                           "\"posted_irq\"], \"dispatch\": \"call\"}]");
    const cJSON *found = known_lynx(box, "ring", "-DBY=3", "-DTICKING", "--until", "done");
    const cJSON *told =
        known_lynx(box, "ring", "-DBY=3", "-DTICKING", "--until", "done", "--profile", profile);
    assert_int_equal(count_of_kind(found, "queues.0.profile.post", NULL), 2);
    assert_int_equal(count_of_kind(told, "queues", NULL), 1);
    assert_true(cJSON_Compare(json_find(found, "queues.0.handlers"),
                              json_find(told, "queues.q.handlers"), true));
}

/* The profile's queue must be the same, and be found only once. */
static void assert_profile_says_the_same(Sandbox *box, const cJSON *report) {
    g_autofree char *entry = cJSON_PrintUnformatted(json_find(report, "queues.0.profile"));
    assert_contains(expect_status(qprof(box, "run", "guest.bin", "-f", "text"), 0).out, entry);
    g_autofree char *members = g_strdup_printf("\"queues\": [%s]", entry);
    const cJSON *told =
        qprof_json(box, "run", "guest.bin", "--profile", known_profile(box, members));
    assert_int_equal(count_of_kind(told, "queues", NULL), 1);
    assert_true(cJSON_IsFalse(json_find(told, "queues.0.inferred")));
    const char *const parts[] = {"queues.0.handlers", "queues.0.worst", "tasks"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_true(cJSON_Compare(json_find(report, parts[i]), json_find(told, parts[i]), true));
}

static void c_rings_and_lists_are_found(G_GNUC_UNUSED void **state) {
    enum { WAYS = 6, LONGEST_POST_CYCLES = 1000 };
    for (int i = 0; i < 2 * WAYS; i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        g_autofree char *options = g_strdup_printf("-DBY=%d %s", i / 2, i % 2 ? "-Osir" : "");
        const cJSON *report = run_c(box, "tests/analysis/programs/ring.c", options);
        Count count = count_in_model(box, true);
        assert_int_equal(count_of_kind(report, "queues", NULL), 1);
        uint64_t lead =
            count.jobs[0].min -
            (uint64_t)json_number(report, "queues.0.handlers._job_1.latency_cycles.min");
        assert_in_range(lead, 1, LONGEST_POST_CYCLES);
        assert_as_counted(report, &count, true, lead);
        assert_figure(report, "queues._serve.max_depth", count.max_depth);
        assert_profile_says_the_same(box, report);
    }
}

static void a_profile_that_names_the_call_hides_the_jump(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *profile = known_profile(
        box, "\"queues\": [{\"name\": \"q\", \"post\": \"posted_main\", \"dispatch\": \"enter\"}]");
    const cJSON *report =
        known_lynx(box, "ring", "-DBY=0", "--until", "done", "--profile", profile);
    assert_int_equal(count_of_kind(report, "queues", NULL), 1);
}

static void take_goes_with_no_key(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    known_lynx(box, "ring", "-DBY=0", "--until", "done");
    const char *profile =
        known_profile(box, "\"queues\": [{\"name\": \"q\", \"post\": \"posted_main\", \"take\": "
                           "\"enter\", \"dispatch\": \"enter\", \"key\": \"x\"}]");
    assert_refused(qprof(box, "run", "guest.bin", "--profile", profile), "no key");
}

static void other_indirect_calls_are_no_queues(G_GNUC_UNUSED void **state) {
    enum { C_KINDS = 9, ASSEMBLY_KINDS = 6, ASSEMBLY_WAYS = 3, MOST_OBJECTS = 12 };
    const char *const optimisations[] = {"", "-O", "-Osir"}, *wish = g_getenv("QPROF_SEEDS");
    for (int seed = 0; seed < (wish ? g_ascii_strtoll(wish, NULL, 10) : USUAL_SEEDS); seed++) {
        g_autoptr(Sandbox) box = sandbox_new();
        g_autoptr(GRand) dice = g_rand_new_with_seed((guint32)seed);
        char kind[16], by[16], count[16], start[16];
        g_snprintf(kind, sizeof kind, "-DKIND=%d", seed % ASSEMBLY_KINDS);
        g_snprintf(by, sizeof by, "-DBY=%d", seed / ASSEMBLY_KINDS % ASSEMBLY_WAYS);
        g_snprintf(count, sizeof count, "-DCOUNT=%d", g_rand_int_range(dice, 2, MOST_OBJECTS));
        g_snprintf(start, sizeof start, "-DSEED=%d", g_rand_int_range(dice, 1, 256));
        if (count_of_kind(known_bare(box, "no_queue", kind, by, count, start), "queues", NULL))
            fail_msg("no_queue.s has a queue with %s %s %s %s", kind, by, count, start);
        g_autofree char *options =
            g_strdup_printf("-DKIND=%d %s %s %s", seed % C_KINDS, count, start,
                            optimisations[g_rand_int_range(dice, 0, G_N_ELEMENTS(optimisations))]);
        const cJSON *report = run_c(box, "tests/analysis/programs/no_queue.c", options);
        assert_true(json_find(report, "functions._job_2") || json_find(report, "functions._job_3"));
        if (count_of_kind(report, "queues", NULL))
            fail_msg("no_queue.c has a queue with %s", options);
    }
}

/* A post takes 33 cycles with its call, and each turn of a serving loop 44. */
static void two_rings_are_two_queues(void **state) {
    (void)state;
    enum { POST = 33, TURN = 44, TO_FIRST_JOB = 21 + 5 + 6 + 24 };
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = known_bare(box, "two_rings");
    assert_int_equal(count_of_kind(report, "queues", NULL), 2);
    assert_stats(report, "queues.urgent_serve.latency_cycles", 60, TO_FIRST_JOB + POST + 2 * TURN,
                 TO_FIRST_JOB + 3 * POST + TURN);
    assert_figure(report, "queues.lazy_serve.dispatched", 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_rings_are_two_queues),
        cmocka_unit_test(assembly_rings_are_found),
        cmocka_unit_test(posts_from_a_timer_are_found),
        cmocka_unit_test(c_rings_and_lists_are_found),
        cmocka_unit_test(a_profile_that_names_the_call_hides_the_jump),
        cmocka_unit_test(take_goes_with_no_key),
        cmocka_unit_test(other_indirect_calls_are_no_queues),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
