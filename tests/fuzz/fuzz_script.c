/* Input scripts. */
#include "sim/boards/lynx/script.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Symbols *none;
    none = none ? none : symbols_new();
    Script *script = script_read(harness_file(data, size), none, NULL);
    g_clear_pointer(&script, script_free);
    return 0;
}
