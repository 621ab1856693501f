/* What the calls from each instruction cost. */
#ifndef QPROF_ARCS_H
#define QPROF_ARCS_H

#include "sim/analysis/taps/functions.h"

/* The calls from one instruction of one function to another function. Its costs end where the
 * caller is entered again, so that those of a function's arcs and its own add up to its total. */
typedef struct {
    uint64_t key; /* arc_pair() plus the instruction's address; 0 for none */
    uint64_t calls;
    Time spent;
    uint64_t wait_ticks; /* the part of that which was spent waiting */
} Arc;

typedef struct {
    GHashTable *others;
    Arc *recent[512]; /* of those, by a hash */
    GPtrArray *all;
    Arc nowhere;         /* stands for the calls that no instruction made */
    Arc at[MEMORY_SIZE]; /* the first that each address had */
} Arcs;

enum { ARC_SITE_BITS = 16, ARC_FUNCTION_BITS = 24 };

static inline uint64_t arc_pair(uint32_t caller, uint32_t callee) {
    return ((uint64_t)caller << ARC_FUNCTION_BITS | callee) << ARC_SITE_BITS;
}

static inline uint16_t arc_site(const Arc *arc) { return (uint16_t)arc->key; }

static inline uint32_t arc_callee(const Arc *arc) {
    return (uint32_t)(arc->key >> ARC_SITE_BITS) % (1U << ARC_FUNCTION_BITS);
}

static inline uint32_t arc_caller(const Arc *arc) {
    return (uint32_t)(arc->key >> (ARC_SITE_BITS + ARC_FUNCTION_BITS));
}

/* `arcs` starts as zeros. */
void arcs_init(Arcs *arcs);
void arcs_deinit(Arcs *arcs);

Arc *arcs_find_slowly(Arcs *arcs, uint64_t key);

static inline Arc *arcs_find(Arcs *arcs, uint64_t pair, uint16_t site) {
    Arc *arc = &arcs->at[site];
    return G_LIKELY(arc->key == pair + site) ? arc : arcs_find_slowly(arcs, pair + site);
}

/* Forgets every call and cost so far. */
void arcs_reset(Arcs *arcs);

#endif
