#include "sim/analysis/tracker.h"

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
        tracker_check_starvation(tracker, now.ticks);
        tracker->starvation_tick =
            now.ticks + tracker->machine->ticks_per_second / STARVATION_CHECKS;
    }
    if (books_due(&tracker->books, now)) {
        stack_charge(tracker, now);
        books_post_older(&tracker->books, switches_earliest_start(tracker), now);
    }
}

void tracker_close(Tracker *tracker, Time now, bool exited) {
    lookahead_release(tracker);
    tracker_check_starvation(tracker, now.ticks);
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
    frames_finish(&tracker->frames, now.ticks);
    books_close(&tracker->books, now);
    code_close(&tracker->code);
}
