/* The one way in for users' files. */
#ifndef QPROF_TEXT_H
#define QPROF_TEXT_H

#include "sim/error.h"

#include <stdint.h>

enum { KIB = 1 << 10, MIB = 1 << 20 };

#define UTF8_MARK "\xEF\xBB\xBF"

/* A whole regular file, or all that comes through a shell's pipe, of at most `limit` bytes. */
GBytes *file_read(const char *path, size_t limit, GError **error);

/* Up to `most` bytes from the start of a regular file; none if it cannot be read. */
GBytes *file_read_start(const char *path, size_t most);

/* Whether this is a shell's pipe, as in `<(git show main:baseline.json)`. It reads only once. */
bool file_is_pipe(const char *path);

/* A text file as valid UTF-8 with no byte-order mark and with LF line ends. Free with g_free(). */
char *text_read(const char *path, size_t limit, GError **error);

/* The same for bytes already read, whose reference it takes. `name` is for messages. */
char *text_decode(GBytes *bytes, const char *name, GError **error);

/* The same, but seldom a copy: it has no zero at the end, and may keep CR LF. NULL if binary. */
GBytes *text_view(GBytes *bytes);

/* Cuts the next line out of the text at *rest, without its outer blanks. NULL at the end. */
char *text_next_line(char **rest);

/* Parses all of `text` as digits of a base up to 16, with no sign or prefix. */
bool text_to_digits(const char *text, unsigned base, uint64_t *value);

/* Parses all of `text` as `123`, `$7B` or `0x7B`. */
bool text_to_number(const char *text, uint64_t *value);

#endif
