#include "sim/analysis/books.h"

/* This much stays open to revision: some 2,000 calls or 500 interrupts. */
enum { KEPT_CHARGES = 1 << 12, KEPT_ENTRIES = 1 << 10, LAG_FACTOR = 4 };

/* While a switch may be under way, up to this many times as much. */
static const size_t patience = 256;

/* Nothing stays in a Stamp for longer than two of these. */
enum { PULSE_TICKS = 1 << 28 };

enum { WORST_FUNCTIONS = 8, PART_ENTRIES = 1 << 13 };

void books_deinit(Books *books) { g_free(books->recent); }

G_GNUC_NO_INLINE static void list_recent(Books *books, Node *node) {
    if (books->recent_count == books->recent_capacity) {
        books->recent_capacity = 2 * books->recent_capacity + 64;
        books->recent = g_renew(Node *, books->recent, books->recent_capacity);
    }
    books->recent[books->recent_count++] = node;
}

static void fold_recent(Books *books) {
    for (size_t i = 0; i < books->recent_count; i++) {
        Node *node = books->recent[i];
        node->work = time_add(node->work, stamp_length(node->recent));
        node->recent = 0;
    }
    books->recent_count = 0;
}

static inline void add_work(Books *books, Node *node, Stamp length) {
    if (G_UNLIKELY(!node->recent) && length)
        list_recent(books, node);
    node->recent += length;
}

static inline void add_labelled(Books *books, Node *node, Stamp length, uint32_t flags) {
    if (flags & LABEL_WAITING) {
        node->waiting = time_add(node->waiting, stamp_length(length));
    } else {
        add_work(books, node, length);
        if (flags & LABEL_SWITCHING)
            node->switching = time_add(node->switching, stamp_length(length));
    }
}

/* Posts the charges up to `end`, leaving the rest of one that straddles it. Returns the next. */
static Charge *post_charges(Books *books, Charge *charge, Stamp end, uint32_t flags, bool counted) {
    Stamp at = charge[-1].end;
    bool plain = counted && !(flags & (LABEL_WAITING | LABEL_SWITCHING));
    for (; plain && (int64_t)(charge->end - end) < 0; at = (charge++)->end)
        add_work(books, charge->node, charge->end - at);
    for (; (int64_t)(charge->end - end) < 0; at = (charge++)->end)
        if (counted)
            add_labelled(books, charge->node, charge->end - at, flags);
    if (counted)
        add_labelled(books, charge->node, end - at, flags);
    charge += charge->end == end;
    charge[-1].end = end;
    return charge;
}

static void start_run(Books *books, Run *run, Time now) {
    Task *task = run->task;
    run->started = true;
    run->start_tick = now.ticks;
    if (run->ticket.queue)
        queues_served(books->queues, &run->ticket, task, now);
    if (!window_has(books->window, now.ticks))
        return;
    if (task->runs++)
        stats_add(&task->period_ticks, now.ticks - task->last_start_tick, task->last_start_tick);
    task->last_start_tick = now.ticks;
}

static void end_run(Books *books, Run *run, Time now) {
    if (!run->started && run->task->kind == TASK_THREAD) /* it gave way again at once */
        start_run(books, run, now);
    if (run->started && !run->unsampled && window_has(books->window, run->start_tick))
        time_stats_add(&run->task->run, run->spent, run->start_tick);
    ledger_free_run(books->ledger, run);
}

static void send_span(const Books *books, const Span *span) {
    if (span->end_ticks > span->start_ticks)
        window_span(books->window, *span);
}

G_GNUC_NO_INLINE static void extend_span(const Books *books, Span *span, SpanKind kind,
                                         const Entry *entry, bool new_run) {
    uint32_t task = entry->run->task->index;
    if (span->task != task || span->end_ticks != entry->start.ticks || new_run) {
        send_span(books, span);
        *span = (Span){.kind = kind, .task = task, .start_ticks = entry->start.ticks};
    }
    span->end_ticks = entry[1].start.ticks;
    span->cycles += entry[1].start.cycles - entry->start.cycles;
}

