/* Catches a sprite control block being drawn, or reused, while another task is writing it. */
#ifndef QPROF_BLOCKS_H
#define QPROF_BLOCKS_H

#include "sim/analysis/hazards.h"
#include "sim/analysis/watches.h"

/* A thread or an interrupt handler: code that can be suspended in the middle of a sequence. */
typedef struct {
    const Task *task;
    uint32_t run;    /* differs for each thread, and for each run of a handler */
    uint64_t cycles; /* its own clock */
} Actor;

typedef struct {
    Hazards *hazards;
    Watches *watches;
    GArray *list;
    uint16_t number_at[MEMORY_SIZE]; /* the block that holds each address, from 1 */
} Blocks;

/* `blocks` starts as zeros. */
void blocks_init(Blocks *blocks, Hazards *hazards, Watches *watches);
void blocks_deinit(Blocks *blocks);

/* The chain from `first` is about to be drawn. Its blocks are watched from now on. */
void blocks_draw(Blocks *blocks, const Actor *actor, uint16_t first, const Event *go);

/* For WATCHER_BLOCK. */
void blocks_write(Blocks *blocks, const Actor *actor, const Event *write);

#endif
