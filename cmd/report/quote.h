/* Keeps the names that come from users' files from acting as anything but text. */
#ifndef QPROF_QUOTE_H
#define QPROF_QUOTE_H

#include <cjson/cJSON.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* Controls, line separators, what turns the direction of text, and what XML forbids. */
bool quote_is_unprintable(gunichar c);

/* Valid UTF-8 on one line: control characters and stray bytes are spelled out, as in `\x1b`. Free
 * with g_free(). */
char *quote_printable(const char *text);

typedef enum {
    JSON_INDENTED,
    JSON_COMPACT,
    JSON_IN_HTML, /* compact, and safe inside a script element */
} JsonStyle;

/* Writes valid UTF-8 with no raw control character in a string, and no final line break. */
void quote_json(FILE *out, const cJSON *value, JsonStyle style);

/* The same for one string. Free with g_free(). */
char *quote_json_string(const char *text);

#endif
