/* Builds the tables of stalls. */
#include "sim/cpu/timing.h"

#include <glib.h>
#include <string.h>

enum { BUCKET_TICKS = 1 << STALL_BUCKET_BITS };

/* More than the longest instruction with no device in it, and a stall's reach. */
enum { NEAR_TICKS = 60 };

void stall_table_init(StallTable *table, uint32_t ticks) {
    size_t buckets = ticks / BUCKET_TICKS + 2;
    *table = (StallTable){.gaps = g_new(uint8_t, buckets * BUCKET_TICKS),
                          .totals = g_new(uint16_t, buckets * STALL_BUCKET_SLOTS),
                          .stalls = g_new(Stall, buckets * STALL_BUCKET_SLOTS),
                          .buckets = g_new(uint16_t, buckets)};
}

void stall_table_deinit(StallTable *table) {
    g_free(table->totals);
    g_free(table->gaps);
    g_free(table->stalls);
    g_free(table->buckets);
}

void stall_table_clear(StallTable *table) {
    table->stalls[0] = (Stall){0};
    table->count = 1;
    table->crowded_until = 0;
}

void stall_table_add(StallTable *table, uint32_t tick, uint32_t length) {
    Stall *last = table->stalls + table->count - 1;
    if (table->count > 1 && tick <= last->at + last->stolen) {
        last->length += length;
        last->stolen += length;
    } else {
        if (table->count > 1 && tick - last->stolen - last->at < NEAR_TICKS)
            table->crowded_until = last->at + STALL_LEAD;
        table->stalls[table->count++] = (Stall){tick - last->stolen, length, last->stolen + length};
    }
}

static void fill_totals(StallTable *table, uint32_t ticks) {
    const Stall *stall = table->stalls + 1;
    for (size_t start = 0; start < ticks; start += BUCKET_TICKS) {
        uint16_t *totals = table->totals + start / BUCKET_TICKS * STALL_BUCKET_SLOTS;
        totals[0] = (uint16_t)stall[-1].stolen;
        memset(table->gaps + start, 0, BUCKET_TICKS);
        for (unsigned slot = 1; stall->at < start + BUCKET_TICKS; slot++, stall++) {
            g_assert(slot < STALL_BUCKET_SLOTS);
            totals[slot] = (uint16_t)stall->stolen;
            memset(table->gaps + stall->at, (int)slot << STALL_SLOT_SHIFT,
                   start + BUCKET_TICKS - stall->at);
        }
    }
}

void stall_table_fill(StallTable *table, uint32_t ticks) {
    Stall *end = table->stalls + table->count;
    g_assert(end[-1].stolen <= UINT16_MAX);
    *end = (Stall){UINT32_MAX / 2, 0, end[-1].stolen};
    fill_totals(table, ticks);
    uint32_t bucket = 0;
    for (const Stall *stall = table->stalls; stall < end; stall++) {
        for (uint32_t gap = 1; stall->length && gap <= MIN(STALL_REACH, stall->at + STALL_LEAD);
             gap++)
            table->gaps[stall->at + STALL_LEAD - gap] |= (uint8_t)gap;
        for (; bucket <= MIN(stall_tick(stall + 1), ticks) >> STALL_BUCKET_BITS; bucket++)
            table->buckets[bucket] = (uint16_t)(stall - table->stalls);
    }
}

const Stall *stall_table_after(const StallTable *table, uint32_t at) {
    const Stall *stall =
        table->stalls + table->buckets[(at + stall_table_total(table, at)) >> STALL_BUCKET_BITS];
    while (stall->at <= at)
        stall++;
    return stall;
}

uint32_t stall_table_next_crowded(const StallTable *table, uint32_t at) {
    if (at >= table->crowded_until)
        return UINT32_MAX;
    const Stall *stall = stall_table_after(table, at - MIN(at, STALL_LEAD));
    while (stall[1].at - stall->at >= NEAR_TICKS)
        stall++;
    return stall->at + STALL_LEAD;
}
