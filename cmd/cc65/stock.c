/* Looks where ld65 would, without the cost of running it. */
#include "cmd/cc65/stock.h"

#include "cmd/cc65/toolchain.h"

#include <stdlib.h>

static const char *library_name(const Image *image) {
    enum { C64_BASIC_START = 0x0801 };
    if (image->kind == IMAGE_SIM65)
        return image->model == CPU_6502 ? "sim6502.lib" : "sim65c02.lib";
    if (image->kind != IMAGE_RAW)
        return "lynx.lib";
    return image->header_size && image->load == C64_BASIC_START ? "c64.lib" : "none.lib";
}

static GBytes *read_under(const char *folder, const char *subfolder, const char *name) {
    if (!folder || !folder[0])
        return NULL;
    g_autofree char *path = g_build_filename(folder, subfolder, name, NULL);
    return file_read(path, OBJECT_LIMIT, NULL);
}

GBytes *stock_library_read(const Image *image) {
    const char *name = library_name(image);
    GBytes *library = read_under(g_getenv("LD65_LIB"), ".", name);
    library = library ? library : read_under(g_getenv("CC65_HOME"), "lib", name);
    g_autofree char *found = library ? NULL : g_find_program_in_path("ld65");
    g_autofree char *linker = found ? realpath(found, NULL) : NULL;
    g_autofree char *folder = linker ? g_path_get_dirname(linker) : NULL;
    library = library ? library : read_under(folder, "../share/cc65/lib", name);
    return library ? library : read_under(folder, "../lib", name);
}
