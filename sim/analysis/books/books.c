/* Keeps the clock, and hands each record to the account that it belongs to. */
#include "sim/analysis/books/books.h"

#include "sim/analysis/books/identities.h"
#include "sim/analysis/books/roster.h"

typedef struct {
    uint16_t sources;
    Node *node;
} RecentHandler;

struct Books {
    References references;
    Roster roster;
    Identities *identities; /* NULL without --current-thread */
    Tally last;             /* the moment that the roster's clock shows */
    Node *borrower;         /* the firmware's node, while that has the CPU */
    Run firmware;           /* its latest run, which may take several records */

    /* What a mark has said is about to happen, between two records. */
    bool wait_is_due, frame_is_due, frame_has_ended;
    Tally wait_start;
    uint64_t frame_tick;

    uint64_t wait_tick;         /* when the present wait began; else UINT64_MAX */
    uint64_t repeat_tick;       /* the same for its skipped passes */
    uint64_t rest_tick;         /* the code beneath any interrupts was waiting up to this tick */
    bool was_resting;           /* ... when the outermost open interrupt came */
    uint64_t alarm_tick;        /* nothing can starve before it */
    RecentHandler handlers[37]; /* a prime under which single sources do not collide */
    Accounts accounts;
    History history;
    Stints stints;
};

Books *books_new(References references) {
    Books *books = g_new0(Books, 1);
    Accounts *accounts = &books->accounts;
    const RunSpec *spec = references.spec;
    Window *window = &accounts->window;
    books->references = references;
    books->wait_tick = books->rest_tick = books->alarm_tick = UINT64_MAX;
    books->history.tasks = &accounts->tasks;
    books->history.open = g_ptr_array_new();
    *window = (Window){{UINT64_MAX, UINT64_MAX}, UINT64_MAX, spec->timelines, spec->timeline_count};
    tasks_init(&accounts->tasks);
    hazards_init(&accounts->hazards, window, references.symbols);
    for (size_t i = 0; i < spec->accepted_count; i++)
        hazards_accept(&accounts->hazards, spec->accepted[i].kind, spec->accepted[i].place.address);
    queues_init(&accounts->queues, window, &accounts->hazards, &books->history);
    zones_init(&accounts->zones, spec->zone_count, window, &books->history);
    changes_init(&accounts->changes, spec->watch_count, window);
    interrupts_init(&accounts->interrupts, references.machine, references.code, &accounts->hazards,
                    &books->history);
    frames_init(&accounts->frames, window);
    pictures_init(&accounts->pictures, window, &accounts->tree, spec->closeups);
    sprites_init(&accounts->sprites, window);
    arcs_init(&accounts->sleeps);
    switches_init(&accounts->switches, window);
    calltree_init(&accounts->tree, &accounts->tasks, references.symbols, references.functions);
    accounts->turns.window = window;
    accounts->turns.tasks = &accounts->tasks;
    accounts->turns.queues = &accounts->queues;
    accounts->turns.history = &books->history;
    if (spec->current_thread.source != KEY_NONE)
        books->identities =
            identities_new(&accounts->tasks, references.symbols, references.hindsight->by_variable);
    return books;
}

void books_open(Books *books, Watchers *watchers, Tally tally, uint8_t s) {
    Accounts *accounts = &books->accounts;
    books->last = tally;
    books->roster = (Roster){&accounts->window, &accounts->tasks,    &accounts->tree,
                             &accounts->turns,  &accounts->switches, .watchers = watchers};
    roster_init(&books->roster, flow_thread_name(books->references.flow, 0), s);
}

void books_free(Books *books) {
    Accounts *accounts = &books->accounts;
    g_clear_pointer(&books->identities, identities_free);
    roster_deinit(&books->roster);
    calltree_deinit(&accounts->tree);
    arcs_deinit(&accounts->sleeps);
    switches_deinit(&accounts->switches);
    sprites_deinit(&accounts->sprites);
    pictures_deinit(&accounts->pictures);
    frames_deinit(&accounts->frames);
    interrupts_deinit(&accounts->interrupts);
    changes_deinit(&accounts->changes);
    zones_deinit(&accounts->zones);
    queues_deinit(&accounts->queues);
    hazards_deinit(&accounts->hazards);
    tasks_deinit(&accounts->tasks);
    g_ptr_array_unref(books->history.open);
    g_free(books);
}

