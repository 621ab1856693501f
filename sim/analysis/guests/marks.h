/* Reads the tables in which our runtime describes itself; see runtime/include/qp_marks.inc. */
#ifndef QPROF_MARKS_H
#define QPROF_MARKS_H

#include "sim/analysis/hazards/watchers.h"
#include "sim/analysis/taps/functions.h"
#include "sim/analysis/taps/probes.h"
#include "sim/image/image.h"

typedef struct {
    Probes *probes;
    Functions *functions;
    Watchers *watchers;
    const Image *image;
    GHashTable *tables; /* checksums of those already read */
    uint16_t heap;      /* the heap's descriptor, or 0 */
} Marks;

void marks_init(Marks *marks, Probes *probes, Functions *functions, Watchers *watchers,
                const Image *image);
void marks_deinit(Marks *marks);

/* Adds the probes and roles of every table in memory that is new. */
void marks_scan(Marks *marks, const uint8_t *memory);

#endif
