/* Finds what a misspelt word was meant to be.
 *
 *     Nearest nearest = {.word = typed};
 *     for (each right word) nearest_consider(&nearest, right);
 *     fail(error, "unknown key '%s'%s", typed, nearest_hint(&nearest));
 */
#ifndef QPROF_NEAREST_H
#define QPROF_NEAREST_H

#include <stddef.h>

enum { NEAREST_LENGTH = 96 }; /* longer words get no suggestion */

typedef struct {
    const char *word;
    size_t distance;
    char hint[NEAREST_LENGTH + 24];
} Nearest;

void nearest_consider(Nearest *nearest, const char *candidate);

/* `; did you mean 'x'?`, or an empty string if nothing came close. */
const char *nearest_hint(const Nearest *nearest);

#endif
