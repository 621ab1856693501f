/* Takes plain calls, jumps and returns in one loop, and hands the other records on. */
#include "sim/analysis/flow/flow.h"

#include "sim/analysis/flow/transfers.h"
#include "sim/notes.h"

struct Flow {
    Tape *tape;
    uint64_t next;   /* the number of the first record that it has not had */
    GArray *callers; /* Places, by queue */
    uint16_t variable;
    unsigned variable_size;
    Transfers transfers;
};

Flow *flow_new(Tape *tape, Hindsight *hindsight, Functions *functions, Suspects *suspects,
               uint16_t entry, uint8_t s) {
    Flow *flow = g_new0(Flow, 1);
    Transfers *transfers = &flow->transfers;
    Scraps *scraps = scraps_new(hindsight);
    flow->tape = tape;
    flow->next = tape->first;
    flow->callers = g_array_new(false, true, sizeof(Places));
    transfers->calls = (Calls){tape, hindsight, scraps, .functions = functions};
    transfers->suspects = suspects;
    transfers->yields = (Yields){tape, .hindsight = hindsight};
    functions_declare(functions, entry);
    threads_init(&transfers->threads, tape, hindsight, scraps, functions_at(functions, entry)->id,
                 entry, s);
    return flow;
}

void flow_free(Flow *flow) {
    threads_deinit(&flow->transfers.threads);
    scraps_free(flow->transfers.calls.scraps);
    g_array_unref(flow->callers);
    g_free(flow);
}

void flow_require_callers(Flow *flow, uint16_t queue, Places callers) {
    g_array_set_size(flow->callers, MAX(flow->callers->len, queue + 1U));
    g_array_index(flow->callers, Places, queue) = callers;
}

void flow_heed_variable(Flow *flow, uint16_t address, unsigned size) {
    flow->variable = address;
    flow->variable_size = size;
}

static Chain *flow_chain(const Flow *flow) { return &flow->transfers.threads.running->chain; }

static bool has_right_caller(const Flow *flow, const Record *dispatch) {
    if (dispatch->target >= flow->callers->len)
        return true;
    Places callers = g_array_index(flow->callers, Places, dispatch->target);
    const Chain *chain = flow_chain(flow);
    for (const Link *link = MAX(chain->top, chain->links + 1) - 1; link <= chain->top; link++)
        for (size_t i = 0; i < callers.count; i++)
            if (link->entry == callers.at[i].address)
                return true;
    return !callers.count;
}

/* Marks the first record that ends after a moment, which lies `age` before this one's end. */
static void mark_since(const Flow *flow, Record *record, uint64_t age_ticks, uint8_t mark) {
    Tally now = record->end;
    while (record > flow->tape->records && tally_ticks(now - record[-1].end) < age_ticks)
        record--;
    record->marks |= mark;
}

static void find_woken(Flow *flow, Record *record) {
    FlowThreads *threads = &flow->transfers.threads;
    const FlowThread *thread = threads_find_by_s(threads, (uint8_t)record->data);
    record->data = thread ? thread->number : UNNUMBERED;
}

/* For the taps' records that change the links. */
G_GNUC_NO_INLINE static void take_tap(Flow *flow, Record *record) {
    Calls *calls = &flow->transfers.calls;
    Move move = {0};
    switch (record->kind) {
    case LOG_DISPATCH:
        if (!has_right_caller(flow, record))
            record->kind = LOG_TIME;
        calls->job_next |= record->kind == LOG_DISPATCH && record->value;
        flow->transfers.suspects->explained |= record->kind == LOG_DISPATCH;
        break;
    case LOG_JOB:
        calls->job_next = flow->transfers.suspects->explained = true;
        break;
    case LOG_PATCHED:
        transfers_suspect(&flow->transfers, record, (uint16_t)record->data);
        break;
    case LOG_WAKE:
        find_woken(flow, record);
        break;
    case LOG_BACKGROUND:
        flow->transfers.background[(uint8_t)record->data] = true;
        break;
    case LOG_ENTRY:
        if (record->value) /* it is where the first thread starts */
            calls_take_role(calls, flow_chain(flow), record, &move);
        else
            calls_jump(calls, flow_chain(flow), record, &move);
        break;
    case LOG_REJOIN:
        calls_rejoin(flow_chain(flow), record, &move);
        break;
    default:
        break;
    }
    if (move.flags)
        move_write(record, move);
}

