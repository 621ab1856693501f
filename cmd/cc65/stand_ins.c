/* The tools choke on a byte-order mark or a lone CR, and they find included files themselves. So a
 * source that has such a file among its includes is built in a look-alike of the user's folders,
 * which holds mended copies, and links to the files that need no mending. */
#include "cmd/cc65/toolchain.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char *path;   /* as the tool will spell it */
    char *mended; /* NULL if the file will do as it is */
} Part;

typedef struct {
    const Unit *unit;
    char *here;         /* the look-alike of the working folder */
    GRegex *directive;  /* its groups: `incbin` or nothing, and the file's name */
    GPtrArray *folders; /* where the tool may look for an included file */
    GHashTable *parts;  /* by the canonical path of the stand-in */
    bool needs_mending;
} Survey;

static void part_free(void *pointer) {
    Part *part = pointer;
    g_free(part->path);
    g_free(part->mended);
    g_free(part);
}

/* Blanks out a byte-order mark, and turns a lone CR into LF. That keeps the size, by which a debug
 * file recognises its sources. False if there was neither. */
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

static char *read_source(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, SOURCE_LIMIT, error);
    if (!bytes)
        return NULL;
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size == 0 || !memchr(data, '\0', size))
        return g_strndup(size ? data : "", size);
    fail(error, "%s: is not plain text; save it as UTF-8", path);
    return NULL;
}

/* Whether the path never climbs above its first folder. */
static bool stays_inside(const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    int depth = 0;
    for (char **step = steps; *step && depth >= 0; step++)
        depth += strcmp(*step, "..") == 0 ? -1 : **step && strcmp(*step, ".") != 0;
    return depth >= 0;
}

char *stand_in_path(const Unit *unit, const char *path) {
    return g_path_is_absolute(path) ? g_strconcat(unit->folder, "/" STAND_IN_ROOT, path, NULL)
                                    : g_strdup(path);
}

/* NULL if it is known already, or can have no stand-in. */
static Part *add_part(Survey *survey, const char *path) {
    g_autofree char *whole = whole_path(path);
    g_autofree char *stand_in = stand_in_path(survey->unit, path);
    g_autofree char *key = g_canonicalize_filename(stand_in, survey->here);
    if (!stays_inside(whole) || g_hash_table_contains(survey->parts, key))
        return NULL;
    Part *part = g_new0(Part, 1);
    part->path = g_strdup(path);
    g_hash_table_insert(survey->parts, g_steal_pointer(&key), part);
    return part;
}

static void survey_text(Survey *survey, Part *part, char *text);

/* Takes every file that could be meant, since one too many does no harm. */
static void survey_include(Survey *survey, const char *name, bool is_binary) {
    for (unsigned i = 0; i < survey->folders->len && !g_path_is_absolute(name); i++) {
        g_autofree char *path = g_build_filename(survey->folders->pdata[i], name, NULL);
        Part *part = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? add_part(survey, path) : NULL;
        g_autofree char *text = part && !is_binary ? read_source(path, NULL) : NULL;
        if (text)
            survey_text(survey, part, text);
    }
}

static void survey_text(Survey *survey, Part *part, char *text) {
    if (mend(text)) {
        part->mended = g_strdup(text);
        survey->needs_mending = true;
    }
    unsigned count = survey->folders->len;
    g_ptr_array_add(survey->folders, g_path_get_dirname(part->path));
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(survey->directive, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *binary = g_match_info_fetch(match, 1),
                        *name = g_match_info_fetch(match, 2);
        survey_include(survey, name, binary[0] != '\0');
    }
    g_ptr_array_set_size(survey->folders, (int)count);
}

static bool make_stand_in(const Survey *survey, const Part *part, GError **error) {
    g_autofree char *real = whole_path(part->path);
    g_autofree char *path = g_path_is_absolute(part->path)
                                ? stand_in_path(survey->unit, part->path)
                                : g_build_filename(survey->here, part->path, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) != 0 || (!part->mended && symlink(real, path) != 0))
        return fail(error, "%s: %s", path, g_strerror(errno));
    return !part->mended ||
           g_file_set_contents_full(path, part->mended, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool make_stand_ins(const Survey *survey, GError **error) {
    if (g_mkdir_with_parents(survey->here, 0700) != 0)
        return fail(error, "%s: %s", survey->here, g_strerror(errno));
    GHashTableIter parts;
    g_hash_table_iter_init(&parts, survey->parts);
    for (void *part = NULL; g_hash_table_iter_next(&parts, NULL, &part);)
        if (!make_stand_in(survey, part, error))
            return false;
    return true;
}

bool stand_ins_prepare(const Toolchain *toolchain, Unit *unit) {
    g_autofree char *text = read_source(unit->path, &unit->error);
    if (!text)
        return false;
    g_autofree char *current = g_get_current_dir();
    g_autofree char *here = g_build_filename(unit->folder, "here", current, NULL);
    g_autoptr(GRegex) directive =
        g_regex_new("[.#][ \\t]*(?:include|(incbin))[ \\t]*[\"<]([^\">\\n]+)",
                    G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *folder = option_list(toolchain->options, OPTION_INCLUDE_DIR); *folder;
         folder++)
        g_ptr_array_add(folders, g_strdup(*folder));
    g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, part_free);
    Survey survey = {unit, here, directive, folders, parts, false};
    Part *source = add_part(&survey, unit->path);
    if (source)
        survey_text(&survey, source, text);
    if (!survey.needs_mending)
        return true;
    unit->look_alike = g_strdup(here);
    return make_stand_ins(&survey, &unit->error);
}
