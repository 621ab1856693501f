/* Writes the folder that `qprof pack` delivers. */
#include "cmd/assets/bundle.h"

#include "cmd/assets/linking.h"
#include "cmd/home.h"

#include <string.h>

enum { LARGEST_PROGRAM = MAIN_END - RAM_START };

static void clear_file(void *file) { g_bytes_unref(((BundleFile *)file)->contents); }

/* Takes `text`. */
static void add_text(GArray *files, const char *name, const char *comment, char *text) {
    bool is_c = strcmp(comment, "/*") == 0;
    GString *whole = g_string_new(NULL);
    g_string_printf(whole, "%s " BUNDLE_NOTICE ", which will overwrite any change.%s\n%s", comment,
                    is_c ? " */" : "", text);
    g_free(text);
    BundleFile file = {name, g_string_free_to_bytes(whole), true};
    g_array_append_val(files, file);
}

/* The program is not built yet, so the cart keeps room for the largest that RAM could hold. */
static bool lay_out(Layout *layout, const Catalog *catalog, size_t directory_end, GError **error) {
    size_t reserve = LARGEST_PROGRAM;
    for (unsigned i = 0; i < catalog->assets->len; i++)
        reserve += ((const Asset *)catalog->assets->pdata[i])->overlay_limit;
    g_autofree uint8_t *blank = g_malloc0(directory_end);
    for (CartShape shape = SMALLEST_CART;;) {
        layout_init(layout, shape, blank, directory_end);
        bool can_grow = cart_shape_grow(&shape);
        bool fits = layout_add_assets(layout, catalog, reserve, can_grow ? NULL : error);
        if (fits || !can_grow)
            return fits;
        layout_deinit(layout);
    }
}

static char *make_config(const Catalog *catalog, const Layout *layout) {
    LinkPlan plan = {layout->shape, layout->banks[0]->len - DIRECTORY_START, 0,
                     layout->shape.has_second_bank};
    for (unsigned i = 0; i < catalog->assets->len; i++) {
        const Asset *asset = catalog->assets->pdata[i];
        if (!asset->address)
            plan.overlay_size = MAX(plan.overlay_size, asset->overlay_limit);
    }
    return linking_config(catalog, &plan);
}

/* Appends a space and the path. A backslash before a space or one of `special` serves both the
 * shell and the lists of a rule. */
static void append_path(GString *text, const char *path, const char *special) {
    g_string_append(text, path[0] == '-' ? " ./" : " ");
    for (; *path; path++) {
        if (*path == ' ' || *path == '#' || strchr(special, *path))
            g_string_append_c(text, '\\');
        if (*path == '$')
            g_string_append_c(text, '$');
        g_string_append_c(text, *path);
    }
}

static void append_setting(GString *text, const char *start, const char *path) {
    g_string_append(text, start);
    append_path(text, path, "\t!\"$&'()*;<>?[\\]`{|}~");
}

/* Make cannot name a file with one of these in a rule, so such a file is not watched. */
static void append_dependencies(GString *text, const Options *options, const char *makefile) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    asset_entries_list_files(&options->assets, inputs);
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < inputs->len; i++)
        if (!strpbrk(inputs->pdata[i], "\n\r\t\\;=%|("))
            append_path(list, inputs->pdata[i], ":*?[");
    if (list->len == 0)
        return;
    g_string_append(text, "\n# Pack again when an asset changes or goes.\n"
                          "QPROF_GOAL := $(.DEFAULT_GOAL)\n");
    append_path(text, makefile, ":*?[");
    g_string_append_printf(text, ":%s\n%s:\n.DEFAULT_GOAL := $(QPROF_GOAL)\n", list->str,
                           list->str + 1);
}

static char *make_makefile(const Options *options, const Catalog *catalog, const char *folder) {
    g_autofree char *include = home_path("runtime/include"), *library = home_library(true),
                    *config = g_build_filename(folder, "assets.cfg", NULL),
                    *makefile = g_build_filename(folder, "assets.mk", NULL);
    GString *text = g_string_new(NULL);
    append_setting(text, "QPROF_CFLAGS = -I", folder);
    append_setting(text, " -I", include);
    append_setting(text, " --asm-include-dir", folder);
    append_setting(text, " --asm-include-dir", include);
    g_string_append(text, catalog_has_wide_ids(catalog) ? " -D QP_WIDE_IDS" : "");
    append_setting(text, "\nQPROF_LDFLAGS = -C", config);
    append_setting(text, "\nQPROF_LIBS =", library);
    g_string_append_c(text, '\n');
    append_dependencies(text, options, makefile);
    return g_string_free(text, false);
}

GArray *bundle_make(const Options *options, const char *folder, GError **error) {
    g_autoptr(Catalog) catalog = catalog_read(&options->assets, error);
    if (!catalog)
        return NULL;
    size_t directory_end = DIRECTORY_START + ((size_t)catalog->assets->len + 1) * ENTRY_BYTES;
    g_auto(Layout) layout = {0};
    if (!lay_out(&layout, catalog, directory_end, error))
        return NULL;

    GArray *files = g_array_new(false, false, sizeof(BundleFile));
    g_array_set_clear_func(files, clear_file);
    for (unsigned bank = 0; bank <= (unsigned)layout.shape.has_second_bank; bank++) {
        size_t start = bank ? 0 : directory_end;
        BundleFile file = {
            LINKING_BANK_FILES[bank],
            g_bytes_new(layout.banks[bank]->data + start, layout.banks[bank]->len - start), false};
        g_array_append_val(files, file);
    }
    add_text(files, "asset_ids.h", "/*", g_strdup(catalog->for_c->str));
    add_text(files, "asset_ids.inc", ";", g_strdup(catalog->for_assembly->str));
    add_text(files, "assets.s", ";",
             linking_whole_directory(catalog, &layout, option_eeprom_chip(options)));
    add_text(files, "assets.cfg", "#", make_config(catalog, &layout));
    add_text(files, "assets.mk", "#", make_makefile(options, catalog, folder));
    return files;
}
