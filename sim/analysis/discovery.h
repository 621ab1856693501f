/* Looks at each instruction as it first runs, and asks to hear more of those that need it. */
#ifndef QPROF_DISCOVERY_H
#define QPROF_DISCOVERY_H

#include "sim/analysis/marks.h"

typedef struct {
    Marks marks;
    bool page_has_run[256];
    bool replaced; /* code has been overwritten since the last scan for marks */
    unsigned replacements;
    uint64_t scan_cycle;
    GArray *tsx_sites; /* uint16_t; also the pulls that save a return address */
    uint64_t tsx_runs;
} Discovery;

void discovery_init(Discovery *discovery, Probes *probes);
void discovery_deinit(Discovery *discovery);

/* For EVENT_FIRST and EVENT_OVERWRITE. */
void discovery_first(Discovery *discovery, const Event *event);
void discovery_overwrite(Discovery *discovery, const Event *event);

/* Whether one of those has run since this was last asked. */
bool discovery_saw_tsx(Discovery *discovery);

#endif
