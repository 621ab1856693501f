/* Compresses an asset for the runtime's unpacker. */
#include "cmd/assets/stream.h"

#include <lz4hc.h>
#include <stdint.h>

enum { PAGE = 256, SHORTEST_MATCH = 4, EXTENDED = 15, STOP = 0xFF, LONGEST_RECORD = 255 };
enum { TRAILER_BYTES = 1, STOP_BYTES = 3 /* a token, a distance and STOP */ };

typedef struct {
    size_t start, end, distance;
} Match;

static size_t read_length(const uint8_t **at, size_t nibble) {
    size_t length = nibble;
    for (bool more = nibble == EXTENDED; more; more = *(*at)++ == UINT8_MAX)
        length += **at;
    return length;
}

GArray *stream_find_matches(const GByteArray *data) {
    GArray *matches = g_array_new(false, false, sizeof(Match));
    if (data->len == 0)
        return matches;
    int room = LZ4_compressBound((int)data->len);
    g_autofree char *block = g_malloc((size_t)room);
    LZ4_compress_HC((const char *)data->data, block, (int)data->len, room, LZ4HC_CLEVEL_MAX);
    const uint8_t *at = (const uint8_t *)block;
    for (size_t done = 0;;) {
        unsigned token = *at++;
        size_t literals = read_length(&at, token >> 4);
        at += literals;
        Match match = {.start = done + literals};
        if (match.start == data->len)
            return matches;
        match.distance = at[0] | (size_t)at[1] << 8;
        at += 2;
        done = match.end = match.start + SHORTEST_MATCH + read_length(&at, token & EXTENDED);
        g_array_append_val(matches, match);
    }
}

typedef struct {
    const GByteArray *data;
    const GArray *matches;
    GByteArray *stream;
    size_t done, next_match;
    size_t near; /* the longest distance that takes one byte */
} Encoder;

static void put(Encoder *encoder, size_t value) {
    g_byte_array_append(encoder->stream, &(uint8_t){(uint8_t)value}, 1);
}

/* What is left of the next match in this page. With none, an empty one at the page's end. */
static Match next_match(Encoder *encoder, size_t page_end) {
    for (; encoder->next_match < encoder->matches->len; encoder->next_match++) {
        Match whole = g_array_index(encoder->matches, Match, encoder->next_match);
        Match part = {MAX(whole.start, encoder->done), MIN(whole.end, page_end), whole.distance};
        if (part.start + SHORTEST_MATCH <= part.end)
            return part;
        if (whole.end > page_end)
            break;
    }
    return (Match){page_end, page_end, 0};
}

static void put_literals(Encoder *encoder, size_t count, size_t match_code) {
    put(encoder, MIN(match_code, EXTENDED) << 4 | MIN(count, EXTENDED));
    if (count >= EXTENDED)
        put(encoder, count - EXTENDED);
    g_byte_array_append(encoder->stream, encoder->data->data + encoder->done, (unsigned)count);
    encoder->done += count;
}

static void put_sequence(Encoder *encoder, Match match) {
    size_t code = match.distance ? match.end - match.start - SHORTEST_MATCH : 0;
    put_literals(encoder, match.start - encoder->done, code);
    if (match.distance > encoder->near) {
        put(encoder, -match.distance >> 8);
        put(encoder, -match.distance);
    } else if (match.distance) {
        put(encoder, encoder->near - match.distance);
    }
    if (code >= EXTENDED)
        put(encoder, code - EXTENDED);
    encoder->done = match.end;
}

/* Codes the rest of a page, or as much as leaves room for the trailer before `limit`. */
static void put_record(Encoder *encoder, size_t limit) {
    size_t page_end = encoder->done + (encoder->data->len - encoder->done - 1) % PAGE + 1;
    while (encoder->done < page_end) {
        size_t done = encoder->done, used = encoder->stream->len;
        Match match = next_match(encoder, page_end);
        put_sequence(encoder, match);
        size_t reserve = TRAILER_BYTES + (match.end < page_end ? STOP_BYTES : 0);
        if (encoder->stream->len + reserve <= limit)
            continue;
        encoder->done = done;
        g_byte_array_set_size(encoder->stream, (unsigned)used);
        size_t room = limit - used - STOP_BYTES - TRAILER_BYTES;
        put_literals(encoder, MIN(match.start - done, room - (room >= EXTENDED)), EXTENDED);
        put(encoder, 0);
        put(encoder, STOP);
        return;
    }
}

GByteArray *stream_encode(const GByteArray *data, const GArray *matches, size_t position,
                          size_t block_size) {
    Encoder encoder = {.data = data,
                       .matches = matches,
                       .stream = g_byte_array_new(),
                       .near = PAGE - (data->len + PAGE - 1) / PAGE};
    while (encoder.done < data->len) {
        size_t start = encoder.stream->len;
        size_t block_end = start + block_size - (position + start) % block_size;
        put_record(&encoder, MIN(block_end, start + LONGEST_RECORD));
        size_t end = encoder.stream->len + TRAILER_BYTES;
        bool skips = end + STREAM_LEAD > block_end && encoder.done < data->len;
        put(&encoder, skips ? 0 : end - start);
        while (skips && encoder.stream->len < block_end)
            put(&encoder, UINT8_MAX);
    }
    return encoder.stream;
}
