/* Files that appear whole or not at all. */
#ifndef QPROF_OUTPUT_H
#define QPROF_OUTPUT_H

#include "sim/error.h"

#include <stdio.h>

typedef struct Output Output;

/* Call first. If a standard stream is closed, the next file to be opened would take its number and
 * receive its text. This fills the place with something that still cannot be read or written. */
void output_hold_standard_streams(void);

/* Starts a file that takes its name only on output_commit(). A NULL `path` is standard output.
 * Devices and pipes are written directly. Open outputs before a run, so that a bad path fails
 * early.
 */
Output *output_open(const char *path, GError **error);

/* Write here, and leave write errors to output_commit(). Do not close it. */
FILE *output_stream(Output *output);
void output_put(Output *output, GBytes *bytes);

/* Reports any write error so far: for files that belong together, before committing the first. */
bool output_flush(Output *output, GError **error);

/* Reports any write error, or puts the file in place. */
bool output_commit(Output *output, GError **error);

/* An output that was not committed leaves the old file as it was. Accepts NULL. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

/* Writes files that belong together, such as a cart and its symbols: all before any is put in
 * place. `contents` has an entry for each path. */
bool output_write_together(const GPtrArray *paths, GBytes *const *contents, GError **error);

/* Fails if an output is one of the inputs, or is named twice. Both are arrays of paths. */
bool output_check_paths(const GPtrArray *outputs, const GPtrArray *inputs, GError **error);

#endif
