/* Sets the model going from where a simulated Lynx stands, so that the two can be compared. */
#ifndef QPROF_TESTS_TWIN_H
#define QPROF_TESTS_TWIN_H

#include "sim/machine.h"
#include "tests/support/model.h"

/* Runs the machine up to a cycle, or until it stops or has run for 10 seconds. */
void twin_run(Machine *machine, uint64_t cycles);

/* Runs it to the instruction at `address`. False if it does not come there in 10 seconds. */
bool twin_run_to(Machine *machine, uint16_t address);

/* Gives the model the machine's time, timers and display. It knows its place in the frame once it
 * has idled for a line. */
void twin_copy_timers(Model *model, Machine *machine);

/* Holds the machine's CPU until a tick. The interrupts that come meanwhile are dropped. */
void twin_hold(Machine *machine, uint64_t tick);

/* Gives the model the machine's memory, CPU, interrupts and plain registers. */
void twin_copy_program(Model *model, Machine *machine);

#endif
