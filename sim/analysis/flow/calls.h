/* Opens and closes the links of one chain, for whatever stays within a thread. Each function adds
 * what it did to a Move. */
#ifndef QPROF_CALLS_H
#define QPROF_CALLS_H

#include "sim/analysis/flow/scraps.h"
#include "sim/analysis/tape.h"
#include "sim/analysis/taps/functions.h"

typedef struct {
    Tape *tape;
    Hindsight *hindsight;
    Scraps *scraps;
    Functions *functions;
    bool job_next;   /* a dispatch has said that the next transfer enters a job */
    bool overflowed; /* a chain grew deeper than any stack can be, and was emptied */
} Calls;

static inline void calls_pop_to(Chain *chain, Link *keep, Move *move) {
    if (keep->depth != chain->top->depth) {
        move->flags |= MOVE_CUT;
        move->keep = keep->depth & 0x1FFFU;
    }
    chain->top = keep;
}

/* A tag has led back into `keep`. What lay above is kept as a scrap, if it may be a thread. */
void calls_leave(Calls *calls, Chain *chain, Link *keep, const Record *record, Move *move);

/* Closes the links whose return addresses `s` has passed. Returns whether one was just beneath. */
bool calls_drop_passed(Calls *calls, Chain *chain, uint8_t s, Move *move);

/* For the first transfer of control after a TXS, if that has turned out to be no switch. `alone`
 * says that there is no other thread. */
void calls_settle(Calls *calls, Chain *chain, const Record *record, bool alone, Move *move);

void calls_call(Calls *calls, Chain *chain, const Record *record, Move *move);
void calls_interrupt(Calls *calls, Chain *chain, const Record *record, Move *move);
void calls_set_stack(Calls *calls, Chain *chain, const Record *record, bool saved);

/* For a jump, or a return that led to no known place. It enters a function if one starts there. */
void calls_jump(Calls *calls, Chain *chain, const Record *record, Move *move);

/* For a return from a thread's entry, to an address that its maker left for that. */
void calls_leave_entry(Calls *calls, Chain *chain, const Record *record, Move *move);

/* The handler that a JMP entered has jumped back to the loop around that JMP. */
void calls_rejoin(Chain *chain, const Record *record, Move *move);

/* If the function that the chain begins or is interrupted with has a role, enters it in that. */
void calls_take_role(Calls *calls, Chain *chain, const Record *record, Move *move);

#endif
