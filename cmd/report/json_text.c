/* JSON in cJSON's layout, but with blanks for tabs. cJSON prints each number and scans it back,
 * which adds 4% to the instructions of a game's default run and 9% to those of a one-second run.
 * So it gets only the values that are hard. */
#include "cmd/report/quote.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum { FLUSH_BYTES = 1 << 16, INDENT = 2 };

typedef struct {
    GString *text;
    JsonStyle style;
    FILE *out; /* may be NULL */
} Printer;

static void put_by_library(const Printer *printer, const cJSON *value) {
    char *printed = cJSON_PrintUnformatted(value);
    g_autofree char *valid = g_utf8_make_valid(printed, -1);
    cJSON_free(printed);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (quote_is_unprintable(c) || (c == '<' && printer->style == JSON_IN_HTML))
            g_string_append_printf(printer->text, "\\u%04x", c);
        else if (c < 0x80)
            g_string_append_c(printer->text, (char)c);
        else
            g_string_append_unichar(printer->text, c);
    }
}

static void put_string(const Printer *printer, const char *text) {
    const char *end = text;
    while (*end >= ' ' && *end < 0x7F && *end != '"' && *end != '\\' && *end != '<')
        end++;
    if (*end) {
        put_by_library(printer, &(cJSON){.type = cJSON_String, .valuestring = (char *)text});
        return;
    }
    g_string_append_c(printer->text, '"');
    g_string_append_len(printer->text, text, end - text);
    g_string_append_c(printer->text, '"');
}

/* From 16 digits on, cJSON writes an exponent. */
static bool is_count(double value) {
    return !signbit(value) && value < 1e15 && value == (double)(uint64_t)value;
}

static void put_count(GString *text, uint64_t count) {
    if (count >= 10)
        put_count(text, count / 10);
    g_string_append_c(text, (char)('0' + count % 10));
}

static void break_line(const Printer *printer, unsigned depth) {
    if (printer->style != JSON_INDENTED)
        return;
    g_string_append_c(printer->text, '\n');
    for (unsigned i = 0; i < depth * INDENT; i++)
        g_string_append_c(printer->text, ' ');
}

static void put_mark(const Printer *printer, char mark, bool is_spaced) {
    g_string_append_c(printer->text, mark);
    if (is_spaced && printer->style == JSON_INDENTED)
        g_string_append_c(printer->text, ' ');
}

static void flush(const Printer *printer) {
    fwrite(printer->text->str, 1, printer->text->len, printer->out);
    g_string_truncate(printer->text, 0);
}

static void put_value(const Printer *printer, const cJSON *value, unsigned depth);

static void put_children(const Printer *printer, const cJSON *parent, unsigned depth) {
    bool is_object = cJSON_IsObject(parent);
    g_string_append_c(printer->text, is_object ? '{' : '[');
    for (const cJSON *child = parent->child; child; child = child->next) {
        if (is_object) {
            break_line(printer, depth + 1);
            put_string(printer, child->string);
            put_mark(printer, ':', true);
        }
        put_value(printer, child, depth + 1);
        if (child->next)
            put_mark(printer, ',', !is_object);
        if (printer->text->len >= FLUSH_BYTES)
            flush(printer);
    }
    if (is_object)
        break_line(printer, depth);
    g_string_append_c(printer->text, is_object ? '}' : ']');
}

static void put_value(const Printer *printer, const cJSON *value, unsigned depth) {
    if (cJSON_IsNumber(value) && is_count(value->valuedouble))
        put_count(printer->text, (uint64_t)value->valuedouble);
    else if (cJSON_IsString(value))
        put_string(printer, value->valuestring);
    else if (cJSON_IsNull(value))
        g_string_append(printer->text, "null");
    else if (cJSON_IsObject(value) || cJSON_IsArray(value))
        put_children(printer, value, depth);
    else
        put_by_library(printer, value);
}

void quote_json(FILE *out, const cJSON *value, JsonStyle style) {
    g_autoptr(GString) text = g_string_new(NULL);
    Printer printer = {text, style, out};
    put_value(&printer, value, 0);
    flush(&printer);
}

char *quote_json_string(const char *text) {
    Printer printer = {g_string_new(NULL), JSON_COMPACT, NULL};
    put_string(&printer, text);
    return g_string_free(printer.text, false);
}
