/* The files of a sim65 program: a console, and what lies beneath one folder of the host.
 *
 * Functions that stand for a system call return -1 on failure. */
#ifndef QPROF_FILES_H
#define QPROF_FILES_H

#include "sim/machine.h"

enum { FILES_MAX = 64 };

typedef struct {
    const MachineSetup *setup;
    int folder;          /* -1 if the program may reach none */
    int host[FILES_MAX]; /* by the program's descriptor: the host's, or a negative stand-in */
} Files;

bool files_init(Files *files, const MachineSetup *setup, GError **error);
void files_deinit(Files *files);

/* `flags`, `mode` and `whence` are cc65's. No part of a name may be `..` or a symbolic link. */
int files_open(Files *files, const char *name, unsigned flags, unsigned mode);
int files_remove(Files *files, const char *name);
int files_close(Files *files, unsigned file);
int64_t files_seek(Files *files, unsigned file, int32_t offset, unsigned whence);

/* Standard input is empty, so that a run never depends on it. */
int files_read(Files *files, unsigned file, uint8_t *buffer, size_t size);
int files_write(Files *files, unsigned file, const uint8_t *buffer, size_t size);

#endif
