/* A game's file has a third of a million pairs, and is read before every run. So the text is
 * neither copied nor changed, and the compiler turns each row of `layouts` into code of its own. */
#include "sim/symbols/debug_records.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum { MOST_FIELDS = 12, SHORTEST_RECORD = sizeof "sym id=0", STRING_CHUNK = 1 << 16 };

typedef enum { VALUE_SKIPPED, VALUE_NUMBER, VALUE_TEXT, VALUE_TAG, VALUE_LIST } FieldKind;

typedef struct {
    const char *key; /* with its `=` */
    size_t length, offset;
    FieldKind kind;
} Field;

typedef struct {
    const char *keyword;
    size_t length, size;
    Field fields[MOST_FIELDS];
} RecordLayout;

typedef struct {
    union {
        FileRecord file;
        ModuleRecord mod;
        SegmentRecord seg;
        SpanRecord span;
        LineRecord line;
        ScopeRecord scope;
        SymbolRecord sym;
    };
    uint32_t id;
} AnyRecord;

#define SIZED(literal) literal, sizeof(literal) - 1
#define KEYWORD(record) SIZED(#record), sizeof(((AnyRecord *)NULL)->record)
#define ID                                                                                         \
    { SIZED("id="), offsetof(AnyRecord, id), VALUE_NUMBER }
