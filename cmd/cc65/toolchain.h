/* The steps of one build. Private to the cc65 driver. */
#ifndef QPROF_TOOLCHAIN_H
#define QPROF_TOOLCHAIN_H

#include "cmd/cc65/cc65.h"
#include "sim/image/text.h"

enum { SOURCE_LIMIT = 16 * MIB, OBJECT_LIMIT = 64 * MIB };

typedef enum { UNIT_UNKNOWN, UNIT_ASSEMBLY, UNIT_C, UNIT_OBJECT, UNIT_LIBRARY } UnitKind;

/* One input file on its way to the linker. */
typedef struct {
    UnitKind kind;
    char *path;   /* as the user gave it, but never starting like an option */
    char *folder; /* its own, in the temporary folder */
    char *object; /* absolute */
    GString *log;
    GError *error;
} BuildUnit;

typedef struct {
    const Options *options;
    char *folder; /* temporary */
    const char *target;
    const char *cpu;  /* NULL for the target's own */
    GPtrArray *units; /* Unit */
    GString *log;
    bool has_wide_ids;  /* more than 255 assets */
    bool marks_in_cart; /* the linker configuration has a place for them there */
} Toolchain;

UnitKind unit_kind(const char *path);

/* Adds a file to the build. A generated one belongs in the toolchain's folder. */
BuildUnit *toolchain_add(Toolchain *toolchain, const char *path);

/* Starts a tool's argument list, which owns its strings. */
GPtrArray *tool_new(const char *name);
void tool_add(GPtrArray *tool, const char *first, ...) G_GNUC_NULL_TERMINATED;

/* Runs it in `folder`, or here if that is NULL, and appends what it says to `log`. */
bool tool_run(GPtrArray *tool, const char *folder, GString *log, GError **error);

/* A path that no tool takes for an option or a file of options. Free with g_free(). */
char *tool_path(const char *path);

/* Makes a unit's object, or sets its error. */
void compile_unit(const Toolchain *toolchain, BuildUnit *unit);

/* In a unit's folder: what the tools read in place of its source. */
#define STAND_IN_NAME "stand-in"

/* Links the units into LINKED_NAME and its symbol files, all in the toolchain's folder. */
bool link_units(Toolchain *toolchain, GError **error);

#endif
