/* The 6522: both timers, the flags and their enables, and ports whose inputs never change.
 *
 * A count of N that is written in cycle W reads N in cycle W+1 and $FFFF in cycle W+N+2, in the
 * middle of which the flag is set: that is the data sheet's N+1.5 cycles. Timer 1 then takes its
 * latch again, in either mode, and timer 2 counts on. */
#include "sim/chips/chip.h"

#include <glib.h>

enum { VIA_FLAG_T2 = 0x20, VIA_FLAG_T1 = 0x40, VIA_FLAG_ANY = 0x80 };
enum { ACR_SHIFTS = 0x1C, ACR_T2_PULSES = 0x20, ACR_T1_REPEATS = 0x40, ACR_T1_DRIVES_PB7 = 0x80 };

static uint64_t via_period(const Via *via) {
    return via->written[VIA_T1_LATCH_LOW] + 256U * via->written[VIA_T1_LATCH_HIGH] + 2U;
}

static bool via_has(const Via *via, unsigned acr_bit) { return via->written[VIA_ACR] & acr_bit; }

static uint16_t via_count(const Chip *chip, const ViaTimer *timer) {
    const Via *via = &chip->via;
    bool is_held = timer == &via->t2 && via_has(via, ACR_T2_PULSES);
    return is_held ? via->t2_held : (uint16_t)(timer->timeout - 1 - chip->now);
}

/* The next cycle in which a timer sets its flag. */
static uint64_t via_next(const Chip *chip, const ViaTimer *timer) {
    const Via *via = &chip->via;
    if (!timer->armed ||
        (timer == &via->t2 && via_has(via, ACR_T2_PULSES) && timer->timeout > via->t2_last_cycle))
        return CHIP_NEVER;
    return timer->timeout + (timer->timeout > chip->now ? 0 : via_period(via));
}

static void via_fire(Chip *chip, uint8_t flag, uint64_t first, uint64_t times) {
    Via *via = &chip->via;
    if (via->enabled & flag) {
        chip->output.lost += times - !(via->flags & flag);
        chip_drive(chip, true, first);
    }
    via->flags |= flag;
}

static void via_run(Chip *chip, uint64_t until) {
    Via *via = &chip->via;
    uint64_t period = via_period(via), first = via_next(chip, &via->t1);
    if (first <= until) {
        via->t1.armed = via_has(via, ACR_T1_REPEATS);
        uint64_t times = via->t1.armed ? (until - first) / period + 1 : 1;
        via_fire(chip, VIA_FLAG_T1, first, times);
        via->t1.fired = first + (times - 1) * period;
        via->pb7 ^= times & 1;
    }
    /* A latch that is written in the cycle of a time-out is still in time for it. */
    if (via->t1.timeout < until)
        via->t1.timeout += (until - via->t1.timeout + period - 1) / period * period;
    if (via_next(chip, &via->t2) <= until) {
        via_fire(chip, VIA_FLAG_T2, via->t2.timeout, 1);
        via->t2.fired = via->t2.timeout;
        via->t2.armed = false;
    }
}

/* A flag cannot be cleared in the cycle that sets it. */
static void via_clear(Chip *chip, unsigned flags) {
    Via *via = &chip->via;
    unsigned fresh = (via->t1.fired == chip->now ? VIA_FLAG_T1 : 0U) |
                     (via->t2.fired == chip->now ? VIA_FLAG_T2 : 0U);
    unsigned cleared = via->flags & flags & ~fresh;
    via->flags &= (uint8_t)~cleared;
    if (cleared & via->enabled) {
        chip->output.served = true;
        if (via->flags & via->enabled)
            chip->output.since = (cleared & VIA_FLAG_T1 ? via->t2 : via->t1).fired;
    }
    chip_drive(chip, via->flags & via->enabled, chip->now);
}

static uint8_t via_port(const Chip *chip, unsigned reg, unsigned ddr, uint8_t pins) {
    const uint8_t *written = chip->via.written;
    return (uint8_t)((written[reg] & written[ddr]) | (pins & ~written[ddr]));
}

static uint8_t via_read(Chip *chip, unsigned reg) {
    Via *via = &chip->via;
    switch (reg) {
    case VIA_PORT_B: {
        uint8_t value = via_port(chip, VIA_PORT_B, VIA_DDR_B, chip->setup.pins[1]);
        return via_has(via, ACR_T1_DRIVES_PB7) ? (uint8_t)((value & 0x7F) | via->pb7 << 7) : value;
    }
    case VIA_PORT_A:
    case VIA_PORT_A_PLAIN:
        return via_port(chip, VIA_PORT_A, VIA_DDR_A, chip->setup.pins[0]);
    case VIA_T1_LOW:
        via_clear(chip, VIA_FLAG_T1);
        return (uint8_t)via_count(chip, &via->t1);
    case VIA_T1_HIGH:
        return (uint8_t)(via_count(chip, &via->t1) >> 8);
    case VIA_T2_LOW:
        via_clear(chip, VIA_FLAG_T2);
        return (uint8_t)via_count(chip, &via->t2);
    case VIA_T2_HIGH:
        return (uint8_t)(via_count(chip, &via->t2) >> 8);
    case VIA_IFR:
        return via->flags | (chip->output.active ? VIA_FLAG_ANY : 0);
    case VIA_IER:
        return via->enabled | VIA_FLAG_ANY;
    default:
        return via->written[reg];
    }
}

