/* Most flows are plain calls and returns, which only move along the call tree. They take the fast
 * path here; any other becomes a step. */
#include "sim/analysis/tracker.h"

G_GNUC_NO_INLINE static void take_slowly(Tracker *tracker, const FlowBatch *batch,
                                         const Flow *flow) {
    Step step = {.start = flow_time(batch, flow->start),
                 .end = flow_time(batch, flow->end),
                 .pc = flow->pc,
                 .target = flow->target,
                 .kind = flow->kind == FLOW_WAIT ? EVENT_WAIT : (uint8_t)(STEP_CALL + flow->kind),
                 .s = flow->s};
    if (flow->kind == FLOW_CALL ||
        (flow->kind < FLOW_MASK && tracker->functions.known[flow->target]))
        step.count = functions_at(&tracker->functions, flow->target)->id;
    tracker_step(tracker, &step);
}

/* Whether a jump goes to a function that the present call is already in. */
static inline bool jumps_back(const Frame *top, uint32_t function) {
    for (; top->kind == FRAME_TAIL; top--)
        if (top[-1].node->function->id == function)
            return true;
    return top->kind == FRAME_BARRIER || top->kind == FRAME_PUSHED;
}

/* The fast path pushes frames without their times, since most return within the batch. */
static void complete_frames(Thread *thread, const FlowBatch *batch) {
    for (Frame *frame = thread->top; frame->flow; frame--) {
        frame->start = flow_time(batch, frame->flow->start);
        frame->excluded = (Time){thread->excluded.cycles, thread->excluded.ticks};
        frame->untimed = frame->spent = frame->ends_thread = frame->holds_address = false;
        frame->flow = NULL;
    }
}

/* Turns a batch's tallies into the two clocks that the fast path needs. */
typedef struct {
    const uint16_t *stolen;
    uint64_t own_base;
    Stamp stamp_base;
} Clocks;

static Clocks clocks_for(const Thread *thread, const FlowBatch *batch) {
    return (Clocks){batch->stolen, batch->base.cycles - thread->away_cycles,
                    stamp_of((Time){thread->away_cycles, batch->base.ticks})};
}

/* Charges `node` up to the flow's end, and returns the thread's own clock there. */
static inline uint64_t charge_until(Charge *charge, Node *node, const Flow *flow, Clocks clocks) {
    uint64_t own = clocks.own_base + tally_cycles(flow->end), ticks = tally_ticks(flow->end);
    *charge = (Charge){node, clocks.stamp_base + own + ((ticks + clocks.stolen[ticks]) << 32)};
    return own;
}

static inline uint32_t flow_key(const Flow *flow) {
    return flow->target | (uint32_t)flow->s << KEY_S_SHIFT | (uint32_t)flow->kind << KEY_KIND_SHIFT;
}

/* NULL if the call must take the slow path. */
static inline Node *callee(Tracker *tracker, const Node *caller, uint32_t function) {
    const Edge *edge = calltree_cached(&tracker->tree, caller->key + function);
    if (G_UNLIKELY(edge->key != caller->key + function))
        return NULL;
    edge->node->calls++;
    return edge->node;
}

/* For the flows that leave the frames alone. Returns `top`. */
G_GNUC_NO_INLINE FLAT static Frame *take_aside(Tracker *tracker, const FlowBatch *batch,
                                               const Flow *flow, Frame *top) {
    Time end = flow_time(batch, flow->end);
    if (flow->kind == FLOW_WAIT) {
        tracker->thread->top = top;
        complete_frames(tracker->thread, batch);
        tracker_note_wait(tracker, flow_time(batch, flow->start), end);
    } else if (flow->kind == FLOW_MASK) {
        interrupts_mask(&tracker->interrupts, end.ticks, flow->pc, tracker_task(tracker));
    } else {
        interrupts_unmask(&tracker->interrupts, end.ticks);
    }
    return top;
}

static inline Frame *push_quickly(Frame *top, Node *node, uint32_t key, FrameKind kind,
                                  uint64_t own, const Flow *flow) {
    top++;
    top->node = node;
    top->key = key;
    top->kind = kind;
    top->own_cycles = own;
    top->flow = flow;
    return top;
}

