/* qprof build: writes a program and its symbol files, over nothing but an earlier build's. */
#include "cmd/cc65/cc65.h"
#include "cmd/commands.h"
#include "cmd/console.h"
#include "cmd/options/inputs.h"
#include "cmd/output.h"
#include "cmd/paths.h"
#include "cmd/program/program.h"

/* A device gets the program alone: there is no place beside it. */
static GPtrArray *name_outputs(const char *program) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(program));
    bool is_device =
        g_file_test(program, G_FILE_TEST_EXISTS) &&
        (!g_file_test(program, G_FILE_TEST_IS_REGULAR) || g_str_has_prefix(program, "/dev/std"));
    for (int file = BUILT_PROGRAM + 1; file < BUILT_COUNT && !is_device; file++)
        g_ptr_array_add(paths, path_with_extension(program, BUILT_EXTENSIONS[file]));
    return paths;
}

/* The debug file knows every file that was included. */
static bool check_outputs(const Options *options, const Build *build, const GPtrArray *paths,
                          GError **error) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    program_list_files(options, inputs);
    g_autoptr(Symbols) symbols = symbols_new();
    symbols_add_source_folder(symbols, ".");
    if (!symbols_parse(symbols, build->files[BUILT_DEBUG], "the debug file", NULL, error))
        return false;
    symbols_list_sources(symbols, inputs);
    return output_check_paths(paths, inputs, error);
}

static bool starts_like(const char *path, const char *pattern) {
    g_autoptr(GBytes) start = file_read_start(path, KIB);
    g_autofree char *text = g_strndup(g_bytes_get_data(start, NULL), g_bytes_get_size(start));
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* Every line is as ld65 writes it, so none of them is the user's own. */
static bool is_linkers_label_file(const char *path) {
    g_autofree char *text = text_read(path, SYMBOL_FILE_LIMIT, NULL);
    g_autoptr(GRegex) label = g_regex_new("^al [0-9A-F]{6,} \\.\\S+$", G_REGEX_RAW, 0, NULL);
    char *rest = text;
    for (char *line = NULL; text && (line = text_next_line(&rest));)
        if (!g_regex_match(label, line, 0, NULL))
            return false;
    return text != NULL;
}

/* A raw binary has no header, but the debug file beside it says what it was written for. */
static bool is_program(const char *path, const char *debug_path) {
    Image image;
    if (path_has_extension(path, ".lnx") || path_has_extension(path, ".lyx"))
        return true;
    if (image_read(&image, path, NULL, NULL)) {
        bool has_header = image.header_size > 0 && image.kind != IMAGE_RAW;
        image_deinit(&image);
        if (has_header)
            return true;
    }
    g_autofree char *text = text_read(debug_path, SYMBOL_FILE_LIMIT, NULL);
    g_autofree char *name = g_path_get_basename(path), *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf(",oname=\"(?:.*[/\\\\])?%s\",", escaped);
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static bool is_linkers_work(const GPtrArray *paths, BuiltFile file) {
    const char *path = paths->pdata[file];
    switch (file) {
    case BUILT_DEBUG:
        return starts_like(path, "^version\tmajor=");
    case BUILT_LABELS:
        return is_linkers_label_file(path);
    case BUILT_MAP:
        return starts_like(path, "^Modules list:\r?\n-----");
    default:
        return is_program(path, paths->pdata[BUILT_DEBUG]);
    }
}

static bool holds_nothing_else(const char *path, GBytes *bytes) {
    g_autoptr(GBytes) old = file_read(path, g_bytes_get_size(bytes), NULL);
    return old && (g_bytes_get_size(old) == 0 || g_bytes_equal(old, bytes));
}

/* Only what a linker made is replaced: a game's `.map` could be a level, and `-o util.c` a slip. */
static bool check_replaceable(const Build *build, const GPtrArray *paths, GError **error) {
    for (BuiltFile file = 0; file < paths->len && paths->len == BUILT_COUNT; file++) {
        const char *path = paths->pdata[file];
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            !holds_nothing_else(path, build->files[file]) && !is_linkers_work(paths, file))
            return fail(error, "%s is in the way, and no build made it; move it or change -o",
                        path);
    }
    return true;
}

/* The linker wrote the program under another name than it gets. */
static void name_program(Build *build, const char *path) {
    size_t size = 0;
    const char *data = g_bytes_get_data(build->files[BUILT_DEBUG], &size);
    GString *text = g_string_new_len(data, (gssize)size);
    g_autofree char *name = g_strdelimit(g_path_get_basename(path), "\"\r\n", '_');
    g_autofree char *field = g_strdup_printf(",oname=\"%s\",", name);
    g_string_replace(text, ",oname=\"" LINKED_NAME "\",", field, 0);
    g_bytes_unref(build->files[BUILT_DEBUG]);
    build->files[BUILT_DEBUG] = g_string_free_to_bytes(text);
}

Status build_main(const Options *command_line, GError **error) {
    if (command_line->of[OPTION_OUTPUT].count != 1) {
        fail(error, "name the one cart to write: qprof build INPUT... -o game.lnx");
        return STATUS_BAD_INPUT;
    }
    g_autoptr(Options) options = inputs_resolve(command_line, NULL, error);
    if (!options)
        return STATUS_BAD_INPUT;
    g_autoptr(GPtrArray) paths = name_outputs(option_text(options, OPTION_OUTPUT));
    Build build;
    bool done = cc65_build(options, &build, error);
    if (done)
        name_program(&build, paths->pdata[BUILT_PROGRAM]);
    done = done && check_outputs(options, &build, paths, error) &&
           check_replaceable(&build, paths, error) &&
           output_write_together(paths, build.files, error);
    if (done)
        console_lines(build.warnings);
    build_deinit(&build);
    return done ? STATUS_FINE : STATUS_BAD_INPUT;
}
