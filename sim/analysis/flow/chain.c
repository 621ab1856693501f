/* A chain's memory, and searches of it. */
#include "sim/analysis/flow/chain.h"

enum { FIRST_LINKS = 16 };

static void resize(Chain *chain, size_t links) {
    size_t top = chain->links ? (size_t)(chain->top - chain->links) : 0;
    chain->links = g_renew(Link, chain->links, links);
    chain->top = chain->links + top;
    chain->limit = chain->links + links - 1;
}

G_GNUC_NO_INLINE void chain_grow(Chain *chain) {
    resize(chain, 2 * (size_t)(chain->limit - chain->links + 1));
}

void chain_reset(Chain *chain, uint32_t function, uint16_t entry, uint8_t base, uint64_t record) {
    if (!chain->links)
        resize(chain, FIRST_LINKS);
    memset(chain->saves, 0, sizeof chain->saves);
    chain->top = chain->links;
    *chain->top = (Link){.tag = NO_TAG,
                         .record = record,
                         .function = function,
                         .site = entry,
                         .entry = entry,
                         .depth = 1,
                         .s = (uint8_t)(base + 1),
                         .kind = LINK_ROOT};
}

void chain_clear(Chain *chain) { g_clear_pointer(&chain->links, g_free); }

void chain_copy_top(const Chain *chain, const Link *first, Chain *piece) {
    size_t count = (size_t)(chain->top - first) + 1;
    if (!piece->links || count > (size_t)(piece->limit - piece->links) + 1)
        resize(piece, count);
    memcpy(piece->links, first, count * sizeof *first);
    piece->top = piece->links + count - 1;
    for (size_t i = 0; i < CHAIN_SAVES; i++) {
        bool inside = chain->saves[i].record > first->record;
        piece->saves[i] = inside ? chain->saves[i] : (Save){0};
    }
}

bool link_is_passed(const Link *link, uint8_t s) {
    /* A base may be only a guess, so S this little above it is taken for above, not far beneath. */
    enum { ABOVE_BASE = 0x20 };
    if (!link_may_be_passed(link, s))
        return false;
    unsigned depth = (uint8_t)(link_base(link) - link->s);
    unsigned room = depth > UINT8_MAX - ABOVE_BASE ? INT8_MAX : depth + ABOVE_BASE;
    return (uint8_t)(s - link->s) <= room;
}

const Save *chain_find_save(const Chain *chain, Tag tag) {
    for (size_t i = 0; i < CHAIN_SAVES; i++)
        if (chain->saves[i].tag == tag)
            return &chain->saves[i];
    for (const Link *link = chain->links; link <= chain->top; link++)
        if (link->kind == LINK_STACK && link->save.tag == tag)
            return &link->save;
    return NULL;
}

Link *chain_before(const Chain *chain, uint64_t record) {
    for (size_t i = (size_t)(chain->top - chain->links) + 1; i--;)
        if (chain->links[i].record < record)
            return chain->links + i;
    return NULL;
}
