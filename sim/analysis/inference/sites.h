/* Says which use of an instruction is running. A small routine such as cc65's ldaxidx loads for
 * the whole program, so an instruction in it is told apart by the call that led there. */
#ifndef QPROF_SITES_H
#define QPROF_SITES_H

#include "sim/machine.h"

/* An instruction's address, and in the high half that of the JSR or JMP before it, or 0. */
typedef uint32_t Site;

static inline uint16_t site_pc(Site site) { return (uint16_t)site; }
static inline uint16_t site_after(Site site) { return (uint16_t)(site >> 16); }

typedef struct {
    uint16_t from, to; /* the last transfer of control; 0 unless it was a JSR or JMP */
} Arrival;

typedef struct {
    const Machine *machine;
    Arrival last;
    Arrival interrupted[256]; /* by S */
} Sites;

/* For every record, in order. */
void sites_follow(Sites *sites, const Record *record);

/* Of the instruction at `pc`, which is running now. */
Site sites_at(const Sites *sites, uint16_t pc);

#endif
