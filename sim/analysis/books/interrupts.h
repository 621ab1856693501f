/* What becomes of each interrupt source's requests, and how long interrupts stay off. */
#ifndef QPROF_INTERRUPTS_H
#define QPROF_INTERRUPTS_H

#include "sim/analysis/books/blame.h"
#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/taps/code.h"

/* An entry that came before its handler had acknowledged anything. */
typedef struct {
    const uint64_t *calls; /* of the routine that let it in; NULL for none */
    uint64_t calls_before;
    unsigned source;
    Scene scene;
} Reentry;

typedef struct {
    uint64_t count, lost;
    uint64_t raised_tick;
    Stats latency;
    Blame worst;
} Source;

/* A stretch with the I flag set. */
typedef struct {
    uint64_t ticks;
    Scene start;
} Masked;

typedef struct {
    const Window *window;
    Hazards *hazards;
    History *history;
    const Code *code;
    const Machine *machine;                                /* for what it says of itself */
    unsigned levels, self_clearing, read_clears, software; /* the sources that are so */

    Source sources[G_N_ELEMENTS(((Machine *)NULL)->sources)];
    unsigned pending;
    unsigned seen;    /* of the pending ones */
    unsigned entered; /* ... those that a handler has been entered for */
    unsigned polled;  /* ... those that the instruction at poll_pc found */
    uint16_t poll_pc;
    unsigned served;       /* the sources that a handler has ever dealt with */
    uint16_t handler;      /* the last that was entered */
    uint64_t pending_tick; /* when none was last pending */
    Masked holdup;         /* the longest stretch since then */
    Reentry reentry;
    bool progress; /* since the last entry, a source was acknowledged and stayed so */
    unsigned acknowledged;
    uint64_t acknowledged_tick;

    bool masked; /* false too for the stretch from power-on, which is set-up */
    bool enabled;
    Scene masked_since;
    Masked longest;
} Interrupts;

void interrupts_init(Interrupts *interrupts, const Machine *machine, const Code *code,
                     Hazards *hazards, History *history);
void interrupts_deinit(Interrupts *interrupts);

/* The name of the row for sources pending together. Free with g_free(). */
char *interrupts_name(const Interrupts *interrupts, unsigned sources);

/* The scene is the entry's first tick, the handler's address and the task that was running. */
/* `nested` is NULL, or counts the calls of the routine that it interrupts in another handler. */
void interrupts_enter(Interrupts *interrupts, unsigned sources, Scene scene,
                      const uint64_t *nested);

/* For LOG_RAISE, LOG_REFIRE, LOG_POLL and LOG_ACKNOWLEDGE. */
void interrupts_take(Interrupts *interrupts, const Record *record, Scene scene);

void interrupts_mask(Interrupts *interrupts, Scene scene);

/* A stretch that began at or after `ignored_tick` is not counted. */
void interrupts_unmask(Interrupts *interrupts, uint64_t tick, uint64_t ignored_tick);

#endif
