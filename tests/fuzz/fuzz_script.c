/* Input scripts. */
#include "sim/boards/script.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Symbols *none;
    none = none ? none : symbols_new();
    const char *path = harness_file(data, size);
    script_free(script_read(path, SCRIPT_BUTTONS, none, NULL));
    script_free(script_read(path, SCRIPT_TYPING, none, NULL));
    return 0;
}
