/* Reports lost interrupts, in one row for each handler or critical section that loses them. */
#ifndef QPROF_LOSSES_H
#define QPROF_LOSSES_H

#include "sim/analysis/hazards/hazards.h"
#include "sim/machine.h"

/* The sources fired again while pending. The scene's place is where interrupts went off. */
void losses_refired(Hazards *hazards, const Machine *machine, unsigned sources, uint64_t times,
                    Scene scene);

/* The scene's instruction, in the handler at `handler`, acknowledged the sources unseen. */
void losses_unseen(Hazards *hazards, const Machine *machine, unsigned sources, uint16_t handler,
                   Scene scene);

/* The program has masked interrupts at this tick and then halted, so it wanted no more of them. */
void losses_forgive(Hazards *hazards, uint64_t tick);

#endif
