/* The source files that a debug file names. Most runs never open them, so few are looked for. */
#include "sim/image/symbol_table.h"

#include <string.h>
#include <sys/stat.h>

void symbols_add_source_folder(Symbols *symbols, const char *folder) {
    g_ptr_array_add(symbols->folders, g_strdup(folder));
}

void symbols_set_source_root(Symbols *symbols, const char *folder) {
    g_free(symbols->source_root);
    symbols->source_root = g_canonicalize_filename(folder, NULL);
}

/* A file of another size is not the one that was built, whatever its name. */
static char *find_source(const Symbols *symbols, const SourceFile *file) {
    for (unsigned i = 0; i < symbols->folders->len; i++) {
        char *path = g_path_is_absolute(file->name)
                         ? g_strdup(file->name)
                         : g_build_filename(symbols->folders->pdata[i], file->name, NULL);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == file->size)
            return path;
        g_free(path);
    }
    return NULL;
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

uint32_t sources_add(Symbols *symbols, const char *name, uint32_t size) {
    g_autofree char *with_slashes = g_strdelimit(g_strdup(name), "\\", '/');
    SourceFile file = {.name = symbols_intern(symbols, with_slashes), .size = size};
    g_autofree char *shown = shown_path(symbols, &file);
    file.shown = symbols_intern(symbols, shown);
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
