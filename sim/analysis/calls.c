#include "sim/analysis/tracker.h"

/* A stack too deep to be real has leaked its frames; start again from the root. Leaves room for the
 * two frames that one step can push. */
static void make_room(Tracker *tracker, Time now) {
    Thread *thread = tracker->thread;
    if (G_UNLIKELY(thread_is_full(thread, thread->top)))
        stack_pop_to(tracker, thread->frames, now);
}

G_GNUC_NO_INLINE FLAT static void enter(Tracker *tracker, const Step *step, Function *function,
                                        FrameKind kind, uint32_t key) {
    Thread *thread = tracker->thread;
    /* A dispatch to a scheduler routine is only on its way to the job. */
    bool dispatched = tracker->job_next;
    bool job = dispatched && function->role != ROLE_SCHEDULER;
    tracker->job_next = false;
    Node *node = calltree_child(&tracker->tree, thread->top->node, function, job, step->pc);
    stack_push(tracker, node, kind, key, step->start, step->end);
    if (node->opens_task)
        stack_open_context(tracker, step->end);
    if (job) {
        thread->context->run->ticket = thread->ticket;
        thread->ticket.queue = NULL;
        thread->usher = NULL;
    } else if (dispatched) {
        thread->usher = thread->top;
        thread->top->key |= KEY_SLOW;
    }
}

void calls_call(Tracker *tracker, const Step *step) {
    uint8_t s = step->s + 2;
    bool holding = tracker->loose && tracker->thread->top->holds_address;
    tracker->loose = false;
    if (!holding)
        stack_pop_passed(tracker, s, step->start);
    make_room(tracker, step->start);
    enter(tracker, step, tracker_function(tracker, step->count), FRAME_CALL,
          frame_key(s, step->pc + 3) | (holding ? KEY_SLOW : 0U));
}

/* The frame of the present call that `function` is already running in, or NULL. */
static Frame *find_in_call(Thread *thread, const Function *function) {
    for (Frame *frame = thread->top;; frame--) {
        if (frame->node->function == function)
            return frame;
        if (frame->kind != FRAME_TAIL && frame->kind != FRAME_BARRIER)
            return NULL;
    }
}

static void pop_to(Tracker *tracker, const Frame *frame, Time now) {
    while (tracker->thread->top > frame && tracker->thread->top->kind != FRAME_BARRIER)
        stack_pop(tracker, now);
}

/* A handler entered by a jump either shares the present return address or has one of its own. */
static void jump_to_job(Tracker *tracker, const Step *step, Function *function) {
    Thread *thread = tracker->thread;
    uint8_t s = step->s + 2;
    bool shares = !(thread->top->key & KEY_FLOOR) && frame_s(thread->top) == s;
    enter(tracker, step, function, shares ? FRAME_TAIL : FRAME_PUSHED,
          shares ? thread->top->key : frame_key(s, 0) | KEY_SLOW);
}

/* Handlers that jump back to their dispatcher never return, so the next dispatch ends them. */
static void end_jumped_job(Tracker *tracker, const Step *step) {
    const Thread *thread = tracker->thread;
    const Context *context = thread->context;
    if (context->run->task->kind == TASK_JOB && context->frame->kind != FRAME_CALL &&
        context->frame->node->site == step->pc && frame_s(context->frame) == (uint8_t)(step->s + 2))
        pop_to(tracker, context->frame - 1, step->end);
}

void calls_rejoin(Tracker *tracker, const Step *step) {
    const Context *context = tracker->thread->context;
    const Frame *job = context->frame;
    uint32_t owner = code_record(&tracker->code, tracker->code.latest[step->pc])->cost.function;
    if (context->run->task->kind == TASK_JOB && job->kind != FRAME_CALL &&
        job[-1].node->function->id == owner && frame_s(job) == (uint8_t)(step->s + 2))
        pop_to(tracker, job - 1, step->end);
}

G_GNUC_NO_INLINE static void jump(Tracker *tracker, const Step *step) {
    Thread *thread = tracker->thread;
    Function *function = tracker_function(tracker, step->count);
    if (tracker->job_next && !function)
        function = functions_at(&tracker->functions, step->target);
    if (!function)
        return;
    make_room(tracker, step->end);
    if (tracker->job_next) {
        end_jumped_job(tracker, step);
        jump_to_job(tracker, step, function);
        return;
    }
    Frame *running = find_in_call(thread, function);
    if (!running && thread->top->kind == FRAME_PUSHED && thread->top[-1].node->function == function)
        running = thread->top - 1;
    if (running)
        pop_to(tracker, running, step->end);
    else
        enter(tracker, step, function, FRAME_TAIL, thread->top->key);
}

void calls_jump(Tracker *tracker, const Step *step) {
    /* A routine that has pulled its return address, to read inline arguments, may still loop. */
    uint16_t entry = tracker->thread->top->node->function->address;
    bool loops = step->kind == STEP_JUMP && entry <= step->target && step->target <= step->pc;
    if (!loops && step->kind != STEP_ENTRY) {
        tracker->loose = false;
        stack_pop_passed(tracker, step->s, step->end);
    }
    jump(tracker, step);
}

