/* Where each asset lies on the cart. */
#ifndef QPROF_ASSETS_LAYOUT_H
#define QPROF_ASSETS_LAYOUT_H

#include "cmd/assets/catalog.h"

/* cc65's directory, and the fields of an entry. */
enum { DIRECTORY_START = 0xCB, ENTRY_BYTES = 8 };
enum { ENTRY_BLOCK, ENTRY_OFFSET, ENTRY_FLAG = 3, ENTRY_ADDRESS, ENTRY_SIZE = 6 };

typedef struct {
    unsigned block_size;
    bool has_second_bank;
} CartShape;

#define SMALLEST_CART ((CartShape){1024, false})

/* From 256 KiB to 512 KiB, and from there to 1 MiB. False if there is no larger. */
bool cart_shape_grow(CartShape *shape);
size_t cart_shape_bank_size(CartShape shape);

typedef struct {
    CartShape shape;
    GByteArray *banks[2];
} Layout;

/* The first bank starts as a copy of `start`, which holds the directory. */
void layout_init(Layout *layout, CartShape shape, const uint8_t *start, size_t size);
void layout_deinit(Layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_deinit)

/* Appends every asset but the overlays, and fills in its entry. The last `reserve` bytes of the
 * first bank stay free. Fails if the cart is too small. */
bool layout_add_assets(Layout *layout, const Catalog *catalog, size_t reserve, GError **error);

uint8_t *layout_entry(const Layout *layout, size_t id);

/* Fills a bank with the value of blank memory, up to `size` bytes. */
void layout_pad(GByteArray *bank, size_t size);

#endif
