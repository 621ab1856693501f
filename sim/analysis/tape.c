/* The tape's memory. */
#include "sim/analysis/tape.h"

#include <glib.h>

void tape_init(Tape *tape, Log *log) {
    *tape = (Tape){log, g_new(Record, TAPE_RECORDS + LOG_SLACK),
                   g_new(Record, TAPE_RECORDS + LOG_SLACK), 1};
    log->next = tape->records;
    log->limit = tape->records + TAPE_RECORDS;
}

void tape_deinit(Tape *tape) {
    g_free(tape->records);
    g_free(tape->spare);
}

void tape_release(Tape *tape, uint64_t number) {
    size_t kept = tape_end(tape) - number;
    Record *released = tape->records;
    tape->records = memcpy(tape->spare, tape_at(tape, number), kept * sizeof(Record));
    tape->spare = released;
    tape->log->limit = tape->records + TAPE_RECORDS;
    tape->first = number;
    tape->log->next = tape->records + kept;
}
