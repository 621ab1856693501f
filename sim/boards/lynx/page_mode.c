/* The rules of page mode, from captures of a console's bus; see docs/accuracy.md. */
#include "sim/boards/lynx/page_mode.h"

/* Mikey ends page mode after any access to the last byte of a row of 16. */
static bool stays_in_row(unsigned last_address) { return last_address % 16 != 15; }

/* An opcode fetch that sees the IRQ line leaves page mode to the second cycle alone. */
static unsigned fast_cycles(unsigned address, Stream stream, bool irq) {
    bool first =
        stream != STREAM_CLOSED && stays_in_row(stream == STREAM_NEXT ? address - 1 : address);
    bool second = stays_in_row(address), third = !irq && stays_in_row(address + 1);
    return (first ? 1U : 0) | (second ? 2U : 0) | (third ? 4U : 0);
}

const CpuTiming lynx_timing = {
    .cycle_ticks = 5, .short_cycles = fast_cycles, .samples_at_fetch = true};
