/* Puts notes and backtraces into words. */
#include "cmd/report/alerts.h"

#include "cmd/report/quote.h"
#include "cmd/report/say.h"

enum { CALLS_SHOWN = 8 };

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
}
