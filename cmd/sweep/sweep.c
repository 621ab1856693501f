/* qprof sweep. Workers take the runs in order, and each run has its own place in the result, so the
 * output does not depend on how many workers there are. */
#include "cmd/cleanup.h"
#include "cmd/commands.h"
#include "cmd/console.h"
#include "cmd/options/inputs.h"
#include "cmd/program/program.h"
#include "cmd/report/budget.h"
#include "cmd/sweep/plan.h"
#include "cmd/sweep/results.h"
#include "cmd/tables.h"

/* One set of values. Its first run loads the program and its last frees it. */
typedef struct {
    GMutex lock;
    Program *program;
    GError *error;
    int runs_left;
} Variant;

typedef struct {
    cJSON *entry; /* of `runs`; NULL unless it ran to its end */
    GError *error;
} Outcome;

typedef struct {
    const Options *command_line, *options;
    const Plan *plan;
    const GArray *destinations;
    Variant *variants;
    Outcome *outcomes;
    int run_count, next_run, finished, has_error;
    cJSON *result; /* the worker of the first run starts it */
    Console console;
    GMutex console_lock;
} Sweep;

static void load_variant(Sweep *sweep, Variant *variant) {
    size_t build = (size_t)(variant - sweep->variants);
    g_autoptr(Options) options = plan_options(sweep->plan, sweep->options, build, &variant->error);
    variant->program = options ? program_load(options, &variant->error) : NULL;
    if (!variant->program)
        return;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    program_list_inputs(variant->program, inputs);
    if (!tables_check(sweep->destinations, inputs, &variant->error) || build)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sweep->console_lock);
    console_lines(variant->program->warnings->str);
}

static const Program *program_of(Sweep *sweep, Variant *variant, GError **error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&variant->lock);
    if (!variant->program && !variant->error)
        load_variant(sweep, variant);
    if (variant->error)
        g_propagate_error(error, g_error_copy(variant->error));
    return variant->error ? NULL : variant->program;
}

static bool show_progress(void *context, double share, Time now) {
    Sweep *sweep = context;
    if (g_mutex_trylock(&sweep->console_lock)) {
        console_progress(&sweep->console,
                         (g_atomic_int_get(&sweep->finished) + share) / sweep->run_count, now);
        g_mutex_unlock(&sweep->console_lock);
    }
    return !cleanup_interrupted();
}

static cJSON *start_entry(const Sweep *sweep, size_t run) {
    const Plan *plan = sweep->plan;
    const uint64_t *seed = plan_seed(plan, run);
    g_autofree char *command = plan_command(plan, sweep->command_line, run);
    cJSON *entry = cJSON_CreateObject(), *defines = cJSON_AddObjectToObject(entry, "defines");
    for (unsigned i = 0; i < plan->names->len; i++)
        figure_add_text(defines, plan->names->pdata[i],
                        plan_value(plan, run / plan->runs_per_build, i));
    figure_add(entry, "seed", seed ? (double)*seed : NAN);
    figure_add_text(entry, "command", command);
    return entry;
}

static void describe_program(cJSON *result, const cJSON *figures) {
    cJSON *program = cJSON_AddObjectToObject(result, "program");
    figure_add_text(program, "file", figure_text(figures, "program.file"));
    figure_add_text(program, "machine", figure_text(figures, "program.machine"));
    figure_add(cJSON_AddObjectToObject(result, "run"), "ticks_per_second",
               figure_number(figures, "run.ticks_per_second"));
}

/* A run that failed may well lack a metric, and its row is wanted anyway. */
static void record(Sweep *sweep, size_t run, Report *report) {
    Outcome *outcome = &sweep->outcomes[run];
    if (run == 0)
        describe_program(sweep->result, report->figures);
    if (figure_is(report->figures, "run.stop", "interrupted"))
        return;
    GError **error = program_failure(report) ? NULL : &outcome->error;
    budgets_check(report, option_list(sweep->options, OPTION_BUDGET), error);
    outcome->entry = start_entry(sweep, run);
    results_measure(outcome->entry, report->figures, option_list(sweep->options, OPTION_METRIC),
                    outcome->error ? NULL : error);
}

static void run_one(Sweep *sweep, size_t run) {
    Variant *variant = &sweep->variants[run / sweep->plan->runs_per_build];
    Outcome *outcome = &sweep->outcomes[run];
    const Program *program = program_of(sweep, variant, &outcome->error);
    Observers observers = {
        .seed = plan_seed(sweep->plan, run), .context = sweep, .progress = show_progress};
    Report *report = program ? program_run(program, &observers, &outcome->error) : NULL;
    if (report) {
        record(sweep, run, report);
        report_free(report);
    }
    if (outcome->error)
        g_atomic_int_set(&sweep->has_error, true);
    if (g_atomic_int_dec_and_test(&variant->runs_left))
        g_clear_pointer(&variant->program, program_free);
    g_atomic_int_inc(&sweep->finished);
}

