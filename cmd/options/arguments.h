/* The command line. */
#ifndef QPROF_ARGUMENTS_H
#define QPROF_ARGUMENTS_H

#include "cmd/options/options.h"

#include <stdio.h>

/* argv[0] is the subcommand's name. */
Options *arguments_parse(Command command, int argc, char **argv, GError **error);

/* Lists a subcommand's options, for --help. */
void arguments_describe(Command command, FILE *out);

/* The `qprof run` command with these options, less its outputs. Free with g_free(). */
char *arguments_run_command(const Options *options);

/* One that plays the same run, to which a length and an output can be added; and a start, unless it
 * `keeps_start`. It saves nothing, and its paths are relative. Free with g_free(). */
char *arguments_replay_command(const Options *command_line, bool keeps_start);

#endif
