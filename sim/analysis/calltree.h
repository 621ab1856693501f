/* The calling contexts: one node for each function under each chain of callers. */
#ifndef QPROF_CALLTREE_H
#define QPROF_CALLTREE_H

#include "sim/analysis/functions.h"
#include "sim/analysis/tasks.h"

typedef struct Node Node;

struct Node {
    uint64_t key; /* plus a function's id, the key of an edge in the cache */
    uint64_t calls;
    uint64_t call_cycles, min_cycles, max_cycles; /* of the calls that were timed */
    uint64_t recent;                              /* a Stamp's worth of work not yet in `work` */
    uint32_t id;                                  /* from 1; a parent's is lower */
    bool opens_task;                              /* entering it changes the task */
    bool repeats;                                 /* its function is among its callers */
    uint16_t site;
    uint64_t untimed;   /* calls with no length: still open, or abandoned */
    Time work, waiting; /* its self cost, in two parts */
    Time switching;     /* the part of `work` that was spent in switches */
    Node *parent;
    Function *function;
    Task *task;
};

static inline void node_time_call(Node *node, uint64_t cycles) {
    node->call_cycles += cycles;
    if (G_UNLIKELY(cycles < node->min_cycles))
        node->min_cycles = cycles;
    if (G_UNLIKELY(cycles > node->max_cycles))
        node->max_cycles = cycles;
}

typedef struct {
    uint64_t key;
    Node *node;
} Edge;

enum { EDGE_CACHE_BITS = 14 };

typedef struct {
    Tasks *tasks;
    const Symbols *symbols;
    GPtrArray *nodes;
    GHashTable *edges;
    Edge cache[1 << EDGE_CACHE_BITS]; /* a key has EDGE_OPENS if its node opens a task */
} CallTree;

/* `tree` starts as zeros. */
void calltree_init(CallTree *tree, Tasks *tasks, const Symbols *symbols);
void calltree_deinit(CallTree *tree);

static inline uint64_t edge_key(uint32_t parent, uint32_t function) {
    return (uint64_t)parent << 32 | function;
}

static inline Edge *calltree_cached(CallTree *tree, uint64_t key) {
    return &tree->cache[key % (1 << EDGE_CACHE_BITS)];
}

/* A thread's entry or an interrupt's handler. */
Node *calltree_root(CallTree *tree, Task *task, Function *function);

/* `function` as called from `parent`; as a job if `dispatched`, whatever its role. */
Node *calltree_child(CallTree *tree, Node *parent, Function *function, bool dispatched,
                     uint16_t site);

/* Forgets every call counted so far. */
void calltree_reset_calls(CallTree *tree);

#endif
