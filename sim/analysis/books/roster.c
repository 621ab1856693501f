/* Every change here first posts the time so far, and ends by saying whose turn it is. */
#include "sim/analysis/books/roster.h"

enum { FIRST_ROOM = 8 };

static void post(Roster *roster) { turns_post(roster->turns, roster->present.now); }

static void end_run(Roster *roster, Run *run) {
    turns_end_run(roster->turns, run, roster->present.now);
}

/* The run of the switch that has the CPU, or NULL. */
static Run *switch_run(Roster *roster) {
    const Thread *thread = roster->thread;
    Yield *yield = thread->yield;
    if (yield == thread->yields || yield->nesting != thread->context->nesting)
        return NULL;
    return !yield->has_left ? &yield->run : roster->is_leaving ? &roster->leaving.run : NULL;
}

static void label(Roster *roster) {
    const Thread *thread = roster->thread;
    Context *context = thread->context;
    Turns *turns = roster->turns;
    Run *switching = switch_run(roster);
    turns->run = switching && !roster->waiting ? switching : &context->run;
    turns->use = roster->waiting                        ? USE_WAIT
                 : switching                            ? USE_SWITCH
                 : context->run.task->kind == TASK_IDLE ? USE_WAIT
                                                        : USE_WORK;
    turns->background = thread->background && !context->interrupts;
    Present *present = &roster->present;
    present->task = turns->run->task;
    present->actor = context->actor;
    present->actor_run = context->actor_run;
    present->interrupts = context->interrupts;
    present->switching = switching;
}

static void take_thread(Roster *roster, Thread *thread) {
    roster->thread = thread;
    roster->present.thread = thread->contexts->run.task;
    roster->present.thread_number = thread->number;
    roster->present.base_s = thread->base_s;
}

G_GNUC_NO_INLINE static void grow_room(Thread *thread) {
    ptrdiff_t context = thread->room ? thread->context - thread->contexts : 0;
    ptrdiff_t yield = thread->room ? thread->yield - thread->yields : 0;
    thread->room = MAX(2 * thread->room, FIRST_ROOM);
    thread->contexts = g_renew(Context, thread->contexts, thread->room);
    thread->yields = g_renew(Yield, thread->yields, thread->room);
    thread->context = thread->contexts + context;
    thread->yield = thread->yields + yield;
}

static void begin_thread(Roster *roster, Thread *thread, Task *row, uint32_t function, uint8_t s) {
    if (thread->room)
        callstack_abandon(&thread->stack, thread->suspended_at);
    else
        grow_room(thread);
    *thread = (Thread){thread->stack,  thread->contexts, thread->contexts,
                       thread->yields, thread->yields,   thread->room,
                       thread->number, .base_s = s,      .suspended_at = roster->present.now};
    callstack_begin(&thread->stack, calltree_root(roster->tree, row, function),
                    roster->present.now);
    *thread->context =
        (Context){.run.task = row, .depth = 1, .actor = row, .actor_run = ++roster->actor_runs};
    *thread->yield = (Yield){0};
}

static Thread *add_thread(Roster *roster) {
    Thread *thread = g_new0(Thread, 1);
    thread->number = (uint16_t)roster->threads->len;
    g_ptr_array_add(roster->threads, thread);
    return thread;
}

static void free_thread(void *data) {
    Thread *thread = data;
    callstack_clear(&thread->stack);
    g_free(thread->contexts);
    g_free(thread->yields);
    g_free(thread);
}

void roster_init(Roster *roster, const Function *entry, uint8_t s) {
    roster->times = 1;
    roster->threads = g_ptr_array_new_with_free_func(free_thread);
    Thread *thread = add_thread(roster);
    begin_thread(roster, thread, tasks_add(roster->tasks, TASK_THREAD, 0, "main", entry->address),
                 entry->id, s);
    take_thread(roster, thread);
    label(roster);
}

void roster_deinit(Roster *roster) { g_ptr_array_unref(roster->threads); }

void roster_wait(Roster *roster, bool waiting) {
    post(roster);
    roster->waiting = waiting;
    label(roster);
}

