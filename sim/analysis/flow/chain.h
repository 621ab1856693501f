/* A chain of open calls: the life of a thread, or a piece of one that has been cut off. */
#ifndef QPROF_CHAIN_H
#define QPROF_CHAIN_H

#include "sim/analysis/records.h"

#include <glib.h>

/* The links are the "frames" of the documentation. */
typedef enum {
    LINK_TAIL,      /* entered by a jump; it shares the tag and the S of the link beneath */
    LINK_STACK,     /* a stack mark: a TXS has pointed S at other memory */
    LINK_ROOT,      /* the thread's entry */
    LINK_PUSHED,    /* a job entered by a jump, with a return address pushed by hand */
    LINK_CALL,      /* JSR */
    LINK_INTERRUPT, /* IRQ, NMI or BRK */
} LinkKind;

/* Link.flags */
enum {
    LINK_SLOW = 0x01,      /* a call or jump made from it needs the general path */
    LINK_SPENT = 0x02,     /* its cycles have gone to a switch, so it cannot begin another */
    LINK_LAST = 0x04,      /* the thread's entry has returned into it */
    LINK_UNSETTLED = 0x08, /* of a stack mark: no transfer of control has followed yet */
    LINK_SAVED = 0x10,     /* ... S had been read since the TXS before */
    LINK_MAY_START = 0x20, /* ... it was left as a switcher leaves for a new thread */
    LINK_EXITED = 0x40,    /* `exit` is set */
    LINK_LIVED = 0x80,     /* of a stack mark: a thread has run on it, and has saved S there */
};

/* A TSX: a place that a later TXS may lead back to. */
typedef struct {
    Tag tag;
    uint64_t record;
    uint64_t jump; /* the record of the last jump before it in the same link, or 0 */
    uint8_t s;
} Save;

/* The tag of a link that no return address belongs to. */
enum { NO_TAG = 1 };

enum { MARK_JUMPS = 4 };

typedef struct {
    Tag tag;            /* that of its return address */
    uint64_t record;    /* the number of the record that made it */
    uint64_t last_jump; /* the same for the last jump made in it or its unsettled TXS, or 0 */
    uint32_t function;
    uint16_t site, entry; /* the instruction that made it, and where that went */
    uint16_t depth;       /* how many links up to here are no stack marks */
    uint8_t s; /* S once it has returned; of a root or a stack mark, one above its base */
    uint8_t kind, role, flags;
    uint16_t exit; /* the first return or indirect jump made in it that led to no known place */

    /* The rest is not set in a call. */
    Tally born;                 /* its record's end; of a stack mark, the tag that X had */
    uint16_t jumps[MARK_JUMPS]; /* of a stack mark: the first JMPs made in it */
    uint8_t jump_count;
    uint8_t old_s; /* ... S before */
    Save save;     /* ... and the last TSX before, which the chain itself may forget */
} Link;

enum { CHAIN_SAVES = 4, CHAIN_LINKS = 1 << 12 };

typedef struct {
    Link *links, *top;
    Link *limit; /* there is room for a link here, and for none above */
    Save saves[CHAIN_SAVES];
    unsigned last_save;
} Chain;

/* Starts with a root alone. A chain that has been used before keeps its memory. */
void chain_reset(Chain *chain, uint32_t function, uint16_t entry, uint8_t base, uint64_t record);
void chain_clear(Chain *chain);

/* Makes `piece` a copy of the links from `first` up, with the saves made since. */
void chain_copy_top(const Chain *chain, const Link *first, Chain *piece);

/* Makes room for another link, which may move them all. */
void chain_grow(Chain *chain);

static inline Link *chain_push(Chain *chain, Link link) {
    if (G_UNLIKELY(chain->top == chain->limit))
        chain_grow(chain);
    link.depth = (uint16_t)(chain->top->depth + (link.kind != LINK_STACK));
    *++chain->top = link;
    return chain->top;
}

static inline uint64_t link_last_jump(const Link *link) {
    return link->last_jump || link->kind != LINK_TAIL ? link->last_jump : link->record;
}

/* The link that this one was entered from by jumps, or itself. */
static inline Link *link_owner(Link *link) {
    while (link->kind == LINK_TAIL)
        link--;
    return link;
}

/* Whether control has gone from it to some place that no tag led to. */
static inline bool link_was_left(const Link *link) {
    return link->flags & LINK_EXITED || (link->kind == LINK_STACK && link->jump_count);
}

static inline bool link_has_address(const Link *link) { return link->kind >= LINK_PUSHED; }

static inline Tally link_born(const Link *link) {
    return link->kind == LINK_TAIL ? link->born : link->tag;
}

/* S with nothing on the stack that a link is on. */
static inline uint8_t link_base(const Link *link) {
    while (link->kind != LINK_ROOT && link->kind != LINK_STACK)
        link--;
    return (uint8_t)(link->s - 1);
}

/* False only if `s` has surely not passed the link. */
static inline bool link_may_be_passed(const Link *link, unsigned s) {
    enum { SURELY_BENEATH = 0xC0 };
    return (uint8_t)(s - link->s) < SURELY_BENEATH;
}

/* Whether the link's return address is off the stack, when the stack pointer is at `s`. */
bool link_is_passed(const Link *link, uint8_t s);

/* The call or interrupt whose return address has this tag, or NULL. */
static inline Link *chain_find(const Chain *chain, Tag tag) {
    for (size_t i = (size_t)(chain->top - chain->links) + 1; i--;)
        if (chain->links[i].tag == tag && chain->links[i].kind >= LINK_CALL)
            return chain->links + i;
    return NULL;
}

static inline void chain_save(Chain *chain, Save save) {
    chain->saves[++chain->last_save % CHAIN_SAVES] = save;
}

static inline const Save *chain_last_save(const Chain *chain) {
    return &chain->saves[chain->last_save % CHAIN_SAVES];
}

/* The save with this tag, which is not 0; or NULL. */
const Save *chain_find_save(const Chain *chain, Tag tag);

/* The innermost link that was made before this record. A piece may have none: NULL. */
Link *chain_before(const Chain *chain, uint64_t record);

#endif
