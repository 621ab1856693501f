/* Holds the recent part of the log. The flow reads at its head and marks what it finds, and the
 * books read some thousands of records behind, so they know of a switch or a wait from its start.
 *
 * It has two pages, so that the machine can fill one while the other is read. */
#ifndef QPROF_TAPE_H
#define QPROF_TAPE_H

#include "sim/analysis/records.h"

enum { TAPE_LAG = 2 * LOG_WAIT_RECORDS, TAPE_PAGE = 3 * TAPE_LAG };

/* Records are numbered from 1. */
typedef struct {
    Log *log;
    Record *room;
    Record *page;          /* that the machine is filling; TAPE_LAG records fit before it */
    Record *records, *end; /* those that may be read */
    uint64_t first;        /* the number of records[0]; the books have had all before it */
} Tape;

/* Gives the log its room. */
void tape_init(Tape *tape, Log *log);
void tape_deinit(Tape *tape);

/* Lets all that the machine has written be read. */
static inline void tape_extend(Tape *tape) { tape->end = tape->log->next; }

static inline bool tape_is_nearly_full(const Tape *tape) {
    return tape->log->next >= tape->log->limit - TAPE_PAGE / 4;
}

/* As tape_extend(), and gives the machine the other page. */
void tape_turn(Tape *tape);

/* After that: forgets the records before this one, and puts the rest before the new page. */
void tape_release(Tape *tape, uint64_t number);

static inline uint64_t tape_number(const Tape *tape, const Record *record) {
    return tape->first + (uint64_t)(record - tape->records);
}

/* The number that the next record will have. */
static inline uint64_t tape_end(const Tape *tape) { return tape_number(tape, tape->end); }

/* NULL if the books have had it. */
static inline Record *tape_at(const Tape *tape, uint64_t number) {
    return number < tape->first ? NULL : tape->records + (number - tape->first);
}

#endif
