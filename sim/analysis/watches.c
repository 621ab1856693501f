/* Sets a trap while any watcher needs it. */
#include "sim/analysis/watches.h"

#include <glib.h>

static const struct {
    Trap trap;
    unsigned watchers;
} needs[] = {
    {WATCH_EXECUTE, WATCHER_PROBE | WATCHER_RELOADED | WATCHER_PATCH | WATCHER_HEAP_CODE |
                        WATCHER_TRAIL | WATCHER_LOADER},
    {WATCH_TAP, WATCHER_CELL | WATCHER_RELOAD | WATCHER_DEPTH | WATCHER_HEAP},
    {WATCH_WRITE, WATCHER_CELL | WATCHER_VARIABLE | WATCHER_DEPTH | WATCHER_BLOCK},
};

G_GNUC_NO_INLINE void watches_set(Watches *watches, uint16_t address, Watcher watcher, bool on) {
    unsigned before = watches->watchers[address];
    unsigned after = on ? before | watcher : before & ~(unsigned)watcher;
    watches->watchers[address] = (uint16_t)after;
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (!(before & needs[i].watchers) != !(after & needs[i].watchers))
            cpu_trap(watches->cpu, address, 1, needs[i].trap, on);
}
