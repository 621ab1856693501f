/* Reads users' files, and decodes those that are text. */
#include "sim/image/text.h"

#include <errno.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>

static bool check_size(uint64_t size, const char *path, size_t limit, GError **error) {
    if (size <= limit)
        return true;
    bool in_mib = limit % MIB == 0;
    return fail(error, "%s: is too large: the limit for this kind of file is %g %s", path,
                (double)limit / (in_mib ? MIB : KIB), in_mib ? "MiB" : "KiB");
}

/* A named pipe might never get a writer, and a device might never end. */
static bool check_file(const struct stat *status, const char *path, size_t limit, GError **error) {
    if (S_ISDIR(status->st_mode))
        return fail(error, "%s: is a folder, not a file", path);
    if (!S_ISREG(status->st_mode) && strcmp(path, "/dev/null") != 0)
        return fail(error, "%s: is a device, named pipe or socket; save its contents to a file",
                    path);
    return check_size((uint64_t)status->st_size, path, limit, error);
}

bool file_is_pipe(const char *path) {
    struct statfs system;
    return statfs(path, &system) == 0 && system.f_type == PIPEFS_MAGIC;
}

GBytes *file_read_start(const char *path, size_t most) {
    char *data = g_malloc(most);
    FILE *file = fopen(path, "rbe");
    size_t size = file ? fread(data, 1, most, file) : 0;
    g_clear_pointer(&file, fclose);
    return g_bytes_new_take(g_realloc(data, MAX(size, 1U)), size);
}

static GBytes *read_pipe(const char *path, size_t limit, GError **error) {
    g_autoptr(GBytes) bytes = file_read_start(path, limit + 1);
    if (g_bytes_get_size(bytes) == 0) {
        fail(error, "%s: the pipe is empty, or has been read already; use a file", path);
        return NULL;
    }
    return check_size(g_bytes_get_size(bytes), path, limit, error) ? g_steal_pointer(&bytes) : NULL;
}

/* Never a mapping, which ends the process with SIGBUS if a linker cuts the file short meanwhile. */
static GBytes *copy_contents(const char *path, GError **error) {
    char *data = NULL;
    size_t size = 0;
    return g_file_get_contents(path, &data, &size, error) ? g_bytes_new_take(data, size) : NULL;
}

GBytes *file_read(const char *path, size_t limit, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        fail(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    if (file_is_pipe(path))
        return read_pipe(path, limit, error);
    if (!check_file(&status, path, limit, error))
        return NULL;
    /* Files under /proc claim no size and may never end. */
    return status.st_size == 0 ? g_bytes_new_static("", 0) : copy_contents(path, error);
}

static void unify_line_ends(char *text) {
    char *to = strchr(text, '\r');
    if (!to)
        return;
    for (const char *from = to; *from;) {
        from += from[1] == '\n' ? 2 : 1;
        *to++ = '\n';
        size_t length = (size_t)(strchrnul(from, '\r') - from);
        memmove(to, from, length);
        to += length;
        from += length;
    }
    *to = '\0';
}

static bool starts_with(const char *data, size_t size, const char *mark) {
    return size >= strlen(mark) && memcmp(data, mark, strlen(mark)) == 0;
}

/* GLib checks a byte at a time, which for a debug file takes as long as parsing it. */
static bool is_ascii(const char *data, size_t size) {
    enum { BLOCK = 256 }; /* of a fixed size, so that the compiler uses vectors */
    uint8_t all = 0;
    size_t at = 0;
    for (; at + BLOCK <= size; at += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            all |= (uint8_t)data[at + i];
    for (; at < size; at++)
        all |= (uint8_t)data[at];
    return all < 0x80;
}

/* Changes `text`, which ends in an extra zero, to UTF-8 with no mark. NULL if it is binary. */
static char *to_utf8(char *text, size_t size) {
    g_autofree char *data = text;
    if (starts_with(data, size, "\xFF\xFE") || starts_with(data, size, "\xFE\xFF")) {
        data = g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
        g_free(text);
    }
    if (!data || memchr(data, '\0', size))
        return NULL;
    if (is_ascii(data, size))
        return g_steal_pointer(&data);
    return g_utf8_make_valid(data + (g_str_has_prefix(data, UTF8_MARK) ? strlen(UTF8_MARK) : 0),
                             -1);
}

char *text_decode(GBytes *bytes, const char *name, GError **error) {
    size_t size = 0;
    char *data = g_bytes_unref_to_data(bytes, &size);
    data = g_realloc(data, size + 1);
    data[size] = '\0';
    char *text = to_utf8(data, size);
    if (text)
        unify_line_ends(text);
    else
        fail(error, "%s: is not a text file; save it as UTF-8", name);
    return text;
}

static bool has_lone_cr(const char *at, const char *end) {
    for (; (at = memchr(at, '\r', (size_t)(end - at))); at++)
        if (at + 1 == end || at[1] != '\n')
            return true;
    return false;
}

/* In pieces of whole lines, which stay in the cache, and of which few have anything but ASCII. */
static bool is_plain(const char *data, size_t size) {
    enum { PIECE = 16 * KIB };
    for (size_t length = 0; size > 0; data += length, size -= length) {
        const char *last = size > PIECE ? memchr(data + PIECE, '\n', size - PIECE) : NULL;
        length = last ? (size_t)(last + 1 - data) : size;
        if (memchr(data, '\0', length) || has_lone_cr(data, data + length) ||
            !(is_ascii(data, length) || g_utf8_validate_len(data, length, NULL)))
            return false;
    }
    return true;
}

GBytes *text_view(GBytes *bytes) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    size_t mark = starts_with(data, size, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    if (is_plain(data, size))
        return g_bytes_new_from_bytes(bytes, mark, size - mark);
    char *text = text_decode(g_bytes_ref(bytes), "", NULL);
    return text ? g_bytes_new_take(text, strlen(text)) : NULL;
}

char *text_read(const char *path, size_t limit, GError **error) {
    GBytes *bytes = file_read(path, limit, error);
    return bytes ? text_decode(bytes, path, error) : NULL;
}

char *text_next_line(char **rest) {
    char *line = *rest;
    if (!*line)
        return NULL;
    char *end = strchrnul(line, '\n');
    *rest = *end ? end + 1 : end;
    while (end > line && g_ascii_isspace(end[-1]))
        end--;
    *end = '\0';
    while (g_ascii_isspace(*line))
        line++;
    return line;
}

/* GLib's own parsers take any errno for a failure, and their first use in a thread can set one. */
bool text_to_digits(const char *text, unsigned base, uint64_t *value) {
    uint64_t number = 0;
    const char *at = text;
    for (unsigned digit = 0; (digit = (unsigned)g_ascii_xdigit_value(*at)) < base; at++) {
        if (number > (UINT64_MAX - digit) / base)
            return false;
        number = number * base + digit;
    }
    if (at == text || *at)
        return false;
    *value = number;
    return true;
}

bool text_to_number(const char *text, uint64_t *value) {
    size_t prefix = text[0] == '$' ? 1 : g_ascii_strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
    return text_to_digits(text + prefix, prefix ? 16 : 10, value);
}
