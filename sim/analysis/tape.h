/* Holds the recent part of the log. The flow reads at its head and marks what it finds, and the
 * books read some thousands of records behind, so they know of a switch or a wait from its start.
 */
#ifndef QPROF_TAPE_H
#define QPROF_TAPE_H

#include "sim/analysis/records.h"

enum { TAPE_LAG = 2 * LOG_WAIT_RECORDS, TAPE_RECORDS = 4 * TAPE_LAG };

/* Records are numbered from 1. */
typedef struct {
    Log *log;
    Record *records, *spare;
    uint64_t first; /* the number of records[0]; the books have had all before it */
} Tape;

/* Gives the log its room. */
void tape_init(Tape *tape, Log *log);
void tape_deinit(Tape *tape);

static inline uint64_t tape_number(const Tape *tape, const Record *record) {
    return tape->first + (uint64_t)(record - tape->records);
}

/* The number that the next record will have. */
static inline uint64_t tape_end(const Tape *tape) { return tape_number(tape, tape->log->next); }

/* NULL if the books have had it. */
static inline Record *tape_at(const Tape *tape, uint64_t number) {
    return number < tape->first ? NULL : tape->records + (number - tape->first);
}

/* Forgets the records before this one. They stay where they are until the next call. */
void tape_release(Tape *tape, uint64_t number);

#endif
