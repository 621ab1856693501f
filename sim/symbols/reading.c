/* Tells the kinds of symbol file apart, and gives each to its reader. */
#include "sim/symbols/symbol_table.h"

#include <elf.h>
#include <string.h>

static bool is_debug_file(GBytes *text) {
    size_t size = 0, start = 0;
    const char *data = g_bytes_get_data(text, &size);
    while (start < size && strchr(" \t\r\n", data[start]))
        start++;
    return size - start > strlen("version") &&
           memcmp(data + start, "version", strlen("version")) == 0 &&
           memmem(data, size, "major=", strlen("major="));
}

static bool parse_format(Symbols *symbols, GBytes *file, const Image *image, GError **error) {
    size_t size = 0;
    const uint8_t *data = g_bytes_get_data(file, &size);
    if (size >= SELFMAG && memcmp(data, ELFMAG, SELFMAG) == 0)
        return elf_file_parse(symbols, data, size, error);
    g_autoptr(GBytes) view = text_view(file);
    if (!view)
        return fail(error, "is not a symbol file: it is neither text nor ELF");
    if (is_debug_file(view))
        return debug_file_parse(symbols, view, image, error);
    const char *letters = g_bytes_get_data(view, &size);
    g_autofree char *text = g_strndup(size ? letters : "", size);
    const char *start = text + strspn(text, " \t\r\n");
    if (g_str_has_prefix(start, "Modules list:") || g_str_has_prefix(start, "Segment list:"))
        return map_file_parse(symbols, text, error);
    if (vasm_listing_recognise(start))
        return vasm_listing_parse(symbols, text, image, error);
    return label_file_parse(symbols, text, error);
}

bool symbols_parse(Symbols *symbols, GBytes *file, const char *name, const Image *image,
                   GError **error) {
    Origin *origin = g_new(Origin, 1);
    *origin = (Origin){.name = g_strdup(name),
                       .first = symbols->symbols->len,
                       .extents = g_array_new(false, false, sizeof(AddressRange))};
    g_ptr_array_add(symbols->origins, origin);
    bool parsed = parse_format(symbols, file, image, error);
    origin->count = symbols->symbols->len - origin->first;
    if (!parsed)
        g_prefix_error(error, "%s: ", name);
    return parsed;
}
