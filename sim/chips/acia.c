/* The 6551, with a terminal that is always ready, heeds RTS and never overruns the receiver.
 *
 * The transmitter takes a byte at the start of a bit, and is ready for another at once. With
 * nothing to send, it interrupts once for each byte that it could have sent. A byte is received
 * 9/16 of the way through its first stop bit. */
#include "sim/chips/chip.h"

#include <glib.h>

enum { ACIA_FULL = 0x08, ACIA_EMPTY = 0x10, ACIA_INTERRUPT = 0x80 };
enum {
    ACIA_READY = 0x01,
    ACIA_QUIET_RECEIVER = 0x02,
    ACIA_TRANSMITTER = 0x0C, /* 0 turns it off, and tells the terminal to wait */
    ACIA_TRANSMITTER_INTERRUPTS = 0x04,
    ACIA_PARITY = 0x20,
    ACIA_KEPT_BY_RESET = 0xE0,
    ACIA_TWO_STOP_BITS = 0x80,
};

static uint64_t acia_cycle(const Chip *chip, uint64_t beat) {
    return beat == CHIP_NEVER ? beat
                              : chip_scale(beat, chip->setup.clock_hz, chip->setup.input_hz, true);
}

static uint64_t acia_beat(const Chip *chip, uint64_t cycle) {
    return chip_scale(cycle, chip->setup.input_hz, chip->setup.clock_hz, false);
}

static uint64_t acia_bit_beats(const Acia *acia) {
    static const uint16_t divisors[] = {1,  2304, 1536, 1048, 856, 768, 384, 192,
                                        96, 64,   48,   32,   24,  16,  12,  6};
    return 16U * divisors[acia->control & 0x0F];
}

static unsigned acia_data_bits(const Acia *acia) { return 8U - (acia->control >> 5 & 3U); }

static unsigned acia_bits_before_stop(const Acia *acia) {
    return 1 + acia_data_bits(acia) + ((acia->command & ACIA_PARITY) != 0);
}

/* Two stop bits become one in the longest format, and one and a half in the shortest. */
static uint64_t acia_byte_beats(const Acia *acia) {
    unsigned bits = acia_bits_before_stop(acia);
    unsigned stop_halves = !(acia->control & ACIA_TWO_STOP_BITS) || bits == 10 ? 2
                           : bits == 6                                         ? 3
                                                                               : 4;
    return acia_bit_beats(acia) * (2 * bits + stop_halves) / 2;
}

static uint8_t acia_trim(const Acia *acia, uint8_t byte) {
    return byte & (uint8_t)((1U << acia_data_bits(acia)) - 1);
}

static uint64_t acia_next_sent_interrupt(const Acia *acia) {
    bool is_on = (acia->command & (ACIA_READY | ACIA_TRANSMITTER)) ==
                 (ACIA_READY | ACIA_TRANSMITTER_INTERRUPTS);
    return is_on ? acia->next_start : CHIP_NEVER;
}

static uint64_t acia_next_received_interrupt(const Acia *acia) {
    bool is_on = (acia->command & (ACIA_READY | ACIA_QUIET_RECEIVER)) == ACIA_READY;
    return is_on ? acia->arrival : CHIP_NEVER;
}

static uint64_t acia_due(const Chip *chip) {
    return acia_cycle(chip, MIN(acia_next_sent_interrupt(&chip->acia),
                                acia_next_received_interrupt(&chip->acia)));
}

static void acia_run(Chip *chip, uint64_t until) {
    Acia *acia = &chip->acia;
    uint64_t beat = acia_beat(chip, until), due = acia_due(chip);
    if (due <= until)
        chip_drive(chip, true, due);
    if (acia->next_start <= beat) {
        uint64_t length = acia_byte_beats(acia);
        if (acia->is_holding)
            acia->line_free = acia->next_start + length;
        acia->is_holding = false;
        acia->next_start += ((beat - acia->next_start) / length + 1) * length;
    }
    if (acia->arrival <= beat) {
        acia->received = acia->incoming;
        acia->is_full = true;
        acia->arrival = CHIP_NEVER;
    }
}

/* The transmitter looks for a byte when it has sent the last, or else at the next bit. */
static void acia_wake(Chip *chip) {
    Acia *acia = &chip->acia;
    uint64_t beat = acia_beat(chip, chip->now), bit = acia_bit_beats(acia);
    acia->next_start = !(acia->command & ACIA_TRANSMITTER) ? CHIP_NEVER
                       : acia->line_free > beat            ? acia->line_free
                                                           : (beat / bit + 1) * bit;
}

static uint8_t acia_read(Chip *chip, unsigned reg) {
    Acia *acia = &chip->acia;
    if (reg == ACIA_DATA) {
        acia->is_full = false;
        return acia->received;
    }
    if (reg != ACIA_STATUS)
        return reg == ACIA_COMMAND ? acia->command : acia->control;
    uint8_t status = (acia->is_full ? ACIA_FULL : 0) | (acia->is_holding ? 0 : ACIA_EMPTY) |
                     (chip->output.active ? ACIA_INTERRUPT : 0);
    chip_drive(chip, false, chip->now);
    return status;
}

static void acia_write(Chip *chip, unsigned reg, uint8_t value) {
    Acia *acia = &chip->acia;
    uint8_t before = acia->command;
    if (reg == ACIA_CONTROL) {
        acia->control = value;
    } else if (reg == ACIA_DATA) {
        chip->has_sent = acia->is_holding = true;
        chip->sent = acia_trim(acia, value);
    } else {
        acia->command = reg == ACIA_COMMAND ? value : before & ACIA_KEPT_BY_RESET;
    }
    if (reg == ACIA_DATA || ((before ^ acia->command) & ACIA_TRANSMITTER))
        acia_wake(chip);
}

static uint64_t acia_steady_until(const Chip *chip, unsigned reg) {
    const Acia *acia = &chip->acia;
    if (reg == ACIA_DATA)
        return acia->is_full ? 0 : acia_cycle(chip, acia->arrival);
    if (reg != ACIA_STATUS)
        return CHIP_NEVER;
    uint64_t start = acia->is_holding ? acia->next_start : acia_next_sent_interrupt(acia);
    return chip->output.active ? 0 : acia_cycle(chip, MIN(start, acia->arrival));
}

static bool acia_listens(const Chip *chip) {
    const Acia *acia = &chip->acia;
    return (acia->command & ACIA_READY) && (acia->command & ACIA_TRANSMITTER) && !acia->is_full &&
           acia->arrival == CHIP_NEVER;
}

static void acia_receive(Chip *chip, uint8_t byte) {
    Acia *acia = &chip->acia;
    uint64_t start = MAX(acia_beat(chip, chip->now), acia->quiet), bit = acia_bit_beats(acia);
    acia->incoming = acia_trim(acia, byte);
    acia->arrival = start + bit * acia_bits_before_stop(acia) + bit * 9 / 16;
    acia->quiet = start + acia_byte_beats(acia);
}

static void acia_reset(Chip *chip) {
    chip->acia = (Acia){.next_start = CHIP_NEVER, .arrival = CHIP_NEVER};
}

const ChipType ACIA_TYPE = {.name = "6551",
                            .registers = ACIA_REGISTERS,
                            .read_clears = true,
                            .reset = acia_reset,
                            .run = acia_run,
                            .read = acia_read,
                            .write = acia_write,
                            .due = acia_due,
                            .steady_until = acia_steady_until,
                            .listens = acia_listens,
                            .receive = acia_receive};
