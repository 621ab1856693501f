/* File names and their extensions. */
#ifndef QPROF_PATHS_H
#define QPROF_PATHS_H

#include <stdbool.h>

/* In any letter case; `extension` has its dot. */
bool path_has_extension(const char *path, const char *extension);

/* Whether it is left to the linker to find among cc65's own: a bare `.cfg` or `.lib` that is not
 * here. */
bool path_is_stock(const char *path);

/* `game.dbg` for `game.lnx`. Free with g_free(). */
char *path_with_extension(const char *path, const char *extension);

/* With the working folder before it, if it is relative. `..` is kept, since it may follow a link.
 * Free with g_free(). */
char *path_absolute(const char *path);

/* The way from the working folder to an absolute path. Free with g_free(). */
char *path_relative(const char *path);

/* A path that was written in the file `owner`, and so is relative to it. Its backslashes become
 * slashes. Free with g_free(). */
char *path_beside(const char *owner, char *path);

#endif
