/* The tracker's input: the machine's events, its flows one by one, and what probes report. A step
 * carries all that must be read from the machine, because it may be held back for a while. */
#ifndef QPROF_STEP_H
#define QPROF_STEP_H

#include "sim/event.h"

/* These continue EventKind. */
enum {
    STEP_CALL = 0x20, /* a FlowKind plus this, but for a wait; count = the id of the function at
                         target, or 0 */
    STEP_RETURN = STEP_CALL + FLOW_RETURN,
    STEP_JUMP = STEP_CALL + FLOW_JUMP,
    STEP_INDIRECT = STEP_CALL + FLOW_INDIRECT,
    STEP_MASK = STEP_CALL + FLOW_MASK,
    STEP_UNMASK = STEP_CALL + FLOW_UNMASK,

    /* Before the instruction at pc. For queues, target = the queue's index; count = the key. */
    STEP_POST,
    STEP_DISPATCH, /* value = whether the instruction enters a handler */
    STEP_RELEASE,  /* a queue's counter has fallen */
    STEP_DROP,
    STEP_FLUSH,
    STEP_JOB,        /* the instruction enters a job that no queue held */
    STEP_WAKE,       /* count = a thread's saved S */
    STEP_BACKGROUND, /* likewise */
    STEP_ENTRY,      /* control has run into a routine with a role; count = its function's id */
    STEP_PULLED,   /* the instruction before may have pulled a return address; count = to use it */
    STEP_REJOIN,   /* handlers that a JMP has entered jump back to this instruction */
    STEP_SWITCHER, /* a routine that has switched before has just been entered */
    STEP_SWAP,
    STEP_START, /* measuring starts; value = whether a frame starts too */
    STEP_KINDS,
};

/* EVENT_INTERRUPT's count is the handler's id, and EVENT_FIRST's the index of its CodeCost.
 * That of EVENT_READ and EVENT_WRITE is the C stack pointer.
 * EVENT_TXS's count is the least S since the TXS before, plus this if a TSX has run since. */
enum { TXS_SAVED = 0x100 };

typedef Event Step;

#endif
