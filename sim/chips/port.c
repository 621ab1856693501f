/* A character port, as simulators have one. A write to the output is sent at once. A read of the
 * input takes the byte that was typed, or gives 0. It interrupts while a byte waits. */
#include "sim/chips/chip.h"

static void port_reset(Chip *chip) { chip->port = (Port){.arrival = CHIP_NEVER}; }

static void port_run(Chip *chip, uint64_t until) {
    if (chip->port.arrival <= until)
        chip_drive(chip, true, chip->port.arrival);
}

static uint8_t port_read(Chip *chip, unsigned reg) {
    if (reg != PORT_INPUT || !chip->output.active)
        return 0;
    chip->port.arrival = CHIP_NEVER;
    chip_drive(chip, false, chip->now);
    return chip->port.byte;
}

static void port_write(Chip *chip, unsigned reg, uint8_t value) {
    chip->has_sent = reg == PORT_OUTPUT;
    chip->sent = value;
}

static uint64_t port_due(const Chip *chip) { return chip->port.arrival; }

static uint64_t port_steady_until(const Chip *chip, unsigned reg) {
    return reg != PORT_INPUT ? CHIP_NEVER : chip->output.active ? 0 : chip->port.arrival;
}

static bool port_listens(const Chip *chip) { return chip->port.arrival == CHIP_NEVER; }

static void port_receive(Chip *chip, uint8_t byte) {
    chip->port = (Port){byte, chip->now + chip->setup.period};
}

const ChipType PORT_TYPE = {.name = "port",
                            .registers = PORT_REGISTERS,
                            .read_clears = true,
                            .reset = port_reset,
                            .run = port_run,
                            .read = port_read,
                            .write = port_write,
                            .due = port_due,
                            .steady_until = port_steady_until,
                            .listens = port_listens,
                            .receive = port_receive};
