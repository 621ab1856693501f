/* The recent past, in a form that can still be revised.
 *
 * A switch or a wait is known only afterwards. So time is first written down here, as entries that
 * say which task had the CPU and charges that say which function, and posted to the books later. */
#ifndef QPROF_LEDGER_H
#define QPROF_LEDGER_H

#include "sim/analysis/calltree.h"

/* A Time in one word. Differences are exact while they are below 2^31 ticks. */
typedef uint64_t Stamp;

static inline Stamp stamp_of(Time time) { return time.cycles + (time.ticks << 32); }
static inline Time stamp_length(Stamp length) { return (Time){(uint32_t)length, length >> 32}; }

/* `node` ran from the end of the charge before until `end`. */
typedef struct {
    Node *node;
    Stamp end;
} Charge;

typedef struct Queue Queue;

/* A queue's entry on its way to a handler. */
typedef struct {
    Queue *queue; /* NULL for none */
    Time posted;
    Task *poster;
} Ticket;

/* One run of a task, or one time slice. The books fill it in and recycle it. */
typedef struct Run {
    Task *task;
    Time spent;
    uint64_t start_tick;
    bool started;
    bool unsampled; /* it switched, or was abandoned */
    Ticket ticket;
    struct Run *next_free;
} Run;

typedef struct {
    Task *task;
    Run *run;
    uint8_t nesting; /* how many interrupts, jobs and idle routines are open */
    bool waiting, switching, background;
} Label;

/* The label holds from `start` until the next entry's. */
typedef struct {
    Time start;
    Label label;
    Run *ended;      /* a run that was over by `start`, or NULL */
    bool ends_frame; /* a frame ends at `start` */
    bool presented;  /* ... and saw a buffer swap */
} Entry;

/* Ticks in which the foreground had nothing to do. */
typedef struct {
    uint64_t waiting, background;
} Spare;

typedef struct {
    Entry *entries; /* never empty; the posted ones are kept for a while, to share out blame */
    size_t entry_count, entry_capacity, posted, tallied;
    Charge *charges; /* the first is a place-holder whose end is where the rest begin */
    size_t charge_count, charge_capacity;
    Spare spare; /* in the entries before `tallied` */
    Run *free_runs;
    GPtrArray *runs;
} Ledger;

void ledger_init(Ledger *ledger);
void ledger_deinit(Ledger *ledger);

Run *ledger_new_run(Ledger *ledger, Task *task);

/* Makes room for `count` more charges and returns the first. */
Charge *ledger_reserve(Ledger *ledger, size_t count);

/* `node` has run until now. */
void ledger_charge(Ledger *ledger, Node *node, Time now);

/* From now on time is labelled so. */
void ledger_label(Ledger *ledger, Label label, Time now);

void ledger_end_run(Ledger *ledger, Run *run, Time now);

/* The index of the last entry that starts at this moment, made if need be. A moment already posted
 * stands for the first that is not. */
size_t ledger_split(Ledger *ledger, Time moment);

void ledger_mark_waiting(Ledger *ledger, Time start, Time end);

/* Gives a switch's run the time since `start`, leaving out waits and anything nested. */
void ledger_mark_switch(Ledger *ledger, Run *run, uint8_t nesting, Time start);

/* Ends a frame. Returns the spare ticks since power-on up to there. */
Spare ledger_end_frame(Ledger *ledger, Time moment, bool presented);

/* Drops what has been posted: entries before `entry` and charges before `charge`. */
void ledger_release(Ledger *ledger, size_t entry, size_t charge);

#endif
