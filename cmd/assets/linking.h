/* What the cc65 tools need to leave room for a catalog's assets. Free each with g_free(). */
#ifndef QPROF_ASSETS_LINKING_H
#define QPROF_ASSETS_LINKING_H

#include "cmd/assets/catalog.h"

/* The source of a cc65 cart directory: the program, then each asset by id. Only the entries of the
 * program and the overlays are filled in. */
char *linking_directory(const Catalog *catalog);

/* cc65's Lynx layout, with the overlays sharing `overlay_size` bytes above the C stack. */
char *linking_config(const Catalog *catalog, unsigned block_size, unsigned overlay_size);

#endif
