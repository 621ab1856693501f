/* Places the assets on the cart. */
#include "cmd/assets/layout.h"

#include "cmd/assets/stream.h"

#include <string.h>

enum { FLAG_COMPRESSED = 'Z', IN_SECOND_BANK = 0x8000 /* of an offset */ };

bool cart_shape_grow(CartShape *shape) {
    if (shape->has_second_bank)
        return false;
    *shape = (CartShape){LARGEST_BLOCK, shape->block_size == LARGEST_BLOCK};
    return true;
}

size_t cart_shape_bank_size(CartShape shape) { return (size_t)CART_BLOCKS * shape.block_size; }

void layout_init(Layout *layout, CartShape shape, const uint8_t *start, size_t size) {
    *layout = (Layout){shape, {g_byte_array_new(), g_byte_array_new()}};
    g_byte_array_append(layout->banks[0], start, (unsigned)size);
}

void layout_deinit(Layout *layout) {
    g_clear_pointer(&layout->banks[0], g_byte_array_unref);
    g_clear_pointer(&layout->banks[1], g_byte_array_unref);
}

uint8_t *layout_entry(const Layout *layout, size_t id) {
    return layout->banks[0]->data + DIRECTORY_START + id * ENTRY_BYTES;
}

void layout_pad(GByteArray *bank, size_t size) {
    size_t used = bank->len;
    if (size > used)
        memset(g_byte_array_set_size(bank, (unsigned)size)->data + used, UINT8_MAX, size - used);
}

static void set_word(uint8_t *at, size_t value) {
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
}

/* False if the bank would then be longer than `limit`. */
static bool add_to_bank(Layout *layout, unsigned bank, size_t limit, const Asset *asset,
                        size_t id) {
    size_t block_size = layout->shape.block_size, position = layout->banks[bank]->len;
    if (asset->matches && position % block_size + STREAM_LEAD > block_size)
        position += block_size - position % block_size;
    g_autoptr(GByteArray) stored =
        asset->matches ? stream_encode(asset->data, asset->matches, position, block_size)
                       : g_byte_array_ref(asset->data);
    if (position + stored->len > limit)
        return false;
    layout_pad(layout->banks[bank], position);
    g_byte_array_append(layout->banks[bank], stored->data, stored->len);
    uint8_t *entry = layout_entry(layout, id);
    entry[ENTRY_BLOCK] = (uint8_t)(position / block_size);
    set_word(entry + ENTRY_OFFSET, position % block_size | (bank ? IN_SECOND_BANK : 0));
    entry[ENTRY_FLAG] = asset->matches ? FLAG_COMPRESSED : 0;
    set_word(entry + ENTRY_ADDRESS, asset->address);
    set_word(entry + ENTRY_SIZE, asset->data->len);
    return true;
}

bool layout_add_assets(Layout *layout, const Catalog *catalog, size_t reserve, GError **error) {
    size_t size = cart_shape_bank_size(layout->shape);
    size_t second_size = layout->shape.has_second_bank ? size : 0;
    for (size_t id = 1; id <= catalog->assets->len; id++) {
        const Asset *asset = catalog->assets->pdata[id - 1];
        bool fits = asset->data
                        ? add_to_bank(layout, 0, size - MIN(size, reserve), asset, id) ||
                              (second_size && add_to_bank(layout, 1, second_size, asset, id))
                        : layout->banks[0]->len + reserve <= size;
        if (!fits)
            return catalog_fail_full(asset, size + second_size, error);
    }
    return true;
}
