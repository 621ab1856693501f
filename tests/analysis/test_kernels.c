/* Generated kernels, whose threads and switches must be found with no option to help; and generated
 * stack tricks, in which none may be. Each program counts what it did in RAM, so the answer owes
 * nothing to the analysis. programs/kernel.inc and programs/tricks.inc hold the code.
 *
 * QPROF_SEEDS=FIRST,COUNT runs other seeds. The source of one that fails is kept. */
#include "tests/support/command.h"

#include <stdio.h>
#include <string.h>

enum { USUAL_KERNELS = 120, USUAL_TRICKS = 30, MOST_THREADS = 80, MOST_STEPS = 250 };

/* As in kernel.inc. */
enum { SPLIT, TABLE, KERNEL, COPIED, PULLED, STACKLESS, DISPATCHED, KEEP_COUNT };
enum { ENTER_JSR, ENTER_JMP, ENTER_BRK, ENTER_IRQ, ENTER_COUNT };
enum { LEAVE_RTS, LEAVE_RTI, LEAVE_JMP, LEAVE_COUNT };
enum { START_FRAME, START_JUMP, START_COUNT };
enum { ENTRY_OWN, ENTRY_SHARED, ENTRY_TRAMPOLINE, ENTRY_COUNT };
enum { SWITCHES = 0x200, PASSES_LO = 0x300, PASSES_HI = 0x400, RESUMED = 0x500, STAYED = 0x600 };

/* As in tricks.inc. */
enum { TRICK_COUNT = 13, LANDINGS = 0x200 };

typedef struct {
    int threads, steps, keep, enter, leave, start, entry;
    int saves, wrappers, nests, hook, calls_pick, builds_by_txs, slice;
    int order[MOST_STEPS], lengths[MOST_THREADS];
} Kernel;

/* One generated program, and what came of it. */
typedef struct {
    Sandbox *box;
    GRand *dice;
    GString *source;
    int irq_period;
    const cJSON *report;
    const uint8_t *ram;
} Trial;

static int roll(const Trial *trial, int least, int most) {
    return g_rand_int_range(trial->dice, least, most + 1);
}

static void define(const Trial *trial, const char *name, int value) {
    g_string_append_printf(trial->source, "%s = %d\n", name, value);
}

static void define_bytes(const Trial *trial, const char *name, const int *values, int count) {
    g_string_append_printf(trial->source, ".macro %s", name);
    for (int i = 0; i < count; i++)
        g_string_append_printf(trial->source, "%s%d", i % 20 ? ", " : "\n.byte ", values[i]);
    g_string_append(trial->source, "\n.endmacro\n");
}

/* Returns what went wrong, or NULL. */
static char *run(Trial *trial, const char *body) {
    Sandbox *box = trial->box;
    g_autofree char *path = g_build_filename("tests/analysis/programs", body, NULL);
    g_autofree char *text = NULL, *period = g_strdup_printf("%d", trial->irq_period);
    assert_true(g_file_get_contents(tree_path(box, path), &text, NULL, NULL));
    g_string_prepend(trial->source, "\n");
    g_autofree char *options = g_strdup_printf(
        "; Options: --machine 6502 --load 0x1000 --until done --cycles 20000000%s%s",
        trial->irq_period ? " --irq-period " : "", trial->irq_period ? period : "");
    g_string_prepend(trial->source, options);
    g_string_append(trial->source, text);
    sandbox_write(box, "a.s", trial->source->str);
    Outcome outcome = qprof(box, "run", "a.s", "--machine", "6502", "--load", "0x1000", "--until",
                            "done", "--cycles", "20000000", "-o", "a.ram", "-f", "json",
                            trial->irq_period ? "--irq-period" : NULL, period);
    if (outcome.status != 0)
        return g_strdup_printf("status %d: %s", outcome.status, outcome.err);
    trial->report = sandbox_json(box, outcome.out);
    trial->ram = (const uint8_t *)sandbox_read(box, "a.ram", NULL);
    return NULL;
}

static char *differs(const char *what, double found, double right) {
    return found == right ? NULL : g_strdup_printf("%s is %.0f, not %.0f", what, found, right);
}