static void end_wake(Roster *roster, Thread *thread) {
    Task *row = roster->present.thread;
    uint64_t now = roster->present.now.ticks;
    if (thread->woken && window_has(roster->window, thread->woken_tick)) {
        stats_add(&row->wake_ticks, now - thread->woken_tick, thread->woken_tick);
        blame_offer(&row->worst_wake, roster->turns->history, thread->woken_tick, now);
    }
    thread->woken = thread->blocked = false;
}

static void open_context(Roster *roster) {
    Thread *thread = roster->thread;
    post(roster);
    if (G_UNLIKELY(thread->context + 1 == thread->contexts + thread->room))
        grow_room(thread);
    Task *task = thread->stack.top->node->task;
    const Context *outer = thread->context++;
    bool interrupts = task->kind == TASK_INTERRUPT;
    bool is_part = (roster->waiting && task->kind != TASK_JOB) ||
                   (roster->present.switching && task->kind == TASK_SCHEDULER);
    *thread->context = (Context){.run = {task, .uncounted = is_part},
                                 .depth = callstack_depth(&thread->stack),
                                 .nesting = outer->nesting + (task->kind != TASK_SCHEDULER),
                                 .interrupts = outer->interrupts + interrupts,
                                 .actor = interrupts ? task : outer->actor,
                                 .actor_run = interrupts ? ++roster->actor_runs : outer->actor_run};
    thread->blocked |= interrupts && outer->run.task->kind == TASK_IDLE &&
                       outer[-1].run.task->kind == TASK_SCHEDULER;
    if (G_UNLIKELY(thread->blocked) && task->kind == TASK_JOB)
        end_wake(roster, thread);
    callstack_heed_return(&thread->stack);
    label(roster);
}

void roster_enter(Roster *roster, Move move, uint16_t site) {
    Thread *thread = roster->thread;
    const Node *caller = thread->stack.top->node;
    bool dispatched = move.flags & MOVE_DISPATCHED;
    Node *node =
        calltree_child(roster->tree, thread->stack.top->node, move.function, move.role, dispatched);
    /* A thread or a handler that starts in a routine with a role has made no call of it. */
    bool restates = move.flags & MOVE_TAIL && node->function == caller->function;
    Arcs *arcs = &roster->tree->arcs;
    Arc *arc = restates ? &arcs->nowhere
                        : arcs_find(arcs, arc_pair(caller->function_id, move.function), site);
    callstack_push(&thread->stack, node, arc, move.flags & MOVE_TAIL, roster->present.now,
                   restates ? 0 : roster->times);
    if (G_UNLIKELY(restates))
        thread->stack.top->is_timed = thread->stack.top->is_plain = false;
    if (node->opens_task)
        open_context(roster);
    if (G_LIKELY(!dispatched))
        return;
    if (move.role == ROLE_JOB) {
        thread->context->run.ticket = thread->ticket;
        thread->ticket.queue = NULL;
    }
    thread->usher = move.role == ROLE_JOB ? 0 : callstack_depth(&thread->stack);
    callstack_heed_return(&thread->stack);
}

void roster_interrupt(Roster *roster, Node *handler) {
    callstack_push(&roster->thread->stack, handler, &roster->tree->arcs.nowhere, false,
                   roster->present.now, 1);
    open_context(roster);
}

G_GNUC_NO_INLINE FLAT static void end_switch(Roster *roster) {
    Yield *yield = &roster->leaving;
    Thread *thread = roster->thread;
    switches_add(roster->switches, &(Switch){roster->from, roster->present.thread, yield->routine,
                                             yield->preempts, yield->run.spent, yield->start_tick,
                                             roster->present.now.ticks, roster->span_tick});
    end_run(roster, &yield->run);
    if (!thread->blocked || thread->context == thread->contexts)
        end_wake(roster, thread);
    roster->is_leaving = false;
    roster->has_ended_switch = true;
    label(roster);
    watchers_resume(roster->watchers, roster_present(roster),
                    thread->stack.away.ticks == thread->resumed_tick);
}

/* A thread that was pre-empted on its way out of a switch still has that way to go. */
static void close_yield(Roster *roster) {
    Thread *thread = roster->thread;
    Yield *closed = thread->yield--;
    if (!closed->has_left)
        end_run(roster, &closed->run);
    else if (roster->is_leaving &&
             !(thread->yield->has_left && thread->yield->nesting == thread->context->nesting))
        end_switch(roster);
}

