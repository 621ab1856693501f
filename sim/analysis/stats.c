#include "sim/analysis/stats.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 32, SMALL_CAPACITY = 1024 };

static uint64_t slot_value(uint64_t slot) { return slot >> STATS_COUNT_BITS; }
static uint64_t slot_count(uint64_t slot) { return slot & STATS_COUNT_MAX; }

/* The slot that has room for `value`: its own, or an empty one. */
static uint64_t *find_slot(const Stats *stats, uint64_t value) {
    for (uint32_t index = stats_hash(value);; index++) {
        uint64_t *slot = &stats->slots[index & (stats->capacity - 1)];
        if (!*slot || (slot_value(*slot) == value && slot_count(*slot) < STATS_COUNT_MAX))
            return slot;
    }
}

/* Small tables are kept sparse, so that a value is nearly always in the first slot tried. */
static bool is_full(const Stats *stats) {
    return stats->used >= stats->capacity / 8 * (stats->capacity < SMALL_CAPACITY ? 1 : 6);
}

static void grow(Stats *stats) {
    Stats old = *stats;
    *stats = (Stats){.capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY};
    stats->slots = g_new0(uint64_t, stats->capacity);
    stats_merge(stats, &old);
    stats_clear(&old);
}

void stats_add_many(Stats *stats, uint64_t value, uint64_t times) {
    while (times) {
        if (is_full(stats))
            grow(stats);
        uint64_t *slot = find_slot(stats, value);
        if (!*slot) {
            *slot = value << STATS_COUNT_BITS;
            stats->min = stats->used++ ? MIN(stats->min, value) : value;
            stats->max = MAX(stats->max, value);
        }
        uint64_t part = MIN(times, STATS_COUNT_MAX - slot_count(*slot));
        *slot += part;
        stats->count += part;
        times -= part;
    }
}

void stats_add_slowly(Stats *stats, uint64_t value, uint64_t tick) {
    uint64_t *slot = stats->slots ? find_slot(stats, value) : NULL;
    if (slot && *slot) {
        ++*slot;
        stats->count++;
    } else {
        if (!stats->count || value > stats->max)
            stats->max_tick = tick;
        stats_add_many(stats, value, 1);
    }
}

void stats_merge(Stats *into, const Stats *from) {
    if (from->count && (!into->count || from->max > into->max))
        into->max_tick = from->max_tick;
    for (uint32_t i = 0; i < from->capacity; i++)
        stats_add_many(into, slot_value(from->slots[i]), slot_count(from->slots[i]));
}

void stats_clear(Stats *stats) {
    g_free(stats->slots);
    *stats = (Stats){0};
}

static int compare_bins(const void *left, const void *right) {
    const Bin *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

Histogram stats_histogram(const Stats *stats) {
    Bin *bins = g_new(Bin, stats->used + 1);
    size_t slots = 0, count = 0;
    for (uint32_t i = 0; i < stats->capacity; i++)
        if (stats->slots[i])
            bins[slots++] = (Bin){slot_value(stats->slots[i]), slot_count(stats->slots[i])};
    qsort(bins, slots, sizeof *bins, compare_bins);
    for (size_t i = 0; i < slots; i++) {
        if (count && bins[count - 1].value == bins[i].value)
            bins[count - 1].count += bins[i].count;
        else
            bins[count++] = bins[i];
    }
    return (Histogram){.bins = bins, .count = count};
}

static uint64_t sample_count(const Histogram *histogram) {
    uint64_t samples = 0;
    for (size_t i = 0; i < histogram->count; i++)
        samples += histogram->bins[i].count;
    return samples;
}

uint64_t histogram_percentile(const Histogram *histogram, unsigned percent) {
    uint64_t rank = (sample_count(histogram) * percent + 99) / 100;
    const Bin *bin = histogram->bins;
    for (uint64_t seen = bin->count; seen < rank; seen += bin->count)
        bin++;
    return bin->value;
}

double histogram_mean(const Histogram *histogram) {
    uint64_t sum = 0;
    for (size_t i = 0; i < histogram->count; i++)
        sum += histogram->bins[i].value * histogram->bins[i].count;
    return (double)sum / (double)sample_count(histogram);
}

void time_stats_merge(TimeStats *into, const TimeStats *from) {
    stats_merge(&into->cycles, &from->cycles);
    stats_merge(&into->ticks, &from->ticks);
}

void time_stats_clear(TimeStats *stats) {
    stats_clear(&stats->cycles);
    stats_clear(&stats->ticks);
}

uint64_t stats_mode(const Stats *stats) {
    Histogram histogram = stats_histogram(stats);
    Bin best = {0};
    for (size_t i = 0; i < histogram.count; i++)
        if (histogram.bins[i].count > best.count)
            best = histogram.bins[i];
    g_free(histogram.bins);
    return best.value;
}

uint64_t stats_count_from(const Stats *stats, uint64_t least) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < stats->capacity; i++)
        if (slot_value(stats->slots[i]) >= least)
            count += slot_count(stats->slots[i]);
    return count;
}
