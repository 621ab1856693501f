/* Program files: headers, boot loaders, and whatever they then run. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Options) options = options_new();
    harness_run(options, data, size, 0);
    return 0;
}
