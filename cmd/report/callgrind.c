/* The `callgrind` format: self costs by function and line, and inclusive costs by call. */
#include "cmd/report/alerts.h"
#include "cmd/report/formats.h"

#include <inttypes.h>

typedef struct {
    const cJSON *entry;
    Time self;
    Time on_lines;  /* what `lines` sum to */
    GString *lines; /* cost lines of its instructions; NULL if none */
    GArray *calls;  /* indices of the CallNodes that it calls; NULL if none */
    bool named;     /* whether the file has given its name yet */
} Function;

typedef struct {
    FILE *out;
    const Report *report;
    Function *functions;
    Time *inclusive;   /* by CallNode */
    GHashTable *files; /* name to number */
    GHashTable *paths; /* name to the path from the working folder */
} Graph;

static const CallNode *node_at(const Graph *graph, unsigned index) {
    return &g_array_index(graph->report->calls, CallNode, index);
}

/* The line of an address, if it is in the function's own file; else the function's. */
static unsigned line_within(const Graph *graph, const Function *function, uint16_t address,
                            Overlay overlay) {
    SourceLine source = symbols_line(graph->report->symbols, address, overlay);
    return source.file && figure_is(function->entry, "file", source.file)
               ? source.line
               : (unsigned)figure_or_zero(function->entry, "line");
}

static void gather_calls(Graph *graph) {
    for (unsigned i = graph->report->calls->len; i-- > 0;) {
        const CallNode *node = node_at(graph, i);
        Function *function = &graph->functions[node->function];
        function->self = time_add(function->self, node->self);
        graph->inclusive[i] = time_add(graph->inclusive[i], node->self);
        if (node->parent == NO_PARENT)
            continue;
        Time *above = &graph->inclusive[node->parent];
        *above = time_add(*above, graph->inclusive[i]);
        Function *caller = &graph->functions[node_at(graph, (unsigned)node->parent)->function];
        if (!caller->calls)
            caller->calls = g_array_new(false, false, sizeof i);
        g_array_append_val(caller->calls, i);
    }
}

static void gather_lines(Graph *graph) {
    for (unsigned i = 0; i < graph->report->code->len; i++) {
        const CodeCost *code = &g_array_index(graph->report->code, CodeCost, i);
        Function *function = &graph->functions[code->function];
        if (!figure(function->entry, "file"))
            continue;
        if (!function->lines)
            function->lines = g_string_new(NULL);
        g_string_append_printf(function->lines, "%u %" PRIu64 " %" PRIu64 "\n",
                               line_within(graph, function, code->address, code->overlay),
                               code->cost.cycles, code->cost.ticks);
        function->on_lines =
            time_add(function->on_lines, (Time){code->cost.cycles, code->cost.ticks});
    }
}

/* Names are given once, with a number that stands for them afterwards. */
static void put_name(const Graph *graph, const char *key, unsigned number, const char *name) {
    g_autofree char *printable = name ? quote_printable(name) : NULL;
    fprintf(graph->out, "%s=(%u)%s%s\n", key, number, name ? " " : "", name ? printable : "");
}

static void put_position(const Graph *graph, Function *function, const char *file_key,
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

static void put_cost(const Graph *graph, unsigned line, Time cost) {
    fprintf(graph->out, "%u %" PRIu64 " %" PRIu64 "\n", line, cost.cycles, cost.ticks);
}

static int by_callee_and_site(const void *a, const void *b, void *graph) {
    const CallNode *first = node_at(graph, *(const unsigned *)a);
    const CallNode *second = node_at(graph, *(const unsigned *)b);
    return first->function != second->function ? (first->function > second->function ? 1 : -1)
                                               : first->site - second->site;
}

/* The calls from one site to one function are summed over their contexts. */
static void put_calls(const Graph *graph, const Function *function) {
    g_array_sort_with_data(function->calls, by_callee_and_site, (void *)graph);
    const unsigned *index = (const unsigned *)function->calls->data;
    const unsigned *end = index + function->calls->len;
    while (index < end) {
        const unsigned *first = index;
        uint64_t calls = 0;
        Time cost = {0};
        for (; index < end && by_callee_and_site(first, index, (void *)graph) == 0; index++) {
            calls += node_at(graph, *index)->calls;
            cost = time_add(cost, graph->inclusive[*index]);
        }
        const CallNode *node = node_at(graph, *first);
        Function *callee = &graph->functions[node->function];
        put_position(graph, callee, "cfl", "cfn");
        /* After a count of 0, readers take the cost for the caller's own. */
        fprintf(graph->out, "calls=%" PRIu64 " %.0f\n", MAX(calls, 1),
                figure_or_zero(callee->entry, "line"));
        put_cost(graph, line_within(graph, function, node->site, NO_OVERLAY), cost);
    }
}

static void put_function(const Graph *graph, Function *function) {
    fputc('\n', graph->out);
    put_position(graph, function, "fl", "fn");

    /* Code that several functions share can cost more than the first of them did. Stalls and
     * interrupt entries belong to no instruction, and go to the first line. */
    Time rest = function->self;
    if (function->lines && function->on_lines.cycles <= rest.cycles &&
        function->on_lines.ticks <= rest.ticks) {
        fputs(function->lines->str, graph->out);
        rest = time_sub(rest, function->on_lines);
    }
    put_cost(graph, (unsigned)figure_or_zero(function->entry, "line"), rest);

    if (function->calls)
        put_calls(graph, function);
}

bool callgrind_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    g_autoptr(GPtrArray) entries = figure_entries(report->figures, "functions");
    g_autofree Function *functions = g_new0(Function, entries->len);
    g_autofree Time *inclusive = g_new0(Time, report->calls->len);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) paths = symbols_locate_sources(report->symbols);
    Graph graph = {writer->out, report, functions, inclusive, files, paths};
    for (unsigned i = 0; i < entries->len; i++)
        functions[i].entry = entries->pdata[i];
    gather_calls(&graph);
    gather_lines(&graph);

    g_autofree char *program = quote_printable(figure_text(report->figures, "program.file"));
    g_autofree char *notes = alerts_notes_text("desc: Note: ", report->figures);
    fprintf(writer->out,
            "# callgrind format\nversion: 1\ncreator: qprof\ncmd: %s\n%spositions: line\n"
            "events: Cycles Ticks\nsummary: %.0f %.0f\n",
            program, notes, figure_number(report->figures, "run.cycles"),
            figure_number(report->figures, "run.ticks"));
    for (Function *function = functions; function < functions + entries->len; function++) {
        put_function(&graph, function);
        if (function->lines)
            g_string_free(function->lines, true);
        g_clear_pointer(&function->calls, g_array_unref);
    }
    return true;
}
