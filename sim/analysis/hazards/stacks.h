/* Measures each thread's hardware stack, and catches one that outgrows its room. */
#ifndef QPROF_STACKS_H
#define QPROF_STACKS_H

#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/present.h"
#include "sim/cpu/cpu.h"

typedef struct {
    Task *task; /* NULL until it has run */
    uint8_t base, saved_s;
    uint8_t floor; /* an S below this is in another thread's room */
    bool is_away;  /* S has been pointed elsewhere, from `saved_s` */
    bool suspended;
    Scene damage; /* when `other` pushed over what it had left on its stack */
} Stack;

/* A stack whose size is declared. */
typedef struct {
    uint8_t floor; /* S when it is full */
    uint8_t size;  /* 0 for main's */
    uint16_t entry;
} Room;

typedef struct {
    Hazards *hazards;
    GArray *threads; /* Stack, by thread number */
    Stack *running;  /* NULL from the first TXS of a switch to its end */
    unsigned damaged;
    uint8_t set_s; /* by the last TXS */
    bool depth_unknown;
    bool copied;     /* the program copies stacks out of the page, so they may overlap */
    Room rooms[256]; /* by an S that is in it */
} Stacks;

void stacks_init(Stacks *stacks, Hazards *hazards, uint8_t s);
void stacks_deinit(Stacks *stacks);

/* The runtime gives a thread `size` bytes, beneath `top` and its exit. */
void stacks_declare(Stacks *stacks, uint8_t top, uint8_t size, uint16_t entry);

void stacks_resume(Stacks *stacks, const Present *present, bool is_new);
void stacks_txs(Stacks *stacks, const Record *txs, const Present *present);
void stacks_wrap(Stacks *stacks, const Record *wrap, const Present *present);
void stacks_close(Stacks *stacks, const Cpu *cpu, const Present *present);

#endif
