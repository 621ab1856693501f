/* Errors are GErrors whose message names the file, the place and the remedy. */
#ifndef QPROF_ERROR_H
#define QPROF_ERROR_H

#include <glib.h>
#include <stdbool.h>

/* Sets *error and returns false, so that a caller can write `return fail(...)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
