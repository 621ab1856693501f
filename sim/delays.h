/* Interrupts that an input script holds back, to stand for a small change in the program's timing.
 */
#ifndef QPROF_DELAYS_H
#define QPROF_DELAYS_H

#include <glib.h>
#include <stdint.h>

enum { SOURCE_NAME_SIZE = 16 };

typedef struct {
    char source[SOURCE_NAME_SIZE];
    uint64_t firing; /* which of that source's, counted from 1 at power-on */
    uint64_t ticks;
} Delay;

/* Puts a list of Delays in the order that delays_find() needs. */
void delays_sort(GArray *delays);

/* For how many ticks this firing is held back; 0 if it is not. */
uint64_t delays_find(const GArray *delays, const char *source, uint64_t firing);

#endif
