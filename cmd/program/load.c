/* Loading: from the files that the options name to a Program. */
#include "cmd/program/program.h"

#include "cmd/assets/entry.h"
#include "cmd/cc65/cc65.h"
#include "cmd/paths.h"
#include "cmd/program/board_file.h"
#include "cmd/program/run_spec.h"
#include "cmd/program/symbol_files.h"
#include "sim/boards/script.h"

#include <string.h>

enum { SAVE_LIMIT = 2 * KIB, BOOT_ROM_LIMIT = KIB };

static bool read_board(Program *program, GError **error) {
    if (board_file_is_chosen(program->options))
        program->board = board_file_read(program->options, program->files, error);
    return program->board || !board_file_is_chosen(program->options);
}

/* As a CpuModel, or -1 if the program is left to say. */
static int chosen_model(const Program *program) {
    return program->board ? (int)program->board->model
                          : option_choice(program->options, OPTION_MACHINE);
}

/* Symbols need the image, and --entry may name a symbol: so it is read last. */
static bool read_image(Program *program, GBytes *file, const Build *build, GError **error) {
    const Options *options = program->options;
    int model = chosen_model(program);
    ImageHints hints = {.bare = model >= 0 && !model_is_lynx((CpuModel)model),
                        .has_load = option_given(options, OPTION_LOAD),
                        .has_entry = option_given(options, OPTION_ENTRY),
                        .rom_end = program->board ? board_rom_end(program->board) : 0,
                        .page_size = (uint16_t)option_whole(options, OPTION_PAGE_SIZE)};
    hints.entry_is_named = !run_spec_address(program, OPTION_ENTRY, &hints.entry, NULL);
    if (build->files[BUILT_DEBUG] && hints.bare && option_given(options, OPTION_CONFIG))
        hints.load_is_linkers =
            symbols_find_origin(build->files[BUILT_DEBUG], LINKED_NAME, &hints.load);
    return run_spec_address(program, OPTION_LOAD, &hints.load, error) &&
           image_parse(&program->image, file, option_text(options, OPTION_PROGRAM), &hints,
                       error) &&
           symbol_files_load(program, build, error) &&
           run_spec_address(program, OPTION_ENTRY, &program->image.entry, error);
}

static bool build_or_read(Program *program, GError **error) {
    Build build = {0};
    g_autoptr(GBytes) file = NULL;
    if (!cc65_is_needed(program->options)) {
        file = file_read(option_text(program->options, OPTION_PROGRAM), IMAGE_LIMIT, error);
    } else if (cc65_build(program->options, &build, error)) {
        file = g_bytes_ref(build.files[BUILT_PROGRAM]);
        if (build.warnings[0])
            g_string_append_printf(program->warnings, "%s\n", build.warnings);
    }
    bool is_read = file && read_image(program, file, &build, error);
    build_deinit(&build);
    return is_read;
}

static bool choose_model(Program *program, GError **error) {
    ImageKind kind = program->image.kind;
    int chosen = chosen_model(program);
    CpuModel usual = kind == IMAGE_SIM65 || kind == IMAGE_RAW ? program->image.model : CPU_LYNX2;
    program->model = chosen < 0 ? usual : (CpuModel)chosen;
    program->machine =
        program->board ? board_file_name(program->options) : g_strdup(machine_name(program->model));
    if (program->board && !option_given(program->options, OPTION_ENTRY))
        program->image.entry = board_entry(program->board, &program->image);
    if (kind != IMAGE_RAW &&
        (program->board || model_is_lynx(program->model) != model_is_lynx(usual)))
        return fail(error, "%s: is a %s program, which cannot run on --machine %s", program->name,
                    model_is_lynx(usual) ? "Lynx" : "sim65", program->machine);
    return true;
}

/* An option that cannot take effect is more likely a mistake than a wish. */
static bool check_options_apply(const Program *program, GError **error) {
    const Options *options = program->options;
    bool is_lynx = model_is_lynx(program->model);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const char *origin = option_given(options, id) ? options->of[id].origin[0] : NULL;
        if (origin && (OPTIONS[id].traits & (is_lynx ? ONLY_BARE : ONLY_LYNX)))
            return fail(error, "%s: only for %s, and this machine is a %s", origin,
                        is_lynx ? "a bare 6502 or 65c02" : "a Lynx", program->machine);
        /* A profile may describe both the sources and the cart built from them. */
        if (origin && (OPTIONS[id].traits & ONLY_SOURCES) && !cc65_is_needed(options) &&
            option_is_typed(options, id))
            return fail(error, "%s: only for sources, and %s is already built", origin,
                        program->name);
    }
    const char *folder = option_text(options, OPTION_HOST_DIR);
    return !folder || g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           fail(error, "--host-dir: %s is not a folder", folder);
}

