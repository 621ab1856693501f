/* Notes for a program that seems to need a chip or a CPU that its machine lacks. */
#ifndef QPROF_BOARD_NOTES_H
#define QPROF_BOARD_NOTES_H

#include "cmd/program/program.h"

/* For any machine but a Lynx, after the run. */
void board_notes_add(Report *report, const Machine *machine, const Program *program,
                     const MachineSetup *setup);

#endif
