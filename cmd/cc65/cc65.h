/* Builds sources with the cc65 tools, in a temporary folder that is gone when it returns. */
#ifndef QPROF_CC65_H
#define QPROF_CC65_H

#include "cmd/options/options.h"

typedef enum { BUILT_PROGRAM, BUILT_DEBUG, BUILT_LABELS, BUILT_MAP, BUILT_COUNT } BuiltFile;

/* What the linker, and so the debug file, calls the program. */
#define LINKED_NAME "program"

/* Of each BuiltFile, with the dot. */
extern const char *const BUILT_EXTENSIONS[BUILT_COUNT];

typedef struct {
    GBytes *files[BUILT_COUNT];
    char *warnings; /* what the tools said; may be empty */
} Build;

/* Whether OPTION_PROGRAM is something to build rather than a finished program. */
bool cc65_is_needed(const Options *options);

/* Thread-safe. The error holds the tools' diagnostics. Call build_deinit() whatever the result. */
bool cc65_build(const Options *options, Build *build, GError **error);
void build_deinit(Build *build);

#endif
