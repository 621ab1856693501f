/* The source files that a debug file names. Most runs never open them, so few are looked for. */
#include "sim/symbols/symbol_table.h"

#include "sim/nearest.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void symbols_add_source_folder(Symbols *symbols, const char *folder) {
    g_ptr_array_add(symbols->folders, g_strdup(folder));
}

void symbols_set_source_root(Symbols *symbols, const char *folder) {
    g_free(symbols->source_root);
    symbols->source_root = g_canonicalize_filename(folder, NULL);
}

/* Makefiles often leave their output one or two folders below where they ran, or beside it. */
void symbols_look_near(Symbols *symbols, const char *debug_path) {
    g_autofree char *folder = g_path_get_dirname(debug_path);
    if (g_ptr_array_find_with_equal_func(symbols->neighbourhoods, folder, g_str_equal, NULL))
        return;
    const char *const near[] = {NULL, "..", "../.."};
    for (size_t i = 0; i < G_N_ELEMENTS(near); i++)
        g_ptr_array_add(symbols->folders, g_build_filename(folder, near[i], NULL));
    symbols_add_source_folder(symbols, ".");
    g_ptr_array_add(symbols->neighbourhoods, g_strdup(folder));
    g_ptr_array_add(symbols->neighbourhoods, g_build_filename(folder, "..", NULL));
}

static bool has_sample(const char *path, const SourceFile *file) {
    enum { LARGEST_SOURCE = 16 * MIB };
    g_autofree char *text = text_read(path, LARGEST_SOURCE, NULL);
    char *rest = text;
    const char *line = text;
    for (uint32_t i = 0; line && i < file->sample_line; i++)
        line = text_next_line(&rest);
    return line && g_str_has_prefix(line, file->sample);
}

/* A file of another size is not the one that was built, whatever its name. */
static char *try_path(const char *folder, const char *name, const SourceFile *file,
                      struct stat *status) {
    g_autofree char *path =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    bool fits = stat(path, status) == 0 && S_ISREG(status->st_mode) &&
                (file->sample ? has_sample(path, file) : status->st_size == file->size);
    return fits ? g_steal_pointer(&path) : NULL;
}

static bool have_same_text(const char *a, const char *b, size_t size) {
    g_autoptr(GBytes) first = file_read(a, size, NULL), second = file_read(b, size, NULL);
    return first && second && g_bytes_equal(first, second);
}

/* Of several that differ, only the one with the recorded time will do. */
static char *search_subfolders(const char *parent, const SourceFile *file) {
    g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
    g_autofree char *best = NULL;
    bool is_timely = false, is_ambiguous = false;
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        struct stat status;
        g_autofree char *folder = g_build_filename(parent, name, NULL),
                        *path = try_path(folder, file->name, file, &status);
        bool timely = path && status.st_mtime == file->time;
        if (!path || timely < is_timely)
            continue;
        bool is_rival = best && timely == is_timely;
        is_ambiguous =
            is_rival && (is_ambiguous || !have_same_text(best, path, (size_t)status.st_size));
        is_timely = timely;
        if (!is_rival || strcmp(path, best) < 0) {
            g_free(best);
            best = g_steal_pointer(&path);
        }
    }
    return is_ambiguous ? NULL : g_steal_pointer(&best);
}

/* A path from another computer is tried with fewer and fewer of its folders. */
static const char *shorten(const char *name) {
    const char *slash = strchr(name, '/');
    return slash ? slash + 1 : NULL;
}

static char *find_source(const Symbols *symbols, const SourceFile *file) {
    char *path = NULL;
    struct stat status;
    for (const char *name = file->name; name && !path; name = file->is_users ? shorten(name) : NULL)
        for (unsigned i = 0; i < symbols->folders->len && !path; i++)
            path = try_path(symbols->folders->pdata[i], name, file, &status);
    bool may_search = file->is_users && !g_path_is_absolute(file->name);
    for (unsigned i = 0; may_search && i < symbols->neighbourhoods->len && !path; i++)
        path = search_subfolders(symbols->neighbourhoods->pdata[i], file);
    return path;
}

