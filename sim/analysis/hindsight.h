/* What one pass over the run has learnt too late, so that the next knows it from power-on. */
#ifndef QPROF_HINDSIGHT_H
#define QPROF_HINDSIGHT_H

#include "sim/analysis/analysis.h"

#include <glib.h>

/* Facts about an address. */
typedef enum {
    /* This routine takes its return address off the stack, and yet returns there. */
    FACT_HOLDS = 0x01,
    /* This instruction starts threads, in the contexts that hindsight_starts() knows. */
    FACT_STARTS = 0x02,
    /* Several threads with this entry and one stack are alive at once. */
    FACT_MANY = 0x04,
    /* A thread that has left through this routine or instruction may come back. */
    FACT_COMES_BACK = 0x08,
    /* A thread that leaves inside this routine resumes in its caller. */
    FACT_SKIPPED = 0x10,
    /* This routine is no yield itself, but jumps to the switcher and is resumed where it left off.
     */
    FACT_JUMPS_AWAY = 0x20,
    /* This TXS resumes a thread by itself, without waiting for a return. */
    FACT_RESUMES = 0x40,
    /* The threads with this entry do their own work, so their first jump does not name them. */
    FACT_NO_TRAMPOLINE = 0x80,
    /* A switch ends with this instruction, so --current-thread is read before it. */
    FACT_ENDS_SWITCH = 0x100,
} Fact;

/* How badly a fact has spoilt the pass. */
typedef enum {
    SPOILT_NOT,
    SPOILT_BOOKS,  /* the flow is sound, and can go on to learn more */
    SPOILT_FRAMES, /* the flow may go on, but cannot prove a thread */
    SPOILT_WHOLLY,
} Spoilt;

enum { WRAPPER_LEVELS = 8 };

/* What the yields through one routine have had in common, at one level of its callers. */
typedef struct {
    uint64_t thread;
    uint16_t site;
    bool seen, many_sites, many_threads;
    bool outlasts; /* one call has seen two yields */
} CallerLevel;

typedef struct {
    CallerLevel levels[WRAPPER_LEVELS];
    unsigned wrappers; /* how many of its callers are part of the yield */
    uint64_t worker;   /* the first thread for which it worked and then jumped on; else 0 */
    bool is_shared;    /* it has done so for another too, so it is taken for a wrapper itself */
} Yielder;

/* A queue that was found by its data flow. */
typedef struct {
    QueueSpec spec;
    uint64_t unexplained; /* dispatches for which no post was found */
    bool may_be_buffer;
} InferredQueue;

typedef struct {
    Spoilt spoilt;
    bool frozen;      /* there have been too many passes, and this one is the last */
    bool unsettled;   /* this pass has met something that it could not follow */
    bool by_variable; /* only --current-thread tells the threads apart */
    GHashTable *starts, *yielders;
    GHashTable *early_yields; /* the ends of records that began a switch long before it showed */
    GArray *queues;           /* InferredQueue; NULL until they have been looked for */
    bool has_unseen_queues;   /* there were too many suspects to look at them all */
    uint16_t facts[MEMORY_SIZE];
} Hindsight;

Hindsight *hindsight_new(void);
void hindsight_free(Hindsight *hindsight);

static inline bool hindsight_knows(const Hindsight *hindsight, Fact fact, uint16_t address) {
    return hindsight->facts[address] & fact;
}

/* Asks for another pass. Returns false if there will be none. */
bool hindsight_spoil(Hindsight *hindsight, Spoilt how);

/* Adds a fact, which spoils the pass if it is new. Returns whether it is. */
bool hindsight_learn(Hindsight *hindsight, Fact fact, uint16_t address, Spoilt how);

/* `context` is the TXS before the instruction, or the call that it is in; or `pc` for any. */
bool hindsight_learn_start(Hindsight *hindsight, uint16_t pc, uint16_t context);
bool hindsight_starts(const Hindsight *hindsight, uint16_t pc, uint16_t context);

/* The record for a routine's entry, added if it is new. It lasts until the pass ends. */
Yielder *hindsight_yielder(Hindsight *hindsight, uint16_t entry);

bool hindsight_has_wrappers(const Hindsight *hindsight);

void hindsight_learn_early_yield(Hindsight *hindsight, Tally end);
bool hindsight_yields_early(const Hindsight *hindsight, Tally end);

void hindsight_begin_pass(Hindsight *hindsight, bool last);

#endif
