/* qprof compare */
#include "cmd/cc65/cc65.h"
#include "cmd/commands.h"
#include "cmd/compare/chance.h"
#include "cmd/compare/comparison.h"
#include "cmd/compare/tolerance.h"
#include "cmd/console.h"
#include "cmd/json_file.h"
#include "cmd/options/inputs.h"
#include "cmd/program/program.h"
#include "cmd/report/alerts.h"
#include "cmd/report/budget.h"
#include "cmd/tables.h"
#include "sim/image/text.h"

enum { LARGEST_REPORT = 64 * MIB, MOST_SETTINGS = 100 };

/* OLD or NEW. A saved report has figures and nothing else. */
typedef struct {
    Options *options;
    Program *program; /* NULL for a saved report */
    Report *report;
} Side;

static void side_clear(Side *side) {
    if (side->program) {
        g_clear_pointer(&side->report, report_free);
    } else if (side->report) {
        cJSON_Delete(side->report->figures);
        g_free(side->report);
    }
    g_clear_pointer(&side->program, program_free);
    g_clear_pointer(&side->options, options_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

static bool check_report(const cJSON *figures, const char *path, GError **error) {
    static const char *const SECTIONS[] = {"program", "settings", "run", "switches"};
    static const char *const LISTS[] = {"tasks", "queues", "functions", "hazards"};
    if (figure_number(figures, "schema") != REPORT_SCHEMA)
        return fail(error, "%s: is not a report of schema %d; save it again with this qprof", path,
                    REPORT_SCHEMA);
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++)
        if (!cJSON_IsObject(figure(figures, SECTIONS[i])))
            return fail(error, "%s: the report lacks \"%s\"; save it again", path, SECTIONS[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++)
        if (!cJSON_IsArray(figure(figures, LISTS[i])))
            return fail(error, "%s: the report lacks \"%s\"; save it again", path, LISTS[i]);
    return cJSON_GetArraySize(figure(figures, "settings")) <= MOST_SETTINGS ||
           fail(error, "%s: has over %d settings, so qprof did not write it", path, MOST_SETTINGS);
}

/* Leaves `side` as it is if the file is a profile. */
static bool read_saved(Side *side, const Options *command_line, const char *path, GError **error) {
    g_autoptr(cJSON) figures = json_file_read(path, LARGEST_REPORT, error);
    if (!figures || !figure(figures, "run"))
        return figures != NULL;
    if (!check_report(figures, path, error))
        return false;
    side->report = g_new0(Report, 1);
    side->report->figures = g_steal_pointer(&figures);

    const char *profile = option_text(command_line, OPTION_PROFILE);
    side->options = profile ? inputs_read_profile(profile, error) : options_new();
    if (side->options)
        options_override(side->options, command_line);
    return side->options != NULL;
}

/* Adds the paths of what it reads to `files`, as side_load() does. */
static bool side_resolve(Side *side, const Options *command_line, const char *input,
                         GPtrArray *files, GError **error) {
    if ((json_file_recognise(input) || file_is_pipe(input)) &&
        !read_saved(side, command_line, input, error))
        return false;
    if (!side->report) {
        side->options = inputs_resolve(command_line, (const char *[]){input, NULL}, error);
        return side->options != NULL;
    }
    g_ptr_array_add(files, g_strdup(input));
    if (option_given(side->options, OPTION_PROFILE))
        g_ptr_array_add(files, g_strdup(option_text(side->options, OPTION_PROFILE)));
    return true;
}

static bool side_is_built_here(const Side *side) {
    return !side->report && cc65_is_needed(side->options);
}

/* Between a cart and sources, options such as -D are for the sources. */
static bool side_load(Side *side, const Side *other, GPtrArray *files, GError **error) {
    if (side->report)
        return true;
    if (!side_is_built_here(side) && side_is_built_here(other))
        for (OptionId id = 0; id < OPTION_COUNT; id++)
            if (OPTIONS[id].traits & ONLY_SOURCES)
                options_unset(side->options, id);
    side->program = program_load(side->options, error);
    if (!side->program)
        return false;
    console_lines(side->program->warnings->str);
    program_list_inputs(side->program, files);
    return true;
}

static bool side_run(Side *side, GError **error) {
    if (side->program) {
        Console console = console_start();
        Observers observers = {
            .context = &console, .print = console_print, .progress = console_progress};
        side->report = program_run(side->program, &observers, error);
        console_finish(&console);
    }
    return side->report != NULL;
}

static char *describe_failure(const Side *before, const Side *after) {
    const char *old_failure = program_failure(before->report);
    const char *new_failure = program_failure(after->report);
    if (new_failure)
        return g_strconcat("NEW: ", new_failure, NULL);
    return old_failure ? g_strconcat("OLD: ", old_failure, NULL) : NULL;
}

static char *name_of(const char *input) {
    return g_path_is_absolute(input) ? g_path_get_basename(input) : g_strdup(input);
}

static cJSON *start_result(const Options *command_line, const char *failure) {
    const char *const *inputs = option_list(command_line, OPTION_PROGRAM);
    g_autofree char *old_name = name_of(inputs[0]);
    g_autofree char *new_name = name_of(inputs[1]);
    cJSON *result = cJSON_CreateObject();
    figure_add(result, "schema", REPORT_SCHEMA);
    figure_add_text(result, "old", old_name);
    figure_add_text(result, "new", new_name);
    figure_add_text(result, "error", failure);
    return result;
}

static Status conclude(const Options *command_line, const Side *before, const Side *after,
                       const GArray *tolerances, const GArray *destinations, GError **error) {
    const cJSON *old_figures = before->report->figures;
    cJSON *new_figures = after->report->figures;
    if (!comparison_is_fair(old_figures, new_figures, error))
        return STATUS_BAD_INPUT;
    g_autofree char *failure = describe_failure(before, after);
    g_autoptr(GError) unmatched = NULL;
    BudgetVerdict verdict = budgets_check(after->report, option_list(after->options, OPTION_BUDGET),
                                          failure ? NULL : &unmatched);
    if (unmatched && verdict == BUDGETS_MISSPELT) {
        g_propagate_error(error, g_steal_pointer(&unmatched));
        return STATUS_BAD_INPUT;
    }

    comparison_pair_names(old_figures, new_figures);
    g_autoptr(cJSON) result = start_result(command_line, failure);
    if (!comparison_add(result, old_figures, new_figures, tolerances, error))
        return STATUS_BAD_INPUT;
    chance_review(result, (Contender){before->program, before->report},
                  (Contender){after->program, after->report});
    comparison_finish(result);
    cJSON_AddItemToObject(result, "budgets", cJSON_Duplicate(figure(new_figures, "budgets"), true));
    g_autoptr(GHashTable) paths =
        after->program ? symbols_locate_sources(after->program->symbols) : NULL;
    const Report *reports[] = {before->report, after->report};
    Views views = {comparison_lay_out, comparison_annotate, paths, comparison_write_html, reports};
    if (!tables_write(destinations, result, views, error))
        return STATUS_BAD_INPUT;

    if (!destinations_show_text(destinations))
        alerts_print_notes(stderr, "qprof: note: ", result);
    budgets_print_broken(result, stderr);
    g_autofree char *regression = comparison_headline(result);
    if (failure || regression)
        console_message("%s", failure ? failure : regression);
    if (failure)
        return STATUS_PROGRAM_FAILED;
    if (unmatched) {
        g_propagate_error(error, g_steal_pointer(&unmatched));
        return STATUS_BAD_INPUT;
    }
    return regression || verdict == BUDGETS_BROKEN ? STATUS_BROKEN : STATUS_FINE;
}

Status compare_main(const Options *command_line, GError **error) {
    const char *const *inputs = option_list(command_line, OPTION_PROGRAM);
    if (command_line->of[OPTION_PROGRAM].count != 2) {
        fail(error, "compare takes OLD and NEW, each a saved report or one INPUT; a program of "
                    "several sources needs a profile that lists them");
        return STATUS_BAD_INPUT;
    }
    g_auto(Side) before = {0};
    g_auto(Side) after = {0};
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) destinations = tables_open(command_line, true, error);
    if (!destinations || !side_resolve(&before, command_line, inputs[0], files, error) ||
        !side_resolve(&after, command_line, inputs[1], files, error) ||
        !side_load(&before, &after, files, error) || !side_load(&after, &before, files, error) ||
        !tables_check(destinations, files, error))
        return STATUS_BAD_INPUT;
    g_autoptr(GArray) tolerances =
        tolerances_parse(option_list(after.options, OPTION_TOLERANCE), error);
    if (!tolerances || !side_run(&before, error) || !side_run(&after, error))
        return STATUS_BAD_INPUT;
    return conclude(command_line, &before, &after, tolerances, destinations, error);
}
