/* Reads and checks one entry of a profile's `assets`. */
#include "cmd/assets/entry.h"

#include "cmd/options/inputs.h"
#include "sim/image/text.h"
#include "sim/nearest.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 40, LARGEST_TILE = 4096, MOST_FRAMES = 16384, USUAL_OVERLAY = 4096 };

#define FOR(kind) (1U << (kind))
#define FOR_FILES (FOR(ASSET_DATA) | FOR(ASSET_SPRITE) | FOR(ASSET_PALETTE))

static const char *const kind_names[] = {"data", "sprite", "palette", "overlay"};

static bool read_whole(const cJSON *value, unsigned least, unsigned most, unsigned *result,
                       GError **error) {
    uint64_t written = 0;
    double number = cJSON_IsString(value) && text_to_number(value->valuestring, &written)
                        ? (double)written
                        : cJSON_GetNumberValue(value);
    if (!(number >= least && number <= most && number == floor(number)))
        return fail(error, "expected a whole number from %u to %u", least, most);
    *result = (unsigned)number;
    return true;
}

static bool check_word(const char *word, GError **error) {
    size_t length = word ? strlen(word) : 0;
    return (length > 0 && length <= LONGEST_NAME &&
            strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_") == length) ||
           fail(error, "expected up to %d letters, digits and underscores", LONGEST_NAME);
}

static bool read_file(AssetEntry *entry, const cJSON *value, GError **error) {
    entry->source = g_strdup(cJSON_GetStringValue(value));
    if (!entry->source || !entry->source[0])
        return fail(error, "expected a file's name");
    entry->kind = path_has_extension(entry->source, ".png") ? ASSET_SPRITE : ASSET_DATA;
    return true;
}

static bool read_overlay(AssetEntry *entry, const cJSON *value, GError **error) {
    static const char *const taken[] = {"ZP",        "HEADER",  "BOOT",    "DIR",    "MAIN",
                                        "ZEROPAGE",  "EXTZP",   "APPZP",   "EXEHDR", "BOOTLDR",
                                        "DIRECTORY", "STARTUP", "LOWCODE", "ONCE",   "CODE",
                                        "RODATA",    "DATA",    "BSS",     NULL};
    entry->source = g_strdup(cJSON_GetStringValue(value));
    entry->kind = ASSET_OVERLAY;
    entry->overlay_limit = USUAL_OVERLAY;
    if (!check_word(entry->source, error))
        return false;
    if (g_strv_contains(taken, entry->source))
        return fail(error, "cc65 uses that name; give the overlay a segment of its own");
    return !g_ascii_isdigit(entry->source[0]) || fail(error, "a segment starts with a letter");
}

static bool read_as(AssetEntry *entry, const cJSON *value, GError **error) {
    for (AssetKind kind = ASSET_DATA; kind < ASSET_OVERLAY && cJSON_IsString(value); kind++) {
        if (g_ascii_strcasecmp(value->valuestring, kind_names[kind]) == 0) {
            entry->kind = kind;
            return true;
        }
    }
    return fail(error, "expected data, sprite or palette");
}

static bool read_capitals(const cJSON *value, char **name, GError **error) {
    if (!check_word(cJSON_GetStringValue(value), error))
        return false;
    *name = g_ascii_strup(value->valuestring, -1);
    return true;
}

static bool read_name(AssetEntry *entry, const cJSON *value, GError **error) {
    return read_capitals(value, &entry->name, error);
}

static bool read_palette(AssetEntry *entry, const cJSON *value, GError **error) {
    return read_capitals(value, &entry->palette, error);
}

static bool read_size(AssetEntry *entry, const cJSON *value, GError **error) {
    return read_whole(value, 1, MAIN_END - RAM_START, &entry->overlay_limit, error);
}

static bool read_address(AssetEntry *entry, const cJSON *value, GError **error) {
    return read_whole(value, RAM_START, RAM_END - 1, &entry->address, error);
}

static bool read_compress(AssetEntry *entry, const cJSON *value, GError **error) {
    entry->compression = cJSON_IsTrue(value) ? COMPRESS_ALWAYS : COMPRESS_NEVER;
    return cJSON_IsBool(value) || fail(error, "expected true or false");
}

static bool read_bits(AssetEntry *entry, const cJSON *value, GError **error) {
    return read_whole(value, 1, DEEPEST_PIXEL, &entry->bits, error);
}

static bool read_literal(AssetEntry *entry, const cJSON *value, GError **error) {
    entry->literal = cJSON_IsTrue(value);
    return cJSON_IsBool(value) || fail(error, "expected true or false");
}

static bool read_tile(AssetEntry *entry, const cJSON *value, GError **error) {
    if (!cJSON_IsArray(value) || cJSON_GetArraySize(value) != 2)
        return fail(error, "expected [WIDTH, HEIGHT]");
    return read_whole(value->child, 1, LARGEST_TILE, &entry->tile_width, error) &&
           read_whole(value->child->next, 1, LARGEST_TILE, &entry->tile_height, error);
}

static bool read_split(AssetEntry *entry, const cJSON *value, GError **error) {
    return entry->tile_width ? read_whole(value, 1, MOST_FRAMES, &entry->split, error)
                             : fail(error, "needs \"tile\" as well");
}

/* In the order of reading: the first three settle the kind. */
static const struct {
    const char *key;
    unsigned kinds;
    bool (*read)(AssetEntry *entry, const cJSON *value, GError **error);
} fields[] = {
    {"overlay", FOR_FILES, read_overlay},
    {"file", FOR_FILES, read_file},
    {"as", FOR_FILES, read_as},
    {"name", FOR_FILES | FOR(ASSET_OVERLAY), read_name},
    {"address", FOR_FILES | FOR(ASSET_OVERLAY), read_address},
    {"size", FOR(ASSET_OVERLAY), read_size},
    {"compress", FOR_FILES, read_compress},
    {"bits", FOR(ASSET_SPRITE), read_bits},
    {"palette", FOR(ASSET_SPRITE), read_palette},
    {"literal", FOR(ASSET_SPRITE), read_literal},
    {"tile", FOR(ASSET_SPRITE), read_tile},
    {"split", FOR(ASSET_SPRITE), read_split},
};

static bool check_key(const cJSON *object, const cJSON *member, GError **error) {
    Nearest nearest = {.word = member->string};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        nearest_consider(&nearest, fields[i].key);
        if (strcmp(member->string, fields[i].key) == 0)
            return cJSON_GetObjectItemCaseSensitive(object, member->string) == member ||
                   fail(error, "%s: this key is given twice", member->string);
    }
    const char *hint = nearest_hint(&nearest);
    return fail(error, "unknown key '%.200s'%s", member->string,
                hint[0] ? hint : "; see qprof-assets(3)");
}

