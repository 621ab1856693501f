/* Mikey's registers, by their offset from $FD00. */
#ifndef QPROF_MIKEY_H
#define QPROF_MIKEY_H

#include "sim/boards/lynx/console.h"

enum { MIKEY_START = 0xFD00 };

enum {
    MIKEY_TIM0BKUP = 0x00,
    MIKEY_TIM0CTLA = 0x01,
    MIKEY_TIM0CNT = 0x02,
    MIKEY_TIM2BKUP = 0x08,
    MIKEY_TIM2CTLA = 0x09,
    MIKEY_TIM2CNT = 0x0A,
    MIKEY_AUDIO = 0x20,
    MIKEY_ATTEN = 0x40,
    MIKEY_MPAN = 0x44,
    MIKEY_MSTEREO = 0x50,
    MIKEY_INTRST = 0x80,
    MIKEY_INTSET = 0x81,
    MIKEY_MAGRDY0 = 0x84,
    MIKEY_MAGRDY1 = 0x85,
    MIKEY_AUDIN = 0x86,
    MIKEY_SYSCTL1 = 0x87,
    MIKEY_HREV = 0x88,
    MIKEY_IODIR = 0x8A,
    MIKEY_IODAT = 0x8B,
    MIKEY_SERCTL = 0x8C,
    MIKEY_SERDAT = 0x8D,
    MIKEY_SDONEACK = 0x90,
    MIKEY_CPUSLEEP = 0x91,
    MIKEY_DISPCTL = 0x92,
    MIKEY_DISPADRL = 0x94,
    MIKEY_DISPADRH = 0x95,
    MIKEY_MTEST0 = 0x9C,
    MIKEY_GREEN = 0xA0,
    MIKEY_BLUERED = 0xB0,
    MIKEY_DEBUG = 0xC0,
    MIKEY_EXIT = 0xC5,
};

enum { SYSCTL1_STROBE = 0x01, SYSCTL1_POWER = 0x02 };

/* The timer or audio unit that a register below MIKEY_ATTEN belongs to. */
static inline unsigned mikey_unit(uint8_t offset) {
    return offset < MIKEY_AUDIO ? offset / 4U
                                : TIMER_AUDIO + (offset - (unsigned)MIKEY_AUDIO) / AUDIO_REGISTERS;
}

/* As CpuBus.read and write. */
BusRead mikey_read(Lynx *lynx, uint8_t offset, uint64_t now);
uint64_t mikey_write(Lynx *lynx, uint8_t offset, uint8_t value, uint64_t now);

/* As CpuBus.steady_until. */
uint64_t mikey_steady_until(Lynx *lynx, uint8_t offset, uint64_t now);

#endif
