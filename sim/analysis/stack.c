#include "sim/analysis/tracker.h"

void stack_label(Tracker *tracker, Time now) {
    const Thread *thread = tracker->thread;
    const Context *context = thread->context;
    const Switches *switches = &tracker->switches;
    uint32_t flags = thread->label | context->nesting |
                     (thread->background && !context->interrupts ? LABEL_BACKGROUND : 0U);
    if (switches->run && context->nesting == switches->nesting)
        ledger_label(&tracker->ledger, switches->run, flags | LABEL_SWITCHING, now);
    else
        ledger_label(&tracker->ledger, context->run, flags | (context->idle ? LABEL_IDLE : 0U),
                     now);
}

void stack_make_slow(Thread *thread, Frame *frame) {
    do
        frame->key |= KEY_SLOW;
    while (frame++ < thread->top && frame->kind == FRAME_TAIL);
}

Frame *stack_floor(Thread *thread) {
    Frame *frame = thread->top;
    while (frame->kind != FRAME_BARRIER && frame->kind != FRAME_ROOT)
        frame--;
    return frame;
}

Frame *stack_push(Tracker *tracker, Node *node, FrameKind kind, uint32_t key, Time start,
                  Time now) {
    Thread *thread = tracker->thread;
    stack_charge(tracker, now);
    Frame *frame = ++thread->top;
    *frame = (Frame){.node = node,
                     .key = key,
                     .kind = kind,
                     .own_cycles = now.cycles - thread->away_cycles,
                     .start = start,
                     .excluded = {thread->excluded.cycles, thread->excluded.ticks}};
    if (kind == FRAME_BARRIER)
        frame->untimed = true;
    else
        node->calls++;
    return frame;
}

void stack_open_context(Tracker *tracker, Time now) {
    Thread *thread = tracker->thread;
    Task *task = thread->top->node->task;
    const Context *outer = thread->context++;
    *thread->context =
        (Context){.frame = thread->top,
                  .run = ledger_new_run(&tracker->ledger, task),
                  .entry_cost = time_sub(now, thread->top->start),
                  .nesting = (uint8_t)(outer->nesting + (task->kind != TASK_SCHEDULER)),
                  .interrupts = (uint8_t)(outer->interrupts + (task->kind == TASK_INTERRUPT)),
                  .idle = task->kind == TASK_IDLE};
    bool interrupt = task->kind == TASK_INTERRUPT;
    thread->context->actor = interrupt ? task : outer->actor;
    thread->context->actor_run = interrupt ? ++tracker->actor_runs : outer->actor_run;
    thread->top->key |= KEY_SLOW;
    stack_label(tracker, now);
}

static void leave_frame(Tracker *tracker, Thread *thread, Time now) {
    if (thread->usher == thread->top) { /* it found no job to enter */
        if (thread->ticket.queue)
            queues_served(&tracker->queues, &(Ticket){.queue = thread->ticket.queue}, NULL, now);
        thread->ticket.queue = NULL;
        thread->usher = NULL;
    }
    if (thread->top->kind == FRAME_BARRIER) {
        thread->base = thread->top->old_base;
        thread->unsettled = false;
    }
    if (thread->damage.frame == thread->top)
        thread->damage = (Damage){0};
    if (thread->exit == thread->top)
        thread->exit = NULL;
    thread->top--;
}

/* Winds the thread's clocks back over a task that they leave out. */
static void close_context(Tracker *tracker, Time now) {
    Thread *thread = tracker->thread;
    const Frame *frame = thread->top;
    const Context *context = thread->context--;
    if (context->nesting != thread->context->nesting) {
        thread->excluded = time_sub(now, time_add(frame_work(frame), context->entry_cost));
        if (frame->kind == FRAME_INTERRUPT)
            thread->away_cycles = now.cycles - frame->own_cycles;
    }
    if (frame->kind == FRAME_INTERRUPT && !thread->context->interrupts && tracker->resting)
        tracker->rest_tick = now.ticks;
    ledger_end_run(&tracker->ledger, context->run, now);
}

void stack_pop(Tracker *tracker, Time now) {
    Thread *thread = tracker->thread;
    const Frame *frame = thread->top;
    stack_charge(tracker, now);
    if (!frame->untimed)
        node_time_call(frame->node, now.cycles - thread->away_cycles - frame->own_cycles);
    if (frame == thread->damage.frame)
        overflow_pop(tracker, now);
    bool ends_switch = frame == thread->exit && tracker->switches.run;
    bool ends_context = frame == thread->context->frame;
    Time work = thread_work(thread, now);
    if (ends_context)
        close_context(tracker, now);
    leave_frame(tracker, thread, now);
    if (ends_switch)
        switches_end(tracker, work, now);
    else if (tracker->switches.run && thread->context->nesting < tracker->switches.nesting)
        switches_carry_on(tracker, work, now);
    else if (ends_context)
        stack_label(tracker, now);
}

G_GNUC_NO_INLINE FLAT void stack_pop_to(Tracker *tracker, const Frame *keep, Time now) {
    while (tracker->thread->top > keep)
        stack_pop(tracker, now);
}

void stack_pop_passed(Tracker *tracker, uint8_t s, Time now) {
    Thread *thread = tracker->thread;
    while (top_is_passed(thread, s))
        stack_pop_to(tracker, thread->top - 1, now);
}

void stack_abandon(Tracker *tracker, Thread *thread, const Frame *keep, Time now) {
    while (thread->top > keep) {
        thread->top->node->untimed += !thread->top->untimed;
        if (thread->top == thread->context->frame) {
            Run *run = (thread->context--)->run;
            run->unsampled = true;
            ledger_end_run(&tracker->ledger, run, now);
        }
        leave_frame(tracker, thread, now);
    }
}
