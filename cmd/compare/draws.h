/* The mean and the spread of a figure over several runs. */
#ifndef QPROF_DRAWS_H
#define QPROF_DRAWS_H

#include <math.h>

/* How many standard deviations chance is allowed. */
#define DRAWS_SPREAD 3.5

typedef struct {
    double count, least, mean, squares;
} Draws;

static inline void draws_add(Draws *draws, double value) {
    if (isnan(value))
        return;
    double distance = value - draws->mean;
    draws->least = draws->count++ ? fmin(draws->least, value) : value;
    draws->mean += distance / draws->count;
    draws->squares += distance * (value - draws->mean);
}

static inline double draws_deviation(const Draws *draws) {
    return sqrt(draws->squares / (draws->count - 1));
}

/* The least that one more draw can be expected to give; NAN if there are too few to tell. */
static inline double draws_sure(const Draws *draws) {
    if (draws->count < 2)
        return NAN;
    return fmin(draws->least, draws->mean - DRAWS_SPREAD * draws_deviation(draws));
}

/* The least that the mean of very many can be; likewise. */
static inline double draws_sure_mean(const Draws *draws) {
    return draws->mean - DRAWS_SPREAD * draws_deviation(draws) / sqrt(draws->count);
}

#endif
