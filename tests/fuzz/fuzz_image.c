/* Program files: headers, boot loaders, the runtime's marks, and whatever then runs. The size picks
 * the machine. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const MACHINES[8] = {"6502", "profiles/boards/c64.json",
                                            "profiles/boards/breadboard.json"};
    g_autoptr(Options) options = options_new();
    if (MACHINES[size % G_N_ELEMENTS(MACHINES)])
        harness_set(options, OPTION_MACHINE, "%s", MACHINES[size % G_N_ELEMENTS(MACHINES)]);
    harness_set(options, OPTION_SECONDS, "0.03");
    harness_run(options, data, size, 0);
    return 0;
}
