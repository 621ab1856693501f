#include "sim/analysis/calltree.h"

/* Past this many edges, a new calling context hangs directly beneath the node that opened its
 * task. Self costs stay exact; the totals of the callers in between then leave it out. */
enum { EDGE_LIMIT = 1 << 17 };

/* Set in the function half of a key. A root's parent half is its task's index. */
enum { EDGE_ROOT = 1 << 28, EDGE_OPENS = 1 << 29, EDGE_DISPATCHED_SHIFT = 24 };

void calltree_init(CallTree *tree, Tasks *tasks, const Symbols *symbols) {
    tree->tasks = tasks;
    tree->symbols = symbols;
    tree->nodes = g_ptr_array_new_with_free_func(g_free);
    tree->edges = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

void calltree_deinit(CallTree *tree) {
    g_ptr_array_unref(tree->nodes);
    g_hash_table_unref(tree->edges);
}

/* g_int64_hash() keeps only the low half, so both halves are mixed into it. */
static uint64_t scramble(uint64_t key) { return key ^ (key >> 32) * 0x9E3779B1U % 0x100000000U; }

static Node *find_edge(const CallTree *tree, uint64_t key) {
    key = scramble(key);
    return g_hash_table_lookup(tree->edges, &key);
}

static Node *add_edge(CallTree *tree, uint64_t key, Node *node) {
    key = scramble(key);
    g_hash_table_insert(tree->edges, g_memdup2(&key, sizeof key), node);
    return node;
}

static Node *add_node(CallTree *tree, Node *parent, Function *function, Task *task) {
    Node *node = g_new(Node, 1);
    uint32_t id = tree->nodes->len + 1;
    *node = (Node){.key = edge_key(id, id * 0x9E3779B1U >> (32 - EDGE_CACHE_BITS)),
                   .min_cycles = UINT64_MAX,
                   .id = id,
                   .parent = parent,
                   .function = function,
                   .task = task};
    g_ptr_array_add(tree->nodes, node);
    return node;
}

G_GNUC_NO_INLINE Node *calltree_root(CallTree *tree, Task *task, Function *function) {
    uint64_t key = edge_key(task->index, function->id | EDGE_ROOT);
    Node *node = find_edge(tree, key);
    return node ? node : add_edge(tree, key, add_node(tree, NULL, function, task));
}

static Task *role_task(CallTree *tree, const Function *function, Role role) {
    if (role != ROLE_JOB)
        return tasks_shared(tree->tasks, role == ROLE_IDLE ? TASK_IDLE : TASK_SCHEDULER);
    Task *task = tasks_find(tree->tasks, TASK_JOB, function->id);
    if (task)
        return task;
    g_autofree char *name = symbols_describe(tree->symbols, function->address, function->overlay);
    return tasks_add(tree->tasks, TASK_JOB, function->id, name, function->address);
}

/* A recursive call goes back to a caller's node if that has the same set of active functions, which
 * bounds the tree and keeps every total exact. */
static Node *recursion_target(Node *parent, const Node *wanted) {
    for (Node *node = parent; node; node = node->parent) {
        if (node->function == wanted->function && node->task == wanted->task &&
            node->opens_task == wanted->opens_task && node->parent)
            return node;
        if (!node->repeats)
            break;
    }
    return NULL;
}

static Node *new_child(CallTree *tree, Node *parent, Function *function, bool dispatched) {
    Role role = dispatched ? ROLE_JOB : function->role;
    Task *task = role ? role_task(tree, function, role) : parent->task;
    Node wanted = {
        .function = function, .task = task, .opens_task = dispatched || task != parent->task};
    Node *node = recursion_target(parent, &wanted);
    if (node)
        return node;
    node = add_node(tree, parent, function, task);
    node->opens_task = wanted.opens_task;
    for (const Node *caller = parent; caller; caller = caller->parent)
        node->repeats |= caller->function == function;
    return node;
}

/* The node that stands in for `parent` once the tree is full. */
static Node *overflow_parent(CallTree *tree, Node *parent) {
    Node *node = parent;
    while (node->parent && !node->opens_task)
        node = node->parent;
    return calltree_root(tree, parent->task, node->function);
}

G_GNUC_NO_INLINE static Node *find_child(CallTree *tree, Node *parent, Function *function,
                                         uint32_t tag, uint16_t site) {
    bool dispatched = tag >> EDGE_DISPATCHED_SHIFT;
    Node *node = find_edge(tree, edge_key(parent->id, tag));
    if (!node) {
        bool full = g_hash_table_size(tree->edges) >= EDGE_LIMIT;
        Node *under = full ? overflow_parent(tree, parent) : parent;
        uint64_t key = edge_key(under->id, tag);
        node = find_edge(tree, key);
        if (!node) {
            node = add_edge(tree, key, new_child(tree, under, function, dispatched));
            node->site = node->site ? node->site : site;
        }
    }
    return node;
}

Node *calltree_child(CallTree *tree, Node *parent, Function *function, bool dispatched,
                     uint16_t site) {
    uint32_t tag = function->id | (uint32_t)dispatched << EDGE_DISPATCHED_SHIFT;
    Edge *cached = calltree_cached(tree, parent->key + tag);
    if (G_UNLIKELY((cached->key & ~(uint64_t)EDGE_OPENS) != parent->key + tag)) {
        Node *node = find_child(tree, parent, function, tag, site);
        *cached = (Edge){(parent->key + tag) | (node->opens_task ? EDGE_OPENS : 0U), node};
    }
    return cached->node;
}

void calltree_reset_calls(CallTree *tree) {
    for (guint i = 0; i < tree->nodes->len; i++) {
        Node *node = tree->nodes->pdata[i];
        node->calls = node->untimed = node->call_cycles = node->max_cycles = 0;
        node->min_cycles = UINT64_MAX;
    }
}