Accounts *books_accounts(Books *books) { return &books->accounts; }

static Time now_of(const Books *books) { return books->roster.present.now; }

static Scene scene_at(const Books *books, uint16_t pc) {
    return (Scene){now_of(books).ticks, pc, roster_task(&books->roster), NULL};
}

/* The clock */

static void charge(Books *books, Tally until) {
    Tally length = until - books->last;
    Time time = tally_time(length);
    Node *node =
        G_UNLIKELY(books->borrower) ? books->borrower : books->roster.thread->stack.top->node;
    Use use = books->accounts.turns.use;
    books->last = until;
    books->roster.present.now = time_add(now_of(books), time);
    if (use == USE_WAIT) {
        node->waiting = time_add(node->waiting, time);
        books->roster.thread->stack.waited_ticks += time.ticks;
    } else {
        calltree_charge(&books->accounts.tree, node, length);
    }
    if (use == USE_SWITCH)
        node->switching = time_add(node->switching, time);
    if (G_UNLIKELY(books->stints.next)) {
        StintKind kind = use == USE_WAIT     ? STINT_WAIT
                         : use == USE_SWITCH ? STINT_SWITCH
                                             : STINT_WORK;
        stints_add(&books->stints, stint_key(node->id, node->is_background, kind), time);
    }
}

static bool is_resting(const Books *books) {
    const Roster *roster = &books->roster;
    const Context *context = roster->thread->context;
    return roster->thread->background || roster->waiting ||
           books->rest_tick == now_of(books).ticks ||
           (context->interrupts ? books->was_resting : context->run.task->kind == TASK_IDLE);
}

static void turn_picture(Books *books) {
    Accounts *accounts = &books->accounts;
    sprites_end_picture(&accounts->sprites, accounts->pictures.open.start.ticks,
                        accounts->frames.swaps == 1);
    pictures_end(&accounts->pictures, &accounts->frames, now_of(books), accounts->turns.spare);
}

G_GNUC_NO_INLINE static void end_frame(Books *books) {
    Accounts *accounts = &books->accounts;
    Frames *frames = &accounts->frames;
    uint64_t tick = now_of(books).ticks;
    FrameLoad load = {.number = frames->number,
                      .start_ticks = window_tick(&accounts->window, frames->start_tick),
                      .end_ticks = window_tick(&accounts->window, tick),
                      .presented = frames->swapped};
    turns_post(&accounts->turns, now_of(books));
    calltree_settle(&accounts->tree);
    stints_flush(&books->stints);
    frames_end(frames, tick, accounts->turns.spare, !is_resting(books));
    WorstFrame *worst = frames_worst(frames, load.number);
    turns_end_frame(&accounts->turns, load.number >= accounts->window.first_frame ? &load : NULL,
                    worst ? worst->tasks : NULL);
    if (worst)
        calltree_list_busiest(&accounts->tree, worst->functions);
    if (!frames->swaps && !frames->ended_busy)
        turn_picture(books);
    calltree_begin_frame(&accounts->tree);
}

G_GNUC_NO_INLINE static void end_picture(Books *books) {
    Accounts *accounts = &books->accounts;
    turns_post(&accounts->turns, now_of(books));
    stints_flush(&books->stints);
    frames_swap(&accounts->frames, now_of(books).ticks);
    turn_picture(books);
}

/* A frame may end inside an instruction, whose cycles then count before it. */
static void pass_frame(Books *books, Tally until) {
    uint64_t ticks = books->frame_tick - now_of(books).ticks;
    if (!books->frame_is_due || ticks > tally_ticks(until - books->last))
        return;
    charge(books, books->last + tally_make(0, tally_cycles(until - books->last), ticks));
    end_frame(books);
    books->frame_is_due = false;
    books->frame_has_ended = true;
}

G_GNUC_NO_INLINE static void pass_what_is_due(Books *books, Tally until) {
    if (books->wait_is_due && (int64_t)(until - books->wait_start) >= 0) {
        pass_frame(books, books->wait_start);
        charge(books, books->wait_start);
        books->wait_is_due = false;
        books->wait_tick = now_of(books).ticks;
        roster_wait(&books->roster, true);
    }
    pass_frame(books, until);
}

