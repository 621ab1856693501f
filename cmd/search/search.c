/* qprof search */
#include "cmd/cleanup.h"
#include "cmd/commands.h"
#include "cmd/console.h"
#include "cmd/options/arguments.h"
#include "cmd/options/inputs.h"
#include "cmd/report/budget.h"
#include "cmd/report/metric.h"
#include "cmd/search/findings.h"
#include "cmd/tables.h"
#include "sim/image/text.h"

enum { DEFAULT_TRIES = 10000 };

typedef struct {
    const Options *command_line;
    Goal goal;
    Output *script;
    GArray *destinations;
    uint64_t seed;
} SearchJob;

static void show_progress(void *console, double share) {
    console_progress(console, MIN(share, 1), (Time){0});
}

static char *repeating_command(const Options *command_line) {
    g_autoptr(Options) options = options_copy(command_line);
    options_unset(options, OPTION_SEED);
    options_set(options, OPTION_INPUT, option_text(command_line, OPTION_OUTPUT), NULL, NULL);
    return arguments_run_command(options);
}

static bool profile_has_seed(const Options *command_line) {
    g_autoptr(Options) typed = options_copy(command_line);
    options_unset(typed, OPTION_SEED);
    g_autoptr(Options) options = inputs_resolve(typed, NULL, NULL);
    return options && option_given(options, OPTION_SEED);
}

static bool write_script(const SearchJob *job, const Attempt *best, GError **error) {
    const Program *program = job->goal.program;
    const char *base_path = option_text(program->options, OPTION_INPUT);
    g_autofree char *base = base_path ? text_read(base_path, SCRIPT_LIMIT, error) : NULL;
    if (base_path && !base)
        return false;
    g_autoptr(GString) text = g_string_new(base);
    g_string_append(text, base ? "\n# Found by qprof search.\n" : "# Found by qprof search.\n");
    route_print(best->route, base, text);
    if (profile_has_seed(job->command_line))
        g_string_append(text,
                        "count pictures\n999999999 none # keeps the profile's seed from playing\n");
    fwrite(text->str, 1, text->len, output_stream(job->script));
    return output_commit(job->script, error);
}

static bool check_goal(const Goal *goal, Report *report, GError **error) {
    g_autoptr(GError) cause = NULL;
    if (budgets_check(report, option_list(goal->program->options, OPTION_BUDGET), &cause) ==
        BUDGETS_MISSPELT)
        return fail(error, "%s", cause->message);
    g_autoptr(MetricIndex) index = metric_index_new(report->figures);
    if (!goal->metric || !metric_is_misspelt(index, goal->metric))
        return true;
    metric_index_read(index, goal->metric, error);
    return false;
}

static void search_from(const SearchJob *job, const Report *plain, Haul *haul) {
    const Goal *goal = &job->goal;
    const Options *options = goal->program->options;
    uint64_t tries = option_whole(options, OPTION_TRIES),
             cores = option_whole(options, OPTION_JOBS);
    Console console = console_start();
    HuntSpec spec = {tries ? tries : DEFAULT_TRIES, job->seed,
                     cores ? (unsigned)cores : g_get_num_processors(), &console, show_progress};
    if (!haul->best->finding)
        hunt_run(goal, &spec, plain, haul);
    console_finish(&console);
}

/* A search in which no run gave the metric, or got to its start and end, has shown nothing. */
static Status explain_nothing(const Goal *goal, const Report *plain, GError **error) {
    if (program_failure(plain)) {
        console_message("%s", program_failure(plain));
        return STATUS_PROGRAM_FAILED;
    }
    metric_read(plain->figures, goal->metric, error);
    return STATUS_BAD_INPUT;
}

static Status conclude(const SearchJob *job, const Haul *haul, double plain_value,
                       const Report *plain, GError **error) {
    const Goal *goal = &job->goal;
    bool has_route = haul->best->finding || !isnan(haul->best->value);
    if (!has_route && !cleanup_interrupted() && (goal->metric || !haul->has_measured))
        return explain_nothing(goal, plain, error);
    g_autofree char *command = has_route ? repeating_command(job->command_line) : NULL;
    g_autoptr(cJSON) result = findings_describe(goal, haul, plain_value, plain->figures, command);
    if ((has_route && !write_script(job, haul->best, error)) ||
        !tables_write(job->destinations, result,
                      (Views){findings_lay_out, findings_annotate, .paths = NULL}, error))
        return STATUS_BAD_INPUT;
    if (cleanup_interrupted())
        return STATUS_INTERRUPTED;
    return haul->best->finding ? STATUS_BROKEN : STATUS_FINE;
}

static Status search(const SearchJob *job, GError **error) {
    const Goal *goal = &job->goal;
    Haul haul = {.best = attempt_new(route_new())};
    Report *plain = goal_run(goal, haul.best->route, error);
    Status status = STATUS_BAD_INPUT;
    if (plain && check_goal(goal, plain, error)) {
        goal_assess(goal, plain, haul.best);
        haul.has_measured = haul.best->is_measured;
        double plain_value = haul.best->value;
        search_from(job, plain, &haul);
        status = conclude(job, &haul, plain_value, plain, error);
    }
    report_free(plain);
    attempt_free(haul.best);
    return status;
}

/* -o names the script, so the result goes to standard output alone. */
static GArray *open_result(const Options *command_line, GError **error) {
    g_autoptr(Options) options = options_copy(command_line);
    options_unset(options, OPTION_OUTPUT);
    if (!option_given(options, OPTION_FORMAT))
        options_set(options, OPTION_FORMAT, "text", NULL, NULL);
    return tables_open(options, false, error);
}

static Output *open_script(const Program *program, const char *path, GError **error) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) outputs = g_ptr_array_new();
    program_list_inputs(program, inputs);
    g_ptr_array_add(outputs, (void *)path);
    return output_check_paths(outputs, inputs, error) ? output_open(path, error) : NULL;
}

Status search_main(const Options *command_line, GError **error) {
    if (command_line->of[OPTION_OUTPUT].count != 1) {
        fail(error, "search writes one input script; name it with -o, as in -o found.txt");
        return STATUS_BAD_INPUT;
    }
    g_autoptr(GArray) destinations = open_result(command_line, error);
    g_autoptr(Options) options = destinations ? inputs_resolve(command_line, NULL, error) : NULL;
    /* Here a typed seed is the search's own, which a machine with no buttons may have too. */
    uint64_t seed = option_whole(command_line, OPTION_SEED);
    if (options)
        options_unset(options, OPTION_SEED);
    g_autoptr(Program) program = options ? program_load(options, error) : NULL;
    g_autoptr(Output) script =
        program ? open_script(program, option_text(command_line, OPTION_OUTPUT), error) : NULL;
    if (!script)
        return STATUS_BAD_INPUT;
    console_lines(program->warnings->str);
    SearchJob job = {
        command_line, {program, option_text(options, OPTION_WORST)}, script, destinations, seed};
    cleanup_hold_interrupt(true);
    Status status = search(&job, error);
    cleanup_hold_interrupt(false);
    return status;
}
