/* Converts each of a profile's assets, and numbers them. */
#include "cmd/assets/catalog.h"

#include "cmd/assets/sharing.h"
#include "cmd/assets/sprite.h"
#include "cmd/assets/stream.h"
#include "sim/image/text.h"

enum { RAM_BYTES = RAM_END - RAM_START, FILE_LIMIT = 16 * MIB, SPRCTL0_BITS_SHIFT = 6 };

static void asset_free(void *pointer) {
    Asset *asset = pointer;
    g_free(asset->source);
    g_clear_pointer(&asset->data, g_byte_array_unref);
    g_clear_pointer(&asset->matches, g_array_unref);
    g_free(asset);
}

bool catalog_fail_full(const Asset *asset, size_t capacity, GError **error) {
    return fail(error, "%s: does not fit: the cart is full at %zu KiB; drop or shrink some assets",
                asset->source, capacity / KIB);
}

static bool check_size(const AssetEntry *entry, size_t size, GError **error) {
    unsigned room = RAM_END - MAX(entry->address, RAM_START);
    return size <= room ||
           fail(error, "%s: is too large for RAM: it takes %zu bytes or more, of %u from $%04X; %s",
                entry->source, size, room, RAM_END - room,
                entry->kind == ASSET_SPRITE ? "cut it up with \"tile\" and \"split\""
                                            : "cut it into several files");
}

static void compress(Catalog *catalog, Asset *asset, Compression how) {
    size_t stored = asset->data->len;
    if (how != COMPRESS_NEVER) {
        g_autoptr(GArray) matches = stream_find_matches(asset->data);
        g_autoptr(GByteArray) stream = stream_encode(asset->data, matches, 0, LARGEST_BLOCK);
        if (how == COMPRESS_ALWAYS || stream->len + STREAM_LEAD < stored) {
            asset->matches = g_steal_pointer(&matches);
            stored = stream->len;
        }
    }
    catalog->stored_bytes += stored;
}

static bool add_asset(Catalog *catalog, const AssetEntry *entry, GByteArray *data, GError **error) {
    if (catalog->assets->len == MOST_ASSETS)
        return fail(error, "%s: makes more than %d assets, which is the limit", entry->source,
                    MOST_ASSETS);
    if (data && !check_size(entry, data->len, error))
        return false;
    Asset *asset = g_new(Asset, 1);
    *asset = (Asset){g_strdup(entry->source), entry->address, entry->overlay_limit,
                     data ? g_byte_array_ref(data) : NULL, NULL};
    g_ptr_array_add(catalog->assets, asset);
    if (data)
        compress(catalog, asset, entry->compression);
    size_t capacity = (size_t)MOST_BANKS * CART_BLOCKS * LARGEST_BLOCK;
    return catalog->stored_bytes <= capacity || catalog_fail_full(asset, capacity, error);
}

static bool claim_name(Catalog *catalog, const AssetEntry *entry, const char *name,
                       GError **error) {
    return g_hash_table_add(catalog->constants, g_strdup(name)) ||
           fail(error, "%s: another asset has the constant %s; give this one its own \"name\"",
                entry->source, name);
}

static bool define(Catalog *catalog, const AssetEntry *entry, const char *suffix, unsigned value,
                   GError **error) {
    g_autofree char *name = g_strconcat("ASSET_", entry->name, suffix, NULL);
    g_string_append_printf(catalog->for_c, "#define %s %u%s\n", name, value,
                           value > INT16_MAX ? "U" : "");
    g_string_append_printf(catalog->for_assembly, "%s = %u\n", name, value);
    return claim_name(catalog, entry, name, error);
}

/* Two running sums, as qp_checksum makes them. */
static unsigned checksum(const GByteArray *data) {
    unsigned low = 0, high = 0;
    for (unsigned i = 0; i < data->len; i++) {
        low += data->data[i];
        high += low;
    }
    return (high & UINT8_MAX) << 8 | (low & UINT8_MAX);
}

static unsigned size_of(const GByteArray *data) { return data->len; }

/* A list, to fill an array with. */
static bool define_list(Catalog *catalog, const AssetEntry *entry, const char *suffix,
                        const unsigned *values, unsigned count, GError **error) {
    if (count == 1)
        return define(catalog, entry, suffix, values[0], error);
    g_autofree char *name = g_strconcat("ASSET_", entry->name, suffix, NULL);
    g_string_append_printf(catalog->for_c, "#define %s", name);
    g_string_append_printf(catalog->for_assembly, ".define %s", name);
    for (unsigned i = 0; i < count; i++) {
        const char *end = i + 1 < count ? "," : "\n";
        g_string_append_printf(catalog->for_c, " 0x%02X%s", values[i], end);
        g_string_append_printf(catalog->for_assembly, " $%02X%s", values[i], end);
    }
    return claim_name(catalog, entry, name, error);
}

