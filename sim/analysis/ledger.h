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

/* Entry.flags. The low byte counts the interrupts, jobs and idle routines that are open. */
enum {
    LABEL_NESTING = 0xFF,
    LABEL_STILL = 0x100, /* in a wait loop, or stopped */
    LABEL_IDLE = 0x800,  /* in an idle routine */
    LABEL_WAITING = LABEL_STILL | LABEL_IDLE,
    LABEL_SWITCHING = 0x200,
    LABEL_BACKGROUND = 0x400,
    LABEL_THREAD = 0xFF0000, /* a number for the stack in use */
    LABEL_THREAD_SHIFT = 16,
};

typedef enum { NO_FRAME, FRAME_ENDS, FRAME_ENDS_PRESENTED } FrameEnd;

/* Its label, a run and flags, holds from `start` until the next entry's. */
typedef struct {
    Time start;
    Run *run;
    uint32_t flags;
    uint32_t frame_end; /* FrameEnd, at `start` */
    Run *ended;         /* a run that was over by `start`, or NULL */
} Entry;

/* Ticks in which the foreground had nothing to do. */
typedef struct {
    uint64_t waiting, background;
} Spare;

typedef struct {
    Entry *entries; /* never empty */
    size_t entry_count, entry_capacity, tallied;
    Charge *charges; /* the first is a place-holder whose end is where the rest begin */
    size_t charge_count, charge_capacity;
    Spare spare; /* in the entries before `tallied` */
    Run *free_runs;
    GPtrArray *runs;
} Ledger;

void ledger_init(Ledger *ledger);
void ledger_deinit(Ledger *ledger);

void ledger_add_run(Ledger *ledger);
void ledger_grow(Ledger *ledger, size_t charges);

static inline Run *ledger_new_run(Ledger *ledger, Task *task) {
    if (G_UNLIKELY(!ledger->free_runs))
        ledger_add_run(ledger);
    Run *run = ledger->free_runs;
    ledger->free_runs = run->next_free;
    run->task = task;
    return run;
}

static inline void ledger_free_run(Ledger *ledger, Run *run) {
    run->spent = (Time){0};
    run->started = run->unsampled = false;
    run->ticket.queue = NULL;
    run->next_free = ledger->free_runs;
    ledger->free_runs = run;
}

/* Makes room for `count` more charges and returns the first. */
static inline Charge *ledger_reserve(Ledger *ledger, size_t count) {
    if (G_UNLIKELY(ledger->charge_count + count > ledger->charge_capacity))
        ledger_grow(ledger, count);
    return ledger->charges + ledger->charge_count;
}

/* `node` has run until now. */
static inline void ledger_charge(Ledger *ledger, Node *node, Time now) {
    Charge *charge = ledger_reserve(ledger, 1);
    charge->node = node;
    charge->end = stamp_of(now);
    ledger->charge_count += stamp_of(now) != charge[-1].end;
}

static inline Entry *ledger_last(const Ledger *ledger) {
    return ledger->entries + ledger->entry_count - 1;
}

/* Adds an entry with the same label as the last. */
static inline Entry *ledger_append(Ledger *ledger, Time start) {
    if (G_UNLIKELY(ledger->entry_count == ledger->entry_capacity))
        ledger_grow(ledger, 0);
    Entry *entry = ledger->entries + ledger->entry_count++;
    entry->start.cycles = start.cycles;
    entry->start.ticks = start.ticks;
    entry->run = entry[-1].run;
    entry->flags = entry[-1].flags;
    entry->frame_end = NO_FRAME;
    entry->ended = NULL;
    return entry;
}

/* From now on time is labelled so. */
static inline void ledger_label(Ledger *ledger, Run *run, uint32_t flags, Time now) {
    Entry *entry = ledger_last(ledger);
    if (entry->start.ticks != now.ticks)
        entry = ledger_append(ledger, now);
    entry->run = run;
    entry->flags = flags;
}

static inline void ledger_end_run(Ledger *ledger, Run *run, Time now) {
    Entry *entry = ledger_last(ledger);
    if (entry->start.ticks != now.ticks || entry->ended)
        entry = ledger_append(ledger, now);
    entry->ended = run;
}

/* The index of the last entry that starts at this moment, made if need be. A moment already posted
 * stands for the first that is not. */
size_t ledger_split(Ledger *ledger, Time moment);

/* Returns the wait's length, less the jobs and idle routines that ended within it. */
Time ledger_mark_waiting(Ledger *ledger, Time start, Time end);

/* Gives a switch's run the time since `start` that has the thread and nesting of `label`. A wait
 * stays with its task. */
void ledger_mark_switch(Ledger *ledger, Run *run, uint32_t label, Time start);

/* Ends a frame. Returns the spare ticks since power-on up to there. */
Spare ledger_end_frame(Ledger *ledger, Time moment, bool presented);

/* Drops what has been posted: entries before `entry` and charges before `charge`. */
void ledger_release(Ledger *ledger, size_t entry, size_t charge);

#endif
