/* Shares the CPU's watch bits among the analyses that need them. */
#ifndef QPROF_WATCHES_H
#define QPROF_WATCHES_H

#include "sim/cpu/cpu.h"

/* Who asked, and for what. */
typedef enum {
    WATCHER_PROBE = 0x01,       /* executes */
    WATCHER_RELOAD = 0x02,      /* writes over a function's first bytes */
    WATCHER_DISPLAY = 0x04,     /* writes to DISPADR */
    WATCHER_DEVICE_READ = 0x08, /* Suzy and the cart */
    WATCHER_DEVICE_WRITE = 0x10,
    WATCHER_BLOCK = 0x20,     /* writes to a sprite control block */
    WATCHER_CELL = 0x40,      /* reads and writes of cc65's zero page */
    WATCHER_C_STACK = 0x80,   /* writes beneath a C stack */
    WATCHER_DEPTH = 0x100,    /* writes to a queue's counter */
    WATCHER_RELOADED = 0x200, /* executes what has been loaded over a function */
} Watcher;

typedef struct {
    Cpu *cpu;
    uint16_t watchers[MEMORY_SIZE];
} Watches;

void watches_set(Watches *watches, uint16_t address, Watcher watcher, bool on);

static inline bool watches_has(const Watches *watches, uint16_t address, Watcher watcher) {
    return watches->watchers[address] & watcher;
}

#endif
