/* One thread's open calls, each with its node of the call tree and the time at which it began. */
#ifndef QPROF_CALLSTACK_H
#define QPROF_CALLSTACK_H

#include "sim/analysis/books/calltree.h"
#include "sim/analysis/books/stints.h"

typedef struct {
    Node *node;
    Arc *arc;
    Time began;            /* on the thread's own clock */
    uint64_t waited_ticks; /* the thread's, by then */
    uint64_t functions;    /* a bit for the id, modulo 64, of each that is open up to here */
    bool is_tail;          /* it returns together with its caller */
    bool is_plain;         /* that return needs no more than timing */
    bool is_timed;
} OpenCall;

typedef struct {
    OpenCall *calls, *top, *limit;
    Time away; /* what the thread's own clock leaves out: interrupts, and time switched out */
    uint64_t waited_ticks; /* on its own clock */
} CallStack;

/* Leaves only the root open. The stack starts as zeros, and must have been abandoned if not. */
void callstack_begin(CallStack *stack, Node *root, Time now);
void callstack_clear(CallStack *stack);

static inline unsigned callstack_depth(const CallStack *stack) {
    return (unsigned)(stack->top - stack->calls) + 1;
}

/* `times` is how many calls it stands for. */
void callstack_push(CallStack *stack, Node *node, Arc *arc, bool is_tail, Time now, uint64_t times);
void callstack_pop(CallStack *stack, Time now, uint64_t times);

/* Takes an interrupt's time off the thread's clocks, once its call has been popped. */
static inline void callstack_leave_out(CallStack *stack, const OpenCall *call, Time now) {
    stack->away = time_sub(now, call->began);
    stack->waited_ticks = call->waited_ticks;
}

/* Makes the return from the top call take the general path. */
static inline void callstack_heed_return(CallStack *stack) { stack->top->is_plain = false; }

/* The open calls will never return. `now` is when the thread last ran. */
void callstack_abandon(CallStack *stack, Time now);

/* Measuring starts, and the tree has been reset. A call that has only just begun counts, if the
 * thread `is_running`; the others add cycles but give no sample. */
void callstack_start_measuring(CallStack *stack, Time now, bool is_running);

/* Moves the open calls to beneath another root. */
void callstack_rehang(CallStack *stack, CallTree *tree, Node *root);

/* Takes the records that are only calls, jumps and returns within one task, up to `end`. `now` is
 * the time at `*last`, and both move on. Returns the first record that it has left. */
const Record *callstack_take_plain(CallStack *stack, CallTree *tree, const Record *record,
                                   const Record *end, Tally *last, Time *now, Stints *stints);

#endif
