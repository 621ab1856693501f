/* The Atari Lynx, models I and II. */
#ifndef QPROF_LYNX_H
#define QPROF_LYNX_H

#include "sim/boards/lynx/player.h"
#include "sim/machine.h"

/* Powers on with a cart or a BS93 program. Fails if the cart does not decrypt, or if the boot ROM
 * or the save does not fit. The message does not name the file. */
Machine *lynx_new(const MachineSetup *setup, const Image *image, GError **error);

const Player *lynx_player(const Machine *machine);

#endif
