/* Recognises a program that has run off into empty memory, and says how it got there. */
#ifndef QPROF_CRASH_H
#define QPROF_CRASH_H

#include "sim/analysis/tracker.h"

/* For a BRK at `*address`: whether it is no instruction, but part of empty memory. If so,
 * `*address` becomes that of the first BRK in its chain. */
bool crash_is_in_empty_memory(const Tracker *tracker, uint16_t *address);

/* The report's `run.backtrace` for the running thread, which is at `pc`. */
cJSON *crash_backtrace(Tracker *tracker, uint16_t pc);

#endif
