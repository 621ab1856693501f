/* The cartridge, and the pins of Mikey's parallel port that address it. */
#ifndef QPROF_CART_H
#define QPROF_CART_H

#include "sim/boards/lynx/eeprom.h"
#include "sim/image/image.h"

/* The bits of IODIR and IODAT. */
enum { IO_POWER = 0x01, IO_ADDRESS = 0x02, IO_NO_CABLE = 0x04, IO_REST = 0x08, IO_AUDIN = 0x10 };

typedef struct {
    const Image *image;
    uint8_t directions, outputs; /* IODIR and IODAT */
    bool strobe;
    uint8_t block;
    uint16_t counter;
    Eeprom eeprom;
} Cart;

/* A read or write of bank 0 or 1: returns the byte there, and moves on to the next. */
uint8_t cart_access(Cart *cart, unsigned bank, uint64_t now);

/* Sets the level of the strobe, whose rising edge shifts a bit into the block number. */
void cart_strobe(Cart *cart, bool level, uint64_t now);

/* What a read of IODAT gives, with Mikey's REST signal at the given level. */
uint8_t cart_pins(const Cart *cart, bool rest, uint64_t now);

#endif
