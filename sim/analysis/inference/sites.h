/* Says which use of an instruction is running. A small routine such as cc65's ldaxidx loads for
 * the whole program, so an instruction in it is told apart by the call that led there. */
#ifndef QPROF_SITES_H
#define QPROF_SITES_H

#include "sim/machine.h"

/* A Place's `address`, `after` and `y_plus_1`, from the low bits up. */
typedef uint64_t Site;

static inline uint16_t site_pc(Site site) { return (uint16_t)site; }
static inline uint16_t site_after(Site site) { return (uint16_t)(site >> 16); }
static inline uint16_t site_y_plus_1(Site site) { return (uint16_t)(site >> 32); }

typedef struct {
    uint16_t from, to; /* the JSR or JMP that entered the present code; else 0 */
} Arrival;

typedef struct {
    const Machine *machine;
    Arrival last;
    Arrival left[256]; /* by S: what it was before a call or an interrupt */
} Sites;

/* For every record, in order. */
void sites_follow(Sites *sites, const Record *record);

/* Of the instruction at `pc`, which is running now. */
Site sites_at(const Sites *sites, uint16_t pc, uint8_t y);

#endif
