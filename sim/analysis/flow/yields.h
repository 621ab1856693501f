/* Decides where a switch began, once it has shown itself, and marks that record. */
#ifndef QPROF_YIELDS_H
#define QPROF_YIELDS_H

#include "sim/analysis/flow/threads.h"

typedef struct {
    Tape *tape;
    Hindsight *hindsight;
    Yielder *yielder; /* the one last used */
    uint16_t yielder_entry;
} Yields;

/* `leaving` is the record by which the thread gives up the CPU. */
void yields_mark(Yields *yields, FlowThread *thread, Record *leaving);

/* The thread is being resumed, and `inner` is the link that it will go on in. `returning` is the
 * one above that if it is returning, else NULL. */
void yields_resumed(Yields *yields, FlowThread *thread, const Link *inner, const Link *returning,
                    uint16_t target);

/* Whether a jump to `target` only leads out of the thread's yield into a wrapper of it. */
bool yields_is_wrapped(Yields *yields, FlowThread *thread, uint16_t target);

/* Before the books get the records up to this one: marks those of the thread's open links that an
 * earlier pass found to begin a switch. */
void yields_foresee(const Yields *yields, const FlowThread *thread, uint64_t until);

#endif
