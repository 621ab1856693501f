/* What instructions cost, and what each address has cost so far. */
#ifndef QPROF_COSTS_H
#define QPROF_COSTS_H

#include "sim/cpu/core.h"

/* An instruction's row in Prices: its cycles, and whether the third reads its own bytes. */
INLINE unsigned price_row(Kind kind, Mode mode, unsigned cycles) {
    bool rereads = mode == MODE_ZPX || mode == MODE_ZPY || mode == MODE_IZX ||
                   (mode == MODE_REL && cycles > 2);
    return 2 * cycles +
           (rereads || (mode_length(mode) == 3 && kind != KIND_CALL && kind != KIND_TEST));
}

/* What it leaves, unless it takes an extra cycle. */
INLINE Stream stream_after(Mode mode, unsigned cycles) {
    if (cycles != 2)
        return mode == MODE_ZPR || cycles == 1 ? STREAM_ANY_NEXT : STREAM_CLOSED;
    return mode_length(mode) < cycles ? STREAM_AGAIN : STREAM_NEXT;
}

/* Works out the prices from the core's timing. */
void costs_set_prices(CpuCore *core);

/* Makes the interpreter stop before an address or not, as its traps and marks now require. */
void costs_review(CpuCore *core, uint16_t address);

/* Makes room in an address's counter, if it is nearly full. */
void costs_make_room(CpuCore *core, uint16_t address);

enum { COSTS_ROOM_TICKS = 1 << 19 };

/* Whether the handlers would surely run the instruction at an address. */
INLINE bool costs_is_free(const CpuCore *core, uint16_t address) {
    return (int64_t)core->counters[address] < -(int64_t)tally_make(0, 0, CPU_OVERRUN_TICKS);
}

/* Adds less than a slice to an address's cost. */
INLINE void costs_charge(CpuCore *core, uint16_t address, Tally tally) {
    /* This bit shows a full counter, whether it started from 0 or as a free one. */
    if (G_UNLIKELY(tally_ticks(core->counters[address] += tally) & COSTS_ROOM_TICKS))
        costs_make_room(core, address);
}

void costs_forget(CpuCore *core, uint16_t address);

#endif
