/* Takes a build through its steps, from the sources to the linked program. */
#include "cmd/cc65/cc65.h"

#include "cmd/assets/pack.h"
#include "cmd/cc65/toolchain.h"
#include "cmd/cleanup.h"
#include "cmd/program/board_file.h"
#include "sim/symbols/symbols.h"

#include <string.h>

const char *const BUILT_EXTENSIONS[BUILT_COUNT] = {
    [BUILT_PROGRAM] = "", [BUILT_DEBUG] = ".dbg", [BUILT_LABELS] = ".lbl", [BUILT_MAP] = ".map"};

/* A lone `.o` is more often a BS93 program than an object, unless -C says how to link it. */
bool cc65_is_needed(const Options *options) {
    UnitKind kind = unit_kind(option_text(options, OPTION_PROGRAM));
    return options->of[OPTION_PROGRAM].count > 1 || kind == UNIT_ASSEMBLY || kind == UNIT_C ||
           (kind == UNIT_OBJECT && option_is_typed(options, OPTION_CONFIG));
}

static bool choose_target(Toolchain *toolchain, GError **error) {
    const Options *options = toolchain->options;
    int model = option_choice(options, OPTION_MACHINE);
    bool has_board = board_file_is_chosen(options);
    if (has_board) {
        g_autofree BoardPlan *board = board_file_read(options, NULL, error);
        if (!board)
            return false;
        if (!option_given(options, OPTION_LOAD) && !option_given(options, OPTION_CONFIG))
            return fail(error, "sources for a board need a layout; give -C FILE or --load ADDR");
        model = (int)board->model;
    }
    bool is_bare = model == CPU_6502 || model == CPU_65C02;
    toolchain->target = !is_bare ? "lynx" : model == CPU_6502 ? "sim6502" : "sim65c02";
    if (has_board || option_given(options, OPTION_LOAD)) {
        toolchain->target = "none";
        toolchain->cpu = model == CPU_6502 ? "6502" : "65c02";
    }
    return true;
}

static bool add_inputs(Toolchain *toolchain, GError **error) {
    for (const char *const *path = option_list(toolchain->options, OPTION_PROGRAM); *path; path++)
        if (toolchain_add(toolchain, *path)->kind == UNIT_UNKNOWN)
            return fail(error,
                        "%s: only sources (.s, .asm, .c), objects (.o) and libraries (.lib) can be "
                        "built, and a finished program must be the only INPUT",
                        *path);
    return true;
}

static void compile_in_pool(void *unit, void *toolchain) { compile_unit(toolchain, unit); }

static bool compile_all(Toolchain *toolchain, GError **error) {
    GThreadPool *pool =
        g_thread_pool_new(compile_in_pool, toolchain, (int)g_get_num_processors(), false, NULL);
    for (unsigned i = 0; i < toolchain->units->len; i++)
        g_thread_pool_push(pool, toolchain->units->pdata[i], NULL);
    g_thread_pool_free(pool, false, true);
    const GError *first = NULL;
    for (unsigned i = 0; i < toolchain->units->len; i++) {
        const BuildUnit *unit = toolchain->units->pdata[i];
        g_string_append(toolchain->log, unit->log->str);
        first = first ? first : unit->error;
    }
    return !first || fail(error, "%s", first->message);
}

/* Each name that the tools saw in the temporary folder becomes the user's file, or a bare name. */
static GString *hide_folder(const Toolchain *toolchain, const char *text) {
    GString *result = g_string_new(NULL);
    g_autofree char *prefix = g_strconcat(toolchain->folder, "/", NULL);
    for (const char *found = NULL; (found = strstr(text, prefix));) {
        g_string_append_len(result, text, found - text);
        text = found + strlen(prefix);
        char *end = NULL;
        guint64 index = g_ascii_strtoull(text, &end, 10);
        if (end == text || *end != '/' || index >= toolchain->units->len)
            continue;
        text = end + 1;
        if (g_str_has_prefix(text, STAND_IN_NAME) && strchr("\":(", text[strlen(STAND_IN_NAME)])) {
            g_string_append(result, ((const BuildUnit *)toolchain->units->pdata[index])->path);
            text += strlen(STAND_IN_NAME);
        }
    }
    return g_string_append(result, text);
}

/* Emulators and flash carts learn of an EEPROM from the LNX header. */
static GBytes *declare_eeprom(GBytes *program, uint8_t chip) {
    GByteArray *cart = g_bytes_unref_to_array(program);
    if (cart->len > LNX_EEPROM_OFFSET && memcmp(cart->data, "LYNX", 4) == 0)
        cart->data[LNX_EEPROM_OFFSET] = chip;
    return g_byte_array_free_to_bytes(cart);
}

static bool collect_files(const Toolchain *toolchain, Build *build, GError **error) {
    g_autofree char *program = g_build_filename(toolchain->folder, LINKED_NAME, NULL);
    if (!g_file_test(program, G_FILE_TEST_EXISTS))
        return fail(error, "the linker configuration sends nothing to file = %%O");
    build->files[BUILT_PROGRAM] = file_read(program, IMAGE_LIMIT, error);
    uint8_t chip = option_eeprom_chip(toolchain->options);
    if (chip && build->files[BUILT_PROGRAM])
        build->files[BUILT_PROGRAM] = declare_eeprom(build->files[BUILT_PROGRAM], chip);
    for (int file = BUILT_PROGRAM + 1; file < BUILT_COUNT && build->files[file - 1]; file++) {
        g_autofree char *path = g_strconcat(program, BUILT_EXTENSIONS[file], NULL);
        g_autofree char *text = text_read(path, SYMBOL_FILE_LIMIT, error);
        build->files[file] = text ? g_string_free_to_bytes(hide_folder(toolchain, text)) : NULL;
    }
    return build->files[BUILT_COUNT - 1] != NULL;
}

static void free_unit(void *pointer) {
    BuildUnit *unit = pointer;
    g_free(unit->path);
    g_free(unit->folder);
    g_free(unit->object);
    g_string_free(unit->log, true);
    g_clear_error(&unit->error);
    g_free(unit);
}

bool cc65_build(const Options *options, Build *build, GError **error) {
    *build = (Build){0};
    g_autofree char *folder = cleanup_make_folder(error);
    if (!folder)
        return false;
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(free_unit);
    g_autoptr(GString) log = g_string_new(NULL);
    Toolchain toolchain = {.options = options, .folder = folder, .units = units, .log = log};
    g_autoptr(GError) cause = NULL;
    g_autoptr(Catalog) assets = NULL;
    bool built = choose_target(&toolchain, &cause) && add_inputs(&toolchain, &cause) &&
                 pack_prepare(&toolchain, &assets, &cause) && compile_all(&toolchain, &cause) &&
                 pack_link(&toolchain, assets, &cause) && collect_files(&toolchain, build, &cause);
    cleanup_remove(folder);
    build->warnings = g_strchomp(g_string_free(hide_folder(&toolchain, log->str), false));
    return built ||
           fail(error, "%s%s%s", cause->message, build->warnings[0] ? ":\n" : "", build->warnings);
}

void build_deinit(Build *build) {
    for (int file = 0; file < BUILT_COUNT; file++)
        g_clear_pointer(&build->files[file], g_bytes_unref);
    g_clear_pointer(&build->warnings, g_free);
}