static void via_write_acr(Chip *chip, uint8_t value) {
    Via *via = &chip->via;
    /* Timer 2 changes its clock a cycle late. */
    if (via_has(via, ACR_T2_PULSES) && !(value & ACR_T2_PULSES)) {
        via->t2.timeout = chip->now + via->t2_held + 2;
    } else if (!via_has(via, ACR_T2_PULSES)) {
        via->t2_held = (uint16_t)(via_count(chip, &via->t2) - 1);
        via->t2_last_cycle = chip->now + 1;
    }
    via->pb7 |= !via_has(via, ACR_T1_DRIVES_PB7);
    if (via->t1.fired == chip->now && !(value & ACR_T1_REPEATS))
        via->t1.armed = false;
    chip->shifts |= (value & ACR_SHIFTS) != 0;
}

static void via_write(Chip *chip, unsigned reg, uint8_t value) {
    Via *via = &chip->via;
    switch (reg) {
    case VIA_PORT_A_PLAIN:
        reg = VIA_PORT_A;
        break;
    case VIA_T1_LOW:
        reg = VIA_T1_LATCH_LOW;
        break;
    case VIA_T1_HIGH:
        via->written[VIA_T1_LATCH_HIGH] = value;
        via->t1.timeout = chip->now + via_period(via);
        via->t1.armed = true;
        via->pb7 = false;
        via_clear(chip, VIA_FLAG_T1);
        break;
    case VIA_T1_LATCH_HIGH:
        via_clear(chip, VIA_FLAG_T1);
        break;
    case VIA_T2_HIGH:
        via->t2_held = (uint16_t)(value << 8 | via->written[VIA_T2_LOW]);
        via->t2.timeout = chip->now + via->t2_held + 2;
        via->t2.armed = true;
        via_clear(chip, VIA_FLAG_T2);
        break;
    case VIA_ACR:
        via_write_acr(chip, value);
        break;
    case VIA_IFR:
        via_clear(chip, value);
        break;
    case VIA_IER:
        via->enabled = (value & VIA_FLAG_ANY ? via->enabled | value : via->enabled & ~value) & 0x7F;
        via_clear(chip, 0);
        break;
    default:
        break;
    }
    via->written[reg] = value;
}

static uint64_t via_next_of(const Chip *chip, unsigned flags) {
    return MIN(flags & VIA_FLAG_T1 ? via_next(chip, &chip->via.t1) : CHIP_NEVER,
               flags & VIA_FLAG_T2 ? via_next(chip, &chip->via.t2) : CHIP_NEVER);
}

static uint64_t via_due(const Chip *chip) { return via_next_of(chip, chip->via.enabled); }

static uint64_t via_steady_until(const Chip *chip, unsigned reg) {
    const Via *via = &chip->via;
    switch (reg) {
    case VIA_PORT_B:
        return via_has(via, ACR_T1_DRIVES_PB7) ? via_next(chip, &via->t1) : CHIP_NEVER;
    case VIA_T1_LOW:
        return via->flags & VIA_FLAG_T1 ? 0 : chip->now + 1;
    case VIA_T2_LOW:
        return via->flags & VIA_FLAG_T2 ? 0 : chip->now + 1;
    case VIA_T1_HIGH:
        return chip->now + 1 +
               (via->t1.timeout == chip->now ? 0 : via_count(chip, &via->t1) & 0xFFU);
    case VIA_T2_HIGH:
        return chip->now + 1 + (via_count(chip, &via->t2) & 0xFFU);
    case VIA_IFR:
        return via_next_of(chip, ~(unsigned)via->flags);
    default:
        return CHIP_NEVER;
    }
}

/* Reset leaves the counters and latches of a real chip as they happen to be. */
static void via_reset(Chip *chip) {
    ViaTimer idle = {.timeout = UINT16_MAX + 1, .fired = CHIP_NEVER};
    chip->via = (Via){.t1 = idle, .t2 = idle, .pb7 = true};
    chip->via.written[VIA_T1_LATCH_LOW] = chip->via.written[VIA_T1_LATCH_HIGH] = UINT8_MAX;
}

const ChipType VIA_TYPE = {.name = "6522",
                           .registers = VIA_REGISTERS,
                           .reset = via_reset,
                           .run = via_run,
                           .read = via_read,
                           .write = via_write,
                           .due = via_due,
                           .steady_until = via_steady_until};
