/* What becomes of each interrupt source's requests, and how long interrupts stay off. */
#ifndef QPROF_INTERRUPTS_H
#define QPROF_INTERRUPTS_H

#include "sim/analysis/hazards.h"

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
    GPtrArray *open_blames;
    const Machine *machine;

    Source sources[SOURCE_COUNT];
    unsigned pending;
    unsigned seen;    /* of the pending ones */
    unsigned entered; /* ... those that a handler has been entered for */
    unsigned polled;  /* ... those that the instruction at poll_pc found */
    uint16_t poll_pc;
    bool progress; /* since the last entry, a source was acknowledged and stayed so */
    unsigned acknowledged;
    uint64_t acknowledged_tick;

    bool masked; /* false too for the stretch from power-on, which is set-up */
    bool enabled;
    Scene masked_since;
    Masked longest;
} Interrupts;

void interrupts_deinit(Interrupts *interrupts);

const char *source_name(unsigned source);

/* The name of the row for sources pending together. Free with g_free(). */
char *sources_name(unsigned sources);

/* `task` is the one that was running. */
void interrupts_enter(Interrupts *interrupts, const Event *entry, const Task *task, bool nested);

/* For EVENT_RAISE and EVENT_REFIRE. */
void interrupts_fire(Interrupts *interrupts, const Event *event, const Task *task);
void interrupts_poll(Interrupts *interrupts, const Event *poll);
void interrupts_acknowledge(Interrupts *interrupts, const Event *event, const Task *task);

void interrupts_mask(Interrupts *interrupts, uint64_t tick, uint16_t pc, const Task *task);
void interrupts_unmask(Interrupts *interrupts, uint64_t tick);

#endif
