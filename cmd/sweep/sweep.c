/* qprof sweep. Workers take the runs in order, and each run has its own place in the result, so the
 * output does not depend on how many workers there are. */
#include "cmd/cleanup.h"
#include "cmd/commands.h"
#include "cmd/console.h"
#include "cmd/options/inputs.h"
#include "cmd/program/program.h"
#include "cmd/report/budget.h"
#include "cmd/report/metric.h"
#include "cmd/sweep/plan.h"
#include "cmd/sweep/results.h"
#include "cmd/tables.h"

#include <string.h>

/* One set of values. Its first run loads the program and its last frees it. */
typedef struct {
    GMutex lock;
    Program *program;
    GError *error;
    bool is_fatal; /* the error concerns the whole sweep */
    int runs_left;
} Variant;

typedef struct {
    cJSON *entry;  /* of `runs`; NULL if it was cut short */
    GError *error; /* it could not be built, or lacks a figure */
    enum { LACKS_METRIC, SPOILS_RUN, SPOILS_SWEEP } gravity; /* of the error */
} Outcome;

typedef struct {
    const Options *command_line, *options;
    const Plan *plan;
    const GArray *destinations;
    Variant *variants;
    Outcome *outcomes;
    int run_count, next_run, finished, is_spoilt;
    cJSON *result; /* the first run to end describes the program in it */
    Console console;
    GMutex lock;       /* of the console and the result */
    GHashTable *paths; /* of the sources, which all builds share */
} Sweep;

static void load_variant(Sweep *sweep, Variant *variant) {
    size_t build = (size_t)(variant - sweep->variants);
    g_autoptr(Options) options = plan_options(sweep->plan, sweep->options, build, &variant->error);
    variant->program = options ? program_load(options, &variant->error) : NULL;
    if (!variant->program)
        return;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    program_list_inputs(variant->program, inputs);
    variant->is_fatal = !tables_check(sweep->destinations, inputs, &variant->error);
    if (variant->is_fatal)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sweep->lock);
    if (build == 0)
        console_lines(variant->program->warnings->str);
    if (!sweep->paths)
        sweep->paths = symbols_locate_sources(variant->program->symbols);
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
    if (g_mutex_trylock(&sweep->lock)) {
        console_progress(&sweep->console,
                         (g_atomic_int_get(&sweep->finished) + share) / sweep->run_count, now);
        g_mutex_unlock(&sweep->lock);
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

static void describe_program(Sweep *sweep, const cJSON *figures) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sweep->lock);
    if (figure(sweep->result, "program"))
        return;
    cJSON *program = cJSON_AddObjectToObject(sweep->result, "program");
    figure_add_text(program, "file", figure_text(figures, "program.file"));
    figure_add_text(program, "machine", figure_text(figures, "program.machine"));
    figure_add(cJSON_AddObjectToObject(sweep->result, "run"), "ticks_per_second",
               figure_number(figures, "run.ticks_per_second"));
}

static void check_metrics(const cJSON *figures, const char *const *metrics, Outcome *outcome) {
    g_autoptr(MetricIndex) index = metric_index_new(figures);
    for (; *metrics && outcome->gravity != SPOILS_SWEEP; metrics++) {
        if (metric_is_misspelt(index, *metrics)) {
            outcome->gravity = SPOILS_SWEEP;
            g_clear_error(&outcome->error);
        }
        G_GNUC_UNUSED g_autoptr(GArray) readings =
            metric_index_read(index, *metrics, outcome->error ? NULL : &outcome->error);
    }
}

/* A run that failed may well lack a metric, and its row is wanted anyway. */
static void record(Sweep *sweep, size_t run, Report *report) {
    Outcome *outcome = &sweep->outcomes[run];
    const char *const *metrics = option_list(sweep->options, OPTION_METRIC);
    describe_program(sweep, report->figures);
    if (figure_is(report->figures, "run.stop", "interrupted"))
        return;
    bool failed = program_failure(report);
    BudgetVerdict verdict = budgets_check(report, option_list(sweep->options, OPTION_BUDGET),
                                          failed ? NULL : &outcome->error);
    if (outcome->error)
        outcome->gravity = verdict == BUDGETS_MISSPELT ? SPOILS_SWEEP : SPOILS_RUN;
    if (!failed)
        check_metrics(report->figures, metrics, outcome);
    outcome->entry = start_entry(sweep, run);
    results_measure(outcome->entry, report->figures, metrics);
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
    } else if (!cleanup_interrupted()) {
        outcome->gravity = variant->is_fatal ? SPOILS_SWEEP : SPOILS_RUN;
        outcome->entry = start_entry(sweep, run);
        results_omit(outcome->entry, outcome->error->message,
                     option_list(sweep->options, OPTION_METRIC));
    }
    if (outcome->gravity == SPOILS_SWEEP)
        g_atomic_int_set(&sweep->is_spoilt, true);
    if (g_atomic_int_dec_and_test(&variant->runs_left))
        g_clear_pointer(&variant->program, program_free);
    g_atomic_int_inc(&sweep->finished);
}

