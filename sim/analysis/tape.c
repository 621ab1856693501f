/* The tape's memory. */
#include "sim/analysis/tape.h"

#include "sim/tables.h"

enum { PAGE_ROOM = TAPE_LAG + TAPE_PAGE + LOG_SLACK, ROOM_BYTES = 2 * PAGE_ROOM * sizeof(Record) };

static void open_page(Tape *tape, Record *room) {
    tape->log->next = tape->page = room + TAPE_LAG;
    tape->log->limit = tape->page + TAPE_PAGE;
}

void tape_init(Tape *tape, Log *log) {
    *tape = (Tape){log, dense_table_new(ROOM_BYTES), .first = 1};
    open_page(tape, tape->room);
    tape->records = tape->end = tape->page;
}

void tape_deinit(Tape *tape) { dense_table_free(tape->room, ROOM_BYTES); }

void tape_turn(Tape *tape) {
    tape_extend(tape);
    open_page(tape, tape->room + (tape->page < tape->room + PAGE_ROOM ? PAGE_ROOM : 0));
}

void tape_release(Tape *tape, uint64_t number) {
    size_t kept = tape_end(tape) - number;
    tape->records = memcpy(tape->page - kept, tape_at(tape, number), kept * sizeof(Record));
    tape->end = tape->page;
    tape->first = number;
}
