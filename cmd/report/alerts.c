/* Puts notes and backtraces into words. */
#include "cmd/report/alerts.h"

#include "cmd/report/quote.h"
#include "cmd/report/say.h"

enum { CALLS_SHOWN = 8, INSTRUCTIONS_SHOWN = 8 };

void alerts_lay_out_notes(Page *page, const cJSON *holder) {
    FOR_EACH (note, holder, "notes") {
        page_note(page, TONE_WARNING, "Note", "%s", figure_text(note, "message"));
    }
}

char *alerts_notes_text(const char *prefix, const cJSON *holder) {
    GString *text = g_string_new(NULL);
    FOR_EACH (note, holder, "notes") {
        g_autofree char *message = quote_printable(figure_text(note, "message"));
        g_string_append_printf(text, "%s%s\n", prefix, message);
    }
    return g_string_free(text, false);
}

void alerts_print_notes(FILE *out, const char *prefix, const cJSON *holder) {
    g_autofree char *text = alerts_notes_text(prefix, holder);
    fputs(text, out);
}

const cJSON *alerts_known_call(const cJSON *figures, unsigned first) {
    const cJSON *start = cJSON_GetArrayItem(figure(figures, "run.backtrace"), (int)first);
    for (const cJSON *call = start; call; call = call->next)
        if (figure(call, "file"))
            return call;
    return start;
}

char *alerts_call_text(const cJSON *call) {
    const char *name = figure_text(call, "name");
    g_autofree char *address = g_strdup_printf("$%04X", (unsigned)figure_or_zero(call, "address"));
    if (figure(call, "file"))
        return g_strdup_printf("%s (%s)", name, say_source(call).text);
    return g_str_equal(name, address) ? g_strdup(name) : g_strdup_printf("%s (%s)", name, address);
}

static void put_last_instructions(Page *page, const cJSON *figures) {
    unsigned left = figure_length(figures, "run.last_instructions");
    if (!left || figure_is(figures, "run.stop", "exit"))
        return;
    page_columns(page, "Last instructions|At| A  X  Y  S flags|Source");
    FOR_EACH (step, figures, "run.last_instructions") {
        if (left-- > INSTRUCTIONS_SHOWN)
            continue;
        g_autofree char *registers = g_strdup_printf(
            "%02X %02X %02X %02X %s", (unsigned)figure_or_zero(step, "a"),
            (unsigned)figure_or_zero(step, "x"), (unsigned)figure_or_zero(step, "y"),
            (unsigned)figure_or_zero(step, "s"),
            say_flags((unsigned)figure_or_zero(step, "p")).text);
        page_cell(page, figure_text(step, "text"));
        page_cell(page, figure_text(step, "place"));
        page_cell(page, registers);
        page_cell(page, say_source(step).text);
    }
    page_break(page);
}

void alerts_lay_out_backtrace(Page *page, const cJSON *figures) {
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned shown = 0;
    FOR_EACH (call, figures, "run.backtrace") {
        if (shown++ == CALLS_SHOWN) {
            g_string_append(text, ", ...");
            break;
        }
        g_autofree char *place = alerts_call_text(call);
        g_string_append_printf(text, "%s%s", text->len ? ", from " : "", place);
    }
    if (text->len)
        page_note(page, TONE_STRONG, "At", "%s", text->str);
    put_last_instructions(page, figures);
}

void alerts_print_crash(FILE *out, const cJSON *figures) {
    if (!figure_is(figures, "run.stop", "fault"))
        return;
    g_autoptr(Page) page = page_new(out, PAGE_PLAIN);
    alerts_lay_out_backtrace(page, figures);
}
