/* The steps that a profile's assets add to a build. Without assets the catalog stays NULL. */
#ifndef QPROF_ASSETS_PACK_H
#define QPROF_ASSETS_PACK_H

#include "cmd/assets/catalog.h"
#include "cmd/cc65/toolchain.h"

/* Before compiling: converts the assets, writes asset_ids.h and asset_ids.inc, and adds the cart
 * directory to the units. */
bool pack_prepare(Toolchain *toolchain, Catalog **catalog, GError **error);

/* As link_units(), with the assets behind the program. */
bool pack_link(Toolchain *toolchain, const Catalog *catalog, GError **error);

#endif