/* Whether a return that matched no frame has gone above the S that a TXS set. */
static const Frame *passed_barrier(Thread *thread, uint8_t s) {
    if (!(thread->top->key & KEY_FLOOR) || !s_reaches(s, frame_s(thread->top)))
        return NULL;
    const Frame *floor = stack_floor(thread);
    return floor->kind == FRAME_BARRIER ? floor : NULL;
}

/* Whether a thread has returned to an address that its maker left above its first frame. */
static bool returns_from_entry(Tracker *tracker, const Step *step) {
    const Thread *thread = tracker->thread;
    return thread->task->index && thread->top->key & KEY_FLOOR &&
           step->s == (uint8_t)(thread->base + 2) && !thread_is_full(thread, thread->top);
}

void calls_return(Tracker *tracker, const Step *step) {
    Thread *thread = tracker->thread;
    bool returned = false;
    tracker->loose = false;
    while (!tracker->loose && top_is_passed(thread, step->s)) {
        const Frame *frame = thread->top;
        returned = frame_s(frame) == step->s;
        stack_pop(tracker, step->end);
        bool goes_on = frame->kind == FRAME_INTERRUPT ||
                       (frame->kind != FRAME_TAIL && thread->top->holds_address);
        tracker->loose = returned && goes_on && top_is_passed(thread, step->s);
    }
    const Frame *barrier = returned ? NULL : passed_barrier(thread, step->s);
    if (barrier) {
        threads_land(tracker,
                     landing_find(tracker, barrier->old_s, thread->base, step->s, step->target),
                     step);
    } else if (!returned && !tracker->job_next && returns_from_entry(tracker, step)) {
        enter(tracker, step, functions_at(&tracker->functions, step->target), FRAME_TAIL,
              thread->top->key);
        thread->top->ends_thread = true;
    } else if (!returned || tracker->job_next) {
        jump(tracker, step); /* push-and-RTS */
    }
}

void calls_pulled(Tracker *tracker, const Step *step) {
    Thread *thread = tracker->thread;
    tracker->loose = top_is_passed(thread, step->s);
    /* If its caller has done the same, these calls are only jumps. */
    const Frame *call = thread->top;
    while (call->kind == FRAME_TAIL)
        call--;
    thread->top->holds_address = tracker->loose && step->count && !has_passed(call - 1, step->s);
    /* A function may be reading its arguments, but a job is over. */
    const Context *context = thread->context;
    if (tracker->loose && context->run->task->kind == TASK_JOB &&
        context->frame > stack_floor(thread) && s_reaches(step->s, frame_s(context->frame)))
        stack_pop_passed(tracker, step->s, step->end);
}

G_GNUC_NO_INLINE static void open_role(Tracker *tracker, Time now) {
    Frame *top = tracker->thread->top;
    Function *function = top->node->function;
    Node *node = calltree_child(&tracker->tree, top->node, function, false, function->address);
    stack_push(tracker, node, FRAME_TAIL, top->key, now, now)->untimed = true;
    node->calls--;
    stack_open_context(tracker, now);
}

void calls_enter_role(Tracker *tracker, Time now) {
    if (tracker->thread->top->node->function->role)
        open_role(tracker, now);
}

G_GNUC_NO_INLINE static Task *interrupt_row(Tracker *tracker, unsigned sources, uint16_t handler) {
    Task *task = tasks_find(&tracker->tasks, TASK_INTERRUPT, sources);
    if (task)
        return task;
    g_autofree char *name = sources_name(sources ? sources : 1U << SOURCE_IRQ);
    task = tasks_add(&tracker->tasks, TASK_INTERRUPT, sources, name, handler);
    task->sources = (uint16_t)sources;
    return task;
}

void calls_interrupt(Tracker *tracker, const Step *step) {
    Thread *thread = tracker->thread;
    uint8_t s = step->s + 3;
    /* A routine may have just pulled its return address, and be about to use it. */
    if (!tracker->loose && (s != frame_s(thread->top) || thread->context->interrupts))
        stack_pop_passed(tracker, s, step->start);
    make_room(tracker, step->start);
    bool nested = thread->context->interrupts;
    if (!nested)
        tracker->resting = tracker->rest_tick == step->start.ticks || thread->context->idle;
    interrupts_enter(&tracker->interrupts, step, tracker_task(tracker), nested);

    /* A program has few handlers, and each source keeps to one. */
    RecentHandler *recent = &tracker->handlers[step->sources % G_N_ELEMENTS(tracker->handlers)];
    Function *handler = tracker_function(tracker, step->count);
    if (!recent->node || recent->sources != step->sources || recent->node->function != handler) {
        Task *task = interrupt_row(tracker, step->sources, step->target);
        *recent = (RecentHandler){step->sources, calltree_root(&tracker->tree, task, handler)};
    }
    stack_push(tracker, recent->node, FRAME_INTERRUPT, frame_key(s, step->pc), step->start,
               step->start);
    stack_open_context(tracker, step->start);
    cells_save(tracker);
    thread->context->preempts = !(step->sources >> SOURCE_BRK & 1);
    interrupts_mask(&tracker->interrupts, step->start.ticks, step->target, recent->node->task);
    calls_enter_role(tracker, step->end);
}
