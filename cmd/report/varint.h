/* Numbers in LEB128: seven bits a byte, lowest first, with the top bit set on all but the last. */
#ifndef QPROF_VARINT_H
#define QPROF_VARINT_H

#include <glib.h>
#include <stdint.h>

enum { VARINT_BYTES = 10 }; /* at most */

static inline uint8_t *varint_put(uint8_t *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

static inline uint64_t varint_take(const uint8_t **in) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*in)++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

static inline void varint_append(GByteArray *bytes, uint64_t number) {
    uint8_t packed[VARINT_BYTES];
    g_byte_array_append(bytes, packed, (guint)(varint_put(packed, number) - packed));
}

#endif
