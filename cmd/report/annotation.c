/* Joins the costs of the code that ran to its source or its disassembly. */
#include "cmd/report/annotation.h"

#include "cmd/report/figures.h"
#include "cmd/report/quote.h"
#include "sim/cpu/disassemble.h"
#include "sim/image/text.h"

#include <string.h>

enum { CONTEXT_LINES = 3, TAB_WIDTH = 8, LARGEST_SOURCE = 16 * MIB, LONGEST_LINE = 400 };

/* A source file as one overlay uses it. */
typedef struct {
    Section *section; /* NULL if the file cannot be read */
    char *text;
    GPtrArray *lines; /* into `text` */
    Row *costs;       /* by line, from 0 */
} AnnotatedSource;

typedef struct {
    const Report *report;
    GPtrArray *sections, *functions;
    Overlay overlay;          /* being listed */
    GHashTable *paths;        /* by SourceLine.source; NULL for a file that is gone */
    GHashTable *sources;      /* of that overlay: path to Source */
    Section *disassembly;     /* likewise; may be NULL */
    const CodeCost *previous; /* the last instruction in it */
    uint64_t *totals;         /* as in Row, by index into Report.code */
    GString *missing;         /* the names of sources */
} Builder;

static void row_clear(void *row) { g_free(((Row *)row)->text); }

static void section_free(void *pointer) {
    Section *section = pointer;
    g_free(section->title);
    g_array_unref(section->rows);
    g_array_unref(section->members);
    g_free(section);
}

static Section *add_section(Builder *builder, const char *name, bool is_source) {
    const char *segment = symbols_overlay_name(builder->report->symbols, builder->overlay);
    g_autofree char *title =
        segment ? g_strdup_printf("%s, overlay %s", name, segment) : g_strdup(name);
    Section *section = g_new(Section, 1);
    *section =
        (Section){quote_printable(title), is_source, 0, g_array_new(false, false, sizeof(Row)),
                  g_array_new(false, false, sizeof(Member))};
    g_array_set_clear_func(section->rows, row_clear);
    g_ptr_array_add(builder->sections, section);
    return section;
}

static void add_row(Section *section, RowKind kind, unsigned position, const char *text,
                    Row costs) {
    Row row = {kind, position, quote_printable(text), costs.cost, costs.total_ticks};
    g_array_append_val(section->rows, row);
    section->cycles += row.cost.cycles;
}

static void add_gap(Section *section) {
    if (section->rows->len)
        add_row(section, ROW_GAP, 0, "", (Row){0});
}

static char *expand_tabs(const char *line) {
    if (!strchr(line, '\t') && strlen(line) <= LONGEST_LINE)
        return g_strchomp(g_strdup(line));
    GString *text = g_string_new(NULL);
    unsigned column = 0;
    for (; *line && column < LONGEST_LINE; line = g_utf8_next_char(line)) {
        do
            g_string_append_unichar(text, *line == '\t' ? ' ' : g_utf8_get_char(line));
        while (++column % TAB_WIDTH && *line == '\t');
    }
    return g_strchomp(g_string_free(text, false));
}

static bool is_near_code(const AnnotatedSource *source, unsigned line) {
    unsigned last = MIN(line + CONTEXT_LINES, source->lines->len - 1);
    for (unsigned i = line - MIN(line, CONTEXT_LINES); i <= last; i++)
        if (source->costs[i].cost.count)
            return true;
    return false;
}

/* Turns the costs into rows. */
static void source_finish(void *pointer) {
    AnnotatedSource *source = pointer;
    bool skipped = false;
    for (unsigned i = 0; source->section && i < source->lines->len; i++) {
        bool shown = is_near_code(source, i);
        if (shown && skipped)
            add_gap(source->section);
        skipped = !shown;
        if (shown) {
            g_autofree char *text = expand_tabs(source->lines->pdata[i]);
            add_row(source->section, ROW_CODE, i + 1, text, source->costs[i]);
        }
    }
    g_ptr_array_unref(source->lines);
    g_free(source->text);
    g_free(source->costs);
    g_free(source);
}

static const char *find_path(Builder *builder, SourceLine where) {
    void *key = GUINT_TO_POINTER(where.source), *path = NULL;
    if (where.file && !g_hash_table_lookup_extended(builder->paths, key, NULL, &path)) {
        path = symbols_source_path(builder->report->symbols, where);
        g_hash_table_insert(builder->paths, key, path);
        if (!path && symbols_source_is_users(builder->report->symbols, where)) {
            g_autofree char *name = quote_printable(where.file);
            g_string_append_printf(builder->missing, "%s%s", builder->missing->len ? ", " : "",
                                   name);
        }
    }
    return path;
}

static AnnotatedSource *find_source(Builder *builder, SourceLine where) {
    const char *path = find_path(builder, where);
    if (!path)
        return NULL;
    AnnotatedSource *source = g_hash_table_lookup(builder->sources, path);
    if (source)
        return source;
    source = g_new0(AnnotatedSource, 1);
    g_hash_table_insert(builder->sources, g_strdup(path), source);
    source->lines = g_ptr_array_new();
    source->text = text_read(path, LARGEST_SOURCE, NULL);
    for (char *rest = source->text; rest && *rest;)
        g_ptr_array_add(source->lines, strsep(&rest, "\n"));
    source->costs = g_new0(Row, source->lines->len);
    if (source->lines->len)
        source->section = add_section(builder, where.file, true);
    return source;
}

/* Returns the instruction's total. */
static uint64_t add_member(const Builder *builder, Section *section, const CodeCost *code,
                           unsigned position) {
    Member member = {(unsigned)(code - (const CodeCost *)builder->report->code->data), position};
    g_array_append_val(section->members, member);
    return builder->totals[member.code];
}

