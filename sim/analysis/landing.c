#include "sim/analysis/tracker.h"

static bool has_address(const Frame *frame) {
    return frame->kind == FRAME_CALL || frame->kind == FRAME_INTERRUPT;
}

/* Whether the stack holds the frame's return address, `offset` bytes from where it was pushed. A
 * switcher may have turned an RTS's address into an RTI's, or the other way round. */
static bool is_intact(const Tracker *tracker, const Frame *frame, unsigned offset) {
    const uint8_t *stack = tracker->machine->cpu.memory + STACK_PAGE;
    uint8_t s = (uint8_t)(frame_s(frame) + offset);
    uint16_t address = (uint16_t)(stack[s] << 8 | stack[(uint8_t)(s - 1)]);
    return (uint16_t)(frame_resume(frame) - address) <= 1;
}

typedef struct {
    int intact, broken;
} Chain;

/* The state of the frames beneath `frame`, as far as the stack's floor. */
static Chain outer_chain(const Tracker *tracker, const Frame *frame, unsigned offset) {
    Chain chain = {0};
    for (frame--; !(frame->key & KEY_FLOOR); frame--) {
        if (has_address(frame)) {
            bool intact = is_intact(tracker, frame, offset);
            chain.intact += intact;
            chain.broken += !intact;
        }
    }
    return chain;
}

static const Frame *find_frame(const Thread *thread, uint8_t s, uint16_t target) {
    uint32_t key = frame_key(s, target);
    for (const Frame *frame = thread->top; frame > thread->frames; frame--)
        if ((frame->key & ~(uint32_t)KEY_SLOW) == key && has_address(frame))
            return frame;
    return NULL;
}

bool landing_is_known(const Tracker *tracker, uint8_t s, uint16_t target) {
    for (guint i = 0; i < tracker->threads->len; i++)
        if (find_frame(tracker->threads->pdata[i], s, target))
            return true;
    return false;
}

/* A thread that exits by a JSR just before the next one's entry leaves a frame that looks like that
 * thread's first. */
static bool is_first_frame(const Tracker *tracker, const Thread *thread, const Frame *frame) {
    uint16_t resume = frame_resume(frame);
    if (frame->kind != FRAME_CALL || !(frame[-1].key & KEY_FLOOR) || resume == thread->entry)
        return false;
    const Cpu *cpu = &tracker->machine->cpu;
    if (tracker->functions.known[resume] &&
        symbols_is_function(tracker->symbols, resume,
                            symbols_overlay_at(tracker->symbols, resume, cpu->memory)))
        return true;
    bool dead =
        thread == tracker->thread ? !tracker->saved && tracker->switches.any_saved : thread->dead;
    return dead && (!code_has_run(&tracker->code, resume) || tracker->functions.known[resume]);
}

/* Higher for a likelier owner of a frame that several threads have. */
static int64_t likelihood(const Tracker *tracker, const Thread *thread, const Frame *frame) {
    Chain chain = outer_chain(tracker, frame, 0);
    const Key *current = &tracker->spec->current_thread;
    int named = !thread->has_id                                           ? 1
                : thread->id == key_read(current, &tracker->machine->cpu) ? 2
                                                                          : 0;
    int rank = named << 12 | !chain.broken << 11 | chain.intact << 3 |
               cells_has_stack(tracker, thread) << 2 | !thread->dead << 1 |
               (thread != tracker->thread);
    /* Then the one that has waited longest. */
    return ((int64_t)rank << 48) - (int64_t)thread->suspended_at.cycles;
}

static Thread *owner_of_frame(const Tracker *tracker, uint8_t s, uint16_t target) {
    Thread *best = NULL;
    const Frame *best_frame = NULL;
    for (guint i = 0; i < tracker->threads->len; i++) {
        Thread *thread = tracker->threads->pdata[i];
        const Frame *frame = find_frame(thread, s, target);
        if (!frame || is_first_frame(tracker, thread, frame))
            continue;
        if (!best || likelihood(tracker, thread, frame) > likelihood(tracker, best, best_frame)) {
            best = thread;
            best_frame = frame;
        }
    }
    return best;
}

static const Frame *innermost_return(const Thread *thread) {
    const Frame *frame = thread->top;
    while (frame > thread->frames && !has_address(frame))
        frame--;
    return frame > thread->frames ? frame : NULL;
}

Thread *landing_by_stack(const Tracker *tracker, uint8_t s) {
    Thread *found = NULL;
    for (guint i = 0; i < tracker->threads->len; i++) {
        Thread *thread = tracker->threads->pdata[i];
        if (thread == tracker->thread || thread->dead || thread->saved_s != s)
            continue;
        const Frame *frame = innermost_return(thread);
        if ((!frame || is_intact(tracker, frame, 0)) &&
            (!found || thread->suspended_at.ticks > found->suspended_at.ticks))
            found = thread;
    }
    return found;
}

/* The return uses an address that the thread's switcher pushed by hand, beneath its frames. */
static Thread *owner_of_stack(const Tracker *tracker, uint8_t new_s, uint8_t s) {
    Thread *thread = landing_by_stack(tracker, new_s);
    const Frame *frame = thread ? innermost_return(thread) : NULL;
    return frame && s_reaches(s, frame_s(frame)) ? NULL : thread;
}

/* How far the running thread's whole chain has moved, or 0. */
static uint8_t moved_by(const Tracker *tracker, uint8_t s, uint16_t target) {
    const Thread *thread = tracker->thread;
    for (const Frame *frame = thread->top; frame > thread->frames; frame--) {
        if (!has_address(frame) || frame_resume(frame) != target)
            continue;
        uint8_t offset = s - frame_s(frame);
        Chain chain = outer_chain(tracker, frame, offset);
        /* An interrupt's address alone may be where a second thread starts in the same code. */
        if (offset && !chain.broken && (chain.intact || frame->kind == FRAME_CALL))
            return offset;
    }
    return 0;
}

/* Landing among the running thread's intact frames. */
static bool is_longjmp(const Tracker *tracker, uint8_t old_s, uint8_t s, uint16_t target) {
    Thread *thread = tracker->thread;
    const Frame *frame = thread->top;
    uint8_t base = thread->base;
    if (thread->unsettled) {
        frame = stack_floor(thread);
        old_s = frame->old_s;
        base = (frame--)->old_base;
    }
    if (s <= old_s || s > base)
        return false;
    while (!(frame->key & KEY_FLOOR) && s >= frame_s(frame))
        frame--;
    Chain chain = outer_chain(tracker, frame + 1, 0);
    if (chain.intact || chain.broken)
        return !chain.broken;
    /* With no frame left to vouch for it, it must be going back to code that has run. */
    return target != thread->entry && code_has_run(&tracker->code, target);
}

G_GNUC_NO_INLINE Landing landing_find(Tracker *tracker, uint8_t old_s, uint8_t new_s, uint8_t s,
                                      uint16_t target) {
    Thread *owner = owner_of_frame(tracker, s, target);
    if (!owner)
        owner = owner_of_stack(tracker, new_s, s);
    if (owner)
        return (Landing){owner == tracker->thread ? LANDING_OWN : LANDING_OTHER, owner, 0};
    uint8_t offset = moved_by(tracker, s, target);
    if (offset)
        return (Landing){LANDING_MOVED, tracker->thread, offset};
    if (is_longjmp(tracker, old_s, s, target))
        return (Landing){LANDING_OWN, tracker->thread, 0};
    return (Landing){LANDING_NEW, NULL, 0};
}