G_GNUC_NO_INLINE static void check_starvation(Books *books) {
    Accounts *accounts = &books->accounts;
    uint64_t second = books->references.machine->ticks_per_second;
    uint64_t job = queues_check_starvation(&accounts->queues, second, scene_at(books, 0));
    uint64_t thread = roster_check_starvation(&books->roster, &accounts->hazards, second);
    books->alarm_tick = MIN(job, thread);
}

/* An instruction's start may lie before a record from within it. */
static void pass_to(Books *books, Tally until) {
    if ((int64_t)(until - books->last) < 0)
        return;
    if (G_UNLIKELY(books->wait_is_due || books->frame_is_due))
        pass_what_is_due(books, until);
    charge(books, until);
    if (G_UNLIKELY(now_of(books).ticks >= books->alarm_tick))
        check_starvation(books);
}

static void look_ahead(Books *books, const Record *record) {
    const Record *next = record;
    if (record->marks & FLOW_WAITS) {
        while (next->kind != LOG_WAIT)
            next++;
        books->wait_is_due = true;
        books->wait_start = (int64_t)(next->start - books->last) > 0 ? next->start : books->last;
    }
    if (record->marks & FLOW_FRAME) {
        for (next = record; next->kind != LOG_FRAME;)
            next++;
        uint64_t ticks = tally_ticks(next->end - books->last);
        books->frame_is_due = true;
        books->frame_tick = now_of(books).ticks + ticks - MIN(ticks, next->data);
    }
}

/* Transfers of control */

G_GNUC_NO_INLINE static Node *find_handler(Books *books, uint16_t sources, uint32_t function,
                                           uint16_t address) {
    Accounts *accounts = &books->accounts;
    Task *task = tasks_find(&accounts->tasks, TASK_INTERRUPT, sources);
    if (!task) {
        g_autofree char *name = interrupts_name(&accounts->interrupts, sources);
        task = tasks_add(&accounts->tasks, TASK_INTERRUPT, sources, name, address);
        task->sources = sources;
    }
    return calltree_root(&accounts->tree, task, function);
}

G_GNUC_NO_INLINE FLAT static void take_interrupt(Books *books, const Record *record) {
    Roster *roster = &books->roster;
    Interrupts *interrupts = &books->accounts.interrupts;
    Move move = move_of(record);
    pass_to(books, record->start);
    if (G_UNLIKELY(move.flags & MOVE_CUT))
        roster_cut(roster, move.keep);
    const Context *outer = roster->thread->context;
    if (!outer->interrupts)
        books->was_resting =
            books->rest_tick == now_of(books).ticks || outer->run.task->kind == TASK_IDLE;
    turns_post(roster->turns, now_of(books));
    interrupts_enter(interrupts, move.other, scene_at(books, record->target),
                     outer->interrupts ? &roster->thread->stack.top->node->calls : NULL);

    RecentHandler *recent = &books->handlers[move.other % G_N_ELEMENTS(books->handlers)];
    if (!recent->node || recent->sources != move.other ||
        recent->node->function->id != move.function)
        *recent = (RecentHandler){move.other,
                                  find_handler(books, move.other, move.function, record->target)};
    roster_interrupt(roster, recent->node);
    interrupts_mask(interrupts, scene_at(books, record->target));
    if (record->marks & FLOW_YIELDS) {
        roster_begin_yield(roster, !(move.other & interrupts->software));
        roster_place_yield(roster, true);
    }
    pass_to(books, record->end);
    if (G_UNLIKELY(move.flags & MOVE_ENTER))
        roster_enter(roster, move, record->target);
    watchers_take(roster->watchers, record, roster_present(roster));
}

G_GNUC_NO_INLINE static void identify(Books *books, const Record *record) {
    Roster *roster = &books->roster;
    hindsight_learn(books->references.hindsight, FACT_ENDS_SWITCH, record->pc, SPOILT_BOOKS);
    /* Main is often the scheduler itself, and the variable then names the thread that it ran. */
    Task *row = roster->thread->number ? identities_row(books->identities, roster->present.thread)
                                       : roster->present.thread;
    if (row != roster->present.thread)
        roster_change_row(roster, row);
}

