/* The assets of a profile, converted and numbered. */
#ifndef QPROF_ASSETS_CATALOG_H
#define QPROF_ASSETS_CATALOG_H

#include "cmd/assets/entry.h"

typedef struct {
    char *source; /* the file, or an overlay's segment */
    unsigned address;
    unsigned overlay_limit; /* 0 unless it is one */
    GByteArray *data;       /* NULL for an overlay */
    GArray *matches;        /* NULL if it is stored plain */
} Asset;

typedef struct {
    GPtrArray *assets;   /* Asset; the first has id 1 */
    size_t stored_bytes; /* about what they take on a cart */
    GString *for_c, *for_assembly;
    GHashTable *constants;
    GArray *palettes; /* SharedPalette, while it is being read */
} Catalog;

Catalog *catalog_read(const Values *entries, GError **error);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

static inline bool catalog_has_wide_ids(const Catalog *catalog) {
    return catalog->assets->len > UINT8_MAX;
}

enum { CART_BLOCKS = 256, LARGEST_BLOCK = 2048, MOST_BANKS = 2 };

bool catalog_fail_full(const Asset *asset, size_t capacity, GError **error);

#endif
