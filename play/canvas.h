/* What the window shows: the game's screen, and under it the load, the state and the keys. */
#ifndef QPROF_CANVAS_H
#define QPROF_CANVAS_H

#include "play/take.h"

enum {
    CANVAS_WIDTH = SCREEN_WIDTH,
    PANEL_HEIGHT = 58,
    TALLEST_CANVAS = SCREEN_WIDTH + PANEL_HEIGHT
};

typedef struct {
    unsigned height;
    uint32_t pixels[TALLEST_CANVAS][CANVAS_WIDTH]; /* 0xRRGGBB */
} Canvas;

/* `allowed_ticks` is the time that a picture may take. `state` is a word such as "paused". */
void canvas_draw(Canvas *canvas, const Take *take, uint64_t allowed_ticks, const char *state);

#endif