/* A first run that is told to save to the same file has nothing to load. */
static bool read_save(Program *program, GError **error) {
    const char *path = option_text(program->options, OPTION_EEPROM);
    bool is_saved_back = g_strcmp0(path, option_text(program->options, OPTION_SAVE_EEPROM)) == 0;
    if (!path || (is_saved_back && !g_file_test(path, G_FILE_TEST_EXISTS)))
        return true;
    if (!is_saved_back)
        g_ptr_array_add(program->files, g_strdup(path));
    program->save = file_read(path, SAVE_LIMIT, error);
    return program->save != NULL;
}

static bool read_accessories(Program *program, GError **error) {
    const char *script = option_text(program->options, OPTION_INPUT);
    const char *boot_rom = option_text(program->options, OPTION_BOOT_ROM);
    bool is_lynx = model_is_lynx(program->model);
    if (script)
        program->script =
            script_read(script, is_lynx ? SCRIPT_BUTTONS : SCRIPT_TYPING, program->symbols, error);
    bool takes_steps = is_lynx || (program->board && board_terminal(program->board) >= 0);
    if (script && !takes_steps && (!program->script || program->script->steps->len)) {
        g_autoptr(GError) cause = error ? g_steal_pointer(error) : NULL;
        return fail(error,
                    "%s: only for a Lynx or a board with a serial port, and this machine is a %s, "
                    "which takes only 'delay' lines%s%s",
                    program->options->of[OPTION_INPUT].origin[0], program->machine,
                    cause ? "\n" : "", cause ? cause->message : "");
    }
    if (script && !program->script)
        return false;
    program->boot_rom = boot_rom ? file_read(boot_rom, BOOT_ROM_LIMIT, error) : NULL;
    return (!boot_rom || program->boot_rom) && read_save(program, error);
}

void program_list_files(const Options *options, GPtrArray *files) {
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        for (size_t i = 0; i < options->of[id].count && (OPTIONS[id].traits & IS_READ); i++)
            g_ptr_array_add(files, g_strdup(options->of[id].text[i]));
    asset_entries_list_files(&options->assets, files);
}

/* A profile says more of what its sources are than the first of them does. */
static char *name_of(const Options *options) {
    bool is_listed = !option_is_typed(options, OPTION_PROGRAM);
    g_autofree char *path =
        is_listed && option_given(options, OPTION_PROFILE) && cc65_is_needed(options)
            ? path_with_extension(option_text(options, OPTION_PROFILE), "")
            : g_strdup(option_text(options, OPTION_PROGRAM));
    g_autofree char *name = g_path_get_basename(path);
    return g_utf8_make_valid(name, -1);
}

static char **arguments_of(const Program *program) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program->name);
    g_strv_builder_addv(builder, (const char **)option_list(program->options, OPTION_ARG));
    return g_strv_builder_end(builder);
}

Program *program_load(const Options *options, GError **error) {
    g_autoptr(Program) program = g_new0(Program, 1);
    program->options = options_copy(options);
    program->name = name_of(options);
    program->arguments = arguments_of(program);
    program->symbols = symbols_new();
    program->owned = g_ptr_array_new_with_free_func(g_free);
    program->files = g_ptr_array_new_with_free_func(g_free);
    program->warnings = g_string_new(NULL);
    program->notes = cJSON_CreateObject();
    if (!read_board(program, error) || !build_or_read(program, error) ||
        !choose_model(program, error) || !check_options_apply(program, error) ||
        !read_accessories(program, error) || !run_spec_resolve(program, error))
        return NULL;
    program_list_files(options, program->files);
    return g_steal_pointer(&program);
}

void program_list_inputs(const Program *program, GPtrArray *files) {
    for (unsigned i = 0; i < program->files->len; i++)
        g_ptr_array_add(files, g_strdup(program->files->pdata[i]));
    symbols_list_sources(program->symbols, files);
}

void program_free(Program *program) {
    if (!program)
        return;
    g_clear_pointer(&program->script, script_free);
    g_clear_pointer(&program->save, g_bytes_unref);
    g_clear_pointer(&program->boot_rom, g_bytes_unref);
    symbols_free(program->symbols);
    image_deinit(&program->image);
    options_free(program->options);
    g_ptr_array_unref(program->owned);
    g_ptr_array_unref(program->files);
    g_string_free(program->warnings, true);
    cJSON_Delete(program->notes);
    g_free(program->board);
    g_free(program->machine);
    g_strfreev(program->arguments);
    g_free(program->name);
    g_free(program);
}
