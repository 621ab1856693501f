/* A board's chips at work: joins them to the CPU's bus and interrupt lines, and to the log. */
#ifndef QPROF_WIRING_H
#define QPROF_WIRING_H

#include "sim/boards/bare/board.h"
#include "sim/boards/bare/terminal.h"

/* Two more for --irq-period and --nmi-period. */
enum { WIRING_MOST_CHIPS = BOARD_MOST_CHIPS + 2 };

typedef struct {
    Chip chip;
    uint64_t due;     /* when it is next looked at, if the program leaves it alone */
    uint64_t typing;  /* when a script next types at it */
    uint64_t release; /* when the script lets its interrupt through; 0 if it holds none back */
} Socket;

typedef struct {
    Machine *machine;
    unsigned count;
    int typed_at;                           /* as board_terminal() */
    uint16_t sources[WIRING_MOST_CHIPS];    /* each chip's bit, or 0 */
    uint16_t wired[WIRE_NONE], addressless; /* masks of sources */
    uint64_t slice_end;
    Terminal terminal;

    uint16_t pending, last[WIRE_NONE]; /* `last` is what was pending most lately on each line */
    uint64_t entries[WIRE_NONE];
    Socket sockets[WIRING_MOST_CHIPS];
} Wiring;

/* Describes the machine's sources of interrupts. `board` may be NULL. */
void wiring_init(Wiring *wiring, Machine *machine, const MachineSetup *setup);

/* `place` is what BoardPlan.map has for the address. */
uint8_t wiring_read(Wiring *wiring, uint8_t place, uint64_t now);
void wiring_write(Wiring *wiring, uint8_t place, uint8_t value, uint64_t now);
uint64_t wiring_steady_until(Wiring *wiring, uint8_t place, uint64_t now);

/* A write that firmware made before the program started. */
void wiring_preset(Wiring *wiring, uint8_t place, uint8_t value);

/* The CPU is entering a handler. Returns the sources. */
uint16_t wiring_enter(Wiring *wiring, Wire wire);

/* Before a slice: the cycle at which it must end, which is `limit` at the latest. */
uint64_t wiring_plan(Wiring *wiring, uint64_t limit);

/* After a slice: deals with the chips that are due, or with all. */
void wiring_catch_up(Wiring *wiring, bool all);

void wiring_transfer(Wiring *wiring, Transfer *transfer);

#endif
