/* A 6502 or 65C02 with 64 KiB of RAM, for raw binaries and sim65 programs. */
#ifndef QPROF_BARE_H
#define QPROF_BARE_H

#include "sim/machine.h"

Machine *bare_new(const MachineSetup *setup, const Image *image, GError **error);

#endif
