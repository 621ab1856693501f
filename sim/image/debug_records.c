#include "sim/image/debug_records.h"

#include "sim/image/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FIELDS = 8 };

typedef struct {
    const char *key;
    size_t offset;
    bool is_text;
} Field;

#define TEXT(type, member)                                                                         \
    { #member, offsetof(type, member), true }
#define NUMBER(type, member)                                                                       \
    { #member, offsetof(type, member), false }

static const struct {
    const char *keyword;
    unsigned size;
    Field fields[MOST_FIELDS];
} layouts[RECORD_KINDS] = {
    [RECORD_LINE] = {"line",
                     sizeof(LineRecord),
                     {NUMBER(LineRecord, file), NUMBER(LineRecord, line), TEXT(LineRecord, span),
                      NUMBER(LineRecord, type)}},
    [RECORD_SPAN] = {"span",
                     sizeof(SpanRecord),
                     {NUMBER(SpanRecord, seg), NUMBER(SpanRecord, start), NUMBER(SpanRecord, size),
                      NUMBER(SpanRecord, type)}},
    [RECORD_SYMBOL] = {"sym",
                       sizeof(SymbolRecord),
                       {TEXT(SymbolRecord, name), TEXT(SymbolRecord, type),
                        NUMBER(SymbolRecord, val), NUMBER(SymbolRecord, seg),
                        NUMBER(SymbolRecord, scope), NUMBER(SymbolRecord, parent),
                        NUMBER(SymbolRecord, exp)}},
    [RECORD_SCOPE] = {"scope",
                      sizeof(ScopeRecord),
                      {TEXT(ScopeRecord, name), NUMBER(ScopeRecord, parent),
                       NUMBER(ScopeRecord, sym), NUMBER(ScopeRecord, size),
                       NUMBER(ScopeRecord, mod)}},
    [RECORD_FILE] = {"file",
                     sizeof(FileRecord),
                     {TEXT(FileRecord, name), TEXT(FileRecord, mod), NUMBER(FileRecord, size)}},
    [RECORD_MODULE] = {"mod",
                       sizeof(ModuleRecord),
                       {TEXT(ModuleRecord, name), NUMBER(ModuleRecord, file),
                        NUMBER(ModuleRecord, lib)}},
    [RECORD_SEGMENT] = {"seg",
                        sizeof(SegmentRecord),
                        {TEXT(SegmentRecord, name), TEXT(SegmentRecord, type),
                         TEXT(SegmentRecord, oname), NUMBER(SegmentRecord, start),
                         NUMBER(SegmentRecord, size), NUMBER(SegmentRecord, ooffs)}},
};

/* ld65 escapes nothing, so a string ends only at a quote that a key or the line's end follows. */
static char *closing_quote(char *text) {
    for (char *quote = strchr(text, '"'); quote; quote = strchr(quote + 1, '"')) {
        if (!quote[1])
            return quote;
        if (quote[1] == ',' && quote[2 + strspn(quote + 2, "abcdefghijklmnopqrstuvwxyz")] == '=')
            return quote;
    }
    return NULL;
}

/* Cuts the next `key=value` off *rest. */
static bool take_pair(char **rest, const char **key, const char **value) {
    char *equals = strchr(*rest, '=');
    if (!equals)
        return false;
    *key = *rest;
    *equals = '\0';
    bool quoted = equals[1] == '"';
    *value = equals + 1 + quoted;
    char *end = quoted ? closing_quote(equals + 2) : strchrnul(equals + 1, ',');
    if (!end)
        return false;
    *rest = end + quoted + (end[quoted] == ',');
    *end = '\0';
    return true;
}

/* Values past 32 bits are negative constants, and count as absent. */
static bool parse_number(const char *text, uint32_t *number) {
    char *end = NULL;
    unsigned long long value = strtoull(text, &end, text[0] && text[1] == 'x' ? 16 : 10);
    *number = (uint32_t)MIN(value, ABSENT);
    return end != text && !*end;
}

static bool set_field(const Field *field, char *record, const char *value) {
    uint32_t number = ABSENT;
    if (field->is_text) {
        memcpy(record + field->offset, value ? &value : &(const char *){""}, sizeof value);
        return true;
    }
    bool parsed = !value || parse_number(value, &number);
    memcpy(record + field->offset, &number, sizeof number);
    return parsed;
}

static bool parse_fields(GArray *list, const Field *fields, char *rest, GError **error) {
    uint32_t id = list->len, given_id = ABSENT;
    char *record =
        g_array_set_size(list, id + 1)->data + id * (size_t)g_array_get_element_size(list);
    for (const Field *field = fields; field->key; field++)
        set_field(field, record, NULL);
    while (*rest) {
        const char *key = NULL, *value = NULL;
        if (!take_pair(&rest, &key, &value))
            return fail(error, "expected key=value");
        const Field *field = fields;
        while (field->key && (field->key[0] != key[0] || strcmp(field->key, key) != 0))
            field++;
        if (field->key ? !set_field(field, record, value)
                       : strcmp(key, "id") == 0 && !parse_number(value, &given_id))
            return fail(error, "%s is not a number", key);
    }
    return given_id == id || fail(error, "expected id=%u: a line is missing or out of order", id);
}

/* How many records of each kind the `info` line promises. ld65 overstates lines and files. */
static void parse_counts(uint32_t *counts, char *rest) {
    const char *key = NULL, *value = NULL;
    while (take_pair(&rest, &key, &value))
        for (int kind = RECORD_SPAN; kind <= RECORD_SCOPE; kind++)
            if (strcmp(key, layouts[kind].keyword) == 0)
                parse_number(value, &counts[kind]);
}

static bool parse_line(DebugRecords *records, uint32_t *counts, char *line, GError **error) {
    char *rest = line + strcspn(line, " \t");
    if (!*rest)
        return fail(error, "expected a keyword and its fields");
    *rest++ = '\0';
    rest += strspn(rest, " \t");
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        if (strcmp(line, layouts[kind].keyword) == 0)
            return parse_fields(records->of[kind], layouts[kind].fields, rest, error);
    if (strcmp(line, "version") == 0 && !g_str_has_prefix(rest, "major=2,"))
        return fail(error, "only version 2 of ld65's debug format is known");
    if (strcmp(line, "info") == 0)
        parse_counts(counts, rest);
    return true;
}

bool debug_records_parse(DebugRecords *records, char *text, GError **error) {
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        records->of[kind] = g_array_new(false, false, layouts[kind].size);
    uint32_t counts[RECORD_KINDS] = {0};
    unsigned number = 0;
    for (char *line = text_next_line(&text); line; line = text_next_line(&text)) {
        number++;
        if (line[0] && line[0] != '#' && !parse_line(records, counts, line, error)) {
            g_prefix_error(error, "line %u: ", number);
            return false;
        }
    }
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        if (records->of[kind]->len < counts[kind])
            return fail(error, "is truncated: it has %u of its %u `%s` lines; link again",
                        records->of[kind]->len, counts[kind], layouts[kind].keyword);
    return true;
}

void debug_records_deinit(DebugRecords *records) {
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        g_array_unref(records->of[kind]);
}

const void *debug_record(const DebugRecords *records, RecordKind kind, uint32_t id) {
    const GArray *list = records->of[kind];
    return id < list->len ? list->data + id * (size_t)layouts[kind].size : NULL;
}

bool debug_list_next(const char **list, uint32_t *id) {
    if (!g_ascii_isdigit(**list))
        return false;
    char *end = NULL;
    *id = (uint32_t)strtoul(*list, &end, 10);
    *list = end + (*end == '+');
    return true;
}
