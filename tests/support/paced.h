/* For the suites of verdicts and replay: tests/report/programs/paced.s. */
#ifndef QPROF_TESTS_PACED_H
#define QPROF_TESTS_PACED_H

#include "tests/support/command.h"

enum { PACED_FRAME_TICKS = 105 * 2544, PACED_FRAME_WORK = 52 };

const char *paced_source(Sandbox *box);

/* Builds a cart, such as "old.lnx", given defines between spaces, and returns its name. */
const char *paced_build(Sandbox *box, const char *cart, const char *defines, ...)
    G_GNUC_PRINTF(3, 4);

#endif
