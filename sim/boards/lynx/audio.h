/* The four audio channels. Each is stepped only when someone looks; mixer.h makes their sound. */
#ifndef QPROF_AUDIO_H
#define QPROF_AUDIO_H

#include "sim/boards/lynx/timers.h"

enum { AUDIO_CHANNELS = TIMER_COUNT - TIMER_AUDIO, AUDIO_REGISTERS = 8 };

typedef struct {
    uint16_t shifter; /* 12 bits */
    int8_t output;
} Wave;

typedef struct {
    uint64_t steps; /* how many of its timer's borrows `wave` reflects */
    Wave wave;
    int8_t volume;
    uint8_t feedback;
} Channel;

/* What decides a wave's next step. */
typedef struct {
    uint16_t taps;
    int8_t volume;
    bool integrate;
} Timbre;

Timbre audio_tone(const Channel *channel, const Timer *timer);
Wave audio_step(Wave wave, Timbre tone);

/* Brings the wave of the channel whose timer is `unit` up to `tick`. */
void audio_catch_up(Channel *channel, Timers *timers, unsigned unit, uint64_t tick);

/* Accesses register 0 to 7 of the channel whose timer is `unit`, at that unit's turn. */
uint8_t audio_read(Channel *channel, Timers *timers, unsigned unit, unsigned reg, uint64_t tick);
void audio_write(Channel *channel, Timers *timers, unsigned unit, unsigned reg, uint8_t value,
                 uint64_t tick);

/* As timers_next_change(). */
uint64_t audio_next_change(Timers *timers, unsigned unit, unsigned reg, uint64_t tick);

#endif
