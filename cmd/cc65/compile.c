/* From one source file to its object. */
#include "cmd/cc65/toolchain.h"
#include "cmd/home.h"
#include "cmd/paths.h"
#include "sim/image/text.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static bool has_c(const Toolchain *toolchain) {
    for (unsigned i = 0; i < toolchain->units->len; i++)
        if (((const Unit *)toolchain->units->pdata[i])->kind == UNIT_C)
            return true;
    return false;
}

/* ca65 takes only numbers, and cc65 does not know `$10`. */
static bool add_define(const Toolchain *toolchain, GPtrArray *tool, UnitKind kind,
                       const char *define, GError **error) {
    int name = (int)strcspn(define, "=");
    const char *value = define[name] ? define + name + 1 : "1";
    bool negative = value[0] == '-';
    uint64_t number = 0;
    bool is_number = text_to_number(value + negative, &number);
    if (!is_number && !has_c(toolchain))
        return fail(error, "-D %s: the assembler takes only whole numbers%s", define,
                    strchr(value, ',') ? "; qprof sweep takes a list" : "");
    g_autofree char *plain =
        g_strdup_printf("%.*s=%s%" PRIu64, name, define, negative ? "-" : "", number);
    if (is_number || kind == UNIT_C)
        tool_add(tool, "-D", is_number && (kind != UNIT_C || strchr(value, '$')) ? plain : define,
                 NULL);
    return true;
}

static void add_folder(GPtrArray *tool, UnitKind kind, const char *folder) {
    g_autofree char *path = tool_path(folder);
    tool_add(tool, "-I", path, NULL);
    if (kind == UNIT_ASSEMBLY)
        tool_add(tool, "--bin-include-dir", path, NULL);
}

/* cc65 for UNIT_C, else ca65. */
static GPtrArray *start_tool(const Toolchain *toolchain, const Unit *unit, UnitKind kind) {
    GPtrArray *tool = tool_new(kind == UNIT_C ? "cc65" : "ca65");
    tool_add(tool, "-g", "-t", toolchain->target, NULL);
    if (toolchain->cpu)
        tool_add(tool, "--cpu", toolchain->cpu, NULL);
    g_autofree char *own = g_path_get_dirname(unit->path), *runtime = home_path("runtime/include");
    add_folder(tool, kind, own);
    for (const char *const *folder = option_list(toolchain->options, OPTION_INCLUDE_DIR); *folder;
         folder++)
        add_folder(tool, kind, *folder);
    add_folder(tool, kind, runtime);
    add_folder(tool, kind, toolchain->folder); /* for generated includes */
    return tool;
}

/* The tools find included files themselves, so those cannot be mended. All that they say of a
 * byte-order mark is that line 1 has a bad character. */
static void explain_marks(GString *log) {
    g_autoptr(GRegex) first_line = g_regex_new("^(.+?)(?:\\(1\\)|:1): .*(?:code |0x)EF",
                                               G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(first_line, log->str, 0, &match))
        return;
    g_autofree char *path = g_match_info_fetch(match, 1);
    g_string_printf(log,
                    "%s: starts with a byte-order mark, which cc65's tools do not take in an "
                    "included file; save it as UTF-8 without one\n",
                    path);
}

static bool finish_tool(const Toolchain *toolchain, Unit *unit, GPtrArray *tool, const char *source,
                        const char *output) {
    for (const char *const *define = option_list(toolchain->options, OPTION_DEFINE); *define;
         define++)
        if (!add_define(toolchain, tool, unit->kind, *define, &unit->error))
            return false;
    tool_add(tool, "-o", output, source, NULL);
    if (tool_run(tool, NULL, unit->log, &unit->error))
        return true;
    explain_marks(unit->log);
    return false;
}

static void compile_c(const Toolchain *toolchain, Unit *unit, const char *source) {
    g_autoptr(GPtrArray) compiler = start_tool(toolchain, unit, UNIT_C);
    const Option *option = &OPTIONS[OPTION_OPTIMIZE];
    int choice = option_choice(toolchain->options, OPTION_OPTIMIZE);
    const char *how = choice < 0 ? "basic" : option->choices[choice];
    g_autofree char *flag = g_strconcat("-O", strcmp(how, "basic") == 0 ? "" : how, NULL);
    if (strcmp(how, "none") != 0)
        tool_add(compiler, flag, NULL);
    if (option_given(toolchain->options, OPTION_STATIC_LOCALS))
        tool_add(compiler, "--static-locals", NULL);
    g_autofree char *assembly = path_with_extension(unit->object, ".s");
    if (!finish_tool(toolchain, unit, compiler, source, assembly))
        return;
    g_autoptr(GPtrArray) assembler = start_tool(toolchain, unit, UNIT_ASSEMBLY);
    tool_add(assembler, "-o", unit->object, assembly, NULL);
    tool_run(assembler, NULL, unit->log, &unit->error);
}

/* Blanks out a byte-order mark, and turns a lone CR into LF. False if there was neither. */
static bool mend(char *text) {
    bool changed = g_str_has_prefix(text, UTF8_MARK);
    if (changed)
        memset(text, ' ', strlen(UTF8_MARK));
    for (char *at = strchr(text, '\r'); at; at = strchr(at + 1, '\r')) {
        if (at[1] != '\n') {
            *at = '\n';
            changed = true;
        }
    }
    return changed;
}

/* What the tools would choke on is mended in a copy. The copy has the same size, by which a debug
 * file recognises its sources. */
static char *usable_source(Unit *unit, GBytes *bytes) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *copy = g_strndup(size ? data : "", size);
    if (strlen(copy) < size) {
        fail(&unit->error, "%s: is not plain text; save it as UTF-8", unit->path);
        return NULL;
    }
    if (!mend(copy))
        return g_strdup(unit->path);
    g_autofree char *path = g_build_filename(unit->folder, STAND_IN_NAME, NULL);
    return g_file_set_contents_full(path, copy, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
                                    &unit->error)
               ? g_steal_pointer(&path)
               : NULL;
}

/* The linker runs in another folder. */
static void locate_binary(Unit *unit) {
    bool is_stock = path_is_stock(unit->path);
    if (!is_stock)
        g_bytes_unref(file_read(unit->path, OBJECT_LIMIT, &unit->error));
    g_autofree char *here = g_get_current_dir();
    unit->object = is_stock || g_path_is_absolute(unit->path)
                       ? g_strdup(unit->path)
                       : g_build_filename(here, unit->path, NULL);
}

void compile_unit(const Toolchain *toolchain, Unit *unit) {
    if (unit->kind == UNIT_OBJECT || unit->kind == UNIT_LIBRARY) {
        locate_binary(unit);
        return;
    }
    if (mkdir(unit->folder, 0700) != 0) {
        fail(&unit->error, "%s: %s", unit->folder, g_strerror(errno));
        return;
    }
    g_autoptr(GBytes) bytes = file_read(unit->path, SOURCE_LIMIT, &unit->error);
    g_autofree char *source = bytes ? usable_source(unit, bytes) : NULL;
    if (!source)
        return;
    g_autofree char *name = g_path_get_basename(unit->path),
                    *object = path_with_extension(name, ".o");
    unit->object = g_build_filename(unit->folder, object, NULL);
    if (unit->kind == UNIT_C) {
        compile_c(toolchain, unit, source);
        return;
    }
    g_autoptr(GPtrArray) assembler = start_tool(toolchain, unit, UNIT_ASSEMBLY);
    finish_tool(toolchain, unit, assembler, source, unit->object);
}