static bool charge_source(Builder *builder, const CodeCost *code, SourceLine where) {
    AnnotatedSource *source = find_source(builder, where);
    if (!source || where.line < 1 || where.line > source->lines->len)
        return false;
    source->costs[where.line - 1].total_ticks +=
        add_member(builder, source->section, code, where.line);
    AddressCost *line = &source->costs[where.line - 1].cost;
    *line = (AddressCost){MAX(line->count, code->cost.count), line->cycles + code->cost.cycles,
                          line->ticks + code->cost.ticks, line->crossings + code->cost.crossings,
                          line->wait_ticks + code->cost.wait_ticks};
    return true;
}

static void add_heading(Builder *builder, const CodeCost *code) {
    const Report *report = builder->report;
    const CodeCost *previous = builder->previous;
    bool follows =
        previous && previous->overlay == code->overlay &&
        code->address <=
            previous->address +
                instruction_decode(report->model, previous->address, previous->bytes).length;
    if (!follows)
        add_gap(builder->disassembly);
    const char *label = symbols_name(report->symbols, code->address, code->overlay);
    g_autofree char *within = NULL;
    if (!label && (!previous || previous->function != code->function)) {
        const cJSON *function = builder->functions->pdata[code->function];
        within = g_strconcat(figure_number(function, "address") == code->address ? "" : "in ",
                             figure_text(function, "name"), NULL);
        label = within;
    }
    if (label)
        add_row(builder->disassembly, ROW_LABEL, code->address, label, (Row){0});
}

static void add_instruction(Builder *builder, const CodeCost *code, SourceLine where) {
    const Report *report = builder->report;
    if (!builder->disassembly)
        builder->disassembly = add_section(builder, "disassembly", false);
    add_heading(builder, code);
    builder->previous = code;

    Instruction instruction = instruction_decode(report->model, code->address, code->bytes);
    const char *operand = instruction.has_address
                              ? symbols_name(report->symbols, instruction.address, code->overlay)
                              : NULL;
    g_autofree char *plain = instruction_text(report->model, code->address, code->bytes, operand);
    g_autofree char *text = where.file
                                ? g_strdup_printf("    %-24s; %s:%u", plain, where.file, where.line)
                                : g_strdup_printf("    %s", plain);
    add_row(builder->disassembly, ROW_CODE, code->address, text,
            (Row){.cost = code->cost,
                  .total_ticks = add_member(builder, builder->disassembly, code, code->address)});
}

static int by_cycles(const void *a, const void *b) {
    const Section *first = *(Section *const *)a, *second = *(Section *const *)b;
    return (first->cycles < second->cycles) - (first->cycles > second->cycles);
}

static void add_code(Builder *builder, const CodeCost *code) {
    SourceLine where = symbols_line(builder->report->symbols, code->address, code->overlay);
    if (!charge_source(builder, code, where))
        add_instruction(builder, code, where);
}

static void start_overlay(Builder *builder, Overlay overlay) {
    g_hash_table_remove_all(builder->sources);
    builder->overlay = overlay;
    builder->disassembly = NULL;
    builder->previous = NULL;
}

/* By overlay: whether code ran in it at an address where another's ran too. Only those need
 * sections of their own. */
static bool *find_rivals(const CodeCost *code, size_t count) {
    g_autofree Overlay *last_at = g_new0(Overlay, MEMORY_SIZE);
    bool *rivals = g_new0(bool, count ? code[count - 1].overlay + 1U : 1);
    for (size_t i = 0; i < count; i++) {
        Overlay *last = &last_at[code[i].address];
        if (*last != NO_OVERLAY && *last != code[i].overlay)
            rivals[*last] = rivals[code[i].overlay] = true;
        *last = code[i].overlay;
    }
    return rivals;
}

static uint64_t *sum_totals(const Report *report) {
    uint64_t *totals = g_new(uint64_t, report->code->len + 1);
    for (guint i = 0; i < report->code->len; i++)
        totals[i] = g_array_index(report->code, CodeCost, i).busy_ticks;
    for (guint i = 0; i < report->arcs->len; i++) {
        const CallArc *arc = &g_array_index(report->arcs, CallArc, i);
        totals[report_code_index(report, arc->address, arc->overlay)] += arc->busy_ticks;
    }
    return totals;
}

GPtrArray *annotation_build(const Report *report, GString *remark) {
    g_autoptr(GPtrArray) functions = figure_entries(report->figures, "functions");
    g_autoptr(GHashTable) sources =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, source_finish);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree uint64_t *totals = sum_totals(report);
    Builder builder = {report,
                       g_ptr_array_new_with_free_func(section_free),
                       functions,
                       .paths = paths,
                       .sources = sources,
                       .totals = totals,
                       .missing = remark};
    const CodeCost *code = (const CodeCost *)report->code->data;
    g_autofree bool *rivals = find_rivals(code, report->code->len);
    for (unsigned i = 0; i < report->code->len; i++)
        if (!rivals[code[i].overlay])
            add_code(&builder, &code[i]);
    for (unsigned i = 0; i < report->code->len; i++) {
        if (!rivals[code[i].overlay])
            continue;
        if (code[i].overlay != builder.overlay)
            start_overlay(&builder, code[i].overlay);
        add_code(&builder, &code[i]);
    }
    g_hash_table_remove_all(sources);
    if (remark->len > 0) {
        g_string_prepend(remark,
                         "Not found, or changed since the build, and so shown as disassembly: ");
        g_string_append(remark, ". Name the folder of the sources with --source-dir.");
    }
    g_ptr_array_sort(builder.sections, by_cycles);
    return builder.sections;
}
