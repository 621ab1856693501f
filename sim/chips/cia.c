/* The 6526: both timers, the time of day, the interrupt register, and ports whose inputs never
 * change. The CNT pin stays high.
 *
 * The data sheet gives the period, which is the latch plus one. The delays are those that were
 * measured on the original chip: a count pulse takes two cycles to reach the counter, a forced load
 * takes one, and the output follows a flag by one. So the few cycles round each write and underflow
 * are stepped, and all others are leapt over. */
#include "sim/chips/chip.h"

#include <glib.h>
#include <string.h>

enum { CIA_FLAG_A = 0x01, CIA_FLAG_B = 0x02, CIA_FLAG_ALARM = 0x04, CIA_FLAG_ANY = 0x80 };
enum {
    CIA_STARTED = 0x01,
    CIA_DRIVES_PORT = 0x02,
    CIA_TOGGLES = 0x04,
    CIA_ONE_SHOT = 0x08,
    CIA_FORCE_LOAD = 0x10,
    CIA_COUNTS_CNT = 0x20,
    CIA_A_SHIFTS_OUT = 0x40,
    CIA_B_COUNTS_A = 0x40,
    CIA_A_50_HZ = 0x80,
    CIA_B_SETS_ALARM = 0x80,
};
enum { PULSE_NEW = 1, PULSE_NEXT = 2, PULSE_NOW = 4, LOAD_NEXT = 1, LOAD_NOW = 2 };
enum { TENTHS, SECONDS, MINUTES, HOURS, HOURS_PM = 0x80 };

/* How many leaps and steps a look ahead takes before it gives a cycle at which to ask again. */
enum { CIA_LOOK_AHEAD = 24 };

static bool cia_counts_cycles(const Cia *cia, unsigned index) {
    unsigned mode = CIA_STARTED | CIA_COUNTS_CNT | (index ? CIA_B_COUNTS_A : 0);
    return (cia->timers[index].control & mode) == CIA_STARTED;
}

static void cia_step_timer(CiaTimer *timer, bool pulse) {
    unsigned pulses = timer->pulses | (pulse ? PULSE_NEW : 0U);
    bool is_one_shot = timer->control & CIA_ONE_SHOT;
    if (pulses & PULSE_NOW)
        timer->count--;
    timer->has_underflowed = timer->count == 0 && (pulses & PULSE_NEXT);
    timer->toggle ^= timer->has_underflowed;
    if (timer->has_underflowed && (is_one_shot || timer->was_one_shot)) {
        timer->control &= (uint8_t)~CIA_STARTED;
        pulses = 0;
    }
    timer->has_loaded = timer->has_underflowed || (timer->loads & LOAD_NOW);
    if (timer->has_loaded) {
        timer->count = timer->latch;
        pulses &= PULSE_NEW;
    }
    timer->pulses = pulses << 1 & (PULSE_NEXT | PULSE_NOW);
    timer->loads = timer->loads << 1 & LOAD_NOW;
    timer->was_one_shot = is_one_shot;
}

static void cia_fire(Chip *chip, uint8_t flag) {
    chip->output.lost += (chip->cia.flags & chip->cia.enabled & flag) != 0;
    chip->cia.flags |= flag;
}

static void cia_await_beat(Chip *chip) {
    uint64_t beat = chip_scale(chip->now, chip->setup.input_hz, chip->setup.clock_hz, false) + 1;
    chip->cia.clock.next_beat = chip_scale(beat, chip->setup.clock_hz, chip->setup.input_hz, true);
}

/* Adds one to two decimal digits. True if they have gone past `last`, and so back to `first`. */
static bool cia_carry(uint8_t *digits, uint8_t first, uint8_t last) {
    bool wraps = *digits >= last;
    *digits = wraps ? first : (uint8_t)(*digits + ((*digits & 0x0F) == 9 ? 7 : 1));
    return wraps;
}

static void cia_beat(Chip *chip) {
    CiaClock *clock = &chip->cia.clock;
    cia_await_beat(chip);
    if (++clock->beats < (chip->cia.timers[0].control & CIA_A_50_HZ ? 5 : 6))
        return;
    clock->beats = 0;
    uint8_t *time = clock->time;
    if (cia_carry(&time[TENTHS], 0, 9) && cia_carry(&time[SECONDS], 0, 0x59) &&
        cia_carry(&time[MINUTES], 0, 0x59)) {
        uint8_t hours = time[HOURS] & (uint8_t)~HOURS_PM;
        cia_carry(&hours, 1, 0x12);
        time[HOURS] =
            (uint8_t)(((time[HOURS] & HOURS_PM) ^ (hours == 0x12 ? HOURS_PM : 0)) | hours);
    }
    if (memcmp(time, clock->alarm, sizeof clock->alarm) == 0)
        cia_fire(chip, CIA_FLAG_ALARM);
}

