/* Skips the passes of a wait whose one read of a device first waits for a slot; see CpuBus.slot. */
#ifndef QPROF_SLOTS_H
#define QPROF_SLOTS_H

#include "sim/cpu/core.h"

enum { SLOT_TICKS = 16, NO_SLOT = -1 };

typedef struct {
    int slot;
    Tally stride; /* a pass, less the wait */
    Tally lead;   /* from its start to the access cycle */
} SlottedPass;

typedef struct {
    uint64_t passes;
    uint64_t waits; /* their ticks of waiting */
} SlottedRun;

static inline int slot_of(const Cpu *cpu, uint16_t address) {
    return cpu->bus.slot ? cpu->bus.slot(cpu->bus.context, address) : NO_SLOT;
}

/* The passes from `at` on that surely end before the deadline, and read before a real tick. */
SlottedRun slots_skip(const SlottedPass *pass, const CpuCore *core, Tally at, Tally deadline,
                      uint64_t until);

#endif
