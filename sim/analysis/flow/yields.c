/* A switch begins with the interrupt that it happens in; else with the outermost scheduler routine;
 * else with the call that is later resumed, widened over its wrappers or narrowed to its tail
 * call; else with the last jump. */
#include "sim/analysis/flow/yields.h"

/* A jump further back than this did not lead to the switcher. */
enum { JUMP_CYCLES = 1000, JUMP_RECORDS = TAPE_LAG / 4, JSR_BYTES = 3, JMP_BYTES = 3 };

/* A stub that puts the registers aside on its way to the switcher takes no longer. */
enum { STUB_CYCLES = 20 };

static bool is_spent(const FlowThread *thread, const Link *link) {
    return link->flags & LINK_SPENT || link->record < thread->yielded;
}

/* A switch leaves out the job or the idle routine that it is made from. A switcher that has only
 * jumped into an idle loop has jumped out of it again. */
static bool ends_search(const Link *link, bool only_jumps_above) {
    return link->kind == LINK_ROOT || link->role == ROLE_JOB ||
           (link->role == ROLE_IDLE && !(link->kind == LINK_TAIL && only_jumps_above));
}

/* The call that this one was made from, if that can be a wrapper of it. */
static Link *find_wrapper(Link *link) {
    Link *caller = link_owner(link - 1);
    for (const Link *between = caller; between < link; between++)
        if (between->role)
            return NULL;
    return caller->kind == LINK_CALL ? caller : NULL;
}

static void observe_callers(Yielder *yielder, const FlowThread *thread, Link *link) {
    for (CallerLevel *level = yielder->levels; level < yielder->levels + WRAPPER_LEVELS; level++) {
        if (!link || is_spent(thread, link)) {
            level->outlasts = true;
            return;
        }
        if (!level->seen)
            *level = (CallerLevel){thread->serial, link->site, .seen = true,
                                   .outlasts = level->outlasts};
        level->many_threads |= level->thread != thread->serial;
        level->many_sites |= level->site != link->site;
        if (level->many_sites)
            return;
        link = find_wrapper(link);
    }
}

/* A caller is a wrapper if several threads yield there and nowhere else, once in each call of it.
 * The outermost must be called from several places, or else it is code that the threads share. */
static unsigned count_wrappers(const Yielder *yielder) {
    const CallerLevel *level = yielder->levels, *last = level + WRAPPER_LEVELS - 1;
    while (level < last && level->many_threads && !level->many_sites && level[1].seen &&
           !level[1].outlasts)
        level++;
    return level->many_sites ? (unsigned)(level - yielder->levels) : 0;
}

static Yielder *yielder_of(Yields *yields, const Link *link) {
    if (G_UNLIKELY(!yields->yielder || yields->yielder_entry != link->entry))
        yields->yielder = hindsight_yielder(yields->hindsight, yields->yielder_entry = link->entry);
    return yields->yielder;
}

static Link *widen(Yields *yields, const FlowThread *thread, Link *link) {
    Yielder *yielder = yielder_of(yields, link);
    if (G_LIKELY(yielder->levels->many_sites && !yielder->wrappers))
        return link;
    observe_callers(yielder, thread, link);
    unsigned wrappers = count_wrappers(yielder);
    if (wrappers != yielder->wrappers && hindsight_spoil(yields->hindsight, SPOILT_BOOKS))
        yielder->wrappers = wrappers;
    for (; wrappers && find_wrapper(link); wrappers--)
        link = find_wrapper(link);
    return link;
}

/* A routine that works, and then jumps to another with the stack as it found it, has made a tail
 * call. That is the yield, unless several threads share the routine as they would a wrapper. */
