/* Symbol files that are plain lists: the labels of ld65, VICE and xa, the equates of ACME, 64tass
 * and lyxass, and nm listings. */
#include "sim/symbols/symbol_table.h"
#include "sim/symbols/words.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *full_name; /* NULL if it is the same */
    uint64_t value, size;
    Rank rank;
    bool listed, is_unexported;
} Entry;

/* Values that are no address are left out. */
static bool add_entry(Symbols *symbols, Entry entry, GError **error) {
    Symbol symbol = {.name = entry.name,
                     .full_name = entry.full_name,
                     .address = (uint16_t)entry.value,
                     .size = (uint32_t)MIN(entry.size, MEMORY_SIZE),
                     .rank = entry.rank,
                     .listed = entry.listed,
                     .is_unexported = entry.is_unexported,
                     .is_export = entry.listed && !entry.is_unexported &&
                                  symbols_origin(symbols)->is_linkers};
    return entry.value >= MEMORY_SIZE || symbols_add(symbols, symbol, error);
}

/* 64tass puts scopes before a name, with colons or dots. */
static void take_scoped_name(const char *name, char separator, GString *scratch, Entry *entry) {
    const char *last = strrchr(name, separator);
    entry->name = name;
    bool is_plain = !name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.:")];
    if (!is_plain || !last || last == name || !last[1] || last[-1] == separator)
        return;
    g_string_assign(scratch, name);
    g_string_replace(scratch, (char[]){separator, '\0'}, "::", 0);
    entry->name = last + 1;
    entry->full_name = scratch->str;
    entry->rank = last[1] == '_' ? RANK_LOCAL : RANK_LABEL;
}

/* `al 00038A ._counter`, or `al C:038a .counter` as VICE saves it. Another letter than C means a
 * disk drive's memory. */
static bool parse_label(const LineWords *words, GString *scratch, Entry *entry) {
    if (words->count != 3 || (g_ascii_strcasecmp(words->at[0], "al") != 0 &&
                              g_ascii_strcasecmp(words->at[0], "add_label") != 0))
        return false;
    const char *colon = strchr(words->at[1], ':'), *digits = colon ? colon + 1 : words->at[1];
    const char *name = words->at[2] + (words->at[2][0] == '.');
    bool is_c_name = name[0] == '_' && name[1] != '_';
    entry->rank = name[0] == '@' ? RANK_LOCAL : is_c_name ? RANK_EXPORT : RANK_LABEL;
    take_scoped_name(name, ':', scratch, entry);
    entry->listed = true;
    bool parsed = word_to_hex(digits + (digits[0] == '$'), &entry->value);
    entry->value |= colon && g_ascii_toupper(words->at[1][0]) != 'C' ? MEMORY_SIZE : 0;
    return parsed;
}

/* A file for VICE's monitor may set breakpoints too. */
static bool is_monitor_command(const LineWords *words) {
    const char *const commands[] = {"break", "bk", "watch", "trace", "tr", "delete", "del", NULL};
    return words->count > 0 && words->count <= 3 && g_strv_contains(commands, words->at[0]);
}

/* Assemblers list their strings, lists, truth values and fractions too. */
static bool is_no_number(const char *value) {
    return (value[0] && strchr("\"'[({?%~", value[0])) || g_ascii_isalpha(value[0]) ||
           (g_ascii_isdigit(value[0]) && strchr(value, '.'));
}

/* `name EQU $0200` or `name = $0200`. ACME may put `!addr` first, and 64tass a place in the source.
 */
static bool parse_equate(const LineWords *words, GString *scratch, Entry *entry) {
    size_t first = words->count > 3 &&
                   (strcmp(words->at[0], "!addr") == 0 || g_str_has_suffix(words->at[0], ":"));
    if (words->count < first + 3)
        return false;
    const char *name = words->at[first], *value = words->at[first + 2];
    bool is_equ = g_ascii_strcasecmp(words->at[first + 1], "equ") == 0, negative = value[0] == '-';
    if (!is_equ && strcmp(words->at[first + 1], "=") != 0)
        return false;
    *entry = (Entry){.name = name, .rank = RANK_LABEL, .value = MEMORY_SIZE};
    if (!is_equ && is_no_number(value + negative))
        return true;
    if (first && words->at[0][0] != '!')
        take_scoped_name(name, '.', scratch, entry);
    bool parsed = words->count == first + 3 && text_to_number(value + negative, &entry->value);
    entry->value |= negative ? MEMORY_SIZE : 0;
    return parsed;
}

