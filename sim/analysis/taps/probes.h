/* The instructions whose running means something, as a profile or the runtime's marks name them.
 * Each adds a record to the log when it runs. */
#ifndef QPROF_PROBES_H
#define QPROF_PROBES_H

#include "sim/analysis/analysis.h"
#include "sim/analysis/records.h"
#include "sim/analysis/watches.h"

/* What is known of a queue before anything is posted to it. */
typedef struct {
    char *name;
    uint16_t index;
    bool has_jobs, counts_drops;
    bool by_depth;      /* entries leave when its counter falls */
    bool by_slot;       /* entries leave when a take reads the slot that their post wrote */
    bool needs_serving; /* it has no jobs, but something must take its entries */
    bool inferred;
} QueueKind;

/* Besides the kinds of record. */
enum { PROBE_FROM = 0xF0, PROBE_UNTIL, PROBE_CALL /* the `after` of another */ };

typedef struct Probe {
    uint8_t kind;
    Place place;
    uint16_t queue; /* or zone, or the low nibble of a mark */
    Key key;
    /* If not 0: it applies only while the word at this address holds the address less 2. */
    uint16_t anchor;
    uint64_t hits;
    uint32_t runs_left; /* if not 0: it is removed when it has applied so often */
    struct Probe *next;
} Probe;

typedef struct Probes Probes;

/* Starts with those of the RunSpec. */
Probes *probes_new(Watches *watches, const Symbols *symbols, const RunSpec *spec, CpuModel model);
void probes_free(Probes *probes);

/* Returns the copy that is kept; or NULL if the same one is there already. */
Probe *probes_add(Probes *probes, Probe probe);

/* The first at an address, or NULL. */
const Probe *probes_at(const Probes *probes, uint16_t address);

/* The queue of this name, added if it is new. */
QueueKind *probes_queue(Probes *probes, const char *name);
QueueKind *probes_add_queue(Probes *probes, const QueueSpec *spec);

/* Every QueueKind, by index. */
const GPtrArray *probes_queues(const Probes *probes);

/* Before the instruction at `pc`: logs its probes. `stops` is first asked about PROBE_FROM and
 * PROBE_UNTIL, is told of each LOG_PICTURE, and returns true if the run ends here. */
void probes_fire(Probes *probes, uint16_t pc, bool (*stops)(void *context, const Probe *probe),
                 void *context);

/* The value of KEY_SLOT, before an instruction. */
uint16_t probes_slot(const Cpu *cpu, CpuModel model);

/* For WATCHER_DEPTH. */
void probes_depth_written(Probes *probes, Record store);

#endif