static void cia_step(Chip *chip) {
    Cia *cia = &chip->cia;
    CiaTimer *a = &cia->timers[0], *b = &cia->timers[1];
    chip->now++;
    if (cia->is_raising)
        chip_drive(chip, true, chip->now);
    cia_step_timer(a, cia_counts_cycles(cia, 0));
    bool follows = (b->control & CIA_STARTED) && (b->control & CIA_B_COUNTS_A);
    cia_step_timer(b, follows ? a->has_underflowed : cia_counts_cycles(cia, 1));
    if (a->has_underflowed)
        cia_fire(chip, CIA_FLAG_A);
    if (b->has_underflowed)
        cia_fire(chip, CIA_FLAG_B);
    if (chip->now == cia->clock.next_beat)
        cia_beat(chip);
    cia->is_raising = !chip->output.active && (cia->flags & cia->enabled);
}

/* The last cycle up to which nothing happens but that the running counters go down. */
static uint64_t cia_calm_until(const Chip *chip) {
    const Cia *cia = &chip->cia;
    if (cia->is_raising || (!chip->output.active && (cia->flags & cia->enabled)))
        return chip->now;
    uint64_t until = cia->clock.next_beat - (cia->clock.next_beat != CHIP_NEVER);
    for (unsigned i = 0; i < 2; i++) {
        const CiaTimer *timer = &cia->timers[i];
        bool counts = cia_counts_cycles(cia, i);
        if (timer->loads || timer->has_loaded ||
            timer->was_one_shot != ((timer->control & CIA_ONE_SHOT) != 0) ||
            timer->pulses != (counts ? PULSE_NEXT | PULSE_NOW : 0))
            return chip->now;
        if (counts)
            until = MIN(until, chip->now + (uint16_t)(timer->count - 1));
    }
    return until;
}

static void cia_leap(Chip *chip, uint64_t until) {
    for (unsigned i = 0; i < 2; i++)
        if (chip->cia.timers[i].pulses)
            chip->cia.timers[i].count -= (uint16_t)(until - chip->now);
    chip->now = until;
}

static void cia_run(Chip *chip, uint64_t until) {
    while (chip->now < until) {
        uint64_t calm = cia_calm_until(chip);
        if (calm > chip->now)
            cia_leap(chip, MIN(calm, until));
        if (chip->now < until)
            cia_step(chip);
    }
}

/* A cycle before which the output stays off, and none of `flags` is set. */
static uint64_t cia_look_ahead(const Chip *chip, uint8_t flags) {
    Chip ahead = *chip;
    for (int i = 0; i < CIA_LOOK_AHEAD; i++) {
        uint64_t calm = cia_calm_until(&ahead);
        if (calm == CHIP_NEVER)
            return CHIP_NEVER;
        if (calm > ahead.now)
            cia_leap(&ahead, calm);
        cia_step(&ahead);
        if (ahead.output.active || (ahead.cia.flags & flags))
            break;
    }
    return ahead.now;
}

static uint64_t cia_due(const Chip *chip) {
    return chip->cia.enabled || chip->cia.is_raising ? cia_look_ahead(chip, 0) : CHIP_NEVER;
}

static uint8_t cia_port(const Chip *chip, unsigned port) {
    const Cia *cia = &chip->cia;
    unsigned outputs = cia->written[CIA_DDR_A + port];
    unsigned value = (cia->written[port] & outputs) | (chip->setup.pins[port] & ~outputs);
    for (unsigned i = 0; i < 2 && port == CIA_PORT_B; i++) {
        const CiaTimer *timer = &cia->timers[i];
        unsigned level = timer->control & CIA_TOGGLES ? timer->toggle : timer->has_underflowed;
        if (timer->control & CIA_DRIVES_PORT)
            value = (value & ~(0x40U << i)) | level << (6 + i);
    }
    return (uint8_t)value;
}

/* Reading the hours freezes what all four registers show, until the tenths are read. */
static uint8_t cia_read_clock(CiaClock *clock, unsigned part) {
    if (!clock->is_frozen)
        memcpy(clock->frozen, clock->time, sizeof clock->frozen);
    if (part == HOURS || part == TENTHS)
        clock->is_frozen = part == HOURS;
    return clock->frozen[part];
}

