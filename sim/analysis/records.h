/* What the analysis adds to the log: the taps' records, and the flow's marks on all of them. */
#ifndef QPROF_RECORDS_H
#define QPROF_RECORDS_H

#include "sim/log.h"

#include <string.h>

/* Each comes just before the instruction at `pc`. For a queue, target = its index, data = a key. */
enum {
    LOG_CODE = LOG_TAP, /* it has never run: data = the number of its CodeRecord */
    LOG_POST,
    LOG_DISPATCH, /* value = whether the instruction enters a handler */
    LOG_RELEASE,  /* an entry leaves for the next dispatch: it is a take, or a counter fell */
    LOG_DROP,
    LOG_FLUSH,
    LOG_JOB,        /* it enters a job that no queue held */
    LOG_WAKE,       /* data = a thread's saved S, in whose place the flow puts its number */
    LOG_BACKGROUND, /* data = the saved S of a background thread that has yet to start */
    LOG_ENTRY,      /* control has run into a routine with a role */
    LOG_REJOIN,     /* handlers that a JMP has entered jump back here */
    LOG_PICTURE,    /* it is a --frame-end */
    LOG_IDENTITY,   /* data = the value of --current-thread */
    LOG_PATCHED,    /* it is a JSR or JMP whose operand the program writes: data = that */
    LOG_START,      /* measuring starts; value = whether a frame starts too */
    LOG_ZONE_FROM,  /* target = the zone's index */
    LOG_ZONE_TO,
    LOG_CHANGE, /* after a change: target = the watch's index, value = a Changer, data = the new
                   value, and from bit 16 up the sprite's address */

    /* For the hazards. */
    LOG_TOUCH,      /* see Touch */
    LOG_CELL_STORE, /* it is a new store to cc65's cell at `target`; value = whether it is indexed
                     */
    LOG_C_STACK, /* target = the C stack pointer, which it stores above if `value`, or else reads */
    LOG_STACK_COPY,  /* it copies the stack page */
    LOG_BLOCK,       /* it draws the shared sprite block at `target`, of `value` bytes */
    LOG_HEAP_DAMAGE, /* it has damaged the heap by a store to `target` */
    LOG_THREAD,      /* see guests/runtime.h */
    LOG_LOCK,
};

typedef enum { CHANGER_CPU, CHANGER_SUZY, CHANGER_MACHINE } Changer;

/* What a profile or a mark says that a routine is. */
typedef enum { ROLE_NONE, ROLE_JOB, ROLE_SCHEDULER, ROLE_IDLE } Role;

/* Record.marks. With none, a call enters the function whose id is in `data`, a return leaves the
 * innermost call and the functions that it jumped to, and a jump changes nothing. */
enum {
    FLOW_MOVES = 0x01,  /* `data` is a Move */
    FLOW_YIELDS = 0x02, /* a switch begins with the record's first cycle */
    FLOW_WAITS = 0x04,  /* the next LOG_WAIT starts before this record ends */
    FLOW_FRAME = 0x08,  /* the frame of the next LOG_FRAME ends before this record does */
    FLOW_BASE = 0x10,   /* this TXS gives the thread a new, empty stack */
};

/* Move.flags, in the order in which they apply. */
enum {
    MOVE_SWITCH = 0x01,     /* thread number `other` gets the CPU */
    MOVE_BIRTH = 0x02,      /* ... and starts afresh in `function` */
    MOVE_BACKGROUND = 0x04, /* ... as a background thread */
    MOVE_CUT = 0x08,        /* only `keep` calls stay open */
    MOVE_ENTER = 0x10,      /* `function` is entered, with its `role` */
    MOVE_TAIL = 0x20,       /* ... and will return together with its caller */
    MOVE_DISPATCHED = 0x40, /* ... by a dispatch: it is the job, or on the way to the job */
};

/* All that a record does to the threads and their calls. */
typedef struct {
    uint64_t function : 22, keep : 13, role : 2, flags : 11;
    uint64_t other : 16; /* for an interrupt, its sources */
} Move;

static inline Move move_of(const Record *record) {
    Move move;
    memcpy(&move, &record->data, sizeof move);
    return move;
}

static inline void move_write(Record *record, Move move) {
    memcpy(&record->data, &move, sizeof move);
    record->marks |= FLOW_MOVES;
}

#endif