/* Gives a run the time since `start`. `waited` is the part of it in which the run was waiting. */
static void post_turn(Books *books, Run *run, Time start, Time end, uint64_t waited) {
    Task *task = run->task;
    Time length = time_sub(end, start);
    history_add(&books->history, task, start.ticks);
    run->spent = time_add(run->spent, length);
    if (G_UNLIKELY(!books->frame_ticks[task->index]))
        books->frame_tasks[books->frame_task_count++] = task->index;
    books->frame_ticks[task->index] += length.ticks;
    books->frame_wait_ticks[task->index] += waited;
    if (window_has(books->window, start.ticks)) {
        task->spent = time_add(task->spent, length);
        task->wait_ticks += waited;
    }
}

static void post_spans(Books *books, const Entry *entry, bool new_run) {
    extend_span(books, &books->span, SPAN_TASK, entry, new_run);
    if (entry->flags & LABEL_WAITING)
        extend_span(books, &books->wait, SPAN_WAIT, entry, new_run);
}

static int compare_function_ticks(const void *left, const void *right) {
    const FunctionTicks *a = left, *b = right;
    if (a->ticks != b->ticks)
        return a->ticks < b->ticks ? 1 : -1;
    return (int)a->function->id - (int)b->function->id;
}

/* Waiting is left out, since it is not what made the frame busy. */
static void break_down(const Books *books, WorstFrame *worst) {
    for (uint32_t i = 0; i < books->frame_task_count; i++) {
        uint32_t task = books->frame_tasks[i];
        Holding holding = {tasks_at(books->tasks, task),
                           books->frame_ticks[task] - books->frame_wait_ticks[task]};
        if (holding.ticks)
            g_array_append_val(worst->tasks, holding);
    }
    holdings_sort(worst->tasks);

    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < books->recent_count; i++) {
        const Node *node = books->recent[i];
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, node->function));
        if (!place) {
            place =
                g_array_append_vals(worst->functions, &(FunctionTicks){node->function, 0}, 1)->len;
            g_hash_table_insert(places, node->function, GUINT_TO_POINTER(place));
        }
        g_array_index(worst->functions, FunctionTicks, place - 1).ticks +=
            stamp_length(node->recent).ticks;
    }
    g_array_sort(worst->functions, compare_function_ticks);
    g_array_set_size(worst->functions, MIN(worst->functions->len, WORST_FUNCTIONS));
}

static void count_frame(Books *books, const Entry *end) {
    const Window *window = books->window;
    FrameLoad load = {.number = books->frame,
                      .start_ticks = window_tick(window, books->frame_start_tick),
                      .end_ticks = window_tick(window, end->start.ticks),
                      .presented = end->frame_end == FRAME_ENDS_PRESENTED,
                      .ticks = books->frame_ticks,
                      .wait_ticks = books->frame_wait_ticks};
    for (uint32_t i = 0; i < books->frame_task_count; i++) {
        uint32_t task = books->frame_tasks[i];
        stats_add(&tasks_at(books->tasks, task)->frame_ticks, books->frame_ticks[task],
                  books->frame_start_tick);
        load.busy_ticks += books->frame_ticks[task] - books->frame_wait_ticks[task];
        load.task_count = MAX(load.task_count, task + 1);
    }
    for (size_t i = 0; i < window->timeline_count; i++)
        window->timelines[i].frame(window->timelines[i].context, &load);
    WorstFrame *worst = frames_worst(books->frames, books->frame);
    if (worst)
        break_down(books, worst);
}

G_GNUC_NO_INLINE static void end_frame(Books *books, const Entry *end) {
    if (books->frame >= books->window->first_frame)
        count_frame(books, end);
    while (books->frame_task_count) {
        uint32_t task = books->frame_tasks[--books->frame_task_count];
        books->frame_ticks[task] = books->frame_wait_ticks[task] = 0;
    }
    fold_recent(books);
    books->frame++;
    books->frame_start_tick = end->start.ticks;
}

static bool continues_turn(const Entry *entry) {
    return entry->run == entry[-1].run && !entry->ended && !entry->frame_end;
}

/* Posts an entry that has some length, and those before `end` that go on with its run. Returns the
 * next. */
