/* A 6502 or 65C02 on a board that a description gives, or else with 64 KiB of RAM. */
#ifndef QPROF_BARE_H
#define QPROF_BARE_H

#include "sim/machine.h"

Machine *bare_new(const MachineSetup *setup, const Image *image, GError **error);

/* The name of a chip whose shift register the program has turned on, or NULL. */
const char *bare_shifting_chip(const Machine *machine);

#endif
