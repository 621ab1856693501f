/* Tags say where a return leads. Without one, the stack pointer says which calls are over. */
#include "sim/analysis/flow/calls.h"

static bool holds_address(const Calls *calls, const Link *link) {
    return hindsight_knows(calls->hindsight, FACT_HOLDS, link->entry);
}

/* Whether these links could be a thread that is only suspended. A job that sleeps is none. */
static bool may_live(const Chain *chain, const Link *first) {
    bool lives = false;
    for (const Link *link = first; link <= chain->top; link++) {
        if (link->role == ROLE_JOB)
            return false;
        lives |= link->kind == LINK_STACK ? chain_last_save(chain)->record > link->record
                                          : link > first && link->kind >= LINK_CALL;
    }
    return lives;
}

void calls_leave(Calls *calls, Chain *chain, Link *keep, const Record *record, Move *move) {
    if (G_UNLIKELY(may_live(chain, keep + 1))) {
        scraps_keep(calls->scraps, chain, keep + 1, SCRAP_LEFT, record->pc);
        for (Save *save = chain->saves; save < chain->saves + CHAIN_SAVES; save++)
            if (save->record > keep[1].record)
                *save = (Save){0};
    }
    calls_pop_to(chain, keep, move);
}

static void drop_to(Calls *calls, Chain *chain, Link *keep, Move *move) {
    bool has_job = false;
    for (const Link *link = keep + 1; link <= chain->top; link++)
        has_job |= link->role == ROLE_JOB;
    if (keep < chain->top && !has_job)
        scraps_keep(calls->scraps, chain, keep + 1, SCRAP_PASSED, 0);
    calls_pop_to(chain, keep, move);
}

bool calls_drop_passed(Calls *calls, Chain *chain, uint8_t s, Move *move) {
    Link *keep = chain->top;
    bool returned = false;
    for (Link *link; link_has_address(link = link_owner(keep)) && link_is_passed(link, s) &&
                     (link->kind == LINK_PUSHED || !holds_address(calls, link));) {
        returned = link->s == s;
        keep = link - 1;
    }
    if (keep < chain->top)
        drop_to(calls, chain, keep, move);
    return returned;
}

/* The link that is left when every call ends, as far as none of them holds its address. */
static Link *find_bottom(const Calls *calls, const Chain *chain) {
    Link *keep = chain->top;
    for (Link *link; (link = link_owner(keep))->kind != LINK_ROOT &&
                     (link->kind == LINK_STACK || !holds_address(calls, link));)
        keep = link - 1;
    return keep;
}

static bool is_above(uint8_t s, uint8_t low, uint8_t base) {
    return (uint8_t)(s - low) <= (uint8_t)(base - low) && (uint8_t)(base - low) < 0xE0;
}

/* Whether the mark's TXS leads back to where this TSX was, or further out on that stack. */
static bool leads_back(const Chain *chain, const Link *mark, const Save *save) {
    return is_above((uint8_t)(mark->s - 1), save->s, link_base(chain_before(chain, save->record)));
}

G_GNUC_NO_INLINE void calls_settle(Calls *calls, Chain *chain, const Record *record, bool alone,
                                   Move *move) {
    const Save *save = chain->top->born ? chain_find_save(chain, chain->top->born) : NULL;
    Link mark = *chain->top--;
    uint8_t s = (uint8_t)(mark.s - 1);
    if (save && leads_back(chain, &mark, save)) {
        Link *keep = chain_before(chain, save->record);
        while (keep < chain->top && keep[1].kind != LINK_STACK)
            keep++;
        calls_leave(calls, chain, keep, record, move);
        return;
    }
    /* A mark in which S was never read can never be come back to. */
    for (const Link *old; (old = link_owner(chain->top))->kind == LINK_STACK &&
                          (chain_last_save(chain)->record < old->record ||
                           (old->site == mark.site && old->s == mark.s));) {
        mark.old_s = old->old_s;
        mark.save = old->save;
        mark.flags |= old->flags & LINK_SAVED;
        calls_pop_to(chain, (Link *)old - 1, move);
    }
    if (!mark.born && s != mark.old_s && is_above(s, mark.old_s, link_base(chain->top))) {
        calls_drop_passed(calls, chain, s, move);
    } else if (alone && !(mark.flags & LINK_SAVED)) { /* there is no way back to the old stack */
        drop_to(calls, chain, find_bottom(calls, chain), move);
        if (link_owner(chain->top)->kind == LINK_ROOT) {
            for (Link *link = chain->links; link <= chain->top; link++)
                link->s = mark.s;
            Record *txs = tape_at(calls->tape, mark.last_jump);
            if (txs)
                txs->marks |= FLOW_BASE;
        }
    }
    mark.flags &= (uint8_t)~LINK_UNSETTLED;
    mark.last_jump = 0;
    mark.function = chain->top->function;
    chain_push(chain, mark);
}

