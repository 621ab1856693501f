/* The subcommands. main() parses the command line, handles --help and prints any error. */
#ifndef QPROF_COMMANDS_H
#define QPROF_COMMANDS_H

#include "cmd/options/options.h"

typedef enum {
    STATUS_FINE = 0,
    STATUS_BROKEN = 1,         /* a budget is broken, or `compare` found a regression */
    STATUS_BAD_INPUT = 2,      /* with *error set */
    STATUS_PROGRAM_FAILED = 3, /* the simulated program did */
    STATUS_INTERRUPTED = 130,
} Status;

/* The INPUTs are in OPTION_PROGRAM. No profile has been applied yet. */
Status run_main(const Options *command_line, GError **error);
Status build_main(const Options *command_line, GError **error);
Status pack_main(const Options *command_line, GError **error);
Status compare_main(const Options *command_line, GError **error);
Status sweep_main(const Options *command_line, GError **error);
Status search_main(const Options *command_line, GError **error);

/* `what` may be NULL. */
Status list_main(const char *what, GError **error);

typedef struct {
    const char *name;
    Command command;
    /* NULL if it is a program of its own, called qprof-NAME. */
    Status (*main)(const Options *command_line, GError **error);
    const char *usage, *summary, *details, *examples; /* for --help */
} Subcommand;

/* Those that take options, ending in one with no name. */
extern const Subcommand SUBCOMMANDS[];

/* NULL if there is none. */
const Subcommand *subcommand_find(const char *name);

#endif