static uint8_t cia_read(Chip *chip, unsigned reg) {
    Cia *cia = &chip->cia;
    if (reg <= CIA_PORT_B)
        return cia_port(chip, reg);
    if (reg >= CIA_A_LOW && reg <= CIA_B_HIGH)
        return (uint8_t)(cia->timers[reg >= CIA_B_LOW].count >> (reg & 1) * 8);
    if (reg >= CIA_TENTHS && reg <= CIA_HOURS)
        return cia_read_clock(&cia->clock, reg - CIA_TENTHS);
    if (reg >= CIA_CONTROL_A)
        return cia->timers[reg - CIA_CONTROL_A].control;
    if (reg != CIA_ICR)
        return cia->written[reg];
    uint8_t value = cia->flags | (chip->output.active ? CIA_FLAG_ANY : 0);
    cia->flags = 0;
    cia->is_raising = false;
    chip_drive(chip, false, chip->now);
    return value;
}

static void cia_write_latch(CiaTimer *timer, bool is_high, uint8_t value) {
    timer->latch = (uint16_t)(is_high ? value << 8 | (timer->latch & 0x00FF)
                                      : value | (timer->latch & 0xFF00));
    if (timer->has_loaded)
        timer->count = timer->latch;
    if (is_high && !(timer->control & CIA_STARTED))
        timer->loads |= LOAD_NEXT;
}

/* Writing the hours stops the clock, until the tenths are written. */
static void cia_write_clock(Chip *chip, unsigned part, uint8_t value) {
    static const uint8_t kept[] = {0x0F, 0x7F, 0x7F, 0x9F};
    CiaClock *clock = &chip->cia.clock;
    bool is_alarm = chip->cia.timers[1].control & CIA_B_SETS_ALARM;
    (is_alarm ? clock->alarm : clock->time)[part] = value & kept[part];
    if (!is_alarm && part == HOURS)
        clock->next_beat = CHIP_NEVER;
    if (!is_alarm && part == TENTHS && clock->next_beat == CHIP_NEVER) {
        clock->beats = 0;
        cia_await_beat(chip);
    }
}

static void cia_write_control(CiaTimer *timer, uint8_t value) {
    if (value & ~timer->control & CIA_STARTED)
        timer->toggle = true;
    if (value & CIA_FORCE_LOAD)
        timer->loads |= LOAD_NEXT;
    timer->control = value & (uint8_t)~CIA_FORCE_LOAD;
}

static void cia_write(Chip *chip, unsigned reg, uint8_t value) {
    Cia *cia = &chip->cia;
    if (reg >= CIA_A_LOW && reg <= CIA_B_HIGH)
        cia_write_latch(&cia->timers[reg >= CIA_B_LOW], reg & 1, value);
    else if (reg >= CIA_TENTHS && reg <= CIA_HOURS)
        cia_write_clock(chip, reg - CIA_TENTHS, value);
    else if (reg >= CIA_CONTROL_A)
        cia_write_control(&cia->timers[reg - CIA_CONTROL_A], value);
    else if (reg == CIA_ICR)
        cia->enabled = (value & CIA_FLAG_ANY ? cia->enabled | value : cia->enabled & ~value) & 0x1F;
    else
        cia->written[reg] = value;
    chip->shifts |= reg == CIA_SHIFT && (cia->timers[0].control & CIA_A_SHIFTS_OUT);
}

static uint64_t cia_steady_until(const Chip *chip, unsigned reg) {
    const Cia *cia = &chip->cia;
    if (reg == CIA_ICR)
        return cia->flags ? 0 : cia_look_ahead(chip, UINT8_MAX);
    if (reg == (cia->clock.is_frozen ? CIA_TENTHS : CIA_HOURS))
        return 0;
    if (reg >= CIA_TENTHS && reg <= CIA_HOURS)
        return cia->clock.next_beat;
    bool is_count = reg >= CIA_A_LOW && reg <= CIA_B_HIGH;
    bool is_driven = (cia->timers[0].control | cia->timers[1].control) & CIA_DRIVES_PORT;
    if (!is_count && reg < CIA_CONTROL_A && !(reg == CIA_PORT_B && is_driven))
        return CHIP_NEVER;
    uint64_t calm = cia_calm_until(chip);
    const CiaTimer *timer = &cia->timers[reg >= CIA_B_LOW];
    if (is_count && timer->pulses)
        calm = MIN(calm, chip->now + (reg & 1 ? timer->count & 0xFFU : 0));
    return calm + (calm != CHIP_NEVER);
}

static void cia_reset(Chip *chip) {
    CiaTimer idle = {.count = UINT16_MAX, .latch = UINT16_MAX};
    chip->cia =
        (Cia){.timers = {idle, idle}, .clock = {.time = {[HOURS] = 1}, .next_beat = CHIP_NEVER}};
}

const ChipType CIA_TYPE = {.name = "6526",
                           .registers = CIA_REGISTERS,
                           .read_clears = true,
                           .reset = cia_reset,
                           .run = cia_run,
                           .read = cia_read,
                           .write = cia_write,
                           .due = cia_due,
                           .steady_until = cia_steady_until};
