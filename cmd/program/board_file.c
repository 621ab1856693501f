/* Reads a board's description. Every error names the file, the line and the key. */
#include "cmd/program/board_file.h"

#include "cmd/home.h"
#include "cmd/json_file.h"
#include "cmd/paths.h"
#include "sim/nearest.h"

#include <inttypes.h>
#include <math.h>

enum {
    BOARD_FILE_LIMIT = MIB,
    MOST_ENTRIES = 64,
    MOST_HZ = 1000000000,
    ALWAYS_RAM = 0x200, /* the zero page and the stack */
};

typedef struct {
    const char *path;
    GHashTable *lines;
    BoardPlan *board;
    GPtrArray *files;
    GError **error;
} BoardReader;

typedef struct {
    uint64_t first, last;
} DecodedRange;

G_GNUC_PRINTF(4, 5)
static bool refuse(const BoardReader *reader, const cJSON *value, const char *key,
                   const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(reader->error, "%s:%u: %.200s: %s", reader->path,
                GPOINTER_TO_UINT(g_hash_table_lookup(reader->lines, value)), key, problem);
}

static const cJSON *member_of(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static bool require(const BoardReader *reader, const cJSON *object, const char *key) {
    return member_of(object, key) || refuse(reader, object, key, "this key is missing");
}

/* `keys` has spaces between the ones that the object may have. */
static bool check_keys(const BoardReader *reader, const cJSON *object, const char *keys) {
    g_auto(GStrv) known = g_strsplit(keys, " ", 0);
    for (const cJSON *member = object->child; member; member = member->next) {
        if (member_of(object, member->string) != member)
            return refuse(reader, member, member->string, "this key is given twice");
        if (g_strv_contains((const char *const *)known, member->string))
            continue;
        Nearest nearest = {.word = member->string};
        for (char **key = known; *key; key++)
            nearest_consider(&nearest, *key);
        const char *hint = nearest_hint(&nearest);
        return refuse(reader, member, member->string, "no such key here%s",
                      hint[0] ? hint : "; see qprof-board(5)");
    }
    return true;
}

static bool to_number(const BoardReader *reader, const cJSON *value, const char *key,
                      DecodedRange allowed, uint64_t *number) {
    double real = cJSON_GetNumberValue(value);
    bool is_whole = real >= 0 && real <= (double)allowed.last && real == floor(real);
    if (is_whole)
        *number = (uint64_t)real;
    else
        is_whole = cJSON_IsString(value) && text_to_number(value->valuestring, number);
    if (is_whole && *number >= allowed.first && *number <= allowed.last)
        return true;
    if (allowed.last == UINT16_MAX)
        return refuse(reader, value, key,
                      "expected an address from \"$%04" PRIX64 "\" to \"$FFFF\"", allowed.first);
    return refuse(reader, value, key, "expected a whole number from %" PRIu64 " to %" PRIu64,
                  allowed.first, allowed.last);
}

/* Leaves `number` as it is if the key is absent. */
static bool read_number(const BoardReader *reader, const cJSON *object, const char *key,
                        uint64_t least, uint64_t most, uint64_t *number) {
    const cJSON *value = member_of(object, key);
    return !value || to_number(reader, value, key, (DecodedRange){least, most}, number);
}

/* Likewise. A name such as 6522 may be written as a number. */
static bool read_choice(const BoardReader *reader, const cJSON *object, const char *key,
                        const char *const *choices, unsigned *choice) {
    const cJSON *value = member_of(object, key);
    if (!value)
        return true;
    g_autofree char *text = cJSON_IsNumber(value) ? g_strdup_printf("%g", value->valuedouble)
                                                  : g_strdup(cJSON_GetStringValue(value));
    for (*choice = 0; text && choices[*choice]; ++*choice)
        if (g_ascii_strcasecmp(text, choices[*choice]) == 0)
            return true;
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    return refuse(reader, value, key, "expected one of %s", all);
}

static bool read_list(const BoardReader *reader, const cJSON *root, const char *key, int most,
                      bool (*read)(const BoardReader *, const cJSON *, const char *)) {
    const cJSON *list = member_of(root, key);
    if (list && !cJSON_IsArray(list))
        return refuse(reader, list, key, "expected a list, in [ ]");
    if (cJSON_GetArraySize(list) > most)
        return refuse(reader, list, key, "more than %d entries, which is the limit", most);
    for (const cJSON *entry = list ? list->child : NULL; entry; entry = entry->next) {
        if (!cJSON_IsObject(entry))
            return refuse(reader, entry, key, "expected an object, in { }, for each entry");
        if (!read(reader, entry, key))
            return false;
    }
    return true;
}

/* Memory */

static bool read_memory(const BoardReader *reader, const cJSON *object, const char *key) {
    uint8_t kind = strcmp(key, "rom") == 0 ? BOARD_ROM : BOARD_RAM;
    uint64_t start = 0, end = 0;
    if (!check_keys(reader, object, "start end") || !require(reader, object, "start") ||
        !require(reader, object, "end") ||
        !read_number(reader, object, "start", kind == BOARD_ROM ? ALWAYS_RAM : 0, UINT16_MAX,
                     &start) ||
        !read_number(reader, object, "end", start, UINT16_MAX, &end))
        return false;
    uint8_t *map = reader->board->map;
    const uint8_t *ram = memchr(map + start, BOARD_RAM, end - start + 1);
    if (ram && kind == BOARD_ROM)
        return refuse(reader, object, key, "$%04X is RAM already", (unsigned)(ram - map));
    memset(map + start, kind, end - start + 1);
    return true;
}

static bool place_image(const BoardReader *reader, const char *path, const ImageHints *hints,
                        GError **error) {
    BoardPlan *board = reader->board;
    Image image;
    if (file_is_pipe(path))
        return fail(error, "%s is a pipe, not a file", path);
    if (!image_read(&image, path, hints, error))
        return false;
    bool fits = image.kind == IMAGE_RAW ? board_check_image(board, &image, error)
                                        : fail(error, "is a program for another machine");
    if (fits)
        image_place(&image, board->memory);
    else
        g_prefix_error(error, "%s: ", path);
    for (size_t i = 0; fits && i < image.part_count; i++)
        memset(board->is_loaded + image.parts[i].address, true, image.parts[i].size);
    image_deinit(&image);
    return fits;
}

static bool read_image(const BoardReader *reader, const cJSON *object, const char *key) {
    const cJSON *file = member_of(object, "file"), *is_prg = member_of(object, "prg");
    uint64_t load = 0;
    if (!check_keys(reader, object, "file load prg") || !require(reader, object, "file") ||
        !read_number(reader, object, "load", 0, UINT16_MAX, &load))
        return false;
    if (!cJSON_IsString(file) || !file->valuestring[0])
        return refuse(reader, file, "file", "expected a file name");
    if (is_prg && !cJSON_IsBool(is_prg))
        return refuse(reader, is_prg, "prg", "expected true or false");
    g_autofree char *path = path_beside(reader->path, file->valuestring);
    ImageHints hints = {.bare = true,
                        .has_load = member_of(object, "load") != NULL,
                        .load = (uint16_t)load,
                        .is_prg = cJSON_IsTrue(is_prg),
                        .rom_end = board_rom_end(reader->board)};
    g_autoptr(GError) cause = NULL;
    if (!place_image(reader, path, &hints, &cause))
        return refuse(reader, object, key, "%s", cause->message);
    if (reader->files)
        g_ptr_array_add(reader->files, g_steal_pointer(&path));
    return true;
}

static bool read_store(const BoardReader *reader, const cJSON *object, const char *key) {
    BoardPlan *board = reader->board;
    uint64_t address = 0, value = 0;
    if (!check_keys(reader, object, "address value") || !require(reader, object, "address") ||
        !require(reader, object, "value") ||
        !read_number(reader, object, "address", 0, UINT16_MAX, &address) ||
        !read_number(reader, object, "value", 0, UINT8_MAX, &value))
        return false;
    if (board->map[address] == BOARD_NOTHING)
        return refuse(reader, object, key, "the board has nothing at $%04" PRIX64, address);
    board->stores[board->store_count++] = (BoardStore){(uint16_t)address, (uint8_t)value};
    board->is_loaded[address] = true;
    return true;
}

/* Chips */

static const struct {
    const char *name, *keys;
    uint64_t input_hz, period;
} chip_forms[CHIP_KINDS] = {
    [CHIP_VIA] = {"via", "port_a port_b"},
    [CHIP_CIA] = {"cia", "port_a port_b mains_hz", .input_hz = 60},
    [CHIP_ACIA] = {"acia", "crystal_hz", .input_hz = 1843200},
    [CHIP_PORT] = {"port", "period", .period = 1},
    [CHIP_LINES] = {"lines", "period lines"},
    [CHIP_TICKER] = {"ticker", "period"},
};

static bool read_name(const BoardReader *reader, const cJSON *object, BoardChip *chip) {
    const cJSON *value = member_of(object, "name");
    const char *name = value ? cJSON_GetStringValue(value) : chip_forms[chip->setup.kind].name;
    if (!name || !g_regex_match_simple("^[A-Za-z][A-Za-z0-9_-]{0,30}\\z", name, 0, 0))
        return refuse(reader, value, "name",
                      "expected a letter, and then up to 30 letters, digits, _ or -");
    bool is_taken = g_regex_match_simple("^(irq|nmi|brk)$", name, 0, 0);
    for (const BoardChip *other = reader->board->chips; other < chip; other++)
        is_taken |= strcmp(other->name, name) == 0;
    g_strlcpy(chip->name, name, sizeof chip->name);
    return !is_taken || refuse(reader, value ? value : object, "name",
                               "'%s' is taken; give this chip a name of its own", name);
}

static bool read_pins(const BoardReader *reader, const cJSON *object, ChipSetup *setup) {
    uint64_t a = UINT8_MAX, b = UINT8_MAX, hz = reader->board->clock_hz;
    setup->clock_hz = hz;
    setup->input_hz = chip_forms[setup->kind].input_hz;
    setup->period = chip_forms[setup->kind].period;
    bool is_read = read_number(reader, object, "port_a", 0, UINT8_MAX, &a) &&
                   read_number(reader, object, "port_b", 0, UINT8_MAX, &b) &&
                   read_number(reader, object, "mains_hz", 1, 1000, &setup->input_hz) &&
                   read_number(reader, object, "crystal_hz", 1, 100000000, &setup->input_hz) &&
                   read_number(reader, object, "period", 1, UINT32_MAX, &setup->period) &&
                   read_number(reader, object, "lines", 1, LINES_MOST, &setup->lines);
    setup->pins[0] = (uint8_t)a;
    setup->pins[1] = (uint8_t)b;
    bool counts = setup->kind == CHIP_LINES || setup->kind == CHIP_TICKER;
    return is_read && (!counts || require(reader, object, "period")) &&
           (setup->kind != CHIP_LINES || require(reader, object, "lines"));
}

static bool claim(const BoardReader *reader, const cJSON *value, uint64_t address, unsigned reg) {
    BoardPlan *board = reader->board;
    if (address >= MEMORY_SIZE)
        return refuse(reader, value, "address", "the chip's registers run past $FFFF");
    if (board->map[address] >= BOARD_CHIPS)
        return refuse(reader, value, "address", "$%04" PRIX64 " belongs to '%s' already", address,
                      board->chips[board_chip_of(board->map[address])].name);
    board->map[address] = board_register(board->chip_count, reg);
    return true;
}

/* One address for each register, or the first of a run of registers that repeats up to `end`. A
 * ticker has its control register only if a list gives that an address. */
static bool read_addresses(const BoardReader *reader, const cJSON *object, BoardChip *chip) {
    const cJSON *address = member_of(object, "address");
    const DecodedRange allowed = {ALWAYS_RAM, UINT16_MAX};
    unsigned count = chip_type(chip->setup.kind)->registers, reg = 0;
    bool is_ticker = chip->setup.kind == CHIP_TICKER;
    uint64_t first = 0;
    chip->has_address = address != NULL;
    if (member_of(object, "end") && (!address || cJSON_IsArray(address)))
        return refuse(reader, member_of(object, "end"), "end", "this needs a single address");
    if (!address)
        return is_ticker || require(reader, object, "address");
    if (cJSON_IsArray(address)) {
        if (cJSON_GetArraySize(address) != (int)count)
            return refuse(reader, address, "address", "expected one address, or a list of %u",
                          count);
        chip->setup.starts_off = is_ticker;
        for (const cJSON *entry = address->child; entry; entry = entry->next)
            if (!to_number(reader, entry, "address", allowed, &first) ||
                !claim(reader, entry, first, reg++))
                return false;
        return true;
    }
    count = is_ticker ? 1 : count;
    if (!to_number(reader, address, "address", allowed, &first))
        return false;
    uint64_t end = first + count - 1;
    if (end < MEMORY_SIZE && !read_number(reader, object, "end", end, UINT16_MAX, &end))
        return false;
    for (; first + reg <= end; reg++)
        if (!claim(reader, address, first + reg, reg % count))
            return false;
    return true;
}

static bool read_chip(const BoardReader *reader, const cJSON *object,
                      G_GNUC_UNUSED const char *key) {
    static const char *const wires[] = {"irq", "nmi", "none", NULL};
    const char *types[CHIP_KINDS + 1] = {NULL};
    for (ChipKind kind = 0; kind < CHIP_KINDS; kind++)
        types[kind] = chip_type(kind)->name;
    unsigned kind = 0;
    if (!require(reader, object, "type") || !read_choice(reader, object, "type", types, &kind))
        return false;
    g_autofree char *keys =
        g_strconcat("type name address end interrupt ", chip_forms[kind].keys, NULL);
    unsigned wire = kind == CHIP_PORT ? WIRE_NONE : WIRE_IRQ;
    BoardChip *chip = &reader->board->chips[reader->board->chip_count];
    chip->setup.kind = kind;
    if (!check_keys(reader, object, keys) || !read_name(reader, object, chip) ||
        !read_choice(reader, object, "interrupt", wires, &wire) ||
        !read_pins(reader, object, &chip->setup) || !read_addresses(reader, object, chip))
        return false;
    chip->wire = wire;
    reader->board->chip_count++;
    return true;
}

/* The whole */

static bool read_board(const BoardReader *reader, const cJSON *root) {
    static const char *const models[] = {[CPU_6502] = "6502", [CPU_65C02] = "65c02", NULL};
    BoardPlan *board = reader->board;
    if (!cJSON_IsObject(root))
        return fail(reader->error, "%s: a board is a JSON object, in { }", reader->path);
    const cJSON *schema = member_of(root, "schema");
    if (schema && cJSON_GetNumberValue(schema) != 1)
        return refuse(reader, schema, "schema", "this qprof reads schema 1");
    unsigned model = 0;
    board->clock_hz = BOARD_USUAL_HZ;
    memset(board->map, BOARD_RAM, ALWAYS_RAM);
    bool is_read =
        check_keys(reader, root,
                   "$schema schema description cpu clock_hz ram rom chips images stores") &&
        require(reader, root, "cpu") && read_choice(reader, root, "cpu", models, &model) &&
        read_number(reader, root, "clock_hz", 1000, MOST_HZ, &board->clock_hz) &&
        read_list(reader, root, "ram", MOST_ENTRIES, read_memory) &&
        read_list(reader, root, "rom", MOST_ENTRIES, read_memory) &&
        read_list(reader, root, "chips", BOARD_MOST_CHIPS, read_chip) &&
        read_list(reader, root, "images", MOST_ENTRIES, read_image) &&
        read_list(reader, root, "stores", BOARD_MOST_STORES, read_store);
    board->model = model;
    return is_read;
}

BoardPlan *board_file_parse(const char *text, const char *path, GPtrArray *files, GError **error) {
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    g_autofree BoardPlan *board = g_new0(BoardPlan, 1);
    cJSON *root = json_file_parse(text, path, lines, error);
    bool is_read = root && read_board(&(BoardReader){path, lines, board, files, error}, root);
    cJSON_Delete(root);
    return is_read ? g_steal_pointer(&board) : NULL;
}

bool board_file_is_chosen(const Options *options) {
    int choice = option_choice(options, OPTION_MACHINE);
    return option_given(options, OPTION_MACHINE) && (choice < 0 || choice > CPU_LYNX2);
}

char *board_file_name(const Options *options) {
    int choice = option_choice(options, OPTION_MACHINE);
    g_autofree char *name =
        g_path_get_basename(choice < 0 ? option_text(options, OPTION_MACHINE)
                                       : OPTIONS[OPTION_MACHINE].choices[choice]);
    return g_utf8_make_valid(name, -1);
}

BoardPlan *board_file_read(const Options *options, GPtrArray *files, GError **error) {
    g_autofree char *name = board_file_name(options);
    g_autofree char *shipped = g_strdup_printf("profiles/boards/%s.json", name);
    g_autofree char *path = option_choice(options, OPTION_MACHINE) < 0
                                ? g_strdup(option_text(options, OPTION_MACHINE))
                                : home_path(shipped);
    g_autofree char *text = text_read(path, BOARD_FILE_LIMIT, error);
    if (files)
        g_ptr_array_add(files, g_strdup(path));
    return text ? board_file_parse(text, path, files, error) : NULL;
}
