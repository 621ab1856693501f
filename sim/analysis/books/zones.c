/* Each thread and each interrupt's row has at most one passage open in a zone. */
#include "sim/analysis/books/zones.h"

typedef struct {
    uint64_t who;
    bool begins, ends; /* it has been at the first place, and at the second */
    bool is_open;
    Time start;
    uint64_t start_own_cycles, call;
    uint32_t actor_run;
} Passer;

void zones_init(Zones *zones, size_t count, const Window *window, History *history) {
    *zones = (Zones){window, history, g_new0(Zone, count), count};
    for (size_t i = 0; i < count; i++)
        zones->list[i].passers = array_of(Passer);
}

void zones_deinit(Zones *zones) {
    for (size_t i = 0; i < zones->count; i++) {
        time_stats_clear(&zones->list[i].length);
        stats_clear(&zones->list[i].own_cycles);
        blame_clear(&zones->list[i].worst);
        g_array_unref(zones->list[i].passers);
    }
    g_free(zones->list);
}

static Passer *find_passer(Zone *zone, const Present *present) {
    uint64_t who = present->interrupts ? ~(uint64_t)present->actor->index : present->thread_number;
    EACH (Passer, passer, zone->passers)
        if (passer->who == who)
            return passer;
    array_add(zone->passers, Passer, .who = who);
    return &g_array_index(zone->passers, Passer, zone->passers->len - 1);
}

void zones_begin(Zones *zones, Zone *zone, const Present *present, uint64_t call) {
    Passer *passer = find_passer(zone, present);
    /* The place may be at the head of a loop. */
    if (passer->is_open && passer->call == call && passer->actor_run == present->actor_run)
        return;
    zone->abandoned += passer->is_open && window_has(zones->window, passer->start.ticks);
    *passer = (Passer){passer->who,         true, passer->ends,      true, present->now,
                       present->own_cycles, call, present->actor_run};
}

static void end_passage(Zones *zones, Zone *zone, Passer *passer, const Present *present) {
    uint64_t start = passer->start.ticks;
    passer->is_open = false;
    if (!window_has(zones->window, start))
        return;
    time_stats_add(&zone->length, time_sub(present->now, passer->start), start);
    if (passer->actor_run == present->actor_run)
        stats_add(&zone->own_cycles, present->own_cycles - passer->start_own_cycles, start);
    blame_offer(&zone->worst, zones->history, start, present->now.ticks);
    window_span(zones->window,
                (Span){SPAN_ZONE, (uint32_t)(zone - zones->list), 0, 0, start, present->now.ticks,
                       present->now.cycles - passer->start.cycles});
}

/* One who never begins a passage ends those of others who never end theirs, as when an interrupt
 * hands work to a thread. */
void zones_end(Zones *zones, Zone *zone, const Present *present) {
    Passer *own = find_passer(zone, present);
    own->ends = true;
    EACH (Passer, passer, zone->passers)
        if (passer->is_open && (passer == own || (!own->begins && !passer->ends)))
            end_passage(zones, zone, passer, present);
}

uint64_t zone_open_ticks(const Zone *zone, uint64_t tick) {
    uint64_t start = tick;
    EACH (const Passer, passer, zone->passers)
        if (passer->is_open)
            start = MIN(start, passer->start.ticks);
    return tick - start;
}