void calls_set_stack(Calls *calls, Chain *chain, const Record *record, bool saved) {
    uint64_t number = tape_number(calls->tape, record);
    Link *mark = chain->top;
    if (saved && link_owner(mark)->kind == LINK_STACK && !(mark->flags & LINK_UNSETTLED))
        link_owner(mark)->flags |= LINK_LIVED;
    if (!(mark->flags & LINK_UNSETTLED))
        mark =
            chain_push(chain, (Link){.tag = NO_TAG,
                                     .record = number,
                                     .function = mark->function,
                                     .kind = LINK_STACK,
                                     .flags = LINK_SLOW | LINK_UNSETTLED | (saved ? LINK_SAVED : 0),
                                     .old_s = (uint8_t)record->target,
                                     .save = *chain_last_save(chain)});
    mark->last_jump = number;
    mark->site = record->pc;
    mark->s = (uint8_t)(record->s + 1);
    mark->born = record->data;
}

/* Links leak when a routine that is known to hold its address does not return after all. */
static void make_room(Calls *calls, Chain *chain, Move *move) {
    if (G_UNLIKELY(chain->top - chain->links >= CHAIN_LINKS - 4)) {
        calls->overflowed = true;
        calls_pop_to(chain, chain->links, move);
    }
}

static Link *enter(Calls *calls, Chain *chain, const Record *record, Link link, Move *move) {
    const Function *function = functions_at(calls->functions, link.entry);
    bool is_job = calls->job_next && function->role != ROLE_SCHEDULER;
    link.record = tape_number(calls->tape, record);
    link.born = record->end;
    link.function = function->id;
    link.site = record->pc;
    link.role = (uint8_t)(is_job ? ROLE_JOB : function->role);
    move->flags |= MOVE_ENTER | (link.kind == LINK_TAIL ? MOVE_TAIL : 0) |
                   (calls->job_next ? MOVE_DISPATCHED : 0);
    move->function = function->id & 0x3FFFFF;
    move->role = link.role & 3U;
    calls->job_next = false;
    return chain_push(chain, link);
}

static Link *enter_tail(Calls *calls, Chain *chain, const Record *record, uint16_t entry,
                        Move *move) {
    const Link *top = chain->top;
    Link tail = {.tag = top->tag, .entry = entry, .s = top->s, .flags = top->flags & LINK_SLOW};
    return enter(calls, chain, record, tail, move);
}

void calls_call(Calls *calls, Chain *chain, const Record *record, Move *move) {
    uint8_t s = record->s + 2;
    const Link *owner = link_owner(chain->top);
    if (link_may_be_passed(owner, s)) {
        /* The same call again shows that the last one is over, even if it held its address. */
        if (owner->site == record->pc && owner->s == s && owner->kind == LINK_CALL &&
            !(owner->flags & LINK_EXITED))
            calls_pop_to(chain, (Link *)owner - 1, move);
        calls_drop_passed(calls, chain, s, move);
    }
    make_room(calls, chain, move);
    enter(calls, chain, record,
          (Link){.tag = record->end, .entry = record->target, .s = s, .kind = LINK_CALL}, move);
}

