/* Finds the place in a function that made a picture slow. */
#ifndef QPROF_HOTSPOTS_H
#define QPROF_HOTSPOTS_H

#include "sim/analysis/figures/figures.h"

typedef struct Hotspots Hotspots;

Hotspots *hotspots_new(const Figures *figures);
void hotspots_free(Hotspots *hotspots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hotspots, hotspots_free)

/* Runs a picture again, to see what it did more than a usual one. With NULL, goes by them all.
 */
void hotspots_study(Hotspots *hotspots, const Picture *picture);

/* The busiest instruction of the function's busiest line, its library calls included; NULL if no
 * instruction is its own. */
const CodeCost *hotspots_find(const Hotspots *hotspots, const Function *function);

#endif