G_GNUC_NO_INLINE static Link *narrow(Yields *yields, const FlowThread *thread, Link *call) {
    const Record *jump = tape_at(yields->tape, call[1].record);
    uint64_t saved = chain_last_save(&thread->chain)->record;
    if (!jump || jump->s != (uint8_t)(call->s - 2) ||
        (saved > call->record && saved < call[1].record) ||
        tally_cycles(jump->start - call->tag) <= STUB_CYCLES)
        return call;
    Yielder *yielder = yielder_of(yields, call);
    yielder->worker = yielder->worker ?: thread->serial;
    if (yielder->worker != thread->serial && !yielder->is_shared)
        yielder->is_shared = hindsight_spoil(yields->hindsight, SPOILT_BOOKS);
    return yielder->is_shared ? call : call + 1;
}

typedef struct {
    Link *inner;  /* the innermost link that can be resumed */
    Link *start;  /* NULL if no link begins the switch */
    bool by_call; /* `start` is `inner`, and nothing has named it */
} Candidates;

static Candidates find_candidates(const Yields *yields, const FlowThread *thread) {
    Candidates found = {0};
    bool only_jumps = true;
    for (Link *link = thread->chain.top; !ends_search(link, only_jumps); link--) {
        bool returns = link->kind == LINK_INTERRUPT || link->flags & LINK_LAST ||
                       (link->kind == LINK_CALL &&
                        !hindsight_knows(yields->hindsight, FACT_SKIPPED, link->entry));
        if (returns && !found.inner)
            found.inner = link;
        only_jumps &= link->kind != LINK_CALL;
        if ((link->kind == LINK_INTERRUPT || link->role == ROLE_SCHEDULER) &&
            !is_spent(thread, link))
            found.start = link;
        if (link->kind == LINK_INTERRUPT)
            break;
    }
    found.by_call = !found.start && found.inner && !is_spent(thread, found.inner) &&
                    !hindsight_knows(yields->hindsight, FACT_JUMPS_AWAY, found.inner->entry);
    found.start = found.by_call ? found.inner : found.start;
    return found;
}

static bool is_recent(const Yields *yields, const FlowThread *thread, uint64_t number,
                      const Record *leaving) {
    return number > thread->resumed && tape_number(yields->tape, leaving) - number < JUMP_RECORDS &&
           tally_cycles(leaving->end - tape_at(yields->tape, number)->end) < JUMP_CYCLES;
}

/* A jump straight after the TXS that resumed the thread was the way out of that switch. */
static bool is_way_out(const Yields *yields, const FlowThread *thread, uint64_t jump) {
    const Record *resumer = tape_at(yields->tape, thread->resumed);
    return resumer && resumer->kind == LOG_TXS &&
           tally_cycles(tape_at(yields->tape, jump)->start - resumer->end) <= STUB_CYCLES;
}

/* With no call to begin at: the jump into the switcher, or else its first TXS. */
G_GNUC_NO_INLINE static void mark_by_jump(Yields *yields, FlowThread *thread, Record *leaving) {
    Link *link = thread->chain.top;
    uint64_t first = tape_number(yields->tape, leaving);
    for (; link_owner(link)->kind == LINK_STACK && !(link_owner(link)->flags & LINK_LIVED) &&
           is_recent(yields, thread, link_owner(link)->record, leaving);
         link = link_owner(link) - 1)
        first = link_owner(link)->record;
    /* A jump after the TSX is the switcher's own. */
    const Save *save = chain_last_save(&thread->chain);
    uint64_t jump = is_recent(yields, thread, save->record, leaving) && save->record < first
                        ? save->jump
                        : link_last_jump(link);
    if (is_recent(yields, thread, jump, leaving) && !is_way_out(yields, thread, jump)) {
        link = chain_before(&thread->chain, jump + 1);
        first = jump;
        thread->start_link = link->record == jump ? (uint16_t)(link - thread->chain.links) : 0;
    }
    tape_at(yields->tape, first)->marks |= FLOW_YIELDS;
}

