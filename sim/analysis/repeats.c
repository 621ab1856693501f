/* Counts the skipped passes of a wait all at once. One pass has just been taken, and was plain, so
 * the last charges say which node runs up to each of its flows. */
#include "sim/analysis/tracker.h"

enum { WAIT_FLOWS = 128 };

/* The real time at a tally and at each stride after it, `count` in all, summed, less a constant. */
static Stamp sum_of_times(const FlowBatch *batch, Tally first, uint32_t count) {
    uint64_t stolen = 0, ticks = tally_ticks(first), stride = tally_ticks(batch->stride);
    for (const uint16_t *at = batch->stolen + ticks, *stop = at + count * stride; at < stop;
         at += stride)
        stolen += *at;
    return stamp_of((Time){count * tally_cycles(first), count * ticks + stolen});
}

/* Whether the flows leave the frames as they were, and do the same every time. */
static bool is_balanced(const Tracker *tracker, const FlowBatch *batch, const Flow *flow) {
    const Charge *charge = tracker->ledger.charges + tracker->ledger.charge_count - batch->looped;
    const Node *outer = tracker->thread->top->node;
    int depth = 0;
    for (const Flow *end = flow + batch->looped; flow < end; flow++, charge++) {
        if (flow->kind >= FLOW_MASK ||
            (!depth && (flow->kind == FLOW_RETURN || charge->node != outer)))
            return false;
        depth += (flow->kind == FLOW_CALL) - (flow->kind == FLOW_RETURN);
    }
    return depth == 0;
}

static void multiply_pass(Tracker *tracker, const FlowBatch *batch, const Flow *flow,
                          uint32_t times) {
    Ledger *ledger = &tracker->ledger;
    const Flow *end = flow + batch->looped;
    Charge *charge = ledger_reserve(ledger, batch->looped);
    const Charge *model = charge - batch->looped;
    struct {
        Node *node;
        const Flow *flow;
    } open[WAIT_FLOWS], *top = open;
    for (Stamp before = sum_of_times(batch, end[-1].end, times); flow < end;
         flow++, model++, charge++) {
        Stamp ends = sum_of_times(batch, flow->end + batch->stride, times);
        *charge = (Charge){model->node, charge[-1].end + ends - before};
        before = ends;
        if (flow->kind == FLOW_RETURN) {
            while (top > open) {
                top--;
                top->node->call_cycles += times * tally_cycles(flow->end - top->flow->end);
                if (top->flow->kind == FLOW_CALL)
                    break;
            }
        } else if (flow->kind == FLOW_CALL || model[1].node != model->node) {
            top->node = model[1].node;
            top->node->calls += times;
            top++->flow = flow;
        }
    }
    ledger->charge_count += batch->looped;
}

bool repeats_count(Tracker *tracker, const FlowBatch *batch, uint32_t times) {
    const Flow *looped = flows_looped(batch);
    if (batch->looped > WAIT_FLOWS || !is_balanced(tracker, batch, looped))
        return false;
    multiply_pass(tracker, batch, looped, times);
    return true;
}
