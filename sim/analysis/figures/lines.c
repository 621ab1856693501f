/* Sums the instructions and their calls up by source line, and lists each function's callers. */
#include "sim/analysis/figures/figures.h"

enum { LISTED_LINES = 100, LISTED_CALLS = 3 };

/* The calls between one line and one function. */
typedef struct {
    uint32_t function; /* a place in the report's list */
    SourceLine line;
    uint64_t calls, ticks;
} CallSum;

typedef struct {
    SourceLine line;
    uint32_t function;
    uint64_t count, self_ticks, library_ticks, total_ticks;
    GArray *calls; /* CallSum, by callee */
} LineSum;

static uint64_t line_key(SourceLine line) { return (uint64_t)line.source << 32 | line.line; }

static gint compare_calls(const void *left, const void *right) {
    const CallSum *a = left, *b = right;
    return (a->ticks < b->ticks) - (a->ticks > b->ticks);
}

static bool is_same_call(const CallSum *a, const CallSum *b) {
    return a->function == b->function && line_key(a->line) == line_key(b->line);
}

/* The calls of one line are near each other, so only the last few entries are searched. */
static void add_call_sum(GArray **list, CallSum call) {
    enum { SEARCHED = 256 };
    if (!*list)
        *list = g_array_new(false, false, sizeof call);
    for (guint i = (*list)->len; i-- && (*list)->len - i <= SEARCHED;) {
        CallSum *sum = &g_array_index(*list, CallSum, i);
        if (is_same_call(sum, &call)) {
            sum->calls += call.calls;
            sum->ticks += call.ticks;
            return;
        }
    }
    g_array_append_val(*list, call);
}

/* Frees `calls`, which may be NULL. */
static void put_call_sums(const Figures *figures, cJSON *object, const char *key, GArray *calls,
                          bool with_lines) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    if (!calls)
        return;
    g_array_sort(calls, compare_calls);
    for (guint i = 0; i < MIN(calls->len, LISTED_CALLS); i++) {
        const CallSum *call = &g_array_index(calls, CallSum, i);
        cJSON *row = list_entry(list, figures->listed[call->function]->name);
        if (with_lines)
            put_line(row, call->line);
        put_count(row, "calls", call->calls);
        put_count(row, "ticks", call->ticks);
    }
    g_array_unref(calls);
}

void figures_callers(Figures *figures, cJSON *functions) {
    const Report *report = figures->report;
    g_autofree GArray **callers = g_new0(GArray *, (size_t)cJSON_GetArraySize(functions) + 1);
    for (guint i = 0; i < report->arcs->len; i++) {
        const CallArc *arc = &g_array_index(report->arcs, CallArc, i);
        add_call_sum(&callers[arc->callee],
                     (CallSum){arc->caller,
                               symbols_line(report->symbols, arc->address, arc->overlay),
                               arc->calls, arc->busy_ticks});
    }
    GArray **next = callers;
    for (cJSON *row = functions->child; row; row = row->next)
        put_call_sums(figures, row, "callers", *next++, true);
}

static guint hash_line(const void *sum) {
    return (guint)(line_key(((const LineSum *)sum)->line) * 0x9E3779B97F4A7C15U >> 32);
}

static gboolean is_same_line(const void *a, const void *b) {
    return line_key(((const LineSum *)a)->line) == line_key(((const LineSum *)b)->line);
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
    LineSum *sum = g_hash_table_lookup(lines, &model);
    if (!sum)
        g_hash_table_add(lines, sum = g_memdup2(&model, sizeof model));
    return sum;
}

static void sum_lines(const Figures *figures, GHashTable *lines) {
    const Report *report = figures->report;
    for (guint i = 0; i < report->code->len; i++) {
        const CodeCost *code = &g_array_index(report->code, CodeCost, i);
        LineSum *sum =
            find_line(lines, report->symbols, code->address, code->overlay, code->function);
        if (!sum)
            continue;
        sum->count = MAX(sum->count, code->cost.count);
        sum->self_ticks += code->busy_ticks;
        sum->total_ticks += code->busy_ticks;
    }
    for (guint i = 0; i < report->arcs->len; i++) {
        const CallArc *arc = &g_array_index(report->arcs, CallArc, i);
        LineSum *sum = find_line(lines, report->symbols, arc->address, arc->overlay, arc->caller);
        if (!sum)
            continue;
        sum->total_ticks += arc->busy_ticks;
        sum->library_ticks += figures->listed[arc->callee]->leads_to_own ? 0 : arc->busy_ticks;
        add_call_sum(&sum->calls, (CallSum){arc->callee, sum->line, arc->calls, arc->busy_ticks});
    }
}

static gint compare_lines(const void *left, const void *right) {
    const LineSum *a = left, *b = right;
    if (a->total_ticks != b->total_ticks)
        return a->total_ticks < b->total_ticks ? 1 : -1;
    return line_key(a->line) < line_key(b->line) ? -1 : 1;
}

void figures_lines(Figures *figures, cJSON *root) {
    g_autoptr(GHashTable) lines = g_hash_table_new_full(hash_line, is_same_line, line_free, NULL);
    sum_lines(figures, lines);
    g_autoptr(GList) order = g_list_sort(g_hash_table_get_keys(lines), compare_lines);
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
