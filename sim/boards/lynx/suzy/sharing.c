/* What video bursts and refreshes cost the sprite engine, taken one by one. The machine takes each
 * one's whole length out of her time; here she gets back what she could do meanwhile. */
#include "sim/boards/lynx/suzy/engine.h"

/* The credit that is left in the tick before a request; 0 if that is beyond the window. */
static int64_t mark_of(const Suzy *suzy, const Stall *request) {
    return MAX((int64_t)suzy->window_end + 1 - request->at, 0);
}

int64_t sharing_open(Suzy *suzy, Window window) {
    Engine *engine = &suzy->engine;
    suzy->window_end = window.at + window.ticks;
    suzy->request = stall_table_after(window.table, window.at);
    suzy->mark = mark_of(suzy, suzy->request);
    engine->block_credit += window.ticks;
    int64_t credit = engine->credit + window.ticks;
    return engine->credit < 0 ? sharing_meet(suzy, engine->work, engine->after, credit) : credit;
}

G_GNUC_NO_INLINE int64_t sharing_meet(Suzy *suzy, Work work, unsigned after, int64_t credit) {
    const Stall *request = suzy->request;
    int64_t mark = suzy->mark;
    for (; credit < mark && mark > 0; mark = mark_of(suzy, ++request)) {
        uint32_t left = (uint32_t)(mark - credit);
        unsigned slack = left <= work.ticks + after
                             ? timing_slack(timing_lengthen(work, after), left)
                             : timing_slack(work, (left - after - 1) % work.ticks + 1);
        credit += (int)MIN(slack, request->length + HANDOVER_TICKS) - HANDOVER_TICKS;
    }
    suzy->request = request;
    suzy->mark = mark;
    if (credit < 0) {
        suzy->engine.work = work;
        suzy->engine.after = after;
    }
    return credit;
}
