/* The places at which the CPU stops on entry: those of the boot ROM's stand-in, and the one that
 * the input script is waiting for. */
#ifndef QPROF_TRAPS_H
#define QPROF_TRAPS_H

#include "sim/boards/lynx/console.h"

bool traps_is_stand_in(const Lynx *lynx, uint16_t address);

/* Moves the trap to the address that the input script is now waiting for. */
void traps_follow_player(Lynx *lynx);

#endif
