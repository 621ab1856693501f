/* A TXS decides nothing: it may start a switch, reset or move a stack, or build a first frame. So
 * the steps after it are held until one of them shows which, and only then applied. */
#include "sim/analysis/tracker.h"

/* A switcher returns well within HOLD_CYCLES. What follows within PROMPT_CYCLES is its own doing.
 */
enum { HOLD_CYCLES = 20000, PROMPT_CYCLES = 200 };

typedef enum {
    VERDICT_RETURNS, /* the last step returns above the new S, or to a known frame */
    VERDICT_PASSES,  /* another TXS follows, to another place */
    VERDICT_STAYS,
} Verdict;

static bool is_transfer(const Step *step) {
    return step->kind == STEP_RETURN || step->kind == STEP_JUMP || step->kind == STEP_INDIRECT ||
           step->kind == EVENT_RTI;
}

/* The held RTI that returns from this interrupt, or NULL. */
static const Step *find_rti(const Hold *hold, const Step *interrupt) {
    for (const Step *step = interrupt; step < hold->steps + hold->count; step++)
        if (step->kind == EVENT_RTI && step->s == (uint8_t)(interrupt->s + 3))
            return step;
    return NULL;
}

/* The first jump, return, call or interrupt after the TXS, if it comes promptly. An interrupt that
 * returns is passed over. */
static const Step *first_transfer(const Hold *hold) {
    uint64_t deadline = hold->steps->end.cycles + PROMPT_CYCLES;
    for (const Step *step = hold->steps + 1;
         step < hold->steps + hold->count && step->start.cycles <= deadline; step++) {
        const Step *rti = step->kind == EVENT_INTERRUPT ? find_rti(hold, step) : NULL;
        if (rti) {
            deadline += rti->end.cycles - step->start.cycles;
            step = rti;
        } else if (is_transfer(step) || step->kind == STEP_CALL || step->kind == EVENT_INTERRUPT) {
            return step;
        }
    }
    return NULL;
}

static void apply_held(Tracker *tracker, const Step *from, const Step *until) {
    for (; from < until; from++)
        tracker_apply(tracker, from);
}

/* Goes back to one of the thread's own stacks, if S is on one. */
G_GNUC_NO_INLINE static bool settle(Tracker *tracker, const Step *txs, bool may_reset) {
    Thread *thread = tracker->thread;
    /* S = 0 is one more than $FF. */
    if (tracker->fresh && (txs->s > thread->base || !txs->s) && may_reset)
        threads_set_base(thread, txs->s);
    tracker->fresh = false;
    bool upward = txs->s == thread->base || (txs->value <= txs->s && txs->s < thread->base);
    if (!(upward && may_reset) && !threads_return_to_stack(tracker, txs->s, txs->end))
        return false;
    /* The routine that did it lasts until it jumps away. */
    const Step *next = first_transfer(&tracker->hold);
    if (!next || !is_transfer(next))
        stack_pop_passed(tracker, txs->s, txs->end);
    else
        tracker->loose = top_is_passed(thread, txs->s);
    return true;
}

static void replay_return(Tracker *tracker) {
    const Hold *hold = &tracker->hold;
    const Step *txs = hold->steps, *last = txs + hold->count - 1;
    Landing landing = landing_find(tracker, txs->value, txs->s, last->s, last->target);
    if (landing.kind == LANDING_OWN && settle(tracker, txs, true)) {
        apply_held(tracker, txs + 1, last + 1);
        return;
    }
    tracker->fresh = false;
    threads_visit_stack(tracker, txs);
    apply_held(tracker, txs + 1, last);
    if (stack_floor(tracker->thread)->kind == FRAME_BARRIER)
        threads_land(tracker, landing, last);
    if (last->kind == EVENT_RTI)
        tracker_restore_mask(tracker, last);
}

/* A scheduler with nothing to run may jump to a loop on a stack of its own, and wait there. */
static bool is_idling(const Hold *hold, const Step *first) {
    if (first->kind != STEP_JUMP || (hold->open_count && !hold->opened->interrupt))
        return false;
    for (const Step *step = first; step < hold->steps + hold->count; step++)
        if (step->kind == EVENT_WAIT)
            return true;
    return false;
}

/* With no return, there has still been a switch if the thread saved S, went to another stack and
 * then ran there: until something suspended it, or for good. */
static bool starts_thread(Tracker *tracker, const Step *first, Verdict verdict, bool saved_again) {
    const Hold *hold = &tracker->hold;
    if (!tracker->saved || !first || first->kind == STEP_CALL || hold->visited[hold->steps->s] ||
        (tracker->thread->top[-1].key & KEY_FLOOR))
        return false;
    if (is_transfer(first) && tracker->functions.known[first->target] &&
        functions_at(&tracker->functions, first->target)->role == ROLE_SCHEDULER)
        return false;
    bool interrupted = false;
    for (size_t i = 0; i < hold->open_count; i++)
        interrupted |= hold->opened[i].interrupt;
    if (saved_again && (interrupted || (is_transfer(first) && hold->open_count)))
        return true;
    return is_transfer(first) && verdict == VERDICT_STAYS && !is_idling(hold, first);
}

