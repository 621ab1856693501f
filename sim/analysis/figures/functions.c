/* Sums the call tree up by function, and lists it and the code for the writers. */
#include "sim/analysis/figures/figures.h"

typedef struct {
    const Function *function;
    uint64_t calls, timed, call_cycles, min_cycles, max_cycles;
    uint64_t wait_ticks, busy_ticks, switch_cycles, suzy_ticks;
    Time self, total;
} Sum;

static Time node_self(const Node *node) { return time_add(node->work, node->waiting); }

static void add_node(Sum *sum, const Node *node, Time total) {
    if (!sum->function)
        *sum = (Sum){.function = node->function, .min_cycles = UINT64_MAX};
    sum->calls += node->calls;
    sum->timed += node->calls - MIN(node->calls, node->untimed);
    sum->call_cycles += node->call_cycles;
    sum->min_cycles = MIN(sum->min_cycles, node->min_cycles);
    sum->max_cycles = MAX(sum->max_cycles, node->max_cycles);
    sum->wait_ticks += node->waiting.ticks;
    sum->busy_ticks += node->work.ticks;
    sum->suzy_ticks += node->suzy_ticks;
    sum->switch_cycles += node->switching.cycles;
    sum->self = time_add(sum->self, node_self(node));
    if (!node->repeats)
        sum->total = time_add(sum->total, total);
}

/* Marks in `used` the nodes that had calls or time, or lead to one that did. */
static void sum_nodes(const GPtrArray *nodes, Sum *sums, bool *used) {
    g_autofree Time *totals = g_new0(Time, nodes->len + 1);
    for (guint id = nodes->len; id; id--) {
        const Node *node = nodes->pdata[id - 1];
        totals[id] = time_add(time_add(totals[id], node->beyond),
                              node->is_loose ? (Time){0} : node_self(node));
        used[id] |= node->calls || totals[id].ticks || node_self(node).ticks;
        if (!used[id])
            continue;
        add_node(&sums[node->function->id], node, totals[id]);
        if (node->parent) {
            totals[node->parent->id] = time_add(totals[node->parent->id], totals[id]);
            used[node->parent->id] = true;
        }
    }
}

static int compare_sums(const void *left, const void *right) {
    const Sum *a = *(Sum *const *)left, *b = *(Sum *const *)right;
    return COMPARE(b->self.cycles, a->self.cycles) ?: COMPARE(a->function->id, b->function->id);
}

static void add_function(const Figures *figures, cJSON *list, const Sum *sum) {
    const Function *function = sum->function;
    cJSON *row = list_entry(list, figures->functions[function->id].name);
    put_count(row, "address", function->address);
    put_count(row, "calls", sum->calls);
    put_count(row, "self_cycles", sum->self.cycles);
    put_count(row, "total_cycles", sum->total.cycles);
    put_count(row, "self_ticks", sum->self.ticks);
    put_count(row, "total_ticks", sum->total.ticks);
    put_count(row, "total_busy_ticks", sum->busy_ticks);
    cJSON *call = put_object(row, "call_cycles", sum->timed && sum->min_cycles != UINT64_MAX);
    if (call) {
        put_count(call, "min", sum->min_cycles);
        put_ratio(call, "mean", (double)sum->call_cycles, (double)sum->timed);
        put_count(call, "max", sum->max_cycles);
    }
    put_count(row, "wait_ticks", sum->wait_ticks);
    put_count(row, "switch_cycles", sum->switch_cycles);
    put_count(row, "suzy_ticks", sum->suzy_ticks);
    put_line(row, symbols_line(figures->symbols, function->address, function->overlay));
}

static int32_t add_call(GArray *calls, CallNode call) {
    g_array_append_val(calls, call);
    return (int32_t)calls->len - 1;
}

/* The part of a node that was spent switching belongs to the scheduler's row, so it gets a twin. */
static void list_calls(const Figures *figures, const bool *used) {
    const GPtrArray *nodes = figures->accounts->tree.nodes;
    const Task *scheduler = figures->accounts->tasks.shared[TASK_SCHEDULER];
    g_autofree int32_t *places = g_new(int32_t, nodes->len + 1);
    g_autofree int32_t *twins = g_new(int32_t, nodes->len + 1);
    places[0] = twins[0] = NO_PARENT;
    for (guint id = 1; id <= nodes->len; id++) {
        const Node *node = nodes->pdata[id - 1];
        if (!used[id])
            continue;
        uint32_t parent = node->parent ? node->parent->id : 0;
        bool splits = node->switching.ticks && node->task != scheduler;
        CallNode call = {.parent = places[parent],
                         .function = figures->functions[node->function_id].place,
                         .task = node->task->index,
                         .calls = node->calls,
                         .self = time_sub(node_self(node), splits ? node->switching : (Time){0}),
                         .wait_ticks = node->waiting.ticks,
                         .context = id,
                         .is_background = node->is_background};
        places[id] = twins[id] = add_call(figures->report->calls, call);
        if (splits)
            twins[id] = add_call(figures->report->calls,
                                 (CallNode){twins[parent], call.function, scheduler->index, 0,
                                            node->switching, 0, id, node->is_background});
    }
}

