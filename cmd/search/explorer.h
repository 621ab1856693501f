/* Varies the buttons: keeps the routes that reached something new or heavy, and plays on from them.
 */
#ifndef QPROF_EXPLORER_H
#define QPROF_EXPLORER_H

#include "cmd/search/crew.h"
#include "cmd/search/ground.h"

typedef struct Explorer Explorer;

Explorer *explorer_new(const Ground *ground, const Goal *goal, Scout *at_root);
void explorer_free(Explorer *explorer);

/* Gives the crew stretches to play, to the worth of `tries`. Once it has, explorer_learn() takes
 * them in. */
void explorer_send(Explorer *explorer, Crew *crew, unsigned tries, GRand *random);
void explorer_learn(Explorer *explorer);

/* The highest load that any stretch has had. */
double explorer_highest_load(const Explorer *explorer);

/* A route that has not been offered before, for the caller to free: the heaviest, or the newest to
 * reach something new. NULL if there is none. `*frame` is where its merit ends. */
Route *explorer_offer(Explorer *explorer, bool heaviest, uint64_t *frame);

/* A copy of any route that reached something new. */
Route *explorer_sample(Explorer *explorer, GRand *random);

#endif
