#include "sim/analysis/tracker.h"

#include "sim/cpu/disassemble.h"

/* Starvation is looked for this many times a machine second, and at each dispatch. */
enum { STARVATION_CHECKS = 64 };

static void assign_roles(Tracker *tracker, Places places, Role role) {
    for (size_t i = 0; i < places.count; i++)
        functions_assign(&tracker->functions, places.at[i], role);
}

Tracker *tracker_new(Machine *machine, const Symbols *symbols, const RunSpec *spec) {
    Tracker *tracker = g_new0(Tracker, 1);
    tracker->machine = machine;
    tracker->symbols = symbols;
    tracker->spec = spec;
    tracker->threads = g_ptr_array_new_with_free_func(g_free);
    tracker->rows_by_id = g_hash_table_new(NULL, NULL);
    tracker->ids_by_row = g_hash_table_new(NULL, NULL);
    tracker->open_blames = g_ptr_array_new();
    tracker->fresh = true;
    tracker->set_s = machine->cpu.s;
    tracker->rest_tick = UINT64_MAX;
    for (unsigned opcode = 0; opcode < G_N_ELEMENTS(tracker->opcode_cycles); opcode++)
        tracker->opcode_cycles[opcode] =
            instruction_decode(machine->model, 0, (uint8_t[3]){(uint8_t)opcode}).cycles;

    Window *window = &tracker->window;
    *window = (Window){{UINT64_MAX, UINT64_MAX}, UINT64_MAX, spec->timelines, spec->timeline_count};
    tasks_init(&tracker->tasks);
    ledger_init(&tracker->ledger);
    hazards_init(&tracker->hazards, window);
    queues_init(&tracker->queues, window, &tracker->hazards, tracker->open_blames);
    tracker->interrupts = (Interrupts){.window = window,
                                       .hazards = &tracker->hazards,
                                       .open_blames = tracker->open_blames,
                                       .machine = machine};
    frames_init(&tracker->frames, window);
    switches_init(&tracker->switches);
    Books *books = &tracker->books;
    books->window = window;
    books->ledger = &tracker->ledger;
    books->tasks = &tracker->tasks;
    books->queues = &tracker->queues;
    books->frames = &tracker->frames;
    books->open_blames = tracker->open_blames;
    code_init(&tracker->code, &machine->cpu, symbols);
    tracker->watches.cpu = &machine->cpu;
    functions_init(&tracker->functions, &tracker->watches, symbols, machine->model);
    devices_init(&tracker->devices, &tracker->hazards, &tracker->watches, machine->has_frames);
    cells_init(tracker);
    calltree_init(&tracker->tree, &tracker->tasks, symbols);

    assign_roles(tracker, spec->tasks, ROLE_JOB);
    assign_roles(tracker, spec->idle, ROLE_IDLE);
    assign_roles(tracker, spec->scheduler, ROLE_SCHEDULER);
    threads_start_main(tracker);
    return tracker;
}

void tracker_free(Tracker *tracker) {
    calltree_deinit(&tracker->tree);
    devices_deinit(&tracker->devices);
    functions_deinit(&tracker->functions);
    code_deinit(&tracker->code);
    books_deinit(&tracker->books);
    switches_deinit(&tracker->switches);
    frames_deinit(&tracker->frames);
    interrupts_deinit(&tracker->interrupts);
    queues_deinit(&tracker->queues);
    hazards_deinit(&tracker->hazards);
    ledger_deinit(&tracker->ledger);
    tasks_deinit(&tracker->tasks);
    g_ptr_array_unref(tracker->open_blames);
    g_hash_table_unref(tracker->ids_by_row);
    g_hash_table_unref(tracker->rows_by_id);
    g_ptr_array_unref(tracker->threads);
    g_free(tracker);
}

static Scene scene_of(const Tracker *tracker, const Step *step) {
    return (Scene){step->start.ticks, step->pc, tracker_task(tracker), NULL};
}

void tracker_restore_mask(Tracker *tracker, const Step *rti) {
    if (rti->value & FLAG_I)
        interrupts_mask(&tracker->interrupts,
                        (Scene){rti->end.ticks, rti->target, tracker_task(tracker), NULL});
    else
        interrupts_unmask(&tracker->interrupts, rti->end.ticks);
}

static void check_starvation(Tracker *tracker, Scene now) {
    uint64_t second = tracker->machine->ticks_per_second;
    if (now.tick < second)
        return;
    queues_check_starvation(&tracker->queues, now.tick - second, now);
    threads_check_starvation(tracker, now.tick - second, now);
}

static Ticket take(Tracker *tracker, Queue *queue, const Step *step) {
    if (queue_oldest_tick(queue) + tracker->machine->ticks_per_second <= step->start.ticks)
        check_starvation(tracker, scene_of(tracker, step));
    return queue_take(queue, step->count);
}

/* An entry that no dispatch has followed had no handler. */
static void release(Tracker *tracker, Queue *queue, const Step *step) {
    if (queue->released.queue)
        queues_served(&tracker->queues, &(Ticket){.queue = queue}, NULL, step->start);
    queue->released = take(tracker, queue, step);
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
    Queue *queue = tracker->queues.list->pdata[step->target];
    if (!is_called_by(tracker->thread, queue->callers))
        return;
    Ticket ticket = queue->by_depth ? queue->released : take(tracker, queue, step);
    queue->released.queue = NULL;
    if (step->value) {
        tracker->thread->ticket = ticket;
        tracker->job_next = true;
    } else if (ticket.queue) {
        queues_served(&tracker->queues, &ticket, NULL, step->start);
    }
}

