/* Random accesses to Suzy and Mikey. The input is both their list and the sprites in memory. */
#include "tests/fuzz/harness.h"

#include <string.h>

enum { ORIGIN = 0x200, HEADER_SIZE = 10, MOST_STEPS = 256, MOST_DATA = 4096 };

#define EMIT(code, ...)                                                                            \
    g_byte_array_append(code, (const uint8_t[]){__VA_ARGS__},                                      \
                        sizeof((const uint8_t[]){__VA_ARGS__}))
#define STORE(code, address, value) EMIT(code, 0xA9, value, 0x8D, (address)&0xFF, (address) >> 8)

static void emit_step(GByteArray *code, uint8_t kind, uint8_t low, uint8_t value) {
    unsigned address = (kind & 1 ? 0xFD00U : 0xFC00U) + low;
    switch (kind / 2 % 8) {
    case 0:
        EMIT(code, 0xAD, low, (uint8_t)(address >> 8)); /* lda */
        break;
    case 1:
        EMIT(code, 0xA2, value, 0xCA, 0xD0, 0xFD); /* a delay */
        break;
    case 2:
        EMIT(code, value & 1 ? 0x58 : 0x78); /* cli or sei */
        break;
    case 3: /* draws from a place in the input */
        STORE(code, 0xFC10, low);
        STORE(code, 0xFC11, (ORIGIN >> 8) + value % 4);
        STORE(code, 0xFC90, 1);
        STORE(code, 0xFC91, 1);
        STORE(code, 0xFD90, 0);
        STORE(code, 0xFD91, 0);
        break;
    default:
        STORE(code, address, value);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 4)
        return 0;
    size = MIN(size, (size_t)MOST_DATA);
    g_autoptr(GByteArray) code = g_byte_array_new();
    EMIT(code, 0x80, 8, ORIGIN >> 8, 0, 0, 0, 'B', 'S', '9', '3');
    g_byte_array_append(code, data, (unsigned)size);

    /* The handler acknowledges the sources that the first byte names. */
    unsigned handler = ORIGIN + code->len - HEADER_SIZE;
    STORE(code, 0xFD80, data[0]);
    EMIT(code, 0x40);
    unsigned entry = ORIGIN + code->len - HEADER_SIZE;
    STORE(code, 0xFFF9, 0x0C);
    STORE(code, 0xFFFE, handler & 0xFF);
    STORE(code, 0xFFFF, (uint8_t)(handler >> 8));
    for (size_t at = 2; at + 3 <= size && at < 3 * MOST_STEPS; at += 3)
        emit_step(code, data[at], data[at + 1], data[at + 2]);
    EMIT(code, 0x4C, entry & 0xFF, (uint8_t)(entry >> 8));

    g_autoptr(Options) options = options_new();
    harness_set(options, OPTION_ENTRY, "%u", entry);
    harness_set(options, OPTION_MACHINE, data[1] & 0x80 ? "lynx1" : "lynx2");
    harness_set(options, OPTION_EEPROM_CHIP, "%s",
                OPTIONS[OPTION_EEPROM_CHIP].choices[data[0] % 10]);
    harness_set(options, OPTION_SEED, "%d", data[1]);
    harness_run(options, code->data, code->len, data[1]);
    return 0;
}
