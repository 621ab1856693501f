/* Chooses the symbol files of a program, and leaves out those from another link. */
#include "cmd/program/symbol_files.h"

#include "cmd/cc65/stock.h"
#include "cmd/home.h"
#include "cmd/options/inputs.h"
#include "sim/notes.h"

typedef struct {
    char *path;
    GBytes *bytes;     /* NULL once it is left out */
    bool is_side_file; /* nobody asked for it */
    bool may_be_other; /* a game's .map may hold a level, and its .elf a tool */
} SymbolFile;

static void clear_file(void *pointer) {
    SymbolFile *file = pointer;
    g_free(file->path);
    g_clear_pointer(&file->bytes, g_bytes_unref);
}

/* Other tools write listings too, and so does qprof. */
static bool is_vasm_listing(const char *path) {
    g_autofree char *start = text_decode(file_read_start(path, KIB), path, NULL);
    return start && vasm_listing_recognise(start);
}

static void list_side_files(const Program *program, GArray *files) {
    static const struct {
        const char *extension;
        bool may_be_other, is_listing;
    } sides[] = {{".dbg", false, false}, {".lbl", false, false},   {".map", true, false},
                 {".equ", true, false},  {".sym", true, false},    {".elf", true, false},
                 {".lab", true, false},  {".labels", true, false}, {".vs", true, false},
                 {".lst", true, true},   {".list", true, true}};
    const char *path = option_text(program->options, OPTION_PROGRAM);
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        SymbolFile file = {.path = inputs_side_file(path, sides[i].extension),
                           .is_side_file = true,
                           .may_be_other = sides[i].may_be_other};
        if (file.path && (!sides[i].is_listing || is_vasm_listing(file.path)))
            g_array_append_val(files, file);
        else
            g_free(file.path);
    }
}

static void list_files(const Program *program, const Build *build, GArray *files) {
    const Options *options = program->options;
    for (const char *const *path = option_list(options, OPTION_SYMBOLS); *path; path++) {
        SymbolFile file = {.path = g_strdup(*path)};
        g_array_append_val(files, file);
    }
    if (!build->files[BUILT_PROGRAM] && files->len == 0 &&
        !option_given(options, OPTION_NO_SIDE_FILES))
        list_side_files(program, files);
}

/* False if the run cannot go on without the file. */
static bool give_up(Program *program, SymbolFile *file, const GError *cause, GError **error) {
    g_clear_pointer(&file->bytes, g_bytes_unref);
    if (!file->may_be_other)
        return fail(error, "%s%s", cause->message,
                    file->is_side_file ? " (--no-side-files skips this file)" : "");
    g_string_append_printf(program->warnings, "qprof: ignoring %s\n", cause->message);
    return true;
}

/* Each is read once, since it may be a pipe. */
static bool read_files(Program *program, GArray *files, GError **error) {
    for (unsigned i = 0; i < files->len; i++) {
        SymbolFile *file = &g_array_index(files, SymbolFile, i);
        g_autoptr(GError) cause = NULL;
        g_ptr_array_add(program->files, g_strdup(file->path));
        file->bytes = file_read(file->path, SYMBOL_FILE_LIMIT, &cause);
        if (!file->bytes && !give_up(program, file, cause, error))
            return false;
    }
    return true;
}

static bool start_afresh(Program *program, const Build *build, GError **error) {
    const Options *options = program->options;
    symbols_free(program->symbols);
    Symbols *symbols = program->symbols = symbols_new();
    if (build->files[BUILT_PROGRAM]) {
        g_autofree char *root = g_path_get_dirname(option_text(options, OPTION_PROGRAM));
        symbols_set_source_root(symbols, root);
        symbols_add_source_folder(symbols, ".");
    }
    for (const char *const *folder = option_list(options, OPTION_SOURCE_DIR); *folder; folder++) {
        if (!g_file_test(*folder, G_FILE_TEST_IS_DIR))
            return fail(error, "--source-dir: %s is not a folder", *folder);
        symbols_add_source_folder(symbols, *folder);
    }
    g_autofree char *home = home_path(".");
    symbols_add_source_folder(symbols, home);
    for (int file = BUILT_PROGRAM + 1; file < BUILT_COUNT && build->files[file]; file++)
        if (!symbols_parse(symbols, build->files[file], program->name, &program->image, error))
            return false;
    return true;
}

/* Sets `again` if a file turned out to be none, since part of it may have been taken in. */
static bool parse_files(Program *program, GArray *files, bool *again, GError **error) {
    for (unsigned i = 0; i < files->len; i++) {
        SymbolFile *file = &g_array_index(files, SymbolFile, i);
        g_autoptr(GError) cause = NULL;
        if (!file->bytes)
            continue;
        symbols_look_near(program->symbols, file->path);
        if (symbols_parse(program->symbols, file->bytes, file->path, &program->image, &cause))
            continue;
        *again = true;
        if (!give_up(program, file, cause, error))
            return false;
    }
    return true;
}

/* Returns whether any was left out. The excuse is about the first. */
static bool leave_out_misfits(Program *program, GArray *files, GString *excuse) {
    bool is_trusted = option_given(program->options, OPTION_TRUST_SYMBOLS);
    symbols_check_fit(program->symbols, &program->image,
                      g_array_index(files, SymbolFile, 0).is_side_file);
    for (unsigned i = 0; i < files->len; i++) {
        SymbolFile *file = &g_array_index(files, SymbolFile, i);
        const char *why = symbols_misfit(program->symbols, file->path);
        if (!why)
            continue;
        g_autofree char *name = g_filename_display_basename(file->path);
        g_autofree char *text =
            g_strdup_printf("%s does not match the code in %s%s: %s%s", name, program->name,
                            is_trusted ? ", so names may be wrong" : " and is left out", why,
                            is_trusted ? "" : ". Link both again, or give --trust-symbols");
        notes_add(program->notes, "stale-symbols", NULL, "%s", text);
        if (is_trusted)
            continue;
        g_clear_pointer(&file->bytes, g_bytes_unref);
        if (excuse->len == 0)
            g_string_assign(excuse, text);
    }
    return excuse->len > 0;
}

bool symbol_files_load(Program *program, const Build *build, GError **error) {
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(SymbolFile));
    g_array_set_clear_func(files, clear_file);
    list_files(program, build, files);
    if (!read_files(program, files, error))
        return false;
    g_autoptr(GString) excuse = g_string_new(NULL);
    for (bool again = true; again;) {
        again = false;
        if (!start_afresh(program, build, error) || !parse_files(program, files, &again, error))
            return false;
        if (!again && files->len > 0 && excuse->len == 0)
            again = leave_out_misfits(program, files, excuse);
    }
    if (excuse->len > 0)
        symbols_set_excuse(program->symbols, excuse->str);
    bool needs_names = program->image.part_count > 0 && symbols_lack_library(program->symbols);
    g_autoptr(GBytes) library = needs_names ? stock_library_read(&program->image) : NULL;
    if (library)
        symbols_recognise(program->symbols, &program->image, library);
    symbols_name_boot_loader(program->symbols, &program->image);
    symbols_index(program->symbols);
    return true;
}
