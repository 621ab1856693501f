/* Follows tags from one thread to another, and starts the threads that no tag leads to. */
#include "sim/analysis/flow/transfers.h"

/* Transfers.resumers */
enum { RESUMES_ON_ITS_STACK = 1, RESUMES_AFTER_TXS = 2 };

/* A switcher may add a return address or an interrupt's frame to the S that it saves. A first frame
 * is smaller than FIRST_FRAME_BYTES. */
enum { SAVE_SLACK = 3, FIRST_FRAME_BYTES = 0x40 };

/* A signal's frame is no larger. A switcher that copies a whole stack out takes no longer. */
enum { SIGNAL_BYTES = 8, SWITCHER_CYCLES = 5000 };

static Chain *running_chain(const Transfers *transfers) {
    return &transfers->threads.running->chain;
}

static void finish(Record *record, Move move) {
    if (move.flags || record->kind == LOG_RETURN || record->kind >= LOG_RTI)
        move_write(record, move);
}

/* The stack mark that the CPU is in, if no return or indirect jump has left it yet. */
static Link *open_mark(const Chain *chain) {
    Link *link = link_owner(chain->top);
    return link->kind == LINK_STACK && !(link->flags & (LINK_EXITED | LINK_LIVED)) ? link : NULL;
}

static bool is_own(const Chain *chain, const Link *mark) {
    const Save *save = mark->born ? chain_find_save(chain, mark->born) : NULL;
    return save && (uint8_t)(mark->s - 1 - save->s) <= SAVE_SLACK;
}

/* The thread to whose saved S the mark's TXS has gone, or NULL. */
static FlowThread *find_saver(Transfers *transfers, const Link *mark) {
    FlowThread *thread = mark->born ? threads_find(&transfers->threads, mark->born) : NULL;
    return thread && is_own(&thread->chain, mark) ? thread : NULL;
}

static void settle(Transfers *transfers, const Record *record, Move *move) {
    Chain *chain = running_chain(transfers);
    if (chain->top->flags & LINK_UNSETTLED)
        calls_settle(&transfers->calls, chain, record, transfers->threads.births == 1, move);
}

/* An interrupt that switches, between a switcher's TXS and its return, suspends the thread whose
 * stack that is. So the TXS must be taken to have resumed it. */
G_GNUC_NO_INLINE static void check_resumed(Transfers *transfers, Link *beneath) {
    const Link *mark = link_owner(beneath);
    if (mark->kind == LINK_STACK && !(mark->flags & (LINK_EXITED | LINK_LIVED)) &&
        find_saver(transfers, mark))
        hindsight_learn(transfers->calls.hindsight, FACT_RESUMES, mark->site, SPOILT_WHOLLY);
}

static void suspend(Transfers *transfers, Record *record) {
    FlowThread *thread = transfers->threads.running;
    yields_mark(&transfers->yields, thread, record);
    Link *start = thread->chain.links + thread->start_link;
    if (start->kind == LINK_INTERRUPT && G_UNLIKELY(start[-1].kind <= LINK_STACK))
        check_resumed(transfers, start - 1);
    uint8_t s = record->s;
    for (const Link *link = thread->chain.top; link > start; link--)
        s = link->kind == LINK_STACK ? link->old_s : s;
    threads_suspend(&transfers->threads, s, tape_number(transfers->calls.tape, record));
    transfers->starting = transfers->renamed = false;
    transfers->misses = transfers->miss_pc = 0;
}

/* Hands the CPU to a suspended thread, whose links stay as they are. */
static Move take_up(Transfers *transfers, FlowThread *thread, Record *record) {
    const Link *mark = open_mark(running_chain(transfers));
    transfers->resumers[record->pc] |=
        mark && !is_own(running_chain(transfers), mark) ? RESUMES_AFTER_TXS : RESUMES_ON_ITS_STACK;
    suspend(transfers, record);
    threads_resume(&transfers->threads, thread, tape_number(transfers->calls.tape, record));
    return (Move){.flags = MOVE_SWITCH, .other = thread->number};
}

