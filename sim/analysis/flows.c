/* Most flows are plain calls and returns, which only move along the call tree. They take the fast
 * path here; any other becomes a step. */
#include "sim/analysis/tracker.h"

enum { JSR_CYCLES = 6, JMP_CYCLES = 3, WAIT_FLOWS = 128 };

static void take_slowly(Tracker *tracker, const FlowBatch *batch, const Flow *flow, Tally bias) {
    Tally end = flow->end + bias;
    Step step = {.start = flow_time(batch, end - tally_make(0, 0, flow->ticks)),
                 .end = flow_time(batch, end),
                 .pc = flow->pc,
                 .target = flow->target,
                 .kind = STEP_CALL + flow->kind,
                 .s = flow->s};
    step.start.cycles -= tracker->opcode_cycles[flow->opcode];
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

/* Takes flows until one is not plain, and returns that one. */
static const Flow *take_quickly(Tracker *tracker, const FlowBatch *batch, const Flow *flow,
                                Tally bias) {
    Thread *thread = tracker->thread;
    const Flow *const end = batch->flows + batch->count;
    const Frame *const limit = thread->frames + DEPTH_LIMIT - 4;
    const uint16_t *const stolen = batch->stolen;
    const Time base = {batch->base.cycles, batch->base.ticks - stolen[0]};
    const uint64_t own_base = base.cycles - thread->away_cycles;
    const Stamp base_stamp = stamp_of(base);
    Charge *charge = ledger_reserve(&tracker->ledger, (size_t)(end - flow));
    Frame *top = thread->top;

    for (; flow < end; flow++) {
        uint64_t cycles = tally_cycles(flow->end + bias), ticks = tally_ticks(flow->end + bias);
        uint32_t key = frame_key(flow->s, flow->target);
        Node *node = top->node;
        *charge = (Charge){node, base_stamp + cycles + ((ticks + stolen[ticks]) << 32)};
        if (flow->kind == FLOW_RETURN) {
            if (G_UNLIKELY(top->key != key))
                break;
            do
                node_time_call(top->node, own_base + cycles - top->own_cycles);
            while ((top--)->kind == FRAME_TAIL);
            charge++;
            continue;
        }
        uint32_t function = tracker->functions.id_at[flow->target];
        bool is_call = flow->kind == FLOW_CALL;
        uint8_t s = (uint8_t)(flow->s + 2 * is_call);
        if (G_UNLIKELY(s_reaches(s, frame_s(top))) && !(top->key & KEY_FLOOR))
            break;
        if (!is_call) {
            if (flow->kind >= FLOW_MASK)
                break;
            if (node->function->id == function || !tracker->functions.known[flow->target]) {
                charge++;
                continue;
            }
            if (flow->kind != FLOW_JUMP || jumps_back(top, function))
                break;
        }
        const Edge *edge = calltree_cached(&tracker->tree, node->id, function);
        if (G_UNLIKELY(edge->key != edge_key(node->id, function) || top >= limit))
            break;
        uint64_t first_tick = ticks - flow->ticks;
        edge->node->calls++;
        top[1] = (Frame){.node = edge->node,
                         .key = is_call ? frame_key(s, flow->pc + 3) : top->key,
                         .kind = is_call ? FRAME_CALL : FRAME_TAIL,
                         .own_cycles = own_base + cycles,
                         .start = {base.cycles + cycles - (is_call ? JSR_CYCLES : JMP_CYCLES),
                                   base.ticks + first_tick + stolen[first_tick]},
                         .excluded = thread->excluded};
        top++;
        charge++;
    }
    thread->top = top;
    tracker->ledger.charge_count = (size_t)(charge - tracker->ledger.charges);
    return flow;
}

/* Returns whether every flow was plain. */
static bool take_pass(Tracker *tracker, const FlowBatch *batch, uint32_t pass) {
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

/* The real time of one flow, summed over `count` passes from `first` on, less a constant each. */
static Stamp sum_of_ends(const FlowBatch *batch, const Flow *flow, uint32_t first, uint32_t count) {
    Tally end = flow->end + batch->bias + first * batch->stride;
    uint64_t stolen = 0, ticks = tally_ticks(end), stride = tally_ticks(batch->stride);
    for (uint32_t i = 0; i < count; i++)
        stolen += batch->stolen[ticks + i * stride];
    uint64_t strides = (uint64_t)count * (count - 1) / 2;
    return stamp_of((Time){count * tally_cycles(end) + strides * tally_cycles(batch->stride),
                           count * ticks + strides * stride + stolen});
}

/* Does pass number `pass` of a wait once more and counts it for all the rest. That is right if each
 * pass is plain and leaves the frames as they were, which the pass before has shown. */
static void multiply_pass(Tracker *tracker, const FlowBatch *batch, uint32_t pass) {
    Ledger *ledger = &tracker->ledger;
    size_t count = batch->count;
    Node *nodes[WAIT_FLOWS];
    uint64_t calls[WAIT_FLOWS], cycles[WAIT_FLOWS];
    for (size_t i = 0; i < count; i++) {
        nodes[i] = ledger->charges[ledger->charge_count - count + i].node;
        calls[i] = nodes[i]->calls;
        cycles[i] = nodes[i]->call_cycles;
    }
    take_pass(tracker, batch, pass);
    uint32_t rest = batch->passes - pass - 1;
    for (size_t i = 0; i < count; i++) {
        calls[i] = nodes[i]->calls + rest * (nodes[i]->calls - calls[i]);
        cycles[i] = nodes[i]->call_cycles + rest * (nodes[i]->call_cycles - cycles[i]);
    }
    Charge *charge = ledger_reserve(ledger, count);
    Stamp before = sum_of_ends(batch, batch->flows + count - 1, pass, rest);
    for (size_t i = 0; i < count; i++, charge++) {
        nodes[i]->calls = calls[i];
        nodes[i]->call_cycles = cycles[i];
        Stamp ends = sum_of_ends(batch, batch->flows + i, pass + 1, rest);
        *charge = (Charge){nodes[i], charge[-1].end + ends - before};
        before = ends;
    }
    ledger->charge_count += count;
}

/* Whether a pass is nothing but calls and tail calls that all return within it. */
static bool is_balanced(const FlowBatch *batch) {
    int depth = 0;
    for (size_t i = 0; i < batch->count; i++) {
        FlowKind kind = batch->flows[i].kind;
        depth += (kind == FLOW_CALL) - (kind == FLOW_RETURN);
        if (depth < 0)
            return false;
    }
    return depth == 0;
}

void tracker_flows(Tracker *tracker, const FlowBatch *batch) {
    if (G_LIKELY(batch->passes == 1)) {
        take_pass(tracker, batch, 0);
        return;
    }
    bool balanced = is_balanced(batch) && batch->count <= WAIT_FLOWS;
    for (uint32_t pass = 0; pass < batch->passes && batch->count; pass++) {
        const Frame *top = tracker->thread->top;
        if (take_pass(tracker, batch, pass) && balanced && top == tracker->thread->top &&
            pass + 2 < batch->passes) {
            multiply_pass(tracker, batch, pass + 1);
            return;
        }
    }
}
