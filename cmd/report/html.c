/* The `html` format: the page in html/, followed by the data that its scripts draw. */
#include "cmd/report/annotation.h"
#include "cmd/report/formats.h"
#include "cmd/report/metric.h"
#include "cmd/report/picture.h"
#include "cmd/report/spool.h"

#include <inttypes.h>

static const unsigned char PAGE[] = {
#include "page.inc"
};

/* These keep the page, and our memory, small however long the run. */
enum {
    MOST_FRAMES = 8192,
    MOST_CHUNKS = 128,
    MOST_HISTOGRAMS = 48,
    JOB_HISTOGRAMS = 6,
    BUCKETS = 40
};

/* The busiest of `stride` frames in a row. */
typedef struct {
    uint64_t number, start_ticks, end_ticks, busy_ticks;
    GArray *loads; /* uint64_t: pairs of a task and its busy ticks */
} Column;

typedef struct {
    Spool *spool;
    uint64_t frames, stride;
    Column columns[MOST_FRAMES];
} Recording;

static void record_span(void *recording, const Span *span) {
    spool_span(((Recording *)recording)->spool, span);
}

static void halve_columns(Recording *recording) {
    Column *columns = recording->columns;
    for (size_t i = 0; i < MOST_FRAMES / 2; i++) {
        size_t busier = 2 * i + (columns[2 * i + 1].busy_ticks > columns[2 * i].busy_ticks);
        Column spare = columns[i];
        columns[i] = columns[busier];
        columns[busier] = spare;
    }
    recording->stride *= 2;
}

static void record_frame(void *context, const FrameLoad *frame) {
    Recording *recording = context;
    spool_frame(recording->spool, frame);
    if (recording->frames == MOST_FRAMES * recording->stride)
        halve_columns(recording);
    Column *column = &recording->columns[recording->frames / recording->stride];
    if (recording->frames++ % recording->stride && frame->busy_ticks <= column->busy_ticks)
        return;
    GArray *loads = column->loads ? column->loads : g_array_new(false, false, sizeof(uint64_t));
    *column = (Column){frame->number, frame->start_ticks, frame->end_ticks, frame->busy_ticks,
                       g_array_set_size(loads, 0)};
    for (size_t task = 0; task < frame->task_count; task++) {
        uint64_t load[] = {task, frame->ticks[task] - frame->wait_ticks[task]};
        if (load[1])
            g_array_append_vals(loads, load, G_N_ELEMENTS(load));
    }
}

static void record_again(void *context) {
    Recording *recording = context;
    spool_restart(recording->spool);
    recording->frames = 0;
    recording->stride = 1;
}

void html_open(Writer *writer) {
    Recording *recording = g_new0(Recording, 1);
    recording->spool = spool_new();
    recording->stride = 1;
    writer->timeline = (Timeline){recording, record_span, record_frame, record_again};
}

void html_close(Writer *writer) {
    Recording *recording = writer->timeline.context;
    for (size_t i = 0; i < MOST_FRAMES; i++)
        g_clear_pointer(&recording->columns[i].loads, g_array_unref);
    spool_free(recording->spool);
    g_free(recording);
}

static void put_string(FILE *out, const char *text) {
    g_autoptr(cJSON) string = text ? cJSON_CreateStringReference(text) : cJSON_CreateNull();
    quote_json(out, string, JSON_IN_HTML);
}

static void put_columns(FILE *out, const Recording *recording) {
    fprintf(out, ",\n\"stride\":%" PRIu64 ",\"columns\":[", recording->stride);
    for (uint64_t i = 0; i * recording->stride < recording->frames; i++) {
        const Column *column = &recording->columns[i];
        fprintf(out, "%s[%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, i ? "," : "",
                column->number, column->start_ticks, column->end_ticks, column->busy_ticks);
        for (unsigned n = 0; n < column->loads->len; n++)
            fprintf(out, ",%" PRIu64, g_array_index(column->loads, uint64_t, n));
        fputc(']', out);
    }
    fputc(']', out);
}

