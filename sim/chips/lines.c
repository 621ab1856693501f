/* A line counter, with the four registers that a VIC-II has for its raster. It counts from line 0
 * at power-on, and sets its flag when the line becomes equal to the one that was written. */
#include "sim/chips/chip.h"

enum { LINES_FLAG = 0x01, LINES_UNUSED = 0x70, LINES_TOP = 0x80 };

static uint64_t lines_present(const Chip *chip) {
    return chip->now / chip->setup.period % chip->setup.lines;
}

static uint64_t lines_wanted(const Lines *lines) {
    return (lines->high & LINES_TOP) * 2U + lines->low;
}

/* The first cycle after the present in which a line starts. */
static uint64_t lines_start(const Chip *chip, uint64_t line) {
    uint64_t frame = chip->setup.period * chip->setup.lines;
    uint64_t start = chip->now - chip->now % frame + line * chip->setup.period;
    return line >= chip->setup.lines ? CHIP_NEVER : start > chip->now ? start : start + frame;
}

static uint64_t lines_next_match(const Chip *chip) {
    return lines_start(chip, lines_wanted(&chip->lines));
}

static void lines_run(Chip *chip, uint64_t until) {
    Lines *lines = &chip->lines;
    uint64_t first = lines_next_match(chip);
    if (first > until)
        return;
    if (lines->is_enabled) {
        uint64_t frame = chip->setup.period * chip->setup.lines;
        chip->output.lost += (until - first) / frame + lines->has_matched;
        chip_drive(chip, true, first);
    }
    lines->has_matched = true;
}

static uint8_t lines_read(Chip *chip, unsigned reg) {
    const Lines *lines = &chip->lines;
    switch (reg) {
    case LINES_HIGH:
        return (uint8_t)((lines->high & 0x7FU) | (lines_present(chip) >> 1 & LINES_TOP));
    case LINES_LOW:
        return (uint8_t)lines_present(chip);
    case LINES_STATUS:
        return LINES_UNUSED | lines->has_matched | (chip->output.active ? LINES_TOP : 0);
    default:
        return LINES_TOP | LINES_UNUSED | lines->is_enabled;
    }
}

static void lines_write(Chip *chip, unsigned reg, uint8_t value) {
    Lines *lines = &chip->lines;
    uint64_t before = lines_wanted(lines);
    if (reg == LINES_HIGH)
        lines->high = value;
    else if (reg == LINES_LOW)
        lines->low = value;
    else if (reg == LINES_ENABLE)
        lines->is_enabled = value & LINES_FLAG;
    else if (value & LINES_FLAG)
        lines->has_matched = false;
    if (lines_wanted(lines) != before && lines_wanted(lines) == lines_present(chip))
        lines->has_matched = true;
    chip_drive(chip, lines->has_matched && lines->is_enabled, chip->now);
}

static uint64_t lines_due(const Chip *chip) {
    return chip->lines.is_enabled ? lines_next_match(chip) : CHIP_NEVER;
}

static uint64_t lines_steady_until(const Chip *chip, unsigned reg) {
    switch (reg) {
    case LINES_HIGH:
        return lines_start(chip, lines_present(chip) > UINT8_MAX ? 0 : UINT8_MAX + 1);
    case LINES_LOW:
        return (chip->now / chip->setup.period + 1) * chip->setup.period;
    case LINES_STATUS:
        return chip->lines.has_matched ? CHIP_NEVER : lines_next_match(chip);
    default:
        return CHIP_NEVER;
    }
}

static void lines_reset(Chip *chip) { chip->lines = (Lines){0}; }

const ChipType LINES_TYPE = {.name = "lines",
                             .registers = LINES_REGISTERS,
                             .reset = lines_reset,
                             .run = lines_run,
                             .read = lines_read,
                             .write = lines_write,
                             .due = lines_due,
                             .steady_until = lines_steady_until};
