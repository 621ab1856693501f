/* Assets. The first line holds an entry's further keys, and the rest is its file. */
#include "cmd/assets/catalog.h"
#include "tests/fuzz/harness.h"

#include <png.h>
#include <string.h>
#include <zlib.h>

enum { SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12 };

/* Or no change to a PNG would get past its checksums. */
static void mend_checksums(GByteArray *png) {
    for (size_t at = SIGNATURE_SIZE; at + CHUNK_OVERHEAD <= png->len;) {
        uint8_t *chunk = png->data + at;
        size_t size = png_get_uint_32(chunk);
        at += CHUNK_OVERHEAD + size;
        if (at <= png->len)
            png_save_uint_32(chunk + 8 + size, (png_uint_32)crc32_z(0, chunk + 4, 4 + size));
    }
}

/* A sound picture: a width, a number of colours, and then pixels. */
static void paint(GByteArray *file) {
    static const uint8_t colours[3 * 256];
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = 4U * file->data[0] + 1,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = file->data[1] % 17U + 1};
    image.height = (file->len - 2) / image.width;
    g_autofree uint8_t *pixels = g_malloc(file->len);
    for (unsigned i = 2; i < file->len; i++)
        pixels[i - 2] = (uint8_t)(file->data[i] % image.colormap_entries);
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_byte_array_set_size(file, (unsigned)size);
    if (!png_image_write_to_memory(&image, file->data, &size, false, pixels, 0, colours))
        size = 0;
    g_byte_array_set_size(file, (unsigned)size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *end = memchr(data, '\n', size);
    if (!end)
        return 0;
    g_autofree char *keys = g_strndup((const char *)data, (size_t)(end - data));
    g_autoptr(GByteArray) file =
        g_byte_array_append(g_byte_array_new(), end + 1, (unsigned)(data + size - end - 1));
    if (file->len > SIGNATURE_SIZE && png_sig_cmp(file->data, 0, SIGNATURE_SIZE) == 0)
        mend_checksums(file);
    else if (file->len > 2 && strstr(keys, "sprite"))
        paint(file);

    g_autofree char *entry = g_strdup_printf("{\"file\": \"%s\", \"name\": \"a\", %s}",
                                             harness_file(file->data, file->len), keys);
    g_autoptr(Options) options = options_new();
    values_append(&options->assets, entry, "entry");
    g_autoptr(Catalog) catalog G_GNUC_UNUSED = catalog_read(&options->assets, NULL);
    return 0;
}
