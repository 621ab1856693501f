/* A sample is the exact average of the mix over its 333 1/3 ticks. A change of level is shared
 * between the sample that it falls in and the next, and the changes are then summed. */
#include "sim/boards/lynx/mixer.h"

#include <glib.h>
#include <string.h>

/* Time is counted in thirds of a tick. */
enum { THIRDS = 3, SAMPLE_THIRDS = 1000 };

/* Attenuation is in sixteenths. Four channels at full volume fill 16 bits. */
enum { FULL_GAIN = 16, LOUDNESS = 4 };

void mixer_init(Mixer *mixer) {
    *mixer = (Mixer){0};
    for (unsigned i = 0; i < AUDIO_CHANNELS; i++)
        mixer->voices[i].steps = (Pulses){NEVER, NEVER};
}

static void change_level(Mixer *mixer, const Voice *voice, int change, uint64_t tick) {
    uint64_t start = mixer->first * SAMPLE_THIRDS, at = MAX(tick * THIRDS, start) - start;
    size_t sample = at / SAMPLE_THIRDS;
    int before = (int)(at % SAMPLE_THIRDS);
    for (unsigned side = 0; side < SOUND_SIDES; side++) {
        mixer->changes[sample][side] += change * voice->gains[side] * (SAMPLE_THIRDS - before);
        mixer->changes[sample + 1][side] += change * voice->gains[side] * before;
    }
}

static void step_voices(Mixer *mixer, uint64_t tick) {
    for (Voice *voice = mixer->voices; voice < mixer->voices + AUDIO_CHANNELS; voice++) {
        for (; voice->steps.next <= tick; voice->steps.next += voice->steps.period) {
            Wave wave = audio_step(voice->wave, voice->tone);
            if (wave.output != voice->wave.output)
                change_level(mixer, voice, wave.output - voice->wave.output, voice->steps.next);
            voice->wave = wave;
        }
    }
}

static void play_samples(Mixer *mixer, SoundSink sink, size_t count) {
    Sample samples[MIXER_BLOCK];
    for (size_t i = 0; i < count; i++) {
        for (unsigned side = 0; side < SOUND_SIDES; side++) {
            mixer->levels[side] += mixer->changes[i][side];
            samples[i].sides[side] = (int16_t)(mixer->levels[side] * LOUDNESS / SAMPLE_THIRDS);
        }
    }
    size_t kept = (MIXER_BLOCK + 1 - count) * sizeof mixer->changes[0];
    memmove(mixer->changes, mixer->changes + count, kept);
    memset((char *)mixer->changes + kept, 0, sizeof mixer->changes - kept);
    sink.play(sink.context, mixer->first, samples, count);
    mixer->first += count;
}

/* Takes the voices up to `tick`, and plays the blocks that are then whole. */
static void mix_until(Mixer *mixer, SoundSink sink, uint64_t tick) {
    for (uint64_t end; (end = (mixer->first + MIXER_BLOCK) * SAMPLE_THIRDS) <= tick * THIRDS;) {
        step_voices(mixer, (end - 1) / THIRDS);
        play_samples(mixer, sink, MIXER_BLOCK);
    }
    step_voices(mixer, tick);
}

void mixer_play(Mixer *mixer, SoundSink sink, uint64_t tick) {
    mix_until(mixer, sink, tick);
    uint64_t ended = tick * THIRDS / SAMPLE_THIRDS;
    if (ended > mixer->first)
        play_samples(mixer, sink, ended - mixer->first);
}

/* The left side has the high nibble of each register. */
static int side_gain(const uint8_t *stereo, unsigned channel, unsigned side) {
    unsigned shift = side == 0 ? 4 : 0;
    if (stereo[STEREO_MUTE] >> (shift + channel) & 1)
        return 0;
    return stereo[STEREO_PAN] >> (shift + channel) & 1 ? stereo[channel] >> shift & 15 : FULL_GAIN;
}

void mixer_follow(Mixer *mixer, SoundSink sink, Channel *channels, Timers *timers,
                  const uint8_t *stereo, uint64_t tick) {
    mix_until(mixer, sink, tick);
    for (unsigned i = 0; i < AUDIO_CHANNELS; i++) {
        Voice *voice = &mixer->voices[i];
        const Timer *timer = &timers->units[TIMER_AUDIO + i];
        change_level(mixer, voice, -voice->wave.output, tick);
        audio_catch_up(&channels[i], timers, TIMER_AUDIO + i, tick);
        *voice = (Voice){audio_tone(&channels[i], timer),
                         channels[i].wave,
                         timer->borrows,
                         {side_gain(stereo, i, 0), side_gain(stereo, i, 1)}};
        change_level(mixer, voice, voice->wave.output, tick);
    }
}
