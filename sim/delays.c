/* Looks delays up. The list holds no position, so it is no part of a machine's state. */
#include "sim/delays.h"

#include <stdlib.h>
#include <string.h>

static int compare_delays(const void *left, const void *right) {
    const Delay *a = left, *b = right;
    if (a->firing != b->firing)
        return a->firing < b->firing ? -1 : 1;
    return strcmp(a->source, b->source);
}

void delays_sort(GArray *delays) { g_array_sort(delays, compare_delays); }

uint64_t delays_find(const GArray *delays, const char *source, uint64_t firing) {
    Delay key = {.firing = firing};
    g_strlcpy(key.source, source, sizeof key.source);
    const Delay *found =
        delays->len ? bsearch(&key, delays->data, delays->len, sizeof key, compare_delays) : NULL;
    return found ? found->ticks : 0;
}
