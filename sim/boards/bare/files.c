/* Opens, reads and writes the host's files for a sim65 program. */
#include "sim/boards/bare/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CLOSED = -1, CONSOLE_IN = -2, CONSOLE_OUT = -3 };

bool files_init(Files *files, const MachineSetup *setup, GError **error) {
    *files = (Files){setup, CLOSED, {CONSOLE_IN, CONSOLE_OUT, CONSOLE_OUT}};
    for (unsigned file = STDERR_FILENO + 1; file < FILES_MAX; file++)
        files->host[file] = CLOSED;
    if (!setup->host_dir)
        return true;
    files->folder = open(setup->host_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return files->folder >= 0 ||
           fail(error, "%s: cannot open this folder: %s", setup->host_dir, g_strerror(errno));
}

void files_deinit(Files *files) {
    for (unsigned file = 0; file < FILES_MAX; file++)
        files_close(files, file);
    if (files->folder >= 0)
        close(files->folder);
}

static int host_file(const Files *files, unsigned file) {
    return file < FILES_MAX ? files->host[file] : CLOSED;
}

/* Opens the folder that holds `name`, and points `name` at its last part. */
static int open_parent(const Files *files, const char **name) {
    int folder = files->folder < 0 ? -1 : fcntl(files->folder, F_DUPFD_CLOEXEC, 0);
    for (const char *slash; folder >= 0 && (slash = strchr(*name, '/')); *name = slash + 1) {
        g_autofree char *part = g_strndup(*name, (size_t)(slash - *name));
        int inner = g_str_equal(part, "..")
                        ? -1
                        : openat(folder, part, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        close(folder);
        folder = inner;
    }
    return folder;
}

static int host_flags(unsigned flags) {
    static const int access[] = {O_RDONLY, O_RDONLY, O_WRONLY, O_RDWR};
    return access[flags & 3] | (flags & 0x10 ? O_CREAT : 0) | (flags & 0x20 ? O_TRUNC : 0) |
           (flags & 0x40 ? O_APPEND : 0) | (flags & 0x80 ? O_EXCL : 0);
}

int files_open(Files *files, const char *name, unsigned flags, unsigned mode) {
    int file = 0;
    while (file < FILES_MAX && files->host[file] != CLOSED)
        file++;
    int folder = file < FILES_MAX ? open_parent(files, &name) : -1;
    if (folder < 0)
        return -1;
    int host = openat(folder, name, host_flags(flags) | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
                      (mode & 1 ? S_IRUSR : 0) | (mode & 2 ? S_IWUSR : 0));
    close(folder);
    if (host < 0)
        return -1;
    struct stat status;
    if (fstat(host, &status) || !S_ISREG(status.st_mode)) {
        close(host);
        return -1;
    }
    files->host[file] = host;
    return file;
}

int files_remove(Files *files, const char *name) {
    int folder = open_parent(files, &name);
    if (folder < 0)
        return -1;
    int result = unlinkat(folder, name, 0);
    close(folder);
    return result;
}

int files_close(Files *files, unsigned file) {
    int host = host_file(files, file);
    if (host == CLOSED)
        return -1;
    files->host[file] = CLOSED;
    return host < 0 ? 0 : close(host);
}

int64_t files_seek(Files *files, unsigned file, int32_t offset, unsigned whence) {
    static const int origins[] = {SEEK_CUR, SEEK_END, SEEK_SET};
    int host = host_file(files, file);
    return host < 0 || whence >= G_N_ELEMENTS(origins) ? -1 : lseek(host, offset, origins[whence]);
}

int files_read(Files *files, unsigned file, uint8_t *buffer, size_t size) {
    int host = host_file(files, file);
    if (host == CONSOLE_IN)
        return 0;
    return host < 0 ? -1 : (int)read(host, buffer, size);
}

int files_write(Files *files, unsigned file, const uint8_t *buffer, size_t size) {
    int host = host_file(files, file);
    if (host != CONSOLE_OUT)
        return host < 0 ? -1 : (int)write(host, buffer, size);
    if (files->setup->print && size)
        files->setup->print(files->setup->print_context, (const char *)buffer, size);
    return (int)size;
}
