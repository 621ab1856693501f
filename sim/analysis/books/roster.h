/* Who has the CPU: the threads, the tasks that are open in each, and the switch that is under way.
 * It does what the flow's marks say, at the time that its caller has reached. */
#ifndef QPROF_ROSTER_H
#define QPROF_ROSTER_H

#include "sim/analysis/books/callstack.h"
#include "sim/analysis/books/switches.h"
#include "sim/analysis/books/turns.h"
#include "sim/analysis/hazards/watchers.h"

/* A call at which the task changed. */
typedef struct {
    Run run;
    unsigned depth;
    unsigned nesting; /* the interrupts, jobs and idle routines that are open, with this one */
    unsigned interrupts;
    const Task *actor; /* as in Present */
    uint32_t actor_run;
} Context;

/* The part of a switch that happens in one thread: from its first cycle until the thread is left,
 * and then from the thread's resumption until that same call returns. */
typedef struct {
    Run run;          /* the scheduler's */
    unsigned depth;   /* of the call */
    unsigned nesting; /* only time at this nesting is the switch's */
    uint32_t routine;
    uint64_t start_tick;
    bool preempts;
    bool has_call; /* if not, it ends with the resumption */
    bool has_left; /* the thread has been suspended in it */
} Yield;

typedef struct {
    CallStack stack;
    Context *contexts, *context;
    Yield *yields, *yield; /* the first is a place-holder */
    size_t room;           /* for so many of each */
    uint16_t number;
    uint8_t base_s;
    bool background;
    bool blocked; /* since it last ran, a scheduler routine has idled until an interrupt */
    Time suspended_at;
    uint64_t resumed_tick;

    Ticket ticket;  /* dispatched, but its job has not been entered */
    unsigned usher; /* the depth of the scheduler routine that is to enter it, or 0 */

    bool woken, starved;
    uint64_t woken_tick;
    uint16_t woken_pc;
} Thread;

typedef struct {
    const Window *window;
    Tasks *tasks;
    CallTree *tree;
    Turns *turns;
    Switches *switches;
    Watchers *watchers;

    Present present; /* its `now` is the books' clock */
    uint64_t times;  /* how many passes of a wait each record stands for */
    bool waiting;
    Thread *thread;
    GPtrArray *threads; /* by number */
    uint32_t actor_runs;

    /* The switch that has resumed the running thread and not yet ended. */
    bool is_leaving;
    Yield leaving;
    const Task *from;
    uint64_t span_tick;
    bool has_ended_switch; /* for the caller to see and clear */
} Roster;

/* The members up to `watchers` are set. Starts the first thread. */
void roster_init(Roster *roster, const Function *entry, uint8_t s);
void roster_deinit(Roster *roster);

static inline const Task *roster_task(const Roster *roster) { return roster->turns->run->task; }

/* Brings Present.own_cycles up to date. */
static inline const Present *roster_present(Roster *roster) {
    roster->present.own_cycles = roster->present.now.cycles - roster->thread->stack.away.cycles;
    return &roster->present;
}

void roster_wait(Roster *roster, bool waiting);

void roster_enter(Roster *roster, Move move, uint16_t site);
void roster_interrupt(Roster *roster, Node *handler);

/* Leaves the innermost call and its tails, or all but `keep` calls. */
void roster_return(Roster *roster);
void roster_cut(Roster *roster, unsigned keep);

/* At the first cycle of a switch; and once that instruction has entered or left what it does. */
void roster_begin_yield(Roster *roster, bool preempts);
void roster_place_yield(Roster *roster, bool has_call);

/* Gives the CPU to a thread, which with a `row` starts afresh in `move.function`. After the cut
 * that goes with it comes roster_arrive(). */
void roster_switch(Roster *roster, Move move, Task *row, uint8_t s);

/* The row of the thread with this number; NULL if there has been none. */
Task *roster_row(const Roster *roster, uint16_t number);
void roster_arrive(Roster *roster);

/* Moves the running thread to another row. */
void roster_change_row(Roster *roster, Task *row);

/* A number that no thread has stands for the running one. */
void roster_wake(Roster *roster, uint64_t number, uint16_t pc);

/* As queues_check_starvation(), for woken threads. */
uint64_t roster_check_starvation(Roster *roster, Hazards *hazards, uint64_t patience);

void roster_set_base(Roster *roster, uint8_t s);
void roster_start_measuring(Roster *roster);

/* The caller has given the turn to a run of its own, and the running thread gets it back. */
void roster_take_back(Roster *roster, Time since);

/* `exited` if the program has ended the run, and so the thread's time slice. */
void roster_close(Roster *roster, bool exited);

#endif
