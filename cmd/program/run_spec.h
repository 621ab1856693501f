/* Turns the names in a program's options into addresses. */
#ifndef QPROF_RUN_SPEC_H
#define QPROF_RUN_SPEC_H

#include "cmd/program/program.h"

/* Fills in program->spec, but for the length in ticks, which depends on the machine. */
bool run_spec_resolve(Program *program, GError **error);

/* Leaves *address alone if the option is not given. */
bool run_spec_address(const Program *program, OptionId id, uint16_t *address, GError **error);

#endif
