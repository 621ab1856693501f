#include "sim/analysis/tracker.h"

#include <string.h>

/* A cart's own code starts where the boot ROM hands over. */
enum { LYNX_RESET = 0xFF80, LYNX_LOADER = 0x0200 };

/* In a row's key, in place of a stack and an entry. */
enum { ROW_BY_ID = 1 << 28 };

/* Threads that share a hardware stack and an entry may still differ in their C stacks. */
static uint32_t thread_key(uint8_t base, uint16_t entry, uint16_t c_stack) {
    return (frame_key(base, entry) ^ c_stack * 0x9E3779B1U) % ROW_BY_ID;
}

static uint32_t floor_key(uint8_t base) { return frame_key(base + 1, 0) | KEY_FLOOR | KEY_SLOW; }

void threads_set_base(Thread *thread, uint8_t s) {
    thread->base = s;
    Frame *frame = stack_floor(thread);
    do
        frame->key = floor_key(s);
    while (frame++ < thread->top && frame->kind == FRAME_TAIL);
}

static Task *thread_row(Tracker *tracker, const Function *entry, uint32_t key) {
    Task *task = tasks_find(&tracker->tasks, TASK_THREAD, key);
    if (task)
        return task;
    g_autofree char *name = symbols_describe(tracker->symbols, entry->address, entry->overlay);
    return tasks_add(&tracker->tasks, TASK_THREAD, key, name, entry->address);
}

/* The record to reuse for a thread that starts on this stack, or a new one. */
static Thread *claim(Tracker *tracker, const Task *task, Time now) {
    Thread *oldest = NULL, *thread = NULL;
    for (guint i = 0; i < tracker->threads->len && !thread; i++) {
        Thread *other = tracker->threads->pdata[i];
        /* Where stacks are copied, two threads with one entry may both be alive. */
        if (other->task == task && (other->dead || !(other->has_id || tracker->copies_stacks)))
            thread = other;
        else if (!oldest || other->suspended_at.ticks < oldest->suspended_at.ticks)
            oldest = other;
    }
    if (!thread && tracker->threads->len >= THREAD_LIMIT)
        thread = oldest;
    if (thread) {
        stack_abandon(tracker, thread, thread->frames, now);
        return thread;
    }
    thread = g_new(Thread, 1);
    thread->label = tracker->threads->len << LABEL_THREAD_SHIFT;
    g_ptr_array_add(tracker->threads, thread);
    return thread;
}

static void set_up(Tracker *tracker, Thread *thread, Task *task, Function *entry, uint8_t base) {
    memset(thread, 0, offsetof(Thread, frames));
    thread->task = task;
    thread->entry = entry->address;
    thread->base = base;
    thread->top = thread->frames;
    thread->context = thread->contexts;
    Node *root = calltree_root(&tracker->tree, task, entry);
    root->calls++;
    root->untimed++;
    *thread->top = (Frame){.node = root, .key = floor_key(base), .untimed = true};
    *thread->context =
        (Context){.frame = thread->top, .actor = task, .actor_run = ++tracker->actor_runs};
}

void threads_start_main(Tracker *tracker) {
    const Cpu *cpu = &tracker->machine->cpu;
    uint16_t pc = cpu->pc == LYNX_RESET && tracker->machine->has_frames ? LYNX_LOADER : cpu->pc;
    functions_declare(&tracker->functions, pc);
    Task *task = tasks_add(&tracker->tasks, TASK_THREAD, thread_key(0xFF, pc, 0), "main", pc);
    Thread *thread = tracker->thread = claim(tracker, task, (Time){0});
    set_up(tracker, thread, task, functions_at(&tracker->functions, pc), cpu->s);
    thread->context->run = ledger_new_run(&tracker->ledger, task);
    stack_label(tracker, (Time){0});
    calls_enter_role(tracker, (Time){0});
}

void threads_note_depth(Tracker *tracker, uint8_t lowest_s) {
    const Thread *thread = tracker->thread;
    if (!tracker->depth_unknown && (lowest_s <= thread->base || !thread->base))
        thread->task->stack_bytes =
            MAX(thread->task->stack_bytes, (uint8_t)(thread->base - lowest_s));
    tracker->depth_unknown = false;
}

