/* Who has the CPU at the record that the books have reached. */
#ifndef QPROF_PRESENT_H
#define QPROF_PRESENT_H

#include "sim/analysis/tasks.h"

typedef struct {
    Time now;           /* the record's end, from power-on */
    const Task *task;   /* the row being charged */
    Task *thread;       /* the thread's row */
    const Task *actor;  /* the innermost interrupt's row, or else the thread's */
    uint32_t actor_run; /* differs for each thread, and for each run of a handler */
    uint32_t thread_number;
    uint64_t own_cycles; /* a clock that stands still while the actor is kept from the CPU */
    uint8_t base_s;      /* S with nothing on the thread's stack */
    unsigned interrupts; /* how many handlers are open */
    bool switching;
} Present;

#endif
