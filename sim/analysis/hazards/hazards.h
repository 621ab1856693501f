/* Things that are wrong, or about to go wrong, in the simulated program. */
#ifndef QPROF_HAZARDS_H
#define QPROF_HAZARDS_H

#include "sim/analysis/tasks.h"
#include "sim/analysis/window.h"
#include "sim/symbols/symbols.h"

/* The most harmful first. */
typedef enum {
    HAZARD_STACK_OVERFLOW,
    HAZARD_HEAP_DAMAGE,
    HAZARD_DEADLOCK,
    HAZARD_SHARED_ZERO_PAGE,
    HAZARD_LOST_UPDATE,
    HAZARD_TORN_ACCESS,
    HAZARD_EEPROM_BUSY,
    HAZARD_INTERRUPTED_CART,
    HAZARD_INTERRUPTED_MATH,
    HAZARD_INTERRUPTED_SPRITES,
    HAZARD_REENTERED_HANDLER,
    HAZARD_UNACKNOWLEDGED_INTERRUPT,
    HAZARD_QUEUE_OVERFLOW,
    HAZARD_STARVATION,
    HAZARD_LOST_INTERRUPT,
    HAZARD_KINDS,
} HazardKind;

/* Where a hazard showed itself. */
typedef struct {
    uint64_t tick;
    uint16_t pc;
    const Task *task;
    const Task *other; /* may be NULL */
} Scene;

/* The cell that two tasks raced for, and where the other one touched it. */
typedef struct {
    uint16_t address, other_pc;
    uint16_t own_pc; /* the instruction itself, for which the scene may name a call */
} Clash;

typedef struct {
    HazardKind kind;
    uint32_t subject;
    uint64_t count;
    char *message;
    const char *advice; /* that of its kind, unless the raiser knows better */
    Scene first;
    char *variable; /* NULL unless it has a clash */
    Clash clash;
    unsigned unseen, refired; /* the sources that were lost in each way */
} Hazard;

typedef struct {
    const Window *window;
    const Symbols *symbols;
    GArray *list;     /* Hazard, in order of first appearance until it is closed */
    GHashTable *rows; /* places in that, from 1, by kind and subject */
    GArray *accepted;
    unsigned raised; /* a bit for each kind that has a row */
    bool wrecked;    /* memory has been overrun, so whatever comes next may be an effect of that */
} Hazards;

void hazards_init(Hazards *hazards, const Window *window, const Symbols *symbols);

/* Drops every occurrence of this kind in the routine, source line or variable at an address. */
void hazards_accept(Hazards *hazards, HazardKind kind, uint16_t address);
void hazards_deinit(Hazards *hazards);

/* Counts an occurrence `times` times. Those with one kind and subject share a row and a message. */
void hazards_raise(Hazards *hazards, HazardKind kind, uint32_t subject, uint64_t times, Scene scene,
                   const char *format, ...) G_GNUC_PRINTF(6, 7);

/* The same, but returns the row, which the caller describes if it has no message yet; or NULL if
 * the occurrence does not count. `clash` may be NULL. */
Hazard *hazards_count(Hazards *hazards, HazardKind kind, uint32_t subject, uint64_t times,
                      Scene scene, const Clash *clash);

bool hazards_have(const Hazards *hazards, HazardKind kind);

/* The subject for something that two tasks share unguarded. However many do, the cause is one
 * missing guard between threads, or one against the handlers. */
uint32_t hazards_parties(Scene scene);

/* Puts the list in order of harm, with one row for each cause. Nothing may be raised afterwards. */
void hazards_close(Hazards *hazards);

/* An instruction's source line, or else its name or address. Free with g_free(). */
char *hazards_place(const Hazards *hazards, uint16_t pc);

const char *hazard_name(HazardKind kind);

#endif
