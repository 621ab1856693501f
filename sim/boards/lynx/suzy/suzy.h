/* Suzy: the registers at $FC00 to $FCFF, the math unit and the sprite engine. The buttons and the
 * cart port at $FCB0 to $FCB3, and the rules for sleeping, belong to the machine.
 *
 * Like the CPU, the sprite engine counts only the ticks in which it has the bus. The machine adds
 * the video and refresh stalls. */
#ifndef QPROF_SUZY_H
#define QPROF_SUZY_H

#include "sim/boards/lynx/stalls.h"
#include "sim/machine.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Suzy Suzy;

/* A control block that she has finished with. */
typedef struct {
    uint16_t address;
    bool skipped, off_screen;
    uint64_t ticks;  /* her own; starting and ending a list count for its first and last block */
    uint64_t pixels; /* written to the screen */
    uint32_t look;   /* a hash of its data's address, place, size, mode, palette and buffer */
} DrawnBlock;

typedef void BlockHandler(void *context, const DrawnBlock *block);

/* `memory` is the 64 KiB of RAM, which the sprite engine reads and writes directly. */
Suzy *suzy_new(uint8_t *memory, BlockHandler *handler, void *context);
void suzy_free(Suzy *suzy);
void suzy_transfer(Suzy *suzy, Transfer *transfer);

enum { SUZY_SPRSYS = 0x92 };

/* Pixels are numbered as the display fetches them. It makes drawing slower. */
void suzy_watch_pixels(Suzy *suzy, PixelWatcher watcher);

/* An access to $FC00 + `offset`, at the real tick `now`. Reading has no effect. */
uint8_t suzy_read(const Suzy *suzy, uint8_t offset, uint64_t now);
void suzy_write(Suzy *suzy, uint8_t offset, uint8_t value, uint64_t now);

bool suzy_is_idle(const Suzy *suzy);

/* The real tick until which a read keeps its value, given no write and no suzy_draw(). */
uint64_t suzy_steady_until(const Suzy *suzy, uint8_t offset, uint64_t now);

/* SPRSYS's LEFTHAND bit, which swaps the joystick's directions. */
bool suzy_left_handed(const Suzy *suzy);

/* Whether sprites are waiting to be drawn and SUZYBUSEN allows it. */
bool suzy_wants_bus(const Suzy *suzy);

/* Draws through a window that opens at the real tick `now`, or until the list ends, and returns the
 * ticks used. The list has ended if suzy_wants_bus() is then false. How a drawing is divided into
 * calls changes nothing. */
uint32_t suzy_draw(Suzy *suzy, BusWindow window, uint64_t now);

#endif
