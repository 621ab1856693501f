/* Times calls, and charges each function for the time in which it is innermost. */
#include "sim/analysis/books/callstack.h"

enum { FIRST_CALLS = 16 };

G_GNUC_NO_INLINE static void grow_calls(CallStack *stack) {
    size_t depth = callstack_depth(stack);
    stack->calls = g_realloc_n(stack->calls, 2 * depth, sizeof *stack->calls);
    stack->top = stack->calls + depth - 1;
    stack->limit = stack->top + depth;
}

static inline uint64_t function_bit(const Node *node) {
    return UINT64_C(1) << node->function_id % 64;
}

void callstack_begin(CallStack *stack, Node *root, Time now) {
    if (!stack->calls) {
        stack->calls = g_new(OpenCall, FIRST_CALLS);
        stack->limit = stack->calls + FIRST_CALLS - 1;
    }
    stack->top = stack->calls;
    stack->away = now;
    stack->waited_ticks = 0;
    *stack->top = (OpenCall){.node = root, .functions = function_bit(root)};
    root->calls++;
    root->untimed++;
}

void callstack_clear(CallStack *stack) { g_clear_pointer(&stack->calls, g_free); }

static inline OpenCall *push_call(OpenCall *top, Node *node, Arc *arc, Time own,
                                  uint64_t waited_ticks, bool is_tail) {
    top[1].node = node;
    top[1].arc = arc;
    top[1].began = own;
    top[1].waited_ticks = waited_ticks;
    top[1].functions = top->functions | function_bit(node);
    top[1].is_tail = is_tail;
    top[1].is_plain = !is_tail || top->is_plain;
    top[1].is_timed = true;
    return top + 1;
}

void callstack_push(CallStack *stack, Node *node, Arc *arc, bool is_tail, Time now,
                    uint64_t times) {
    if (G_UNLIKELY(stack->top == stack->limit))
        grow_calls(stack);
    stack->top =
        push_call(stack->top, node, arc, time_sub(now, stack->away), stack->waited_ticks, is_tail);
    node->calls += times;
    arc->calls += times;
}

/* The arc by which the nearest open call of a node's function led to it, or NULL. */
static inline Arc *find_recursion(const OpenCall *caller, const Node *node, Arc *arc) {
    if (!(caller->functions & function_bit(node)))
        return NULL;
    for (; caller->node->function_id != node->function_id; arc = (caller--)->arc)
        if (!caller->node->parent && !caller->node->is_loose)
            return NULL;
    return arc;
}

/* A recursive call's cost is taken off that arc. The tree cannot sum up a loose node's total, nor
 * add it to its callers', so that is done here too. */
static inline void time_arc(const OpenCall *caller, Node *node, Arc *arc, Time length,
                            uint64_t waited_ticks) {
    arc->spent = time_add(arc->spent, length);
    if (G_UNLIKELY(waited_ticks))
        arc->wait_ticks += waited_ticks;
    if (G_LIKELY(!node->recurs))
        return;
    if (node->is_loose && !caller->node->is_loose)
        caller->node->beyond = time_add(caller->node->beyond, length);
    if ((arc = find_recursion(caller, node, arc))) {
        arc->spent = time_sub(arc->spent, length);
        arc->wait_ticks -= waited_ticks;
    } else if (node->is_loose) {
        node->beyond = time_add(node->beyond, length);
    }
}

void callstack_pop(CallStack *stack, Time now, uint64_t times) {
    const OpenCall *call = stack->top--;
    Node *node = call->node;
    Time length = time_sub(time_sub(now, stack->away), call->began);
    uint64_t cycles = length.cycles;
    time_arc(stack->top, node, call->arc, length, stack->waited_ticks - call->waited_ticks);
    if (G_UNLIKELY(times > 1)) {
        node->call_cycles += cycles - cycles / times;
        cycles /= times;
    }
    if (G_LIKELY(call->is_timed))
        node_time_call(node, cycles);
}

void callstack_abandon(CallStack *stack, Time now) {
    while (stack->top > stack->calls) {
        OpenCall *call = stack->top;
        call->node->untimed += call->is_timed;
        call->is_timed = false;
        callstack_pop(stack, now, 1);
        if (!call->node->parent && !call->node->is_loose) /* an interrupt */
            callstack_leave_out(stack, call, now);
    }
}