static void take(Flow *flow, Record *record) {
    Transfers *transfers = &flow->transfers;
    switch (record->kind) {
    case LOG_CALL:
        transfers_call(transfers, record);
        break;
    case LOG_RETURN:
    case LOG_JUMP:
    case LOG_INDIRECT:
    case LOG_RTI:
        transfers_leave(transfers, record);
        break;
    case LOG_INTERRUPT:
        transfers_interrupt(transfers, record);
        break;
    case LOG_TSX:
        transfers_save(transfers, record);
        break;
    case LOG_TXS:
        transfers_set_stack(transfers, record);
        break;
    case LOG_WAIT:
        if (record->end != record->start)
            mark_since(flow, record, tally_ticks(record->end - record->start), FLOW_WAITS);
        flow_chain(flow)->top->last_jump = 0;
        break;
    case LOG_WRITE:
        if ((uint16_t)(record->target - flow->variable) < flow->variable_size &&
            record->value != record->data)
            transfers_rename(transfers);
        break;
    case LOG_FIRMWARE:
        record->data = functions_at(transfers->calls.functions, record->pc)->id;
        break;
    case LOG_TIME:
        suspects_pass_time(transfers->suspects, record->end);
        break;
    case LOG_FRAME:
        mark_since(flow, record, record->data, FLOW_FRAME);
        break;
    default:
        if (record->kind > LOG_POST)
            take_tap(flow, record);
    }
}

static inline bool is_plain_from(const Link *top, unsigned s) {
    return !(top->flags & LINK_SLOW) && !link_may_be_passed(top, s);
}

static inline bool is_in_call(const Link *link, uint32_t function) {
    for (; link->kind == LINK_TAIL; link--)
        if (link[-1].function == function)
            return true;
    return link->kind == LINK_STACK || link->kind == LINK_PUSHED;
}

static inline Link *push_plainly(Link *top, const Record *record, uint64_t number,
                                 uint32_t function, LinkKind kind, uint8_t s) {
    Link *link = top + 1;
    link->record = number;
    link->last_jump = 0;
    link->function = function;
    link->site = record->pc;
    link->entry = record->target;
    link->depth = top->depth + 1;
    link->s = s;
    link->kind = (uint8_t)kind;
    link->role = link->flags = 0;
    return link;
}

/* Takes records until one is not plain, and returns that one. */
static inline Record *take_plain(const Flow *flow, Chain *chain, Record *record,
                                 const Record *end) {
    const Functions *functions = flow->transfers.calls.functions;
    const Link *const limit = MIN(chain->limit, chain->links + CHAIN_LINKS - 4);
    uint64_t number = tape_number(flow->tape, record);
    Link *top = chain->top;
    for (; record < end; record++, number++) {
        if (record->kind == LOG_CALL) {
            uint32_t function = functions_plain_at(functions, record->target);
            uint8_t s = record->s + 2;
            if (G_UNLIKELY(!function || !is_plain_from(top, s) || top >= limit))
                break;
            record->data = function;
            if (record + 1 < end && record[1].kind == LOG_RETURN && record[1].data == record->end) {
                record++, number++; /* a leaf needs no link */
                continue;
            }
            top = push_plainly(top, record, number, function, LINK_CALL, s);
            top->tag = record->end;
        } else if (record->kind == LOG_RETURN || record->kind == LOG_RTI) {
            if (G_UNLIKELY(record->data != top->tag))
                break;
            top = link_owner(top) - 1;
        } else if (record->kind == LOG_JUMP && !record->data && is_plain_from(top, record->s)) {
            uint32_t function = functions_plain_at(functions, record->target);
            if (!functions_start_at(functions, record->target) || function == top->function) {
                top->last_jump = number;
                continue;
            }
            if (!function || is_in_call(top, function) || top >= limit)
                break;
            top = push_plainly(top, record, number, function, LINK_TAIL, top->s);
            top->tag = top[-1].tag;
            top->born = record->end;
            move_write(record,
                       (Move){.function = function & 0x3FFFFF, .flags = MOVE_ENTER | MOVE_TAIL});
        } else {
            break;
        }
    }
    chain->top = top;
    return record;
}

