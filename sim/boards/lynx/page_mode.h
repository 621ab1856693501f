/* How long the CPU's cycles take on a Lynx: 5 ticks, or 4 where DRAM can stay in its row. */
#ifndef QPROF_PAGE_MODE_H
#define QPROF_PAGE_MODE_H

#include "sim/cpu/timing.h"

extern const CpuTiming lynx_timing;

#endif
