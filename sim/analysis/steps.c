#include "sim/analysis/tracker.h"

static Scene scene_of(const Tracker *tracker, const Step *step) {
    return (Scene){step->start.ticks, step->pc, tracker_task(tracker), NULL};
}

void tracker_restore_mask(Tracker *tracker, const Step *rti) {
    if (rti->value & FLAG_I)
        interrupts_mask(&tracker->interrupts, rti->end.ticks, rti->target, tracker_task(tracker));
    else
        interrupts_unmask(&tracker->interrupts, rti->end.ticks);
}

G_GNUC_NO_INLINE void tracker_check_starvation(Tracker *tracker, uint64_t tick) {
    Scene now = {.tick = tick, .task = tracker_task(tracker)};
    uint64_t second = tracker->machine->ticks_per_second;
    if (now.tick < second)
        return;
    queues_check_starvation(&tracker->queues, now.tick - second, now);
    threads_check_starvation(tracker, now.tick - second, now);
}

static Queue *queue_of(const Tracker *tracker, const Step *step) {
    return tracker->queues.list->pdata[step->target];
}

static Ticket take_ticket(Tracker *tracker, Queue *queue, const Step *step) {
    if (queue_oldest_tick(queue) + tracker->machine->ticks_per_second <= step->start.ticks)
        tracker_check_starvation(tracker, step->start.ticks);
    return queue_take(queue, step->count);
}

/* An entry that no dispatch has followed had no handler. */
static void release_ticket(Tracker *tracker, const Step *step) {
    Queue *queue = queue_of(tracker, step);
    if (queue->released.queue)
        queues_served(&tracker->queues, &(Ticket){.queue = queue}, NULL, step->start);
    queue->released = take_ticket(tracker, queue, step);
}

static bool is_called_by(const Thread *thread, Places callers) {
    const Frame *frame = thread->top;
    for (int level = 0; level < 2 && frame >= thread->frames; level++, frame--)
        for (size_t i = 0; i < callers.count; i++)
            if (frame->node->function->address == callers.at[i].address)
                return true;
    return !callers.count;
}

static void dispatch(Tracker *tracker, const Step *step) {
    Queue *queue = queue_of(tracker, step);
    if (!is_called_by(tracker->thread, queue->callers))
        return;
    Ticket ticket = queue->by_depth ? queue->released : take_ticket(tracker, queue, step);
    queue->released.queue = NULL;
    if (step->value) {
        tracker->thread->ticket = ticket;
        tracker->job_next = true;
    } else if (ticket.queue) {
        queues_served(&tracker->queues, &ticket, NULL, step->start);
    }
}

void tracker_note_wait(Tracker *tracker, Time start, Time end) {
    Thread *thread = tracker->thread;
    thread->excluded =
        time_add(thread->excluded, ledger_mark_waiting(&tracker->ledger, start, end));
    /* A call that began within the wait has done no work yet, nor was its JSR any. */
    Context *context = thread->context;
    for (Frame *frame = thread->top; frame > thread->frames && frame->start.ticks >= start.ticks;
         frame--) {
        frame->excluded = time_sub(frame->start, thread_work(thread, end));
        if (frame == context->frame)
            (context--)->entry_cost = (Time){0};
    }
    tracker->rest_tick = end.ticks;
}

static void note_wait(Tracker *tracker, const Step *step) {
    tracker_note_wait(tracker, step->start, step->end);
}

static void note_frame(Tracker *tracker, const Step *step) {
    const Thread *thread = tracker->thread;
    bool waiting = tracker->rest_tick >= step->start.ticks && tracker->rest_tick <= step->end.ticks;
    bool resting =
        thread->background || (thread->context->interrupts ? tracker->resting || waiting
                                                           : thread->context->idle || waiting);
    Time moment = {step->end.cycles, step->start.ticks};
    tracker->worst_frame |= frames_end(&tracker->frames, &tracker->ledger, moment, !resting);
}

static Actor actor_at(const Tracker *tracker, Time now) {
    const Thread *thread = tracker->thread;
    return (Actor){thread->context->actor, thread->context->actor_run,
                   now.cycles - thread->away_cycles};
}

static void check_access(Tracker *tracker, const Step *step) {
    const Watches *watches = &tracker->watches;
    Actor actor = actor_at(tracker, step->end);
    bool write = step->kind == EVENT_WRITE;
    if (watches_has(watches, step->target, write ? WATCHER_DEVICE_WRITE : WATCHER_DEVICE_READ))
        devices_access(&tracker->devices, &actor, step,
                       tracker->threads->len == 1 && !tracker->thread->context->interrupts);
    if (watches_has(watches, step->target, WATCHER_CELL))
        cells_access(tracker, step);
    if (write && watches_has(watches, step->target, WATCHER_BLOCK))
        blocks_write(&tracker->devices.blocks, &actor, step);
    if (write && watches_has(watches, step->target, WATCHER_C_STACK))
        cells_stack_written(tracker, step);
}

static void sleep_for_suzy(Tracker *tracker, const Step *step) {
    if (step->value)
        devices_drawn(&tracker->devices);
    if (!window_has(&tracker->window, step->start.ticks))
        return;
    Task *task = tracker_task(tracker);
    task->suzy_ticks += step->count;
    window_span(&tracker->window,
                (Span){SPAN_SUZY, task->index, 0, 0, step->start.ticks, step->end.ticks, 0});
}

