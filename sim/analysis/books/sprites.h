/* What each of Suzy's control blocks has cost, and which places in the program had it drawn. */
#ifndef QPROF_SPRITES_H
#define QPROF_SPRITES_H

#include "sim/analysis/books/callstack.h"
#include "sim/analysis/stats.h"
#include "sim/analysis/window.h"

/* The innermost instruction of the program's own source that led to a draw, if any did. */
typedef struct {
    uint16_t address;
    Overlay overlay;
} DrawSite;

typedef struct {
    DrawSite site;
    uint64_t draws, ticks;
} SiteCost;

typedef struct {
    uint16_t address;
    uint64_t draws, pixels, ticks;
    uint64_t repeats, off_screen; /* of those draws */
    uint64_t skips;
    GArray *sites; /* SiteCost */
    guint last_site;
    uint64_t picture; /* Sprites.picture when it was last drawn */
    uint32_t look;    /* of its first draw in that picture */
} Sprite;

typedef struct {
    const Window *window;
    Sprite **by_address;
    GPtrArray *all;
    GHashTable *looks;                /* of the open picture, but for each block's first */
    uint64_t picture;                 /* rises with each */
    uint64_t last_cycle;              /* at which one was finished */
    uint64_t ticks;                   /* all of Suzy's in the window */
    int64_t early_ticks;              /* those of the block in hand that came before it */
    uint64_t open_pixels, open_ticks; /* of the open picture */
    Stats picture_pixels, picture_ticks;
} Sprites;

void sprites_init(Sprites *sprites, const Window *window);
void sprites_deinit(Sprites *sprites);

/* A LOG_SPRITE, at the start of its sleep; and a LOG_SLEEP that began at a tick. */
void sprites_take_block(Sprites *sprites, const Record *record, const CallStack *stack, Time now);
void sprites_take_sleep(Sprites *sprites, const Record *record, uint64_t start_tick);

/* The open picture, which began at a tick, has ended. The first swap ends the loading. */
void sprites_end_picture(Sprites *sprites, uint64_t start_tick, bool was_loading);

#endif
