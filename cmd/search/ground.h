/* What every try of one search starts from. It does not change. */
#ifndef QPROF_GROUND_H
#define QPROF_GROUND_H

#include "cmd/search/goal.h"
#include "cmd/search/scout.h"

typedef struct {
    MachineSnapshot *root;                        /* where the user's script ends */
    uint64_t first_tick, last_tick;               /* of the measured run */
    uint64_t root_frame, first_frame, last_frame; /* as a Press counts them */
    bool has_buttons, has_interrupts; /* after the root, the program reads them, or takes them */
    bool has_routine;
    uint16_t routine; /* whose cost the goal's metric is */
} Ground;

/* From the figures of a run with no route. */
void ground_init(Ground *ground, const Goal *goal, const cJSON *figures);
void ground_deinit(Ground *ground);

#endif
