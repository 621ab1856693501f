/* The tape's memory. */
#include "sim/analysis/tape.h"

#include <glib.h>

void tape_init(Tape *tape, Log *log) {
    *tape = (Tape){log, g_new(Record, TAPE_RECORDS + LOG_SLACK), 1};
    log->next = tape->records;
    log->limit = tape->records + TAPE_RECORDS;
}

void tape_deinit(Tape *tape) { g_free(tape->records); }

void tape_release(Tape *tape, uint64_t number) {
    size_t kept = tape_end(tape) - number;
    memmove(tape->records, tape_at(tape, number), kept * sizeof(Record));
    tape->first = number;
    tape->log->next = tape->records + kept;
}
