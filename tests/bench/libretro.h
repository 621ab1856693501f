/* Runs a cart in another emulator, given as a libretro core. */
#ifndef QPROF_LIBRETRO_H
#define QPROF_LIBRETRO_H

#include "sim/error.h"

#include <stdint.h>

typedef struct {
    const char *core, *cart;
    const char *system_dir; /* where the core looks for lynxboot.img */
    const char *save_dir;   /* where it keeps the EEPROM; NULL for a blank one that is not kept */
    char *const *options;   /* the core's, as KEY=VALUE, ending in NULL; may be NULL */
    char *const *buttons;   /* the names of those held throughout, likewise */
    unsigned skip;          /* frames to run before the clock starts */
    unsigned frames;
    const char *png, *ram; /* files for the last picture and the RAM; may be NULL */
} LibretroRun;

typedef struct {
    double processor_seconds;
    double machine_seconds; /* from the length of the sound made, as frame rates vary */
} LibretroTimes;

/* Cores keep their state in globals, so only one run can be under way in a process. */
bool libretro_run(const LibretroRun *run, LibretroTimes *times, GError **error);

#endif
