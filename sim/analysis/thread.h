/* One stack, shadowed. */
#ifndef QPROF_THREAD_H
#define QPROF_THREAD_H

#include "sim/analysis/ledger.h"

typedef enum {
    FRAME_ROOT,
    FRAME_CALL,      /* JSR */
    FRAME_TAIL,      /* entered by a jump; it shares the return address of the frame beneath */
    FRAME_PUSHED,    /* a job entered by a jump, with a return address pushed by hand */
    FRAME_INTERRUPT, /* IRQ or BRK */
    FRAME_BARRIER,   /* S was pointed at other memory; the frames beneath are on the old stack */
} FrameKind;

/* A frame's key is the target, S and kind of the Flow that would return from it, so that one
 * comparison matches them. A return from a frame with KEY_SLOW needs more than popping. KEY_FLOOR
 * is on a root, a barrier and their tails, which have no return address. */
enum { KEY_S_SHIFT = 16, KEY_KIND_SHIFT = 24, KEY_SLOW = 1 << 28, KEY_FLOOR = 1 << 29 };

typedef struct {
    Node *node;
    uint32_t key;
    uint32_t kind;       /* FrameKind */
    uint64_t own_cycles; /* the thread's own clock when the callee began */
    const Flow *flow;    /* set while the fast path has yet to fill in the rest */
    bool untimed;
    bool spent;              /* its cycles so far have gone to a switch, so it cannot start one */
    bool ends_thread;        /* the thread's entry has returned to it */
    bool holds_address;      /* it has pulled its return address to use it, and goes on */
    uint8_t old_s, old_base; /* of a barrier: the stack that it left */
    Time start;              /* the first cycle of the instruction that made the frame */
    Time excluded;           /* the thread's, at that moment */
} Frame;

static inline uint32_t frame_key(uint8_t s, uint16_t resume) {
    return (uint32_t)FLOW_RETURN << KEY_KIND_SHIFT | (uint32_t)s << KEY_S_SHIFT | resume;
}

static inline uint8_t frame_s(const Frame *frame) { return (uint8_t)(frame->key >> KEY_S_SHIFT); }
static inline uint16_t frame_resume(const Frame *frame) { return (uint16_t)frame->key; }

/* Whether `s` is at or above `mark`, on a stack that may have wrapped. */
static inline bool s_reaches(unsigned s, unsigned mark) { return (uint8_t)(s - mark) < 0x80; }

static inline bool has_passed(const Frame *frame, unsigned s) {
    return s_reaches(s, frame_s(frame)) && !(frame->key & KEY_FLOOR);
}

/* A frame at which the task changed. */
typedef struct {
    Frame *frame;
    Run *run;
    Time entry_cost; /* of the caller's JSR or JMP */
    uint8_t nesting; /* as in Label */
    uint8_t interrupts;
    bool preempts; /* an IRQ */
    bool idle;
    const Task *actor;  /* the thread or the innermost interrupt */
    uint32_t actor_run; /* see Actor */
} Context;

/* The size of cc65's zero page. */
enum { C_CELLS = 26 };

typedef struct {
    uint8_t entered[C_CELLS]; /* when the last interrupt or switcher began */
    uint64_t entered_tick;
    uint8_t values[C_CELLS]; /* when it was switched out, if `saved` or `guessed` */
    bool saved;
    bool guessed;   /* they are from after the switch, so they hold only if it leaves them alone */
    uint32_t stale; /* a bit for each cell that came back changed and has not been used */
    const Task *changed_by;
    uint16_t stack_top, stack_low; /* of its C stack; 0 until it uses one */
} ThreadCells;

/* Bytes of a suspended thread's stack that another has pushed over. */
typedef struct {
    const Task *by; /* NULL for none */
    uint8_t low, high;
    Frame *frame; /* once it has resumed: the frame whose return pulls them */
} Damage;

enum { DEPTH_LIMIT = 250, THREAD_LIMIT = 64 };

typedef struct {
    Task *task;
    uint16_t entry;
    uint8_t base;    /* S with nothing on the stack now in use */
    uint8_t saved_s; /* where it left its stack */
    bool unsettled;  /* its last barrier may be only a visit to another stack */
    bool dead;       /* it left without saving S */
    bool background;
    bool woken;
    uint64_t woken_tick;
    uint16_t woken_pc;
    bool starved;
    bool has_id;
    uint32_t id; /* the value of the profile's current_thread */

    /* Its own clock leaves out `away_cycles`: interrupts and time switched out. Its work clock
     * leaves out `excluded`: those, and jobs and waiting. */
    uint64_t away_cycles;
    Time excluded;
    Time suspended_at, resumed_at;

    Frame *exit;   /* a switch to this thread ends when this frame is left; may be NULL */
    Ticket ticket; /* dispatched, but its job has not been entered */
    Frame *usher;  /* the scheduler routine that is to enter it; may be NULL */

    ThreadCells cells;
    Damage damage;

    Frame *top;
    Context *context;

    /* The rest is kept when the record is reused. */
    Frame frames[DEPTH_LIMIT];
    Context contexts[DEPTH_LIMIT];
    uint8_t stack[STACK_PAGE]; /* as it was left */
    uint32_t label;            /* its part of Entry.flags */
} Thread;

/* Whether `top` leaves too little room for the frames that one step can push. */
static inline bool thread_is_full(const Thread *thread, const Frame *top) {
    return top >= thread->frames + DEPTH_LIMIT - 4;
}

/* Threads that start from one place take turns on a stack, or have theirs copied in. */
static inline bool same_stack(uint8_t base, uint8_t other) {
    return (uint8_t)(base - other + 2) <= 4;
}

/* As has_passed(), but also right for an `s` that is half a page or more from the frame. */
static inline bool top_is_passed(const Thread *thread, uint8_t s) {
    enum { SURE_DEPTH = 0xE0 }; /* anything deeper may be above a base that is only a guess */
    uint8_t depth = thread->base - s, frame_depth = thread->base - frame_s(thread->top);
    if (depth >= SURE_DEPTH || frame_depth >= SURE_DEPTH)
        return has_passed(thread->top, s);
    return depth <= frame_depth && !(thread->top->key & KEY_FLOOR);
}

static inline Time thread_work(const Thread *thread, Time now) {
    return time_sub(now, thread->excluded);
}

/* The work clock at the frame's first cycle. */
static inline Time frame_work(const Frame *frame) {
    return time_sub(frame->start, frame->excluded);
}

#endif