void calls_take_role(Calls *calls, Chain *chain, const Record *record, Move *move) {
    if (G_UNLIKELY(functions_get(calls->functions, chain->top->function)->role))
        enter_tail(calls, chain, record, chain->top->entry, move);
}

void calls_interrupt(Calls *calls, Chain *chain, const Record *record, Move *move) {
    uint8_t s = record->s + 3;
    /* Any other routine may have just pulled its return address, and be about to use it. */
    if (G_UNLIKELY(link_owner(chain->top)->kind == LINK_INTERRUPT))
        calls_drop_passed(calls, chain, s, move);
    make_room(calls, chain, move);
    uint32_t handler = functions_at(calls->functions, record->target)->id;
    move->function = handler & 0x3FFFFF;
    chain_push(chain, (Link){.tag = record->end,
                             .record = tape_number(calls->tape, record),
                             .function = handler,
                             .site = record->pc,
                             .entry = record->target,
                             .s = s,
                             .kind = LINK_INTERRUPT});
    calls_take_role(calls, chain, record, move);
}

/* Whether the innermost job was entered by a jump, and has nothing of its own on the stack. */
static Link *find_jumped_job(Chain *chain, uint8_t s) {
    for (Link *link = chain->top; link->kind == LINK_TAIL || link->kind == LINK_PUSHED; link--)
        if (link->role == ROLE_JOB)
            return link->s == (uint8_t)(s + 2) ? link : NULL;
    return NULL;
}

void calls_rejoin(Chain *chain, const Record *record, Move *move) {
    Link *job = find_jumped_job(chain, record->s);
    if (job)
        calls_pop_to(chain, job - 1, move);
}

/* A handler entered by a jump either shares the present return address or has one of its own. */
static void jump_to_job(Calls *calls, Chain *chain, const Record *record, Move *move) {
    Link *last = find_jumped_job(chain, record->s);
    if (last && last->site == record->pc) /* it jumped back, so this dispatch ends it */
        calls_pop_to(chain, last - 1, move);
    uint8_t s = record->s + 2;
    if (link_has_address(link_owner(chain->top)) && chain->top->s == s)
        enter_tail(calls, chain, record, record->target, move);
    else
        enter(calls, chain, record,
              (Link){.tag = NO_TAG, .entry = record->target, .s = s, .kind = LINK_PUSHED}, move);
}

/* The link of the present call that `function` is already running in, or NULL. */
static Link *find_in_call(Chain *chain, uint32_t function) {
    for (Link *link = chain->top;; link--) {
        if (link->function == function)
            return link;
        if (link->kind == LINK_PUSHED && link[-1].function == function)
            return link - 1;
        if (link->kind > LINK_STACK)
            return NULL;
    }
}

/* A JSR to an indirect JMP is how a 6502 calls through a pointer. */
static bool completes_call(const Link *top, const Record *record) {
    return record->kind == LOG_INDIRECT && top->kind == LINK_CALL && top->entry == record->pc;
}

void calls_jump(Calls *calls, Chain *chain, const Record *record, Move *move) {
    uint16_t target = record->kind == LOG_ENTRY ? record->pc : record->target;
    if (completes_call(chain->top, record))
        functions_declare(calls->functions, target);
    if (!calls->job_next && !functions_start_at(calls->functions, target))
        return;
    make_room(calls, chain, move);
    if (calls->job_next) {
        jump_to_job(calls, chain, record, move);
        return;
    }
    Link *running = find_in_call(chain, functions_at(calls->functions, target)->id);
    if (!running) {
        enter_tail(calls, chain, record, target, move);
        return;
    }
    /* A stack mark stays, as S is still on its stack. */
    Link mark = *link_owner(chain->top);
    bool stays = mark.kind == LINK_STACK && link_owner(chain->top) > running;
    calls_pop_to(chain, running, move);
    mark.function = running->function;
    if (stays)
        chain_push(chain, mark);
}

void calls_leave_entry(Calls *calls, Chain *chain, const Record *record, Move *move) {
    make_room(calls, chain, move);
    enter_tail(calls, chain, record, record->target, move)->flags |= LINK_LAST;
}
