#include "sim/analysis/tracker.h"

#include "sim/analysis/blame.h"

enum { PATH_LIMIT = 1 << 14 };

static void path_free(void *path) {
    stats_clear(&((Path *)path)->cycles);
    g_free(path);
}

void switches_init(Switches *switches) {
    *switches = (Switches){.paths = g_ptr_array_new_with_free_func(path_free),
                           .path_index = g_hash_table_new(NULL, NULL)};
}

void switches_deinit(Switches *switches) {
    time_stats_clear(&switches->preempt);
    time_stats_clear(&switches->yield);
    g_ptr_array_unref(switches->paths);
    g_hash_table_unref(switches->path_index);
}

/* NULL once there are too many. */
G_GNUC_NO_INLINE static Path *look_up_path(Switches *switches, const Task *from, const Task *to) {
    void *key = GUINT_TO_POINTER(from->index * TASK_ROOM + to->index);
    Path *path = g_hash_table_lookup(switches->path_index, key);
    if (!path && switches->paths->len < PATH_LIMIT) {
        path = g_memdup2(&(Path){.from = from, .to = to}, sizeof(Path));
        g_ptr_array_add(switches->paths, path);
        g_hash_table_insert(switches->path_index, key, path);
    }
    return path;
}

static Path *find_path(Switches *switches, const Task *from, const Task *to) {
    const size_t side = G_N_ELEMENTS(switches->recent_paths);
    Path **recent = &switches->recent_paths[from->index % side][to->index % side];
    if (G_UNLIKELY(!*recent || (*recent)->from != from || (*recent)->to != to))
        *recent = look_up_path(switches, from, to);
    return *recent;
}

static Time since(Time now, Time before) {
    return (Time){now.cycles - MIN(now.cycles, before.cycles),
                  now.ticks - MIN(now.ticks, before.ticks)};
}

static void sample(Tracker *tracker, Time cost, Time now) {
    Switches *switches = &tracker->switches;
    const Task *to = tracker->thread->task;
    uint64_t tick = switches->start_tick;
    time_stats_add(switches->preempts ? &switches->preempt : &switches->yield, cost, tick);
    Path *path = find_path(switches, switches->from, to);
    if (path)
        stats_add(&path->cycles, cost.cycles, tick);
    window_span(&tracker->window, (Span){SPAN_SWITCH, to->index, switches->from->index, 0,
                                         switches->span_tick, now.ticks, cost.cycles});
}

G_GNUC_NO_INLINE FLAT void switches_end(Tracker *tracker, Time work, Time now) {
    Switches *switches = &tracker->switches;
    Thread *thread = tracker->thread;
    if (tracker->spec->current_thread.source != KEY_NONE)
        threads_identify(tracker, now);
    if (window_has(&tracker->window, switches->start_tick))
        sample(tracker, time_add(switches->cost, since(work, switches->resumed_work)), now);
    if (thread->woken && window_has(&tracker->window, thread->woken_tick)) {
        stats_add(&thread->task->wake_ticks, now.ticks - thread->woken_tick, thread->woken_tick);
        blame_offer(&thread->task->worst_wake, tracker->open_blames, thread->woken_tick, now.ticks);
    }
    thread->woken = false;
    cells_resume(tracker);
    ledger_end_run(&tracker->ledger, switches->run, now);
    switches->run = NULL;
    stack_label(tracker, now);
}

/* The frame whose first cycle starts the switch, or NULL: the interrupt, else the outermost
 * scheduler routine, else the innermost call. All are within the present job or idle routine. */
static Frame *find_start(Thread *thread) {
    const Frame *floor = stack_floor(thread);
    const Context *context = thread->context;
    Frame *start = NULL;
    for (; context->frame > floor && context->run->task->kind == TASK_SCHEDULER; context--)
        if (!context->frame->spent)
            start = context->frame;
    if (context->frame > floor && context->frame->kind == FRAME_INTERRUPT && !context->frame->spent)
        return context->frame;
    floor = MAX(floor, context->frame);
    for (Frame *frame = thread->top; frame > floor && !start; frame--)
        if ((frame->kind == FRAME_CALL || frame->ends_thread) && !frame->spent)
            start = frame;
    return start;
}

/* An idle loop that the switcher jumped into has been left by a jump too. */
static void leave_idle_loop(Tracker *tracker, Time now) {
    Thread *thread = tracker->thread;
    const Context *context = thread->context;
    if (!context->idle || context->frame->kind != FRAME_TAIL || context->frame->key & KEY_FLOOR)
        return;
    for (const Frame *frame = thread->top; frame > context->frame; frame--)
        if (frame->kind != FRAME_TAIL)
            return;
    stack_pop_to(tracker, context->frame - 1, now);
}

