/* Finds the cells that two tasks share in a way that could race, and logs how they are touched.
 *
 * This works at the machine's present, where nobody knows yet which task is running. It tells
 * strands apart instead: code that left the CPU with some S and came back with the same. Taking one
 * task for two strands only costs time, as races.c judges each record by the real tasks.
 *
 * A turn is an interrupt, an RTI or a TXS. A cell is tapped at its first load and store after it is
 * armed. A new instruction's cell is armed, and now and then all memory is, in a survey. That finds
 * the shared cells, which are then followed in two ways:
 *
 *   - Those used in a span are armed while a strand that was interrupted in that span is away.
 *   - Those used as scratch are copied when a strand leaves, and armed if it finds them changed. */
#ifndef QPROF_TOUCHES_H
#define QPROF_TOUCHES_H

#include "sim/analysis/guests/cc65.h"
#include "sim/analysis/hazards/trails.h"

#include <glib.h>

/* The `data` of a LOG_TOUCH, whose `target` is the cell and whose `value` is what that held. */
typedef union {
    uint64_t data;
    struct {
        uint16_t away;     /* the turns since the strand was interrupted, if it is just back */
        uint16_t site;     /* see touches_site() */
        uint8_t neighbour; /* what the other cell of `splits_parts` holds */
        bool stores : 1, modifies : 1, indexed : 1;
        bool part_above : 1, joined : 1; /* where that neighbour is; the two hold one number */
        bool splits_update : 1, splits_parts : 1; /* the interrupt came in that span */
        bool scratch : 1; /* two strands store to the cell without looking, and both load it */
        bool of_cc65 : 1;
        bool tests_zero : 1; /* it is ORed with its neighbour */
        bool common : 1;     /* another strand has run this load too */
        bool cleared : 1;    /* it has lost a blank, and some instruction clears the cell */
        bool clears : 1;
        bool unguarded : 1; /* a store may have gone unlogged just before */
        uint8_t byte : 2;   /* how many bytes of its number lie beneath it */
        bool looked : 1;  /* it is the strand's first store there, and it has loaded the cell before
                           */
        bool stale : 1;   /* the strand had left another value there */
        bool ordered : 1; /* it must expect that: it polls, has yielded or has masked interrupts */
    };
} Touch;

typedef uint16_t Strands; /* a bit for each; those of threads are used again in turn */
enum { HANDLER_STRAND = 1, NESTED_STRAND = 2, HANDLER_STRANDS = 3, FIRST_THREAD_STRAND = 4 };

typedef struct {
    Strands readers, writers;
    Strands setters;                    /* stored to it by name, and not a value made from it */
    Strands updaters;                   /* used it in an update's span, with interrupts on */
    Strands part_readers, part_writers; /* likewise, it and the next cell */
    uint8_t scratch;                    /* its place in Touches.scratch, from 1 */
    uint8_t drifts;                     /* how often a strand has come back to find it changed */
    uint8_t displaced;                  /* by the last store that was a strand's first, ... */
    uint16_t displaced_turn;            /* ... and the low bits of its turn */
    bool carried : 1, paired : 1;       /* with the next cell, as in CodeSpan */
    uint16_t filler; /* the last site to store to it by an index, in code that strands share */
    uint16_t loader; /* the newest of its loads that wait to be trailed */
    bool joined : 1, indexed : 1, cleared : 1;
    bool stored : 1;            /* since it was last armed for that */
    bool meant : 1;             /* a strand has expected another's value here */
    bool shared : 1, spent : 1; /* it is logged; and has been since it was last armed */
} CellUse;

enum { SCRATCH_LIMIT = 255 };

/* What a strand left behind at some S. */
typedef struct {
    Strands strand;
    bool alert; /* it was in a span on a shared cell */
    uint32_t turn;
    Tag frame; /* the end of the record with which it left */
    uint8_t values[SCRATCH_LIMIT];
} Parked;

typedef struct {
    Cpu *cpu;
    Watches *watches;
    const Symbols *symbols;
    const Cc65 *cc65;
    Strands strand, next_strand;
    bool saves_s;     /* a TSX has run, so a TXS may be a switch */
    bool interrupted; /* an interrupt has come */

    /* The RTI that was the last turn; `away` is 0 if that was something else. */
    uint16_t away, resumed_pc;
    bool resumed_alert;
    Tally resumed_at;

    /* Touches that may still be paid for, and how many turns have gone unwatched for want of any.
     */
    int64_t credit;
    uint64_t credit_cycles, unwatched_turns;
    uint32_t survey_turn;
    uint32_t quiet_until; /* before this turn, there is only the strand to keep track of */
    bool paused;
    unsigned alerts;
    uint32_t alert_turn; /* shared cells are armed until then, with or without alerts */
    uint32_t news;       /* counts the changes to any `writers` */

    unsigned spent_count, scratch_count;
    bool scratch_full;
    bool yielded; /* the drift arose across a yield */
    uint16_t scratch[SCRATCH_LIMIT];
    uint8_t drift[SCRATCH_LIMIT]; /* how each differs from what the running strand left there */
    bool page_armed[256], page_kept[256];
    uint16_t spent[MEMORY_SIZE];
    uint16_t span_cells[MEMORY_SIZE];    /* of the span that each instruction lies in, from 1 */
    Strands loaders[MEMORY_SIZE];        /* that have run each instruction */
    uint16_t older_loaders[MEMORY_SIZE]; /* by instruction, the lists of CellUse.loader */
    uint8_t finds[MEMORY_SIZE];          /* the new cells that each instruction has come upon */
    uint8_t tries[MEMORY_SIZE];          /* the trails from each load */
    /* What the symbols say of an address, once asked: 1 if it is the user's code or has a label. */
    int8_t authors[MEMORY_SIZE], labels[MEMORY_SIZE];
    Parked parked[256];
    CellUse uses[MEMORY_SIZE];
    Spans spans;
    Trails trails;
} Touches;

/* `touches` starts as zeros. */
void touches_init(Touches *touches, CpuModel model, Watches *watches, const Symbols *symbols,
                  const Cc65 *cc65);

/* For TAP_FIRST, TAP_EXECUTE, and TAP_LOAD or TAP_STORE, which is disarmed. */
void touches_first(Touches *touches, uint16_t pc);
void touches_execute(Touches *touches, uint16_t pc);
void touches_tap(Touches *touches, uint16_t address, bool stores);

/* Returns whether the turn has begun a thread's strand that is new. */
bool touches_turn(Touches *touches, const Record *turn);

/* The same in less time, while nothing is shared. Returns false if it has done nothing. */
bool touches_turn_quietly(Touches *touches, const Record *turn);

/* The present instruction; or, if it is not in the user's sources, the innermost call that is. */
uint16_t touches_site(Touches *touches);

static inline bool strands_are_many(unsigned strands) { return strands & (strands - 1); }

#endif
