/* Takes file names apart. */
#include "cmd/paths.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* Points at the dot, or at the end if there is none. */
static const char *extension_of(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

bool path_has_extension(const char *path, const char *extension) {
    return g_ascii_strcasecmp(extension_of(path), extension) == 0;
}

bool path_is_stock(const char *path) {
    return (path_has_extension(path, ".cfg") || path_has_extension(path, ".lib")) &&
           !strchr(path, '/') && !g_file_test(path, G_FILE_TEST_EXISTS);
}

char *path_with_extension(const char *path, const char *extension) {
    return g_strdup_printf("%.*s%s", (int)(extension_of(path) - path), path, extension);
}

char *path_absolute(const char *path) {
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

char *path_beside(const char *owner, char *path) {
    g_strdelimit(path, "\\", '/');
    g_autofree char *folder = g_path_get_dirname(owner);
    if (!path[0] || g_path_is_absolute(path) || strcmp(folder, ".") == 0)
        return g_strdup(path);
    g_autofree char *whole = g_build_filename(folder, path, NULL);
    return g_strdup(path_is_stock(path) && !g_file_test(whole, G_FILE_TEST_EXISTS) ? path : whole);
}

char *path_relative(const char *path) {
    g_autofree char *here = realpath(".", NULL);
    g_autofree char *folder = g_strconcat(g_strcmp0(here, "/") ? here : "", "/", NULL);
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == path[i]; i++)
        shared = folder[i] == '/' ? i + 1 : shared;
    GString *relative = g_string_new(NULL);
    for (const char *rest = folder + shared; *rest; rest++)
        g_string_append(relative, *rest == '/' ? "../" : "");
    g_string_append(relative, path[shared] || relative->len ? path + shared : ".");
    return g_string_free(relative, false);
}
