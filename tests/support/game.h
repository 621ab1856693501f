/* For the suites of the formats, `compare` and `sweep`: tests/report/programs/game.s. */
#ifndef QPROF_TESTS_GAME_H
#define QPROF_TESTS_GAME_H

#include "tests/support/command.h"

/* Counted in its source. */
enum { GAME_SWITCH_CYCLES = 24, GAME_DRAW_CYCLES = 206, GAME_SCORE_CYCLES = 13 };

/* Its profile, which names the source. */
const char *game_profile(Sandbox *box);

/* Builds NAME.lnx with its side files, given one -D or NULL, and returns that file name. */
const char *game_build(Sandbox *box, const char *name, const char *define);

#endif