static void note_wait(Tracker *tracker, const Step *step) {
    Thread *thread = tracker->thread;
    ledger_mark_waiting(&tracker->ledger, step->start, step->end);
    thread->excluded = time_add(thread->excluded, time_sub(step->end, step->start));
    /* A call that began within the wait has done no work yet. */
    for (Frame *frame = thread->top;
         frame > thread->frames && frame->start.ticks >= step->start.ticks; frame--)
        frame->excluded = time_sub(frame->start, thread_work(thread, step->end));
    tracker->rest_tick = step->end.ticks;
}

static void end_frame(Tracker *tracker, const Step *step) {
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

static void apply_probe(Tracker *tracker, const Step *step) {
    Queues *queues = &tracker->queues;
    switch (step->kind) {
    case STEP_POST:
        queues_post(queues, queues->list->pdata[step->target], step->count, step->start, step->pc,
                    tracker_task(tracker));
        break;
    case STEP_DISPATCH:
        dispatch(tracker, step);
        break;
    case STEP_RELEASE:
        release(tracker, queues->list->pdata[step->target], step);
        break;
    case STEP_DROP:
        queues_drop(queues, queues->list->pdata[step->target], scene_of(tracker, step));
        break;
    case STEP_FLUSH:
        queue_flush(queues->list->pdata[step->target]);
        break;
    case STEP_JOB:
        tracker->job_next = true;
        break;
    case STEP_WAKE:
        threads_wake(tracker, step);
        break;
    case STEP_BACKGROUND:
        tracker->background[(uint8_t)step->count] = true;
        break;
    case STEP_PULLED:
        calls_pulled(tracker, step);
        break;
    case STEP_SWITCHER:
        cells_save(tracker);
        break;
    case STEP_SWAP:
        frames_swap(&tracker->frames, step->start.ticks);
        break;
    case STEP_START:
        start_measuring(tracker, step);
        break;
    default:
        break;
    }
}

void tracker_apply(Tracker *tracker, const Step *step) {
    switch (step->kind) {
    case STEP_CALL:
        calls_call(tracker, step);
        break;
    case STEP_RETURN:
        calls_return(tracker, step);
        break;
    case STEP_JUMP:
    case STEP_INDIRECT:
    case STEP_ENTRY:
        calls_jump(tracker, step);
        break;
    case STEP_MASK:
        interrupts_mask(&tracker->interrupts,
                        (Scene){step->end.ticks, step->pc, tracker_task(tracker), NULL});
        break;
    case STEP_UNMASK:
        interrupts_unmask(&tracker->interrupts, step->end.ticks);
        break;
    case EVENT_INTERRUPT:
        calls_interrupt(tracker, step);
        break;
    case EVENT_RTI:
        calls_return(tracker, step);
        tracker_restore_mask(tracker, step);
        break;
    case EVENT_FIRST:
        code_record(&tracker->code, step->count)->cost.function =
            tracker->thread->top->node->function->id;
        break;
    case EVENT_READ:
    case EVENT_WRITE:
        check_access(tracker, step);
        break;
    case EVENT_WAIT:
        note_wait(tracker, step);
        break;
    case EVENT_RAISE:
    case EVENT_REFIRE:
    case EVENT_POLL:
    case EVENT_ACKNOWLEDGE:
        interrupts_device(&tracker->interrupts, step, tracker_task(tracker));
        break;
    case EVENT_FRAME:
        end_frame(tracker, step);
        break;
    case EVENT_SLEEP:
        sleep_for_suzy(tracker, step);
        break;
    case EVENT_FIRMWARE:
        run_firmware(tracker, step);
        break;
    default:
        apply_probe(tracker, step);
    }
}

void tracker_rest(Tracker *tracker, Time now) {
    if (tracker->hold.count) {
        lookahead_expire(tracker, now);
        tracker_set_pace(tracker);
        if (tracker->hold.count)
            return;
    }
    if (tracker->machine->cpu.stack_wrapped)
        overflow_check_wrap(tracker, now);
    if (now.ticks >= tracker->starvation_tick) {
        check_starvation(tracker, (Scene){.tick = now.ticks, .task = tracker_task(tracker)});
        tracker->starvation_tick =
            now.ticks + tracker->machine->ticks_per_second / STARVATION_CHECKS;
    }
    if (books_due(&tracker->books, now)) {
        stack_charge(tracker, now);
        books_post_older(&tracker->books, now);
    }
}

void tracker_close(Tracker *tracker, Time now, bool exited) {
    lookahead_release(tracker);
    check_starvation(tracker, (Scene){.tick = now.ticks, .task = tracker_task(tracker)});
    overflow_check_wrap(tracker, now);
    threads_note_depth(tracker, tracker->machine->cpu.lowest_s);
    stack_charge(tracker, now);
    if (exited)
        ledger_end_run(&tracker->ledger, tracker->thread->contexts->run, now);
    else
        interrupts_unmask(&tracker->interrupts, now.ticks);
    for (guint i = 0; i < tracker->threads->len; i++) {
        Thread *thread = tracker->threads->pdata[i];
        stack_abandon(tracker, thread, thread->frames, now);
    }
    frames_finish(&tracker->frames);
    books_close(&tracker->books, now);
    code_close(&tracker->code);
}
