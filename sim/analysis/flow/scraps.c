/* Keeps the first and the latest scrap from each place in the code, which bounds their number and
 * is enough: what one return teaches holds for all the others from that place. */
#include "sim/analysis/flow/scraps.h"

typedef struct {
    Chain chain;
    ScrapKind kind;
    uint16_t by;
} Scrap;

struct Scraps {
    Hindsight *hindsight;
    GHashTable *by_place; /* the index of its latest scrap, which its first follows */
    GArray *all;          /* Scrap; one with no links is vacant */
};

Scraps *scraps_new(Hindsight *hindsight) {
    Scraps scraps = {hindsight, g_hash_table_new(NULL, NULL),
                     g_array_new(false, true, sizeof(Scrap))};
    return g_memdup2(&scraps, sizeof scraps);
}

void scraps_free(Scraps *scraps) {
    g_hash_table_unref(scraps->by_place);
    EACH (Scrap, scrap, scraps->all)
        chain_clear(&scrap->chain);
    g_array_unref(scraps->all);
    g_free(scraps);
}

G_GNUC_NO_INLINE void scraps_keep(Scraps *scraps, const Chain *chain, const Link *first,
                                  ScrapKind kind, uint16_t by) {
    void *place = GUINT_TO_POINTER((guint)kind << 16 | link_owner(chain->top)->site);
    void *latest = NULL;
    bool is_first = !g_hash_table_lookup_extended(scraps->by_place, place, NULL, &latest);
    if (is_first) {
        g_hash_table_insert(scraps->by_place, place, latest = GUINT_TO_POINTER(scraps->all->len));
        g_array_set_size(scraps->all, scraps->all->len + 2);
    }
    Scrap *scrap = &g_array_index(scraps->all, Scrap, GPOINTER_TO_UINT(latest) + is_first);
    chain_copy_top(chain, first, &scrap->chain);
    scrap->kind = kind;
    scrap->by = by;
}

/* The stack mark on which the thread began: that of the TXS which is now resuming it, or else the
 * innermost. */
static const Link *find_mark(const Scrap *scrap, const Link *inner, const Link *present) {
    const Link *found = NULL;
    for (const Link *link = scrap->chain.links; link <= inner; link++) {
        if (link->kind != LINK_STACK)
            continue;
        bool is_switchers = present && link->site == present->site;
        if (is_switchers || !found || !present || found->site != present->site)
            found = link;
    }
    return found;
}

static bool has_jump(const Link *mark, uint16_t pc) {
    for (size_t i = 0; mark && i < mark->jump_count; i++)
        if (mark->jumps[i] == pc)
            return true;
    return false;
}

/* The instruction by which a thread left the stack mark that it began on. The jumps that the
 * switcher has made again this time are its own. */
static uint16_t find_way_in(const Scrap *scrap, const Link *mark, const Link *inner, uint16_t pc,
                            const Link *present) {
    bool exited = mark->flags & LINK_EXITED;
    if (exited && (mark->exit == pc || mark->exit == scrap->by))
        return mark->exit;
    for (size_t i = 0; i < mark->jump_count; i++)
        if (!has_jump(present, mark->jumps[i]))
            return mark->jumps[i];
    if (exited || mark->jump_count)
        return exited ? mark->exit : mark->jumps[mark->jump_count - 1];
    return mark < inner && mark[1].kind == LINK_CALL ? mark[1].site : mark->site;
}

/* The links up to `inner` have come back to life, so one of them began a thread. */
static bool learn_start(Scraps *scraps, const Scrap *scrap, const Link *inner, uint16_t pc,
                        const Link *present) {
    const Link *first = scrap->chain.links, *mark = find_mark(scrap, inner, present);
    if (mark)
        return hindsight_learn_start(scraps->hindsight,
                                     find_way_in(scrap, mark, inner, pc, present), mark->site);
    for (const Link *link = first; link <= inner; link++) {
        /* A switcher starts threads for any caller, but cc65's callax only for some. */
        bool is_switcher = link->exit == pc || link->kind == LINK_INTERRUPT ||
                           hindsight_knows(scraps->hindsight, FACT_HOLDS, link->entry);
        if (link->flags & LINK_EXITED)
            return hindsight_learn_start(scraps->hindsight, link->exit,
                                         is_switcher ? link->exit : link->site);
    }
    return hindsight_learn_start(scraps->hindsight, first->site, first->site);
}

/* Returns whether there was anything to learn. `link` is the one that returns, if any does. */
static bool learn(Scraps *scraps, const Scrap *scrap, const Link *link, const Link *inner,
                  uint16_t pc, const Link *mark) {
    Hindsight *hindsight = scraps->hindsight;
    if (scrap->kind == SCRAP_LEFT)
        return learn_start(scraps, scrap, inner, pc, mark);
    if (scrap->kind == SCRAP_PASSED)
        return hindsight_learn(hindsight, FACT_HOLDS, link->entry, SPOILT_FRAMES);
    return hindsight_learn(hindsight, FACT_MANY, scrap->chain.links->entry, SPOILT_WHOLLY) ||
           hindsight_learn(hindsight, FACT_COMES_BACK, scrap->by, SPOILT_WHOLLY);
}

/* A TSX made while building another thread's first frame is no place to come back to. */
static bool has_lived(const Scrap *scrap, const Link *inner) {
    for (const Link *link = scrap->chain.links; link <= inner; link++)
        if (link->kind == LINK_STACK && link_was_left(link))
            return true;
    return scrap->kind == SCRAP_REPLACED;
}

static bool consult(Scraps *scraps, const Scrap *scrap, Tag tag, uint16_t pc, const Link *mark) {
    const Chain *chain = &scrap->chain;
    if (!chain->links)
        return false;
    const Link *link = chain_find(chain, tag), *inner = NULL;
    const Save *save = chain_find_save(chain, tag);
    if (link && (link > chain->links || scrap->kind == SCRAP_PASSED))
        inner = link > chain->links ? link - 1 : link;
    else if (save && scrap->kind != SCRAP_PASSED)
        inner = chain_before(chain, save->record);
    if (!inner || (!link && !has_lived(scrap, inner)))
        return false;
    if (!learn(scraps, scrap, link, inner, pc, mark))
        scraps->hindsight->unsettled = true;
    return true;
}

G_GNUC_NO_INLINE void scraps_consult(Scraps *scraps, Tag tag, uint16_t pc, const Link *mark) {
    EACH (const Scrap, scrap, scraps->all)
        if (consult(scraps, scrap, tag, pc, mark))
            return;
}

G_GNUC_NO_INLINE void scraps_forget(Scraps *scraps, Tag tag) {
    EACH (Scrap, scrap, scraps->all)
        if (scrap->chain.links && chain_find(&scrap->chain, tag))
            chain_clear(&scrap->chain);
}
