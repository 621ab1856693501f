/* qprof pack */
#include "cmd/assets/bundle.h"
#include "cmd/assets/entry.h"
#include "cmd/commands.h"
#include "cmd/options/inputs.h"
#include "cmd/output.h"
#include "sim/image/text.h"

#include <errno.h>
#include <string.h>

enum { NOTICE_WITHIN = 32 /* bytes of a file's start */ };

/* The user did not name the files, so one may replace only its own kind. */
static bool check_replaceable(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autoptr(GBytes) start = file_read_start(path, NOTICE_WITHIN);
    g_autofree char *text = g_strndup(g_bytes_get_data(start, NULL), g_bytes_get_size(start));
    return (text && strstr(text, BUNDLE_NOTICE)) ||
           fail(error, "%s is in the way and was not packed by qprof; move it or change -o", path);
}

static bool write_bundle(const Options *options, const GArray *files, const char *folder,
                         GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free),
                         inputs = g_ptr_array_new_with_free_func(g_free),
                         contents = g_ptr_array_new();
    for (unsigned i = 0; i < files->len; i++) {
        const BundleFile *file = &g_array_index(files, BundleFile, i);
        g_ptr_array_add(paths, g_build_filename(folder, file->name, NULL));
        g_ptr_array_add(contents, file->contents);
        if (file->is_text && !check_replaceable(paths->pdata[i], error))
            return false;
    }
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail(error, "%s: cannot make this folder: %s", folder, g_strerror(errno));
    asset_entries_list_files(&options->assets, inputs);
    return output_check_paths(paths, inputs, error) &&
           output_write_together(paths, (GBytes *const *)contents->pdata, error);
}

Status pack_main(const Options *command_line, GError **error) {
    if (command_line->of[OPTION_PROGRAM].count != 1 || command_line->of[OPTION_OUTPUT].count != 1) {
        fail(error, "name one profile and one folder: qprof pack game.qprof.json -o build");
        return STATUS_BAD_INPUT;
    }
    const char *folder = option_text(command_line, OPTION_OUTPUT);
    g_autoptr(Options) options =
        inputs_read_profile(option_text(command_line, OPTION_PROGRAM), error);
    if (!options)
        return STATUS_BAD_INPUT;
    options_override(options, command_line);
    g_autoptr(GArray) files = bundle_make(options, folder, error);
    return files && write_bundle(options, files, folder, error) ? STATUS_FINE : STATUS_BAD_INPUT;
}
