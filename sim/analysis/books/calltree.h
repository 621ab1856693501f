/* The calling contexts: one node for each function under each chain of callers. */
#ifndef QPROF_CALLTREE_H
#define QPROF_CALLTREE_H

#include "sim/analysis/books/arcs.h"
#include "sim/analysis/tasks.h"

typedef struct Node Node;

struct Node {
    uint64_t key; /* plus a function's id, the key of an edge in the cache */
    Tally recent; /* work not yet in `work`, less RECENT_ROOM; or 0 if it has had none this frame */
    uint64_t calls;
    uint64_t call_cycles, min_cycles, max_cycles; /* of the calls that were timed */
    uint32_t function_id;
    bool recurs;                   /* a call of it may find its function open already */
    bool is_background : 1;        /* it runs in a background thread */
    bool opens_task : 1;           /* entering it changes the task */
    bool repeats : 1;              /* its function is among its callers */
    bool is_loose : 1;             /* it stands for every context that the tree had no room for */
    bool is_listed : 1;            /* in CallTree.busy */
    uint32_t id;                   /* from 1; a parent's is lower */
    uint64_t untimed;              /* calls with no length */
    Time work, waiting;            /* its self cost, in two parts */
    Time switching;                /* the part of `work` that was spent in switches */
    uint64_t suzy_ticks;           /* ... and the part in which Suzy drew, without stalls */
    uint64_t frame_ticks;          /* ... and the part that was spent in the present frame */
    uint64_t picture_ticks;        /* ... in the open picture */
    uint64_t pictures_ticks;       /* ... in those that have been counted */
    uint64_t earlier_switch_ticks; /* those of `switching` before the open picture */
    Time beyond; /* the total of its loose callees; of a loose node, that of its outermost calls */
    Node *parent;
    const Function *function;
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
    const Functions *functions;
    GPtrArray *nodes;
    GPtrArray *busy;     /* those that have worked in the present frame */
    GPtrArray *pictured; /* ... in the open picture */
    GHashTable *edges;
    bool is_full;
    Edge cache[1 << EDGE_CACHE_BITS];
    Arcs arcs;
} CallTree;

/* `tree` starts as zeros. */
void calltree_init(CallTree *tree, Tasks *tasks, const Symbols *symbols,
                   const Functions *functions);
void calltree_deinit(CallTree *tree);

/* The node for a plain call, if it is at hand and needs no more than to be counted. */
static inline Node *calltree_plain_child(const CallTree *tree, const Node *parent,
                                         uint64_t function) {
    uint64_t key = parent->key + function;
    const Edge *edge = &tree->cache[key % (1 << EDGE_CACHE_BITS)];
    return G_LIKELY(edge->key == key) ? edge->node : NULL;
}

/* A thread's entry or an interrupt's handler. */
Node *calltree_root(CallTree *tree, Task *task, uint32_t function);

/* `function` as called from `parent`. A dispatched job opens a task even within the same job. */
Node *calltree_child(CallTree *tree, Node *parent, uint32_t function, Role role, bool dispatched);

void calltree_fold(CallTree *tree, Node *node);

/* Adds work that is shorter than LOG_GAP_TICKS, or a few times that. */
static inline void calltree_charge(CallTree *tree, Node *node, Tally length) {
    if (G_UNLIKELY((int64_t)(node->recent += length) >= 0))
        calltree_fold(tree, node);
}

/* Brings the busy nodes' costs up to date. */
void calltree_settle(CallTree *tree);

/* After that: starts a new frame. */
void calltree_begin_frame(CallTree *tree);

/* Likewise a new picture. */
void calltree_begin_picture(CallTree *tree);

/* Forgets every call and cost so far. */
void calltree_reset(CallTree *tree);

typedef struct {
    const Function *function;
    uint64_t ticks;
} FunctionTicks;

/* Fills a list of FunctionTicks with the busiest functions of the present frame. */
void calltree_list_busiest(const CallTree *tree, GArray *list);

#endif
