/* Tries whether one of a slice's loads takes entries out of a queue, by running on at full speed
 * and watching who writes the slots that each reads. */
#ifndef QPROF_TRIAL_H
#define QPROF_TRIAL_H

#include "sim/analysis/inference/slice.h"

typedef struct {
    Site take, dispatch;
    GArray *posts;        /* Site; the caller frees it */
    uint64_t unexplained; /* dispatches of what none of them had posted */
    bool may_be_buffer;   /* it is always filled from the same slot, once it has been emptied */
} Finding;

/* The machine is where slice_find() has left it. A load that does well at first is then tried on
 * the whole run, which also shows the posts that are rare. Returns whether it is a queue's. */
bool trial_run(Rerun *rerun, const Suspect *suspect, const Slice *slice, Finding *finding);

#endif
