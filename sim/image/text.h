/* The one way in for users' files. */
#ifndef QPROF_TEXT_H
#define QPROF_TEXT_H

#include "sim/error.h"

#include <stdint.h>

enum { KIB = 1 << 10, MIB = 1 << 20 };

/* A whole file. Anything but a regular file of at most `limit` bytes is refused unread. */
GBytes *file_read(const char *path, size_t limit, GError **error);

/* A text file as valid UTF-8 with no byte-order mark and with LF line ends. Free with g_free(). */
char *text_read(const char *path, size_t limit, GError **error);

/* The same for bytes already read. `name` is for messages. */
char *text_decode(GBytes *bytes, const char *name, GError **error);

/* Cuts the next line out of the text at *rest, without its outer blanks. NULL at the end. */
char *text_next_line(char **rest);

/* Parses all of `text` as `123`, `$7B` or `0x7B`. */
bool text_to_number(const char *text, uint64_t *value);

#endif
