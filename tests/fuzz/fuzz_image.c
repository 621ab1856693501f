/* Program files: headers, boot loaders, the runtime's marks, and whatever then runs. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Options) options = options_new();
    harness_set(options, OPTION_SECONDS, "0.03");
    harness_run(options, data, size, 0);
    return 0;
}