/* A list with a value for each asset from `first` on. */
static bool define_each(Catalog *catalog, const AssetEntry *entry, const char *suffix,
                        unsigned first, unsigned (*measure)(const GByteArray *), GError **error) {
    unsigned count = catalog->assets->len - first;
    g_autofree unsigned *values = g_new0(unsigned, count);
    for (unsigned i = 0; i < count; i++)
        values[i] = measure(((const Asset *)catalog->assets->pdata[first + i])->data);
    return define_list(catalog, entry, suffix, values, count, error);
}

static bool add_data(Catalog *catalog, const AssetEntry *entry, GError **error) {
    GBytes *file = file_read(entry->source, FILE_LIMIT, error);
    g_autoptr(GByteArray) data = file ? g_bytes_unref_to_array(file) : NULL;
    return data && add_asset(catalog, entry, data, error);
}

/* A sheet starts with the offset of each of its frames. */
static bool add_frames(Catalog *catalog, const AssetEntry *entry, const Bitmap *bitmap,
                       const SpriteFormat *format, unsigned first, unsigned count, GError **error) {
    g_autoptr(GByteArray) data = g_byte_array_new();
    g_byte_array_set_size(data, entry->tile_width ? 2 * count : 0);
    for (size_t i = 0; i < count && data->len <= RAM_BYTES; i++) {
        if (entry->tile_width) {
            data->data[2 * i] = (uint8_t)data->len;
            data->data[2 * i + 1] = (uint8_t)(data->len >> 8);
        }
        if (!sprite_append(data, bitmap, format, first + (unsigned)i))
            return fail(error, "%s: a line of %u pixels is too long for Suzy; cut it with \"tile\"",
                        entry->source, format->width);
    }
    return add_asset(catalog, entry, data, error);
}

static bool add_sprites(Catalog *catalog, const AssetEntry *entry, const Bitmap *bitmap,
                        GError **error) {
    SpriteFormat format = {entry->tile_width ? entry->tile_width : bitmap->width,
                           entry->tile_height ? entry->tile_height : bitmap->height, entry->bits,
                           entry->literal};
    if (bitmap->width % format.width || bitmap->height % format.height)
        return fail(error, "%s: is %u by %u, which tiles of %u by %u do not fill", entry->source,
                    bitmap->width, bitmap->height, format.width, format.height);
    unsigned frames = bitmap->width / format.width * (bitmap->height / format.height);
    unsigned each = entry->split ? entry->split : frames;
    if (frames % each)
        return fail(error, "%s: has %u tiles, which do not split into sets of %u", entry->source,
                    frames, each);
    for (unsigned first = 0; first < frames; first += each)
        if (!add_frames(catalog, entry, bitmap, &format, first, each, error))
            return false;
    return define(catalog, entry, "_WIDTH", format.width, error) &&
           define(catalog, entry, "_HEIGHT", format.height, error) &&
           define(catalog, entry, "_BPP", (format.bits - 1) << SPRCTL0_BITS_SHIFT, error) &&
           define(catalog, entry, "_FRAMES", each, error) &&
           (!entry->split || define(catalog, entry, "_SETS", frames / each, error));
}

/* With all four bits, the pixels hold the screen's pens. With fewer, a control block must map them.
 */
static bool apply_pen_map(Catalog *catalog, const AssetEntry *entry, Bitmap *bitmap,
                          const uint8_t pen_map[PENS], GError **error) {
    if (entry->bits == DEEPEST_PIXEL) {
        for (size_t i = 0; i < (size_t)bitmap->width * bitmap->height; i++)
            bitmap->pens[i] = pen_map[bitmap->pens[i]];
        return true;
    }
    unsigned pairs[PENS / 2];
    for (size_t i = 0; i < PENS / 2; i++)
        pairs[i] = (unsigned)pen_map[2 * i] << 4 | pen_map[2 * i + 1];
    return define_list(catalog, entry, "_PEN_MAP", pairs, 1U << (entry->bits - 1), error);
}

