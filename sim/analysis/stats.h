/* Exact statistics, kept as a count per distinct value. */
#ifndef QPROF_STATS_H
#define QPROF_STATS_H

#include "sim/analysis/report.h"

/* The counts of STATS_PAGE neighbouring values, modulo 256. */
enum { STATS_PAGE = 64 };

typedef struct {
    uint64_t number; /* from 1; 0 for an empty slot */
    uint8_t counts[STATS_PAGE];
} StatsPage;

/* All zeros is the empty set. Its size levels off at a few bytes for each value in its range. */
typedef struct Stats {
    StatsPage *pages; /* open addressing */
    uint32_t capacity, used;
    uint64_t count, min, max;
    uint64_t max_tick;     /* when the maximum first occurred */
    struct Stats *carries; /* one sample for each 256 of a value; may be NULL */
} Stats;

static inline uint32_t stats_slot(const Stats *stats, uint64_t number) {
    return (uint32_t)(number * 0x9E3779B97F4A7C15U >> 32) & (stats->capacity - 1);
}

void stats_add_slowly(Stats *stats, uint64_t value, uint64_t tick);

static inline void stats_add(Stats *stats, uint64_t value, uint64_t tick) {
    uint64_t number = value / STATS_PAGE + 1;
    StatsPage *page = stats->pages ? &stats->pages[stats_slot(stats, number)] : NULL;
    uint8_t *count = page && page->number == number ? &page->counts[value % STATS_PAGE] : NULL;
    /* A count of 0 may be a new extreme, and one of 255 carries. */
    if (G_LIKELY(count && (uint8_t)(*count - 1) < UINT8_MAX - 1)) {
        ++*count;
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

/* Joins neighbouring bins until there are few enough to draw. */
void histogram_coarsen(Histogram *histogram);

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
