/* Most flows are plain calls and returns, which only move along the call tree. They take the fast
 * path here; any other becomes a step. */
#include "sim/analysis/tracker.h"

enum { WAIT_FLOWS = 128 };

G_GNUC_NO_INLINE static void take_slowly(Tracker *tracker, const FlowBatch *batch, const Flow *flow,
                                         Tally bias) {
    Step step = {.start = flow_time(batch, flow->start + bias),
                 .end = flow_time(batch, flow->end + bias),
                 .pc = flow->pc,
                 .target = flow->target,
                 .kind = STEP_CALL + flow->kind,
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
static void complete_frames(Thread *thread, const FlowBatch *batch, Tally bias) {
    for (Frame *frame = thread->top; frame->flow; frame--) {
        frame->start = flow_time(batch, frame->flow->start + bias);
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

static Clocks clocks_for(const Thread *thread, const FlowBatch *batch, Tally bias) {
    Tally first = batch->flows->end;
    uint64_t cycles = tally_cycles(first + bias) - tally_cycles(first);
    ptrdiff_t ticks = (ptrdiff_t)(tally_ticks(first + bias) - tally_ticks(first));
    uint64_t base_ticks = batch->base.ticks + (uint64_t)ticks;
    return (Clocks){batch->stolen + ticks, batch->base.cycles + cycles - thread->away_cycles,
                    stamp_of((Time){thread->away_cycles, base_ticks})};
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

static inline void note_mask(Tracker *tracker, const Flow *flow, uint64_t tick) {
    if (flow->kind == FLOW_MASK)
        interrupts_mask(&tracker->interrupts, tick, flow->pc, tracker_task(tracker));
    else
        interrupts_unmask(&tracker->interrupts, tick);
}

/* Takes flows until one is not plain, and returns that one. */
static const Flow *take_quickly(Tracker *tracker, const FlowBatch *batch, const Flow *flow,
                                Tally bias) {
    Thread *thread = tracker->thread;
    const Flow *const end = batch->flows + batch->count;
    const Frame *const limit = thread->frames + DEPTH_LIMIT - 4;
    const Clocks clocks = clocks_for(thread, batch, bias);
    Charge *charge = ledger_reserve(&tracker->ledger, (size_t)(end - flow));
    Frame *top = thread->top;

    for (Node *node = top->node; flow < end; flow++, charge++) {
        uint64_t own = charge_until(charge, node, flow, clocks);
        uint32_t key = flow_key(flow), kind = FRAME_CALL;
        if (G_LIKELY(key >> KEY_KIND_SHIFT == FLOW_CALL)) {
            uint8_t s = (uint8_t)((key >> KEY_S_SHIFT) + 2);
            if (G_UNLIKELY(has_passed(top, s) || top >= limit) ||
                !(node = callee(tracker, node, tracker->functions.id_at[(uint16_t)key])))
                break;
            key = frame_key(s, flow->pc + 3);
            if (flow + 1 < end && flow_key(flow + 1) == key) { /* a leaf needs no frame */
                node_time_call(node, charge_until(++charge, node, ++flow, clocks) - own);
                node = top->node;
                continue;
            }
        } else if (key == top->key) {
            do {
                node_time_call(node, own - top->own_cycles);
                node = top[-1].node;
            } while ((top--)->kind == FRAME_TAIL);
            continue;
        } else if (flow->kind >= FLOW_MASK) {
            note_mask(tracker, flow, flow_time(batch, flow->end + bias).ticks);
            continue;
        } else {
            uint32_t function = tracker->functions.id_at[flow->target];
            if ((flow->kind != FLOW_JUMP && flow->kind != FLOW_INDIRECT) ||
                has_passed(top, flow->s))
                break;
            if (node->function->id == function || !tracker->functions.known[flow->target])
                continue;
            if (flow->kind == FLOW_INDIRECT || jumps_back(top, function) || top >= limit ||
                !(node = callee(tracker, node, function)))
                break;
            key = top->key;
            kind = FRAME_TAIL;
        }
        top++;
        top->node = node;
        top->key = key;
        top->kind = kind;
        top->own_cycles = own;
        top->flow = flow;
    }
    thread->top = top;
    tracker->ledger.charge_count = (size_t)(charge - tracker->ledger.charges);
    complete_frames(thread, batch, bias);
    return flow;
}

/* Returns whether every flow was plain. */
G_GNUC_NO_INLINE FLAT static bool take_pass(Tracker *tracker, const FlowBatch *batch,
                                            uint32_t pass) {
    Tally bias = batch->bias + pass * batch->stride;
    bool plain = true;
    for (const Flow *flow = batch->flows, *end = flow + batch->count; flow < end; flow++) {
        if (!tracker->machine->cpu.eager)
            flow = take_quickly(tracker, batch, flow, bias);
        if (flow < end) {
            take_slowly(tracker, batch, flow, bias);
            plain = false;
        }
    }
    return plain;
}

/* The real time of one flow, summed over `count` passes from `first` on, less a constant. */
static Stamp sum_of_ends(const FlowBatch *batch, const Flow *flow, uint32_t first, uint32_t count) {
    Tally end = flow->end + batch->bias + first * batch->stride;
    uint64_t stolen = 0, ticks = tally_ticks(end), stride = tally_ticks(batch->stride);
    for (const uint16_t *at = batch->stolen + ticks, *stop = at + count * stride; at < stop;
         at += stride)
        stolen += *at;
    return stamp_of((Time){count * tally_cycles(end), count * ticks + stolen});
}

/* Counts the passes of a wait from `first` on, all at once. The pass before was plain and left the
 * frames as they were, so its charges say which node runs up to each flow. */
static void multiply_pass(Tracker *tracker, const FlowBatch *batch, uint32_t first) {
    Ledger *ledger = &tracker->ledger;
    const size_t count = batch->count;
    const uint32_t times = batch->passes - first;
    Charge *charge = ledger_reserve(ledger, count);
    const Charge *model = charge - count;
    struct {
        Node *node;
        const Flow *flow;
    } open[WAIT_FLOWS], *top = open;
    Stamp before = sum_of_ends(batch, batch->flows + count - 1, first - 1, times);
    for (const Flow *flow = batch->flows; flow < batch->flows + count; flow++, model++, charge++) {
        Stamp ends = sum_of_ends(batch, flow, first, times);
        *charge = (Charge){model->node, charge[-1].end + ends - before};
        before = ends;
        if (flow->kind == FLOW_RETURN) {
            do {
                top--;
                top->node->call_cycles += times * tally_cycles(flow->end - top->flow->end);
            } while (top->flow->kind != FLOW_CALL);
        } else if (flow->kind == FLOW_CALL || model[1].node != model->node) {
            top->node = model[1].node;
            top->node->calls += times;
            top++->flow = flow;
        }
    }
    ledger->charge_count += count;
}

/* Whether a pass is nothing but calls and jumps, and each call returns within it. */
static bool is_balanced(const FlowBatch *batch) {
    int depth = 0;
    for (size_t i = 0; i < batch->count; i++) {
        FlowKind kind = batch->flows[i].kind;
        depth += (kind == FLOW_CALL) - (kind == FLOW_RETURN);
        if (depth < 0 || kind >= FLOW_MASK)
            return false;
    }
    return depth == 0;
}

G_GNUC_NO_INLINE static void take_passes(Tracker *tracker, const FlowBatch *batch) {
    bool balanced = batch->count <= WAIT_FLOWS && is_balanced(batch);
    for (uint32_t pass = 0; pass < batch->passes && batch->count; pass++) {
        const Frame *top = tracker->thread->top;
        if (take_pass(tracker, batch, pass) && balanced && top == tracker->thread->top &&
            pass + 1 < batch->passes) {
            multiply_pass(tracker, batch, pass + 1);
            return;
        }
    }
}

void tracker_flows(Tracker *tracker, const FlowBatch *batch) {
    if (G_LIKELY(batch->passes == 1))
        take_pass(tracker, batch, 0);
    else
        take_passes(tracker, batch);
}
