/* What the books and the taps tell the hazards. */
#ifndef QPROF_WATCHERS_H
#define QPROF_WATCHERS_H

#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/present.h"
#include "sim/analysis/watches.h"

typedef struct Watchers Watchers;

Watchers *watchers_new(Watches *watches, const Symbols *symbols, Hazards *hazards);
void watchers_free(Watchers *watchers);
void watchers_notes(const Watchers *watchers, cJSON *root);
void watchers_tap(Watchers *watchers, TapReason reason, uint16_t address);
void watchers_scan(Watchers *watchers);
void watchers_mark(Watchers *watchers, uint8_t first, uint16_t address);
void watchers_take(Watchers *watchers, const Record *record, const Present *present);
void watchers_suspend(Watchers *watchers, const Present *present);
void watchers_resume(Watchers *watchers, const Present *present, bool is_new);
void watchers_close(Watchers *watchers, const Present *present);

#endif
