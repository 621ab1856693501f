/* Symbol files that are plain lists: ld65's labels and maps, lyxass equates and nm listings. */
#include "sim/image/symbol_table.h"

#include <string.h>

enum { MOST_WORDS = 8 };

typedef struct {
    char *at[MOST_WORDS];
    size_t count; /* may exceed MOST_WORDS */
} Words;

static Words split_words(char *line) {
    Words words = {0};
    char *rest = NULL;
    for (char *word = strtok_r(line, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        if (words.count++ < MOST_WORDS)
            words.at[words.count - 1] = word;
    return words;
}

static bool parse_hex(const char *text, uint64_t *value) {
    guint64 number = 0;
    bool parsed = g_ascii_string_to_unsigned(text, 16, 0, G_MAXUINT64, &number, NULL);
    *value = number;
    return parsed;
}

typedef struct {
    const char *name;
    uint64_t value, size;
    Rank rank;
    bool listed;
} Entry;

/* Values that are no address are left out. */
static bool add_entry(Symbols *symbols, Entry entry, GError **error) {
    Symbol symbol = {.name = entry.name,
                     .address = (uint16_t)entry.value,
                     .size = (uint32_t)MIN(entry.size, MEMORY_SIZE),
                     .rank = entry.rank,
                     .listed = entry.listed};
    return entry.value >= MEMORY_SIZE || symbols_add(symbols, symbol, error);
}

/* `al 00038A ._counter`, or `al C:038a .counter` as VICE saves it. */
static bool parse_label(const Words *words, Entry *entry) {
    if (words->count != 3 || g_ascii_strcasecmp(words->at[0], "al") != 0)
        return false;
    const char *colon = strchr(words->at[1], ':');
    entry->name = words->at[2] + (words->at[2][0] == '.');
    bool is_c_name = entry->name[0] == '_' && entry->name[1] != '_';
    entry->rank = entry->name[0] == '@' ? RANK_LOCAL : is_c_name ? RANK_EXPORT : RANK_LABEL;
    entry->listed = true;
    return parse_hex(colon ? colon + 1 : words->at[1], &entry->value);
}

/* `name EQU $0200` */
static bool parse_equate(const Words *words, Entry *entry) {
    if (words->count != 3 ||
        (g_ascii_strcasecmp(words->at[1], "equ") != 0 && strcmp(words->at[1], "=") != 0))
        return false;
    bool negative = words->at[2][0] == '-';
    *entry = (Entry){.name = words->at[0], .rank = RANK_LABEL};
    bool parsed = text_to_number(words->at[2] + negative, &entry->value);
    entry->value |= negative ? MEMORY_SIZE : 0;
    return parsed;
}

/* `00000200 T name`, with the size after the address under `nm -S`, or `U name`. */
static bool parse_nm(const Words *words, Entry *entry) {
    if (words->count < 2 || words->count > 4 || words->at[words->count - 2][1])
        return false;
    char type = words->at[words->count - 2][0];
    *entry = (Entry){.name = words->at[words->count - 1], .value = MEMORY_SIZE};
    if (words->count == 2)
        return strchr("Uwv", type) != NULL;
    uint64_t size = 0;
    if (!g_ascii_isalpha(type) || (words->count == 4 && !parse_hex(words->at[1], &size)))
        return false;
    entry->rank = strchr("TW", type)   ? RANK_EXPORT
                  : strchr("Aa", type) ? RANK_CONSTANT
                                       : RANK_LABEL;
    if (size > 0 && strchr("TtW", type)) {
        entry->rank = RANK_FUNCTION;
        entry->size = size;
    }
    return parse_hex(words->at[0], &entry->value);
}

bool label_file_parse(Symbols *symbols, char *text, GError **error) {
    unsigned number = 0;
    for (char *line = text_next_line(&text); line; line = text_next_line(&text)) {
        number++;
        if (!line[0] || strchr(";#", line[0]))
            continue;
        char *comment = strstr(line, " ;");
        if (comment)
            *comment = '\0';
        Words words = split_words(line);
        Entry entry = {0};
        if (!parse_label(&words, &entry) && !parse_equate(&words, &entry) &&
            !parse_nm(&words, &entry))
            return fail(error,
                        "line %u is not a symbol; expected ld65's `al 00038A .name`, "
                        "`name EQU $038A`, nm's `0000038a T name`, or an ld65 debug or map file",
                        number);
        if (!add_entry(symbols, entry, error))
            return false;
    }
    return true;
}

/* `CODE 000279 0003BD 000145 00001` */
static bool parse_map_segment(Symbols *symbols, const Words *words, GError **error) {
    uint64_t start = 0, size = 0;
    if (words->count < 4 || !parse_hex(words->at[1], &start) || !parse_hex(words->at[3], &size))
        return g_strcmp0(words->at[0], "Name") == 0 ||
               fail(error, "expected a segment's name, start, end and size");
    const char *const file_only[] = {"EXEHDR", "BLLHDR", "DIRECTORY", NULL};
    if (!symbols->has_debug_file && start < MEMORY_SIZE && size > 0 &&
        !g_strv_contains(file_only, words->at[0]) && symbols->segments->len < MOST_SEGMENTS)
        symbols_add_segment(symbols, words->at[0], (uint32_t)start,
                            (uint32_t)MIN(size, MEMORY_SIZE));
    return true;
}

/* One or two of `name 00038A RLA`, where L marks a label and E a constant. */
static bool parse_map_exports(Symbols *symbols, const Words *words, GError **error) {
    for (size_t i = 0; i < words->count; i += 3) {
        Entry entry = {.name = words->at[i]};
        if ((words->count != 3 && words->count != 6) || !parse_hex(words->at[i + 1], &entry.value))
            return fail(error, "expected a name, its value and its flags");
        const char *flags = words->at[i + 2];
        entry.rank = flags[flags[0] == 'R'] == 'L' ? RANK_EXPORT : RANK_CONSTANT;
        if (!add_entry(symbols, entry, error))
            return false;
    }
    return true;
}

bool map_file_parse(Symbols *symbols, char *text, GError **error) {
    bool (*parse)(Symbols *, const Words *, GError **) = NULL;
    unsigned number = 0;
    for (char *line = text_next_line(&text); line; line = text_next_line(&text)) {
        number++;
        if (g_str_has_suffix(line, ":")) {
            parse = strcmp(line, "Segment list:") == 0           ? parse_map_segment
                    : strcmp(line, "Exports list by name:") == 0 ? parse_map_exports
                                                                 : NULL;
        } else if (parse && line[0] && line[0] != '-') {
            Words words = split_words(line);
            if (!parse(symbols, &words, error)) {
                g_prefix_error(error, "line %u: ", number);
                return false;
            }
        }
    }
    return true;
}
