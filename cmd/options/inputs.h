/* Works out what the INPUTs are: a program, sources, a profile or a workload's name. */
#ifndef QPROF_INPUTS_H
#define QPROF_INPUTS_H

#include "cmd/options/options.h"
#include "cmd/paths.h"

/* Returns the command line laid over the profile that applies, if any. In the result,
 * OPTION_PROGRAM names the program's files and OPTION_PROFILE the profile's. `inputs` ends in NULL,
 * and stands in for the command line's own unless it is NULL. */
Options *inputs_resolve(const Options *command_line, const char *const *inputs, GError **error);

/* The file that exists beside a program with this extension, in place of its own or after it, in
 * small or capital letters. NULL if there is none. Free with g_free(). */
char *inputs_side_file(const char *program, const char *extension);

/* Reads the profile that `word` is the path or the name of. */
Options *inputs_read_profile(const char *word, GError **error);

#endif