G_GNUC_NO_INLINE static Task *find_thread_row(Books *books, uint16_t number) {
    const Function *entry = flow_thread_name(books->references.flow, number);
    Task *row = books->identities ? identities_known_row(books->identities, entry->address) : NULL;
    if (row || (row = roster_row(&books->roster, number)))
        return row;
    g_autofree char *name =
        symbols_describe(books->references.symbols, entry->address, entry->overlay);
    return tasks_add(&books->accounts.tasks, TASK_THREAD, number, name, entry->address);
}

static void take_move(Books *books, const Record *record, Move move) {
    Roster *roster = &books->roster;
    if (move.flags & MOVE_SWITCH) {
        roster_switch(roster, move,
                      move.flags & MOVE_BIRTH ? find_thread_row(books, move.other) : NULL,
                      record->s);
        books->was_resting = false;
    }
    if (move.flags & MOVE_CUT && record->kind != LOG_CALL)
        roster_cut(roster, move.keep);
    if (move.flags & MOVE_SWITCH)
        roster_arrive(roster);
    if (move.flags & MOVE_ENTER)
        roster_enter(roster, move, record->pc);
}

G_GNUC_NO_INLINE FLAT static void take_transfer(Books *books, const Record *record) {
    Roster *roster = &books->roster;
    bool moves = record->marks & FLOW_MOVES, yields = record->marks & FLOW_YIELDS;
    Move move = moves ? move_of(record) : (Move){0};
    if (!moves && record->kind == LOG_CALL)
        move = (Move){.function = record->data & 0x3FFFFF, .flags = MOVE_ENTER};
    if (yields || (record->kind == LOG_CALL && move.flags & MOVE_CUT)) {
        pass_to(books, record->start);
        if (record->kind == LOG_CALL && move.flags & MOVE_CUT)
            roster_cut(roster, move.keep);
        if (yields)
            roster_begin_yield(roster, false);
    }
    pass_to(books, record->end);
    if (record->kind == LOG_RTI || record->kind == LOG_TXS)
        watchers_take(roster->watchers, record, roster_present(roster));
    if (yields && move.flags & MOVE_SWITCH)
        roster_place_yield(roster, false);

    unsigned interrupts = roster->present.interrupts;
    roster->has_ended_switch = false;
    if (!moves && (record->kind == LOG_RETURN || record->kind == LOG_RTI))
        roster_return(roster);
    else
        take_move(books, record, move);
    if (yields && !(move.flags & MOVE_SWITCH))
        roster_place_yield(roster, move.flags & MOVE_ENTER);
    if (interrupts && !roster->present.interrupts && books->was_resting)
        books->rest_tick = now_of(books).ticks;
    if (G_UNLIKELY(books->identities) && roster->has_ended_switch)
        identify(books, record);

    if (record->kind == LOG_RTI && record->value & FLAG_I)
        interrupts_mask(&books->accounts.interrupts, scene_at(books, record->target));
    else if (record->kind == LOG_RTI)
        interrupts_unmask(&books->accounts.interrupts, now_of(books).ticks, UINT64_MAX);
    if (G_UNLIKELY(record->marks & FLOW_BASE))
        roster_set_base(roster, record->s);
}

/* Queues */

static void set_alarm(Books *books) {
    books->alarm_tick =
        MIN(books->alarm_tick, now_of(books).ticks + books->references.machine->ticks_per_second);
}

G_GNUC_NO_INLINE static void take_queue_record(Books *books, const Record *record) {
    Queues *queues = &books->accounts.queues;
    queues_follow(queues, probes_queues(books->references.probes));
    turns_post(&books->accounts.turns, now_of(books));
    queues_take(queues, record, now_of(books), roster_task(&books->roster),
                &books->roster.thread->ticket);
    if (record->kind == LOG_POST)
        set_alarm(books);
}

/* The other records */

