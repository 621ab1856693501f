/* A logic analyser's record of a Lynx's DRAM bus, as bus cycles. */
#ifndef QPROF_TESTS_CAPTURE_H
#define QPROF_TESTS_CAPTURE_H

#include "sim/error.h"
#include "tests/support/model.h"

/* Reads a DSView file with the probes CLK (16 MHz), RAS, CAS and A0 to A7. Returns its BusCycles,
 * with ticks counted from the file's start. All that Suzy does between two of Mikey's cycles is one
 * CYCLE_SUZY. */
GArray *capture_read(const char *path, GError **error);

#endif
