/* Watches a run for every kind of hazard that the books do not find themselves. */
#ifndef QPROF_WATCHERS_H
#define QPROF_WATCHERS_H

#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/present.h"
#include "sim/analysis/watches.h"
#include "sim/machine.h"

#include <cjson/cJSON.h>

typedef struct Watchers Watchers;

/* Takes the CPU's Log.turn. */
Watchers *watchers_new(Watches *watches, const Machine *machine, Hazards *hazards);
void watchers_free(Watchers *watchers);

/* At the machine's present: for every tap; when memory may hold a new program; and when the
 * runtime's marks name a heap. */
void watchers_tap(Watchers *watchers, TapReason reason, uint16_t address);
void watchers_scan(Watchers *watchers);
void watchers_heap(Watchers *watchers, uint16_t descriptor);

/* In the books: for every record but calls, jumps, returns and waits; at the end of a switch; and
 * at the end of the run. */
void watchers_take(Watchers *watchers, const Record *record, const Present *present);
void watchers_resume(Watchers *watchers, const Present *present, bool is_new);
void watchers_close(Watchers *watchers, const Present *present);

void watchers_notes(const Watchers *watchers, cJSON *root);

#endif
