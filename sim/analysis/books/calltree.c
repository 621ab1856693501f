/* Makes nodes as they are needed, and keeps their costs. */
#include "sim/analysis/books/calltree.h"

/* Past this many edges, a new calling context gets a loose node, which has no parent. The stack of
 * open calls then times those calls itself, so that every total stays exact. */
enum { EDGE_LIMIT = 1 << 16 };

/* In the function half of a key. The parent half of a root or a loose node is its task's index. */
enum {
    EDGE_ROLE_SHIFT = 24,
    EDGE_DISPATCHED = 1 << 26,
    EDGE_ROOT = 1 << 27,
    EDGE_LOOSE = 1 << 28,
    EDGE_BACKGROUND = 1 << 29,
};

static const Tally recent_room = (Tally)1 << (2 * TALLY_BITS + 19);

void calltree_init(CallTree *tree, Tasks *tasks, const Symbols *symbols,
                   const Functions *functions) {
    tree->tasks = tasks;
    tree->symbols = symbols;
    tree->functions = functions;
    tree->nodes = g_ptr_array_new_with_free_func(g_free);
    tree->busy = g_ptr_array_new();
    tree->pictured = g_ptr_array_new();
    arcs_init(&tree->arcs);
    tree->edges = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

void calltree_deinit(CallTree *tree) {
    g_ptr_array_unref(tree->nodes);
    g_ptr_array_unref(tree->busy);
    g_ptr_array_unref(tree->pictured);
    arcs_deinit(&tree->arcs);
    g_hash_table_unref(tree->edges);
}

/* g_int64_hash() keeps only the low half, so both halves are mixed into it. */
static uint64_t edge_key(uint32_t parent, uint32_t function) {
    return (uint64_t)parent << 32 | (function ^ parent * 0x9E3779B1U);
}

static Node *find_edge(const CallTree *tree, uint64_t key) {
    return g_hash_table_lookup(tree->edges, &key);
}

static Node *add_edge(CallTree *tree, uint64_t key, Node *node) {
    g_hash_table_insert(tree->edges, g_memdup2(&key, sizeof key), node);
    return node;
}

static Node *add_node(CallTree *tree, Node model) {
    model.id = tree->nodes->len + 1;
    model.key = (uint64_t)model.id << 32 | model.id * 0x9E3779B1U >> (32 - EDGE_CACHE_BITS);
    model.min_cycles = UINT64_MAX;
    model.function_id = model.function->id;
    model.recurs = model.repeats || model.is_loose;
    Node *node = g_memdup2(&model, sizeof model);
    g_ptr_array_add(tree->nodes, node);
    return node;
}

static Node *find_orphan(CallTree *tree, Node model, uint32_t kind) {
    uint64_t key = edge_key(model.task->index, model.function->id | kind);
    Node *node = find_edge(tree, key);
    return node ? node : add_edge(tree, key, add_node(tree, model));
}

G_GNUC_NO_INLINE Node *calltree_root(CallTree *tree, Task *task, uint32_t function) {
    return find_orphan(tree,
                       (Node){.function = functions_get(tree->functions, function),
                              .task = task,
                              .is_background = task->is_background},
                       EDGE_ROOT);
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
 * keeps the tree small and every total exact. */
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

G_GNUC_NO_INLINE static Node *find_child(CallTree *tree, Node *parent, uint32_t tag, Node model,
                                         Role role) {
    uint64_t key = edge_key(parent->id, tag);
    Node *node = find_edge(tree, key);
    if (node)
        return node;
    model.task = role ? role_task(tree, model.function, role) : parent->task;
    model.is_background = parent->is_background;
    model.opens_task = tag & EDGE_DISPATCHED || model.task != parent->task;
    if (g_hash_table_size(tree->edges) >= EDGE_LIMIT) {
        tree->is_full = model.is_loose = true;
        return find_orphan(tree, model,
                           EDGE_LOOSE | (model.opens_task ? EDGE_DISPATCHED : 0) |
                               (model.is_background ? EDGE_BACKGROUND : 0));
    }
    if ((node = recursion_target(parent, &model))) {
        node->recurs = true;
        return add_edge(tree, key, node);
    }
    for (const Node *caller = model.parent = parent; caller; caller = caller->parent)
        model.repeats |= caller->function == model.function;
    return add_edge(tree, key, add_node(tree, model));
}

Node *calltree_child(CallTree *tree, Node *parent, uint32_t function, Role role, bool dispatched) {
    uint32_t tag = function | (uint32_t)role << EDGE_ROLE_SHIFT |
                   (dispatched && role == ROLE_JOB ? EDGE_DISPATCHED : 0U);
    uint64_t key = parent->key + tag;
    Edge *cached = &tree->cache[key % (1 << EDGE_CACHE_BITS)];
    if (G_UNLIKELY(cached->key != key)) {
        Node model = {.function = functions_get(tree->functions, function)};
        *cached = (Edge){key, find_child(tree, parent, tag, model, role)};
    }
    return cached->node;
}

G_GNUC_NO_INLINE void calltree_fold(CallTree *tree, Node *node) {
    Time work = tally_time(node->recent + (node->is_listed ? recent_room : 0));
    if (!node->is_listed)
        g_ptr_array_add(tree->busy, node);
    node->is_listed = true;
    node->work = time_add(node->work, work);
    node->frame_ticks += work.ticks;
    if (!node->picture_ticks && work.ticks)
        g_ptr_array_add(tree->pictured, node);
    node->picture_ticks += work.ticks;
    node->recent = -recent_room;
}

void calltree_settle(CallTree *tree) {
    EACH_POINTER (Node, node, tree->busy)
        calltree_fold(tree, node);
}

void calltree_begin_frame(CallTree *tree) {
    EACH_POINTER (Node, node, tree->busy) {
        node->is_listed = false;
        node->recent = node->frame_ticks = 0;
    }
    g_ptr_array_set_size(tree->busy, 0);
}

void calltree_begin_picture(CallTree *tree) {
    EACH_POINTER (Node, node, tree->pictured) {
        node->picture_ticks = 0;
        node->earlier_switch_ticks = node->switching.ticks;
    }
    g_ptr_array_set_size(tree->pictured, 0);
}

void calltree_reset(CallTree *tree) {
    calltree_settle(tree);
    arcs_reset(&tree->arcs);
    EACH_POINTER (Node, node, tree->nodes) {
        node->calls = node->untimed = node->call_cycles = node->max_cycles = 0;
        node->min_cycles = UINT64_MAX;
        node->earlier_switch_ticks -= node->switching.ticks;
        node->work = node->waiting = node->switching = node->beyond = (Time){0};
    }
}

static int compare_function_ticks(const void *left, const void *right) {
    const FunctionTicks *a = left, *b = right;
    return COMPARE(b->ticks, a->ticks) ?: COMPARE(a->function->id, b->function->id);
}

void calltree_list_busiest(const CallTree *tree, GArray *list) {
    enum { WORST_FUNCTIONS = 8 };
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    EACH_POINTER (const Node, node, tree->busy) {
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, node->function));
        if (!node->frame_ticks)
            continue;
        if (!place) {
            place = array_add(list, FunctionTicks, node->function, 0)->len;
            g_hash_table_insert(places, (void *)node->function, GUINT_TO_POINTER(place));
        }
        g_array_index(list, FunctionTicks, place - 1).ticks += node->frame_ticks;
    }
    g_array_sort(list, compare_function_ticks);
    g_array_set_size(list, MIN(list->len, WORST_FUNCTIONS));
}
