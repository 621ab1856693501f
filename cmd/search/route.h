/* One way through a run: what is pressed when, and which interrupts come late. */
#ifndef QPROF_ROUTE_H
#define QPROF_ROUTE_H

#include "sim/boards/script.h"

/* From this frame on, these buttons are held. Frames count from the end of the user's script. */
typedef struct {
    uint64_t frame;
    uint16_t buttons;
} Press;

typedef struct {
    GArray *presses; /* in order */
    GArray *delays;  /* Delay */
} Route;

Route *route_new(void);
Route *route_copy(const Route *route);
void route_free(Route *route);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Route, route_free)

/* Drops the presses after `frame`. */
void route_cut(Route *route, uint64_t frame);

/* Plays at random in the frames after `first`, up to `last`. The rest stays as it is. */
void route_improvise(Route *route, uint64_t first, uint64_t last, GRand *random);

/* Makes one small change after `first`: a few frames of other play, or all later presses a little
 * sooner or later. */
void route_tweak(Route *route, uint64_t first, GRand *random);

/* A number of frames or steps: mostly small, and now and then up to 2^bits. */
uint64_t route_draw_distance(GRand *random, int bits);

/* Whether both press the same, up to and including frame `last`. */
bool route_agrees(const Route *route, const Route *other, uint64_t last);

/* Whether it delays two firings of one source in a row, which may bring them together. */
bool route_bunches_interrupts(const Route *route);

/* Takes out the delays or the presses from `first` up to `end`. The earlier of two such delays
 * never stays alone, so returns the first that went. */
guint route_omit(Route *route, bool delays, guint first, guint end);

/* Makes `script` the user's, which may be NULL, followed by the route. */
void route_to_script(const Route *route, const Script *base, Script *script);

/* The lines that follow the user's script in a file. */
void route_print(const Route *route, bool has_base, GString *text);

#endif