G_GNUC_NO_INLINE static void take_sleep(Books *books, const Record *record) {
    const Window *window = &books->accounts.window;
    uint64_t end = now_of(books).ticks, start = end - tally_ticks(record->end - record->start);
    Task *task = books->accounts.turns.run->task;
    sprites_take_sleep(&books->accounts.sprites, record, start);
    if (!window_has(window, start))
        return;
    task->suzy_ticks += record->data;
    books->roster.thread->stack.top->node->suzy_ticks += record->data;
    uint64_t pair = arc_pair(books->roster.thread->stack.top->node->function_id, 0);
    if (books->accounts.turns.use != USE_WAIT)
        arcs_find(&books->accounts.sleeps, pair, record->pc)->spent.ticks += end - start;
    window_span(window, (Span){SPAN_SUZY, task->index, 0, 0, start, end, 0});
}

static void end_firmware(Books *books) {
    if (books->firmware.task)
        turns_end_run(&books->accounts.turns, &books->firmware, now_of(books));
}

G_GNUC_NO_INLINE static void take_firmware(Books *books, const Record *record) {
    Accounts *accounts = &books->accounts;
    Turns *turns = &accounts->turns;
    Run *run = &books->firmware;
    pass_to(books, record->start);
    Time start = now_of(books);
    turns_post(turns, start);
    if (!run->task || start.ticks != run->start_tick + run->spent.ticks) {
        end_firmware(books);
        *run = (Run){.task = tasks_shared(&accounts->tasks, TASK_BOOT)};
    }
    turns->run = run;
    turns->use = USE_WORK;
    turns->background = false;
    books->borrower = calltree_root(&accounts->tree, run->task, (uint32_t)record->data);
    pass_to(books, record->end);
    books->borrower = NULL;
    turns_post(turns, now_of(books));
    roster_take_back(&books->roster, start);
}

G_GNUC_NO_INLINE static void start_measuring(Books *books, bool with_frame) {
    Accounts *accounts = &books->accounts;
    turns_post(&accounts->turns, now_of(books));
    accounts->window.start = now_of(books);
    accounts->window.first_frame = accounts->frames.number + !with_frame;
    accounts->pictures.is_measured =
        books->references.spec->from_picture ||
        window_has(&accounts->window, accounts->pictures.open.start.ticks);
    stints_start(&books->stints, &accounts->window);
    if (accounts->frames.swaps) /* the timelines learn that this is no loading */
        WINDOW_TELL(&accounts->window, picture, accounts->frames.swaps - 1, 0, false);
    if (now_of(books).ticks)
        roster_start_measuring(&books->roster);
}

/* A stretch with interrupts masked that is open across skipped passes began in the last of them. */
static void take_repeat(Books *books, uint64_t times) {
    Scene *masked = &books->accounts.interrupts.masked_since;
    uint64_t now = now_of(books).ticks;
    if (books->roster.times > 1 && masked->tick >= books->wait_tick)
        masked->tick += now - books->repeat_tick;
    books->roster.times = times;
    books->repeat_tick = now;
}

G_GNUC_NO_INLINE static void take_zone(Books *books, const Record *record) {
    Zones *zones = &books->accounts.zones;
    Zone *zone = &zones->list[record->target];
    const Present *present = roster_present(&books->roster);
    turns_post(&books->accounts.turns, present->now);
    if (record->kind == LOG_ZONE_TO)
        zones_end(zones, zone, present);
    else
        zones_begin(zones, zone, present, books->roster.thread->stack.top->began.cycles);
}

G_GNUC_NO_INLINE static void take_change(Books *books, const Record *record) {
    Scene scene = scene_at(books, record->pc);
    scene.tick -= tally_ticks(record->end - record->start);
    changes_take(&books->accounts.changes, record, scene);
}

