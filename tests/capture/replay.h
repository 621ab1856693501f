/* Runs the model and the simulator beside a capture, and finds where they first differ from it. */
#ifndef QPROF_TESTS_REPLAY_H
#define QPROF_TESTS_REPLAY_H

#include "sim/image/image.h"
#include "tests/capture/capture.h"

/* From the end of the write that puts the CPU to sleep until its next cycle, in ticks. */
typedef struct {
    uint64_t tick; /* in the capture */
    uint64_t console, simulator;
} Sleep;

typedef struct {
    uint64_t first_tick, last_tick; /* in the capture, of what agreed */
    uint64_t cycles, bursts, refreshes, steps;
    GArray *sleeps;   /* of Sleep */
    char *difference; /* NULL if they agreed to the capture's end */
} Agreement;

/* Starts at the instruction at `from`, where the capture first reads it and the program first runs
 * it. The model is compared in every cycle. The simulator is compared at every instruction if
 * `stepped`, and otherwise runs freely and is compared wherever the CPU sleeps and at the end. */
bool replay_capture(const GArray *cycles, const Image *image, uint16_t from, bool stepped,
                    Agreement *agreement, GError **error);

void agreement_deinit(Agreement *agreement);

#endif
