/* The `listing` format. */
#include "cmd/report/alerts.h"
#include "cmd/report/annotation.h"
#include "cmd/report/formats.h"
#include "cmd/report/say.h"

#include <inttypes.h>

#define COLUMNS "%11s %12s %7s %9s"

static void put_row(FILE *out, const Row *row, bool is_source, double run_cycles) {
    const AddressCost *cost = &row->cost;
    if (cost->count) {
        g_autofree char *crossings =
            cost->crossings ? g_strdup_printf("+%" PRIu64, cost->crossings) : g_strdup("");
        fprintf(out, "%11" PRIu64 " %12" PRIu64 " %7s %9s", cost->count, cost->cycles,
                say_share((double)cost->cycles / run_cycles).text, crossings);
    } else {
        fprintf(out, COLUMNS, "", "", "", "");
    }
    if (row->kind == ROW_GAP)
        fputs("    ...\n", out);
    else if (row->kind == ROW_LABEL)
        fprintf(out, "%9s%s:\n", "", row->text);
    else
        fprintf(out, is_source ? " %6u%s%s\n" : "  $%04X%s%s\n", row->position,
                *row->text ? "  " : "", row->text);
}

/* Only where its calls or Suzy more than double what the line takes. */
static void put_total(FILE *out, const cJSON *figures, const Row *row) {
    double ticks = (double)row->total_ticks;
    if (row->total_ticks > 2 * row->cost.ticks)
        fprintf(out, COLUMNS "%9s=> in all %s of the time, %s each\n", "", "", "", "", "",
                say_share(ticks / figure_number(figures, "run.ticks")).text,
                say_time(figures, ticks / (double)row->cost.count).text);
}

bool listing_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    FILE *out = writer->out;
    g_autoptr(GString) remark = g_string_new(NULL);
    g_autoptr(GPtrArray) sections = annotation_build(report, remark);
    g_autofree char *program = quote_printable(figure_text(report->figures, "program.file"));
    double run_cycles = figure_number(report->figures, "run.cycles"), listed = 0;
    for (unsigned i = 0; i < sections->len; i++)
        listed += (double)((const Section *)sections->pdata[i])->cycles;
    fprintf(out,
            "%s: %.0f cycles, of which %.0f belong to no instruction (such as interrupt entries).\n"
            "\"Crossing\" is the part of a line's cycles that was lost to page crossings.\n"
            "\"In all\" adds its calls and Suzy's time, and leaves out waiting.\n",
            program, run_cycles, run_cycles - listed);
    alerts_print_notes(out, "Note: ", report->figures);
    if (remark->len > 0)
        fprintf(out, "%s\n", remark->str);

    for (unsigned i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        fprintf(out, "\n== %s: %" PRIu64 " cycles, %s of all\n" COLUMNS " %6s\n", section->title,
                section->cycles, say_share((double)section->cycles / run_cycles).text, "Count",
                "Cycles", "Share", "Crossing", section->is_source ? "Line" : "Addr");
        for (unsigned index = 0; index < section->rows->len; index++) {
            const Row *row = &g_array_index(section->rows, Row, index);
            put_row(out, row, section->is_source, run_cycles);
            put_total(out, report->figures, row);
        }
    }
    return true;
}
