/* How a machine's sound reaches whoever listens. */
#ifndef QPROF_SOUND_H
#define QPROF_SOUND_H

#include <stddef.h>
#include <stdint.h>

enum { SOUND_RATE = 48000, SOUND_SIDES = 2 };

typedef struct {
    int16_t sides[SOUND_SIDES]; /* left, then right */
} Sample;

/* `first` counts samples from power-on. They come in order and without gaps, but a machine that
 * starts again, from power-on or from a snapshot, plays the same ones again. */
typedef struct {
    void (*play)(void *context, uint64_t first, const Sample *samples, size_t count);
    void *context;
} SoundSink;

#endif
