/* Ranks the source lines and routines, and lists the callers of a routine. */
#include "cmd/report/summary.h"

enum { MOST_HOPS = 8 };

static double line_total(const cJSON *line) { return figure_or_zero(line, "total_ticks"); }

static double line_own(const cJSON *line) {
    return figure_or_zero(line, "self_ticks") + figure_or_zero(line, "library_ticks");
}

static void put_lines(const Summary *summary) {
    double (*rank)(const cJSON *) = summary->options->by_total ? line_total : line_own;
    g_autoptr(GPtrArray) lines = figure_ranked(summary->figures, "lines", rank);
    unsigned shown = 0;
    for (; shown < lines->len; shown++) {
        const cJSON *line = lines->pdata[shown], *call = figure_first(line, "calls");
        if (!summary_has_room(summary, shown, rank(line)))
            break;
        if (!shown)
            page_columns(summary->page, "Line|>Busy||>Runs|>Each|In|Mostly");
        page_cell(summary->page, say_source(line).text);
        summary_share(summary, rank(line));
        summary_count(summary, figure_number(line, "count"));
        page_cell(summary->page,
                  say_time(summary->figures, rank(line) / figure_number(line, "count")).text);
        page_toned_cell(summary->page, TONE_FAINT, figure_text(line, "function"));
        page_cell(summary->page, summary_suzy_ticks(summary, line) > line_total(line) / 2 ? "Suzy"
                                 : figure_or_zero(call, "ticks") > figure_number(line, "self_ticks")
                                     ? figure_text(call, "name")
                                     : "");
    }
    if (shown)
        page_break(summary->page);
}

static bool is_own_line(const Summary *summary, const cJSON *record) {
    FOR_EACH (line, summary->figures, "lines") {
        if (figure_is(record, "file", figure_text(line, "file")))
            return true;
    }
    return false;
}

/* For a library routine, the line of the program that its dearest callers lead back to. */
static char *routine_source(const Summary *summary, const cJSON *function) {
    const cJSON *at = is_own_line(summary, function) ? NULL : function;
    for (unsigned hop = 0; at && hop < MOST_HOPS; hop++) {
        const cJSON *caller = figure_first(at, "callers");
        if (is_own_line(summary, caller))
            return g_strdup_printf("for %s", say_source(caller).text);
        at = figure_named(summary->figures, "functions", figure_text(caller, "name"));
    }
    return g_strdup(say_source(function).text);
}

static double routine_total(const cJSON *function) {
    return figure_or_zero(function, "total_busy_ticks");
}

static void put_routines(const Summary *summary) {
    bool by_total = summary->options->by_total;
    double (*rank)(const cJSON *) = by_total ? routine_total : figure_busy_ticks;
    g_autoptr(GPtrArray) functions = figure_ranked(summary->figures, "functions", rank);
    page_columns(summary->page, by_total
                                    ? "Routine|>Total||>Self|>Suzy|>Calls|>Cycles/call|Source"
                                    : "Routine|>Self||>Total|>Suzy|>Calls|>Cycles/call|Source");
    for (unsigned i = 0; i < MIN(functions->len, summary->rows * (by_total ? 2 : 1) - 1); i++) {
        const cJSON *function = functions->pdata[i];
        if (rank(function) == 0)
            break;
        double other = by_total ? figure_busy_ticks(function) : routine_total(function);
        double calls = figure_or_zero(function, "calls");
        g_autofree char *source = routine_source(summary, function);
        page_cell(summary->page, figure_text(function, "name"));
        summary_share(summary, rank(function));
        page_cell(summary->page, say_share(other / summary->run_ticks).text);
        double suzy = figure_or_zero(function, "suzy_ticks");
        page_cell(summary->page, suzy > 0 ? say_share(suzy / summary->run_ticks).text : "");
        summary_count(summary, calls > 0 ? calls : NAN);
        summary_count(summary, figure_number(function, "call_cycles.mean"));
        page_toned_cell(summary->page, TONE_FAINT, source);
    }
    page_break(summary->page);
}

void summary_code(const Summary *summary) {
    summary_sprites(summary);
    put_lines(summary);
    put_routines(summary);
}

static gint by_busy_ticks(const void *left, const void *right) {
    const CallArc *a = *(CallArc *const *)left, *b = *(CallArc *const *)right;
    return (a->busy_ticks < b->busy_ticks) - (a->busy_ticks > b->busy_ticks);
}

static void put_caller(const Summary *summary, const CallArc *arc, const cJSON *caller) {
    SourceLine line = symbols_line(summary->report->symbols, arc->address, arc->overlay);
    g_autofree char *source = line.file ? g_strdup_printf("%s:%u", line.file, line.line)
                                        : g_strdup_printf("$%04X", arc->address);
    page_cell(summary->page, figure_text(caller, "name"));
    summary_share(summary, (double)arc->busy_ticks);
    summary_count(summary, (double)arc->calls);
    summary_count(summary, arc->calls ? (double)arc->spent.cycles / (double)arc->calls : NAN);
    page_toned_cell(summary->page, TONE_FAINT, source);
}

void summary_callers(const Summary *summary) {
    const char *name = summary->options->callers_of;
    if (!name)
        return;
    g_autoptr(GPtrArray) functions = figure_entries(summary->figures, "functions");
    g_autoptr(GPtrArray) arcs = g_ptr_array_new();
    g_autofree char *c_name = g_strconcat("_", name, NULL);
    for (guint i = 0; i < summary->report->arcs->len; i++) {
        CallArc *arc = &g_array_index(summary->report->arcs, CallArc, i);
        const cJSON *callee = functions->pdata[arc->callee];
        if (figure_is(callee, "name", name) || figure_is(callee, "name", c_name))
            g_ptr_array_add(arcs, arc);
    }
    g_ptr_array_sort(arcs, by_busy_ticks);
    page_note(summary->page, arcs->len ? TONE_STRONG : TONE_WARNING, "Callers",
              arcs->len ? "of %s" : "no routine named %s was called", name);
    if (arcs->len)
        page_columns(summary->page, "Caller|>Busy||>Calls|>Cycles/call|From");
    for (guint i = 0; i < arcs->len; i++) {
        const CallArc *arc = arcs->pdata[i];
        put_caller(summary, arc, functions->pdata[arc->caller]);
    }
    page_break(summary->page);
}
