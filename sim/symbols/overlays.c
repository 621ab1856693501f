/* Tells which of the segments that share an address is in memory. */
#include "sim/symbols/symbol_table.h"

#include <string.h>

enum {
    FIRST_RADIUS = 16,
    CLEAR_LEAD = 4, /* bytes: more than one patched operand */
};

static bool covers(const Segment *segment, uint32_t address) {
    return segment->start <= address && address < segment->end;
}

/* With no bytes to go by, the program is likelier than its boot loader or its variables. */
static int likelihood(const Segment *segment) {
    return segment->is_boot ? 0 : segment->is_data ? 1 : 2;
}

static const Segment *likeliest(const Symbols *symbols, uint32_t address) {
    unsigned number = symbols->tenancies ? symbols->tenancies[address].likeliest : 0;
    return number ? symbols->segments->pdata[number - 1] : NULL;
}

bool overlays_contest(const Symbols *symbols, uint16_t address) {
    return symbols->tenancies && symbols->tenancies[address].is_contested;
}

void overlays_index(Symbols *symbols) {
    g_free(symbols->tenancies);
    symbols->tenancies = symbols->segments->len ? g_new0(Tenancy, MEMORY_SIZE) : NULL;
    for (unsigned i = 0; i < symbols->segments->len; i++) {
        const Segment *segment = symbols->segments->pdata[i];
        Tenancy alone = {(i + 1) & (2 * MOST_SEGMENTS - 1), segment->bytes != NULL, false};
        for (uint32_t address = segment->start; address < segment->end; address++) {
            const Segment *rival = likeliest(symbols, address);
            Tenancy old = symbols->tenancies[address], new = alone;
            if (rival) {
                new.is_contested = new.has_bytes = alone.has_bytes || old.has_bytes;
                if (likelihood(segment) <= likelihood(rival))
                    new.likeliest = old.likeliest;
            }
            symbols->tenancies[address] = new;
        }
    }
    for (unsigned i = 0; i < symbols->segments->len; i++) {
        Segment *segment = symbols->segments->pdata[i];
        uint32_t address = segment->start;
        while (address < segment->end && !symbols->tenancies[address].is_contested)
            address++;
        segment->overlay = address < segment->end ? (Overlay)(i + 1) : NO_OVERLAY;
    }
}

const Segment *overlays_segment(const Symbols *symbols, uint16_t address, Overlay overlay) {
    if (overlay > symbols->segments->len && overlays_contest(symbols, address))
        return NULL;
    if (overlay != NO_OVERLAY && overlay <= symbols->segments->len) {
        const Segment *segment = symbols->segments->pdata[overlay - 1];
        if (covers(segment, address))
            return segment;
    }
    return likeliest(symbols, address);
}

typedef struct {
    const Segment *best, *unknown; /* `unknown` has no bytes to compare */
    uint32_t fewest_wrong, next_fewest;
    bool saw_all;
} Vote;

/* A segment stays in the running if more than half of its bytes near the address are in memory. */
static void weigh(Vote *vote, const Segment *segment, uint32_t address, uint32_t radius,
                  const uint8_t *memory) {
    uint32_t from = MAX(segment->start, address - MIN(address, radius));
    uint32_t to = MIN(segment->end, address + radius);
    vote->saw_all &= from == segment->start && to == segment->end;
    uint32_t wrong = 0;
    for (uint32_t at = from; at < to; at++)
        wrong += memory[at] != segment->bytes[at - segment->start];
    if (2 * wrong >= to - from)
        return;
    vote->next_fewest = MIN(vote->next_fewest, MAX(wrong, vote->fewest_wrong));
    if (wrong < vote->fewest_wrong) {
        vote->best = segment;
        vote->fewest_wrong = wrong;
    }
}

static Vote hold_vote(const Symbols *symbols, uint16_t address, uint32_t radius,
                      const uint8_t *memory) {
    Vote vote = {.fewest_wrong = UINT32_MAX, .next_fewest = UINT32_MAX, .saw_all = true};
    for (unsigned i = 0; i < symbols->segments->len; i++) {
        const Segment *segment = symbols->segments->pdata[i];
        if (covers(segment, address) && segment->bytes)
            weigh(&vote, segment, address, radius, memory);
        else if (covers(segment, address) && !vote.unknown)
            vote.unknown = segment;
    }
    return vote;
}

/* Code may have patched itself and overlays may begin alike, so look wider until one is clear. */
Overlay symbols_overlay_at(const Symbols *symbols, uint16_t address, const uint8_t *memory) {
    const Segment *only = likeliest(symbols, address);
    if (!overlays_contest(symbols, address))
        return only ? only->overlay : NO_OVERLAY;
    for (uint32_t radius = FIRST_RADIUS;; radius *= 4) {
        Vote vote = hold_vote(symbols, address, radius, memory);
        if (vote.best && (vote.saw_all || vote.next_fewest - vote.fewest_wrong >= CLEAR_LEAD))
            return vote.best->overlay;
        if (vote.saw_all)
            return vote.unknown ? vote.unknown->overlay : (Overlay)(symbols->segments->len + 1);
    }
}

const char *symbols_overlay_name(const Symbols *symbols, Overlay overlay) {
    if (overlay == NO_OVERLAY || overlay > symbols->segments->len)
        return NULL;
    const Segment *segment = symbols->segments->pdata[overlay - 1];
    return segment->name;
}