/* `returning` is the thread's link that the record returns from; else `save` is the way back. */
static void resume(Transfers *transfers, FlowThread *thread, Link *returning, const Save *save,
                   Record *record) {
    Move move = take_up(transfers, thread, record);
    Chain *chain = &thread->chain;
    Link *inner = returning ? returning - 1 : chain_before(chain, save->record);
    const Link *start = chain->links + thread->start_link;
    yields_resumed(&transfers->yields, thread, inner, returning, record->target);
    if (!returning && start->kind == LINK_TAIL && record->kind != LOG_TXS)
        inner = MIN(inner, (Link *)start - 1); /* the switcher was jumped into, and is left so */
    calls_leave(&transfers->calls, chain, inner, record, &move);
    if (!returning && record->kind != LOG_TXS) {
        /* Here even a routine that holds its address has returned. */
        Link *link = link_owner(chain->top);
        if (link_has_address(link) && link->s == record->s)
            calls_pop_to(chain, link - 1, &move);
        calls_drop_passed(&transfers->calls, chain, record->s, &move);
    }
    move_write(record, move);
}

G_GNUC_NO_INLINE static void start_thread(Transfers *transfers, Record *record, uint16_t entry) {
    FlowThreads *threads = &transfers->threads;
    Calls *calls = &transfers->calls;
    if (record->kind == LOG_RETURN &&
        yields_is_wrapped(&transfers->yields, threads->running, entry)) {
        transfers->starting = true;
        finish(record, (Move){0});
        return;
    }
    const Link *mark = open_mark(running_chain(transfers));
    bool *background = mark ? &transfers->background[(uint8_t)(mark->s - 1)] : NULL;
    uint64_t number = tape_number(calls->tape, record);
    transfers->has_stackless |= !mark && !calls->hindsight->by_variable;
    if (!mark && record->kind == LOG_CALL) /* its return address leads back to the caller */
        chain_save(running_chain(transfers), (Save){record->end, number, 0, record->s});
    suspend(transfers, record);
    functions_declare(calls->functions, entry);
    uint32_t function = functions_at(calls->functions, entry)->id;
    threads_start(threads, function, entry, record->s, number);
    Move move = {.function = function & 0x3FFFFF, .flags = MOVE_SWITCH | MOVE_BIRTH};
    if (background && *background) {
        move.flags |= MOVE_BACKGROUND;
        *background = false;
    }
    calls_take_role(calls, running_chain(transfers), record, &move);
    move_write(record, move);
}

/* Whether a return to `link` may be believed. A routine can read the return address of one further
 * out and jump there, with its own still in place. */
static bool is_credible(const Chain *chain, const Link *link, uint8_t s) {
    const Link *inner = link_owner(chain->top);
    if (link == inner || link->s == s)
        return true;
    for (const Link *above = link + 1; above <= inner; above++)
        if (above->kind == LINK_STACK || above->flags & LINK_EXITED)
            return true;
    return link_is_passed(inner, s);
}

/* Returns whether the record's tag has said where it leads. */
static bool follow_tag(Transfers *transfers, Record *record) {
    Chain *chain = running_chain(transfers);
    Link *link = chain_find(chain, record->data);
    if (link) {
        if (!is_credible(chain, link, record->s))
            return false;
        Move move = {0};
        calls_leave(&transfers->calls, chain, link - 1, record, &move);
        move_write(record, move);
        return true;
    }
    FlowThread *thread = threads_find(&transfers->threads, record->data);
    if (thread) {
        link = chain_find(&thread->chain, record->data);
        resume(transfers, thread, link, link ? NULL : chain_find_save(&thread->chain, record->data),
               record);
    } else {
        scraps_consult(transfers->calls.scraps, record->data, record->pc, open_mark(chain));
    }
    return thread;
}

