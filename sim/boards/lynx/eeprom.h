/* The 93C46 to 93C86 serial EEPROMs in which carts keep their saves. */
#ifndef QPROF_EEPROM_H
#define QPROF_EEPROM_H

#include "sim/error.h"

#include <stdint.h>

enum { EEPROM_MAX_SIZE = 2048 };

typedef struct {
    size_t size; /* in bytes; 0 if there is no chip */
    unsigned address_bits, cell_bits;
    bool selected, clock, writable;
    enum { EEPROM_IDLE, EEPROM_COMMAND, EEPROM_DATA, EEPROM_READING, EEPROM_FINISHED } phase;
    unsigned bits;    /* taken or sent in this phase */
    unsigned shifter; /* those taken */
    unsigned address;
    bool all_cells; /* whether the data to come is for every cell */
    bool output;
    uint64_t busy_until;
    uint64_t ignored_commands;      /* those that began while it was busy */
    bool ignoring;                  /* one has, since it was selected */
    uint8_t bytes[EEPROM_MAX_SIZE]; /* a 16-bit cell has its low byte first */
} Eeprom;

/* `type` is as in the LNX header. Fails if `save`, which may be NULL, does not fit the chip. */
bool eeprom_init(Eeprom *eeprom, uint8_t type, GBytes *save, GError **error);

/* Sets the levels of the chip's three inputs. */
void eeprom_drive(Eeprom *eeprom, bool select, bool clock, bool data, uint64_t now);

/* The level of its output, which is pulled high while the chip leaves it alone. */
bool eeprom_output(const Eeprom *eeprom, uint64_t now);

#endif
