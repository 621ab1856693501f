/* Catches the store that damages the runtime's heap.
 *
 * The bytes that the heap's own code makes into headers and owners are watched. When other code
 * stores to one, its block is checked. A byte that no longer belongs to any is then let go. */
#ifndef QPROF_HEAP_DAMAGE_H
#define QPROF_HEAP_DAMAGE_H

#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/hazards/touches.h"
#include "sim/analysis/present.h"

typedef struct {
    Hazards *hazards;
    Touches *touches;
    uint16_t descriptor; /* 0 if there is no heap */
    uint16_t variables;  /* as the descriptor gives them until another program replaces it */

    /* In the books: damage from before the measured part of the run, which is still there in it. */
    Record early;
    Scene early_scene; /* its task is NULL for none */
} HeapDamage;

/* The runtime's marks have named the heap's descriptor. */
void heap_damage_watch(HeapDamage *damage, uint16_t descriptor);

/* For TAP_FIRST, for TAP_EXECUTE with WATCHER_HEAP_CODE, and for TAP_WRITTEN with WATCHER_HEAP. */
void heap_damage_first(HeapDamage *damage, uint16_t pc);
void heap_damage_execute(HeapDamage *damage, uint16_t pc);
void heap_damage_written(HeapDamage *damage, uint16_t address);

/* For LOG_HEAP_DAMAGE, and at the end. */
void heap_damage_take(HeapDamage *damage, const Record *record, const Present *present);
void heap_damage_close(HeapDamage *damage);

#endif
