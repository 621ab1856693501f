/* How busy each frame was, and which were missed. */
#ifndef QPROF_FRAMES_H
#define QPROF_FRAMES_H

#include "sim/analysis/books/calltree.h"
#include "sim/analysis/taps/functions.h"
#include "sim/analysis/tasks.h"
#include "sim/analysis/window.h"

enum { WORST_FRAMES = 5 };

/* Ticks in which the foreground had nothing to do. */
typedef struct {
    uint64_t waiting, background;
} Spare;

/* Frames are ranked by the first four fields, in that order. */
typedef struct {
    uint64_t load_ticks; /* busy in the foreground; all but full counts as full */
    bool playing;        /* pictures had begun to come, so this is not loading */
    uint64_t streak;     /* how many frames in a row ended busy and with no swap */
    uint64_t busy_ticks;
    uint64_t number, start_tick;
    uint64_t age;      /* see Frames.ages; 0 if it ended at rest */
    GArray *tasks;     /* Holding; filled in by the books */
    GArray *functions; /* FunctionTicks; likewise */
} WorstFrame;

/* Frames of one length. */
typedef struct {
    uint64_t number, start_tick, period_ticks;
} FrameSeries;

typedef struct {
    const Window *window;
    uint64_t number, start_tick; /* of the present frame */
    Spare spare;                 /* up to its start */
    GArray *series;

    bool swapped;          /* in the present frame */
    bool swapped_early;    /* ... in its vertical blank, which counts for the frame before */
    bool swapped_late;     /* ... after that */
    bool ended_busy;       /* the frame before; it is judged once the blank is over */
    bool previous_swapped; /* ... after its own blank */
    uint64_t age, streak, pictures;

    uint64_t count, presented, busy_total, period_total;
    Stats busy_ticks, period_ticks;
    Stats ages;  /* for each frame that ended busy: frames since the last picture */
    Stats holds; /* the same for every frame since the first picture */

    uint64_t swaps, measured_swaps, swap_tick;
    uint64_t open_ticks; /* of the measured run, after its last swap */
    uint64_t lead_ticks; /* ... and before its first, if there had been an earlier one */
    Stats swap_intervals;

    WorstFrame worst[WORST_FRAMES]; /* worst first */
    size_t worst_count;
} Frames;

void frames_init(Frames *frames, const Window *window);
void frames_deinit(Frames *frames);

void frames_swap(Frames *frames, uint64_t tick);

/* The first frame that would show a picture which was swapped in now. */
uint64_t frames_next_shown(const Frames *frames, uint64_t tick);

/* Ends the present frame; `busy` is about the code beneath any interrupts. */
void frames_end(Frames *frames, uint64_t tick, Spare spare, bool busy);

/* Judges the last frame, if the run has shown enough; and closes the gap after the last swap. */
void frames_finish(Frames *frames, uint64_t tick);

/* Given how many frames a picture may take. */
uint64_t frames_missed(const Frames *frames, uint64_t interval);

/* Likewise. A picture is counted when it becomes overdue, whether or not it ever comes. */
uint64_t frames_late_pictures(const Frames *frames, uint64_t interval);

/* Before a program's first swap, if it has one, nothing is missed. */
bool frames_is_loading(const Frames *frames, const WorstFrame *frame);

/* The frame that a tick lies in. */
uint64_t frames_at(const Frames *frames, uint64_t tick);

/* NULL unless that frame is among the worst. */
WorstFrame *frames_worst(Frames *frames, uint64_t number);

#endif
