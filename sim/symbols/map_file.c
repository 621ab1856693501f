/* ld65's map: modules, then segments, then exports. */
#include "sim/symbols/symbol_table.h"
#include "sim/symbols/words.h"

#include <string.h>

/* A library module's share of a segment. Strings point into the text. */
typedef struct {
    const char *module, *segment;
    uint64_t offset;
} ModuleShare;

typedef struct {
    Symbols *symbols;
    const char *module; /* the one being listed; NULL if it is not from a library */
    GArray *shares;
    GHashTable *starts; /* of segments, by name */
} Map;

/* `lynx.lib(crt0.o):`, then lines like `CODE Offs=000073 Size=000010 Align=00001` */
static bool parse_module(Map *map, char *line, G_GNUC_UNUSED GError **error) {
    if (g_str_has_suffix(line, ":")) {
        char *open = strrchr(line, '(');
        map->module = open && g_str_has_suffix(open, "):") ? open + 1 : NULL;
        if (map->module)
            open[strlen(open) - 2] = '\0';
        return true;
    }
    LineWords words = words_split(line);
    ModuleShare share = {.module = map->module, .segment = words.at[0]};
    if (map->module && words.count >= 3 && g_str_has_prefix(words.at[1], "Offs=") &&
        word_to_hex(words.at[1] + strlen("Offs="), &share.offset) && share.offset < MEMORY_SIZE &&
        strcmp(words.at[2], "Size=000000") != 0)
        g_array_append_val(map->shares, share);
    return true;
}

/* `CODE 000279 0003BD 000145 00001` */
static bool parse_segment(Map *map, char *line, GError **error) {
    LineWords words = words_split(line);
    uint64_t start = 0, size = 0;
    if (words.count < 4 || !word_to_hex(words.at[1], &start) || !word_to_hex(words.at[3], &size))
        return g_strcmp0(words.at[0], "Name") == 0 ||
               fail(error, "expected a segment's name, start, end and size");
    const char *name = words.at[0], *const file_only[] = {"EXEHDR", "BLLHDR", "DIRECTORY", NULL};
    if (start >= MEMORY_SIZE || size == 0 || g_strv_contains(file_only, name))
        return true;
    if (strcmp(name, "BOOTLDR") != 0)
        g_hash_table_insert(map->starts, (void *)name, GSIZE_TO_POINTER(start));
    AddressRange extent = {(uint32_t)start, (uint32_t)(start + MIN(size, MEMORY_SIZE))};
    g_array_append_val(symbols_origin(map->symbols)->extents, extent);
    if (map->symbols->has_debug_file)
        return true;
    return symbols_add_segment(map->symbols, name, (uint32_t)start,
                               (uint32_t)MIN(size, MEMORY_SIZE), error) != NULL;
}

/* One or two of `name 00038A RLA`, where L marks a label and E a constant. */
static bool parse_exports(Map *map, char *line, GError **error) {
    LineWords words = words_split(line);
    for (size_t i = 0; i < words.count; i += 3) {
        uint64_t value = 0;
        if ((words.count != 3 && words.count != 6) || !word_to_hex(words.at[i + 1], &value))
            return fail(error, "expected a name, its value and its flags");
        const char *flags = words.at[i + 2];
        Symbol symbol = {.name = words.at[i],
                         .address = (uint16_t)value,
                         .is_export = true,
                         .rank = flags[flags[0] == 'R'] == 'L' ? RANK_EXPORT : RANK_CONSTANT};
        if (value < MEMORY_SIZE && !symbols_add(map->symbols, symbol, error))
            return false;
    }
    return true;
}

/* Otherwise a module's private routines would be named after the last export of its neighbour. */
static bool name_modules(const Map *map, GError **error) {
    for (unsigned i = 0; i < map->shares->len; i++) {
        const ModuleShare *share = &g_array_index(map->shares, ModuleShare, i);
        size_t start = GPOINTER_TO_SIZE(g_hash_table_lookup(map->starts, share->segment));
        g_autofree char *name =
            g_strdup_printf("[%.*s]", (int)strcspn(share->module, "."), share->module);
        Symbol symbol = {
            .name = name, .address = (uint16_t)(start + share->offset), .rank = RANK_MODULE};
        if (start > 0 && start + share->offset < MEMORY_SIZE &&
            !symbols_add(map->symbols, symbol, error))
            return false;
    }
    return true;
}

bool map_file_parse(Symbols *symbols, char *text, GError **error) {
    g_autoptr(GArray) shares = g_array_new(false, false, sizeof(ModuleShare));
    g_autoptr(GHashTable) starts = g_hash_table_new(g_str_hash, g_str_equal);
    Map map = {.symbols = symbols, .shares = shares, .starts = starts};
    bool (*parse)(Map *, char *, GError **) = NULL;
    symbols_origin(symbols)->is_linkers = symbols_origin(symbols)->tells_constants = true;
    unsigned number = 0;
    for (char *line = text_next_line(&text); line; line = text_next_line(&text)) {
        number++;
        if (strcmp(line, "Modules list:") == 0) {
            parse = parse_module;
        } else if (strcmp(line, "Segment list:") == 0) {
            parse = parse_segment;
        } else if (strcmp(line, "Exports list by name:") == 0) {
            parse = parse_exports;
        } else if (strcmp(line, "Exports list by value:") == 0) {
            break;
        } else if (parse && line[0] && line[0] != '-' && !parse(&map, line, error)) {
            g_prefix_error(error, "line %u: ", number);
            return false;
        }
    }
    return name_modules(&map, error);
}