static void *work(void *context) {
    Sweep *sweep = context;
    while (!g_atomic_int_get(&sweep->has_error) && !cleanup_interrupted()) {
        int run = g_atomic_int_add(&sweep->next_run, 1);
        if (run >= sweep->run_count)
            break;
        run_one(sweep, (size_t)run);
    }
    return NULL;
}

static void run_all(Sweep *sweep) {
    uint64_t jobs = option_whole(sweep->options, OPTION_JOBS);
    g_autoptr(GPtrArray) threads = g_ptr_array_new_with_free_func((GDestroyNotify)g_thread_unref);
    jobs = MIN(jobs ? jobs : g_get_num_processors(), (uint64_t)sweep->run_count);
    cleanup_hold_interrupt(true);
    while (threads->len + 1 < jobs)
        g_ptr_array_add(threads, g_thread_new("sweep", work, sweep));
    work(sweep);
    while (threads->len)
        g_thread_join(g_ptr_array_steal_index_fast(threads, 0));
    cleanup_hold_interrupt(false);
    console_finish(&sweep->console);
}

/* Moves the outcomes into the result. The first error is the one that a single worker would meet.
 */
static bool collect(Sweep *sweep, GError **error) {
    const Values *metrics = &sweep->options->of[OPTION_METRIC];
    cJSON_AddItemToObject(
        sweep->result, "metrics",
        metrics->count
            ? cJSON_CreateStringArray((const char *const *)metrics->text, (int)metrics->count)
            : cJSON_CreateNull());
    cJSON_AddBoolToObject(sweep->result, "interrupted", cleanup_interrupted());
    cJSON *runs = cJSON_AddArrayToObject(sweep->result, "runs");
    bool fine = true;
    for (size_t run = 0; run < (size_t)sweep->run_count; run++) {
        Outcome *outcome = &sweep->outcomes[run];
        cJSON_AddItemToArray(runs, outcome->entry);
        if (outcome->error && fine && !cleanup_interrupted()) {
            g_autofree char *command = plan_command(sweep->plan, sweep->command_line, run);
            fine = fail(error, "%s\nin: %s", outcome->error->message, command);
        }
        g_clear_error(&outcome->error);
    }
    results_pick_worst(sweep->result);
    return fine;
}

static Status conclude(const cJSON *result) {
    if (figure_is_true(result, "interrupted")) {
        console_message("interrupted; the table has the runs that finished");
        return STATUS_INTERRUPTED;
    }
    const cJSON *culprit = NULL;
    FOR_EACH (run, result, "runs") {
        g_autofree char *trouble = results_trouble(run);
        if (trouble && (!culprit || (figure(run, "error") && !figure(culprit, "error"))))
            culprit = run;
    }
    if (!culprit)
        return STATUS_FINE;
    g_autofree char *trouble = results_trouble(culprit);
    console_message("%s", trouble);
    return figure(culprit, "error") ? STATUS_PROGRAM_FAILED : STATUS_BROKEN;
}

static bool sweep_run(Sweep *sweep, GError **error) {
    const Plan *plan = sweep->plan;
    g_autofree Variant *variants = g_new0(Variant, plan->builds);
    g_autofree Outcome *outcomes = g_new0(Outcome, plan->builds * plan->runs_per_build);
    for (size_t i = 0; i < plan->builds; i++)
        variants[i].runs_left = (int)plan->runs_per_build;
    sweep->variants = variants;
    sweep->outcomes = outcomes;
    sweep->run_count = (int)(plan->builds * plan->runs_per_build);
    run_all(sweep);
    for (size_t i = 0; i < plan->builds; i++) {
        g_clear_pointer(&variants[i].program, program_free);
        g_clear_error(&variants[i].error);
    }
    return collect(sweep, error);
}

Status sweep_main(const Options *command_line, GError **error) {
    g_autoptr(Options) options = inputs_resolve(command_line, NULL, error);
    g_auto(Plan) plan = {0};
    if (!options || !plan_make(&plan, options, error))
        return STATUS_BAD_INPUT;
    /* The first seed stands for all when the program is loaded, which refuses it on a bare machine.
     */
    g_autofree char *seed =
        plan.seeds->len ? g_strdup_printf("%" G_GUINT64_FORMAT, *plan_seed(&plan, 0)) : NULL;
    if (seed && !options_set(options, OPTION_SEED, seed, "--seeds", error))
        return STATUS_BAD_INPUT;
    g_autoptr(GArray) destinations = tables_open(command_line, error);
    g_autoptr(cJSON) result = cJSON_CreateObject();
    figure_add(result, "schema", REPORT_SCHEMA);
    Sweep sweep = {command_line, options,          &plan,
                   destinations, .result = result, .console = console_start()};
    if (!destinations || !sweep_run(&sweep, error))
        return STATUS_BAD_INPUT;
    if (figure_length(result, "runs") == 0) {
        console_message("interrupted before any run had finished");
        return STATUS_INTERRUPTED;
    }
    if (!tables_write(destinations, result, (Views){results_lay_out, results_annotate}, error))
        return STATUS_BAD_INPUT;
    return conclude(result);
}
