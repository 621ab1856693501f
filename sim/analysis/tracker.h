/* Follows the program from step to step: which thread, task and function has the CPU.
 *
 * The tracker is one state shared by these files:
 *   tracker.c    sets it up, and closes it
 *   steps.c      sends each step to its handler
 *   flows.c      the fast path for plain calls and returns
 *   repeats.c    the passes of a skipped wait, all at once
 *   calls.c      calls, jumps, returns and interrupts in full
 *   stack.c      pushes and pops frames, and labels the ledger to match
 *   lookahead.c  holds steps back after a TXS until its meaning is known
 *   landing.c    whose stack a return has landed on
 *   threads.c    makes threads and moves them between stacks
 *   switches.c   measures a switch
 *   cells.c      watches cc65's zero page and the C stacks
 *   overflow.c   watches the threads' stacks */
#ifndef QPROF_TRACKER_H
#define QPROF_TRACKER_H

#include "sim/analysis/analysis.h"
#include "sim/analysis/books.h"
#include "sim/analysis/code.h"
#include "sim/analysis/devices.h"
#include "sim/analysis/interrupts.h"
#include "sim/analysis/key.h"
#include "sim/analysis/step.h"
#include "sim/analysis/thread.h"

/* Switches from one row to another. */
typedef struct {
    const Task *from, *to;
    Stats cycles;
} Path;

typedef struct {
    TimeStats preempt, yield;
    GPtrArray *paths;
    GHashTable *path_index;
    Path *recent_paths[16][16];
    bool any_saved; /* some switch has saved S with a TSX */

    /* The switch that has resumed the running thread and not yet ended. */
    Run *run; /* NULL for none */
    const Task *from;
    bool preempts;
    uint8_t nesting;
    uint16_t target; /* where the thread resumed */
    uint64_t start_tick;
    uint64_t span_tick; /* the same, or later if the thread was pre-empted on its way */
    Time cost;          /* until the thread resumed */
    Time resumed_work;  /* its work clock then */
} Switches;

typedef enum {
    LANDING_OWN,   /* the running thread's stack */
    LANDING_MOVED, /* its frames, `offset` bytes from where they were */
    LANDING_OTHER, /* `thread`'s stack */
    LANDING_NEW,
} LandingKind;

typedef struct {
    LandingKind kind;
    Thread *thread;
    uint8_t offset;
} Landing;

/* A call or interrupt opened since the TXS. */
typedef struct {
    uint8_t s;
    bool interrupt;
} Opened;

typedef struct {
    uint16_t sources;
    Node *node;
} RecentHandler;

enum { HOLD_STEPS = 512 };

typedef struct {
    Step steps[HOLD_STEPS]; /* the first is the TXS */
    size_t count;
    Opened opened[HOLD_STEPS];
    size_t open_count;
    bool visited[256]; /* by S: stacks that a TXS has only passed through */
} Hold;

/* cc65's zero page. */
typedef struct {
    bool known, has_stack;
    uint8_t address;
    uint32_t watched;             /* a bit for each cell */
    const uint8_t *before_switch; /* their values when the latest switch began; may be NULL */
} Cells;

typedef struct Probes Probes;

typedef struct {
    Machine *machine;
    Probes *probes;
    const Symbols *symbols;
    const RunSpec *spec;

    Thread *thread; /* the running one */
    GPtrArray *threads;
    GHashTable *rows_by_id, *ids_by_row; /* thread rows and their current_thread values */
    bool copies_stacks;   /* a thread has resumed on a stack that another had been using */
    bool fresh;           /* no TXS yet, so the top of the stack is unknown */
    uint8_t set_s;        /* by the last TXS, held or not */
    bool depth_unknown;   /* the stack has wrapped since, which hides its lowest point */
    bool saved;           /* the running thread read S before it left its stack */
    bool background[256]; /* by S: first frames of background threads */

    bool job_next;      /* the next flow enters a job */
    bool loose;         /* a return address was dropped, so every JMP matters */
    uint64_t rest_tick; /* the code beneath any interrupts was waiting up to this tick */
    bool resting;       /* ... when the outermost open interrupt came */
    bool worst_frame;   /* the frame that has just ended is the worst so far */
    uint64_t starvation_tick;
    uint32_t actor_runs;
    RecentHandler handlers[37]; /* a prime under which single sources do not collide */

    Window window;
    Tasks tasks;
    Ledger ledger;
    GPtrArray *open_blames;
    Hazards hazards;
    Queues queues;
    Interrupts interrupts;
    Frames frames;
    Switches switches;
    Cells cells;
    Hold hold;
    Devices devices;
    Books books;
    Code code;
    Watches watches;
    Functions functions;
    CallTree tree;
} Tracker;

