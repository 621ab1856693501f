#include "sim/image/debug_records.h"

#include "sim/image/text.h"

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

/* A game's file has a third of a million pairs, so each byte is looked at once, and a word is
 * compared as a number: its last eight letters. */
typedef uint64_t Word;

static inline Word take_word(const char **text) {
    Word word = 0;
    const char *at = *text;
    for (; *at >= 'a' && *at <= 'z'; at++)
        word = word << 8 | (uint8_t)*at;
    *text = at;
    return word;
}

static Word word_of(const char *text) { return take_word(&text); }

/* Values past 32 bits are negative constants, and count as absent. Stays put if there is none. */
static inline uint32_t take_number(const char **text) {
    const char *at = *text;
    uint64_t value = 0;
    if (at[0] == '0' && at[1] == 'x') {
        for (at += 2; g_ascii_isxdigit(*at); at++)
            value = MIN(value * 16 + ((uint8_t)*at & 0xFU) + (*at > '9' ? 9 : 0), ABSENT);
    } else {
        for (; *at >= '0' && *at <= '9'; at++)
            value = MIN(value * 10 + ((uint8_t)*at & 0xFU), ABSENT);
    }
    *text = at;
    return (uint32_t)value;
}

/* Cuts the value off *rest. NULL if it has no closing quote. */
static inline const char *take_text(char **rest) {
    bool quoted = **rest == '"';
    char *value = *rest + quoted, *end = quoted ? closing_quote(value) : strchrnul(value, ',');
    if (!end)
        return NULL;
    *rest = end + quoted + (end[quoted] == ',');
    *end = '\0';
    return value;
}

/* Takes `key=` off *rest. 0 if it is not there. */
static inline Word take_key(char **rest) {
    const char *end = *rest;
    Word key = take_word(&end);
    if (*end != '=')
        return 0;
    *rest += end + 1 - *rest;
    return key;
}

static inline bool take_count(char **rest, uint32_t *number) {
    const char *start = *rest, *end = start;
    *number = take_number(&end);
    *rest += end - start + (*end == ',');
    return end != start && (*end == ',' || !*end);
}

typedef union {
    SymbolRecord largest;
    char bytes[sizeof(SymbolRecord)];
} AnyRecord;

/* A row of `layouts`, made ready for reading. */
typedef struct {
    Word keyword, keys[MOST_FIELDS];
    const Field *fields;
    GArray *list;
    uint32_t promised;
    AnyRecord blank;
} Shape;

static void shape_init(Shape *shape, RecordKind kind, GArray *list) {
    *shape = (Shape){word_of(layouts[kind].keyword), .fields = layouts[kind].fields, .list = list};
    g_assert(layouts[kind].size <= sizeof shape->blank);
    for (size_t i = 0; shape->fields[i].key; i++) {
        const Field *field = &shape->fields[i];
        shape->keys[i] = word_of(field->key);
        const char *empty = "";
        if (field->is_text)
            memcpy(shape->blank.bytes + field->offset, &empty, sizeof(const void *));
        else
            memcpy(shape->blank.bytes + field->offset, &(uint32_t){ABSENT}, sizeof(uint32_t));
    }
}

/* A field with no key stands for those that are skipped. */
static inline bool take_field(const Field *field, char *record, char **rest, GError **error) {
    if (field->key && !field->is_text) {
        uint32_t number = 0;
        bool is_number = take_count(rest, &number);
        memcpy(record + field->offset, &number, sizeof number);
        return is_number || fail(error, "%s is not a number", field->key);
    }
    const char *text = take_text(rest);
    if (field->key)
        memcpy(record + field->offset, &text, sizeof text);
    return text || fail(error, "a quote is not closed");
}

static bool parse_record(const Shape *shape, char *rest, GError **error) {
    uint32_t id = shape->list->len, given_id = ABSENT;
    AnyRecord record = shape->blank;
    for (const Word id_key = word_of("id"); *rest;) {
        Word key = take_key(&rest);
        if (!key)
            return fail(error, "expected key=value");
        if (key == id_key) {
            if (!take_count(&rest, &given_id))
                return fail(error, "id is not a number");
            continue;
        }
        size_t i = 0;
        while (shape->keys[i] && shape->keys[i] != key)
            i++;
        if (!take_field(&shape->fields[i], record.bytes, &rest, error))
            return false;
    }
    g_array_append_val(shape->list, record);
    return given_id == id || fail(error, "expected id=%u: a line is missing or out of order", id);
}

/* How many records of each kind the `info` line promises. ld65 overstates lines and files. */
static void parse_counts(Shape *shapes, char *rest) {
    uint32_t count = 0;
    for (Word key = take_key(&rest); key && take_count(&rest, &count); key = take_key(&rest))
        for (int kind = RECORD_SPAN; kind <= RECORD_SCOPE; kind++)
            if (key == shapes[kind].keyword)
                shapes[kind].promised = count;
}

static bool parse_line(Shape *shapes, char *line, GError **error) {
    const char *end = line;
    Word keyword = take_word(&end);
    if (*end != ' ' && *end != '\t')
        return fail(error, "expected a keyword and its fields");
    char *rest = line + (end - line);
    while (*rest == ' ' || *rest == '\t')
        rest++;
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        if (keyword == shapes[kind].keyword)
            return parse_record(&shapes[kind], rest, error);
    if (keyword == word_of("version") && !g_str_has_prefix(rest, "major=2,"))
        return fail(error, "only version 2 of ld65's debug format is known");
    if (keyword == word_of("info"))
        parse_counts(shapes, rest);
    return true;
}

bool debug_records_parse(DebugRecords *records, char *text, GError **error) {
    Shape shapes[RECORD_KINDS];
    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        records->of[kind] = g_array_new(false, false, layouts[kind].size);
        shape_init(&shapes[kind], kind, records->of[kind]);
    }
    unsigned number = 0;
    for (char *line = text_next_line(&text); line; line = text_next_line(&text)) {
        number++;
        if (line[0] && line[0] != '#' && !parse_line(shapes, line, error)) {
            g_prefix_error(error, "line %u: ", number);
            return false;
        }
    }
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        if (records->of[kind]->len < shapes[kind].promised)
            return fail(error, "is truncated: it has %u of its %u `%s` lines; link again",
                        records->of[kind]->len, shapes[kind].promised, layouts[kind].keyword);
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
    *id = take_number(list);
    *list += **list == '+';
    return true;
}
