/* A machine that runs from snapshots with no analysis, to look ahead cheaply. */
#ifndef QPROF_SCOUT_H
#define QPROF_SCOUT_H

#include "cmd/program/program.h"
#include "cmd/search/route.h"

/* Who reads the log. Either function may be NULL. */
typedef struct {
    void *context;
    void (*take)(void *context, const Record *record, uint64_t tick); /* the tick of its end */
    void (*meet)(void *context, uint16_t address); /* an instruction runs for the first time */
} Lookout;

typedef struct {
    const Program *program;
    Machine *machine;
    Script *script;
    Lookout lookout;
    Record *records;
    Tally tally; /* at `tick`, which is where the last advance ended */
    uint64_t tick;
} Scout;

/* At power-on. The program is known to start. */
Scout *scout_new(const Program *program);
void scout_free(Scout *scout);

/* The route must be the snapshot's own up to the moment at which that was taken. */
void scout_start(Scout *scout, const MachineSnapshot *snapshot, const Route *route,
                 Lookout lookout);

/* Runs a slice. False, with nothing done, if the program has ended or `last_tick` has come. */
bool scout_advance(Scout *scout, uint64_t last_tick);

/* As a Press counts it. For a Lynx. */
uint64_t scout_frame(const Scout *scout);

/* A number that rises as long as the program reads the buttons. For a Lynx. */
uint64_t scout_polls(const Scout *scout);

/* Whether the user's script has been played to its end. */
bool scout_is_free(const Scout *scout);

#endif
