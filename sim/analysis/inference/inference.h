/* Finds the queues that no profile or mark describes, and describes them as a profile would. */
#ifndef QPROF_INFERENCE_H
#define QPROF_INFERENCE_H

#include "sim/analysis/hindsight.h"
#include "sim/analysis/inference/suspects.h"
#include "sim/analysis/rerun.h"

/* After a whole pass, whose watches and costs it clears. `known` holds every QueueKind, for their
 * names. Returns an array of InferredQueue. */
GArray *inference_run(const Waypoints *waypoints, const Suspects *suspects, const Symbols *symbols,
                      const GPtrArray *known);

/* The queue as an entry of a profile's `queues`. */
cJSON *inference_profile(const InferredQueue *queue, const Symbols *symbols);

#endif