/* Whether the record takes its target from a stack that was filled before S was pointed at it. */
static bool pulls_first_frame(const Link *mark, const Record *record) {
    uint8_t pulled = (uint8_t)(record->s - (mark->s - 1));
    return pulled >= 2 && pulled < FIRST_FRAME_BYTES && !record->data;
}

static bool is_start(const Transfers *transfers, const Record *record, const Link *mark) {
    const Chain *chain = running_chain(transfers);
    Link *beneath = chain->top->flags & LINK_UNSETTLED ? chain->top - 1 : chain->top;
    uint16_t context = mark ? mark->site : link_owner(beneath)->site;
    if (transfers->calls.hindsight->by_variable && !transfers->renamed &&
        transfers->threads.running->serial > 1)
        return false;
    if (hindsight_starts(transfers->calls.hindsight, record->pc, context) ||
        hindsight_starts(transfers->calls.hindsight, record->pc, record->pc))
        return true;
    if (record->kind == LOG_CALL || (record->kind == LOG_JUMP && !transfers->resumers[record->pc]))
        return false;
    if (!mark)
        return transfers->starting || transfers->resumers[record->pc] & RESUMES_ON_ITS_STACK;
    return transfers->starting || transfers->resumers[record->pc] & RESUMES_AFTER_TXS ||
           pulls_first_frame(mark, record);
}

/* The open stack mark, unless its TXS has only gone back to this thread's own stack. */
static Link *foreign_mark(const Chain *chain) {
    Link *mark = open_mark(chain);
    return mark && !is_own(chain, mark) ? mark : NULL;
}

/* Whether the thread has returned to an address that its maker left above its first frame. */
static bool leaves_entry(const Transfers *transfers, const Record *record) {
    const FlowThread *thread = transfers->threads.running;
    return record->kind == LOG_RETURN && thread->serial > 1 &&
           link_owner(thread->chain.top)->kind == LINK_ROOT &&
           record->s == (uint8_t)(thread->chain.links->s + 1);
}

/* A routine that saves S, points it elsewhere and returns to where no call was made may be starting
 * a thread. That is proved only when the old one is resumed, or by --current-thread. */
static void suspect_start(Transfers *transfers, Link *mark, const Record *record) {
    if (!(mark->flags & LINK_SAVED) || mark->born || record->data ||
        tally_cycles(record->end - mark->save.tag) > SWITCHER_CYCLES)
        return;
    if (transfers->renamed)
        hindsight_learn_start(transfers->calls.hindsight, record->pc, mark->site);
    /* A TSX from deeper in the stack was that of a call or an interrupt that is over. */
    if ((uint8_t)(mark->save.s - mark->old_s) <= SAVE_SLACK)
        mark->flags |= LINK_MAY_START;
}

static void note_jump(Transfers *transfers, Link *link, const Record *record) {
    bool direct = record->kind == LOG_JUMP;
    /* A switcher may go through a table of jumps on its way from the TXS to its return. */
    bool passes = direct || (record->kind == LOG_INDIRECT && link->kind == LINK_STACK);
    bool is_open = !(link->flags & (LINK_EXITED | LINK_LIVED));
    if (is_open && !passes) {
        link->exit = record->pc;
        link->flags |= LINK_EXITED;
        if (link->kind == LINK_STACK) /* then the record is a return */
            suspect_start(transfers, link, record);
    } else if (is_open && link->kind == LINK_STACK && link->jump_count < MARK_JUMPS) {
        link->jumps[link->jump_count++] = record->pc;
    }
    if (link->kind == LINK_STACK && (!is_open || !passes || link->jump_count == MARK_JUMPS))
        for (Link *tail = link; tail <= running_chain(transfers)->top; tail++)
            tail->flags &= (uint8_t)~LINK_SLOW;
    if (!direct && transfers->renamed && !transfers->miss_pc) {
        transfers->miss_pc = record->pc;
        transfers->miss_context = link->kind == LINK_ROOT ? record->pc : link->site;
    }
    transfers->has_address_list |= record->kind == LOG_RETURN && link->kind == LINK_ROOT &&
                                   running_chain(transfers)->top->flags & LINK_LAST &&
                                   record->s == (uint8_t)(link->s + 3);
    if (!direct && threads_is_naming(&transfers->threads, record, link)) {
        functions_declare(transfers->calls.functions, record->target);
        threads_name(&transfers->threads, record, link,
                     functions_at(transfers->calls.functions, record->target)->id);
    }
}

