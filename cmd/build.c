/* qprof build */
#include "cmd/cc65/cc65.h"
#include "cmd/commands.h"
#include "cmd/console.h"
#include "cmd/options/inputs.h"
#include "cmd/output.h"
#include "cmd/program/program.h"

static void free_output(void *output) { output_free(output); }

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

/* The user did not name the symbol files, so one may replace only its own kind: a game's `.map`
 * could be a level. */
static bool check_replaceable(const GPtrArray *paths, GError **error) {
    for (unsigned file = BUILT_PROGRAM + 1; file < paths->len; file++) {
        const char *path = paths->pdata[file];
        g_autoptr(Symbols) old = symbols_new();
        if (g_file_test(path, G_FILE_TEST_EXISTS) && !symbols_read(old, path, NULL, NULL))
            return fail(error, "%s is in the way and is no symbol file; move it or change -o",
                        path);
    }
    return true;
}

/* A cart must not end up beside another's symbols, so all are written before any is put in place.
 */
static bool write_outputs(const Build *build, const GPtrArray *paths, GError **error) {
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func(free_output);
    for (unsigned file = 0; file < paths->len; file++) {
        Output *output = output_open(paths->pdata[file], error);
        if (!output)
            return false;
        g_ptr_array_add(outputs, output);
        output_put(output, build->files[file]);
        if (!output_flush(output, error))
            return false;
    }
    for (unsigned file = outputs->len; file-- > 0;)
        if (!output_commit(outputs->pdata[file], error))
            return false;
    return true;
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
    bool done = cc65_build(options, &build, error) &&
                check_outputs(options, &build, paths, error) && check_replaceable(paths, error) &&
                write_outputs(&build, paths, error);
    if (done)
        console_lines(build.warnings);
    build_deinit(&build);
    return done ? STATUS_FINE : STATUS_BAD_INPUT;
}