G_GNUC_NO_INLINE FLAT void flow_catch_up(Flow *flow) {
    const Record *end = flow->tape->end;
    for (Record *record = tape_at(flow->tape, flow->next); record < end; record++) {
        if (record->kind <= LOG_RTI && G_LIKELY(!flow->transfers.calls.job_next) &&
            (record = take_plain(flow, flow_chain(flow), record, end)) == end)
            break;
        take(flow, record);
    }
    flow->next = tape_end(flow->tape);
}

void flow_release(Flow *flow, uint64_t until) {
    FlowThreads *threads = &flow->transfers.threads;
    if (threads->running->chain.links->record < until)
        threads_number(threads);
    if (!g_hash_table_size(flow->transfers.calls.hindsight->early_yields))
        return;
    EACH_POINTER (const FlowThread, thread, threads->all)
        yields_foresee(&flow->transfers.yields, thread, until);
}

const Function *flow_thread_name(const Flow *flow, uint16_t number) {
    return functions_get(flow->transfers.calls.functions, flow->transfers.threads.names[number]);
}

GArray *flow_backtrace(const Flow *flow) {
    GArray *sites = array_of(CallSite);
    const Chain *chain = flow_chain(flow);
    for (const Link *link = chain->top; link > chain->links; link--) {
        CallSite site = {functions_get(flow->transfers.calls.functions, link[-1].function),
                         link->site};
        if (link->kind != LINK_STACK)
            g_array_append_val(sites, site);
    }
    return sites;
}

void flow_add_guesses(const Flow *flow, cJSON *figures) {
    if (hindsight_has_wrappers(flow->transfers.calls.hindsight))
        notes_add(figures, "wrapped-yield", NULL,
                  "a routine that several threads call, and that yields once each time, was taken "
                  "for part of the switch: see switches.routine; if it does work of its own, name "
                  "the real yield with --scheduler");
    if (flow->transfers.has_stackless)
        notes_add(figures, "threads-share-stack", NULL,
                  "some threads have no stack of their own; if they are jobs that sleep by posting "
                  "their return address, describe their queue in a profile");
    if (flow->transfers.has_address_list)
        notes_add(
            figures, "address-list", NULL,
            "a thread ran through a list of return addresses; if the program only points S at "
            "such a list to call routines, that is no thread");
    for (const Link *link = flow_chain(flow)->links; link <= flow_chain(flow)->top; link++) {
        if (link->flags & LINK_MAY_START) {
            notes_add(figures, "thread-unproven", NULL,
                      "the TXS at $%04X may have started a thread, but the one that it left never "
                      "ran again, so no switch was counted; run for longer, or name the variable "
                      "that tells threads apart with --current-thread",
                      link->site);
            break;
        }
    }
}

void flow_add_limits(const Flow *flow, cJSON *figures) {
    if (flow->transfers.threads.crowded)
        notes_add(figures, "too-many-threads", "tasks switches",
                  "more than %d threads may have been alive at once, so some share a row",
                  THREAD_LIMIT);
    if (flow->transfers.calls.overflowed)
        notes_add(figures, "calls-lost", "functions.*.total_* functions.*.call_cycles",
                  "%d calls were open at once, which no stack can hold: some routine keeps its "
                  "return address elsewhere and does not always come back",
                  CHAIN_LINKS);
}