static void put_calls(FILE *out, const GArray *calls) {
    fputs(",\n\"calls\":[", out);
    for (unsigned i = 0; i < calls->len; i++) {
        const CallNode *node = &g_array_index(calls, CallNode, i);
        fprintf(out, "%s[%d,%u,%u,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]", i ? "," : "", node->parent,
                node->function, node->task, node->calls, node->self.cycles, node->self.ticks);
    }
    fputc(']', out);
}

static void put_section(FILE *out, const Section *section) {
    g_autoptr(GString) text = g_string_new(NULL);
    fputs("{\"title\":", out);
    put_string(out, section->title);
    fprintf(out, ",\"source\":%d,\"cycles\":%" PRIu64 ",\"rows\":[", section->is_source,
            section->cycles);
    for (unsigned i = 0; i < section->rows->len; i++) {
        const Row *row = &g_array_index(section->rows, Row, i);
        fprintf(out, "%s[%u,%u", i ? "," : "", row->kind, row->position);
        g_string_append_c(g_string_append(text, row->text), '\n');
        if (row->cost.count)
            fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, row->cost.count, row->cost.cycles,
                    row->cost.crossings);
        fputc(']', out);
    }
    fputs("],\"text\":", out);
    put_string(out, text->str);
    fputc('}', out);
}

static void put_code(FILE *out, const Report *report) {
    g_autoptr(GString) remark = g_string_new(NULL);
    g_autoptr(GPtrArray) sections = annotation_build(report, remark);
    fputs(",\n\"missing\":", out);
    put_string(out, remark->str);
    fputs(",\n\"code\":[", out);
    for (unsigned i = 0; i < sections->len; i++) {
        fputs(i ? ",\n" : "", out);
        put_section(out, sections->pdata[i]);
    }
    fputc(']', out);
}

static void add_histogram(cJSON *list, const Reading *reading, const Histogram *histogram) {
    uint64_t least = histogram->bins[0].value;
    uint64_t range = histogram->bins[histogram->count - 1].value - least;
    uint64_t width = range / BUCKETS + 1;
    double counts[BUCKETS] = {0};
    for (size_t i = 0; i < histogram->count; i++)
        counts[(histogram->bins[i].value - least) / width] += (double)histogram->bins[i].count;

    cJSON *entry = figure_append(list);
    figure_add_text(entry, "name", figure_text(reading->owner, "name"));
    figure_add_text(entry, "field", reading->parent->string);
    cJSON_AddItemToObject(entry, "stats", cJSON_Duplicate(reading->parent, true));
    figure_add(entry, "tick", (double)histogram->max_tick);
    figure_add(entry, "width", (double)width);
    cJSON_AddItemToObject(entry, "counts",
                          cJSON_CreateDoubleArray(counts, (int)(range / width + 1)));
}

static void add_histograms(cJSON *list, const Report *report, const char *metric) {
    g_autoptr(GArray) readings = metric_read(report->figures, metric, NULL);
    for (unsigned i = 0; readings && i < readings->len; i++) {
        const Reading *reading = &g_array_index(readings, Reading, i);
        const Histogram *histogram =
            cJSON_GetArraySize(list) < MOST_HISTOGRAMS ? metric_histogram(report, reading) : NULL;
        if (histogram && histogram->count)
            add_histogram(list, reading, histogram);
    }
}

static double job_spread(const cJSON *task) {
    return figure_is(task, "kind", "job")
               ? figure_or_zero(task, "run_cycles.max") - figure_or_zero(task, "run_cycles.min")
               : 0;
}

/* Latencies, then the jobs whose cost varies most. */
static cJSON *make_histograms(const Report *report) {
    static const char *const METRICS[] = {
        "switches.cost_cycles.max", "queues.*.latency_ticks.max", "tasks.*.wake_ticks.max",
        "interrupts.*.latency_ticks.max", "frames.busy_ticks.max"};
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < G_N_ELEMENTS(METRICS); i++)
        add_histograms(list, report, METRICS[i]);
    g_autoptr(GPtrArray) jobs = figure_ranked(report->figures, "tasks", job_spread);
    for (unsigned i = 0; i < MIN(jobs->len, JOB_HISTOGRAMS) && job_spread(jobs->pdata[i]) > 0;
         i++) {
        g_autofree char *metric =
            g_strconcat("tasks.", figure_text(jobs->pdata[i], "name"), ".run_cycles.max", NULL);
        add_histograms(list, report, metric);
    }
    return list;
}

