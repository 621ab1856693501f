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
    if (status.st_size == 0)
        return g_bytes_new_static("", 0);
    char *data = NULL;
    size_t size = 0;
    return g_file_get_contents(path, &data, &size, error) ? g_bytes_new_take(data, size) : NULL;
}

static void unify_line_ends(char *text) {
    char *to = strchr(text, '\r');
    if (!to)
        return;
    for (const char *from = to; *from; from++)
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    *to = '\0';
}

static bool starts_with(const char *data, size_t size, const char *mark) {
    return size >= strlen(mark) && memcmp(data, mark, strlen(mark)) == 0;
}

/* GLib checks a byte at a time, which for a debug file takes as long as parsing it. */
static bool is_ascii(const char *data, size_t size) {
    uint64_t all = 0, word = 0;
    size_t whole = size - size % sizeof word;
    for (size_t at = 0; at < whole; at += sizeof word) {
        memcpy(&word, data + at, sizeof word);
        all |= word;
    }
    memcpy(&word, data + whole, size - whole);
    return !((all | word) & 0x8080808080808080);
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

bool text_to_number(const char *text, uint64_t *value) {
    size_t prefix = text[0] == '$' ? 1 : g_ascii_strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(text + prefix, prefix ? 16 : 10, 0, G_MAXUINT64, &number, NULL))
        return false;
    *value = number;
    return true;
}