G_GNUC_NO_INLINE void transfers_suspect(Transfers *transfers, const Record *record,
                                        uint16_t target) {
    uint16_t sites[2] = {0};
    Link *link = link_owner(running_chain(transfers)->top);
    for (size_t i = 0; i < G_N_ELEMENTS(sites) && link->kind == LINK_CALL; i++) {
        sites[i] = link->site;
        link = link_owner(link - 1);
    }
    if (!transfers->resumers[record->pc])
        suspects_notice(transfers->suspects, record, target, sites);
}

/* The record stays in the thread, and no tag says where. */
static void stay(Transfers *transfers, Record *record) {
    Calls *calls = &transfers->calls;
    Chain *chain = running_chain(transfers);
    Move move = {0};
    bool returns = record->kind == LOG_RETURN || record->kind == LOG_RTI;
    settle(transfers, record, &move);
    bool returned = link_may_be_passed(chain->top, record->s) &&
                    calls_drop_passed(calls, chain, record->s, &move) && returns;
    if (!returned && record->kind != LOG_JUMP && record->kind != LOG_RTI && !record->data)
        transfers_suspect(transfers, record, record->target);
    if (calls->job_next) {
        calls_jump(calls, chain, record, &move);
    } else if (!returned && leaves_entry(transfers, record)) {
        calls_leave_entry(calls, chain, record, &move);
    } else if (!returned) {
        note_jump(transfers, link_owner(chain->top), record);
        calls_jump(calls, chain, record, &move);
        if (!(move.flags & MOVE_ENTER))
            chain->top->last_jump = tape_number(calls->tape, record);
    }
    finish(record, move);
}

/* A thread that has a call to return from is not back until that has left the stack. */
static bool is_way_back(const FlowThread *thread, const Link *mark, const Record *record) {
    const Link *start = thread->chain.links + thread->start_link;
    if (record->kind == LOG_JUMP)
        return false;
    return record->kind != LOG_INDIRECT || !link_has_address(link_owner((Link *)start)) ||
           (!start->role && start->kind == LINK_TAIL) || record->target == thread->after_jump ||
           (int8_t)(record->s - mark->s) > 0;
}

/* A kernel delivers a signal by pushing a frame for the handler onto a suspended thread's stack.
 * Returns whether the record has resumed a thread so. The handler then runs in it as a job. */
static bool deliver_signal(Transfers *transfers, const Link *mark, Record *record) {
    FlowThread *thread = threads_find(&transfers->threads, mark->born);
    const Save *save = thread ? chain_find_save(&thread->chain, mark->born) : NULL;
    if (!save || !thread->yield_link || (uint8_t)(save->s - (mark->s - 1)) > SIGNAL_BYTES ||
        !pulls_first_frame(mark, record))
        return false;
    Move move = take_up(transfers, thread, record);
    transfers->calls.job_next = true;
    calls_jump(&transfers->calls, &thread->chain, record, &move);
    move_write(record, move);
    return true;
}

G_GNUC_NO_INLINE static void leave_untagged(Transfers *transfers, Record *record) {
    Chain *chain = running_chain(transfers);
    const Link *mark = foreign_mark(chain);
    if (mark && mark->born) {
        FlowThread *thread = find_saver(transfers, mark);
        if (thread) {
            if (is_way_back(thread, mark, record))
                resume(transfers, thread, NULL, chain_find_save(&thread->chain, mark->born),
                       record);
            else
                stay(transfers, record);
            return;
        }
        if (deliver_signal(transfers, mark, record))
            return;
        if (record->kind != LOG_JUMP)
            scraps_consult(transfers->calls.scraps, mark->born, record->pc, mark);
    }
    if (!transfers->calls.job_next && is_start(transfers, record, mark))
        start_thread(transfers, record, record->target);
    else
        stay(transfers, record);
}

