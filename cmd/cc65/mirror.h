/* A mirror of the file system in which some files are mended. The cc65 tools find included files
 * themselves and refuse a byte-order mark. Run in the mirror, they make the same search and find
 * the same files, since every entry but the mended ones is a link to the real one. */
#ifndef QPROF_MIRROR_H
#define QPROF_MIRROR_H

#include <glib.h>
#include <stdbool.h>

typedef struct Mirror Mirror;

/* It is built at `root`, which must not exist, when the first file is replaced. */
Mirror *mirror_new(const char *root);
void mirror_free(Mirror *mirror);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mirror, mirror_free)

/* Gives other contents to the file at `path`. False if that is absolute, or if a folder on the way
 * cannot be listed. */
bool mirror_replace(Mirror *mirror, const char *path, const char *text);

/* It grows whenever a replacement was news. */
unsigned mirror_size(const Mirror *mirror);

/* The mirror of the working folder, in which to run a tool. NULL while nothing is replaced. */
const char *mirror_working_folder(const Mirror *mirror);

/* A relative path to the same place, since an absolute one would lead out of the mirror. Free with
 * g_free(). */
char *mirror_path(const char *path);

#endif
