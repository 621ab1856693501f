/* Steps Mikey's four audio channels. */
#include "sim/boards/lynx/audio.h"

#include <glib.h>

enum { VOLUME, FEEDBACK, OUTPUT, SHIFT, BACKUP, CONTROL, COUNT, OTHER };
enum { CONTROL_TAP_7 = 0x80, CONTROL_INTEGRATE = 0x20, SHIFTER_MASK = 0xFFF };

Timbre audio_tone(const Channel *channel, const Timer *timer) {
    unsigned taps = (channel->feedback & 0x3FU) | (channel->feedback & 0xC0U) << 4 |
                    (timer->control & CONTROL_TAP_7);
    return (Timbre){(uint16_t)taps, channel->volume, timer->control & CONTROL_INTEGRATE};
}

Wave audio_step(Wave wave, Timbre tone) {
    unsigned bit = !__builtin_parity(wave.shifter & tone.taps);
    int level = bit ? tone.volume : -tone.volume;
    if (tone.integrate)
        level = CLAMP(level + wave.output, INT8_MIN, INT8_MAX);
    return (Wave){(uint16_t)(((unsigned)wave.shifter << 1 | bit) & SHIFTER_MASK), (int8_t)level};
}

/* Takes the steps that the timer's borrows call for. Once the wave repeats, which Brent's method
 * finds, whole periods are left out. */
void audio_catch_up(Channel *channel, Timers *timers, unsigned unit, uint64_t tick) {
    const Timer *timer = &timers->units[unit];
    timers_pass(timers, unit, tick);
    Timbre tone = audio_tone(channel, timer);
    Wave wave = channel->wave, mark = wave;
    uint64_t owed = timer->total - channel->steps, since_mark = 0, stride = 1;
    while (owed) {
        wave = audio_step(wave, tone);
        owed--;
        since_mark++;
        if (wave.shifter == mark.shifter && wave.output == mark.output) {
            owed %= since_mark;
        } else if (since_mark == stride) {
            mark = wave;
            since_mark = 0;
            stride *= 2;
        }
    }
    channel->wave = wave;
    channel->steps = timer->total;
}

uint8_t audio_read(Channel *channel, Timers *timers, unsigned unit, unsigned reg, uint64_t tick) {
    if (reg == OUTPUT || reg == SHIFT || reg == OTHER)
        audio_catch_up(channel, timers, unit, tick);
    switch (reg) {
    case VOLUME:
        return (uint8_t)channel->volume;
    case FEEDBACK:
        return channel->feedback;
    case OUTPUT:
        return (uint8_t)channel->wave.output;
    case SHIFT:
        return (uint8_t)channel->wave.shifter;
    case OTHER:
        return (uint8_t)((channel->wave.shifter >> 4 & 0xF0) |
                         timers_read(timers, unit, TIMER_CTLB, tick));
    default:
        return timers_read(timers, unit, reg - BACKUP, tick);
    }
}

uint64_t audio_next_change(Timers *timers, unsigned unit, unsigned reg, uint64_t tick) {
    if (reg >= BACKUP)
        return timers_next_change(timers, unit, reg - BACKUP, tick);
    if (reg < OUTPUT)
        return NEVER;
    timers_pass(timers, unit, tick);
    return timers->units[unit].borrows.next;
}

void audio_write(Channel *channel, Timers *timers, unsigned unit, unsigned reg, uint8_t value,
                 uint64_t tick) {
    if (reg != BACKUP && reg != COUNT)
        audio_catch_up(channel, timers, unit, tick);
    if (reg >= BACKUP)
        timers_write(timers, unit, reg - BACKUP, value, tick);
    switch (reg) {
    case VOLUME:
        channel->volume = (int8_t)value;
        break;
    case FEEDBACK:
        channel->feedback = value;
        break;
    case OUTPUT:
        channel->wave.output = (int8_t)value;
        break;
    case SHIFT:
        channel->wave.shifter = (channel->wave.shifter & 0xF00) | value;
        break;
    case OTHER:
        audio_catch_up(channel, timers, unit, tick); /* the write may have given a clock */
        channel->wave.shifter = (uint16_t)((value & 0xF0) << 4 | (channel->wave.shifter & 0xFF));
        break;
    default:
        break;
    }
}
