/* Encodes pens as Suzy's sprite data. */
#include "cmd/assets/sprite.h"

enum { LONGEST_LINE = 255, LONGEST_PACKET = 16, HEADER_BITS = 5, LITERAL_PACKET = 0x10 };
enum { WIDEST_LINE = LONGEST_LINE * 8 / (HEADER_BITS + 1) * LONGEST_PACKET };

typedef struct {
    GByteArray *data;
    unsigned pending, count;
} BitWriter;

static void put_bits(BitWriter *writer, unsigned value, unsigned count) {
    writer->pending = (writer->pending & UINT8_MAX) << count | value;
    writer->count += count;
    if (writer->count >= 8) {
        writer->count -= 8;
        g_byte_array_append(writer->data, &(uint8_t){(uint8_t)(writer->pending >> writer->count)},
                            1);
    }
}

static void put_pens(BitWriter *writer, const uint8_t *pens, unsigned count, unsigned bits) {
    for (unsigned i = 0; i < count; i++)
        put_bits(writer, pens[i], bits);
}

/* The first packet of the shortest coding from some pixel to the end of its line. */
typedef struct {
    unsigned total_bits, length;
    bool repeats;
} Packet;

static void put_packets(BitWriter *writer, const uint8_t *pens, unsigned width, unsigned bits) {
    g_autofree Packet *best = g_new0(Packet, width + 1);
    for (unsigned x = width; x-- > 0;) {
        best[x].total_bits = UINT32_MAX;
        bool same = true;
        for (unsigned length = 1; length <= MIN(LONGEST_PACKET, width - x); length++) {
            same &= pens[x + length - 1] == pens[x];
            bool repeats = same && length > 1; /* a repeat of one would end the line */
            unsigned total = HEADER_BITS + bits * (repeats ? 1 : length);
            total += best[x + length].total_bits;
            if (total <= best[x].total_bits)
                best[x] = (Packet){total, length, repeats};
        }
    }
    for (unsigned x = 0; x < width; x += best[x].length) {
        put_bits(writer, (best[x].repeats ? 0 : LITERAL_PACKET) | (best[x].length - 1),
                 HEADER_BITS);
        put_pens(writer, pens + x, best[x].repeats ? 1 : best[x].length, bits);
    }
}

static bool append_line(GByteArray *data, const uint8_t *pens, const SpriteFormat *format) {
    unsigned start = data->len;
    BitWriter writer = {.data = data};
    put_bits(&writer, 0, 8);
    (format->literal ? put_pens : put_packets)(&writer, pens, format->width, format->bits);
    put_bits(&writer, 0, 8 - writer.count); /* at least one: Suzy never uses a line's last bit */
    data->data[start] = (uint8_t)(data->len - start);
    return data->len - start <= LONGEST_LINE;
}

bool sprite_append(GByteArray *data, const Bitmap *bitmap, const SpriteFormat *format,
                   unsigned frame) {
    size_t across = bitmap->width / format->width;
    size_t left = frame % across * format->width, top = frame / across * format->height;
    for (size_t y = top; y < top + format->height; y++)
        if (format->width > WIDEST_LINE ||
            !append_line(data, bitmap->pens + y * bitmap->width + left, format))
            return false;
    g_byte_array_append(data, &(uint8_t){0}, 1);
    return true;
}
