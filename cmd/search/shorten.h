/* Takes out of a route what its finding does not need. */
#ifndef QPROF_SHORTEN_H
#define QPROF_SHORTEN_H

#include "cmd/search/crew.h"
#include "cmd/search/goal.h"

/* Replaces `*best` by shorter attempts that are no less of what the goal looks for. */
void shorten(const Goal *goal, Crew *crew, Attempt **best);

#endif