/* tracker.c */
Tracker *tracker_new(Machine *machine, const Symbols *symbols, const RunSpec *spec);
void tracker_free(Tracker *tracker);
/* Between slices. */
void tracker_rest(Tracker *tracker, Time now);
/* Ends the run; `exited` if the program ended it. */
void tracker_close(Tracker *tracker, Time now, bool exited);

static inline Task *tracker_task(const Tracker *tracker) {
    return ledger_last(&tracker->ledger)->run->task;
}

/* The CPU reports every jump, and at once, only while that matters. Likewise for math. */
static inline void tracker_set_pace(Tracker *tracker) {
    Cpu *cpu = &tracker->machine->cpu;
    cpu->eager =
        tracker->hold.count || tracker->switches.run || tracker->job_next || tracker->loose;
    bool sole =
        tracker->thread->context->actor_run == tracker->devices.sole_run && !tracker->hold.count;
    cpu->muted.count = sole ? MATH_COUNT : 0;
}

static inline Function *tracker_function(const Tracker *tracker, uint32_t id) {
    return id ? tracker->functions.all->pdata[id - 1] : NULL;
}

/* flows.c */
void tracker_flows(Tracker *tracker, const FlowBatch *batch);

/* repeats.c */
/* Counts the looped flows `times` more. False, with nothing done, unless each time is the same. */
bool repeats_count(Tracker *tracker, const FlowBatch *batch, uint32_t times);

/* steps.c */
typedef void StepHandler(Tracker *tracker, const Step *step);
extern StepHandler *const step_handlers[STEP_KINDS];
void tracker_note_wait(Tracker *tracker, Time start, Time end);
/* Follows the I flag that an RTI restored. */
void tracker_restore_mask(Tracker *tracker, const Step *rti);
void tracker_check_starvation(Tracker *tracker, uint64_t tick);

static inline void tracker_apply(Tracker *tracker, const Step *step) {
    step_handlers[step->kind](tracker, step);
}

/* lookahead.c */
/* For a TXS, and any step while one is held. */
void lookahead_step(Tracker *tracker, const Step *step);

/* Takes a step. Where its `kind` is a constant, this comes down to that kind's handler. */
static inline void tracker_step_as(Tracker *tracker, const Step *step, unsigned kind) {
    /* These change neither who has the CPU nor what is expected next. */
    bool passive = kind >= EVENT_WAIT && kind <= EVENT_SLEEP;
    if (G_UNLIKELY(tracker->hold.count) || kind == EVENT_TXS) {
        lookahead_step(tracker, step);
        return;
    }
    step_handlers[kind](tracker, step);
    if (!passive)
        tracker_set_pace(tracker);
}

void tracker_step(Tracker *tracker, const Step *step);

/* Decides the held TXS, if any, by what has been seen so far. */
void lookahead_release(Tracker *tracker);
/* The same, if enough time has passed. */
void lookahead_expire(Tracker *tracker, Time now);

/* calls.c */
void calls_call(Tracker *tracker, const Step *step);
void calls_jump(Tracker *tracker, const Step *step);
void calls_return(Tracker *tracker, const Step *step);
void calls_interrupt(Tracker *tracker, const Step *step);
void calls_pulled(Tracker *tracker, const Step *step);
void calls_rejoin(Tracker *tracker, const Step *step);
/* If the top frame's own function has a role, opens that task. */
void calls_enter_role(Tracker *tracker, Time now);

/* stack.c; all act on the running thread unless they take another. */
Frame *stack_push(Tracker *tracker, Node *node, FrameKind kind, uint32_t key, Time start, Time now);
void stack_open_context(Tracker *tracker, Time now);
void stack_pop(Tracker *tracker, Time now);
/* Pops until `keep` is on top. */
void stack_pop_to(Tracker *tracker, const Frame *keep, Time now);
/* Pops the frames that `s` has passed, as far as a barrier. */
void stack_pop_passed(Tracker *tracker, uint8_t s, Time now);
/* Drops frames that will never return, until `keep` is on top. Charges and labels nothing. */
void stack_abandon(Tracker *tracker, Thread *thread, const Frame *keep, Time now);
void stack_make_slow(Thread *thread, Frame *frame);
void stack_label(Tracker *tracker, Time now);
/* The topmost barrier, or the root. */
Frame *stack_floor(Thread *thread);

