/* Decides what each transfer of control is: a return, a jump, a resumption or a thread's start.
 * The rules are explained in docs/architecture.md. */
#ifndef QPROF_TRANSFERS_H
#define QPROF_TRANSFERS_H

#include "sim/analysis/flow/calls.h"
#include "sim/analysis/flow/yields.h"
#include "sim/analysis/inference/suspects.h"

typedef struct {
    Calls calls;
    Yields yields;
    FlowThreads threads;
    Suspects *suspects;
    bool saved;      /* a TSX has run since the last TXS */
    bool starting;   /* a new thread is on its way out through the yield's wrappers */
    bool renamed;    /* the variable of --current-thread has changed since the last switch */
    unsigned misses; /* how often in a row it has changed again, after an indirect jump alone */
    uint16_t miss_pc, miss_context; /* that jump, or 0 */

    /* What the report's notes say is ambiguous. */
    bool has_stackless, has_address_list;

    bool background[256];          /* by S: the first frames of background threads */
    uint8_t resumers[MEMORY_SIZE]; /* how the instruction at each address has resumed threads */
} Transfers;

/* Each takes a record of its kinds, and marks it. */
void transfers_call(Transfers *transfers, Record *record);
void transfers_leave(Transfers *transfers, Record *record); /* any return or jump */
void transfers_interrupt(Transfers *transfers, Record *record);
void transfers_save(Transfers *transfers, const Record *record);
void transfers_set_stack(Transfers *transfers, Record *record);

/* The variable of --current-thread has changed. */
void transfers_rename(Transfers *transfers);

/* Tells the suspects of an indirect transfer to `target` that is neither a return nor a switch. */
void transfers_suspect(Transfers *transfers, const Record *record, uint16_t target);

#endif
