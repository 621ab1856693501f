/* The whole state of a Lynx, for the files that wire its parts together. */
#ifndef QPROF_CONSOLE_H
#define QPROF_CONSOLE_H

#include "sim/boards/lynx/cart.h"
#include "sim/boards/lynx/debug_port.h"
#include "sim/boards/lynx/display.h"
#include "sim/boards/lynx/mixer.h"
#include "sim/boards/lynx/player.h"
#include "sim/boards/lynx/suzy/suzy.h"
#include "sim/boards/lynx/uart.h"
#include "sim/boards/lynx/usage.h"

enum { ROM_START = 0xFE00, ROM_SIZE = 0x200, ROM_CODE_SIZE = 0x1F8 };

/* MAPCTL: a set bit removes the overlay. */
enum { MAP_SUZY = 0x01, MAP_MIKEY = 0x02, MAP_ROM = 0x04, MAP_VECTORS = 0x08, MAP_SLOW = 0x80 };

/* Sources 0 to 7 are the bits of INTSET. An entry that finds none pending is put down to "irq". */
enum { SOURCE_UART = 4, SOURCE_IRQ = 8 };

typedef struct {
    uint8_t pending;
    uint8_t forced;  /* set by software, so that no enable bit masks them */
    uint8_t refired; /* again since they became pending, so that no slice need end for them */
    uint8_t fresh;   /* raised since the last entry to a handler */
    uint8_t held;    /* have fired, and the script holds them back */
    bool line;
} InterruptBits;

/* When the lazy devices next have something to do, in real ticks. */
typedef struct {
    uint64_t due;      /* the first thing of any kind */
    uint64_t deadline; /* the first that cannot wait for someone to look */
    uint64_t uart, scan;
    uint64_t slice_end;   /* the deadline that the running slice knows of; 0 between slices */
    uint64_t slice_frame; /* that it began in */
} Agenda;

/* The stand-in for the boot ROM. */
typedef struct {
    bool called;    /* the CPU is at an entry point whose work has not begun */
    uint64_t ticks; /* left of the work that has */
} Firmware;

typedef struct {
    Machine machine; /* first, so that each pointer is the other */

    /* Plain data, which a snapshot copies whole. */
    Agenda agenda;
    InterruptBits interrupts;
    Timers timers;
    Channel channels[AUDIO_CHANNELS];
    uint8_t stereo[STEREO_REGISTERS];
    Mixer mixer;
    Uart uart;
    bool uart_turbo;
    uint64_t uart_bit_offset; /* keeps the count of bit clocks whole when their source changes */
    uint64_t swap_until;      /* before this tick, a store to `swap_rest` completes the last swap */
    uint8_t swap_rest;
    bool stalls_changed;  /* in the last instruction, which has left some of them to be served: */
    uint32_t stalls_owed; /* those from before the change, and all since */
    uint64_t suzy_ticks, firmware_ticks;
    bool asleep, done_acknowledged;
    uint8_t map; /* MAPCTL */
    /* The CPU fetches from its memory, so a mapped ROM changes places with the RAM beneath. */
    uint8_t set_aside[ROM_CODE_SIZE];
    Firmware firmware;
    Usage usage;

    /* Parts with pointers in them, each of which has its line in lynx_transfer(). */
    Display display;
    Stalls stalls;
    Suzy *suzy;
    const uint8_t *rom; /* the user's, or NULL */
    Cart cart;
    Player player;
    const Step *awaited; /* whose address is trapped */
    DebugPort debug_port;
    SoundSink sound;
    PixelWatcher pixels;
} Lynx;

static inline uint64_t lynx_now(const Lynx *lynx) { return cpu_now(&lynx->machine.cpu).ticks; }

#endif