static int compare_code(const void *left, const void *right) {
    const CodeCost *a = left, *b = right;
    return a->overlay != b->overlay ? a->overlay - b->overlay : a->address - b->address;
}

guint report_code_index(const Report *report, uint16_t address, Overlay overlay) {
    guint index = report->code->len;
    g_array_binary_search(report->code, &(CodeCost){.address = address, .overlay = overlay},
                          compare_code, &index);
    return index;
}

static void list_code(const Figures *figures) {
    EACH (const CodeRecord, record, figures->session->taps->code.records) {
        CodeCost cost = record->cost;
        cost.function = figures->functions[cost.function].place;
        if (cost.cost.count)
            g_array_append_val(figures->report->code, cost);
    }
    g_array_sort(figures->report->code, compare_code);
}

static uint64_t cost_work_ticks(AddressCost cost) { return cost.ticks - cost.wait_ticks; }

/* The CPU counts an instruction's own ticks. What else a function's work took is sleep, whose
 * places are known, and video and refresh, which are shared out. An instruction belongs to the
 * first function that ran it, so the rest is held to what stalls can come to. */
static void time_code(const Figures *figures, const GPtrArray *order) {
    const GPtrArray *sleeps = figures->accounts->sleeps.all;
    GArray *code = figures->report->code;
    g_autofree uint64_t *own = g_new0(uint64_t, order->len + 1);
    g_autofree int64_t *rest = g_new0(int64_t, order->len + 1);
    EACH_POINTER (const Arc, sleep, sleeps) {
        guint index = report_code_index(
            figures->report, arc_site(sleep),
            code_overlay(&figures->session->taps->code, arc_site(sleep), arc_caller(sleep)));
        rest[figures->functions[arc_caller(sleep)].place] -= (int64_t)sleep->spent.ticks;
        if (index < code->len)
            g_array_index(code, CodeCost, index).busy_ticks += sleep->spent.ticks;
    }
    EACH (const CodeCost, cost, code)
        own[cost->function] += cost_work_ticks(cost->cost);
    for (guint place = 0; place < order->len; place++) {
        const Sum *sum = order->pdata[place];
        rest[place] += (int64_t)(sum->self.ticks - sum->wait_ticks - own[place]);
        rest[place] = CLAMP(rest[place], 0, (int64_t)own[place] / 2);
    }
    EACH (CodeCost, cost, code) {
        uint64_t ticks = cost_work_ticks(cost->cost);
        double part = ticks ? (double)ticks / (double)own[cost->function] : 0;
        int64_t stalls = (int64_t)((double)rest[cost->function] * part);
        cost->busy_ticks += ticks + (uint64_t)stalls;
        rest[cost->function] -= stalls;
        own[cost->function] -= ticks;
    }
}

static int compare_arcs(const void *left, const void *right) {
    const CallArc *a = left, *b = right;
    return a->caller != b->caller ? (int)a->caller - (int)b->caller : a->address - b->address;
}

static void list_arcs(const Figures *figures) {
    const Taps *taps = figures->session->taps;
    const GPtrArray *all = figures->accounts->tree.arcs.all;
    EACH_POINTER (const Arc, arc, all) {
        CallArc call = {figures->functions[arc_caller(arc)].place,
                        figures->functions[arc_callee(arc)].place,
                        arc_site(arc),
                        code_overlay(&taps->code, arc_site(arc), arc_caller(arc)),
                        arc->calls,
                        arc->spent,
                        arc->spent.ticks - arc->wait_ticks};
        if (arc->calls || arc->spent.ticks)
            g_array_append_val(figures->report->arcs, call);
    }
    g_array_sort(figures->report->arcs, compare_arcs);
}

cJSON *figures_functions(Figures *figures) {
    const Accounts *accounts = figures->accounts;
    guint count = figures->session->taps->functions.all->len;
    g_autofree Sum *sums = g_new0(Sum, count + 1);
    g_autofree bool *used = g_new0(bool, accounts->tree.nodes->len + 1);
    sum_nodes(accounts->tree.nodes, sums, used);
    EACH_POINTER (const Arc, arc, accounts->tree.arcs.all)
        sums[arc_caller(arc)].busy_ticks += arc->spent.ticks - arc->wait_ticks;

    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (guint id = 1; id <= count; id++) {
        const Function *function = sums[id].function;
        if (!function)
            continue;
        g_autofree char *name =
            symbols_describe(figures->symbols, function->address, function->overlay);
        figures->functions[id].name = name_unique(taken, name);
        g_ptr_array_add(order, &sums[id]);
    }
    g_ptr_array_sort(order, compare_sums);
    cJSON *list = cJSON_CreateArray();
    for (guint place = 0; place < order->len; place++) {
        Sum *sum = order->pdata[place];
        figures->functions[sum->function->id].place = place;
        figures->listed[place] = &figures->functions[sum->function->id];
        add_function(figures, list, sum);
    }
    list_calls(figures, used);
    list_arcs(figures);
    list_code(figures);
    time_code(figures, order);
    return list;
}
