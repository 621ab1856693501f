/* Text decoding, JSON, profiles, and the addresses, cells and budgets in them. */
#include "cmd/options/profile.h"
#include "cmd/program/run_spec.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Options) options = profile_read(harness_file(data, size), NULL);
    if (!options)
        return 0;
    g_autoptr(Options) merged = options_copy(options);
    options_override(merged, options);
    g_autoptr(Symbols) symbols = symbols_new();
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    run_spec_resolve(&(Program){.options = merged, .symbols = symbols, .owned = owned}, NULL);
    return 0;
}
