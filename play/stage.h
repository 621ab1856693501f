/* The window and the loudspeaker, on SDL2, and the loop that keeps a take to the console's speed.
 */
#ifndef QPROF_STAGE_H
#define QPROF_STAGE_H

#include "play/take.h"

typedef struct Stage Stage;

/* Fails if there is no display. With no sound device it plays in silence, and says so. */
Stage *stage_open(const Program *program, GError **error);
void stage_close(Stage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, stage_close)

SoundSink stage_sound(Stage *stage);

/* Returns when the player leaves, after Ctrl-C, or after `last_frame` frames if that is not 0. */
void stage_play(Stage *stage, Take *take, uint64_t last_frame);

#endif