static char *shown_path(const Symbols *symbols, const SourceFile *file) {
    g_autofree char *path = symbols->source_root ? find_source(symbols, file) : NULL;
    if (path) {
        g_autofree char *whole = g_canonicalize_filename(path, NULL);
        size_t root = strlen(symbols->source_root);
        if (g_str_has_prefix(whole, symbols->source_root) && whole[root] == '/')
            return g_strdup(whole + root + 1);
    }
    const char *name = file->name;
    bool has_drive = g_ascii_isalpha(name[0]) && name[1] == ':';
    return g_path_is_absolute(name) || has_drive ? g_path_get_basename(name) : g_strdup(name);
}

/* Two files must not be shown alike, as two `main.s` from different absolute paths would be. */
static const char *make_distinct(Symbols *symbols, const SourceFile *file, const char *shown) {
    const char *interned = symbols_intern(symbols, shown);
    for (unsigned i = 0; file->is_users && i < symbols->files->len; i++) {
        const SourceFile *other = &g_array_index(symbols->files, SourceFile, i);
        if (other->shown != interned || other->name == file->name || !other->is_users ||
            (other->size == file->size && file->size > 0))
            continue;
        g_autofree char *folder = g_path_get_dirname(file->name),
                        *parent = g_path_get_basename(folder),
                        *longer = g_build_filename(parent, shown, NULL);
        return symbols_intern(symbols, longer);
    }
    return interned;
}

uint32_t sources_add(Symbols *symbols, SourceFile file) {
    g_autofree char *with_slashes = g_strdelimit(g_strdup(file.name), "\\", '/');
    file.name = symbols_intern(symbols, with_slashes);
    g_autofree char *shown = shown_path(symbols, &file);
    file.shown = make_distinct(symbols, &file, shown);
    g_array_append_val(symbols->files, file);
    return symbols->files->len - 1;
}

static const SourceFile *file_at(const Symbols *symbols, uint32_t index) {
    return &g_array_index(symbols->files, SourceFile, index);
}

SourceLine symbols_line(const Symbols *symbols, uint16_t address, Overlay overlay) {
    const Segment *segment = overlays_segment(symbols, address, overlay);
    uint32_t line = segment && segment->lines ? segment->lines[address - segment->start] : 0;
    if (!line)
        return (SourceLine){0};
    FileLine place = g_array_index(symbols->lines, FileLine, line - 1);
    return (SourceLine){file_at(symbols, place.file)->shown, place.line, place.file};
}

char *symbols_source_path(const Symbols *symbols, SourceLine line) {
    return line.file ? find_source(symbols, file_at(symbols, line.source)) : NULL;
}

void symbols_list_sources(const Symbols *symbols, GPtrArray *paths) {
    for (unsigned i = 0; i < symbols->files->len; i++) {
        char *path = find_source(symbols, file_at(symbols, i));
        if (path)
            g_ptr_array_add(paths, path);
    }
}

bool symbols_source_is_users(const Symbols *symbols, SourceLine line) {
    return line.file && file_at(symbols, line.source)->is_users;
}

/* Both paths are absolute, and have no links in them. */
static char *relative_path(const char *from, const char *to) {
    g_autofree char *folder = g_strconcat(from, from[1] ? "/" : "", NULL);
    size_t common = 0;
    for (size_t i = 0; folder[i] && folder[i] == to[i]; i++)
        common = folder[i] == '/' ? i + 1 : common;
    GString *path = g_string_new(NULL);
    for (const char *at = folder + common; *at; at++)
        g_string_append(path, *at == '/' ? "../" : "");
    return g_string_free(g_string_append(path, to + common), false);
}

GHashTable *symbols_locate_sources(const Symbols *symbols) {
    GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *here = realpath(".", NULL);
    for (unsigned i = 0; here && i < symbols->files->len; i++) {
        const SourceFile *file = file_at(symbols, i);
        bool is_wanted = file->is_users || !g_hash_table_contains(paths, file->shown);
        g_autofree char *path = is_wanted ? find_source(symbols, file) : NULL;
        g_autofree char *real = path ? realpath(path, NULL) : NULL;
        g_autofree char *relative = real ? relative_path(here, real) : NULL;
        /* No output tells where on this computer a file is, unless the user's own path did. */
        if (relative && !(g_path_is_absolute(path) && g_str_has_prefix(relative, "../")))
            g_hash_table_insert(paths, g_strdup(file->shown), g_steal_pointer(&relative));
    }
    return paths;
}

