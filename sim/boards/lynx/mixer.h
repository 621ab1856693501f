/* Turns the four audio channels into samples. It follows copies of them, so that the machine runs
 * the same whether or not anyone listens. */
#ifndef QPROF_MIXER_H
#define QPROF_MIXER_H

#include "sim/boards/lynx/audio.h"
#include "sim/sound.h"

/* The Lynx II's registers from $FD40: ATTEN for each channel, MPAN, and at the end MSTEREO. */
enum { STEREO_PAN = 0x04, STEREO_MUTE = 0x10, STEREO_REGISTERS };

enum { MIXER_BLOCK = 128 };

/* A channel as it stood after the last write to any. */
typedef struct {
    Timbre tone;
    Wave wave;
    Pulses steps;
    int gains[SOUND_SIDES];
} Voice;

typedef struct {
    Voice voices[AUDIO_CHANNELS];
    uint64_t first;                                /* the first sample that has not been played */
    int32_t levels[SOUND_SIDES];                   /* of the sample before it */
    int32_t changes[MIXER_BLOCK + 1][SOUND_SIDES]; /* from each sample to the next */
} Mixer;

void mixer_init(Mixer *mixer);

/* Plays every sample that has ended by `tick`. */
void mixer_play(Mixer *mixer, SoundSink sink, uint64_t tick);

/* After a write at `tick` to any timer, channel or stereo register. */
void mixer_follow(Mixer *mixer, SoundSink sink, Channel *channels, Timers *timers,
                  const uint8_t *stereo, uint64_t tick);

#endif
