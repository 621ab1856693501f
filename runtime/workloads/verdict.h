/* How a workload in C reports on its own results. */
#ifndef VERDICT_H
#define VERDICT_H

#include <qp.h>

/* Unless `ok`, prints `message` and ends the run with exit code 1. */
static void expect(unsigned char ok, const char *message) {
    if (ok)
        return;
    while (*message)
        QP_DEBUG_CHAR = *message++;
    QP_DEBUG_FLUSH = 1;
    QP_DEBUG_EXIT = 1;
    for (;;) {
    }
}

#endif
