/* What the fuzzers share. */
#ifndef QPROF_TESTS_HARNESS_H
#define QPROF_TESTS_HARNESS_H

#include "cmd/program/program.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file that holds these bytes until the next call. */
const char *harness_file(const void *data, size_t size);

/* Gives an option a file of its own that holds these bytes. */
void harness_set_file(Options *options, OptionId id, const void *data, size_t size);

/* Where output goes to be forgotten. */
FILE *harness_sink(void);

void harness_set(Options *options, OptionId id, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* If the bytes are a program: runs it briefly, checks that the books balance, and writes the report
 * in the format that `choice` picks. */
void harness_run(Options *options, const void *data, size_t size, unsigned choice);

#endif
