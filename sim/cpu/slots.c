#include "sim/cpu/slots.h"

enum { LEAP_PASSES = 4 };

G_GNUC_NO_INLINE SlottedRun slots_skip(const SlottedPass *pass, const CpuCore *core, Tally at,
                                       Tally deadline, uint64_t until) {
    const uint16_t *stolen = core->stolen;
    const uint64_t base = core->base.ticks, phase = (unsigned)pass->slot - base;
    const uint64_t stride = tally_ticks(pass->stride), lead = tally_ticks(pass->lead);
    const uint64_t period = (stride + SLOT_TICKS - 1) / SLOT_TICKS * SLOT_TICKS;
    const uint64_t first = tally_ticks(at) + lead, end = tally_ticks(deadline) + lead;
    uint64_t tick = first, passes = 0; /* the CPU tick at which the next read starts */
    while (tick + stride + SLOT_TICKS < end && base + tick + stolen[tick] < until) {
        uint64_t so_far = stolen[tick];
        tick += stride + (phase - tick - so_far) % SLOT_TICKS;
        passes++;
        /* Until the next stall, every pass takes the same whole number of rounds of the slots. */
        if (tick + LEAP_PASSES * period + SLOT_TICKS < end &&
            base + tick + LEAP_PASSES * period + so_far < until) {
            uint64_t more = (uint64_t)(stolen[tick] == so_far) + (stolen[tick + period] == so_far) +
                            (stolen[tick + 2 * period] == so_far) +
                            (stolen[tick + 3 * period] == so_far);
            tick += more * period;
            passes += more;
        }
    }
    return (SlottedRun){passes, tick - first - passes * stride};
}
