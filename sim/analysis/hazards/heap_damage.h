/* Finds the store that damaged the runtime's heap.
 *
 * The heap is checked when the run ends, which costs a sound program nothing. If it is damaged, the
 * run is made again with the damaged bytes watched. */
#ifndef QPROF_HEAP_DAMAGE_H
#define QPROF_HEAP_DAMAGE_H

#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/hazards/touches.h"
#include "sim/analysis/hindsight.h"
#include "sim/analysis/present.h"
#include "sim/analysis/watches.h"

typedef struct {
    Hazards *hazards;
    Watches *watches;
    Hindsight *hindsight;
    uint16_t descriptor; /* 0 if there is no heap */
    uint16_t broken;     /* at the machine's present: the header that a store has damaged, or 0 */
    Scene culprit;       /* in the books: that store */
    uint16_t address;
} HeapDamage;

/* The runtime's marks have named the heap's descriptor. */
void heap_damage_watch(HeapDamage *damage, uint16_t descriptor);

/* For TAP_WRITTEN, for LOG_HEAP_STORE, and at the end. */
void heap_damage_tap(HeapDamage *damage, const Touches *touches, uint16_t address);
void heap_damage_take(HeapDamage *damage, const Record *record, const Present *present);
void heap_damage_close(HeapDamage *damage);

#endif