G_GNUC_NO_INLINE static void mark_early(Yields *yields, const Link *start) {
    Record *record = tape_at(yields->tape, start->record);
    if (record)
        record->marks |= FLOW_YIELDS;
    else if (!hindsight_yields_early(yields->hindsight, link_born(start)))
        hindsight_spoil(yields->hindsight, SPOILT_BOOKS);
    hindsight_learn_early_yield(yields->hindsight, link_born(start));
}

void yields_mark(Yields *yields, FlowThread *thread, Record *leaving) {
    Chain *chain = &thread->chain;
    uint64_t now = tape_number(yields->tape, leaving);
    Candidates found = find_candidates(yields, thread);
    Link *inner = found.inner, *start = found.start;
    if (!start && inner && thread->by_save && inner == chain->links + thread->start_link &&
        inner->kind == LINK_CALL && !inner->role)
        hindsight_learn(yields->hindsight, FACT_JUMPS_AWAY, inner->entry, SPOILT_BOOKS);
    thread->after_jump = 0;
    if (start && found.by_call && start->kind == LINK_CALL) {
        const Save *save = chain_last_save(chain);
        if (save->jump > start->record && is_recent(yields, thread, save->jump, leaving))
            thread->after_jump = tape_at(yields->tape, save->jump)->pc + JMP_BYTES;
        start = widen(yields, thread, start);
    }
    thread->left_by = inner ? inner->entry : leaving->pc;
    thread->yield_link = inner ? (uint16_t)(inner - chain->links) : 0;
    thread->start_link = start ? (uint16_t)(start - chain->links) : 0;

    if (start && found.by_call && start == inner && start->kind == LINK_CALL &&
        start < chain->top && G_UNLIKELY(start[1].kind == LINK_TAIL))
        start = narrow(yields, thread, start);
    if (!start)
        mark_by_jump(yields, thread, leaving);
    else if (G_LIKELY(now - start->record < TAPE_LAG / 2))
        tape_at(yields->tape, start->record)->marks |= FLOW_YIELDS;
    else
        mark_early(yields, start);

    /* What an interrupt has cut short may yet go on to a switch of its own. */
    if (start && start->kind == LINK_INTERRUPT)
        for (; start <= chain->top; start++)
            start->flags |= LINK_SPENT;
    else
        thread->yielded = now;
}

void yields_resumed(Yields *yields, FlowThread *thread, const Link *inner, const Link *returning,
                    uint16_t target) {
    const Link *expected = thread->chain.links + thread->yield_link;
    thread->by_save = !returning;
    if (G_UNLIKELY(!returning) && target == thread->after_jump)
        hindsight_learn(yields->hindsight, FACT_JUMPS_AWAY, expected->entry, SPOILT_BOOKS);
    if (G_LIKELY(expected <= (returning ? returning : inner)) || expected->kind != LINK_CALL ||
        (returning && returning->entry == expected->entry))
        return;
    /* Beyond a jump to an unknown place, the links may be another thread's. */
    for (const Link *link = inner + 1; link < expected; link++)
        if (link_was_left(link))
            return;
    hindsight_learn(yields->hindsight, FACT_SKIPPED, expected->entry, SPOILT_BOOKS);
}

bool yields_is_wrapped(Yields *yields, FlowThread *thread, uint16_t target) {
    Candidates found = find_candidates(yields, thread);
    const Link *inner = found.inner;
    return inner && inner->kind == LINK_CALL && target == (uint16_t)(inner->site + JSR_BYTES) &&
           (found.by_call ? yielder_of(yields, inner)->wrappers
                          : found.start && found.start < inner);
}

void yields_foresee(const Yields *yields, const FlowThread *thread, uint64_t until) {
    for (const Link *link = thread->chain.links + 1;
         link <= thread->chain.top && link->record < until; link++) {
        Record *record = tape_at(yields->tape, link->record);
        if (record && hindsight_yields_early(yields->hindsight, record->end))
            record->marks |= FLOW_YIELDS;
    }
}
