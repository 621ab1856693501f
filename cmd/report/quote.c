#include "cmd/report/quote.h"

#include <stdbool.h>

/* Controls, line separators, what turns the direction of text, and what XML forbids. */
static bool is_unprintable(gunichar c) {
    if (c < 0x80)
        return c < ' ' || c == 0x7F;
    GUnicodeType type = g_unichar_type(c);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
           type == G_UNICODE_PARAGRAPH_SEPARATOR ||
           (c <= 0xFFFF && (type == G_UNICODE_FORMAT || c >= 0xFFFE));
}

char *quote_printable(const char *text) {
    size_t plain = 0;
    while (text[plain] >= ' ' && text[plain] < 0x7F)
        plain++;
    if (!text[plain])
        return g_strndup(text, plain);

    GString *out = g_string_new(NULL);
    while (*text) {
        gunichar c = g_utf8_get_char_validated(text, -1);
        if (!g_unichar_validate(c)) {
            g_string_append_printf(out, "\\x%02x", (unsigned char)*text++);
            continue;
        }
        if (is_unprintable(c))
            g_string_append_printf(out, c < 0x80 ? "\\x%02x" : "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
        text = g_utf8_next_char(text);
    }
    return g_string_free(out, false);
}

/* cJSON has escaped the ASCII controls in strings, so those that remain are layout. */
static GString *json_text(const cJSON *value, JsonStyle style) {
    char *printed = style == JSON_INDENTED ? cJSON_Print(value) : cJSON_PrintUnformatted(value);
    g_autofree char *valid = g_utf8_make_valid(printed, -1);
    cJSON_free(printed);

    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = *at & 0x80 ? g_utf8_get_char(at) : (gunichar)*at;
        if (c == '\t')
            g_string_append(out, at[-1] == ':' ? " " : "  ");
        else if ((c >= ' ' && is_unprintable(c)) || (c == '<' && style == JSON_IN_HTML))
            g_string_append_printf(out, "\\u%04x", c);
        else if (c < 0x80)
            g_string_append_c(out, (char)c);
        else
            g_string_append_unichar(out, c);
    }
    return out;
}

void quote_json(FILE *out, const cJSON *value, JsonStyle style) {
    g_autoptr(GString) text = json_text(value, style);
    fputs(text->str, out);
}

char *quote_json_string(const char *text) {
    cJSON *string = cJSON_CreateStringReference(text);
    GString *quoted = json_text(string, JSON_COMPACT);
    cJSON_Delete(string);
    return g_string_free(quoted, false);
}
