/* Symbol files that are plain lists: ld65's labels, lyxass equates and nm listings. */
#include "sim/image/symbol_table.h"
#include "sim/image/words.h"

#include <string.h>

typedef struct {
    const char *name;
    uint64_t value, size;
    Rank rank;
    bool listed, is_unexported;
} Entry;

/* Values that are no address are left out. */
static bool add_entry(Symbols *symbols, Entry entry, GError **error) {
    Symbol symbol = {.name = entry.name,
                     .address = (uint16_t)entry.value,
                     .size = (uint32_t)MIN(entry.size, MEMORY_SIZE),
                     .rank = entry.rank,
                     .listed = entry.listed,
                     .is_unexported = entry.is_unexported,
                     .is_export = entry.listed && !entry.is_unexported &&
                                  symbols_origin(symbols)->is_linkers};
    return entry.value >= MEMORY_SIZE || symbols_add(symbols, symbol, error);
}

/* `al 00038A ._counter`, or `al C:038a .counter` as VICE saves it. */
static bool parse_label(const LineWords *words, Entry *entry) {
    if (words->count != 3 || g_ascii_strcasecmp(words->at[0], "al") != 0)
        return false;
    const char *colon = strchr(words->at[1], ':');
    entry->name = words->at[2] + (words->at[2][0] == '.');
    bool is_c_name = entry->name[0] == '_' && entry->name[1] != '_';
    entry->rank = entry->name[0] == '@' ? RANK_LOCAL : is_c_name ? RANK_EXPORT : RANK_LABEL;
    entry->listed = true;
    return word_to_hex(colon ? colon + 1 : words->at[1], &entry->value);
}

/* `name EQU $0200` */
static bool parse_equate(const LineWords *words, Entry *entry) {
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
static bool parse_nm(const LineWords *words, Entry *entry) {
    if (words->count < 2 || words->count > 4 || words->at[words->count - 2][1])
        return false;
    char type = words->at[words->count - 2][0];
    *entry = (Entry){.name = words->at[words->count - 1], .value = MEMORY_SIZE};
    if (words->count == 2)
        return strchr("Uwv", type) != NULL;
    uint64_t size = 0;
    if (!g_ascii_isalpha(type) || (words->count == 4 && !word_to_hex(words->at[1], &size)))
        return false;
    entry->rank = strchr("TW", type)   ? RANK_EXPORT
                  : strchr("Aa", type) ? RANK_CONSTANT
                                       : RANK_LABEL;
    if (size > 0 && strchr("TtW", type)) {
        entry->rank = RANK_FUNCTION;
        entry->size = size;
    }
    return word_to_hex(words->at[0], &entry->value);
}

/* ld65 lists the exports in order of name, and then every label of each module. */
bool label_file_parse(Symbols *symbols, char *text, GError **error) {
    const char *last_export = "";
    unsigned number = 0;
    for (char *line = text_next_line(&text); line; line = text_next_line(&text)) {
        number++;
        if (!line[0] || strchr(";#", line[0]))
            continue;
        char *comment = strstr(line, " ;");
        if (comment)
            *comment = '\0';
        LineWords words = words_split(line);
        Entry entry = {0};
        if (!parse_label(&words, &entry) && !parse_equate(&words, &entry) &&
            !parse_nm(&words, &entry))
            return fail(error,
                        "line %u is not a symbol; expected ld65's `al 00038A .name`, "
                        "`name EQU $038A`, nm's `0000038a T name`, or an ld65 debug or map file",
                        number);
        symbols_origin(symbols)->is_linkers = entry.listed && !strchr(words.at[1], ':');
        last_export = last_export && strcmp(last_export, entry.name) < 0 ? entry.name : NULL;
        entry.is_unexported = entry.listed && !last_export;
        if (!add_entry(symbols, entry, error))
            return false;
    }
    return true;
}
