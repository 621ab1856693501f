/* The work of the C threads in the switching workloads. It uses pointers, longs, register
 * variables and function pointers, and its result is known in closed form. */
#ifndef SUM_H
#define SUM_H

#include "verdict.h"

typedef unsigned long (*Term)(unsigned n);

static unsigned long square(unsigned n) { return (unsigned long)n * n; }
static unsigned long cube(unsigned n) { return (unsigned long)n * n * n; }

#define TERMS 100
#define SUM_OF_SQUARES (100L * 101 * 201 / 6)
#define SUM_OF_CUBES (5050L * 5050)

/* Sums the terms over and over. `between` runs after each, if it is given. `mine` counts the sums,
 * and `other` is a count of the other thread's, which must not stay at 0. */
static void keep_summing(Term term, unsigned long expected, void (*between)(void), unsigned *mine,
                         const unsigned *other) {
    unsigned long sum;
    register unsigned long *total = &sum;
    register unsigned n;
    for (;;) {
        *total = 0;
        for (n = 1; n <= TERMS; ++n) {
            *total += term(n);
            if (between)
                between();
        }
        expect(sum == expected, "a sum is wrong");
        expect(++*mine != 8 || *other, "a thread is not running");
    }
}

#endif
