/* Finds the runtime and the named profiles, in the source tree or where they are installed. */
#include "cmd/home.h"

#include <stdlib.h>
#include <string.h>

static char *program_folder(void) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    return g_path_get_dirname(program ? program : ".");
}

/* `make` leaves a link to the tree's profiles beside the program. NULL when installed. */
static char *source_tree(void) {
    g_autofree char *folder = program_folder(), *link = g_build_filename(folder, ".profiles", NULL);
    g_autofree char *profiles = realpath(link, NULL);
    return profiles ? g_path_get_dirname(profiles) : NULL;
}

char *home_path(const char *name) {
    g_autofree char *tree = source_tree(), *folder = program_folder();
    g_autofree char *installed = g_canonicalize_filename("../share/qprof", folder);
    return g_build_filename(tree ? tree : installed, name, NULL);
}

char *home_program(const char *name) {
    g_autofree char *folder = program_folder();
    return g_build_filename(folder, name, NULL);
}

char *home_library(bool marks_in_cart) {
    const char *library = marks_in_cart ? "runtime/qprof-cart.lib" : "runtime/qprof.lib";
    g_autofree char *tree = source_tree(), *folder = program_folder();
    return tree ? g_build_filename(folder, library, NULL) : home_path(library);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **home_profiles(void) {
    g_autofree char *path = home_path("profiles");
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    GPtrArray *names = g_ptr_array_new();
    for (const char *file = NULL; folder && (file = g_dir_read_name(folder));)
        if (g_str_has_suffix(file, ".json"))
            g_ptr_array_add(names, g_strndup(file, strlen(file) - strlen(".json")));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}

char *home_profile(const char *name) {
    g_auto(GStrv) names = home_profiles();
    g_autofree char *file = g_strconcat("profiles/", name, ".json", NULL);
    return g_strv_contains((const char *const *)names, name) ? home_path(file) : NULL;
}
