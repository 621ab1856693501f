/* The second half of `qprof run`, for a command that has loaded its program itself. */
#ifndef QPROF_RUN_H
#define QPROF_RUN_H

#include "cmd/commands.h"
#include "cmd/program/program.h"

/* Runs it, checks its budgets, and writes the results where its options say.
 * `command_line` is what would give qprof run the same play. */
Status run_loaded(const Options *command_line, const Program *program, GError **error);

#endif