/* A lone thread that has left for another stack without saving S has no way back. */
static void replay_restart(Tracker *tracker) {
    const Hold *hold = &tracker->hold;
    const Step *txs = hold->steps, *rest = first_transfer(hold);
    bool jumps = rest && is_transfer(rest);
    rest = jumps ? rest : txs + 1;
    apply_held(tracker, txs + 1, rest);
    stack_pop_to(tracker, tracker->thread->frames, jumps ? rest->end : txs->end);
    threads_set_base(tracker->thread, txs->s);
    apply_held(tracker, rest, txs + hold->count);
}

G_GNUC_NO_INLINE static void replay_stay(Tracker *tracker, Verdict verdict, bool saved_again) {
    Hold *hold = &tracker->hold;
    const Step *txs = hold->steps, *end = txs + hold->count;
    /* A switcher may pass through the top of the very stack that it has just saved. */
    if (settle(tracker, txs, verdict != VERDICT_PASSES || !tracker->saved)) {
        apply_held(tracker, txs + 1, end);
        return;
    }
    bool visiting = tracker->thread->unsettled;
    if (verdict == VERDICT_STAYS && !visiting && !tracker->saved && tracker->threads->len == 1) {
        replay_restart(tracker);
        return;
    }
    threads_visit_stack(tracker, txs);
    const Step *first = first_transfer(hold);
    if (!starts_thread(tracker, first, verdict, saved_again)) {
        hold->visited[txs->s] |=
            verdict == VERDICT_PASSES && !visiting && first && !(hold->open_count && saved_again);
        apply_held(tracker, txs + 1, end);
        return;
    }
    apply_held(tracker, txs + 1, first);
    if (is_transfer(first)) {
        Landing landing = landing_find(tracker, txs->value, txs->s, first->s, first->target);
        threads_switch(tracker, landing.kind == LANDING_OTHER ? landing.thread : NULL,
                       first->target, first->s, first->end);
        if (first->kind == EVENT_RTI)
            tracker_restore_mask(tracker, first);
        first++;
    } else { /* interrupted before it could return */
        threads_switch(tracker, landing_by_stack(tracker, txs->s), first->pc, first->s + 3,
                       first->start);
    }
    apply_held(tracker, first, end);
}

G_GNUC_NO_INLINE FLAT static void release(Tracker *tracker, Verdict verdict, bool saved_again) {
    Hold *hold = &tracker->hold;
    threads_leave_stack(tracker, hold->steps);
    if (verdict == VERDICT_RETURNS)
        replay_return(tracker);
    else
        replay_stay(tracker, verdict, saved_again);
    hold->count = hold->open_count = 0;
}

G_GNUC_NO_INLINE void lookahead_release(Tracker *tracker) {
    if (tracker->hold.count)
        release(tracker, VERDICT_STAYS, false);
}

static bool has_expired(const Hold *hold, Time now) {
    return hold->count && now.cycles > hold->steps->end.cycles + HOLD_CYCLES;
}

void lookahead_expire(Tracker *tracker, Time now) {
    if (has_expired(&tracker->hold, now))
        lookahead_release(tracker);
}

/* Follows the calls made since the TXS. Returns whether the step leaves for another frame. */
static bool decides(Tracker *tracker, const Step *step) {
    Hold *hold = &tracker->hold;
    bool interrupt = step->kind == EVENT_INTERRUPT;
    if (interrupt || step->kind == STEP_CALL) {
        uint8_t s = (uint8_t)(step->s + 2 + interrupt);
        while (!interrupt && hold->open_count && s_reaches(s, hold->opened[hold->open_count - 1].s))
            hold->open_count--;
        hold->opened[hold->open_count++] = (Opened){s, interrupt};
        return false;
    }
    if (!is_transfer(step) || step->kind == STEP_JUMP)
        return false;
    bool returned = false;
    while (!returned && hold->open_count &&
           s_reaches(step->s, hold->opened[hold->open_count - 1].s))
        returned = hold->opened[--hold->open_count].s == step->s;
    if (returned || hold->open_count)
        return false;
    return (step->kind != STEP_INDIRECT && s_reaches(step->s, hold->steps->s + 1U)) ||
           landing_is_known(tracker, step->s, step->target);
}

G_GNUC_NO_INLINE void lookahead_step(Tracker *tracker, const Step *step) {
    Hold *hold = &tracker->hold;
    if (hold->count == HOLD_STEPS || has_expired(hold, step->start))
        lookahead_release(tracker);
    if (step->kind == EVENT_TXS) {
        if (hold->count)
            release(tracker, step->s == hold->steps->s ? VERDICT_STAYS : VERDICT_PASSES,
                    step->count & TXS_SAVED);
        hold->steps[hold->count++] = *step;
        /* A program's first TXS, if it has not read S or made a call, sets up its stack. */
        if (tracker->fresh && !(step->count & TXS_SAVED) && (step->s >= step->value || !step->s) &&
            tracker->thread->top->key & KEY_FLOOR)
            lookahead_release(tracker);
    } else if (hold->count) {
        hold->steps[hold->count++] = *step;
        if (decides(tracker, step))
            release(tracker, VERDICT_RETURNS, false);
    } else {
        tracker_apply(tracker, step);
    }
    tracker_set_pace(tracker);
}
