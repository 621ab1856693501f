/* Sums the instructions and their calls up by source line, and lists each function's callers. */
#include "sim/analysis/figures/figures.h"

enum { LISTED_LINES = 100, LISTED_CALLS = 3 };

typedef struct {
    SourceLine line;
    uint32_t function;
    uint64_t count, self_ticks, library_ticks, total_ticks;
    GArray *calls; /* LineCost, with the callee */
} LineSum;

static uint64_t line_key(SourceLine line) { return (uint64_t)line.source << 32 | line.line; }

static gint by_line(const void *left, const void *right) {
    const LineCost *a = left, *b = right;
    return COMPARE(line_key(a->line), line_key(b->line)) ?: COMPARE(a->function, b->function);
}

static gint by_cost(const void *left, const void *right) {
    const LineCost *a = left, *b = right;
    return COMPARE(b->ticks, a->ticks) ?: COMPARE(a->order, b->order);
}

void line_costs_sum(GArray *costs) {
    LineCost *all = (LineCost *)(void *)costs->data;
    guint kept = 0;
    for (guint i = 0; i < costs->len; i++)
        all[i].order = i;
    g_array_sort(costs, by_line);
    for (guint i = 0; i < costs->len; i++) {
        if (kept && !by_line(&all[kept - 1], &all[i])) {
            all[kept - 1].count += all[i].count;
            all[kept - 1].ticks += all[i].ticks;
        } else {
            all[kept++] = all[i];
        }
    }
    g_array_sort(g_array_set_size(costs, kept), by_cost);
}

static void add_calls(GArray **list, SourceLine line, uint32_t function, const CallArc *arc) {
    *list = *list ?: array_of(LineCost);
    array_add(*list, LineCost, line, function, arc->calls, arc->busy_ticks, 0);
}

/* Frees `calls`, which may be NULL. */
static void put_call_sums(const Figures *figures, cJSON *object, const char *key, GArray *calls,
                          bool with_lines) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    if (!calls)
        return;
    line_costs_sum(calls);
    for (guint i = 0; i < MIN(calls->len, LISTED_CALLS); i++) {
        const LineCost *call = &g_array_index(calls, LineCost, i);
        cJSON *row = list_entry(list, figures->listed[call->function]->name);
        if (with_lines)
            put_line(row, call->line);
        put_count(row, "calls", call->count);
        put_count(row, "ticks", call->ticks);
    }
    g_array_unref(calls);
}

void figures_callers(Figures *figures, cJSON *functions) {
    const Report *report = figures->report;
    g_autofree GArray **callers = g_new0(GArray *, (size_t)cJSON_GetArraySize(functions) + 1);
    EACH (const CallArc, arc, report->arcs)
        add_calls(&callers[arc->callee], symbols_line(report->symbols, arc->address, arc->overlay),
                  arc->caller, arc);
    GArray **next = callers;
    for (cJSON *row = functions->child; row; row = row->next)
        put_call_sums(figures, row, "callers", *next++, true);
}

static void line_free(void *pointer) {
    LineSum *sum = pointer;
    g_clear_pointer(&sum->calls, g_array_unref);
    g_free(sum);
}

/* NULL for code that is not on a line of the program's own. */
static LineSum *find_line(GHashTable *lines, const Symbols *symbols, uint16_t address,
                          Overlay overlay, uint32_t function) {
    LineSum model = {.line = symbols_line(symbols, address, overlay), .function = function};
    if (!symbols_source_is_users(symbols, model.line))
        return NULL;
    void *key = GSIZE_TO_POINTER(line_key(model.line));
    LineSum *sum = g_hash_table_lookup(lines, key);
    if (!sum)
        g_hash_table_insert(lines, key, sum = g_memdup2(&model, sizeof model));
    return sum;
}

static void sum_lines(const Figures *figures, GHashTable *lines) {
    const Report *report = figures->report;
    EACH (const CodeCost, code, report->code) {
        LineSum *sum =
            find_line(lines, report->symbols, code->address, code->overlay, code->function);
        if (!sum)
            continue;
        sum->count = MAX(sum->count, code->cost.count);
        sum->self_ticks += code->busy_ticks;
        sum->total_ticks += code->busy_ticks;
    }
    EACH (const CallArc, arc, report->arcs) {
        LineSum *sum = find_line(lines, report->symbols, arc->address, arc->overlay, arc->caller);
        if (!sum)
            continue;
        sum->total_ticks += arc->busy_ticks;
        sum->library_ticks += figures->listed[arc->callee]->leads_to_own ? 0 : arc->busy_ticks;
        add_calls(&sum->calls, sum->line, arc->callee, arc);
    }
}

static gint compare_lines(const void *left, const void *right) {
    const LineSum *a = left, *b = right;
    return COMPARE(b->total_ticks, a->total_ticks) ?: COMPARE(line_key(a->line), line_key(b->line));
}

void figures_lines(Figures *figures, cJSON *root) {
    g_autoptr(GHashTable) lines = g_hash_table_new_full(NULL, NULL, NULL, line_free);
    sum_lines(figures, lines);
    g_autoptr(GList) order = g_list_sort(g_hash_table_get_values(lines), compare_lines);
    cJSON *list = cJSON_AddArrayToObject(root, "lines");
    unsigned count = 0;
    for (const GList *item = order; item && count < LISTED_LINES; item = item->next, count++) {
        LineSum *sum = item->data;
        if (!sum->total_ticks)
            break;
        cJSON *row = list_entry(list, NULL);
        put_line(row, sum->line);
        put_text(row, "function", figures->listed[sum->function]->name);
        put_count(row, "count", sum->count);
        put_count(row, "self_ticks", sum->self_ticks);
        put_count(row, "library_ticks", sum->library_ticks);
        put_count(row, "total_ticks", sum->total_ticks);
        put_call_sums(figures, row, "calls", g_steal_pointer(&sum->calls), false);
    }
}
