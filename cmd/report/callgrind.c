/* The `callgrind` format: self costs by function and line, and inclusive costs by call. */
#include "cmd/report/alerts.h"
#include "cmd/report/formats.h"

#include <inttypes.h>

/* The file's events. */
typedef struct {
    uint64_t cycles, ticks, busy_ticks;
} Events;

#define EVENTS_LINE "%u %" PRIu64 " %" PRIu64 " %" PRIu64 "\n"

typedef struct {
    const cJSON *entry;
    Events self;
    Events on_lines; /* what `lines` sum to */
    GString *lines;  /* cost lines of its instructions; NULL if none */
    bool named;      /* whether the file has given its name yet */
} FunctionCosts;

typedef struct {
    FILE *out;
    const Report *report;
    FunctionCosts *functions;
    GHashTable *files; /* name to number */
    GHashTable *paths; /* name to the path from the working folder */
} Graph;

/* The line of an address, if it is in the function's own file; else the function's. */
static unsigned line_within(const Graph *graph, const FunctionCosts *function, uint16_t address,
                            Overlay overlay) {
    SourceLine source = symbols_line(graph->report->symbols, address, overlay);
    return source.file && figure_is(function->entry, "file", source.file)
               ? source.line
               : (unsigned)figure_or_zero(function->entry, "line");
}

static void gather_lines(Graph *graph) {
    for (unsigned i = 0; i < graph->report->code->len; i++) {
        const CodeCost *code = &g_array_index(graph->report->code, CodeCost, i);
        FunctionCosts *function = &graph->functions[code->function];
        if (!figure(function->entry, "file"))
            continue;
        if (!function->lines)
            function->lines = g_string_new(NULL);
        uint64_t ticks = code->busy_ticks + code->cost.wait_ticks;
        g_string_append_printf(function->lines, EVENTS_LINE,
                               line_within(graph, function, code->address, code->overlay),
                               code->cost.cycles, ticks, code->busy_ticks);
        function->on_lines.cycles += code->cost.cycles;
        function->on_lines.ticks += ticks;
        function->on_lines.busy_ticks += code->busy_ticks;
    }
}

/* Names are given once, with a number that stands for them afterwards. */
static void put_name(const Graph *graph, const char *key, unsigned number, const char *name) {
    g_autofree char *printable = name ? quote_printable(name) : NULL;
    fprintf(graph->out, "%s=(%u)%s%s\n", key, number, name ? " " : "", name ? printable : "");
}

static void put_position(const Graph *graph, FunctionCosts *function, const char *file_key,
                         const char *function_key) {
    const char *file =
        figure(function->entry, "file") ? figure_text(function->entry, "file") : "???";
    bool is_new = !g_hash_table_contains(graph->files, file);
    if (is_new)
        g_hash_table_insert(graph->files, (void *)file,
                            GUINT_TO_POINTER(g_hash_table_size(graph->files) + 1));
    const char *path = g_hash_table_lookup(graph->paths, file);
    put_name(graph, file_key, GPOINTER_TO_UINT(g_hash_table_lookup(graph->files, file)),
             !is_new ? NULL
             : path  ? path
                     : file);
    put_name(graph, function_key, (unsigned)(function - graph->functions) + 1,
             function->named ? NULL : figure_text(function->entry, "name"));
    function->named = true;
}

static void put_cost(const Graph *graph, unsigned line, Events cost) {
    fprintf(graph->out, EVENTS_LINE, line, cost.cycles, cost.ticks, cost.busy_ticks);
}

static void put_arc(const Graph *graph, const CallArc *arc) {
    FunctionCosts *callee = &graph->functions[arc->callee];
    put_position(graph, callee, "cfl", "cfn");
    /* After a count of 0, readers take the cost for the caller's own. */
    fprintf(graph->out, "calls=%" PRIu64 " %.0f\n", MAX(arc->calls, 1),
            figure_or_zero(callee->entry, "line"));
    put_cost(graph, line_within(graph, &graph->functions[arc->caller], arc->address, arc->overlay),
             (Events){arc->spent.cycles, arc->spent.ticks, arc->busy_ticks});
}

static void put_function(const Graph *graph, FunctionCosts *function) {
    fputc('\n', graph->out);
    put_position(graph, function, "fl", "fn");

    /* Code that several functions share can cost more than the first of them did. Interrupt
     * entries belong to no instruction, and go to the first line. */
    Events rest = function->self, lines = function->on_lines;
    if (function->lines && lines.cycles <= rest.cycles && lines.ticks <= rest.ticks &&
        lines.busy_ticks <= rest.busy_ticks) {
        fputs(function->lines->str, graph->out);
        rest = (Events){rest.cycles - lines.cycles, rest.ticks - lines.ticks,
                        rest.busy_ticks - lines.busy_ticks};
    }
    put_cost(graph, (unsigned)figure_or_zero(function->entry, "line"), rest);
}

bool callgrind_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    g_autoptr(GPtrArray) entries = figure_entries(report->figures, "functions");
    g_autofree FunctionCosts *functions = g_new0(FunctionCosts, entries->len);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) paths = symbols_locate_sources(report->symbols);
    Graph graph = {writer->out, report, functions, files, paths};
    uint64_t busy_ticks = 0;
    for (unsigned i = 0; i < entries->len; i++) {
        const cJSON *entry = functions[i].entry = entries->pdata[i];
        functions[i].self = (Events){(uint64_t)figure_number(entry, "self_cycles"),
                                     (uint64_t)figure_number(entry, "self_ticks"),
                                     (uint64_t)figure_busy_ticks(entry)};
        busy_ticks += functions[i].self.busy_ticks;
    }
    gather_lines(&graph);

    g_autofree char *program = quote_printable(figure_text(report->figures, "program.file"));
    g_autofree char *notes = alerts_notes_text("desc: Note: ", report->figures);
    fprintf(writer->out,
            "# callgrind format\nversion: 1\ncreator: qprof\ncmd: %s\n%spositions: line\n"
            "events: Cycles Ticks Busy\nsummary: %.0f %.0f %" PRIu64 "\n",
            program, notes, figure_number(report->figures, "run.cycles"),
            figure_number(report->figures, "run.ticks"), busy_ticks);
    const CallArc *arc = (const CallArc *)report->arcs->data;
    guint arcs_left = report->arcs->len;
    for (FunctionCosts *function = functions; function < functions + entries->len; function++) {
        put_function(&graph, function);
        for (; arcs_left && &functions[arc->caller] == function; arcs_left--)
            put_arc(&graph, arc++);
        if (function->lines)
            g_string_free(function->lines, true);
    }
    return true;
}