static bool ends_with_path(const char *path, const char *tail) {
    size_t length = strlen(path), tail_length = strlen(tail);
    return g_str_has_suffix(path, tail) &&
           (length == tail_length || path[length - tail_length - 1] == '/');
}

/* How well a file answers to a name: by the whole of it, by its end, or, where the user gave more
 * of the path than the debug file has, by being the file that is there. 0 is not at all. */
static int answer(const Symbols *symbols, const SourceFile *file, const char *name) {
    int standing = 4 * file->is_users;
    if (strcmp(file->name, name) == 0)
        return standing + 3;
    if (ends_with_path(file->name, name))
        return standing + 2;
    g_autofree char *base = g_path_get_basename(file->name);
    g_autofree char *path = ends_with_path(name, base) ? find_source(symbols, file) : NULL;
    struct stat found, named;
    bool is_same = path && stat(path, &found) == 0 && stat(name, &named) == 0 &&
                   found.st_dev == named.st_dev && found.st_ino == named.st_ino;
    return is_same ? standing + 1 : 0;
}

static const SourceFile *find_file(const Symbols *symbols, const char *name, GError **error) {
    const SourceFile *found = NULL, *rival = NULL;
    Nearest nearest = {.word = name};
    int best = 0;
    for (unsigned i = 0; i < symbols->files->len; i++) {
        const SourceFile *file = file_at(symbols, i);
        int score = answer(symbols, file, name);
        if (file->is_users)
            nearest_consider(&nearest, file->shown);
        if (score > best) {
            found = file;
            rival = NULL;
            best = score;
        } else if (found && score == best && file->name != found->name) {
            rival = file;
        }
    }
    if (rival)
        fail(error, "'%s' could be %s or %s; give more of the path", name, found->name,
             rival->name);
    else if (!found && symbols->excuse)
        fail(error, "a line of %s needs a debug file, but %s", name, symbols->excuse);
    else if (!found && symbols->files->len == 0)
        fail(error, "a line of %s needs a debug file; compile with -g and link with --dbgfile",
             name);
    else if (!found)
        fail(error, "the debug file has no source named '%s'%s", name, nearest_hint(&nearest));
    return rival ? NULL : found;
}

/* The lowest offset that the line gave, or the segment's size. Lowers `next` to any later line. */
static uint32_t find_in_segment(const Symbols *symbols, const Segment *segment,
                                const SourceFile *file, uint64_t line, uint32_t *next) {
    uint32_t offset = 0;
    for (; offset < segment->end - segment->start; offset++) {
        const FileLine *place = segment->lines[offset] ? &g_array_index(symbols->lines, FileLine,
                                                                        segment->lines[offset] - 1)
                                                       : NULL;
        if (!place || file_at(symbols, place->file)->name != file->name || place->line < line)
            continue;
        if (place->line == line)
            break;
        *next = MIN(*next, place->line);
    }
    return offset;
}

bool sources_find_line(const Symbols *symbols, const char *name, uint64_t line, Place *place,
                       GError **error) {
    g_autofree char *plain = g_strdelimit(g_strdup(name), "\\", '/');
    const SourceFile *file = find_file(symbols, plain, error);
    if (!file)
        return false;
    const Segment *found = NULL;
    uint32_t next = UINT32_MAX;
    for (unsigned i = 0; i < symbols->segments->len; i++) {
        const Segment *segment = symbols->segments->pdata[i];
        uint32_t address =
            segment->lines ? segment->start + find_in_segment(symbols, segment, file, line, &next)
                           : segment->end;
        bool is_data = segment->is_data || strstr(segment->name, "DATA");
        if (address == segment->end || (found && is_data))
            continue;
        if (found && !found->is_data && !strstr(found->name, "DATA"))
            return fail(error,
                        "%s:%" G_GUINT64_FORMAT " is in both %s and %s; give a name or an address",
                        name, line, found->name, segment->name);
        found = segment;
        *place = (Place){.address = (uint16_t)address,
                         .overlay = segment->is_data ? NO_OVERLAY : segment->overlay};
    }
    if (found)
        return true;
    g_autofree char *hint =
        next < UINT32_MAX ? g_strdup_printf("; the next line that does is %u", next) : g_strdup("");
    return fail(error, "%s:%" G_GUINT64_FORMAT " gives no code%s", name, line, hint);
}
