/* Passes each call on to the chip's own kind. */
#include "sim/chips/chip.h"

#include <assert.h>

const ChipType *chip_type(ChipKind kind) {
    static const ChipType *const types[CHIP_KINDS] = {
        [CHIP_VIA] = &VIA_TYPE,   [CHIP_CIA] = &CIA_TYPE,     [CHIP_ACIA] = &ACIA_TYPE,
        [CHIP_PORT] = &PORT_TYPE, [CHIP_LINES] = &LINES_TYPE, [CHIP_TICKER] = &TICKER_TYPE};
    assert(kind < CHIP_KINDS);
    return types[kind];
}

static const ChipType *type_of(const Chip *chip) { return chip_type(chip->setup.kind); }

void chip_init(Chip *chip, const ChipSetup *setup) {
    *chip = (Chip){.setup = *setup};
    type_of(chip)->reset(chip);
}

void chip_run(Chip *chip, uint64_t now) {
    if (now <= chip->now)
        return;
    type_of(chip)->run(chip, now);
    chip->now = now;
}

uint8_t chip_read(Chip *chip, unsigned reg) {
    assert(reg < type_of(chip)->registers);
    return type_of(chip)->read(chip, reg);
}

bool chip_write(Chip *chip, unsigned reg, uint8_t value) {
    assert(reg < type_of(chip)->registers);
    chip->has_sent = false;
    type_of(chip)->write(chip, reg, value);
    return chip->has_sent;
}

uint64_t chip_due(const Chip *chip) {
    return chip->output.active ? CHIP_NEVER : type_of(chip)->due(chip);
}

uint64_t chip_steady_until(const Chip *chip, unsigned reg) {
    return type_of(chip)->steady_until(chip, reg);
}

bool chip_listens(const Chip *chip) {
    return type_of(chip)->listens && type_of(chip)->listens(chip);
}

void chip_receive(Chip *chip, uint8_t byte) {
    assert(chip_listens(chip));
    type_of(chip)->receive(chip, byte);
}