static bool has_ended(const Frame *frame) {
    while (frame->kind == FRAME_TAIL && !frame->ends_thread)
        frame--;
    return frame->ends_thread;
}

/* Whether the thread has been living on the stack above its barrier, and not just using it on the
 * way to another: there was nothing to come back to, or something has suspended it there. */
static bool lives_on_barrier(Thread *thread, const Frame *barrier, bool saved) {
    if (barrier[-1].key & KEY_FLOOR && !has_ended(barrier - 1))
        return true;
    for (const Frame *frame = thread->top; frame > barrier; frame--)
        if (frame->kind == FRAME_INTERRUPT || (frame->kind == FRAME_CALL && saved))
            return true;
    return false;
}

void threads_leave_stack(Tracker *tracker, const Step *txs) {
    Thread *thread = tracker->thread;
    bool saved = txs->count & TXS_SAVED;
    if (thread->unsettled && lives_on_barrier(thread, stack_floor(thread), saved))
        thread->unsettled = false;
    if (!thread->unsettled) {
        tracker->saved = saved;
        threads_note_depth(tracker, (uint8_t)txs->count);
        overflow_note_pushes(tracker, (uint8_t)txs->count);
    }
}

bool threads_return_to_stack(Tracker *tracker, uint8_t s, Time now) {
    Thread *thread = tracker->thread;
    for (const Frame *frame = thread->top; frame > thread->frames; frame--) {
        if (frame->kind == FRAME_BARRIER && frame->old_s <= s && s <= frame->old_base) {
            stack_pop_to(tracker, frame - 1, now);
            return true;
        }
    }
    return false;
}

void threads_visit_stack(Tracker *tracker, const Step *txs) {
    Thread *thread = tracker->thread;
    uint8_t old_s = txs->value, s = txs->s;
    Time start = txs->start, now = txs->end;
    if (thread->unsettled) {
        const Frame *earlier = stack_floor(thread);
        old_s = earlier->old_s;
        start = earlier->start;
        stack_pop_to(tracker, earlier - 1, now);
    }
    if (thread_is_full(thread, thread->top))
        stack_pop_to(tracker, thread->frames, now);
    Frame *barrier =
        stack_push(tracker, thread->top->node, FRAME_BARRIER, floor_key(s), start, now);
    barrier->old_s = old_s;
    barrier->old_base = thread->base;
    thread->base = s;
    thread->unsettled = true;
}

static void move_frames(Thread *thread, uint8_t offset) {
    const Frame *floor = stack_floor(thread);
    for (Frame *frame = thread->top; frame >= floor; frame--) {
        uint32_t others = frame->key & ~(0xFFU << KEY_S_SHIFT);
        frame->key = others | frame_key(frame_s(frame) + offset, 0);
    }
    thread->base += offset;
}

G_GNUC_NO_INLINE static Thread *start_thread(Tracker *tracker, uint16_t entry, uint8_t s,
                                             uint8_t first_s, Time now) {
    functions_declare(&tracker->functions, entry);
    Function *function = functions_at(&tracker->functions, entry);
    Task *task = thread_row(tracker, function, thread_key(s, entry, cells_new_stack(tracker)));
    Thread *thread = claim(tracker, task, now);
    set_up(tracker, thread, task, function, s);
    thread->suspended_at = now;
    thread->background = tracker->background[first_s];
    tracker->background[first_s] = false;
    return thread;
}

G_GNUC_NO_INLINE FLAT void threads_switch(Tracker *tracker, Thread *thread, uint16_t entry,
                                          uint8_t s, Time now) {
    uint8_t first_s = tracker->thread->base;
    switches_suspend(tracker, now);
    tracker->copies_stacks |= thread && same_stack(thread->base, tracker->thread->base);
    bool is_new = !thread;
    if (is_new)
        thread = start_thread(tracker, entry, s, first_s, now);
    switches_resume(tracker, thread, now);
    tracker->switches.target = entry;
    if (!is_new) {
        if (s > thread->base || s < thread->saved_s)
            threads_return_to_stack(tracker, s, now);
        stack_pop_passed(tracker, s, now);
    }
    if (tracker->switches.run && !thread->exit)
        switches_end(tracker, thread_work(thread, now), now);
    if (is_new)
        calls_enter_role(tracker, now);
}