static char *check_number(const Trial *trial, const char *path, double right) {
    return differs(path, cJSON_GetNumberValue(json_find(trial->report, path)), right);
}

static GPtrArray *threads_of(const Trial *trial) {
    GPtrArray *threads = g_ptr_array_new();
    for (cJSON *task = json_find(trial->report, "tasks")->child; task; task = task->next)
        if (strcmp(json_string(task, "kind"), "thread") == 0)
            g_ptr_array_add(threads, task);
    return threads;
}

static char *check_counts(const Trial *trial, int thread_count, int switch_count) {
    g_autoptr(GPtrArray) threads = threads_of(trial);
    char *fault = differs("the number of threads", threads->len, thread_count);
    fault = fault ? fault : check_number(trial, "switches.count", switch_count);
    return fault ? fault
                 : differs("the number of queues",
                           cJSON_GetArraySize(json_find(trial->report, "queues")), 0);
}

/* Rules out what cannot be written, and what is no thread at all: with no call, no interrupt and no
 * TXS, code that is entered and left by jumps is a state machine. */
static void reconcile(Kernel *kernel) {
    if (kernel->keep == DISPATCHED) {
        kernel->enter = ENTER_JSR;
        kernel->leave = LEAVE_RTS;
        kernel->start = START_FRAME;
        kernel->saves = false;
        kernel->threads = MIN(kernel->threads, MOST_THREADS / 2);
    }
    if (kernel->keep >= PULLED && kernel->enter == ENTER_JMP)
        kernel->enter = ENTER_JSR;
    if (kernel->keep >= STACKLESS)
        kernel->wrappers = kernel->nests = 0;
    if (kernel->enter == ENTER_IRQ) {
        kernel->saves = true;
        kernel->wrappers = 0;
    }
}

/* Many threads fit in the stack page only if each needs little of it. */
static void share_stack_page(Kernel *kernel) {
    enum { ROOM = 251, MANY = 30 }; /* S must not wrap, as the switcher indexes a frame by it */
    if (kernel->keep > KERNEL)
        return;
    if (kernel->threads > MANY && kernel->enter != ENTER_IRQ)
        kernel->saves = kernel->wrappers = kernel->nests = kernel->hook = kernel->calls_pick = 0;
    int calls = 1 + kernel->wrappers + kernel->nests + (kernel->hook || kernel->calls_pick) +
                (kernel->entry == ENTRY_TRAMPOLINE);
    kernel->slice = 2 * calls + 3 * kernel->saves + 1;
    kernel->threads = MIN(kernel->threads, ROOM / kernel->slice);
}

static void add_step(Kernel *kernel, int thread) {
    kernel->order[kernel->steps++] = thread;
    if (kernel->keep == DISPATCHED)
        kernel->order[kernel->steps++] = 0;
}

/* Every thread runs at least twice, so that it is resumed; then any may come, and last comes main.
 */
static void choose_order(const Trial *trial, Kernel *kernel) {
    int first = kernel->keep == DISPATCHED, last = kernel->threads - 1;
    for (int round = 0; round < 2; round++)
        for (int thread = 1; thread <= kernel->threads - first; thread++)
            add_step(kernel, thread % kernel->threads);
    bool in_turn = roll(trial, 0, 1);
    for (int i = 1, more = roll(trial, 8, 40); i <= more; i++)
        add_step(kernel,
                 in_turn ? first + i % (kernel->threads - first) : roll(trial, first, last));
    if (kernel->keep != DISPATCHED)
        add_step(kernel, 0);
}

static Kernel draw_kernel(const Trial *trial) {
    Kernel kernel = {0};
    int size = roll(trial, 0, 9);
    kernel.threads = size < 3 ? 2 : size < 8 ? roll(trial, 3, 8) : roll(trial, 9, MOST_THREADS);
    kernel.keep = roll(trial, 0, KEEP_COUNT - 1);
    kernel.enter = roll(trial, 0, ENTER_COUNT - 1);
    kernel.leave = roll(trial, 0, LEAVE_COUNT - 1);
    kernel.start = roll(trial, 0, START_COUNT - 1);
    kernel.entry = roll(trial, 0, ENTRY_COUNT - 1);
    kernel.wrappers = roll(trial, 0, 2);
    kernel.saves = roll(trial, 0, 1);
    kernel.nests = roll(trial, 0, 1);
    kernel.hook = roll(trial, 0, 1);
    kernel.calls_pick = roll(trial, 0, 1);
    kernel.builds_by_txs = roll(trial, 0, 1);
    reconcile(&kernel);
    share_stack_page(&kernel);
    choose_order(trial, &kernel);
    for (int thread = 0; thread < kernel.threads; thread++)
        kernel.lengths[thread] = roll(trial, 40, 250);
    return kernel;
}

