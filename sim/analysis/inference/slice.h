/* Traces the instructions before one indirect transfer, and follows its target back through them
 * to the indexed and pointer loads that it came from. */
#ifndef QPROF_SLICE_H
#define QPROF_SLICE_H

#include "sim/analysis/inference/sites.h"
#include "sim/analysis/inference/suspects.h"
#include "sim/analysis/rerun.h"

enum { SLICE_LOADS = 12 };

typedef struct {
    Site dispatch;
    unsigned count;
    struct {
        Site site;
        uint16_t slot;    /* the address that it read */
    } loads[SLICE_LOADS]; /* the latest first */
} Slice;

/* Leaves the machine just after that transfer, which is one of the suspect's first two. */
Slice slice_find(Rerun *rerun, const Suspect *suspect);

#endif