G_GNUC_NO_INLINE void threads_land(Tracker *tracker, Landing landing, const Step *step) {
    Thread *thread = tracker->thread;
    if (landing.kind == LANDING_OTHER || landing.kind == LANDING_NEW) {
        overflow_resume(tracker, landing.thread, thread->base, step);
        threads_switch(tracker, landing.thread, step->target, step->s, step->end);
        return;
    }
    if (landing.kind == LANDING_MOVED || !threads_return_to_stack(tracker, step->s, step->end))
        stack_pop_to(tracker, stack_floor(thread) - 1, step->end);
    if (landing.kind == LANDING_MOVED)
        move_frames(thread, landing.offset);
    stack_pop_passed(tracker, step->s, step->end);
}

/* Hangs the running thread's frames, and its time slice, under another row. */
static void change_row(Tracker *tracker, Task *task, Time now) {
    Thread *thread = tracker->thread;
    stack_charge(tracker, now);
    thread->contexts->actor = thread->task = thread->contexts->run->task = task;
    thread->entry = task->entry < 0 ? thread->entry : (uint16_t)task->entry;
    for (Frame *frame = thread->frames; frame <= thread->top; frame++) {
        Node *old = frame->node;
        if (frame->kind == FRAME_BARRIER)
            frame->node = frame[-1].node;
        else if (frame->kind == FRAME_ROOT)
            frame->node = calltree_root(&tracker->tree, task,
                                        functions_at(&tracker->functions, thread->entry));
        else if (frame->kind != FRAME_INTERRUPT)
            frame->node = calltree_child(&tracker->tree, frame[-1].node, old->function,
                                         old->opens_task && !old->function->role, old->site);
        if (!frame->untimed) {
            old->calls--;
            frame->node->calls++;
        }
    }
}

G_GNUC_NO_INLINE void threads_identify(Tracker *tracker, Time now) {
    Thread *thread = tracker->thread;
    uint32_t id = key_read(&tracker->spec->current_thread, &tracker->machine->cpu);
    /* Main is often the scheduler itself, and the variable then names the thread that it ran. */
    if (!thread->task->index || (thread->has_id && thread->id == id))
        return;
    Task *task = g_hash_table_lookup(tracker->rows_by_id, GUINT_TO_POINTER(id));
    void *owner = NULL;
    bool taken = g_hash_table_lookup_extended(tracker->ids_by_row, thread->task, NULL, &owner) &&
                 GPOINTER_TO_UINT(owner) != id;
    /* One that comes back with another id and no open call is starting afresh. */
    uint16_t entry =
        thread->has_id && thread->top == thread->frames ? tracker->switches.target : thread->entry;
    /* A new thread may reuse a dead one's id; it keeps its own row unless another id has that. */
    if (!taken)
        task = thread->task;
    else if (!task || (!thread->has_id && task->entry != thread->entry))
        task = thread_row(tracker, functions_at(&tracker->functions, entry),
                          ROW_BY_ID | tracker->tasks.rows->len);
    g_hash_table_insert(tracker->rows_by_id, GUINT_TO_POINTER(id), task);
    g_hash_table_insert(tracker->ids_by_row, task, GUINT_TO_POINTER(id));
    if (task != thread->task)
        change_row(tracker, task, now);
    thread->id = id;
    thread->has_id = true;
}

void threads_wake(Tracker *tracker, const Step *step) {
    Thread *thread = landing_by_stack(tracker, (uint8_t)step->count);
    if (thread && !thread->woken) {
        thread->woken = true;
        thread->starved = false;
        thread->woken_tick = step->start.ticks;
        thread->woken_pc = step->pc;
    }
}

void threads_check_starvation(Tracker *tracker, uint64_t before_tick, Scene now) {
    for (guint i = 0; i < tracker->threads->len; i++) {
        Thread *thread = tracker->threads->pdata[i];
        if (!thread->woken || thread->starved || thread->woken_tick > before_tick)
            continue;
        thread->starved = true;
        hazards_raise(&tracker->hazards, HAZARD_STARVATION, ~thread->task->index, 1,
                      (Scene){now.tick, thread->woken_pc, now.task, thread->task},
                      "thread %s was woken and has waited a second", thread->task->name);
    }
}
