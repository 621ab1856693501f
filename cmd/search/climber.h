/* Varies the buttons of the routes that have done best by the metric itself, in whole runs. It
 * serves the metrics that the explorer's loads only hint at, such as a latency or a count. */
#ifndef QPROF_CLIMBER_H
#define QPROF_CLIMBER_H

#include "cmd/search/ground.h"

typedef struct Climber Climber;

/* `plain` is the attempt with no route. */
Climber *climber_new(const Ground *ground, const Goal *goal, const Attempt *plain);
void climber_free(Climber *climber);

/* Takes note of a route that has been judged. */
void climber_learn(Climber *climber, const Attempt *attempt);

/* A route to judge next, for the caller to free. It has no delays. */
Route *climber_propose(const Climber *climber, GRand *random);

#endif
