/* Looks at each instruction as it first runs, and asks to hear more of those that need it. */
#ifndef QPROF_DISCOVERY_H
#define QPROF_DISCOVERY_H

#include "sim/analysis/hindsight.h"
#include "sim/analysis/taps/code.h"
#include "sim/analysis/taps/functions.h"
#include "sim/analysis/taps/probes.h"

typedef struct {
    Code *code;
    Functions *functions;
    Probes *probes;
    const Hindsight *hindsight;
    Key current_thread;

    bool is_stored[MEMORY_SIZE]; /* by a store that names the address */
    bool page_has_run[256];
    bool replaced; /* code has been overwritten since the last scan */
    unsigned replacements;
    uint64_t scan_cycle;
} Discovery;

/* For an instruction that has never run. Returns whether more may have been loaded since this last
 * said so, and memory should be scanned again for what is known of our runtime and of cc65. */
bool discovery_wants_scan(Discovery *discovery, uint16_t pc, uint64_t cycle);

/* After that scan. */
void discovery_inspect(Discovery *discovery, uint16_t pc);

#endif
