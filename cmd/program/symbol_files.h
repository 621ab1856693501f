/* Reads a program's symbols: those of its build, those named by --symbols, or else its side files.
 */
#ifndef QPROF_SYMBOL_FILES_H
#define QPROF_SYMBOL_FILES_H

#include "cmd/cc65/cc65.h"
#include "cmd/program/program.h"

/* Fills `program->symbols`. A file that does not fit the image is left out, with a note. */
bool symbol_files_load(Program *program, const Build *build, GError **error);

#endif
