/* What the screen shows. It keeps the pens that DMA fetched and the changes to the palette, and
 * makes pixels of them only when asked. */
#ifndef QPROF_DISPLAY_H
#define QPROF_DISPLAY_H

#include "sim/boards/lynx/stalls.h"
#include "sim/machine.h"

/* The palette is 16 GREEN registers, then 16 BLUERED. */
enum { PENS = 16, PALETTE_SIZE = 2 * PENS, GREEN_MASK = 0x0F };

enum { DISPCTL_DMA = 0x01, DISPCTL_FLIP = 0x02 };

typedef struct FrameRecording FrameRecording;

typedef struct {
    uint8_t palette[PALETTE_SIZE];
    uint16_t address;
    uint8_t control;
    FrameRecording *recording; /* NULL if no picture will be asked for */
} Display;

/* The present, as the display sees it. */
typedef struct {
    const Raster *raster;
    uint32_t offset; /* ticks into the frame */
    const uint8_t *memory;
} Beam;

/* Every pen starts white, which small demos rely on. */
void display_init(Display *display, bool pictures);
void display_deinit(Display *display);
void display_transfer(Display *display, Transfer *transfer);

/* A Screen's width, and a pixel's place in it. `rotation` is as in Image. */
unsigned display_width(unsigned rotation);
size_t display_rotate(size_t pixel, unsigned rotation);

/* The rest need a recording. */

/* Fetches what DMA has fetched by now. Call it before a register or much of memory changes. */
void display_scan(Display *display, Beam beam);

/* Records a change that has just been made to the palette. */
void display_note_color(Display *display, Beam beam, unsigned index);

void display_end_frame(Display *display, Beam beam);

/* Whether the program draws in the buffer on show, so that each line should be scanned in time. */
bool display_is_raced(const Display *display);

/* The last whole frame. `rotation` is as in Image. */
void display_render(const Display *display, unsigned rotation, Screen *screen);

#endif
