/* Runs the worst and the late pictures again, for their screens and the code that they ran. */
#ifndef QPROF_CLOSEUPS_H
#define QPROF_CLOSEUPS_H

#include "sim/analysis/session.h"

/* The Closeups for a report whose figures are complete. It clears the machine's watches and costs.
 */
GArray *closeups_take(const Session *session, const Report *report);

#endif
