/* How much work each picture took, and what the worst ones did. Until a program's first swap, the
 * frames that end at rest stand in for the swaps. */
#ifndef QPROF_PICTURES_H
#define QPROF_PICTURES_H

#include "sim/analysis/books/calltree.h"
#include "sim/analysis/books/frames.h"

/* The list has the WORST_PICTURES with most work, and then the worst of each other cause. */
enum { WORST_PICTURES = 5, LISTED_PICTURES = 8, SLOW_PICTURES = 128 };

typedef struct {
    const Node *node;
    uint64_t ticks;
    uint64_t switch_ticks; /* the part of them that was spent in switches */
} NodeTicks;

typedef struct {
    uint64_t number; /* the swaps before it */
    Time start, end;
    uint64_t work_ticks;
    uint64_t frames;       /* for which the picture before it was on show */
    uint64_t shown_frame;  /* the first that shows it */
    const Function *cause; /* what did most to make it unusual; NULL if it is not */
    bool is_setting_up;    /* it is the first, and holds the rest of the program's setting up */
    GArray *parts;         /* NodeTicks, of the foreground; they add up to its work */
} Picture;

typedef struct {
    const Window *window;
    CallTree *tree;
    Picture open;
    bool is_measured;     /* whether that one counts */
    Spare spare;          /* up to its start */
    uint64_t shown_frame; /* the first that showed the picture before it */
    Stats work_ticks;
    uint64_t work_total;
    GArray *worst; /* Picture; most work first */
    GArray *slow;  /* Picture, without parts: those that took most frames, if more than one */
    bool keeps_slow;
} Pictures;

void pictures_init(Pictures *pictures, const Window *window, CallTree *tree, bool keeps_slow);
void pictures_deinit(Pictures *pictures);

/* Ends the open picture, after frames_swap() or at the end of a frame. */
void pictures_end(Pictures *pictures, const Frames *frames, Time now, Spare spare);

/* The picture that the run's end cuts off counts only if it has the most work even so. */
void pictures_close(Pictures *pictures, const Frames *frames, Time now, Spare spare);

/* Whether a picture has much more work than one with `usual_ticks`. */
static inline bool picture_stands_out(const Picture *picture, uint64_t usual_ticks) {
    return picture->work_ticks > usual_ticks + usual_ticks / 8;
}

/* Whether no picture before this place in the list has the same cause. */
bool pictures_cause_is_new(const Pictures *pictures, const Picture *picture, guint place);

/* Whether a picture that is listed, or may yet be, starts between these two cycles. */
bool pictures_start_within(const Pictures *pictures, uint64_t from, uint64_t until);

#endif
