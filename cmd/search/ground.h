/* What every try of one search starts from. It does not change. */
#ifndef QPROF_GROUND_H
#define QPROF_GROUND_H

#include "cmd/search/goal.h"
#include "cmd/search/scout.h"

enum { RUN_BY_FOREGROUND = 1, RUN_BY_BACKGROUND = 2 };

typedef struct {
    MachineSnapshot *root;            /* where the user's script ends */
    uint64_t first_tick, last_tick;   /* of the measured run */
    uint64_t root_frame, last_frame;  /* as a Press counts them */
    int64_t frame_shift;              /* turns the number of a frame in a report into that */
    bool has_buttons, has_interrupts; /* after the root, the program reads them, or takes them */
    bool has_pictures;
    bool seeks_peak;  /* the goal is one bad moment, and not a mean or a count */
    uint8_t *runners; /* RUN_BY bits for each address; NULL if no thread is in the background */
    bool has_routine;
    uint16_t routine; /* whose cost the goal's metric is */
} Ground;

/* From the report of a run with no route. */
void ground_init(Ground *ground, const Goal *goal, const Report *plain);
void ground_deinit(Ground *ground);

#endif
