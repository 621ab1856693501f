/* The costs of the switches, by kind and by pair of threads. */
#ifndef QPROF_SWITCHES_H
#define QPROF_SWITCHES_H

#include "sim/analysis/taps/functions.h"
#include "sim/analysis/tasks.h"
#include "sim/analysis/window.h"

/* Switches from one row to another. */
typedef struct {
    const Task *from, *to;
    Stats cycles;
} Path;

enum { PATH_LIMIT = 1 << 14 };

typedef struct {
    const Window *window;
    TimeStats preempt, yield;
    GPtrArray *paths;
    GHashTable *path_index;
    bool lacks_paths; /* there were more than PATH_LIMIT */
    GArray *yields;   /* uint64_t, by the id of the function in which they began */
    Path *recent_paths[16][16];
} Switches;

/* One switch that has ended. */
typedef struct {
    const Task *from, *to;
    uint32_t routine; /* the id of the function that it began with */
    bool preempts;
    Time cost;
    uint64_t start_tick, end_tick;
    uint64_t span_tick; /* the start, or later if the thread was pre-empted on its way */
} Switch;

void switches_init(Switches *switches, const Window *window);
void switches_deinit(Switches *switches);

void switches_add(Switches *switches, const Switch *one);

/* The id of the function that began the most yields; 0 if there was none. */
uint32_t switches_routine(const Switches *switches);

#endif