static void write_kernel(const Trial *trial, const Kernel *kernel) {
    const struct {
        const char *name;
        int value;
    } constants[] = {{"THREADS", kernel->threads},
                     {"STEPS", kernel->steps},
                     {"KEEP", kernel->keep},
                     {"ENTER", kernel->enter},
                     {"LEAVE", kernel->leave},
                     {"START", kernel->start},
                     {"ENTRY", kernel->entry},
                     {"SAVES", kernel->saves},
                     {"WRAPPERS", kernel->wrappers},
                     {"NESTS", kernel->nests},
                     {"HOOK", kernel->hook},
                     {"CALLS_PICK", kernel->calls_pick},
                     {"BUILDS_BY_TXS", kernel->builds_by_txs},
                     {"SLICE", kernel->slice}};
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
        define(trial, constants[i].name, constants[i].value);
    define_bytes(trial, "ORDER", kernel->order, kernel->steps);
    define_bytes(trial, "LENGTHS", kernel->lengths, kernel->threads);
}

/* Cycles: at most what a pass takes beside its delay loop, wrappers included; what a visit to the
 * switcher takes; and what main spends on setting up each thread. */
enum { PASS_EXTRA = 100, VISIT = 900, SET_UP = 150 };

/* What the kernel's own counts say of a thread. */
typedef struct {
    int thread;
    double runs, least_cycles, most_cycles;
} Account;

/* A thread that is pre-empted may be part of the way through one more pass. A visit to the switcher
 * that is no switch may be charged to the thread. */
static Account account_of(const Trial *trial, const Kernel *kernel, int thread) {
    const uint8_t *ram = trial->ram + thread;
    double passes = ram[PASSES_LO] + 256 * ram[PASSES_HI], delay = 5 * kernel->lengths[thread];
    double most = (passes + (kernel->enter == ENTER_IRQ)) * (delay + PASS_EXTRA) + PASS_EXTRA +
                  ram[STAYED] * VISIT + (thread == 0) * kernel->threads * SET_UP;
    return (Account){thread, ram[RESUMED] + (thread == 0), passes * delay, most};
}

static int by_most_cycles(const void *a, const void *b) {
    return (int)(((const Account *)a)->most_cycles - ((const Account *)b)->most_cycles);
}

static bool has_name(const Kernel *kernel, const cJSON *task, int thread) {
    const char *name = json_string(task, "name");
    g_autofree char *own = g_strdup_printf("body_%d", kernel->entry == ENTRY_SHARED ? 1 : thread);
    g_autofree char *plain =
        g_strndup(name, kernel->entry == ENTRY_SHARED ? strcspn(name, "#") : strlen(name));
    return strcmp(plain, thread ? own : "main") == 0;
}

/* Threads of one entry differ only by their figures. Giving the tightest account the cheapest task
 * that fits it finds a pairing if there is one. */
static char *check_threads(const Trial *trial, const Kernel *kernel) {
    Account accounts[MOST_THREADS];
    for (int thread = 0; thread < kernel->threads; thread++)
        accounts[thread] = account_of(trial, kernel, thread);
    qsort(accounts, kernel->threads, sizeof *accounts, by_most_cycles);
    g_autoptr(GPtrArray) tasks = threads_of(trial);
    for (const Account *account = accounts; account < accounts + kernel->threads; account++) {
        cJSON *best = NULL;
        for (unsigned i = 0; i < tasks->len; i++) {
            cJSON *task = tasks->pdata[i];
            double cycles = json_number(task, "cycles");
            if (has_name(kernel, task, account->thread) &&
                json_number(task, "runs") == account->runs && cycles >= account->least_cycles &&
                cycles <= account->most_cycles && (!best || cycles < json_number(best, "cycles")))
                best = task;
        }
        if (!g_ptr_array_remove(tasks, best))
            return g_strdup_printf(
                "no task has the name of thread %d, its %.0f runs, and from %.0f "
                "to %.0f cycles",
                account->thread, account->runs, account->least_cycles, account->most_cycles);
    }
    return NULL;
}

