/* The `steps` format: every instruction of the measured run, with the registers before it. */
#include "sim/analysis/steps.h"

#include "cmd/report/formats.h"
#include "cmd/report/say.h"

#include <inttypes.h>

/* The text of a step's place and instruction, which is the same each time it runs. */
static char *describe_step(const TracedStep *step, const Report *report) {
    g_autofree char *place = symbols_describe(report->symbols, step->pc, step->overlay);
    g_autofree char *text = steps_text(step, report);
    SourceLine line = symbols_line(report->symbols, step->pc, step->overlay);
    g_autofree char *whole = line.file ? g_strdup_printf("%04X  %-22s %-22s ; %s:%u", step->pc,
                                                         text, place, line.file, line.line)
                                       : g_strdup_printf("%04X  %-22s %s", step->pc, text, place);
    return quote_printable(whole);
}

static const char *recall_step(GHashTable *texts, const TracedStep *step, const Report *report) {
    uint64_t key = (uint64_t)step->overlay << 48 | (uint64_t)step->kind << 40 |
                   (uint64_t)step->bytes[0] << 32 | (uint64_t)step->bytes[1] << 24 |
                   (uint64_t)step->bytes[2] << 16 | step->pc;
    char *text = g_hash_table_lookup(texts, &key);
    if (!text)
        g_hash_table_insert(texts, g_memdup2(&key, sizeof key), text = describe_step(step, report));
    return text;
}

bool steps_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    g_autoptr(GHashTable) texts =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    bool has_display = figure(report->figures, "frames");
    fprintf(writer->out, "%10s %s%s  A  X  Y  S flags  addr  %-22s place\n", "cycle",
            has_display ? "      tick " : "", has_display ? "frame line" : "", "instruction");
    for (guint i = 0; i < MIN(report->steps->len, STEP_LIMIT); i++) {
        const TracedStep *step = &g_array_index(report->steps, TracedStep, i);
        fprintf(writer->out, "%10" PRIu64 " ", step->time.cycles);
        if (has_display)
            fprintf(writer->out, "%10" PRIu64 " %5u %4d", step->time.ticks, step->frame,
                    step->line);
        fprintf(writer->out, " %02X %02X %02X %02X %s %s\n", step->a, step->x, step->y, step->s,
                say_flags(step->p).text, recall_step(texts, step, report));
    }
    if (report->steps->len > STEP_LIMIT)
        fprintf(writer->out, "The trace stops after %d lines; choose a shorter run.\n", STEP_LIMIT);
    return true;
}
