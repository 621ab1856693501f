/* Plays a stretch of a route from a snapshot, and notes what was new in it and how heavy it was. */
#ifndef QPROF_STRETCH_H
#define QPROF_STRETCH_H

#include "cmd/search/gauge.h"

enum { CHECKPOINT_FRAMES = 12 };

/* Made by checkpoint_new(), and shared with g_atomic_rc_box_acquire(). */
typedef struct {
    uint64_t frame; /* that has just begun */
    MachineSnapshot *snapshot;
    Gauge gauge;
} Checkpoint;

Checkpoint *checkpoint_new(const Scout *scout, const Gauge *gauge);
void checkpoint_release(void *checkpoint);

/* What can happen at an address: its cell counts up to one of these values, or an instruction
 * runs there. Overlays share addresses, so opcodes are told apart, in groups. */
enum { MOST_STEPS = 32, OPCODE_GROUPS = 7, EVENTS = MOST_STEPS + OPCODE_GROUPS };

/* Routines are counted by their address modulo this prime. */
enum { ROUTINE_KEYS = 4093, NO_TRAIT = ROUTINE_KEYS };

/* What the search has reached so far. */
typedef struct {
    uint32_t earliest[EVENTS][MEMORY_SIZE]; /* a Novelty's frame, or 0 */
    uint64_t calls[ROUTINE_KEYS], frames;
} Reach;

/* An addition to that. */
typedef struct {
    uint16_t address;
    uint8_t event;  /* a value less 1, or MOST_STEPS and a group */
    uint32_t frame; /* the one after that in which it came */
} Novelty;

/* Adds it, and returns whether it was still new. */
bool reach_add(Reach *reach, Novelty novelty);

/* The highest load that ended in a frame. */
typedef struct {
    uint64_t frame;
    double load;
    unsigned trait; /* the key of the rarest routine that ran in it, if that is rare */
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
    uint32_t calls[ROUTINE_KEYS];
} ScoutedStretch;

void stretch_play(ScoutedStretch *stretch, const Ground *ground, const Reach *reach, Scout *scout);
void stretch_deinit(ScoutedStretch *stretch);

/* Counts a stretch that has been played towards how rare each routine is. */
void reach_add_calls(Reach *reach, const ScoutedStretch *stretch);

#endif
