/* Makes interrupts fall on chosen instructions. */
#ifndef QPROF_AIM_H
#define QPROF_AIM_H

#include "cmd/search/ground.h"

/* How many interrupts one volley aims. */
enum { VOLLEY_SHOTS = 32 };

/* What the volleys so far have learnt and hit. */
typedef struct Targets Targets;

Targets *targets_new(void);
void targets_free(Targets *targets);

/* How many instructions have been hit, and how many were seen that could be. */
unsigned targets_hit(const Targets *targets);
unsigned targets_seen(const Targets *targets);

/* Adds delays to a route that has none. Returns what was learnt, for targets_merge().
 * `may_lead` lets an interrupt fall in the work that its own last firing set off. */
Targets *aim_volley(const Ground *ground, const Targets *known, Route *route, bool may_lead,
                    Scout *scout, GRand *random);

/* Frees `learnt`. */
void targets_merge(Targets *targets, Targets *learnt);

#endif
