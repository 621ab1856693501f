/* What cc65's sim6502 and sim65c02 targets expect: system calls and counters. */
#ifndef QPROF_SIM65_H
#define QPROF_SIM65_H

#include "sim/machine.h"

typedef struct Sim65 Sim65;

/* Fills memory and sets the traps. The caller then loads the program. */
Sim65 *sim65_new(Machine *machine, const MachineSetup *setup, const Image *image, GError **error);
void sim65_free(Sim65 *sim65);
void sim65_transfer(Sim65 *sim65, Transfer *transfer);

/* Makes the system call at `address`, and returns from it at the cost of an RTS. */
void sim65_call(Sim65 *sim65, uint16_t address);

/* The counters. Their clock is the machine's, and starts at 0. */
uint8_t sim65_read(Sim65 *sim65, uint16_t address);
void sim65_write(Sim65 *sim65, uint16_t address, uint8_t value, uint64_t irq_count,
                 uint64_t nmi_count);

#endif
