#include "cmd/assets/pack.h"

#include "cmd/assets/linking.h"
#include "cmd/assets/stream.h"
#include "sim/image/image.h"

#include <string.h>

/* The LNX header, and cc65's directory. */
enum { HEADER_BYTES = 64, HEADER_BLOCK_SIZE = 4, DIRECTORY = HEADER_BYTES + 0xCB, ENTRY_BYTES = 8 };
enum { ENTRY_BLOCK, ENTRY_OFFSET, ENTRY_FLAG = 3, ENTRY_ADDRESS, ENTRY_SIZE = 6 };
enum { FLAG_PROGRAM = 0x88, FLAG_COMPRESSED = 'Z', USUAL_BLOCK = 1024, MAIN_END = 0xC038 };

static bool write_file(const Toolchain *toolchain, const char *name, const void *data, gssize size,
                       GError **error) {
    g_autofree char *path = g_build_filename(toolchain->folder, name, NULL);
    return g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

bool pack_prepare(Toolchain *toolchain, Catalog **catalog, GError **error) {
    const Values *entries = &toolchain->options->assets;
    if (entries->count == 0)
        return true;
    if (strcmp(toolchain->target, "lynx") != 0)
        return fail(error, "%s: only a Lynx cart can hold them", entries->origin[0]);
    *catalog = catalog_read(entries, error);
    if (!*catalog)
        return false;
    g_autofree char *directory = linking_directory(*catalog);
    g_autofree char *path = g_build_filename(toolchain->folder, "asset-directory.s", NULL);
    toolchain_add(toolchain, path);
    return write_file(toolchain, "asset-directory.s", directory, -1, error) &&
           write_file(toolchain, "asset_ids.h", (*catalog)->for_c->str, -1, error) &&
           write_file(toolchain, "asset_ids.inc", (*catalog)->for_assembly->str, -1, error);
}

static unsigned word_at(const uint8_t *at) { return at[0] | (unsigned)at[1] << 8; }

static void set_word(uint8_t *at, size_t value) {
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
}

static uint8_t *entry_of(const GByteArray *cart, size_t id) {
    return cart->data + DIRECTORY + id * ENTRY_BYTES;
}

static GByteArray *link_cart(Toolchain *toolchain, const Catalog *catalog, GError **error) {
    g_autofree char *path = g_build_filename(toolchain->folder, LINKED_NAME, NULL);
    GBytes *file = link_units(toolchain, error) ? file_read(path, IMAGE_LIMIT, error) : NULL;
    g_autoptr(GByteArray) cart = file ? g_bytes_unref_to_array(file) : NULL;
    if (!cart)
        return NULL;
    if (cart->len >= DIRECTORY + (catalog->assets->len + 1) * ENTRY_BYTES &&
        memcmp(cart->data, "LYNX", 4) == 0 && entry_of(cart, 0)[ENTRY_FLAG] == FLAG_PROGRAM &&
        word_at(cart->data + HEADER_BLOCK_SIZE) >= CART_BLOCKS)
        return g_steal_pointer(&cart);
    fail(error, "assets need a linker configuration that starts the cart as cc65's lynx.cfg does");
    return NULL;
}

static GByteArray *link_as_planned(Toolchain *toolchain, const Catalog *catalog,
                                   unsigned block_size, unsigned overlay_size, GError **error) {
    g_autofree char *config = linking_config(catalog, block_size, overlay_size),
                    *path = g_build_filename(toolchain->folder, "assets.cfg", NULL);
    g_autoptr(Options) options = options_copy(toolchain->options);
    Toolchain planned = *toolchain;
    planned.options = options;
    return write_file(toolchain, "assets.cfg", config, -1, error) &&
                   options_set(options, OPTION_CONFIG, path, NULL, error)
               ? link_cart(&planned, catalog, error)
               : NULL;
}

/* No asset can share RAM with the program's code and data. */
static bool check_room(const Asset *asset, const GByteArray *cart, size_t id, GError **error) {
    unsigned start = word_at(entry_of(cart, 0) + ENTRY_ADDRESS);
    unsigned program = word_at(entry_of(cart, 0) + ENTRY_SIZE);
    unsigned size = asset->data ? asset->data->len : word_at(entry_of(cart, id) + ENTRY_SIZE);
    unsigned room = (asset->data || asset->address ? RAM_END : MAIN_END) - RAM_START;
    if (!asset->data && size == 0)
        return fail(error, "overlay %s is empty: no source puts anything in that segment",
                    asset->source);
    if (asset->address && asset->address < start + program && asset->address + size > start)
        return fail(error, "%s: at $%04X it would overwrite the program, which ends at $%04X",
                    asset->source, asset->address, start + program);
    if (asset->address + size > RAM_END)
        return fail(error, "%s: is too large for RAM: it takes %u bytes, of %u from $%04X",
                    asset->source, size, RAM_END - asset->address, asset->address);
    return size + program <= room ||
           fail(error, "%s: is too large for RAM: it takes %u bytes, and the program leaves %u",
                asset->source, size, room - MIN(room, program));
}

static void append_asset(GByteArray *cart, const Asset *asset, size_t id, size_t block_size) {
    while (asset->matches && (cart->len - HEADER_BYTES) % block_size + STREAM_LEAD > block_size)
        g_byte_array_append(cart, &(uint8_t){UINT8_MAX}, 1);
    size_t position = cart->len - HEADER_BYTES;
    uint8_t *entry = entry_of(cart, id);
    entry[ENTRY_BLOCK] = (uint8_t)(position / block_size);
    set_word(entry + ENTRY_OFFSET, position % block_size);
    entry[ENTRY_FLAG] = asset->matches ? FLAG_COMPRESSED : 0;
    set_word(entry + ENTRY_ADDRESS, asset->address);
    set_word(entry + ENTRY_SIZE, asset->data->len);
    g_autoptr(GByteArray) stored =
        asset->matches ? stream_encode(asset->data, asset->matches, position, block_size)
                       : g_byte_array_ref(asset->data);
    g_byte_array_append(cart, stored->data, stored->len);
}

/* Returns the first asset that does not fit, or NULL. */
static const Asset *append_assets(GByteArray *cart, const Catalog *catalog) {
    size_t block_size = word_at(cart->data + HEADER_BLOCK_SIZE);
    for (size_t id = 1; id <= catalog->assets->len; id++) {
        const Asset *asset = catalog->assets->pdata[id - 1];
        if (asset->data)
            append_asset(cart, asset, id, block_size);
        if (cart->len > HEADER_BYTES + CART_BLOCKS * block_size)
            return asset;
    }
    return NULL;
}

static bool check_rooms(const Catalog *catalog, const GByteArray *cart, unsigned *overlay_size,
                        GError **error) {
    for (size_t id = 1; id <= catalog->assets->len; id++) {
        const Asset *asset = catalog->assets->pdata[id - 1];
        if (!check_room(asset, cart, id, error))
            return false;
        if (!asset->data && !asset->address)
            *overlay_size = MAX(*overlay_size, word_at(entry_of(cart, id) + ENTRY_SIZE));
    }
    return true;
}

/* A first link measures the overlays, and shows whether the smaller cart will do. */
bool pack_link(Toolchain *toolchain, const Catalog *catalog, GError **error) {
    if (!catalog)
        return link_units(toolchain, error);
    bool is_planned = !option_given(toolchain->options, OPTION_CONFIG);
    size_t log_size = toolchain->log->len;
    unsigned overlay_size = 0;
    g_autoptr(GByteArray) cart = is_planned
                                     ? link_as_planned(toolchain, catalog, USUAL_BLOCK, 0, error)
                                     : link_cart(toolchain, catalog, error);
    if (!cart || !check_rooms(catalog, cart, &overlay_size, error))
        return false;
    const Asset *left_out = append_assets(cart, catalog);
    if (is_planned && (left_out || overlay_size)) {
        g_string_truncate(toolchain->log, log_size);
        g_byte_array_unref(cart);
        cart = link_as_planned(toolchain, catalog, left_out ? LARGEST_BLOCK : USUAL_BLOCK,
                               overlay_size, error);
        if (!cart) {
            g_string_append_printf(toolchain->log, "The largest overlay takes %u bytes of MAIN.\n",
                                   overlay_size);
            return false;
        }
        left_out = append_assets(cart, catalog);
    }
    size_t capacity = (size_t)CART_BLOCKS * word_at(cart->data + HEADER_BLOCK_SIZE);
    return left_out ? catalog_fail_full(left_out, capacity, error)
                    : write_file(toolchain, LINKED_NAME, cart->data, cart->len, error);
}
