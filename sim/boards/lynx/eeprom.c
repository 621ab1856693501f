/* Follows the serial protocol of a cart's EEPROM. */
#include "sim/boards/lynx/eeprom.h"

#include <string.h>

enum { TYPE_CHIP = 0x07, TYPE_BYTE_CELLS = 0x80, SMALLEST_SIZE = 128 };

/* The longest write cycle in Atmel's data sheet for the AT93C46 to AT93C86: 10 ms. */
enum { BUSY_TICKS = 160000 };

enum { OPCODE_BITS = 2, OPCODE_SPECIAL = 0, OPCODE_WRITE, OPCODE_READ, OPCODE_ERASE };
enum { SPECIAL_DISABLE, SPECIAL_WRITE_ALL, SPECIAL_ERASE_ALL, SPECIAL_ENABLE };
enum { ERASED = 0xFFFF };

bool eeprom_init(Eeprom *eeprom, uint8_t type, GBytes *save, GError **error) {
    static const uint8_t address_bits[] = {6, 8, 8, 10, 10};
    unsigned chip = (type & TYPE_CHIP) - 1U;
    *eeprom = (Eeprom){0};
    if (chip < G_N_ELEMENTS(address_bits)) {
        bool byte_cells = type & TYPE_BYTE_CELLS;
        eeprom->size = (size_t)SMALLEST_SIZE << chip;
        eeprom->address_bits = address_bits[chip] + (unsigned)byte_cells;
        eeprom->cell_bits = byte_cells ? 8 : 16;
    }
    memset(eeprom->bytes, ERASED & 0xFF, eeprom->size);
    if (!save)
        return true;
    if (!eeprom->size)
        return fail(error, "there is a save to load but the program declares no EEPROM; "
                           "name the chip to attach");
    if (g_bytes_get_size(save) != eeprom->size)
        return fail(error, "the save has %zu bytes but the 93C%u6 EEPROM holds %zu",
                    g_bytes_get_size(save), chip + 4, eeprom->size);
    memcpy(eeprom->bytes, g_bytes_get_data(save, NULL), eeprom->size);
    return true;
}

/* Where a cell starts. Address bits beyond the chip's size count for nothing. */
static size_t cell_offset(const Eeprom *eeprom, size_t address) {
    return address * (eeprom->cell_bits / 8) % eeprom->size;
}

static void program(Eeprom *eeprom, unsigned value, uint64_t now) {
    eeprom->phase = EEPROM_FINISHED;
    if (!eeprom->writable)
        return;
    size_t cell_size = eeprom->cell_bits / 8;
    size_t start = eeprom->all_cells ? 0 : cell_offset(eeprom, eeprom->address);
    size_t size = eeprom->all_cells ? eeprom->size : cell_size;
    for (size_t i = 0; i < size; i++)
        eeprom->bytes[start + i] = (uint8_t)(value >> i % cell_size * 8);
    eeprom->busy_until = now + BUSY_TICKS;
}

static void run_command(Eeprom *eeprom, uint64_t now) {
    unsigned opcode = eeprom->shifter >> eeprom->address_bits;
    eeprom->address = eeprom->shifter & ((1U << eeprom->address_bits) - 1);
    unsigned special = eeprom->address >> (eeprom->address_bits - 2);
    eeprom->all_cells = opcode == OPCODE_SPECIAL;
    eeprom->bits = eeprom->shifter = 0;
    if (opcode == OPCODE_READ) {
        eeprom->phase = EEPROM_READING;
        eeprom->output = false;
    } else if (opcode == OPCODE_WRITE || (eeprom->all_cells && special == SPECIAL_WRITE_ALL)) {
        eeprom->phase = EEPROM_DATA;
    } else if (opcode == OPCODE_ERASE || special == SPECIAL_ERASE_ALL) {
        program(eeprom, ERASED, now);
    } else {
        eeprom->writable = special == SPECIAL_ENABLE;
        eeprom->phase = EEPROM_FINISHED;
    }
}

/* A read runs on into the following cells. */
static void send_bit(Eeprom *eeprom) {
    unsigned bit = eeprom->cell_bits - 1 - eeprom->bits;
    eeprom->output = eeprom->bytes[cell_offset(eeprom, eeprom->address) + bit / 8] >> bit % 8 & 1;
    if (++eeprom->bits == eeprom->cell_bits) {
        eeprom->bits = 0;
        eeprom->address++;
    }
}

static void take_clock(Eeprom *eeprom, bool data, uint64_t now) {
    switch (eeprom->phase) {
    case EEPROM_IDLE:
        eeprom->bits = eeprom->shifter = 0;
        if (data && now >= eeprom->busy_until) {
            eeprom->phase = EEPROM_COMMAND;
        } else if (data && !eeprom->ignoring) {
            eeprom->ignoring = true;
            eeprom->ignored_commands++;
        }
        break;
    case EEPROM_COMMAND:
        eeprom->shifter = eeprom->shifter << 1 | data;
        if (++eeprom->bits == OPCODE_BITS + eeprom->address_bits)
            run_command(eeprom, now);
        break;
    case EEPROM_DATA:
        eeprom->shifter = eeprom->shifter << 1 | data;
        if (++eeprom->bits == eeprom->cell_bits)
            program(eeprom, eeprom->shifter, now);
        break;
    case EEPROM_READING:
        send_bit(eeprom);
        break;
    case EEPROM_FINISHED:
        break;
    }
}

void eeprom_drive(Eeprom *eeprom, bool select, bool clock, bool data, uint64_t now) {
    if (!select) {
        eeprom->phase = EEPROM_IDLE;
        eeprom->ignoring = false;
    } else if (clock && !eeprom->clock) {
        take_clock(eeprom, data, now);
    }
    eeprom->selected = select;
    eeprom->clock = clock;
}

bool eeprom_output(const Eeprom *eeprom, uint64_t now) {
    if (eeprom->phase == EEPROM_READING)
        return eeprom->output;
    return !eeprom->selected || eeprom->phase != EEPROM_IDLE || now >= eeprom->busy_until;
}