static void begin_slice(Roster *roster, Thread *thread) {
    Run *run = &thread->contexts->run;
    *run = (Run){.task = run->task};
    thread->resumed_tick = roster->present.now.ticks;
}

/* A thread that has only idled since it got the CPU has not had a slice. */
static void end_slice(Roster *roster, Thread *thread) {
    if (thread->contexts->run.started || !thread->blocked)
        end_run(roster, &thread->contexts->run);
}

static void close_context(Roster *roster, const OpenCall *call) {
    Thread *thread = roster->thread;
    Context *closed = thread->context--;
    if (closed->run.task->kind == TASK_INTERRUPT)
        callstack_leave_out(&thread->stack, call, roster->present.now);
    end_run(roster, &closed->run);
    /* To be woken from idling is to start a new run, though no other thread ran meanwhile. */
    if (G_UNLIKELY(thread->blocked) && thread->context == thread->contexts &&
        thread->yield == thread->yields) {
        end_slice(roster, thread);
        begin_slice(roster, thread);
        end_wake(roster, thread);
    }
}

G_GNUC_NO_INLINE FLAT static void leave_task(Roster *roster, const OpenCall *call, unsigned depth) {
    Thread *thread = roster->thread;
    post(roster);
    if (thread->usher == depth) { /* it found no job to enter */
        if (thread->ticket.queue)
            queues_served(roster->turns->queues, &(Ticket){.queue = thread->ticket.queue}, NULL,
                          roster->present.now);
        thread->ticket.queue = NULL;
        thread->usher = 0;
    }
    if (thread->context->depth == depth)
        close_context(roster, call);
    while (thread->yield->depth >= depth && (thread->yield->has_call || thread->yield->has_left))
        close_yield(roster);
    label(roster);
}

static void pop(Roster *roster) {
    Thread *thread = roster->thread;
    const OpenCall *call = thread->stack.top;
    unsigned depth = callstack_depth(&thread->stack);
    callstack_pop(&thread->stack, roster->present.now, roster->times);
    if (thread->context->depth == depth || thread->yield->depth >= depth || thread->usher == depth)
        leave_task(roster, call, depth);
}

void roster_cut(Roster *roster, unsigned keep) {
    while (callstack_depth(&roster->thread->stack) > keep)
        pop(roster);
}

void roster_return(Roster *roster) {
    const CallStack *stack = &roster->thread->stack;
    const OpenCall *call = stack->top;
    while (call->is_tail)
        call--;
    g_assert(call > stack->calls);
    roster_cut(roster, (unsigned)(call - stack->calls));
}

void roster_begin_yield(Roster *roster, bool preempts) {
    Thread *thread = roster->thread;
    post(roster);
    if (roster->is_leaving)
        end_switch(roster);
    if (G_UNLIKELY(thread->yield + 1 == thread->yields + thread->room))
        grow_room(thread);
    *++thread->yield = (Yield){.run.task = tasks_shared(roster->tasks, TASK_SCHEDULER),
                               .nesting = thread->context->nesting,
                               .start_tick = roster->present.now.ticks,
                               .preempts = preempts};
    label(roster);
}

void roster_place_yield(Roster *roster, bool has_call) {
    Thread *thread = roster->thread;
    Yield *yield = thread->yield;
    yield->has_call = has_call;
    yield->depth = callstack_depth(&thread->stack);
    yield->routine = thread->stack.top->node->function->id;
    callstack_heed_return(&thread->stack);
    if (yield->nesting != thread->context->nesting) {
        post(roster);
        yield->nesting = thread->context->nesting;
        label(roster);
    }
}

static void suspend_thread(Roster *roster) {
    Thread *thread = roster->thread;
    /* The first cycle was marked too late for this pass, which will be run again. */
    if (G_UNLIKELY(thread->yield == thread->yields || thread->yield->has_left)) {
        roster_begin_yield(roster, false);
        roster_place_yield(roster, false);
    }
    post(roster);
    if (roster->is_leaving)
        end_switch(roster);
    Yield *yield = thread->yield;
    yield->has_left = roster->is_leaving = true;
    roster->leaving = *yield;
    roster->from = roster->present.thread;
    roster->span_tick = MAX(yield->start_tick, thread->resumed_tick);
    for (Context *context = thread->context;
         context > thread->contexts && context->depth >= yield->depth; context--)
        context->run.unsampled = true;
    thread->suspended_at = roster->present.now;
    end_slice(roster, thread);
}

