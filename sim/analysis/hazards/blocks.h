/* Catches a sprite control block being drawn, or reused, while another task is writing it. */
#ifndef QPROF_BLOCKS_H
#define QPROF_BLOCKS_H

#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/hazards/touches.h"
#include "sim/analysis/present.h"

typedef struct Blocks Blocks;

Blocks *blocks_new(Hazards *hazards, Touches *touches);
void blocks_free(Blocks *blocks);

/* At the machine's present, for TAP_DRAW. Once two strands have used a block, every draw of it and
 * every write to it is logged. */
void blocks_tap(Blocks *blocks, uint16_t chain);

/* For LOG_BLOCK and LOG_WRITE. */
void blocks_take(Blocks *blocks, const Record *record, const Present *present);

#endif
