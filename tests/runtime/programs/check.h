/* For guest programs that check themselves. `verdict` shows the outcome in any emulator. */
#ifndef CHECK_H
#define CHECK_H

#include <qp.h>

#define PASSED 0x600D

unsigned verdict; /* PASSED, or the line of the check that failed */

static void finish(unsigned outcome) {
    __asm__("sei");
    verdict = outcome;
    QP_DEBUG_EXIT = outcome != PASSED;
    for (;;) {
    }
}

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            finish(__LINE__);                                                                      \
    } while (0)

#endif
