/* Counts values in pages, and works out percentiles from them. */
#include "sim/analysis/stats.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 4, SMALL_CAPACITY = 64, DRAWN_BINS = 1024 };

/* The page with this number, or the empty slot for it. */
static StatsPage *find_page(const Stats *stats, uint64_t number) {
    uint32_t slot = stats_slot(stats, number);
    while (stats->pages[slot].number && stats->pages[slot].number != number)
        slot = (slot + 1) & (stats->capacity - 1);
    return &stats->pages[slot];
}

/* Small tables are kept sparse, so that a page is nearly always in the first slot tried. */
static void make_room(Stats *stats) {
    if (stats->pages &&
        stats->used < stats->capacity / 4 * (stats->capacity < SMALL_CAPACITY ? 1 : 3))
        return;
    g_autofree StatsPage *old = stats->pages;
    uint32_t old_capacity = old ? stats->capacity : 0;
    stats->capacity = MAX(2 * old_capacity, FIRST_CAPACITY);
    stats->pages = g_new0(StatsPage, stats->capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i].number)
            *find_page(stats, old[i].number) = old[i];
}

void stats_add_many(Stats *stats, uint64_t value, uint64_t times) {
    if (!times)
        return;
    stats->min = stats->count ? MIN(stats->min, value) : value;
    stats->max = MAX(stats->max, value);
    stats->count += times;
    uint64_t number = value / STATS_PAGE + 1;
    StatsPage *page = stats->pages ? find_page(stats, number) : NULL;
    if (!page || !page->number) {
        make_room(stats);
        page = find_page(stats, number);
        page->number = number;
        stats->used++;
    }
    times += page->counts[value % STATS_PAGE];
    page->counts[value % STATS_PAGE] = (uint8_t)times;
    if (times > UINT8_MAX && !stats->carries)
        stats->carries = g_new0(Stats, 1);
    if (times > UINT8_MAX)
        stats_add_many(stats->carries, value, times >> 8);
}

void stats_add_slowly(Stats *stats, uint64_t value, uint64_t tick) {
    if (!stats->count || value > stats->max)
        stats->max_tick = tick;
    stats_add_many(stats, value, 1);
}

void stats_merge(Stats *into, const Stats *from) {
    if (from->count && (!into->count || from->max > into->max))
        into->max_tick = from->max_tick;
    Histogram histogram = stats_histogram(from);
    for (size_t i = 0; i < histogram.count; i++)
        stats_add_many(into, histogram.bins[i].value, histogram.bins[i].count);
    g_free(histogram.bins);
}

void stats_clear(Stats *stats) {
    if (stats->carries)
        stats_clear(stats->carries);
    g_free(stats->carries);
    g_free(stats->pages);
    *stats = (Stats){0};
}

static int compare_numbers(const void *left, const void *right) {
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Writes the page's bins, and perhaps one more. Returns their end. */
static Bin *read_page(const Stats *stats, uint64_t number, Bin *bin) {
    uint64_t counts[STATS_PAGE] = {0};
    for (unsigned shift = 0; stats; stats = stats->carries, shift += 8) {
        const StatsPage *page = find_page(stats, number); /* an empty slot counts nothing */
        for (size_t i = 0; i < STATS_PAGE; i++)
            counts[i] |= (uint64_t)page->counts[i] << shift;
    }
    for (size_t i = 0; i < STATS_PAGE; i++) {
        *bin = (Bin){(number - 1) * STATS_PAGE + i, counts[i]};
        bin += counts[i] != 0;
    }
    return bin;
}

Histogram stats_histogram(const Stats *stats) {
    g_autofree uint64_t *numbers = g_new(uint64_t, stats->used + 1);
    size_t used = 0;
    for (uint32_t i = 0; i < stats->capacity; i++)
        if (stats->pages[i].number)
            numbers[used++] = stats->pages[i].number;
    qsort(numbers, used, sizeof *numbers, compare_numbers);
    Bin *bins = g_new(Bin, MIN(used * STATS_PAGE, stats->count) + 1);
    Bin *end = bins;
    for (size_t page = 0; page < used; page++)
        end = read_page(stats, numbers[page], end);
    return (Histogram){.bins = bins, .count = (size_t)(end - bins)};
}

void histogram_coarsen(Histogram *histogram) {
    Bin *bins = histogram->bins;
    size_t last = histogram->count - 1, count = 1;
    uint64_t width =
        histogram->count > DRAWN_BINS ? (bins[last].value - bins->value) / DRAWN_BINS : 0;
    for (size_t i = 1; i <= last; i++) {
        if (i < last && bins[i].value - bins[count - 1].value <= width)
            bins[count - 1].count += bins[i].count;
        else
            bins[count++] = bins[i];
    }
    histogram->bins = g_renew(Bin, bins, count);
    histogram->count = count;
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
    Histogram histogram = stats_histogram(stats);
    uint64_t count = 0;
    for (size_t i = 0; i < histogram.count; i++)
        count += histogram.bins[i].value >= least ? histogram.bins[i].count : 0;
    g_free(histogram.bins);
    return count;
}
