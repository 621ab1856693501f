/* Escapes users' text for each kind of output. */
#include "cmd/report/quote.h"

bool quote_is_unprintable(gunichar c) {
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
        if (quote_is_unprintable(c))
            g_string_append_printf(out, c < 0x80 ? "\\x%02x" : "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
        text = g_utf8_next_char(text);
    }
    return g_string_free(out, false);
}
