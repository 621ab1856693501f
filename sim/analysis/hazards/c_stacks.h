/* Measures each thread's C stack, and catches one that outgrows its room.
 *
 * The memory beneath a C stack is armed for its first store, which logs the stack pointer. */
#ifndef QPROF_C_STACKS_H
#define QPROF_C_STACKS_H

#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/hazards/touches.h"
#include "sim/analysis/present.h"

typedef struct {
    uint16_t top, low; /* 0 until it is used */
    uint16_t bottom;   /* of its room; 0 if that is not known */
} CStack;

typedef struct {
    Hazards *hazards;
    Touches *touches;

    /* At the machine's present. */
    Strands settled;     /* those that have reached memory through the stack pointer */
    bool probing;        /* the stack pointer is armed */
    uint16_t lowest[16]; /* by strand: the stack pointer beneath which memory is armed */

    /* In the books. */
    GArray *threads; /* CStack, by thread number */
    CStack handlers;
    GHashTable *declared; /* sizes, by top */
} CStacks;

void c_stacks_init(CStacks *stacks, Hazards *hazards, Touches *touches);
void c_stacks_deinit(CStacks *stacks);

/* At the machine's present: after a turn, or when cc65's runtime has been found; and after
 * touches_tap(). */
void c_stacks_turn(CStacks *stacks, bool is_new);
void c_stacks_touch(CStacks *stacks, uint16_t address, bool stores);

void c_stacks_declare(CStacks *stacks, uint16_t top, uint16_t size);
void c_stacks_begin(CStacks *stacks, const Present *present);

/* For LOG_C_STACK. */
void c_stacks_take(CStacks *stacks, const Record *record, const Present *present);

#endif
