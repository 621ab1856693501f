/* The `png`, `sheet` and `overdraw` formats. */
#include "cmd/report/picture.h"

#include "cmd/report/formats.h"

#include <inttypes.h>
#include <png.h>
#include <string.h>

enum { RGB = 3, SHEET_COLUMNS = 6, BORDER = 4, SHEET_GREY = 0x28 };
enum { DOT = 2, DIGIT_COLUMNS = 3, DIGIT_ROWS = 5, LABEL_HEIGHT = DIGIT_ROWS * DOT + BORDER };

typedef struct {
    unsigned width, height;
    uint8_t *rgb;
} RgbImage;

static GBytes *encode(unsigned width, unsigned height, const uint8_t *rgb) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = width,
                       .height = height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = g_malloc(size);
    if (!png_image_write_to_memory(&image, bytes, &size, 0, rgb, 0, NULL))
        g_error("libpng: %s", image.message); /* the buffer suffices, so memory has run out */
    return g_bytes_new_take(bytes, size);
}

static void write_png(FILE *out, unsigned width, unsigned height, const uint8_t *rgb) {
    g_autoptr(GBytes) png = encode(width, height, rgb);
    fwrite(g_bytes_get_data(png, NULL), 1, g_bytes_get_size(png), out);
}

char *picture_url(const Screen *screen) {
    g_autoptr(GBytes) png = encode(screen->width, screen->height, screen->rgb);
    g_autofree char *base64 = g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
    return g_strconcat("data:image/png;base64,", base64, NULL);
}

bool screen_write(Writer *writer, const Report *report, GError **error) {
    if (!report->screen)
        return fail(error, "there is no picture: this machine has no screen");
    write_png(writer->out, report->screen->width, report->screen->height, report->screen->rgb);
    return true;
}

static RgbImage canvas_new(unsigned width, unsigned height) {
    size_t size = (size_t)width * height * RGB;
    return (RgbImage){width, height, memset(g_malloc(size), SHEET_GREY, size)};
}

static uint8_t *pixel(const RgbImage *canvas, unsigned x, unsigned y) {
    return canvas->rgb + ((size_t)y * canvas->width + x) * RGB;
}

/* One octal digit of a glyph is one row of three dots. */
static void draw_glyph(const RgbImage *canvas, unsigned left, unsigned top, unsigned glyph) {
    for (unsigned y = 0; y < DIGIT_ROWS * DOT; y++)
        for (unsigned x = 0; x < DIGIT_COLUMNS * DOT; x++) {
            unsigned bit = (DIGIT_ROWS - y / DOT) * DIGIT_COLUMNS - 1 - x / DOT;
            if (glyph >> bit & 1)
                memset(pixel(canvas, left + x, top + y), 0xFF, RGB);
        }
}

static void draw_number(const RgbImage *canvas, unsigned left, unsigned top, uint64_t number) {
    static const uint16_t DIGITS[] = {075557, 026227, 071747, 071717, 055711,
                                      074717, 074757, 071111, 075757, 075717};
    g_autofree char *text = g_strdup_printf("%" PRIu64, number);
    for (const char *digit = text; *digit; digit++, left += (DIGIT_COLUMNS + 1) * DOT)
        draw_glyph(canvas, left, top, DIGITS[*digit - '0']);
}

static void write_sheet(FILE *out, const Snapshot *shots, unsigned count) {
    unsigned width = shots->screen.width, height = shots->screen.height;
    unsigned pitch_x = width + BORDER, pitch_y = LABEL_HEIGHT + height + BORDER;
    unsigned columns = MIN(count, SHEET_COLUMNS), rows = (count + columns - 1) / columns;

    RgbImage sheet = canvas_new(BORDER + columns * pitch_x, BORDER + rows * pitch_y);
    for (unsigned i = 0; i < count; i++) {
        unsigned left = BORDER + i % columns * pitch_x, top = BORDER + i / columns * pitch_y;
        draw_number(&sheet, left, top + DOT, shots[i].frame);
        for (unsigned y = 0; y < height; y++)
            memcpy(pixel(&sheet, left, top + LABEL_HEIGHT + y),
                   shots[i].screen.rgb + y * width * RGB, width * RGB);
    }
    write_png(out, sheet.width, sheet.height, sheet.rgb);
    g_free(sheet.rgb);
}

/* A run that measured no whole frame still has the screen at which it ended. */
bool sheet_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    Snapshot last = {(uint64_t)figure_or_zero(report->figures, "run.start_frame"), *report->screen};
    if (report->snapshots->len)
        write_sheet(writer->out, (const Snapshot *)report->snapshots->data, report->snapshots->len);
    else
        write_sheet(writer->out, &last, 1);
    return true;
}

/* For no write, one, and so on; the last serves for any more. Each is lighter than the one before.
 */
static const uint8_t HEAT[][RGB] = {{0, 0, 0},      {30, 40, 110},   {30, 115, 160}, {60, 175, 110},
                                    {235, 170, 40}, {255, 215, 130}, {255, 255, 255}};

static void draw_box(const RgbImage *canvas, unsigned left, unsigned top, unsigned side,
                     size_t heat) {
    for (unsigned y = 0; y < side; y++)
        for (unsigned x = 0; x < side; x++)
            memcpy(pixel(canvas, left + x, top + y), HEAT[MIN(heat, G_N_ELEMENTS(HEAT) - 1)], RGB);
}

char *picture_overdraw_url(const Overdraw *overdraw) {
    g_autofree Screen *map = g_new(Screen, 1);
    map->width = overdraw->width;
    map->height = G_N_ELEMENTS(overdraw->writes) / overdraw->width;
    RgbImage canvas = {map->width, map->height, map->rgb};
    for (unsigned i = 0; i < G_N_ELEMENTS(overdraw->writes); i++)
        draw_box(&canvas, i % map->width, i / map->width, 1, overdraw->writes[i]);
    return picture_url(map);
}

bool overdraw_write(Writer *writer, const Report *report, GError **error) {
    enum { SCALE = 4, KEY_SIDE = DIGIT_ROWS * DOT, KEY_PITCH = 4 * KEY_SIDE, PLUS = 002720 };
    const Overdraw *overdraw = report->overdraw;
    if (!overdraw)
        return fail(
            error, "there is no overdraw to show: none of the worst pictures lasts under a second");
    unsigned width = overdraw->width, height = G_N_ELEMENTS(overdraw->writes) / width;
    unsigned key_top = height * SCALE + 2 * BORDER;
    RgbImage map = canvas_new(width * SCALE + 2 * BORDER, key_top + LABEL_HEIGHT);
    for (unsigned i = 0; i < width * height; i++)
        draw_box(&map, BORDER + i % width * SCALE, BORDER + i / width * SCALE, SCALE,
                 overdraw->writes[i]);
    for (unsigned heat = 0; heat < G_N_ELEMENTS(HEAT); heat++) {
        draw_box(&map, BORDER + heat * KEY_PITCH, key_top, KEY_SIDE, heat);
        unsigned left = 2 * BORDER + heat * KEY_PITCH + KEY_SIDE;
        draw_number(&map, left, key_top, heat);
        if (heat == G_N_ELEMENTS(HEAT) - 1)
            draw_glyph(&map, left + (DIGIT_COLUMNS + 1) * DOT, key_top, PLUS);
    }
    write_png(writer->out, map.width, map.height, map.rgb);
    g_free(map.rgb);
    return true;
}
