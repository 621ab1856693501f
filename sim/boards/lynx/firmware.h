/* Starts programs, and stands in for the boot ROM's four entry points. */
#ifndef QPROF_FIRMWARE_H
#define QPROF_FIRMWARE_H

#include "sim/boards/lynx/console.h"

/* Loads the program, or readies the user's ROM to. Fails if a cart does not decrypt. */
bool firmware_power_on(Lynx *lynx, GError **error);

/* Does the work of the routine at the CPU's pc and sets Firmware.ticks to what that takes, or
 * faults the machine. */
void firmware_begin(Lynx *lynx);

/* Once those ticks have passed: returns to the caller, or goes on to the loader. */
void firmware_end(Lynx *lynx);

#endif
