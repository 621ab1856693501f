/* Runs the cc65 tools for the steps of a build. */
#include "cmd/cc65/toolchain.h"

#include "cmd/cleanup.h"
#include "cmd/paths.h"
#include "sim/image/text.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_LOG = 64 * KIB };

UnitKind unit_kind(const char *path) {
    static const struct {
        const char *extension;
        UnitKind kind;
    } kinds[] = {{".s", UNIT_ASSEMBLY}, {".asm", UNIT_ASSEMBLY}, {".a65", UNIT_ASSEMBLY},
                 {".c", UNIT_C},        {".o", UNIT_OBJECT},     {".obj", UNIT_OBJECT},
                 {".a", UNIT_LIBRARY},  {".lib", UNIT_LIBRARY}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (path_has_extension(path, kinds[i].extension))
            return kinds[i].kind;
    return UNIT_UNKNOWN;
}

BuildUnit *toolchain_add(Toolchain *toolchain, const char *path) {
    BuildUnit *unit = g_new0(BuildUnit, 1);
    unit->kind = unit_kind(path);
    unit->path = tool_path(path);
    unit->folder = g_strdup_printf("%s/%u", toolchain->folder, toolchain->units->len);
    unit->log = g_string_new(NULL);
    g_ptr_array_add(toolchain->units, unit);
    return unit;
}

char *tool_path(const char *path) {
    return g_strconcat(path[0] == '-' || path[0] == '@' ? "./" : "", path, NULL);
}

GPtrArray *tool_new(const char *name) {
    GPtrArray *tool = g_ptr_array_new_with_free_func(g_free);
    tool_add(tool, name, NULL);
    return tool;
}

void tool_add(GPtrArray *tool, const char *first, ...) {
    va_list rest;
    va_start(rest, first);
    for (const char *word = first; word; word = va_arg(rest, const char *))
        g_ptr_array_add(tool, g_strdup(word));
    va_end(rest);
}

static void collect_log(int file, GString *log) {
    g_autofree char *text = g_malloc(LONGEST_LOG);
    ssize_t size = pread(file, text, LONGEST_LOG, 0);
    g_string_append_len(log, text, MAX(size, 0));
}

/* For a tool that runs in another folder: the search paths, made absolute. An empty part of PATH
 * means the working folder, and an empty value of one of cc65's variables means none. */
static char **anchor_environment(void) {
    static const char *const names[] = {"PATH", "CC65_HOME", "LD65_CFG", "LD65_LIB", "LD65_OBJ"};
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *value = g_getenv(names[i]);
        if (!value || !value[0])
            continue;
        g_auto(GStrv) parts = g_strsplit(value, ":", strcmp(names[i], "PATH") == 0 ? -1 : 1);
        for (char **part = parts; *part; part++) {
            g_autofree char *given = *part;
            *part = path_absolute(given);
        }
        g_autofree char *anchored = g_strjoinv(":", parts);
        environment = g_environ_setenv(environment, names[i], anchored, true);
    }
    return environment;
}

bool tool_run(GPtrArray *tool, const char *folder, GString *log, GError **error) {
    const char *name = tool->pdata[0];
    g_ptr_array_add(tool, NULL);
    g_auto(GStrv) environment = folder ? anchor_environment() : g_get_environ();
    int file = memfd_create("log", MFD_CLOEXEC);
    int status = file < 0 ? -1 : cleanup_run_child((char **)tool->pdata, environment, folder, file);
    int cause = errno;
    if (file >= 0) {
        collect_log(file, log);
        close(file);
    }
    if (status < 0 && cause == ENOENT)
        return fail(error,
                    "%s is not on PATH. Building from source needs cc65 (on Debian: "
                    "apt install cc65); a finished cart does not",
                    name);
    if (status < 0)
        return fail(error, "cannot run %s: %s", name, g_strerror(cause));
    if (WIFSIGNALED(status))
        return fail(error, "%s ended abnormally: %s", name, g_strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == 0 || fail(error, "%s failed", name);
}
