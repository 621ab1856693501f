/* From objects to a program with its symbol files. */
#include "cmd/cc65/toolchain.h"
#include "cmd/home.h"
#include "cmd/paths.h"
#include "sim/symbols/symbols.h"

#include <string.h>

enum { CONFIG_LIMIT = MIB };

/* An object file's strings are each preceded by their length. */
static bool objects_mention(const Toolchain *toolchain, const char *name) {
    g_autofree char *entry = g_strdup_printf("%c%s", (char)strlen(name), name);
    for (unsigned i = 0; i < toolchain->units->len; i++) {
        const BuildUnit *unit = toolchain->units->pdata[i];
        g_autoptr(GBytes) bytes =
            unit->kind == UNIT_LIBRARY ? NULL : file_read(unit->object, OBJECT_LIMIT, NULL);
        size_t size = 0;
        const void *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
        if (data && memmem(data, size, entry, strlen(entry)))
            return true;
    }
    return false;
}

/* The linker runs in the temporary folder, and only a name with a slash could lead out of it. */
static void confine_outputs(char *config) {
    bool in_string = false, in_comment = false;
    for (char *at = config; *at; at++) {
        if (*at == '\n')
            in_string = in_comment = false;
        in_comment |= *at == '#' && !in_string;
        in_string ^= *at == '"' && !in_comment;
        if (in_string && (*at == '/' || *at == '\\'))
            *at = '_';
    }
}

static bool add_config(const Toolchain *toolchain, GPtrArray *linker, const char *path, char **text,
                       GError **error) {
    g_autofree char *name = g_path_get_basename(path), *safe = tool_path(name);
    tool_add(linker, "-C", safe, NULL);
    if (path_is_stock(path))
        return true;
    g_autofree char *copy = g_build_filename(toolchain->folder, name, NULL);
    *text = text_read(path, CONFIG_LIMIT, error);
    if (!*text)
        return false;
    confine_outputs(*text);
    return g_file_set_contents_full(copy, *text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool add_layout(const Toolchain *toolchain, GPtrArray *linker, char **config,
                       GError **error) {
    const char *load = option_text(toolchain->options, OPTION_LOAD);
    g_autoptr(Symbols) none = symbols_new();
    Place start = {0};
    if (load && !symbols_resolve(none, load, &start, error))
        return false;
    g_autofree char *address = g_strdup_printf("%u", start.address);
    if (load)
        tool_add(linker, "-S", address, NULL);
    const char *path = option_text(toolchain->options, OPTION_CONFIG);
    if (path)
        return add_config(toolchain, linker, path, config, error);
    tool_add(linker, "-t", toolchain->target, NULL);
    return true;
}

/* What the compiler brings to a C program and assembly sources lack: the start-up code that calls
 * `_main`, and the segments without which cc65 2.19 cannot link a cart. */
static bool add_glue(Toolchain *toolchain, const char *config, GError **error) {
    bool has_start = objects_mention(toolchain, "STARTUP");
    bool has_main = objects_mention(toolchain, "_main");
    bool is_cart = strcmp(toolchain->target, "lynx") == 0;
    bool is_raw = strcmp(toolchain->target, "none") == 0;
    g_autoptr(GString) glue = g_string_new(NULL);
    if (!has_start && !is_raw && (has_main || !config))
        g_string_append(glue, ".forceimport __STARTUP__\n");
    const char *const segments[] = {"LOWCODE", "ONCE"};
    for (size_t i = 0; i < G_N_ELEMENTS(segments) && is_cart; i++)
        if (!config || strstr(config, segments[i]))
            g_string_append_printf(glue, ".segment \"%s\"\n", segments[i]);
    if (glue->len == 0)
        return true;
    g_autofree char *path = g_build_filename(toolchain->folder, "glue.s", NULL);
    if (!g_file_set_contents_full(path, glue->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return false;
    BuildUnit *unit = toolchain_add(toolchain, path);
    compile_unit(toolchain, unit);
    g_string_append(toolchain->log, unit->log->str);
    return !unit->error || fail(error, "%s", unit->error->message);
}

static void add_units(const Toolchain *toolchain, GPtrArray *linker, bool libraries) {
    for (unsigned i = 0; i < toolchain->units->len; i++) {
        const BuildUnit *unit = toolchain->units->pdata[i];
        if ((unit->kind == UNIT_LIBRARY) == libraries)
            tool_add(linker, unit->object, NULL);
    }
}

bool link_units(Toolchain *toolchain, GError **error) {
    g_autoptr(GPtrArray) linker = tool_new("ld65");
    g_autofree char *config = NULL;
    if (!add_layout(toolchain, linker, &config, error) || !add_glue(toolchain, config, error))
        return false;
    tool_add(linker, "-o", LINKED_NAME, "--dbgfile", LINKED_NAME ".dbg", "-Ln", LINKED_NAME ".lbl",
             "-m", LINKED_NAME ".map", NULL);
    add_units(toolchain, linker, false);
    add_units(toolchain, linker, true);
    g_autofree char *runtime = home_library(toolchain->marks_in_cart),
                    *stock = g_strconcat(toolchain->target, ".lib", NULL);
    tool_add(linker, runtime, stock, NULL);
    if (tool_run(linker, toolchain->folder, toolchain->log, error))
        return true;
    if (g_regex_match_simple("Unresolved external ._main'", toolchain->log->str, G_REGEX_RAW, 0))
        g_string_append(toolchain->log,
                        "A program starts at main(), or in assembly at an exported _main. For "
                        "code that needs no start-up, give --load ADDR.\n");
    return false;
}