static bool read_fields(AssetEntry *entry, const cJSON *object, GError **error) {
    for (const cJSON *member = object->child; member; member = member->next)
        if (!check_key(object, member, error))
            return false;
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, fields[i].key);
        if (value && !(fields[i].kinds & FOR(entry->kind)))
            return fail(error, "%s: does not apply to this %s entry", fields[i].key,
                        kind_names[entry->kind]);
        if (value && !fields[i].read(entry, value, error)) {
            g_prefix_error(error, "%s: ", fields[i].key);
            return false;
        }
    }
    return entry->source || fail(error, "an asset needs \"file\" or \"overlay\"");
}

/* `art/Big Café.png` is BIG_CAFE. */
static bool name_after_source(AssetEntry *entry, GError **error) {
    g_autofree char *base = g_path_get_basename(entry->source),
                    *stem = path_with_extension(base, ""), *valid = g_utf8_make_valid(stem, -1),
                    *whole = g_utf8_normalize(valid, -1, G_NORMALIZE_NFC),
                    *plain = g_str_to_ascii(whole, "C");
    entry->name = g_strcanon(g_ascii_strup(plain, -1), G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return (check_word(entry->name, NULL) && entry->name[strspn(entry->name, "_")]) ||
           fail(error, "%s: no constant can be named after this; give it a \"name\"",
                entry->source);
}

bool asset_entry_parse(AssetEntry *entry, const char *json, GError **error) {
    *entry = (AssetEntry){.bits = DEEPEST_PIXEL};
    cJSON *value = cJSON_Parse(json);
    bool is_read =
        cJSON_IsObject(value) ? read_fields(entry, value, error) : read_file(entry, value, error);
    cJSON_Delete(value);
    return is_read && (entry->name || name_after_source(entry, error));
}

void asset_entry_deinit(AssetEntry *entry) {
    g_clear_pointer(&entry->source, g_free);
    g_clear_pointer(&entry->name, g_free);
    g_clear_pointer(&entry->palette, g_free);
}

void asset_entries_list_files(const Values *entries, GPtrArray *files) {
    for (size_t i = 0; i < entries->count; i++) {
        AssetEntry entry;
        if (asset_entry_parse(&entry, entries->text[i], NULL) && entry.kind != ASSET_OVERLAY)
            g_ptr_array_add(files, g_strdup(entry.source));
        asset_entry_deinit(&entry);
    }
}