static const Entry *post_entries(Books *books, const Entry *first, const Entry *end,
                                 Charge **charge, bool counted) {
    bool new_run = !first->run->started;
    if (new_run)
        start_run(books, first->run, first->start);
    uint64_t waited = 0;
    const Entry *entry = first;
    do {
        Time length = time_sub(entry[1].start, entry->start);
        if (entry->flags & LABEL_WAITING)
            waited += length.ticks;
        else if (entry->flags & LABEL_SWITCHING && counted)
            books->switching = time_add(books->switching, length);
        if (G_UNLIKELY(books->window->timeline_count) && counted && length.ticks)
            post_spans(books, entry, new_run && entry == first);
        if (length.ticks)
            *charge = post_charges(books, *charge, stamp_of(entry[1].start), entry->flags, counted);
    } while (++entry < end && counted && continues_turn(entry));
    post_turn(books, first->run, first->start, entry->start, waited);
    return entry;
}

G_GNUC_NO_INLINE FLAT static Charge *post_range(Books *books, const Entry *entry, const Entry *end,
                                                Charge *charge) {
    while (entry < end) {
        if (entry[1].start.ticks == entry->start.ticks)
            entry++;
        else if (G_LIKELY(window_has(books->window, entry->start.ticks)))
            entry = post_entries(books, entry, end, &charge, true);
        else
            entry = post_entries(books, entry, end, &charge, false);
        if (entry->ended)
            end_run(books, entry->ended, entry->start);
        if (entry->frame_end)
            end_frame(books, entry);
    }
    return charge;
}

/* In parts, so that the history still holds each delay when it is shared out. */
static void post_until(Books *books, size_t until) {
    Ledger *ledger = books->ledger;
    Charge *charge = ledger->charges + 1;
    size_t posted = 0;
    do {
        const Entry *first = ledger->entries + posted;
        posted = MIN(until, posted + PART_ENTRIES);
        charge = post_range(books, first, ledger->entries + posted, charge);
        blame_settle(books->open_blames, &books->history, ledger->entries[posted].start.ticks,
                     books->tasks);
    } while (posted < until);
    ledger_release(ledger, until, (size_t)(charge - ledger->charges));
}

static bool many_charges(const Ledger *ledger) {
    return ledger->charge_count > LAG_FACTOR * KEPT_CHARGES;
}

static bool many_entries(const Ledger *ledger) {
    return ledger->entry_count > LAG_FACTOR * KEPT_ENTRIES;
}

static bool pulse_due(const Books *books, Time now) {
    return now.ticks - books->last_pulse.ticks > PULSE_TICKS;
}

bool books_due(const Books *books, Time now) {
    return many_charges(books->ledger) || many_entries(books->ledger) || pulse_due(books, now);
}

/* Where the charges that are kept begin. */
static Time kept_since(const Ledger *ledger, Time now) {
    Stamp age = stamp_of(now) - ledger->charges[ledger->charge_count - KEPT_CHARGES].end;
    return time_sub(now, stamp_length(age));
}

/* Whether posting would close `tick`, and need not be done yet. */
static bool can_wait(const Ledger *ledger, uint64_t tick, Time now) {
    if (ledger->charge_count > patience * KEPT_CHARGES ||
        ledger->entry_count > patience * KEPT_ENTRIES)
        return false;
    return (many_charges(ledger) && tick < kept_since(ledger, now).ticks) ||
           (many_entries(ledger) && tick < (ledger_last(ledger) - KEPT_ENTRIES + 1)->start.ticks);
}

G_GNUC_NO_INLINE void books_post_older(Books *books, uint64_t keep_tick, Time now) {
    Ledger *ledger = books->ledger;
    bool waits = can_wait(ledger, keep_tick, now);
    if (!waits && many_charges(ledger))
        post_until(books, ledger_split(ledger, kept_since(ledger, now)));
    if (!waits && many_entries(ledger))
        post_until(books, ledger->entry_count - KEPT_ENTRIES);
    if (pulse_due(books, now)) {
        post_until(books, ledger_split(ledger, books->last_pulse));
        books->last_pulse = now;
        if (now.ticks - books->frame_start_tick > 2 * (uint64_t)PULSE_TICKS)
            fold_recent(books);
    }
}

void books_close(Books *books, Time now) {
    post_until(books, ledger_split(books->ledger, now));
    fold_recent(books);
    send_span(books, &books->span);
    send_span(books, &books->wait);
    for (guint i = 0; i < books->tasks->rows->len; i++) {
        Stats *frame_ticks = &tasks_at(books->tasks, i)->frame_ticks;
        stats_add_many(frame_ticks, 0, books->frames->count - frame_ticks->count);
    }
}