static char *try_kernel(Trial *trial) {
    Kernel kernel = draw_kernel(trial);
    write_kernel(trial, &kernel);
    /* No interrupt comes while main sets up, or while the switcher is at work. */
    if (kernel.enter == ENTER_IRQ)
        trial->irq_period = roll(trial, 2500, 4000) + kernel.threads * SET_UP;
    char *fault = run(trial, "kernel.inc");
    if (!trial->ram)
        return fault;
    int planned = 0, switches = trial->ram[SWITCHES];
    for (int i = 0; i < kernel.steps; i++)
        planned += kernel.order[i] != (i ? kernel.order[i - 1] : 0);
    fault = differs("the kernel's own count of switches", switches, planned);
    fault = fault ? fault : check_counts(trial, kernel.threads, switches);
    const char *kind = trial->irq_period ? "switches.preempt.count" : "switches.yield.count";
    fault = fault ? fault : check_number(trial, kind, switches);
    return fault ? fault : check_threads(trial, &kernel);
}

static char *try_tricks(Trial *trial) {
    int rounds = roll(trial, 5, 40), count = roll(trial, 1, 8), handler = roll(trial, 0, 2);
    define(trial, "ROUNDS", rounds);
    define(trial, "RESETS", roll(trial, 0, 1));
    define(trial, "HANDLER", handler);
    g_string_append(trial->source, ".macro LIST\n");
    for (int i = 0; i < count; i++) {
        int number = roll(trial, 0, TRICK_COUNT - 1);
        g_string_append_printf(trial->source, "trick %d, %d\n", number, roll(trial, 0, 2));
    }
    g_string_append(trial->source, ".endmacro\n");
    trial->irq_period = handler ? roll(trial, 100, 700) : 0;
    char *fault = run(trial, "tricks.inc");
    if (!trial->ram)
        return fault;
    fault = differs("the program's own count",
                    trial->ram[LANDINGS] + 256 * trial->ram[LANDINGS + 1], rounds * count);
    fault = fault ? fault
                  : differs("the number of doubts about threads",
                            json_find(trial->report, "notes.thread-unproven") != NULL, 0);
    return fault ? fault : check_counts(trial, 1, 0);
}

static void keep_source(const Trial *trial, const char *family, unsigned seed, const char *fault) {
    g_autofree char *path = g_strdup_printf("%s/qprof-%s-%u.s", g_get_tmp_dir(), family, seed);
    assert_true(g_file_set_contents(path, trial->source->str, -1, NULL));
    print_error("seed %u: %s; see %s\n", seed, fault, path);
}

static void try_seeds(const char *family, char *(*try)(Trial *), unsigned count) {
    unsigned first = 1, failures = 0;
    const char *wish = g_getenv("QPROF_SEEDS");
    if (wish) {
        char *end = NULL;
        first = (unsigned)g_ascii_strtoull(wish, &end, 10);
        count = *end == ',' ? (unsigned)g_ascii_strtoull(end + 1, NULL, 10) : 1;
    }
    for (unsigned seed = first; seed < first + count; seed++) {
        g_autoptr(Sandbox) box = sandbox_new();
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(GString) source = g_string_new(NULL);
        Trial trial = {.box = box, .dice = dice, .source = source};
        g_autofree char *fault = try(&trial);
        if (fault)
            keep_source(&trial, family, seed, fault);
        failures += fault != NULL;
    }
    if (failures)
        fail_msg("%u of %u came out wrong", failures, count);
}

static void kernels_give_their_own_counts(G_GNUC_UNUSED void **state) {
    try_seeds("kernel", try_kernel, USUAL_KERNELS);
}

static void tricks_give_no_thread_and_no_queue(G_GNUC_UNUSED void **state) {
    try_seeds("tricks", try_tricks, USUAL_TRICKS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_give_their_own_counts),
        cmocka_unit_test(tricks_give_no_thread_and_no_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
