/* Every kind of symbol file, and libraries, and then questions about it. The last bytes are an
 * ADDR. */
#include "tests/fuzz/harness.h"

#include <string.h>

static void ask_about(const Symbols *symbols, uint16_t address, const uint8_t *memory) {
    Overlay overlay = symbols_overlay_at(symbols, address, memory);
    g_free(symbols_describe(symbols, address, overlay));
    symbols_line(symbols, address, overlay);
    symbols_is_function(symbols, address, overlay);
    symbols_overlay_name(symbols, overlay);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static uint8_t memory[MEMORY_SIZE];
    memcpy(memory + 0x2000, data, MIN(size, (size_t)0x1000));
    g_autoptr(GBytes) file = g_bytes_new(data, size);
    ImagePart part = {0x400, (uint32_t)MIN(size, (size_t)0x1000), g_bytes_get_data(file, NULL)};
    Image image = {.kind = size & 1 ? IMAGE_RAW : IMAGE_CART,
                   .file = file,
                   .body = g_bytes_get_data(file, NULL),
                   .body_size = size,
                   .load = 0x400,
                   .entry = 0x400,
                   .parts = &part,
                   .part_count = size > 0,
                   .has_linkers_length = true};
    g_autoptr(Symbols) symbols = symbols_new();
    symbols_parse(symbols, file, "name", &image, NULL);
    symbols_check_fit(symbols, &image, true);
    if (size > 0)
        symbols_recognise(symbols, &image, file);
    symbols_index(symbols);

    g_autoptr(GArray) functions = symbols_functions(symbols);
    for (unsigned i = 0; i < functions->len; i++)
        ask_about(symbols, g_array_index(functions, uint16_t, i) + 1, memory);
    for (unsigned address = 0; address < MEMORY_SIZE; address += 0xFFF)
        ask_about(symbols, (uint16_t)address, memory);
    size_t tail = MIN(size, size % 16);
    g_autofree char *text = g_strndup((const char *)data + size - tail, tail);
    symbols_resolve(symbols, text, &(Place){0}, NULL);
    return 0;
}
