/* Exact statistics, kept as a count per distinct value. */
#ifndef QPROF_STATS_H
#define QPROF_STATS_H

#include "sim/analysis/report.h"

/* All zeros is the empty set. */
typedef struct {
    uint64_t *slots; /* open addressing; each holds a value and a count */
    uint32_t capacity, used;
    uint64_t count, min, max;
    uint64_t max_tick; /* when the maximum first occurred */
} Stats;

/* A value whose count fills its slot carries on in another. */
enum { STATS_COUNT_BITS = 22, STATS_COUNT_MAX = (1 << STATS_COUNT_BITS) - 1 };

static inline uint32_t stats_hash(uint64_t value) {
    return (uint32_t)(value * 0x9E3779B97F4A7C15U >> 32);
}

void stats_add_slowly(Stats *stats, uint64_t value, uint64_t tick);

/* Values are below 2^42, which is three machine days. */
static inline void stats_add(Stats *stats, uint64_t value, uint64_t tick) {
    uint64_t *slot = stats->slots ? &stats->slots[stats_hash(value) & (stats->capacity - 1)] : NULL;
    if (G_LIKELY(slot && *slot - (value << STATS_COUNT_BITS) - 1 < STATS_COUNT_MAX - 1)) {
        ++*slot;
        stats->count++;
    } else {
        stats_add_slowly(stats, value, tick);
    }
}

void stats_add_many(Stats *stats, uint64_t value, uint64_t times);
void stats_merge(Stats *into, const Stats *from);
void stats_clear(Stats *stats);

/* The least of the most common values; 0 for none. */
uint64_t stats_mode(const Stats *stats);

/* How many samples are at least `least`. */
uint64_t stats_count_from(const Stats *stats, uint64_t least);

/* The distinct values in rising order. Free `bins` with g_free(). */
Histogram stats_histogram(const Stats *stats);

/* By nearest rank. The histogram is not empty. */
uint64_t histogram_percentile(const Histogram *histogram, unsigned percent);
double histogram_mean(const Histogram *histogram);

/* Lengths, in both units. */
typedef struct {
    Stats cycles, ticks;
} TimeStats;

static inline void time_stats_add(TimeStats *stats, Time length, uint64_t tick) {
    stats_add(&stats->cycles, length.cycles, tick);
    stats_add(&stats->ticks, length.ticks, tick);
}

void time_stats_merge(TimeStats *into, const TimeStats *from);
void time_stats_clear(TimeStats *stats);

#endif
