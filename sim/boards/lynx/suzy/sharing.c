/* What video bursts and refreshes cost the sprite engine, taken one by one. The machine takes each
 * one's whole length out of her time; here she gets back what she could do meanwhile. */
#include "sim/boards/lynx/suzy/engine.h"

/* The credit that is left when the first request from `tick` on is made; 0 if there is none. */
static int64_t next_mark(Window window, uint32_t tick) {
    for (uint32_t stride = 128; stride > 0; stride /= 2)
        while (tick + stride <= window.ticks && window.stolen[tick + stride] == window.stolen[tick])
            tick += stride;
    return window.ticks - tick;
}

int64_t sharing_open(Suzy *suzy, Window window) {
    Engine *engine = &suzy->engine;
    suzy->window = window;
    suzy->mark = next_mark(window, 0);
    engine->block_credit += window.ticks;
    int64_t credit = engine->credit + window.ticks;
    return engine->credit < 0 ? sharing_meet(suzy, engine->work, engine->after, credit) : credit;
}

G_GNUC_NO_INLINE int64_t sharing_meet(Suzy *suzy, Work work, unsigned after, int64_t credit) {
    Window window = suzy->window;
    int64_t mark = suzy->mark;
    while (credit < mark && mark > 0) {
        uint32_t tick = window.ticks - (uint32_t)mark, left = (uint32_t)(mark - credit);
        unsigned length = (uint16_t)(window.stolen[tick + 1] - window.stolen[tick]);
        unsigned slack = left <= work.ticks + after
                             ? timing_slack(timing_lengthen(work, after), left)
                             : timing_slack(work, (left - after - 1) % work.ticks + 1);
        credit += (int)MIN(slack, length + HANDOVER_TICKS) - HANDOVER_TICKS;
        mark = next_mark(window, tick + 1);
    }
    suzy->mark = mark;
    suzy->engine.work = work;
    suzy->engine.after = after;
    return credit;
}
