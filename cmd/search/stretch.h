/* Plays a stretch of a route from a snapshot, and notes what was new in it and how heavy it was. */
#ifndef QPROF_STRETCH_H
#define QPROF_STRETCH_H

#include "cmd/search/ground.h"

enum { CHECKPOINT_FRAMES = 12 };

/* Made by checkpoint_new(), and shared with g_atomic_rc_box_acquire(). */
typedef struct {
    uint64_t frame; /* that has just begun */
    MachineSnapshot *snapshot;
} Checkpoint;

Checkpoint *checkpoint_new(const Scout *scout);
void checkpoint_release(void *checkpoint);

enum { MOST_STEPS = 32 };

/* What the search has reached so far. */
typedef struct {
    uint8_t code[MEMORY_SIZE]; /* by address: a bit for each group of opcodes that has run there */
    uint32_t steps[MEMORY_SIZE][MOST_STEPS]; /* by cell and value less 1: the earliest frame in
                                                which it counted up to that, or 0 */
} Reach;

/* An addition to that. */
typedef struct {
    uint16_t address;
    uint8_t value;
    bool is_code;
    uint32_t frame; /* the one after that in which it came */
} Novelty;

/* Adds it, and returns whether it was still new. */
bool reach_add(Reach *reach, Novelty novelty);

/* The work of the picture that ended in a frame, or the dearest call of the ground's routine. */
typedef struct {
    uint64_t frame, load;
} Peak;

typedef struct {
    /* Given. */
    const Checkpoint *start;
    Route *route;
    uint64_t last_frame;

    /* Found. */
    GPtrArray *checkpoints; /* every CHECKPOINT_FRAMES after the start */
    GArray *peaks;          /* in order of their frames */
    GArray *novelties;      /* likewise */
    GPtrArray *arrivals; /* Checkpoints: after the first few frames with novelties, and the last */
} ScoutedStretch;

void stretch_play(ScoutedStretch *stretch, const Ground *ground, const Reach *reach, Scout *scout);
void stretch_deinit(ScoutedStretch *stretch);

#endif
