/* Finds the address of a device that a program is waiting for and that its machine lacks. */
#ifndef QPROF_POLLING_H
#define QPROF_POLLING_H

#include "sim/machine.h"

typedef struct {
    uint16_t address;
    uint16_t pc; /* of the instruction that reads it */
} StuckPoll;

/* `ended` is a bare machine after its run, and is left as it is. */
bool polling_find(const Machine *ended, const MachineSetup *setup, const Image *image,
                  StuckPoll *found);

#endif