/* `name, 0x1000, 3, 0x0002`: the value, the block that it is local to, and its segment. */
static bool parse_xa(const LineWords *words, GString *scratch, Entry *entry) {
    if (words->count != 4 || !g_str_has_suffix(words->at[0], ","))
        return false;
    for (size_t i = 0; i < 3; i++)
        words->at[i][strcspn(words->at[i], ",")] = '\0';
    *entry = (Entry){.name = words->at[0], .rank = RANK_LABEL};
    g_string_printf(scratch, "%s@%s", entry->name, words->at[2]);
    entry->full_name = strcmp(words->at[2], "0") == 0 ? NULL : scratch->str;
    return text_to_number(words->at[1], &entry->value);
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

/* Without any comment. `as_equate` puts blanks around the sign of `name=1` or `name := 1`. */
static LineWords split_line(const char *line, bool as_equate, GString *copy) {
    g_string_truncate(copy, 0);
    for (const char *at = line; *at && !(*at == ';' && (at == line || g_ascii_isspace(at[-1])));
         at++) {
        if (as_equate && *at == '=')
            g_string_append(copy, " = ");
        else if (!as_equate || at[0] != ':' || at[1] != '=')
            g_string_append_c(copy, *at);
    }
    return words_split(copy->str);
}

/* A spreadsheet puts a line's fields in quotes, or commas or semicolons between them. */
static bool is_from_spreadsheet(const LineWords *words) { return strpbrk(words->at[0], ",;\""); }

/* ld65 lists the exports in order of name, and then every label of each module. It alone writes six
 * digits. */
bool label_file_parse(Symbols *symbols, char *text, GError **error) {
    g_autoptr(GString) copy = g_string_new(NULL), scratch = g_string_new(NULL),
                       last_export = g_string_new(NULL);
    bool in_exports = true, is_xa = false;
    unsigned number = 0;
    for (char *line = text_next_line(&text); line; line = text_next_line(&text)) {
        number++;
        LineWords words = split_line(line, false, copy);
        if (words.count == 0 || line[0] == '#')
            continue;
        Entry entry = {0};
        bool is_xas = parse_xa(&words, scratch, &entry);
        is_xa |= is_xas;
        bool parsed = is_xas || parse_label(&words, scratch, &entry);
        if (!parsed && strchr(line, '='))
            words = split_line(line, true, copy);
        if (!parsed && is_from_spreadsheet(&words) && !is_xa)
            return fail(error,
                        "line %u has a comma, a semicolon or a quote in a name, as if the file had "
                        "been saved as CSV; give the one that the assembler wrote",
                        number);
        if (!parsed && !parse_equate(&words, scratch, &entry) && !parse_nm(&words, &entry)) {
            if (is_monitor_command(&words) || (is_xa && !strchr(line, ',')))
                continue; /* xa -r lists where each name is used */
            return fail(error,
                        "line %u is not a symbol; expected `al 00038A .name`, `name = $038A`, "
                        "xa's `name, 0x038a, 0, 0x0000`, nm's `0000038a T name`, an ld65 debug or "
                        "map file, or a vasm listing",
                        number);
        }
        symbols_origin(symbols)->is_linkers =
            entry.listed && strlen(words.at[1]) >= 6 && !strchr(words.at[1], ':');
        in_exports = in_exports && strcmp(last_export->str, entry.name) < 0;
        if (in_exports)
            g_string_assign(last_export, entry.name);
        entry.is_unexported = entry.listed && !in_exports;
        if (!add_entry(symbols, entry, error))
            return false;
    }
    return true;
}
