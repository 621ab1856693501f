/* The one part of the analysis that looks at the machine. It is called at the machine's present,
 * and all that it does is to add records to the log and to ask for more of them. */
#ifndef QPROF_TAPS_H
#define QPROF_TAPS_H

#include "sim/analysis/guests/marks.h"
#include "sim/analysis/taps/cells.h"
#include "sim/analysis/taps/discovery.h"

/* What the taps tell the run that they belong to. */
typedef struct {
    void *context;
    /* What is known of some function is about to change, so the log so far must be read now. */
    void (*catch_up)(void *context);
    /* As for probes_fire(). */
    bool (*stops)(void *context, const Probe *probe);
    /* The program is about to run empty memory, which it first met at `address`. */
    void (*crashes)(void *context, uint16_t address);
} TapListener;

typedef struct {
    Machine *machine;
    const RunSpec *spec;
    TapListener listener;
    Watchers *watchers;
    Probes *probes;
    Marks marks;
    Discovery discovery;
    WatchedCells cells;
    Watches watches;
    Functions functions;
    Code code;
} Taps;

/* taps_serve() comes before the machine runs. */
Taps *taps_new(Machine *machine, const Symbols *symbols, const RunSpec *spec,
               const Hindsight *hindsight, TapListener listener);
void taps_serve(Taps *taps, Watchers *watchers);
void taps_free(Taps *taps);

/* As Log.tap. */
void taps_call(Taps *taps, TapReason reason, uint16_t address);

#endif