static void put_screen(FILE *out, const Report *report) {
    const Screen *screen = report->worst ? report->worst : report->screen;
    g_autofree char *url = screen ? picture_url(screen) : NULL;
    fprintf(out, ",\n\"screenIsWorst\":%d,\"screen\":", report->worst != NULL);
    put_string(out, url);
}

typedef struct {
    const GArray *chunks;
    bool *kept;
    unsigned room;
} Selection;

static void keep_chunk(Selection *selection, unsigned index) {
    if (index < selection->chunks->len && selection->room && !selection->kept[index]) {
        selection->kept[index] = true;
        selection->room--;
    }
}

/* Keeps the chunks around each `tick` in a part of the figures. */
static void keep_moments(Selection *selection, const cJSON *node) {
    double tick = figure_number(node, "tick");
    for (unsigned i = 0; !isnan(tick) && i < selection->chunks->len; i++) {
        if ((double)g_array_index(selection->chunks, Chunk, i).end_ticks < tick)
            continue;
        keep_chunk(selection, i);
        keep_chunk(selection, i + 1);
        keep_chunk(selection, i - 1);
        break;
    }
    for (const cJSON *child = node ? node->child : NULL; child; child = child->next)
        keep_moments(selection, child);
}

/* As much of the timeline as fits: first what the page links to, then from the start. */
static bool put_chunks(FILE *out, Spool *spool, const cJSON *figures, const cJSON *histograms,
                       GError **error) {
    static const char *const LINKED[] = {"frames", "budgets",    "hazards",        "switches",
                                         "queues", "interrupts", "interrupts_off", "tasks"};
    const GArray *chunks = spool_finish(spool, error);
    if (!chunks)
        return false;
    g_autofree bool *kept = g_new0(bool, chunks->len);
    Selection selection = {chunks, kept, MOST_CHUNKS};
    for (size_t i = 0; i < G_N_ELEMENTS(LINKED); i++)
        keep_moments(&selection, figure(figures, LINKED[i]));
    keep_moments(&selection, histograms);
    for (unsigned i = 0; i < chunks->len; i++)
        keep_chunk(&selection, i);

    fputs(",\n\"chunks\":[", out);
    const char *separator = "";
    for (unsigned i = 0; i < chunks->len; i++) {
        const Chunk *chunk = &g_array_index(chunks, Chunk, i);
        if (!kept[i])
            continue;
        const uint8_t *bytes = spool_read(spool, chunk, error);
        if (!bytes)
            return false;
        g_autofree char *base64 = g_base64_encode(bytes, chunk->size);
        fprintf(out, "%s[%" PRIu64 ",%" PRIu64 ",\"%s\"]", separator, chunk->start_ticks,
                chunk->end_ticks, base64);
        separator = ",\n";
    }
    fputc(']', out);
    return true;
}

bool html_write(Writer *writer, const Report *report, GError **error) {
    const Recording *recording = writer->timeline.context;
    FILE *out = writer->out;
    g_autoptr(cJSON) histograms = make_histograms(report);
    fwrite(PAGE, 1, sizeof PAGE, out);
    fputs("<script type=\"application/json\" id=\"data\">{\"figures\":", out);
    quote_json(out, report->figures, JSON_IN_HTML);
    fputs(",\n\"histograms\":", out);
    quote_json(out, histograms, JSON_IN_HTML);
    put_columns(out, recording);
    put_calls(out, report->calls);
    put_code(out, report);
    put_screen(out, report);
    if (!put_chunks(out, recording->spool, report->figures, histograms, error))
        return false;
    fputs("}</script>\n", out);
    return true;
}
