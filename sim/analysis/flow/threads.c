/* Finds threads by their tags, and tells a new thread from an old one that starts again. */
#include "sim/analysis/flow/threads.h"

/* A trampoline reaches the thread's own code within this time. */
enum { NAMING_CYCLES = 2000, NAMING_RECORDS = TAPE_LAG / 2 };

static void thread_free(void *thread) {
    chain_clear(&((FlowThread *)thread)->chain);
    g_free(thread);
}

void threads_init(FlowThreads *threads, Tape *tape, Hindsight *hindsight, Scraps *scraps,
                  uint32_t function, uint16_t entry, uint8_t base) {
    threads->tape = tape;
    threads->hindsight = hindsight;
    threads->scraps = scraps;
    threads->all = g_ptr_array_new();
    threads_start(threads, function, entry, base, 0);
    threads->running->number = 0;
    threads->names[0] = function;
    g_ptr_array_add(threads->all, threads->running);
}

void threads_deinit(FlowThreads *threads) {
    if (threads->running->number == UNNUMBERED)
        thread_free(threads->running);
    g_ptr_array_set_free_func(threads->all, thread_free);
    g_ptr_array_unref(threads->all);
}

static size_t hint_slot(Tag tag) { return tag * 0x9E3779B97F4A7C15U >> 32 & (THREAD_HINTS - 1); }

static bool has_tag(const FlowThreads *threads, const FlowThread *thread, Tag tag) {
    return thread != threads->running &&
           (chain_find(&thread->chain, tag) || chain_find_save(&thread->chain, tag));
}

static FlowThread *search(const FlowThreads *threads, Tag tag) {
    FlowThread *likely = threads->all->pdata[threads->hints[hint_slot(tag)]];
    if (G_LIKELY(has_tag(threads, likely, tag)))
        return likely;
    EACH_POINTER (FlowThread, thread, threads->all)
        if (has_tag(threads, thread, tag))
            return thread;
    return NULL;
}

FlowThread *threads_find_by_s(const FlowThreads *threads, uint8_t s) {
    FlowThread *found = NULL;
    EACH_POINTER (FlowThread, thread, threads->all)
        if (thread != threads->running && thread->left_s == s &&
            (!found || thread->suspended > found->suspended))
            found = thread;
    return found;
}

static bool may_be_alive(const FlowThreads *threads, const FlowThread *thread) {
    const Hindsight *hindsight = threads->hindsight;
    return hindsight_knows(hindsight, FACT_MANY, thread->chain.links->entry) &&
           (threads->comes_back[thread->left_by] ||
            hindsight_knows(hindsight, FACT_COMES_BACK, thread->left_by));
}

/* The thread that the running one is a new start of, or NULL. The first thread never is. */
static FlowThread *find_predecessor(FlowThreads *threads) {
    const FlowThread *running = threads->running;
    FlowThread *same = NULL, *oldest = NULL;
    for (guint i = 1; i < threads->all->len; i++) {
        FlowThread *thread = threads->all->pdata[i];
        if (thread->name == running->name && thread->base == running->base &&
            !may_be_alive(threads, thread) && (!same || thread->suspended < same->suspended))
            same = thread;
        if (!oldest || thread->suspended < oldest->suspended)
            oldest = thread;
    }
    if (same || threads->all->len < THREAD_LIMIT)
        return same;
    threads->crowded = true;
    return oldest;
}

G_GNUC_NO_INLINE static void give_number(FlowThreads *threads) {
    FlowThread *running = threads->running, *old = find_predecessor(threads);
    running->number = old ? old->number : (uint16_t)threads->all->len;
    if (old) {
        scraps_keep(threads->scraps, &old->chain, old->chain.links, SCRAP_REPLACED, old->left_by);
        running->name = old->name;
        thread_free(old);
        threads->all->pdata[running->number] = running;
    } else {
        threads->names[running->number] = running->name;
        g_ptr_array_add(threads->all, running);
    }
    Record *birth = tape_at(threads->tape, running->chain.links->record);
    Move move = move_of(birth);
    move.other = running->number;
    move_write(birth, move);
}

void threads_number(FlowThreads *threads) {
    if (G_UNLIKELY(threads->running->number == UNNUMBERED))
        give_number(threads);
}

FlowThread *threads_find(FlowThreads *threads, Tag tag) {
    FlowThread *thread = search(threads, tag);
    if (G_LIKELY(!thread || threads->running->number != UNNUMBERED))
        return thread;
    give_number(threads); /* which may replace that very thread */
    return search(threads, tag);
}

static void revoke_name(FlowThreads *threads, const FlowThread *thread) {
    hindsight_learn(threads->hindsight, FACT_NO_TRAMPOLINE, thread->chain.links->entry,
                    SPOILT_BOOKS);
}

bool threads_is_naming(FlowThreads *threads, const Record *jump, const Link *link) {
    const FlowThread *thread = threads->running;
    const Link *root = thread->chain.links;
    /* One that jumps from there again is a dispatcher. */
    if (G_UNLIKELY(thread->named_in) && jump->pc == thread->naming_pc &&
        (link->record == thread->named_in ||
         chain_before(&thread->chain, thread->named_in + 1)->record != thread->named_in))
        revoke_name(threads, thread);
    if (G_LIKELY(thread->number != UNNUMBERED) ||
        tape_number(threads->tape, jump) - root->record > NAMING_RECORDS)
        return false;
    for (const Link *outer = link; outer > root; outer--)
        if (outer->kind == LINK_INTERRUPT || outer->role)
            return false;
    return tally_cycles(jump->end - tape_at(threads->tape, root->record)->end) < NAMING_CYCLES &&
           !hindsight_knows(threads->hindsight, FACT_NO_TRAMPOLINE, root->entry);
}

void threads_name(FlowThreads *threads, const Record *jump, const Link *link, uint32_t function) {
    FlowThread *thread = threads->running;
    thread->name = function;
    thread->named_in = link->record;
    thread->naming_pc = jump->pc;
    give_number(threads);
}

void threads_suspend(FlowThreads *threads, uint8_t s, uint64_t record) {
    threads_number(threads);
    FlowThread *thread = threads->running;
    const Chain *chain = &thread->chain;
    thread->left_s = s;
    thread->suspended = record;
    threads->hints[hint_slot(chain->links[thread->yield_link].tag)] = thread->number;
    if (thread->by_save)
        threads->hints[hint_slot(chain_last_save(chain)->tag)] = thread->number;
    if (G_UNLIKELY(thread->named_in))
        thread->left_its_name =
            chain_before(chain, thread->named_in + 1)->record != thread->named_in;
}

void threads_resume(FlowThreads *threads, FlowThread *thread, uint64_t record) {
    threads->running = thread;
    threads->comes_back[thread->left_by] = true;
    thread->resumed = record;
    if (G_UNLIKELY(thread->left_its_name))
        revoke_name(threads, thread);
}

G_GNUC_NO_INLINE void threads_start(FlowThreads *threads, uint32_t function, uint16_t entry,
                                    uint8_t base, uint64_t record) {
    FlowThread *thread = threads->running = g_new(FlowThread, 1);
    *thread = (FlowThread){.number = UNNUMBERED,
                           .name = function,
                           .base = base,
                           .serial = ++threads->births,
                           .resumed = record};
    chain_reset(&thread->chain, function, entry, base, record);
}