static void run_firmware(Tracker *tracker, const Step *step) {
    Ledger *ledger = &tracker->ledger;
    Task *boot = tasks_shared(&tracker->tasks, TASK_BOOT);
    Node *node = calltree_root(&tracker->tree, boot, functions_at(&tracker->functions, step->pc));
    Run *run = ledger_new_run(ledger, boot);
    Actor actor = actor_at(tracker, step->end);
    devices_firmware(&tracker->devices, &actor);
    stack_charge(tracker, step->start);
    ledger_label(ledger, run, LABEL_NESTING, step->start);
    ledger_charge(ledger, node, step->end);
    ledger_end_run(ledger, run, step->end);
    stack_label(tracker, step->end);
}

/* Calls that are already open add cycles but no samples. */
static void start_measuring(Tracker *tracker, const Step *step) {
    tracker->window.start = step->end;
    tracker->window.first_frame = tracker->frames.number + !step->value;
    if (!step->end.ticks)
        return;
    calltree_reset_calls(&tracker->tree);
    for (guint i = 0; i < tracker->threads->len; i++) {
        Thread *thread = tracker->threads->pdata[i];
        for (Frame *frame = thread->frames; frame <= thread->top; frame++) {
            if (thread == tracker->thread && !frame->untimed &&
                frame->own_cycles == step->end.cycles - thread->away_cycles) {
                frame->node->calls++;
            } else {
                frame->untimed = true;
                stack_make_slow(thread, frame);
            }
        }
    }
    ledger_split(&tracker->ledger, step->end);
}

static void post(Tracker *tracker, const Step *step) {
    queues_post(&tracker->queues, queue_of(tracker, step), step->count, step->start, step->pc,
                tracker_task(tracker));
}

static void drop(Tracker *tracker, const Step *step) {
    queues_drop(&tracker->queues, queue_of(tracker, step), scene_of(tracker, step));
}

static void flush(Tracker *tracker, const Step *step) { queue_flush(queue_of(tracker, step)); }

static void expect_job(Tracker *tracker, G_GNUC_UNUSED const Step *step) {
    tracker->job_next = true;
}

static void note_background(Tracker *tracker, const Step *step) {
    tracker->background[(uint8_t)step->count] = true;
}

static void enter_switcher(Tracker *tracker, G_GNUC_UNUSED const Step *step) {
    cells_save(tracker);
}

static void swap(Tracker *tracker, const Step *step) {
    frames_swap(&tracker->frames, step->start.ticks);
}

static void mask(Tracker *tracker, const Step *step) {
    interrupts_mask(&tracker->interrupts, step->end.ticks, step->pc, tracker_task(tracker));
}

static void unmask(Tracker *tracker, const Step *step) {
    interrupts_unmask(&tracker->interrupts, step->end.ticks);
}

static void return_from_interrupt(Tracker *tracker, const Step *step) {
    calls_return(tracker, step);
    tracker_restore_mask(tracker, step);
}

static void note_firing(Tracker *tracker, const Step *step) {
    interrupts_fire(&tracker->interrupts, step, tracker_task(tracker));
}

static void note_poll(Tracker *tracker, const Step *step) {
    interrupts_poll(&tracker->interrupts, step);
}

static void note_acknowledge(Tracker *tracker, const Step *step) {
    interrupts_acknowledge(&tracker->interrupts, step, tracker_task(tracker));
}

static void claim_code(Tracker *tracker, const Step *step) {
    code_record(&tracker->code, step->count)->cost.function =
        tracker->thread->top->node->function->id;
}

StepHandler *const step_handlers[STEP_KINDS] = {
    [EVENT_INTERRUPT] = calls_interrupt,
    [EVENT_RTI] = return_from_interrupt,
    [EVENT_READ] = check_access,
    [EVENT_WRITE] = check_access,
    [EVENT_FIRST] = claim_code,
    [EVENT_WAIT] = note_wait,
    [EVENT_RAISE] = note_firing,
    [EVENT_REFIRE] = note_firing,
    [EVENT_POLL] = note_poll,
    [EVENT_ACKNOWLEDGE] = note_acknowledge,
    [EVENT_FRAME] = note_frame,
    [EVENT_SLEEP] = sleep_for_suzy,
    [EVENT_FIRMWARE] = run_firmware,
    [STEP_CALL] = calls_call,
    [STEP_RETURN] = calls_return,
    [STEP_JUMP] = calls_jump,
    [STEP_INDIRECT] = calls_jump,
    [STEP_MASK] = mask,
    [STEP_UNMASK] = unmask,
    [STEP_POST] = post,
    [STEP_DISPATCH] = dispatch,
    [STEP_RELEASE] = release_ticket,
    [STEP_DROP] = drop,
    [STEP_FLUSH] = flush,
    [STEP_JOB] = expect_job,
    [STEP_WAKE] = threads_wake,
    [STEP_BACKGROUND] = note_background,
    [STEP_ENTRY] = calls_jump,
    [STEP_PULLED] = calls_pulled,
    [STEP_REJOIN] = calls_rejoin,
    [STEP_SWITCHER] = enter_switcher,
    [STEP_SWAP] = swap,
    [STEP_START] = start_measuring,
};

G_GNUC_NO_INLINE void tracker_step(Tracker *tracker, const Step *step) {
    tracker_step_as(tracker, step, step->kind);
}
