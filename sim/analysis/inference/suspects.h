/* The indirect transfers that might dispatch a queue, as the ordinary pass notices them. */
#ifndef QPROF_SUSPECTS_H
#define QPROF_SUSPECTS_H

#include "sim/log.h"

#include <glib.h>

/* A target is traced back for at most SLICE_CYCLES. */
enum { SUSPECT_LIMIT = 256, SUSPECT_MOMENTS = 10, SLICE_CYCLES = 2500 };

/* One such instruction, under one pair of open calls. */
typedef struct {
    uint16_t pc;
    uint16_t sites[2]; /* of those calls, innermost first; 0 for none */
    uint16_t target;   /* the first */
    bool varies;
    uint64_t count;
    uint64_t cycles[SUSPECT_MOMENTS]; /* at the start of its 1st, 2nd, 4th, 8th... run */
    uint64_t last_cycle;              /* ... and of its latest, as far as those reach */
} Suspect;

typedef struct {
    Tally moment;   /* of the last LOG_TIME */
    uint64_t cycle; /* the same */
    bool explained; /* a known queue has dispatched since the last such transfer */
    bool crowded;   /* some were left out */
    unsigned count;
    Suspect list[SUSPECT_LIMIT];       /* in the order of their first runs */
    Suspect *table[2 * SUSPECT_LIMIT]; /* by hash */
} Suspects;

/* `suspects` starts as zeros, at power-on. */
static inline void suspects_pass_time(Suspects *suspects, Tally moment) {
    suspects->cycle += tally_cycles(moment - suspects->moment);
    suspects->moment = moment;
}

/* The record is the transfer's, or comes just before. */
void suspects_notice(Suspects *suspects, const Record *record, uint16_t target,
                     const uint16_t sites[static 2]);

/* Whether it has run often enough, and its innermost call has led to several targets. */
bool suspects_is_likely(const Suspects *suspects, const Suspect *suspect);

/* Whether a slice may start between these cycles. */
bool suspects_want(const Suspects *suspects, uint64_t from_cycle, uint64_t to_cycle);

static inline uint64_t suspect_slice_start(const Suspect *suspect, unsigned moment) {
    return suspect->cycles[moment] - MIN(suspect->cycles[moment], SLICE_CYCLES);
}

#endif
