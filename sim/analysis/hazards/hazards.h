/* Things that are wrong, or about to go wrong, in the simulated program. */
#ifndef QPROF_HAZARDS_H
#define QPROF_HAZARDS_H

#include "sim/analysis/tasks.h"
#include "sim/analysis/window.h"

typedef enum {
    HAZARD_UNACKNOWLEDGED_INTERRUPT,
    HAZARD_LOST_INTERRUPT,
    HAZARD_STACK_OVERFLOW,
    HAZARD_SHARED_ZERO_PAGE,
    HAZARD_INTERRUPTED_MATH,
    HAZARD_INTERRUPTED_CART,
    HAZARD_INTERRUPTED_SPRITES,
    HAZARD_QUEUE_OVERFLOW,
    HAZARD_STARVATION,
} HazardKind;

/* Where a hazard showed itself. */
typedef struct {
    uint64_t tick;
    uint16_t pc;
    const Task *task;
    const Task *other; /* may be NULL */
} Scene;

typedef struct {
    HazardKind kind;
    uint32_t subject;
    uint64_t count;
    char *message;
    Scene first;
} Hazard;

typedef struct {
    const Window *window;
    GArray *list; /* Hazard, in order of first appearance */
} Hazards;

void hazards_init(Hazards *hazards, const Window *window);
void hazards_deinit(Hazards *hazards);

/* Counts an occurrence `times` times. Those with one kind and subject share a row and a message. */
void hazards_raise(Hazards *hazards, HazardKind kind, uint32_t subject, uint64_t times, Scene scene,
                   const char *format, ...) G_GNUC_PRINTF(6, 7);

const char *hazard_name(HazardKind kind);
const char *hazard_advice(HazardKind kind);

#endif