G_GNUC_NO_INLINE FLAT void transfers_leave(Transfers *transfers, Record *record) {
    if (G_UNLIKELY(transfers->calls.job_next) && record->data)
        scraps_forget(transfers->calls.scraps, record->data);
    if (!record->data || transfers->calls.job_next || !follow_tag(transfers, record))
        leave_untagged(transfers, record);
}

G_GNUC_NO_INLINE FLAT void transfers_call(Transfers *transfers, Record *record) {
    Chain *chain = running_chain(transfers);
    if (G_UNLIKELY(hindsight_knows(transfers->calls.hindsight, FACT_STARTS, record->pc)) &&
        !transfers->calls.job_next && is_start(transfers, record, foreign_mark(chain))) {
        start_thread(transfers, record, record->target);
        return;
    }
    Move move = {0};
    settle(transfers, record, &move);
    calls_call(&transfers->calls, chain, record, &move);
    move_write(record, move);
}

FLAT void transfers_interrupt(Transfers *transfers, Record *record) {
    Chain *chain = running_chain(transfers);
    Move move = {.other = (uint16_t)record->data};
    /* A switcher may be about to show what its TXS meant, unless it has no call to return from. */
    if (G_UNLIKELY(chain->top->flags & LINK_UNSETTLED) &&
        link_owner(chain->top - 1)->kind != LINK_CALL)
        settle(transfers, record, &move);
    calls_interrupt(&transfers->calls, chain, record, &move);
    move_write(record, move);
}

void transfers_save(Transfers *transfers, const Record *record) {
    Chain *chain = running_chain(transfers);
    const Link *mark = open_mark(chain);
    transfers->saved = true;
    if (G_UNLIKELY(mark)) {
        /* A thread with no call to return from has been running here since the TXS. */
        const FlowThread *thread = find_saver(transfers, mark);
        if (thread && !thread->yield_link)
            hindsight_learn(transfers->calls.hindsight, FACT_RESUMES, mark->site, SPOILT_WHOLLY);
        if (mark->flags & LINK_UNSETTLED)
            return; /* this is another thread's first frame being built */
    }
    chain_save(chain, (Save){record->end, tape_number(transfers->calls.tape, record),
                             link_last_jump(chain->top), record->s});
}

G_GNUC_NO_INLINE static void switch_at_once(Transfers *transfers, Record *record) {
    const Link *mark = running_chain(transfers)->top;
    FlowThread *thread = find_saver(transfers, mark);
    if (thread)
        resume(transfers, thread, NULL, chain_find_save(&thread->chain, mark->born), record);
    else if (!mark->born && hindsight_starts(transfers->calls.hindsight, record->pc, record->pc))
        start_thread(transfers, record, record->pc + 1);
}

void transfers_set_stack(Transfers *transfers, Record *record) {
    calls_set_stack(&transfers->calls, running_chain(transfers), record, transfers->saved);
    transfers->saved = false;
    if (G_UNLIKELY(
            hindsight_knows(transfers->calls.hindsight, FACT_RESUMES | FACT_STARTS, record->pc)))
        switch_at_once(transfers, record);
}

/* A kernel whose threads keep nothing but a state has no tags to follow, so the variable decides.
 */
void transfers_rename(Transfers *transfers) {
    enum { SURE_MISSES = 2 };
    Hindsight *hindsight = transfers->calls.hindsight;
    transfers->renamed = true;
    if (!transfers->miss_pc || (transfers->threads.births > 1 && !hindsight->by_variable))
        return;
    if (++transfers->misses >= SURE_MISSES &&
        hindsight_learn_start(hindsight, transfers->miss_pc, transfers->miss_context))
        hindsight->by_variable = true;
    transfers->miss_pc = 0;
}
