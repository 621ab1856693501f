/* A periodic source. Each tick sets bit 7 of its status, and any access to that clears it. It
 * interrupts while that bit and bit 7 of its control register are both set. */
#include "sim/chips/chip.h"

enum { TICKER_BIT = 0x80 };

static void ticker_reset(Chip *chip) {
    chip->ticker = (Ticker){.next = chip->setup.period, .is_enabled = !chip->setup.starts_off};
}

static void ticker_run(Chip *chip, uint64_t until) {
    Ticker *ticker = &chip->ticker;
    if (until < ticker->next)
        return;
    uint64_t late = until - ticker->next;
    uint64_t more = late < chip->setup.period ? 0 : late / chip->setup.period;
    if (ticker->is_enabled) {
        chip->output.lost += more + ticker->has_ticked;
        chip_drive(chip, true, ticker->next);
    }
    ticker->has_ticked = true;
    ticker->next += (more + 1) * chip->setup.period;
}

static void ticker_write(Chip *chip, unsigned reg, uint8_t value) {
    Ticker *ticker = &chip->ticker;
    if (reg == TICKER_CONTROL)
        ticker->is_enabled = value & TICKER_BIT;
    else
        ticker->has_ticked = false;
    chip_drive(chip, ticker->has_ticked && ticker->is_enabled, chip->now);
}

static uint8_t ticker_read(Chip *chip, unsigned reg) {
    bool is_set = reg == TICKER_CONTROL ? chip->ticker.is_enabled : chip->ticker.has_ticked;
    if (reg == TICKER_STATUS)
        ticker_write(chip, reg, 0);
    return is_set ? TICKER_BIT : 0;
}

static uint64_t ticker_due(const Chip *chip) {
    return chip->ticker.is_enabled ? chip->ticker.next : CHIP_NEVER;
}

static uint64_t ticker_steady_until(const Chip *chip, unsigned reg) {
    return reg == TICKER_CONTROL ? CHIP_NEVER : chip->ticker.has_ticked ? 0 : chip->ticker.next;
}

const ChipType TICKER_TYPE = {.name = "ticker",
                              .registers = TICKER_REGISTERS,
                              .read_clears = true,
                              .reset = ticker_reset,
                              .run = ticker_run,
                              .read = ticker_read,
                              .write = ticker_write,
                              .due = ticker_due,
                              .steady_until = ticker_steady_until};
