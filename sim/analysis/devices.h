/* Catches two tasks using Suzy or the cart at once. */
#ifndef QPROF_DEVICES_H
#define QPROF_DEVICES_H

#include "sim/analysis/blocks.h"

enum { MATH_FIRST = 0xFC50, MATH_COUNT = 0x20 };

/* Where the cart's address stands. */
typedef struct {
    uint8_t block, data, strobe;
    uint8_t counter; /* its low byte, which is the same for every page size */
} CartPosition;

/* What one thread or interrupt row is in the middle of. */
typedef struct {
    uint32_t run;               /* as in Actor */
    uint32_t operands, spoiled; /* a bit for each math register from $FC50 */
    bool computing, result_spoiled;
    bool chain_set, chain_spoiled;
    const Task *suzy_intruder;

    CartPosition cart; /* as if no other task had used it */
    unsigned strobes;  /* since its last read */
    bool has_position; /* it has reset the counter */
    bool has_block;    /* ... and chosen a block */
} DeviceUser;

typedef struct {
    Hazards *hazards;
    Blocks blocks;
    GHashTable *users; /* by Task */
    const Task *last_task;
    DeviceUser *last_user;

    /* The run of a thread that has had Suzy to itself for a while, or 0. Its math is muted. */
    uint32_t sole_run;
    Muted *muted; /* NULL if nothing is to be */
    unsigned streak;
    Actor suzy_user; /* the last to write to her */
    Actor drawer;    /* whose chain she has not finished; task is NULL for none */
    uint16_t chain;
    CartPosition cart;
    const Task *cart_user, *cart_intruder;
} Devices;

/* `devices` starts as zeros. */
void devices_init(Devices *devices, Hazards *hazards, Watches *watches, bool is_lynx);
void devices_deinit(Devices *devices);

/* For a WATCHER_DEVICE access. `alone` if no other task could be in the middle of anything. */
void devices_access(Devices *devices, const Actor *actor, const Event *access, bool alone);

void devices_drawn(Devices *devices);

/* The boot ROM has chosen a block, or read a loader. */
void devices_firmware(Devices *devices, const Actor *actor);

#endif
