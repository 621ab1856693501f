/* What video bursts and refreshes cost the sprite engine, taken one by one. The machine takes each
 * one's whole length out of her time; here she gets back what she could do meanwhile. Inline, as
 * most rows meet one. */
#ifndef QPROF_SUZY_SHARING_H
#define QPROF_SUZY_SHARING_H

#include "sim/boards/lynx/suzy/state.h"

/* The credit that is left in the tick before a request; 0 if that is beyond the window. */
static inline int64_t sharing_mark(const Suzy *suzy, const Stall *request) {
    return MAX(suzy->window_end - request->at, 0);
}

/* Settles the requests that a step has run into, and keeps the step if it outlasts the window. */
static inline __attribute__((always_inline)) int64_t
sharing_meet(Suzy *suzy, int64_t credit, const Work *work, unsigned each, unsigned after) {
    int64_t mark = suzy->mark;
    while (credit < mark) {
        if (G_UNLIKELY(!mark)) {
            suzy->engine.work = timing_lengthen(*work, each);
            suzy->engine.after = after;
            break;
        }
        unsigned left = (unsigned)(mark - credit), idle = each + after;
        if (left > work->ticks + idle) {
            left = (left - after - 1) % (work->ticks + each) + 1;
            idle = each;
        }
        unsigned slack = timing_slack(work, idle, left),
                 most = suzy->request->length + HANDOVER_TICKS;
        credit += (int64_t)MIN(slack, most) - HANDOVER_TICKS;
        suzy->mark = mark = sharing_mark(suzy, ++suzy->request);
    }
    return credit;
}

/* Returns the credit after a step: some work a number of times over, with idle ticks after `each`
 * and more `after` the last. */
static inline __attribute__((always_inline)) int64_t sharing_repeat(Suzy *suzy, int64_t credit,
                                                                    const Work *work,
                                                                    unsigned times, unsigned each,
                                                                    unsigned after) {
    return sharing_meet(suzy, credit - (times * (work->ticks + each) + after), work, each, after);
}

static inline int64_t sharing_pay(Suzy *suzy, int64_t credit, Work work) {
    return sharing_repeat(suzy, credit, &work, 1, 0, 0);
}

/* Takes a window, and returns the credit that the step under way leaves. */
static inline int64_t sharing_open(Suzy *suzy, BusWindow window) {
    Engine *engine = &suzy->engine;
    suzy->window_end = (int64_t)window.at + window.ticks + 1;
    suzy->request = stall_table_after(window.table, window.at);
    suzy->mark = sharing_mark(suzy, suzy->request);
    engine->block_credit += window.ticks;
    return sharing_meet(suzy, engine->credit + window.ticks, &engine->work, 0, engine->after);
}

#endif
