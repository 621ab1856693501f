/* From one source file to its object. */
#include "cmd/cc65/mirror.h"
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
        if (((const BuildUnit *)toolchain->units->pdata[i])->kind == UNIT_C)
            return true;
    return false;
}

/* ca65 takes only numbers, and cc65 does not know `$10`. Both must get the same value, and to C
 * `010` is octal. */
static bool add_define(const Toolchain *toolchain, GPtrArray *tool, UnitKind kind,
                       const char *define, GError **error) {
    int name = (int)strcspn(define, "=");
    const char *value = define[name] ? define + name + 1 : "1";
    bool negative = value[0] == '-';
    uint64_t number = 0;
    const char *digits = value + negative;
    bool is_octal = digits[0] == '0' && g_ascii_isdigit(digits[1]) && has_c(toolchain);
    bool is_number =
        is_octal ? text_to_digits(digits, 8, &number) : text_to_number(digits, &number);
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

/* One try at running a tool on a unit. */
typedef struct {
    const Toolchain *toolchain;
    BuildUnit *unit;
    const char *folder; /* of the mirror in which it runs; NULL for the working folder */
    bool lists_includes;
} ToolRun;

/* The path by which the tool is to reach one of the user's files or folders. */
static char *reach(const ToolRun *attempt, const char *path) {
    bool is_ours = g_str_has_prefix(path, attempt->toolchain->folder);
    return attempt->folder && !is_ours ? mirror_path(path) : g_strdup(path);
}

static void add_users_folder(const ToolRun *attempt, GPtrArray *tool, UnitKind kind,
                             const char *folder) {
    g_autofree char *path = reach(attempt, folder);
    add_folder(tool, kind, path);
}

/* cc65 for UNIT_C, else ca65. */
static GPtrArray *start_tool(const ToolRun *attempt, UnitKind kind) {
    const Toolchain *toolchain = attempt->toolchain;
    GPtrArray *tool = tool_new(kind == UNIT_C ? "cc65" : "ca65");
    tool_add(tool, "-g", "-t", toolchain->target, NULL);
    if (toolchain->cpu)
        tool_add(tool, "--cpu", toolchain->cpu, NULL);
    g_autofree char *own = g_path_get_dirname(attempt->unit->path),
                    *runtime = home_path("runtime/include");
    add_users_folder(attempt, tool, kind, own);
    for (const char *const *folder = option_list(toolchain->options, OPTION_INCLUDE_DIR); *folder;
         folder++)
        add_users_folder(attempt, tool, kind, *folder);
    add_folder(tool, kind, runtime);
    add_folder(tool, kind, toolchain->folder); /* for generated includes */
    return tool;
}

static bool finish_tool(const ToolRun *attempt, GPtrArray *tool, const char *source,
                        const char *output) {
    BuildUnit *unit = attempt->unit;
    for (const char *const *define = option_list(attempt->toolchain->options, OPTION_DEFINE);
         *define; define++)
        if (!add_define(attempt->toolchain, tool, unit->kind, *define, &unit->error))
            return false;
    g_autofree char *path = reach(attempt, source);
    tool_add(tool, "-o", output, path, NULL);
    return tool_run(tool, attempt->folder, unit->log, &unit->error);
}

static bool compile_c(const ToolRun *attempt, const char *source) {
    const Options *options = attempt->toolchain->options;
    BuildUnit *unit = attempt->unit;
    g_autoptr(GPtrArray) compiler = start_tool(attempt, UNIT_C);
    int choice = option_choice(options, OPTION_OPTIMIZE);
    const char *how = choice < 0 ? "basic" : OPTIONS[OPTION_OPTIMIZE].choices[choice];
    g_autofree char *flag = g_strconcat("-O", strcmp(how, "basic") == 0 ? "" : how, NULL);
    if (strcmp(how, "none") != 0)
        tool_add(compiler, flag, NULL);
    if (option_given(options, OPTION_STATIC_LOCALS))
        tool_add(compiler, "--static-locals", NULL);
    if (attempt->toolchain->has_wide_ids)
        tool_add(compiler, "-DQP_WIDE_IDS", NULL);
    if (attempt->lists_includes)
        tool_add(compiler, "-v", NULL);
    g_autofree char *assembly = path_with_extension(unit->object, ".s");
    if (!finish_tool(attempt, compiler, source, assembly))
        return false;
    g_autoptr(GPtrArray) assembler = start_tool(attempt, UNIT_ASSEMBLY);
    tool_add(assembler, "-o", unit->object, assembly, NULL);
    return tool_run(assembler, attempt->folder, unit->log, &unit->error);
}

static bool translate(const ToolRun *attempt, const char *source) {
    g_clear_error(&attempt->unit->error);
    g_string_truncate(attempt->unit->log, 0);
    if (attempt->unit->kind == UNIT_C)
        return compile_c(attempt, source);
    g_autoptr(GPtrArray) assembler = start_tool(attempt, UNIT_ASSEMBLY);
    return finish_tool(attempt, assembler, source, attempt->unit->object);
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

/* NULL if there is a zero byte in it. */
static char *plain_text(GBytes *bytes) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return size && memchr(data, '\0', size) ? NULL : g_strndup(size ? data : "", size);
}

/* What the tools would choke on is mended in a copy. The copy has the same size, by which a debug
 * file recognises its sources. */
static char *usable_source(BuildUnit *unit, GBytes *bytes) {
    g_autofree char *copy = plain_text(bytes);
    if (!copy) {
        fail(&unit->error, "%s: is not plain text; save it as UTF-8", unit->path);
        return NULL;
    }
    if (!mend(copy))
        return g_strdup(unit->path);
    g_autofree char *path = g_build_filename(unit->folder, STAND_IN_NAME, NULL);
    return g_file_set_contents_full(path, copy, -1, G_FILE_SET_CONTENTS_NONE, 0600, &unit->error)
               ? g_steal_pointer(&path)
               : NULL;
}

/* Mends, in the mirror, the files with a byte-order mark among those that the log names. ca65 names
 * them in its errors. cc65 may blame the next file, and so is asked which ones it opened. Returns
 * whether any was new. Those that cannot be mended are explained in `advice`. */
static bool mend_includes(const GString *log, Mirror *mirror, GString *advice) {
    g_autoptr(GRegex) names =
        g_regex_new("^(?|Opened include file [`'](.+)'$|(.+?)(?:\\(\\d+\\)|:\\d+): )",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned before = mirror_size(mirror);
    for (g_regex_match(names, log->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch(match, 1);
        g_autoptr(GBytes) bytes = file_read(path, SOURCE_LIMIT, NULL);
        g_autofree char *text = bytes ? plain_text(bytes) : NULL;
        if (text && g_str_has_prefix(text, UTF8_MARK) && mend(text) &&
            !mirror_replace(mirror, path, text))
            g_string_printf(advice,
                            "%s: starts with a byte-order mark, which cc65's tools do not take; "
                            "include it by a relative path, or save it as UTF-8 without one\n",
                            path);
    }
    return mirror_size(mirror) > before;
}

/* Tries again, with more files mended each time, for as long as the tool stumbles over a byte-order
 * mark. */
static void translate_mending_includes(const Toolchain *toolchain, BuildUnit *unit,
                                       const char *source) {
    g_autofree char *root = g_build_filename(unit->folder, "mirror", NULL);
    g_autoptr(Mirror) mirror = mirror_new(root);
    g_autoptr(GString) advice = g_string_new(NULL);
    ToolRun attempt = {toolchain, unit, NULL, false};
    while (!translate(&attempt, source) &&
           g_regex_match_simple("(?:code |0x)EF", unit->log->str, G_REGEX_RAW, 0)) {
        g_autofree char *complaint = g_strdup(unit->log->str);
        translate(&(ToolRun){toolchain, unit, attempt.folder ? attempt.folder : ".", true}, source);
        if (!mend_includes(unit->log, mirror, advice) || advice->len) {
            g_string_assign(unit->log, advice->len ? advice->str : complaint);
            return;
        }
        attempt.folder = mirror_working_folder(mirror);
    }
}

/* The linker runs in another folder. */
static void locate_binary(BuildUnit *unit) {
    bool is_stock = path_is_stock(unit->path);
    if (!is_stock)
        g_bytes_unref(file_read(unit->path, OBJECT_LIMIT, &unit->error));
    unit->object = is_stock ? g_strdup(unit->path) : path_absolute(unit->path);
}

void compile_unit(const Toolchain *toolchain, BuildUnit *unit) {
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
    translate_mending_includes(toolchain, unit, source);
}
