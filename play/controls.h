/* The keyboard and the gamepads, as the console's buttons and as orders to qprof. */
#ifndef QPROF_CONTROLS_H
#define QPROF_CONTROLS_H

#include <SDL.h>
#include <stdbool.h>

/* Bits above those of Button. */
typedef enum {
    ORDER_PAUSE = 1 << 16,
    ORDER_STEP = 1 << 17,
    ORDER_REWIND = 1 << 18,
    ORDER_FAST = 1 << 19,
    ORDER_MARK = 1 << 20,
    ORDER_LEAVE = 1 << 21,
} Order;

/* What is held, as Button and Order bits. It starts as zeros. */
typedef struct {
    uint32_t keys, pad, stick;
} Controls;

/* Returns the Orders that the event has just given. */
uint32_t controls_take(Controls *controls, const SDL_Event *event);

uint32_t controls_held(const Controls *controls);

/* The Buttons that are held. The directions are turned with the screen; see Image.rotation. */
uint16_t controls_buttons(const Controls *controls, unsigned rotation);

#endif