static bool add_picture(Catalog *catalog, const AssetEntry *entry, GError **error) {
    if (entry->kind == ASSET_PALETTE) {
        g_autoptr(GByteArray) data = palette_encode(sharing_find_palette(catalog->palettes, entry));
        return add_asset(catalog, entry, data, error);
    }
    g_auto(Bitmap) bitmap = {0};
    uint8_t pen_map[PENS];
    return sharing_read_sprite(catalog->palettes, entry, &bitmap, pen_map, error) &&
           (bitmap.palette.is_indexed || apply_pen_map(catalog, entry, &bitmap, pen_map, error)) &&
           add_sprites(catalog, entry, &bitmap, error);
}

static bool add_entry(Catalog *catalog, const AssetEntry *entry, GError **error) {
    unsigned first = catalog->assets->len;
    if (!define(catalog, entry, "", first + 1, error))
        return false;
    if (entry->kind == ASSET_OVERLAY)
        return add_asset(catalog, entry, NULL, error);
    return (entry->kind == ASSET_DATA ? add_data : add_picture)(catalog, entry, error) &&
           define_each(catalog, entry, "_SIZE", first, size_of, error) &&
           define_each(catalog, entry, "_CHECKSUM", first, checksum, error);
}

static bool read_palette(Catalog *catalog, const AssetEntry *entry, GError **error) {
    return entry->kind != ASSET_PALETTE || sharing_add_palette(catalog->palettes, entry, error);
}

static bool fill_palette(Catalog *catalog, const AssetEntry *entry, GError **error) {
    g_auto(Bitmap) bitmap = {0};
    uint8_t pen_map[PENS];
    return entry->kind != ASSET_SPRITE ||
           sharing_read_sprite(catalog->palettes, entry, &bitmap, pen_map, error);
}

static bool has_open_palette(const Catalog *catalog) {
    for (unsigned i = 0; i < catalog->palettes->len; i++)
        if (!g_array_index(catalog->palettes, SharedPalette, i).palette.is_indexed)
            return true;
    return false;
}

static bool for_each_entry(Catalog *catalog, const Values *texts, const AssetEntry *entries,
                           bool (*step)(Catalog *, const AssetEntry *, GError **), GError **error) {
    for (size_t i = 0; i < texts->count; i++) {
        if (!step(catalog, &entries[i], error)) {
            g_prefix_error(error, "%s: ", texts->origin[i]);
            return false;
        }
    }
    return true;
}

/* A palette is stored only once every picture has added its colours. */
static bool add_entries(Catalog *catalog, const Values *texts, GError **error) {
    g_autofree AssetEntry *entries = g_new0(AssetEntry, texts->count);
    g_autoptr(GArray) palettes = g_array_new(false, false, sizeof(SharedPalette));
    catalog->palettes = palettes;
    bool is_added = true;
    for (size_t i = 0; i < texts->count && is_added; i++)
        is_added = asset_entry_parse(&entries[i], texts->text[i], error);
    is_added = is_added && for_each_entry(catalog, texts, entries, read_palette, error) &&
               (!has_open_palette(catalog) ||
                for_each_entry(catalog, texts, entries, fill_palette, error)) &&
               for_each_entry(catalog, texts, entries, add_entry, error);
    catalog->palettes = NULL;
    for (size_t i = 0; i < texts->count; i++)
        asset_entry_deinit(&entries[i]);
    return is_added;
}

Catalog *catalog_read(const Values *entries, GError **error) {
    g_autoptr(Catalog) catalog = g_new(Catalog, 1);
    *catalog = (Catalog){.assets = g_ptr_array_new_with_free_func(asset_free),
                         .for_c = g_string_new("#ifndef QP_LAST_ASSET\n"),
                         .for_assembly = g_string_new(".ifndef QP_LAST_ASSET\n"),
                         .constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!add_entries(catalog, entries, error))
        return NULL;
    unsigned last = catalog->assets->len;
    g_string_append_printf(catalog->for_c, "#define QP_LAST_ASSET %u\n%s#endif\n", last,
                           catalog_has_wide_ids(catalog) ? "#include <qp_wide_ids.h>\n" : "");
    g_string_append_printf(catalog->for_assembly, "QP_LAST_ASSET = %u\n.endif\n", last);
    return g_steal_pointer(&catalog);
}

void catalog_free(Catalog *catalog) {
    if (!catalog)
        return;
    g_ptr_array_unref(catalog->assets);
    g_string_free(catalog->for_c, true);
    g_string_free(catalog->for_assembly, true);
    g_hash_table_unref(catalog->constants);
    g_free(catalog);
}
