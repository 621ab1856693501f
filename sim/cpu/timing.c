/* Builds the tables of stalls. */
#include "sim/cpu/timing.h"

#include <glib.h>
#include <string.h>

enum { FILL_STRIDE = 16, LEAST_SPACING = 64 /* real ticks, on average */ };

void stall_table_init(StallTable *table, uint32_t ticks) {
    *table = (StallTable){.stolen = g_new(uint16_t, ticks + FILL_STRIDE),
                          .gaps = g_new(uint8_t, ticks + FILL_STRIDE),
                          .stalls = g_new(Stall, ticks / LEAST_SPACING),
                          .buckets = g_new(uint16_t, (ticks >> STALL_BUCKET_BITS) + 1)};
}

void stall_table_deinit(StallTable *table) {
    g_free(table->stolen);
    g_free(table->gaps);
    g_free(table->stalls);
    g_free(table->buckets);
}

void stall_table_clear(StallTable *table) {
    table->stalls[0] = (Stall){0};
    table->count = 1;
}

void stall_table_add(StallTable *table, uint32_t tick, uint32_t length) {
    Stall *last = table->stalls + table->count - 1;
    if (table->count > 1 && tick <= last->at + last->stolen) {
        last->length += length;
        last->stolen += length;
    } else {
        table->stalls[table->count++] = (Stall){tick - last->stolen, length, last->stolen + length};
    }
}

/* In strides, which may spill over `end`. */
static void fill_stolen(uint16_t *entries, uint32_t start, uint32_t end, uint16_t value) {
    uint16_t stride[FILL_STRIDE];
    for (size_t i = 0; i < FILL_STRIDE; i++)
        stride[i] = value;
    for (size_t i = start; i < end; i += FILL_STRIDE)
        memcpy(entries + i, stride, sizeof stride);
}

static void mark_gaps(uint8_t *gaps, uint32_t at) {
    static const uint8_t approach[STALL_REACH] = {15, 14, 13, 12, 11, 10, 9, 8,
                                                  7,  6,  5,  4,  3,  2,  1};
    size_t end = at + STALL_LEAD;
    if (end >= STALL_REACH)
        memcpy(gaps + end - STALL_REACH, approach, STALL_REACH);
    else
        memcpy(gaps, approach + STALL_REACH - end, end);
}

void stall_table_fill(StallTable *table, uint32_t ticks) {
    Stall *end = table->stalls + table->count;
    g_assert(end[-1].stolen <= UINT16_MAX);
    *end = (Stall){UINT32_MAX / 2, 0, end[-1].stolen};
    memset(table->gaps, 0, ticks);
    uint32_t bucket = 0;
    for (const Stall *stall = table->stalls; stall < end; stall++) {
        fill_stolen(table->stolen, stall->at, MIN(stall[1].at, ticks), (uint16_t)stall->stolen);
        if (stall->length)
            mark_gaps(table->gaps, stall->at);
        for (; bucket <= MIN(stall_tick(stall + 1), ticks) >> STALL_BUCKET_BITS; bucket++)
            table->buckets[bucket] = (uint16_t)(stall - table->stalls);
    }
}

const Stall *stall_table_after(const StallTable *table, uint32_t at) {
    const Stall *stall =
        table->stalls + table->buckets[(at + table->stolen[at]) >> STALL_BUCKET_BITS];
    while (stall->at <= at)
        stall++;
    return stall;
}
