/* Who sits at a board's serial port: shows what the program sends, and types from a script. */
#ifndef QPROF_TERMINAL_H
#define QPROF_TERMINAL_H

#include "sim/boards/script.h"
#include "sim/chips/chip.h"

typedef struct {
    const Script *script; /* may be NULL */
    void (*print)(void *context, const char *text, size_t size);
    void *print_context;
    uint64_t clock_hz;
    uint64_t printed; /* the most bytes that any run of this machine has sent */

    struct {
        uint64_t sent;
        size_t next_step;
        uint64_t origin;                   /* the cycle in which the last wait ended */
        uint8_t heard[SCRIPT_PROMPT_SIZE]; /* the last bytes that were sent since this wait began */
        size_t heard_size;
    } state;
} Terminal;

void terminal_init(Terminal *terminal, const MachineSetup *setup, uint64_t clock_hz);

/* The program has sent a byte. */
void terminal_hear(Terminal *terminal, uint8_t byte, uint64_t now);

/* Types the next byte if that is due and the chip listens. Returns a later cycle at which to call
 * again even if the program leaves the chip alone, or CHIP_NEVER. */
uint64_t terminal_type(Terminal *terminal, Chip *chip);

/* The line of a wait that the script has not got past, or 0. */
unsigned terminal_awaited_line(const Terminal *terminal);

#endif
