/* The `junit` format: a test case for each budget, and one for the run itself if it did not end
 * well or has no budgets. */
#include "cmd/report/alerts.h"
#include "cmd/report/budget.h"
#include "cmd/report/formats.h"

static char *xml_text(const char *text) {
    g_autofree char *printable = quote_printable(text);
    return g_markup_escape_text(printable, -1);
}

/* `verdict` is "failure", "error", or NULL for a pass. */
static void put_case(FILE *out, const char *suite, const char *name, const char *verdict,
                     const char *message) {
    g_autofree char *xml_name = xml_text(name), *xml_message = xml_text(message);
    fprintf(out, "    <testcase classname=\"%s\" name=\"%s\">\n", suite, xml_name);
    if (verdict)
        fprintf(out, "      <%s message=\"%s\">%s</%s>\n", verdict, xml_message, xml_message,
                verdict);
    else
        fprintf(out, "      <system-out>%s</system-out>\n", xml_message);
    fputs("    </testcase>\n", out);
}

bool junit_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    const cJSON *figures = report->figures;
    const char *mishap = figure_is(figures, "run.stop", "interrupted")
                             ? "the run was cut short"
                             : figure_text(figures, "run.error");
    unsigned errors = *mishap != 0, failures = 0;
    FOR_EACH (budget, figures, "budgets") {
        failures += !budget_is_kept(budget);
    }
    unsigned budgets = figure_length(figures, "budgets"), has_own_case = errors || !budgets;
    g_autofree char *suite = xml_text(figure_text(figures, "program.file"));
    g_autofree char *counts = g_strdup_printf("tests=\"%u\" failures=\"%u\" errors=\"%u\"",
                                              budgets + has_own_case, failures, errors);
    fprintf(writer->out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"qprof\" %s>\n"
            "  <testsuite name=\"%s\" %s>\n",
            counts, suite, counts);
    FOR_EACH (budget, figures, "budgets") {
        g_autofree char *outcome = budget_outcome(budget);
        g_autofree char *name =
            g_strdup_printf("%s%s%.15g", figure_text(budget, "metric"),
                            figure_text(budget, "relation"), figure_number(budget, "limit"));
        put_case(writer->out, suite, name, budget_is_kept(budget) ? NULL : "failure", outcome);
    }
    if (has_own_case)
        put_case(writer->out, suite, "run", errors ? "error" : NULL,
                 errors ? mishap : "the program ran to the end");
    g_autofree char *notes = alerts_notes_text("Note: ", figures);
    g_autofree char *xml_notes = g_markup_escape_text(notes, -1);
    if (*notes)
        fprintf(writer->out, "    <system-err>%s</system-err>\n", xml_notes);
    fputs("  </testsuite>\n</testsuites>\n", writer->out);
    return true;
}
