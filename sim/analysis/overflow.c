/* Catches one thread's stack growing into another's. */
#include "sim/analysis/tracker.h"

#include <string.h>

static const uint8_t *stack_page(const Tracker *tracker) {
    return tracker->machine->cpu.memory + STACK_PAGE;
}

void overflow_note_pushes(Tracker *tracker, uint8_t lowest_s) {
    const Thread *pusher = tracker->thread;
    for (guint i = 0; i < tracker->threads->len; i++) {
        Thread *thread = tracker->threads->pdata[i];
        if (!same_stack(thread->base, pusher->base) && lowest_s < thread->base &&
            pusher->base > thread->saved_s && !thread->dead && !thread->damage.by) {
            Damage *damage = &thread->damage;
            damage->by = pusher->task;
            damage->low = MAX(lowest_s, thread->saved_s) + 1;
            damage->high = MIN(pusher->base, thread->base);
        }
    }
}

void overflow_suspend(Tracker *tracker) {
    Thread *thread = tracker->thread;
    if (thread->saved_s < thread->base)
        memcpy(thread->stack + thread->saved_s + 1, stack_page(tracker) + thread->saved_s + 1,
               (size_t)(thread->base - thread->saved_s));
}

G_GNUC_NO_INLINE static void raise_overflow(Tracker *tracker, Thread *thread, uint16_t pc,
                                            Time now) {
    hazards_raise(&tracker->hazards, HAZARD_STACK_OVERFLOW, thread->task->index, 1,
                  (Scene){now.ticks, pc, thread->task, thread->damage.by},
                  "%s pulled bytes that %s pushed over its stack, from $01%02X", thread->task->name,
                  thread->damage.by->name, thread->damage.low);
    thread->damage = (Damage){0};
}

/* The suspended thread that the switcher meant, when the return went astray. */
static Thread *meant_by(const Tracker *tracker, uint8_t s) {
    Thread *meant = NULL;
    for (guint i = 0; i < tracker->threads->len; i++) {
        Thread *thread = tracker->threads->pdata[i];
        if (thread != tracker->thread && thread->saved_s == s &&
            (!meant || thread->suspended_at.ticks > meant->suspended_at.ticks))
            meant = thread;
    }
    return meant;
}

void overflow_resume(Tracker *tracker, Thread *thread, uint8_t first_s, const Step *step) {
    thread = thread ? thread : meant_by(tracker, first_s);
    if (!thread || !thread->damage.by || thread->damage.frame)
        return;
    Damage *damage = &thread->damage;
    unsigned address = damage->low;
    while (address <= damage->high && thread->stack[address] == stack_page(tracker)[address])
        address++;
    if (address > damage->high) {
        *damage = (Damage){0};
        return;
    }
    damage->low = (uint8_t)address;
    /* It is pulled no later than when the frame that holds it returns. */
    Frame *frame = thread->top;
    while (!(frame->key & KEY_FLOOR) && frame_s(frame) < address)
        frame--;
    if (address <= step->s || frame->key & KEY_FLOOR) {
        raise_overflow(tracker, thread, step->pc, step->end);
    } else {
        damage->frame = frame;
        stack_make_slow(thread, frame);
    }
}

void overflow_pop(Tracker *tracker, Time now) {
    raise_overflow(tracker, tracker->thread, tracker->thread->top->node->function->address, now);
}

G_GNUC_NO_INLINE void overflow_check_wrap(Tracker *tracker, Time now) {
    Cpu *cpu = &tracker->machine->cpu;
    /* A stack may start near 0 on purpose: a cart's loader is handed one, and BLL sets S to 0. */
    bool by_design = tracker->threads->len == 1 && tracker->set_s < 0x80;
    tracker->depth_unknown |= cpu->stack_wrapped && by_design && tracker->set_s;
    if (cpu->stack_wrapped && !by_design)
        hazards_raise(&tracker->hazards, HAZARD_STACK_OVERFLOW, ~tracker->thread->task->index, 1,
                      (Scene){now.ticks, cpu->pc, tracker->thread->task, NULL},
                      "the stack of %s wrapped from $0100 to $01FF", tracker->thread->task->name);
    cpu->stack_wrapped = false;
}