void callstack_start_measuring(CallStack *stack, Time now, bool is_running) {
    Time own = time_sub(now, stack->away);
    uint64_t waited_ticks = stack->waited_ticks;
    for (OpenCall *call = stack->top; call > stack->calls; call--) {
        call->is_timed &= is_running && call->began.cycles == own.cycles;
        call->node->calls += call->is_timed;
        call->is_plain = false;
        call->arc->calls += call->is_timed;
        if (call->node->parent || call->node->is_loose) {
            call->began = own;
            call->waited_ticks = waited_ticks;
        } else { /* the clocks go back to here after this interrupt */
            own = call->began;
            waited_ticks = call->waited_ticks;
        }
    }
}

void callstack_rehang(CallStack *stack, CallTree *tree, Node *root) {
    static const Role roles[] = {
        [TASK_JOB] = ROLE_JOB, [TASK_SCHEDULER] = ROLE_SCHEDULER, [TASK_IDLE] = ROLE_IDLE};
    for (OpenCall *call = stack->calls; call <= stack->top; call++) {
        Node *old = call->node;
        if (call == stack->calls)
            call->node = root;
        else if (old->parent)
            call->node = calltree_child(tree, call[-1].node, old->function->id,
                                        old->opens_task ? roles[old->task->kind] : ROLE_NONE,
                                        old->opens_task);
        call->is_plain = false;
        old->calls -= call->is_timed;
        call->node->calls += call->is_timed;
    }
}

static inline Arc *count_call(CallTree *tree, const OpenCall *top, Node *node,
                              const Record *record) {
    Arc *arc =
        arcs_find(&tree->arcs, arc_pair(top->node->function_id, node->function_id), record->pc);
    arc->calls++;
    node->calls++;
    return arc;
}

static inline bool is_plain_tail(const Record *record) {
    Move move = move_of(record);
    return record->marks == FLOW_MOVES && record->kind == LOG_JUMP && !move.role &&
           move.flags == (MOVE_ENTER | MOVE_TAIL);
}

static inline void charge_work(CallTree *tree, Stints *stints, Node *node, Tally length) {
    calltree_charge(tree, node, length);
    if (stints)
        stints_add(stints, stint_key(node->id, node->is_background, STINT_WORK),
                   tally_time(length));
}

static inline const Record *take_plain(CallStack *stack, CallTree *tree, const Record *record,
                                       const Record *end, Tally *last, Time *now, Stints *stints) {
    const Tally base = *last;
    const Time own_base = time_sub(*now, stack->away);
    const uint64_t waited = stack->waited_ticks;
    OpenCall *top = stack->top;
    Tally at = base;
    for (; record < end; record++) {
        unsigned sort = record->kind | (unsigned)record->marks << 8;
        Time own = time_add(own_base, tally_time(record->end - base));
        Node *node;
        if (sort == LOG_CALL) {
            if (!(node = calltree_plain_child(tree, top->node, record->data)) ||
                G_UNLIKELY(top == stack->limit))
                break;
            charge_work(tree, stints, top->node, record->end - at);
            Arc *arc = count_call(tree, top, node, record);
            at = record->end;
            if (record + 1 < end && record[1].kind == LOG_RETURN && !record[1].marks) {
                charge_work(tree, stints, node, (++record)->end - at); /* a leaf is never pushed */
                node_time_call(node, tally_cycles(record->end - at));
                time_arc(top, node, arc, tally_time(record->end - at), 0);
                at = record->end;
            } else {
                top = push_call(top, node, arc, own, waited, false);
            }
        } else if (sort == LOG_RETURN) {
            if (G_UNLIKELY(!top->is_plain))
                break;
            charge_work(tree, stints, top->node, record->end - at);
            at = record->end;
            do {
                Time length = time_sub(own, top->began);
                node_time_call(top->node, length.cycles);
                time_arc(top - 1, top->node, top->arc, length, waited - top->waited_ticks);
            } while ((top--)->is_tail);
        } else if (sort != LOG_JUMP && sort != LOG_INDIRECT) {
            if (!is_plain_tail(record) || top == stack->limit ||
                !(node = calltree_plain_child(tree, top->node, move_of(record).function)))
                break;
            charge_work(tree, stints, top->node, record->end - at);
            at = record->end;
            top = push_call(top, node, count_call(tree, top, node, record), own, waited, true);
        }
    }
    stack->top = top;
    *now = time_add(*now, tally_time(at - base));
    *last = at;
    return record;
}

/* The loop is compiled twice, so that stints cost nothing unless they are wanted. */
G_GNUC_NO_INLINE FLAT const Record *callstack_take_plain(CallStack *stack, CallTree *tree,
                                                         const Record *record, const Record *end,
                                                         Tally *last, Time *now, Stints *stints) {
    return G_UNLIKELY(stints->next) ? take_plain(stack, tree, record, end, last, now, stints)
                                    : take_plain(stack, tree, record, end, last, now, NULL);
}
