/* Saved reports, through `compare`. The first line is tried as a metric, a budget, a tolerance and
 * a list of seeds. */
#include "cmd/cleanup.h"
#include "cmd/commands.h"
#include "cmd/sweep/plan.h"
#include "tests/fuzz/harness.h"

#include <string.h>

static void add_report(Options *options, const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    harness_set(options, OPTION_PROGRAM, "%s", path);
}

static void try_plan(const char *line) {
    g_autoptr(Options) options = options_new();
    options_set(options, strchr(line, '=') ? OPTION_DEFINE : OPTION_SEEDS, line, NULL, NULL);
    g_auto(Plan) plan = {0};
    if (plan_make(&plan, options, NULL))
        g_free(plan_command(&plan, options, 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *line = g_strndup((const char *)data, size);
    char *report = strchr(line, '\n');
    if (!report)
        return 0;
    *report++ = '\0';
    try_plan(line);

    g_autoptr(Options) options = options_new();
    const char *const formats[] = {"text", "json", "markdown", "github"};
    harness_set(options, OPTION_FORMAT, "%s", formats[size % G_N_ELEMENTS(formats)]);
    g_autofree char *budget = strchr(line, '=') ? g_strdup(line) : g_strconcat(line, "<=1", NULL);
    options_set(options, strstr(budget, "<=") ? OPTION_BUDGET : OPTION_TOLERANCE, budget, NULL,
                NULL);

    /* The new report is the old with other numbers after its settings. */
    g_autofree char *folder = cleanup_make_folder(NULL);
    add_report(options, folder, "old.json", report);
    char *figures = strstr(report, "\"run\"");
    g_strdelimit(figures ? figures : report, "27", '8');
    add_report(options, folder, "new.json", report);
    g_autoptr(GError) error = NULL;
    compare_main(options, &error);
    cleanup_remove(folder);
    return 0;
}
