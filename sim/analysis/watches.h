/* Shares the CPU's watch bits among the analyses that need them. */
#ifndef QPROF_WATCHES_H
#define QPROF_WATCHES_H

#include "sim/cpu/cpu.h"

/* Who asked, and for what. */
typedef enum {
    WATCHER_PROBE = 0x01,      /* executes */
    WATCHER_RELOAD = 0x02,     /* writes over a function's first bytes */
    WATCHER_RELOADED = 0x04,   /* executes what has been loaded over a function */
    WATCHER_DEPTH = 0x08,      /* writes to a queue's counter */
    WATCHER_CELL = 0x4000,     /* writes to a cell of --watch */
    WATCHER_VARIABLE = 0x8000, /* writes to the variable of --current-thread */
    WATCHER_PATCH = 0x100,     /* executes an instruction that two tasks patch */
    WATCHER_BLOCK = 0x200,     /* writes to a sprite control block */
    WATCHER_HEAP = 0x400,      /* writes to a header or an owner of the heap */
    WATCHER_HEAP_CODE = 0x800, /* executes a store of the heap's own */
    WATCHER_TRAIL = 0x1000,    /* executes what may be the next step of a value that is followed */
    WATCHER_LOADER = 0x2000,   /* executes a load from which to follow one */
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
