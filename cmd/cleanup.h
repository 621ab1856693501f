/* Temporary files and child processes, which must not outlive the program even if a signal ends it.
 * All of this is thread-safe. */
#ifndef QPROF_CLEANUP_H
#define QPROF_CLEANUP_H

#include "sim/error.h"

#include <sys/types.h>

/* Call once, before any other thread starts. */
void cleanup_watch_signals(void);

/* While held, the first Ctrl-C only makes cleanup_interrupted() true. Holds nest. */
void cleanup_hold_interrupt(bool hold);
bool cleanup_interrupted(void);

/* Like mkstemp(): fills in the XXXXXX and returns a descriptor, or -1 with errno set. */
int cleanup_make_file(char *pattern);

/* A new folder under $TMPDIR. Free the path with g_free(). */
char *cleanup_make_folder(GError **error);

/* Deletes what one of the two above made, if it is still there. */
void cleanup_remove(const char *path);

/* Runs `argv` from PATH in `folder` (NULL for this one), under limits on time, memory and file
 * size, with its output going to the descriptor `log`. Returns the wait status, or -1 with errno.
 */
int cleanup_run_child(char *const *argv, char *const *environment, const char *folder, int log);

#endif
