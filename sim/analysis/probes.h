/* The instructions whose running means something, as a profile or the runtime's marks name them. */
#ifndef QPROF_PROBES_H
#define QPROF_PROBES_H

#include "sim/analysis/tracker.h"

/* Besides the STEP_ kinds. */
enum { PROBE_FROM = 0x80, PROBE_UNTIL };

typedef struct Probe {
    uint8_t kind;
    Place place;
    uint16_t queue;
    Key key;
    uint16_t marks; /* the table of marks that it came from, or 0 */
    uint64_t hits;
    struct Probe *next;
} Probe;

struct Probes {
    Tracker *tracker;
    GPtrArray *all;
    GArray *counters; /* of the queues that have a `depth` */
    Probe *at[MEMORY_SIZE];
};

/* Adds those of the tracker's RunSpec. `probes` starts as zeros. */
void probes_init(Probes *probes, Tracker *tracker);
void probes_deinit(Probes *probes);

/* Returns the copy that is kept; or NULL if the same one is there already. */
Probe *probes_add(Probes *probes, Probe probe);

/* Counts a hit, and says whether the probe applies to it. */
bool probe_hit(Probes *probes, Probe *probe);

/* Tells the tracker of a probe of a STEP_ kind. */
void probe_report(Probes *probes, const Probe *probe, const Event *execute);

/* For WATCHER_DEPTH. */
void probes_depth_written(Probes *probes, const Event *write);

#endif
