/* Builds the mirror: real folders on the way to each mended file, and links for all else. */
#include "cmd/cc65/mirror.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct Mirror {
    char *root, *working_folder;
    GHashTable *owned; /* the real paths that have a folder or file of their own here */
};

Mirror *mirror_new(const char *root) {
    Mirror *mirror = g_new0(Mirror, 1);
    mirror->root = g_strdup(root);
    mirror->owned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return mirror;
}

void mirror_free(Mirror *mirror) {
    g_hash_table_unref(mirror->owned);
    g_free(mirror->working_folder);
    g_free(mirror->root);
    g_free(mirror);
}

static char *twin_of(const Mirror *mirror, const char *real) {
    return g_strconcat(mirror->root, strcmp(real, "/") == 0 ? "" : real, NULL);
}

static bool link_entries(const Mirror *mirror, const char *real) {
    g_autoptr(GDir) folder = g_dir_open(real, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *entry = g_build_filename(real, name, NULL), *twin = twin_of(mirror, entry);
        if (symlink(entry, twin) != 0)
            return false;
    }
    return folder != NULL;
}

/* `real` has no links in it. Each folder above it is owned first, so nothing is ever changed
 * through a link to the user's files. */
static bool own_folders(Mirror *mirror, const char *real) {
    size_t length = strlen(real);
    for (size_t end = 1; end <= length; end++) {
        if (end > 1 && end < length && real[end] != '/')
            continue;
        g_autofree char *folder = g_strndup(real, end), *twin = twin_of(mirror, folder);
        if (g_hash_table_contains(mirror->owned, folder))
            continue;
        unlink(twin);
        if (mkdir(twin, 0700) != 0 || !link_entries(mirror, folder))
            return false;
        g_hash_table_add(mirror->owned, g_steal_pointer(&folder));
    }
    return true;
}

/* Takes one step from the owned folder `real`, and returns the real path that it leads to. A user's
 * link on the way is made to lead to its target's twin. */
static char *step(const Mirror *mirror, const char *real, const char *name) {
    g_autofree char *entry = g_build_filename(real, name, NULL), *target = realpath(entry, NULL);
    if (!target || !g_file_test(entry, G_FILE_TEST_IS_SYMLINK))
        return g_steal_pointer(&target);
    g_autofree char *link = twin_of(mirror, entry), *twin = twin_of(mirror, target);
    return unlink(link) == 0 && symlink(twin, link) == 0 ? g_steal_pointer(&target) : NULL;
}

bool mirror_replace(Mirror *mirror, const char *path, const char *text) {
    g_autofree char *here = realpath(".", NULL), *real = g_strdup(here);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    if (g_path_is_absolute(path))
        return false;
    for (char **name = names; *name && real; name++) {
        g_autofree char *from = real;
        real = own_folders(mirror, from) ? step(mirror, from, *name) : NULL;
    }
    g_autofree char *folder = real ? g_path_get_dirname(real) : NULL;
    if (!real || !own_folders(mirror, folder))
        return false;
    g_autofree char *twin = twin_of(mirror, real);
    if (unlink(twin) != 0 ||
        !g_file_set_contents_full(twin, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        return false;
    g_hash_table_add(mirror->owned, g_steal_pointer(&real));
    if (!mirror->working_folder)
        mirror->working_folder = twin_of(mirror, here);
    return true;
}

unsigned mirror_size(const Mirror *mirror) { return g_hash_table_size(mirror->owned); }

const char *mirror_working_folder(const Mirror *mirror) { return mirror->working_folder; }

char *mirror_path(const char *path) {
    g_autofree char *here = realpath(".", NULL);
    if (!g_path_is_absolute(path) || !here)
        return g_strdup(path);
    GString *relative = g_string_new(".");
    for (const char *at = here; *at; at++)
        if (at[0] == '/' && at[1])
            g_string_append(relative, "/..");
    return g_string_free(g_string_append(relative, path), false);
}
