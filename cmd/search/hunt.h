/* The search itself, in rounds. */
#ifndef QPROF_HUNT_H
#define QPROF_HUNT_H

#include "cmd/search/goal.h"

typedef struct {
    uint64_t most_tries, seed;
    unsigned cores;
    void *context;
    void (*progress)(void *context, double share);
} HuntSpec;

typedef struct {
    Attempt *best;
    uint64_t tries, failures; /* the second counts whole runs in which the program failed */
    bool has_measured;        /* some run got to its start and its end */
    bool varied_buttons, varied_interrupts;
    unsigned instructions_seen, instructions_hit; /* by an aimed interrupt */
} Haul;

/* `haul->best` starts as the attempt with no route, whose report is given. Ctrl-C ends it early. */
void hunt_run(const Goal *goal, const HuntSpec *spec, const Report *plain, Haul *haul);

#endif
