/* Writes an output file so that it appears whole or not at all. */
#include "cmd/output.h"

#include "cmd/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct Output {
    FILE *stream;
    char *name;      /* for messages */
    char *target;    /* with links followed */
    char *temporary; /* NULL when writing directly */
};

void output_hold_standard_streams(void) {
    int file = 0;
    while ((file = open("/", O_PATH)) >= 0 && file <= STDERR_FILENO)
        continue;
    if (file >= 0)
        close(file);
}

static bool cannot_write(const char *name, GError **error) {
    return fail(error, "cannot write %s: %s", name, g_strerror(errno));
}

/* The file that a path stands for, whether or not it exists yet. */
static char *follow_links(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    char *whole = realpath(path, NULL);
    g_autofree char *real_folder = whole ? NULL : realpath(folder, NULL);
    return whole ? whole : g_build_filename(real_folder ? real_folder : folder, name, NULL);
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* /dev/stdout may lead to a regular file, which must not be replaced under the shell. */
static FILE *standard_stream(const struct stat *status) {
    struct stat out, err;
    if (fstat(STDOUT_FILENO, &out) == 0 && is_same_file(status, &out))
        return stdout;
    return fstat(STDERR_FILENO, &err) == 0 && is_same_file(status, &err) ? stderr : NULL;
}

static FILE *open_beside(Output *output, const struct stat *old) {
    if (old && access(output->name, W_OK) != 0)
        return NULL;
    output->target = follow_links(output->name);
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *temporary = g_build_filename(folder, ".qprof-XXXXXX", NULL);
    int file = cleanup_make_file(temporary);
    if (file < 0)
        return NULL;
    output->temporary = g_steal_pointer(&temporary);
    if (old)
        fchmod(file, old->st_mode & ACCESSPERMS);
    return fdopen(file, "wb");
}

static FILE *open_path(Output *output) {
    struct stat status;
    if (stat(output->name, &status) != 0)
        return errno == ENOENT && !g_str_has_suffix(output->name, "/") ? open_beside(output, NULL)
                                                                       : NULL;
    FILE *standard = standard_stream(&status);
    if (standard)
        return standard;
    return S_ISREG(status.st_mode) ? open_beside(output, &status) : fopen(output->name, "wbe");
}

Output *output_open(const char *path, GError **error) {
    g_autoptr(Output) output = g_new0(Output, 1);
    output->name = g_strdup(path ? path : "standard output");
    output->stream = path ? open_path(output) : stdout;
    if (!output->stream) {
        cannot_write(output->name, error);
        return NULL;
    }
    return g_steal_pointer(&output);
}

FILE *output_stream(Output *output) { return output->stream; }

bool output_flush(Output *output, GError **error) {
    return (fflush(output->stream) == 0 && !ferror(output->stream)) ||
           cannot_write(output->name, error);
}

bool output_commit(Output *output, GError **error) {
    if (!output_flush(output, error))
        return false;
    if (!output->temporary)
        return true;
    return (fsync(fileno(output->stream)) == 0 && rename(output->temporary, output->target) == 0) ||
           cannot_write(output->name, error);
}

void output_free(Output *output) {
    if (!output)
        return;
    if (output->stream && output->stream != stdout && output->stream != stderr)
        fclose(output->stream);
    if (output->temporary)
        cleanup_remove(output->temporary);
    g_free(output->temporary);
    g_free(output->target);
    g_free(output->name);
    g_free(output);
}

void output_put(Output *output, GBytes *bytes) {
    size_t size = 0;
    const void *data = g_bytes_get_data(bytes, &size);
    if (size > 0)
        fwrite(data, 1, size, output->stream);
}

static bool would_replace(const char *output, const char *other) {
    struct stat a, b;
    if (stat(output, &a) == 0)
        return S_ISREG(a.st_mode) && stat(other, &b) == 0 && is_same_file(&a, &b);
    g_autofree char *first = follow_links(output), *second = follow_links(other);
    return strcmp(first, second) == 0;
}

bool output_check_paths(const GPtrArray *outputs, const GPtrArray *inputs, GError **error) {
    for (unsigned i = 0; i < outputs->len; i++) {
        const char *output = outputs->pdata[i];
        for (unsigned j = 0; j < inputs->len; j++)
            if (would_replace(output, inputs->pdata[j]))
                return fail(error, "writing %s would replace the input %s; choose another name",
                            output, (const char *)inputs->pdata[j]);
        for (unsigned j = 0; j < i; j++)
            if (would_replace(output, outputs->pdata[j]))
                return fail(error, "%s is named as an output twice", output);
    }
    return true;
}

static void free_output(void *output) { output_free(output); }

bool output_write_together(const GPtrArray *paths, GBytes *const *contents, GError **error) {
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func(free_output);
    for (unsigned file = 0; file < paths->len; file++) {
        Output *output = output_open(paths->pdata[file], error);
        if (!output)
            return false;
        g_ptr_array_add(outputs, output);
        output_put(output, contents[file]);
        if (!output_flush(output, error))
            return false;
    }
    for (unsigned file = outputs->len; file-- > 0;)
        if (!output_commit(outputs->pdata[file], error))
            return false;
    return true;
}
