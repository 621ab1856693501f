/* The statistics of a series, against sorting it. */
#include "sim/analysis/stats.h"
#include "tests/support/command.h"

#include <stdlib.h>

static int compare_values(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void percentiles_agree_with_sorting(void **state) {
    (void)state;
    GRand *random = g_rand_new_with_seed(1);
    for (size_t count = 1; count < 3000; count = count * 3 + 1) {
        g_autofree uint64_t *values = g_new(uint64_t, count);
        Stats stats = {0};
        for (size_t i = 0; i < count; i++) {
            values[i] = (uint64_t)g_rand_int_range(random, 0, 200)
                        << g_rand_int_range(random, 0, 30);
            stats_add(&stats, values[i], i);
        }
        uint64_t at_max_tick = values[stats.max_tick];
        qsort(values, count, sizeof *values, compare_values);
        Histogram histogram = stats_histogram(&stats);
        assert_int_equal(stats.min, values[0]);
        assert_int_equal(stats.max, values[count - 1]);
        assert_int_equal(at_max_tick, values[count - 1]);
        assert_int_equal(histogram_percentile(&histogram, 50), values[(count + 1) / 2 - 1]);
        assert_int_equal(histogram_percentile(&histogram, 99), values[count - count / 100 - 1]);
        g_free(histogram.bins);
        stats_clear(&stats);
    }
    g_rand_free(random);
}

static void counts_carry(void **state) {
    (void)state;
    Stats stats = {0};
    stats_add_many(&stats, 7, 99000000);
    stats_add_many(&stats, 9, 1000001);
    Histogram histogram = stats_histogram(&stats);
    assert_int_equal(histogram.count, 2);
    assert_int_equal(histogram.bins[0].count, 99000000);
    assert_int_equal(histogram_percentile(&histogram, 99), 9);
    g_free(histogram.bins);
    stats_clear(&stats);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_agree_with_sorting),
        cmocka_unit_test(counts_carry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