static void *work(void *context) {
    Sweep *sweep = context;
    while (!g_atomic_int_get(&sweep->is_spoilt) && !cleanup_interrupted()) {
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

static bool has_value(const cJSON *result, const char *metric) {
    FOR_EACH (run, result, "runs") {
        if (cJSON_IsNumber(cJSON_GetObjectItemCaseSensitive(figure(run, "values"), metric)))
            return true;
    }
    return false;
}

/* Whether any run took place, and gave a figure that was asked for or else failed. */
static bool is_worth_a_table(const Sweep *sweep) {
    const char *const *metric = option_list(sweep->options, OPTION_METRIC);
    bool has_news = !*metric;
    for (; *metric; metric++)
        has_news |= has_value(sweep->result, *metric);
    FOR_EACH (run, sweep->result, "runs") {
        has_news |= figure_is_true(run, "ran") && figure(run, "error");
    }
    return has_news && figure(sweep->result, "program");
}

/* A metric that some runs lack leaves an empty cell. One that all lack is likely a slip. */
static void check_columns(const Sweep *sweep, const GError *lack, GError **error) {
    const char *const *metric = option_list(sweep->options, OPTION_METRIC);
    while (*metric && has_value(sweep->result, *metric))
        metric++;
    if (*metric && strstr(lack->message, *metric))
        fail(error, "%s", lack->message);
    else if (*metric)
        fail(error, "metric '%s' matches nothing in any run", *metric);
}

/* Sets the gravest error, and of those the one that a single worker would meet first. */
static void choose_error(const Sweep *sweep, GError **error) {
    const Outcome *gravest = NULL;
    for (const Outcome *each = sweep->outcomes; each < sweep->outcomes + sweep->run_count; each++)
        if (each->error && (!gravest || each->gravity > gravest->gravity))
            gravest = each;
    if (!gravest || cleanup_interrupted())
        return;
    g_autofree char *command =
        plan_command(sweep->plan, sweep->command_line, (size_t)(gravest - sweep->outcomes));
    if (gravest->gravity == LACKS_METRIC)
        check_columns(sweep, gravest->error, error);
    else
        fail(error, "%s\nin: %s", gravest->error->message, command);
}

/* Moves the outcomes into the result, and returns whether to write it. An error may be set either
 * way. */
static bool collect(Sweep *sweep, GError **error) {
    const Values *metrics = &sweep->options->of[OPTION_METRIC];
    cJSON_AddItemToObject(
        sweep->result, "metrics",
        metrics->count
            ? cJSON_CreateStringArray((const char *const *)metrics->text, (int)metrics->count)
            : cJSON_CreateNull());
    cJSON_AddBoolToObject(sweep->result, "interrupted", cleanup_interrupted());
    cJSON *runs = cJSON_AddArrayToObject(sweep->result, "runs");
    for (int run = 0; run < sweep->run_count; run++)
        cJSON_AddItemToArray(runs, sweep->outcomes[run].entry);
    results_pick_worst(sweep->result);
    choose_error(sweep, error);
    for (int run = 0; run < sweep->run_count; run++)
        g_clear_error(&sweep->outcomes[run].error);
    return !sweep->is_spoilt && (!*error || is_worth_a_table(sweep));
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
    g_autoptr(GArray) destinations = tables_open(command_line, false, error);
    g_autoptr(cJSON) result = cJSON_CreateObject();
    figure_add(result, "schema", REPORT_SCHEMA);
    Sweep sweep = {command_line, options,          &plan,
                   destinations, .result = result, .console = console_start()};
    if (!destinations)
        return STATUS_BAD_INPUT;
    g_autoptr(GError) flaw = NULL;
    bool has_table = sweep_run(&sweep, &flaw);
    g_autoptr(GHashTable) paths = sweep.paths;
    if (!flaw && (!has_table || figure_length(result, "runs") == 0)) {
        console_message("interrupted before any run had finished");
        return STATUS_INTERRUPTED;
    }
    if (has_table &&
        !tables_write(destinations, result,
                      (Views){results_lay_out, results_annotate, .paths = paths}, error))
        return STATUS_BAD_INPUT;
    if (flaw) {
        g_propagate_error(error, g_steal_pointer(&flaw));
        return STATUS_BAD_INPUT;
    }
    return conclude(result);
}
