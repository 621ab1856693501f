#include "cmd/report/github.h"

#include "cmd/report/alerts.h"
#include "cmd/report/budget.h"
#include "cmd/report/formats.h"
#include "cmd/report/say.h"

#include <string.h>

static void put_escaped(FILE *out, const char *text, const char *special) {
    g_autofree char *printable = quote_printable(text);
    for (const char *at = printable; *at; at++)
        fprintf(out, strchr(special, *at) ? "%%%02X" : "%c", *at);
}

void github_annotate(FILE *out, const char *level, const cJSON *place, const char *title,
                     const char *message) {
    fprintf(out, "::%s title=", level);
    put_escaped(out, title, "%:,");
    if (figure(place, "file")) {
        fputs(",file=", out);
        put_escaped(out, figure_text(place, "file"), "%:,");
        fprintf(out, ",line=%.0f", figure_or_zero(place, "line"));
    }
    fputs("::", out);
    put_escaped(out, message, "%");
    fputc('\n', out);
}

void github_annotate_budgets(FILE *out, const cJSON *figures) {
    FOR_EACH (budget, figures, "budgets") {
        g_autofree char *outcome = budget_outcome(budget);
        if (!budget_is_kept(budget))
            github_annotate(out, "error", budget, "Budget broken", outcome);
    }
}

void github_annotate_notes(FILE *out, const cJSON *figures) {
    FOR_EACH (note, figures, "notes") {
        github_annotate(out, "warning", NULL, "Note", figure_text(note, "message"));
    }
}

static void annotate_hazard(FILE *out, const Report *report, const cJSON *hazard) {
    uint16_t pc = (uint16_t)figure_or_zero(hazard, "first.pc");
    SourceLine source =
        symbols_line(report->symbols, pc, symbols_overlay_at(report->symbols, pc, report->ram));
    g_autoptr(cJSON) place = cJSON_CreateObject();
    figure_add_text(place, "file", source.file);
    figure_add(place, "line", source.line);
    g_autofree char *text = say_hazard(hazard);
    github_annotate(out, "warning", place, "Hazard", text);
}

bool github_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    bool has_fault = figure_is(report->figures, "run.stop", "fault");
    if (figure(report->figures, "run.error"))
        github_annotate(writer->out, "error",
                        has_fault ? alerts_known_call(report->figures, 0) : NULL, "Program failed",
                        figure_text(report->figures, "run.error"));
    github_annotate_budgets(writer->out, report->figures);
    github_annotate_notes(writer->out, report->figures);
    FOR_EACH (hazard, report->figures, "hazards") {
        annotate_hazard(writer->out, report, hazard);
    }
    return true;
}
