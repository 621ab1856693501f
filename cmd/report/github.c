/* Writes annotations for GitHub Actions. */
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

cJSON *github_relocate(const cJSON *figures, GHashTable *paths) {
    cJSON *copy = cJSON_Duplicate(figures, true);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, copy);
    while (paths && pending->len > 0) {
        cJSON *item = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        const char *path = figure(item, "line") && figure(item, "file")
                               ? g_hash_table_lookup(paths, figure_text(item, "file"))
                               : NULL;
        if (path)
            cJSON_ReplaceItemInObject(item, "file", cJSON_CreateString(path));
        for (cJSON *child = item->child; child; child = child->next)
            if (child->child)
                g_ptr_array_add(pending, child);
    }
    return copy;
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

static void annotate_hazard(FILE *out, const Report *report, GHashTable *paths,
                            const cJSON *hazard) {
    uint16_t pc = (uint16_t)figure_or_zero(hazard, "first.pc");
    SourceLine source =
        symbols_line(report->symbols, pc, symbols_overlay_at(report->symbols, pc, report->ram));
    g_autoptr(cJSON) place = cJSON_CreateObject();
    figure_add_text(place, "file", source.file);
    figure_add(place, "line", source.line);
    g_autofree char *text = say_hazard(hazard, true);
    g_autoptr(cJSON) located = github_relocate(place, paths);
    github_annotate(out, "warning", located, "Hazard", text);
}

bool github_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    g_autoptr(GHashTable) paths = symbols_locate_sources(report->symbols);
    g_autoptr(cJSON) figures = github_relocate(report->figures, paths);
    bool has_fault = figure_is(figures, "run.stop", "fault");
    if (figure(figures, "run.error"))
        github_annotate(writer->out, "error", has_fault ? alerts_known_call(figures, 0) : NULL,
                        "Program failed", figure_text(figures, "run.error"));
    github_annotate_budgets(writer->out, figures);
    github_annotate_notes(writer->out, figures);
    FOR_EACH (hazard, figures, "hazards") {
        annotate_hazard(writer->out, report, paths, hazard);
    }
    return true;
}