Task *roster_row(const Roster *roster, uint16_t number) {
    const Thread *thread = number < roster->threads->len ? roster->threads->pdata[number] : NULL;
    return thread ? thread->contexts->run.task : NULL;
}

G_GNUC_NO_INLINE static void give_birth(Roster *roster, Move move, Task *row, uint8_t s) {
    bool is_new = move.other == roster->threads->len;
    Thread *thread = is_new ? add_thread(roster) : roster->threads->pdata[move.other];
    row->is_background = move.flags & MOVE_BACKGROUND;
    begin_thread(roster, thread, row, move.function, s);
    thread->background = row->is_background;
}

void roster_switch(Roster *roster, Move move, Task *row, uint8_t s) {
    suspend_thread(roster);
    if (G_UNLIKELY(row))
        give_birth(roster, move, row, s);
    Thread *thread = roster->threads->pdata[move.other];
    thread->stack.away =
        time_add(thread->stack.away, time_sub(roster->present.now, thread->suspended_at));
    begin_slice(roster, thread);
    take_thread(roster, thread);
    label(roster);
}

void roster_arrive(Roster *roster) {
    Thread *thread = roster->thread;
    if (thread->yield->has_left && !thread->yield->has_call)
        close_yield(roster);
    else if (roster->is_leaving && !thread->yield->has_left)
        end_switch(roster);
    else
        return;
    label(roster);
}

void roster_change_row(Roster *roster, Task *row) {
    Thread *thread = roster->thread;
    post(roster);
    for (Context *context = thread->contexts; context <= thread->context; context++)
        context->actor = context->interrupts ? context->actor : row;
    thread->contexts->run.task = row;
    callstack_rehang(&thread->stack, roster->tree,
                     calltree_root(roster->tree, row, thread->stack.calls->node->function->id));
    take_thread(roster, thread);
    label(roster);
}

void roster_wake(Roster *roster, uint64_t number, uint16_t pc) {
    bool is_other = number < roster->threads->len;
    Thread *thread = is_other ? roster->threads->pdata[number] : roster->thread;
    if (thread->woken || !(is_other || thread->blocked))
        return;
    thread->woken = true;
    thread->starved = false;
    thread->woken_tick = roster->present.now.ticks;
    thread->woken_pc = pc;
}

uint64_t roster_check_starvation(Roster *roster, Hazards *hazards, uint64_t patience) {
    uint64_t next = UINT64_MAX;
    EACH_POINTER (Thread, thread, roster->threads) {
        const Task *row = thread->contexts->run.task;
        uint64_t due = thread->woken_tick + patience;
        if (!thread->woken || thread->starved)
            continue;
        thread->starved = due <= roster->present.now.ticks;
        if (thread->starved)
            hazards_raise(hazards, HAZARD_STARVATION, ~row->index, 1,
                          (Scene){due, thread->woken_pc, roster_task(roster), row},
                          "thread %s was woken and has waited a second", row->name);
        else
            next = MIN(next, due);
    }
    return next;
}

void roster_set_base(Roster *roster, uint8_t s) {
    roster->present.base_s = roster->thread->base_s = s;
}

static Time last_ran(const Roster *roster, const Thread *thread) {
    return thread == roster->thread ? roster->present.now : thread->suspended_at;
}

void roster_start_measuring(Roster *roster) {
    calltree_reset(roster->tree);
    EACH_POINTER (Thread, thread, roster->threads)
        callstack_start_measuring(&thread->stack, last_ran(roster, thread),
                                  thread == roster->thread);
}

void roster_take_back(Roster *roster, Time since) {
    CallStack *stack = &roster->thread->stack;
    stack->away = time_add(stack->away, time_sub(roster->present.now, since));
    label(roster);
}

void roster_close(Roster *roster, bool exited) {
    post(roster);
    if (exited)
        end_run(roster, &roster->thread->contexts->run);
    EACH_POINTER (Thread, thread, roster->threads)
        callstack_abandon(&thread->stack, last_ran(roster, thread));
}