/* Takes any flow but a call or a return from the top frame. Returns the new top, or NULL if the
 * flow is not plain. */
G_GNUC_NO_INLINE static Frame *take_other(Tracker *tracker, const FlowBatch *batch,
                                          const Flow *flow, Frame *top) {
    if (flow->kind >= FLOW_MASK)
        return take_aside(tracker, batch, flow, top);
    if (flow->kind == FLOW_RETURN || has_passed(top, flow->s))
        return NULL;
    uint32_t function = tracker->functions.id_at[flow->target];
    if (top->node->function->id == function || !tracker->functions.known[flow->target])
        return top;
    if (flow->kind == FLOW_INDIRECT || jumps_back(top, function) ||
        thread_is_full(tracker->thread, top))
        return NULL;
    Node *node = callee(tracker, top->node, function);
    uint64_t own = clocks_for(tracker->thread, batch).own_base + tally_cycles(flow->end);
    return node ? push_quickly(top, node, top->key, FRAME_TAIL, own, flow) : NULL;
}

/* Takes flows until one is not plain, and returns that one. Each makes one charge. */
G_GNUC_NO_INLINE FLAT static const Flow *take_quickly(Tracker *tracker, const FlowBatch *batch,
                                                      const Flow *flow) {
    Thread *thread = tracker->thread;
    const Flow *const end = batch->flows + batch->count;
    const Clocks clocks = clocks_for(thread, batch);
    Charge *charge = ledger_reserve(&tracker->ledger, (size_t)(end - flow));
    Frame *top = thread->top;

    for (; flow < end; flow++, charge++) {
        Node *node = top->node;
        uint64_t own = charge_until(charge, node, flow, clocks);
        uint32_t key = flow_key(flow);
        if (G_LIKELY(key >> KEY_KIND_SHIFT == FLOW_CALL)) {
            uint8_t s = (uint8_t)((key >> KEY_S_SHIFT) + 2);
            if (G_UNLIKELY(has_passed(top, s) || thread_is_full(thread, top)) ||
                !(node = callee(tracker, node, tracker->functions.id_at[(uint16_t)key])))
                break;
            key = frame_key(s, flow->pc + 3);
            if (flow + 1 < end && flow_key(flow + 1) == key) /* a leaf needs no frame */
                node_time_call(node, charge_until(++charge, node, ++flow, clocks) - own);
            else
                top = push_quickly(top, node, key, FRAME_CALL, own, flow);
        } else if (G_LIKELY(key == top->key)) {
            do
                node_time_call(top->node, own - top->own_cycles);
            while ((top--)->kind == FRAME_TAIL);
        } else {
            Frame *after = take_other(tracker, batch, flow, top);
            if (!after)
                break;
            top = after;
        }
    }
    thread->top = top;
    tracker->ledger.charge_count = (size_t)(charge - tracker->ledger.charges);
    complete_frames(thread, batch);
    return flow;
}

/* Takes the flows from one on. Returns where the plain ones at the end begin. */
static const Flow *take_from(Tracker *tracker, const FlowBatch *batch, const Flow *flow) {
    const Cpu *cpu = &tracker->machine->cpu;
    const Flow *end = batch->flows + batch->count, *plain = flow;
    while (flow < end) {
        if (!cpu->eager && cpu->shortcuts & SHORTCUT_PLAIN_FLOWS &&
            (flow = take_quickly(tracker, batch, flow)) == end)
            break;
        take_slowly(tracker, batch, flow);
        plain = ++flow;
    }
    return plain;
}

G_GNUC_NO_INLINE FLAT static void take_with_repeats(Tracker *tracker, const FlowBatch *batch) {
    const Flow *looped = flows_looped(batch);
    const Flow *plain = take_from(tracker, batch, batch->flows);
    for (uint32_t left = batch->repeats; left; left--) {
        if (plain <= looped && repeats_count(tracker, batch, left))
            return;
        flows_shift(batch);
        plain = take_from(tracker, batch, looped);
    }
}

void tracker_flows(Tracker *tracker, const FlowBatch *batch) {
    if (G_UNLIKELY(batch->repeats))
        take_with_repeats(tracker, batch);
    else
        take_from(tracker, batch, batch->flows);
}
