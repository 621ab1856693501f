/* A short checksum of each picture since power-on, by which two runs can be told to have parted. */
#ifndef QPROF_TRAIL_H
#define QPROF_TRAIL_H

#include <stdint.h>

enum { TRAIL_MARKS = 2048 };

/* All zeros is the empty trail. */
typedef struct {
    uint64_t swaps;
    unsigned shift; /* a mark is the sum of the checksums of 2^shift pictures */
    uint16_t marks[TRAIL_MARKS];
} Trail;

/* At a swap, given the buffer that is being replaced: unlike the new one, it is sure to be whole.
 */
void trail_add(Trail *trail, const uint8_t *memory, uint16_t buffer);

/* The whole marks, as `run.trail.marks` of qprof-report(5). Free with g_free(). */
char *trail_text(const Trail *trail);

#endif
