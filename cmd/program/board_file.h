/* Boards described in JSON, as qprof-board(5) has them. */
#ifndef QPROF_BOARD_FILE_H
#define QPROF_BOARD_FILE_H

#include "cmd/options/options.h"
#include "sim/boards/bare/board.h"

/* Adds the paths of the board's images to `files`, which may be NULL. Free with g_free(). */
BoardPlan *board_file_parse(const char *text, const char *path, GPtrArray *files, GError **error);

/* Whether --machine names a board, shipped or in a file. */
bool board_file_is_chosen(const Options *options);

/* Its name for a report: a file keeps its extension, and loses its folder. Free with g_free(). */
char *board_file_name(const Options *options);

/* Reads that board, and adds its path to `files` too. */
BoardPlan *board_file_read(const Options *options, GPtrArray *files, GError **error);

#endif
