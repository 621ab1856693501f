/* Finds who held the CPU during the longest delays. */
#ifndef QPROF_BLAME_H
#define QPROF_BLAME_H

#include "sim/analysis/ledger.h"

/* Records a delay if it is the longest. `open` lists the Blames that await the books. */
void blame_offer(Blame *blame, GPtrArray *open, uint64_t start_tick, uint64_t end_tick);

/* Shares out each open delay that the posted entries cover. */
void blame_settle(GPtrArray *open, const Ledger *ledger, const Tasks *tasks);

/* Largest first; ties in row order. */
void holdings_sort(GArray *holdings);

#endif