#define FIELD(type, member, kind)                                                                  \
    { SIZED(#member "="), offsetof(type, member), VALUE_##kind }
#define SKIP(key)                                                                                  \
    { SIZED(#key "="), 0, VALUE_SKIPPED }

/* Fields may come in any order, but are found soonest in this one, which is ld65's. */
static const RecordLayout layouts[RECORD_KINDS] = {
    [RECORD_LINE] = {KEYWORD(line),
                     {ID, FIELD(LineRecord, file, NUMBER), FIELD(LineRecord, line, NUMBER),
                      FIELD(LineRecord, type, NUMBER), SKIP(count), FIELD(LineRecord, span, LIST)}},
    [RECORD_SPAN] = {KEYWORD(span),
                     {ID, FIELD(SpanRecord, seg, NUMBER), FIELD(SpanRecord, start, NUMBER),
                      FIELD(SpanRecord, size, NUMBER), FIELD(SpanRecord, type, NUMBER)}},
    [RECORD_SYMBOL] = {KEYWORD(sym),
                       {ID, FIELD(SymbolRecord, name, TEXT), SKIP(addrsize), SKIP(size),
                        FIELD(SymbolRecord, scope, NUMBER), FIELD(SymbolRecord, parent, NUMBER),
                        SKIP(def), SKIP(ref), FIELD(SymbolRecord, val, NUMBER),
                        FIELD(SymbolRecord, seg, NUMBER), FIELD(SymbolRecord, type, TAG),
                        FIELD(SymbolRecord, exp, NUMBER)}},
    [RECORD_SCOPE] = {KEYWORD(scope),
                      {ID, FIELD(ScopeRecord, name, TEXT), FIELD(ScopeRecord, mod, NUMBER),
                       SKIP(type), FIELD(ScopeRecord, size, NUMBER),
                       FIELD(ScopeRecord, parent, NUMBER), FIELD(ScopeRecord, sym, NUMBER)}},
    [RECORD_FILE] = {KEYWORD(file),
                     {ID, FIELD(FileRecord, name, TEXT), FIELD(FileRecord, size, NUMBER),
                      FIELD(FileRecord, mtime, NUMBER), FIELD(FileRecord, mod, LIST)}},
    [RECORD_MODULE] = {KEYWORD(mod),
                       {ID, FIELD(ModuleRecord, name, TEXT), FIELD(ModuleRecord, file, NUMBER),
                        FIELD(ModuleRecord, lib, NUMBER)}},
    [RECORD_SEGMENT] = {KEYWORD(seg),
                        {ID, FIELD(SegmentRecord, name, TEXT), FIELD(SegmentRecord, start, NUMBER),
                         FIELD(SegmentRecord, size, NUMBER), FIELD(SegmentRecord, type, TAG),
                         FIELD(SegmentRecord, oname, TEXT), FIELD(SegmentRecord, ooffs, NUMBER)}},
};

/* A stretch of the text. The byte at `end` can be read, and is no digit. */
typedef struct {
    const char *at, *end;
} TextRange;

typedef struct {
    DebugRecords *records;
    size_t text_size;
    uint32_t seen[RECORD_KINDS], promised[RECORD_KINDS];
    GError **error;
} RecordParser;

static void reserve(RecordList *list, uint32_t count) {
    if (count <= list->capacity)
        return;
    list->capacity = count;
    list->data = g_realloc_n(list->data, count, list->size);
}

INLINE void append(RecordList *list, const void *item, size_t size) {
    if (list->count == list->capacity)
        reserve(list, 2 * list->count + 1);
    memcpy((char *)list->data + list->count++ * size, item, size);
}

INLINE bool take_prefix(TextRange *rest, const char *prefix, size_t length) {
    if ((size_t)(rest->end - rest->at) < length || memcmp(rest->at, prefix, length) != 0)
        return false;
    rest->at += length;
    return true;
}

INLINE bool is_blank(char c) { return c == ' ' || c == '\t'; }

INLINE bool take_keyword(TextRange *line, const char *keyword, size_t length) {
    TextRange rest = *line;
    if (!take_prefix(&rest, keyword, length) || rest.at == rest.end || !is_blank(*rest.at))
        return false;
    while (rest.at < rest.end && is_blank(*rest.at))
        rest.at++;
    *line = rest;
    return true;
}

INLINE const char *skip_word(const char *at, const char *end) {
    while (at < end && *at >= 'a' && *at <= 'z')
        at++;
    return at;
}

/* Values past 32 bits are negative constants, and count as absent. */
static uint32_t take_digits(TextRange *rest, unsigned base) {
    uint64_t value = 0;
    for (; rest->at < rest->end && g_ascii_isxdigit(*rest->at); rest->at++) {
        unsigned digit = ((uint8_t)*rest->at & 0xFU) + (*rest->at > '9' ? 9 : 0);
        if (digit >= base)
            break;
        value = MIN(value * base + digit, ABSENT);
    }
    return (uint32_t)value;
}

/* False if there is none. Most are short and decimal. */
INLINE bool take_number(TextRange *rest, uint32_t *number) {
    enum { SAFE_DIGITS = 9 };
    const char *start = rest->at, *at = start;
    uint32_t value = 0;
    for (unsigned digit = 0; (digit = (uint8_t)*at - (unsigned)'0') <= 9; at++)
        value = value * 10 + digit;
    if (G_UNLIKELY(*at == 'x' || at - start > SAFE_DIGITS)) {
        TextRange digits = *rest;
        value = take_digits(&digits, take_prefix(&digits, SIZED("0x")) ? 16 : 10);
        at = digits.at;
    }
    rest->at = at;
    *number = value;
    return at != start;
}

INLINE bool take_separator(TextRange *rest) {
    if (*rest->at != ',' || rest->at == rest->end)
        return rest->at == rest->end;
    rest->at++;
    return true;
}

/* As memchr(), which is slow to start, but `end` if there is none. */
INLINE const char *find_byte(const char *at, const char *end, char byte) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    for (uint64_t word = 0; end - at >= (ptrdiff_t)sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        word = GUINT64_FROM_LE(word) ^ ones * (uint8_t)byte;
        uint64_t zeros = (word - ones) & ~word & ones << 7;
        if (zeros)
            return at + __builtin_ctzll(zeros) / 8;
    }
    while (at < end && *at != byte)
        at++;
    return at;
}

/* ld65 escapes nothing, so a string ends only at a quote that a key or the line's end follows. */
INLINE const char *closing_quote(const char *at, const char *end) {
    for (; (at = find_byte(at, end, '"')) < end; at++) {
        if (at + 1 == end)
            return at;
        const char *sign = at[1] == ',' ? skip_word(at + 2, end) : end;
        if (sign < end && *sign == '=')
            return at;
    }
    return NULL;
}

/* False if it has no closing quote. */
INLINE bool take_text(TextRange *rest, TextRange *text) {
    bool quoted = take_prefix(rest, SIZED("\""));
    const char *end =
        quoted ? closing_quote(rest->at, rest->end) : find_byte(rest->at, rest->end, ',');
    if (!end)
        return false;
    *text = (TextRange){rest->at, end};
    rest->at = end + quoted;
    return take_separator(rest);
}

INLINE uint32_t tag_of(TextRange text) {
    size_t length = (size_t)(text.end - text.at);
    uint32_t tag = 0;
    for (size_t i = 0; i < length && length <= sizeof tag; i++)
        tag = tag << 8 | (uint8_t)text.at[i];
    return tag;
}

static IdList keep_list(RecordList *ids, TextRange text) {
    IdList list = {ids->count, 0};
    for (uint32_t id = 0; take_number(&text, &id); list.count++) {
        append(ids, &id, sizeof id);
        take_prefix(&text, SIZED("+"));
    }
    return list;
}

INLINE void keep_text(DebugRecords *records, FieldKind kind, TextRange text, void *member) {
    if (kind == VALUE_TEXT)
        *(const char **)member =
            g_string_chunk_insert_len(records->strings, text.at, text.end - text.at);
    else if (kind == VALUE_TAG)
        *(uint32_t *)member = tag_of(text);
    else if (kind == VALUE_LIST)
        *(IdList *)member = keep_list(&records->ids, text);
}

INLINE bool take_value(RecordParser *parser, const Field *field, AnyRecord *record,
                       TextRange *rest) {
    void *member = (char *)record + field->offset;
    if (field->kind == VALUE_NUMBER)
        return (take_number(rest, member) && take_separator(rest)) ||
               fail(parser->error, "%.*s is not a number", (int)field->length - 1, field->key);
    TextRange text;
    if (!take_text(rest, &text))
        return fail(parser->error, "a quote is not closed");
    keep_text(parser->records, field->kind, text, member);
    return true;
}

INLINE bool skip_pair(RecordParser *parser, AnyRecord *record, TextRange *rest) {
    const char *key = rest->at;
    rest->at = skip_word(key, rest->end);
    if (rest->at == key || !take_prefix(rest, SIZED("=")))
        return fail(parser->error, "expected key=value");
    return take_value(parser, &(Field){.kind = VALUE_SKIPPED}, record, rest);
}

INLINE void clear_fields(const Field *fields, AnyRecord *record) {
#pragma GCC unroll MOST_FIELDS
    for (size_t i = 0; i < MOST_FIELDS; i++) {
        void *member = (char *)record + fields[i].offset;
        if (fields[i].kind == VALUE_NUMBER)
            *(uint32_t *)member = ABSENT;
        else if (fields[i].kind == VALUE_TEXT)
            *(const char **)member = "";
    }
}

INLINE bool take_fields(RecordParser *parser, const Field *fields, AnyRecord *record,
                        TextRange rest) {
    clear_fields(fields, record);
    while (rest.at < rest.end) {
        const char *start = rest.at;
#pragma GCC unroll MOST_FIELDS
        for (size_t i = 0; i < MOST_FIELDS; i++)
            if (fields[i].key && take_prefix(&rest, fields[i].key, fields[i].length) &&
                !take_value(parser, &fields[i], record, &rest))
                return false;
        if (rest.at == start && !skip_pair(parser, record, &rest))
            return false;
    }
    return true;
}

INLINE bool parse_record(RecordParser *parser, DebugRecordKind kind, TextRange rest) {
    AnyRecord record = {0};
    if (!take_fields(parser, layouts[kind].fields, &record, rest))
        return false;
    uint32_t id = parser->seen[kind]++;
    if (kind != RECORD_LINE || record.line.span.count || record.line.type == LINE_TYPE_C)
        append(&parser->records->of[kind], &record, layouts[kind].size);
    return record.id == id ||
           fail(parser->error, "expected id=%u: a line is missing or out of order", id);
}

/* How many records of each kind the `info` line promises. ld65 overstates lines and files. */
static void parse_counts(RecordParser *parser, TextRange rest) {
    for (uint32_t count = 0;;) {
        TextRange key = {rest.at, skip_word(rest.at, rest.end)};
        rest.at = key.end;
        if (!take_prefix(&rest, SIZED("=")) || !take_number(&rest, &count) ||
            !take_separator(&rest))
            return;
        for (DebugRecordKind kind = 0; kind <= RECORD_SCOPE; kind++) {
            const RecordLayout *layout = &layouts[kind];
            TextRange word = key;
            if (!take_prefix(&word, layout->keyword, layout->length) || word.at != word.end)
                continue;
            reserve(&parser->records->of[kind],
                    (uint32_t)MIN(count, parser->text_size / SHORTEST_RECORD));
            parser->promised[kind] = kind == RECORD_LINE ? 0 : count;
        }
    }
}

static bool parse_other(RecordParser *parser, TextRange line) {
    const char *end = skip_word(line.at, line.end);
    if (end == line.end || !is_blank(*end))
        return fail(parser->error, "expected a keyword and its fields");
    if (take_keyword(&line, SIZED("version")))
        return take_prefix(&line, SIZED("major=2,")) ||
               fail(parser->error, "only version 2 of ld65's debug format is known");
    if (take_keyword(&line, SIZED("info")))
        parse_counts(parser, line);
    return true;
}

INLINE bool parse_line(RecordParser *parser, TextRange line) {
    while (line.at < line.end && g_ascii_isspace(line.end[-1]))
        line.end--;
    while (line.at < line.end && g_ascii_isspace(*line.at))
        line.at++;
    bool is_record = false, parsed = true;
#pragma GCC unroll RECORD_KINDS
    for (DebugRecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        if (!is_record && take_keyword(&line, layouts[kind].keyword, layouts[kind].length)) {
            is_record = true;
            parsed = parse_record(parser, kind, line);
        }
    }
    return is_record ? parsed : line.at == line.end || *line.at == '#' || parse_other(parser, line);
}

bool debug_records_parse(DebugRecords *records, GBytes *text, GError **error) {
    *records = (DebugRecords){.strings = g_string_chunk_new(STRING_CHUNK)};
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        records->of[kind].size = layouts[kind].size;
    records->ids.size = sizeof(uint32_t);
    RecordParser parser = {records, .error = error};
    const char *data = g_bytes_get_data(text, &parser.text_size);
    unsigned number = 0;
    for (size_t start = 0; start < parser.text_size;) {
        size_t left = parser.text_size - start;
        TextRange line = {data + start, memchr(data + start, '\n', left)};
        if (!line.end) {
            line.at = g_string_chunk_insert_len(records->strings, line.at, (gssize)left);
            line.end = line.at + left;
        }
        start += (size_t)(line.end - line.at) + 1;
        number++;
        if (!parse_line(&parser, line)) {
            g_prefix_error(error, "line %u: ", number);
            return false;
        }
    }
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        if (parser.seen[kind] < parser.promised[kind])
            return fail(error, "is truncated: it has %u of its %u `%s` lines; link again",
                        parser.seen[kind], parser.promised[kind], layouts[kind].keyword);
    return true;
}

void debug_records_deinit(DebugRecords *records) {
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        g_free(records->of[kind].data);
    g_free(records->ids.data);
    g_string_chunk_free(records->strings);
}
