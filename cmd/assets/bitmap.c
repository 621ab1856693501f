/* Reads a PNG and gives each of its pixels a pen. */
#include "cmd/assets/bitmap.h"

#include "sim/image/text.h"

#include <png.h>
#include <string.h>

enum { FILE_LIMIT = 16 * MIB, MOST_PIXELS = 4 * MIB, INDICES = 256, SIGNATURE_BYTES = 8 };
enum { CHANNELS = 4, CLEAR = 0x1000 /* past the last colour */ };

typedef struct {
    const char *path;
    const uint8_t *next;
    size_t left;
    bool is_clear[INDICES];
    GError **error;
} Decoder;

static void on_read(png_structp png, png_bytep to, size_t size) {
    Decoder *decoder = png_get_io_ptr(png);
    if (size > decoder->left)
        png_error(png, "it ends too soon");
    memcpy(to, decoder->next, size);
    decoder->next += size;
    decoder->left -= size;
}

static void on_error(png_structp png, png_const_charp message) {
    const Decoder *decoder = png_get_error_ptr(png);
    fail(decoder->error, "%s: is a damaged PNG (%s); export it again", decoder->path, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void read_palette(Decoder *decoder, png_structp png, png_infop info, Bitmap *bitmap) {
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int colour_count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &colours, &colour_count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    bitmap->palette.is_indexed = true;
    for (int pen = 0; pen < MIN(colour_count, PENS); pen++) {
        bitmap->palette.colours[pen] =
            palette_colour(colours[pen].red, colours[pen].green, colours[pen].blue);
        bitmap->palette.taken |= 1U << pen;
    }
    for (int index = 0; index < alpha_count; index++)
        decoder->is_clear[index] = alphas[index] == 0;
}

static bool decode(Decoder *decoder, png_structp png, png_infop info, Bitmap *bitmap) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, decoder, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    bitmap->width = png_get_image_width(png, info);
    bitmap->height = png_get_image_height(png, info);
    if ((uint64_t)bitmap->width * bitmap->height > MOST_PIXELS)
        return fail(decoder->error, "%s: is %u by %u, and the limit is %d pixels", decoder->path,
                    bitmap->width, bitmap->height, MOST_PIXELS);
    size_t row_bytes = bitmap->width;
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        read_palette(decoder, png, info, bitmap);
        png_set_packing(png);
    } else {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
        row_bytes *= CHANNELS;
    }
    bitmap->pens = g_malloc0(row_bytes * bitmap->height);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (size_t y = 0; y < bitmap->height; y++)
            png_read_row(png, bitmap->pens + y * row_bytes, NULL);
    png_read_end(png, NULL);
    return true;
}

static bool assign_pens(const Decoder *decoder, Bitmap *bitmap, unsigned bits) {
    size_t size = (size_t)bitmap->width * bitmap->height;
    bool has_solid_zero = !decoder->is_clear[0] && memchr(bitmap->pens, 0, size);
    for (size_t i = 0; i < size; i++) {
        unsigned index = bitmap->pens[i];
        if (decoder->is_clear[index] && has_solid_zero)
            return fail(decoder->error,
                        "%s: colour %u is transparent, but Suzy's transparent pen is 0, which is "
                        "in use; move that colour to the start of the palette",
                        decoder->path, index);
        if (decoder->is_clear[index])
            bitmap->pens[i] = 0;
        else if (index >> bits)
            return fail(decoder->error,
                        "%s: too many colours: the pixel at %zu,%zu has colour %u, and a %u-bit "
                        "sprite has only the first %u of the palette",
                        decoder->path, i % bitmap->width, i / bitmap->width, index, bits,
                        1U << bits);
    }
    return true;
}

/* A pixel that is more transparent than not is CLEAR. */
static uint16_t colour_at(const Bitmap *bitmap, size_t pixel) {
    const uint8_t *rgba = bitmap->pens + pixel * CHANNELS;
    return rgba[3] <= UINT8_MAX / 2 ? CLEAR : palette_colour(rgba[0], rgba[1], rgba[2]);
}

/* Turns the channels of each pixel into its pen, in place. */
static bool number_colours(const Decoder *decoder, Bitmap *bitmap, unsigned bits) {
    size_t size = (size_t)bitmap->width * bitmap->height;
    uint16_t rank[CLEAR + 1] = {0};
    unsigned count = 0, pens = 1U << bits;
    for (size_t i = 0; i < size; i++) {
        uint16_t colour = colour_at(bitmap, i);
        bitmap->has_clear |= colour == CLEAR;
        if (colour != CLEAR && !rank[colour])
            rank[colour] = (uint16_t)++count;
    }
    if (count + bitmap->has_clear > pens)
        return fail(
            decoder->error,
            "%s: too many colours: a Lynx would tell %u apart, and a %u-bit sprite has %u%s",
            decoder->path, count, bits, pens - bitmap->has_clear,
            bitmap->has_clear ? " besides the transparent one" : "");
    for (size_t i = 0; i < size; i++) {
        uint16_t colour = colour_at(bitmap, i);
        unsigned pen = bitmap->pens[i] = (uint8_t)(rank[colour] - (count == pens));
        if (colour != CLEAR) {
            bitmap->palette.colours[pen] = colour;
            bitmap->palette.taken |= 1U << pen;
        }
    }
    return true;
}

bool bitmap_read(Bitmap *bitmap, const char *path, unsigned bits, GError **error) {
    *bitmap = (Bitmap){0};
    g_autoptr(GBytes) file = file_read(path, FILE_LIMIT, error);
    if (!file)
        return false;
    Decoder decoder = {.path = path, .error = error};
    decoder.next = g_bytes_get_data(file, &decoder.left);
    if (decoder.left < SIGNATURE_BYTES || png_sig_cmp(decoder.next, 0, SIGNATURE_BYTES) != 0)
        return fail(error, "%s: is not a PNG; to pack it as it is, add \"as\": \"data\"", path);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool is_read = decode(&decoder, png, info, bitmap);
    png_destroy_read_struct(&png, &info, NULL);
    return is_read &&
           (bitmap->palette.is_indexed ? assign_pens : number_colours)(&decoder, bitmap, bits);
}

void bitmap_deinit(Bitmap *bitmap) { g_clear_pointer(&bitmap->pens, g_free); }
