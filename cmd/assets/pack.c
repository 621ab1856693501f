/* Adds a profile's assets to a build. */
#include "cmd/assets/pack.h"

#include "cmd/assets/linking.h"
#include "sim/image/image.h"

#include <string.h>

enum { HEADER_BYTES = 64, HEADER_BLOCK_SIZES = 4, DIRECTORY = HEADER_BYTES + DIRECTORY_START };
enum { FLAG_PROGRAM = 0x88 };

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
    toolchain->has_wide_ids = catalog_has_wide_ids(*catalog);
    g_autofree char *directory = linking_directory(*catalog);
    g_autofree char *path = g_build_filename(toolchain->folder, "asset-directory.s", NULL);
    toolchain_add(toolchain, path);
    return write_file(toolchain, "asset-directory.s", directory, -1, error) &&
           write_file(toolchain, "asset_ids.h", (*catalog)->for_c->str, -1, error) &&
           write_file(toolchain, "asset_ids.inc", (*catalog)->for_assembly->str, -1, error);
}

static unsigned word_at(const uint8_t *at) { return at[0] | (unsigned)at[1] << 8; }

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
        word_at(cart->data + HEADER_BLOCK_SIZES) >= CART_BLOCKS)
        return g_steal_pointer(&cart);
    fail(error, "assets need a linker configuration that starts the cart as cc65's lynx.cfg does");
    return NULL;
}

static GByteArray *link_as_planned(Toolchain *toolchain, const Catalog *catalog,
                                   const LinkPlan *plan, GError **error) {
    g_autofree char *config = linking_config(catalog, plan),
                    *path = g_build_filename(toolchain->folder, "assets.cfg", NULL);
    g_autoptr(Options) options = options_copy(toolchain->options);
    Toolchain planned = *toolchain;
    planned.options = options;
    planned.marks_in_cart = true;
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

static bool append_assets(GByteArray *cart, const Catalog *catalog, CartShape shape,
                          GError **error) {
    g_auto(Layout) layout = {0};
    layout_init(&layout, shape, cart->data + HEADER_BYTES, cart->len - HEADER_BYTES);
    if (!layout_add_assets(&layout, catalog, 0, error))
        return false;
    if (shape.has_second_bank) {
        layout_pad(layout.banks[0], cart_shape_bank_size(shape));
        memcpy(cart->data + HEADER_BLOCK_SIZES + 2, cart->data + HEADER_BLOCK_SIZES, 2);
    }
    g_byte_array_set_size(cart, HEADER_BYTES);
    for (size_t bank = 0; bank < MOST_BANKS; bank++)
        g_byte_array_append(cart, layout.banks[bank]->data, layout.banks[bank]->len);
    return true;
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

static GByteArray *pack_as_configured(Toolchain *toolchain, const Catalog *catalog,
                                      GError **error) {
    g_autoptr(GByteArray) cart = link_cart(toolchain, catalog, error);
    unsigned overlay_size = 0;
    if (!cart || !check_rooms(catalog, cart, &overlay_size, error))
        return NULL;
    CartShape shape = {word_at(cart->data + HEADER_BLOCK_SIZES), false};
    return append_assets(cart, catalog, shape, error) ? g_steal_pointer(&cart) : NULL;
}

/* A first link measures the overlays, and each shows whether a cart of that size will do. */
static GByteArray *pack_as_planned(Toolchain *toolchain, const Catalog *catalog, GError **error) {
    LinkPlan plan = {.shape = SMALLEST_CART,
                     .directory_size = ((size_t)catalog->assets->len + 1) * ENTRY_BYTES};
    for (size_t log_size = toolchain->log->len;; g_string_truncate(toolchain->log, log_size)) {
        g_autoptr(GByteArray) cart = link_as_planned(toolchain, catalog, &plan, error);
        if (!cart && plan.overlay_size)
            g_string_append_printf(toolchain->log, "The largest overlay takes %u bytes of MAIN.\n",
                                   plan.overlay_size);
        LinkPlan linked = plan;
        if (!cart || !check_rooms(catalog, cart, &plan.overlay_size, error))
            return NULL;
        g_autoptr(GError) full = NULL;
        if (!append_assets(cart, catalog, plan.shape, &full) && !cart_shape_grow(&plan.shape)) {
            g_propagate_error(error, g_steal_pointer(&full));
            return NULL;
        }
        if (!full && plan.overlay_size == linked.overlay_size)
            return g_steal_pointer(&cart);
    }
}

bool pack_link(Toolchain *toolchain, const Catalog *catalog, GError **error) {
    if (!catalog)
        return link_units(toolchain, error);
    g_autoptr(GByteArray) cart = option_given(toolchain->options, OPTION_CONFIG)
                                     ? pack_as_configured(toolchain, catalog, error)
                                     : pack_as_planned(toolchain, catalog, error);
    return cart && write_file(toolchain, LINKED_NAME, cart->data, cart->len, error);
}