static inline void stack_charge(Tracker *tracker, Time now) {
    ledger_charge(&tracker->ledger, tracker->thread->top->node, now);
}

/* landing.c */
/* For a return or jump to `target` that leaves `s`, after S went from `old_s` to `new_s`. */
Landing landing_find(Tracker *tracker, uint8_t old_s, uint8_t new_s, uint8_t s, uint16_t target);
/* Whether any thread has that very frame. */
bool landing_is_known(const Tracker *tracker, uint8_t s, uint16_t target);
/* The suspended thread that left its stack at `s`, and still has it; or NULL. */
Thread *landing_by_stack(const Tracker *tracker, uint8_t s);

/* threads.c */
void threads_start_main(Tracker *tracker);
/* Takes the running thread's stack depth so far, and settles its last barrier if it lived there. */
void threads_leave_stack(Tracker *tracker, const Step *txs);
/* If `s` is on a stack that the thread has left for another, goes back to that one. */
bool threads_return_to_stack(Tracker *tracker, uint8_t s, Time now);
void threads_visit_stack(Tracker *tracker, const Step *txs);
/* Switches to `thread`, or with NULL to a new one at `entry`, leaving the stack pointer at `s`. */
void threads_switch(Tracker *tracker, Thread *thread, uint16_t entry, uint8_t s, Time now);
/* Acts on a return that has passed the top barrier. */
void threads_land(Tracker *tracker, Landing landing, const Step *step);
void threads_note_depth(Tracker *tracker, uint8_t lowest_s);
/* Makes `s` the top of the stack in use. */
void threads_set_base(Thread *thread, uint8_t s);
/* Lets current_thread overrule which row the running thread is. */
void threads_identify(Tracker *tracker, Time now);
void threads_wake(Tracker *tracker, const Step *step);
void threads_check_starvation(Tracker *tracker, uint64_t before_tick, Scene now);

/* switches.c */
void switches_init(Switches *switches);
void switches_deinit(Switches *switches);
/* Suspends the running thread, which is on a barrier, and opens a switch. */
void switches_suspend(Tracker *tracker, Time now);
/* The first tick that a switch is likely to claim, or UINT64_MAX. */
uint64_t switches_earliest_start(const Tracker *tracker);
/* Makes `thread` the running one. */
void switches_resume(Tracker *tracker, Thread *thread, Time now);
/* The open switch has left an interrupt, at `work` on the clock as it was, and goes on. */
void switches_carry_on(Tracker *tracker, Time work, Time now);
/* Ends the open switch; `work` is the resumed thread's work clock. */
void switches_end(Tracker *tracker, Time work, Time now);

/* cells.c */
/* Finds cc65's zero page by its symbols; and by its code, once that is in memory. */
void cells_init(Tracker *tracker);
void cells_scan(Tracker *tracker);
uint16_t cells_stack_pointer(const Tracker *tracker);
/* The C stack pointer, if the switch that has just suspended the thread set it; else 0. */
uint16_t cells_new_stack(const Tracker *tracker);
/* Whether the C stack pointer is what the thread had when it was suspended. */
bool cells_has_stack(const Tracker *tracker, const Thread *thread);
/* Notes the cells' values on entry to the top frame, which may turn out to switch. */
void cells_save(Tracker *tracker);
/* `start` is the frame that began the switch, or NULL. */
void cells_suspend(Tracker *tracker, const Frame *start, Time now);
void cells_resume(Tracker *tracker);
/* For WATCHER_CELL and WATCHER_C_STACK. */
void cells_access(Tracker *tracker, const Step *access);
void cells_stack_written(Tracker *tracker, const Step *write);

/* overflow.c */
void overflow_note_pushes(Tracker *tracker, uint8_t lowest_s);
void overflow_suspend(Tracker *tracker);
/* `step` returns on the stack at `first_s`: into `thread`, or with NULL into no known one. */
void overflow_resume(Tracker *tracker, Thread *thread, uint8_t first_s, const Step *step);
/* The top frame, which holds damaged bytes, is returning. */
void overflow_pop(Tracker *tracker, Time now);
void overflow_check_wrap(Tracker *tracker, Time now);

#endif