/* A thread that is still on its way out of an earlier switch has that way to go, unless a job or an
 * idle routine has begun since. */
static void set_exit(Thread *thread, Frame *start) {
    for (const Context *context = thread->context; thread->exit && context->frame > thread->exit;
         context--)
        if (context->idle || context->run->task->kind == TASK_JOB)
            thread->exit = NULL;
    if (start && !thread->exit) {
        thread->exit = start;
        stack_make_slow(thread, start);
    }
}

/* The work clock when the open switch last ran, given the frame that starts the next. */
static Time last_work(const Tracker *tracker, const Frame *next) {
    Time work = frame_work(next);
    for (const Context *context = tracker->thread->context;
         context->nesting > tracker->switches.nesting; context--)
        work = time_add(frame_work(context->frame), context->entry_cost);
    return work;
}

void switches_suspend(Tracker *tracker, Time now) {
    Switches *switches = &tracker->switches;
    Thread *thread = tracker->thread;
    stack_charge(tracker, now);
    Frame barrier = *stack_floor(thread);
    stack_abandon(tracker, thread, stack_floor(thread) - 1, now);
    stack_label(tracker, now);
    leave_idle_loop(tracker, now);

    Frame *start = find_start(thread);
    const Frame *first = start ? start : &barrier;
    Run *run = ledger_new_run(&tracker->ledger, tasks_shared(&tracker->tasks, TASK_SCHEDULER));
    if (switches->run)
        switches_end(tracker, last_work(tracker, first), now);
    ledger_mark_switch(&tracker->ledger, run, thread->label | thread->context->nesting,
                       first->start);
    switches->run = run;
    switches->from = thread->task;
    switches->start_tick = first->start.ticks;
    switches->span_tick = MAX(first->start.ticks, thread->resumed_at.ticks);
    switches->cost = since(thread_work(thread, now), frame_work(first));
    switches->preempts = false;
    for (const Context *context = thread->context; context->frame >= start && start; context--) {
        context->run->unsampled = true;
        switches->preempts |= context->preempts;
    }

    /* What an interrupt has cut short may yet go on to a switch of its own. */
    for (Frame *frame = switches->preempts ? start : thread->frames; frame <= thread->top; frame++)
        frame->spent = true;
    if (start)
        start->node->function->switches = true;
    set_exit(thread, start);
    thread->saved_s = barrier.old_s;
    overflow_suspend(tracker);
    cells_suspend(tracker, start, now);
    thread->dead = !tracker->saved && switches->any_saved;
    switches->any_saved |= tracker->saved;
    thread->suspended_at = now;
    ledger_end_run(&tracker->ledger, thread->contexts->run, now);
}

G_GNUC_NO_INLINE uint64_t switches_earliest_start(const Tracker *tracker) {
    uint64_t posted = tracker->ledger.entries->start.ticks;
    uint64_t tick = UINT64_MAX;
    for (guint i = 0; i < tracker->threads->len; i++) {
        const Thread *thread = tracker->threads->pdata[i];
        for (const Frame *frame = thread->top; frame > thread->frames; frame--)
            if (!frame->spent && frame->node->function->switches && frame->start.ticks >= posted)
                tick = MIN(tick, frame->start.ticks);
    }
    return tick;
}

static void follow_thread(Tracker *tracker, Time now) {
    tracker->switches.nesting = tracker->thread->context->nesting;
    tracker->switches.resumed_work = thread_work(tracker->thread, now);
    stack_label(tracker, now);
}

G_GNUC_NO_INLINE void switches_carry_on(Tracker *tracker, Time work, Time now) {
    Switches *switches = &tracker->switches;
    switches->cost = time_add(switches->cost, since(work, switches->resumed_work));
    follow_thread(tracker, now);
}

void switches_resume(Tracker *tracker, Thread *thread, Time now) {
    Time away = time_sub(now, thread->suspended_at);
    tracker->thread = thread;
    tracker->resting = false;
    tracker->job_next = tracker->loose = false;
    thread->dead = false;
    thread->away_cycles += away.cycles;
    thread->excluded = time_add(thread->excluded, away);
    thread->resumed_at = now;
    thread->contexts->run = ledger_new_run(&tracker->ledger, thread->task);
    follow_thread(tracker, now);
}