static void take_other(Books *books, const Record *record) {
    Roster *roster = &books->roster;
    Accounts *accounts = &books->accounts;
    uint64_t now = now_of(books).ticks;
    switch (record->kind) {
    case LOG_WAIT:
        if (roster->waiting)
            roster_wait(roster, false);
        books->rest_tick = now;
        books->wait_tick = UINT64_MAX;
        return;
    case LOG_REPEAT:
        take_repeat(books, record->data);
        return;
    case LOG_MASK:
        interrupts_mask(&accounts->interrupts, scene_at(books, record->pc));
        break;
    case LOG_UNMASK:
        interrupts_unmask(&accounts->interrupts, now, books->wait_tick);
        break;
    case LOG_RAISE:
    case LOG_REFIRE:
    case LOG_POLL:
    case LOG_ACKNOWLEDGE:
        interrupts_take(&accounts->interrupts, record, scene_at(books, record->pc));
        break;
    case LOG_SPRITE:
        sprites_take_block(&accounts->sprites, record, &roster->thread->stack, now_of(books));
        if (books->stints.next && record->value != SPRITE_SKIPPED)
            stints_add(&books->stints, stint_key(record->target, false, STINT_SPRITE),
                       (Time){sprite_pixels(record->data), sprite_ticks(record->data)});
        return;
    case LOG_SLEEP:
        take_sleep(books, record);
        changes_sleep(&accounts->changes, now - tally_ticks(record->end - record->start),
                      record->value);
        break;
    case LOG_FRAME:
        if (!books->frame_has_ended)
            end_frame(books);
        books->frame_has_ended = books->frame_is_due = false;
        break;
    case LOG_SWAP:
    case LOG_PICTURE:
        if (record->kind == LOG_PICTURE || !books->references.spec->frame_end.count)
            end_picture(books);
        break;
    case LOG_CODE:
        code_claim(books->references.code, (uint32_t)record->data,
                   roster->thread->stack.top->node->function->id);
        return;
    case LOG_WAKE:
        roster_wake(roster, record->data, record->pc);
        set_alarm(books);
        break;
    case LOG_IDENTITY:
        identities_note(books->identities, (uint32_t)record->data);
        return;
    case LOG_ZONE_FROM:
    case LOG_ZONE_TO:
        take_zone(books, record);
        return;
    case LOG_CHANGE:
        take_change(books, record);
        return;
    case LOG_START:
        start_measuring(books, record->value);
        break;
    case LOG_POST:
    case LOG_DISPATCH:
    case LOG_RELEASE:
    case LOG_DROP:
    case LOG_FLUSH:
        take_queue_record(books, record);
        break;
    default:
        break;
    }
    watchers_take(roster->watchers, record, roster_present(roster));
}

static void take_record(Books *books, const Record *record) {
    if (G_UNLIKELY(record->marks & (FLOW_WAITS | FLOW_FRAME)))
        look_ahead(books, record);
    if (record->kind == LOG_INTERRUPT) {
        take_interrupt(books, record);
    } else if (record->kind < LOG_INTERRUPT ||
               record->marks & (FLOW_MOVES | FLOW_YIELDS | FLOW_BASE)) {
        take_transfer(books, record);
    } else {
        if (G_UNLIKELY(record->kind == LOG_FIRMWARE))
            take_firmware(books, record);
        pass_to(books, record->end);
        take_other(books, record);
    }
}

G_GNUC_NO_INLINE FLAT void books_take(Books *books, const Record *record, const Record *end) {
    Roster *roster = &books->roster;
    Accounts *accounts = &books->accounts;
    for (; record < end; record++) {
        if (record->kind < LOG_RTI && accounts->turns.use == USE_WORK && roster->times == 1 &&
            (record = callstack_take_plain(&roster->thread->stack, &accounts->tree, record, end,
                                           &books->last, &roster->present.now, &books->stints)) ==
                end)
            break;
        take_record(books, record);
    }
}

void books_close(Books *books, bool exited) {
    Accounts *accounts = &books->accounts;
    uint64_t now = now_of(books).ticks;
    queues_follow(&accounts->queues, probes_queues(books->references.probes));
    watchers_close(books->roster.watchers, roster_present(&books->roster));
    roster_close(&books->roster, exited);
    end_firmware(books);
    if (!exited)
        interrupts_unmask(&accounts->interrupts, now, UINT64_MAX);
    stints_flush(&books->stints);
    pictures_close(&accounts->pictures, &accounts->frames, now_of(books), accounts->turns.spare);
    frames_finish(&accounts->frames, now);
    history_settle(&books->history);
    calltree_settle(&accounts->tree);
    turns_close(&accounts->turns, accounts->frames.count);
}
