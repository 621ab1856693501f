/* Writes what a Report holds, in the rows of numbers that the page's scripts read. */
#include "cmd/report/html_data.h"

#include "cmd/report/annotation.h"
#include "cmd/report/figures.h"
#include "cmd/report/metric.h"
#include "cmd/report/picture.h"
#include "cmd/report/quote.h"
#include "cmd/report/varint.h"

#include <inttypes.h>

enum { MOST_HISTOGRAMS = 48, JOB_HISTOGRAMS = 6, BUCKETS = 40, CLOSEUP_BYTES = 4000 * 1000 };

void html_data_begin(FILE *out, const unsigned char *page, size_t size, const char *key,
                     const cJSON *value) {
    fwrite(page, 1, size, out);
    fprintf(out, "<script type=\"application/json\" id=\"data\">{\"%s\":", key);
    quote_json(out, value, JSON_IN_HTML);
}

void html_data_end(FILE *out) { fputs("}</script>\n", out); }

void html_data_text(FILE *out, const char *text) {
    g_autoptr(cJSON) string = text ? cJSON_CreateStringReference(text) : cJSON_CreateNull();
    quote_json(out, string, JSON_IN_HTML);
}

void html_data_bytes(FILE *out, const uint8_t *bytes, size_t size) {
    g_autofree char *base64 = g_base64_encode(bytes, size);
    fputc('"', out);
    fputs(base64, out);
    fputc('"', out);
}

void html_data_calls(FILE *out, const Report *report) {
    fputs(",\n\"calls\":[", out);
    for (unsigned i = 0; i < report->calls->len; i++) {
        const CallNode *node = &g_array_index(report->calls, CallNode, i);
        fprintf(out, "%s[%d,%u,%u,%u,%" PRIu64 ",%" PRIu64 ",%d]", i ? "," : "", node->parent,
                node->function, node->task, node->context, node->self.ticks - node->wait_ticks,
                node->wait_ticks, node->is_background);
    }
    fputc(']', out);
}

static void put_members(FILE *out, const Section *section, const Report *report) {
    fputs(",\"members\":[", out);
    for (unsigned i = 0; i < section->members->len; i++) {
        const Member *member = &g_array_index(section->members, Member, i);
        const CodeCost *code = &g_array_index(report->code, CodeCost, member->code);
        fprintf(out, "%s[%u,%u,%u,%u]", i ? "," : "", member->code, member->position,
                code->function, code->address);
    }
    fputc(']', out);
}

static void put_section(FILE *out, const Section *section, const Report *report) {
    g_autoptr(GString) text = g_string_new(NULL);
    fputs("{\"title\":", out);
    html_data_text(out, section->title);
    fprintf(out, ",\"source\":%d,\"rows\":[", section->is_source);
    for (unsigned i = 0; i < section->rows->len; i++) {
        const Row *row = &g_array_index(section->rows, Row, i);
        fprintf(out, "%s[%u,%u", i ? "," : "", row->kind, row->position);
        g_string_append_c(g_string_append(text, row->text), '\n');
        if (row->cost.count)
            fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, row->cost.count,
                    row->cost.cycles, row->cost.crossings, row->total_ticks);
        fputc(']', out);
    }
    fputs("],\"text\":", out);
    html_data_text(out, text->str);
    put_members(out, section, report);
    fputc('}', out);
}

void html_data_code(FILE *out, const Report *report) {
    g_autoptr(GString) remark = g_string_new(NULL);
    g_autoptr(GPtrArray) sections = annotation_build(report, remark);
    fputs(",\n\"missing\":", out);
    html_data_text(out, remark->str);
    fputs(",\n\"code\":[", out);
    for (unsigned i = 0; i < sections->len; i++) {
        fputs(i ? ",\n" : "", out);
        put_section(out, sections->pdata[i], report);
    }
    fputc(']', out);
}

static void put_screen(FILE *out, const Screen *screen) {
    g_autofree char *url = screen ? picture_url(screen) : NULL;
    html_data_text(out, url);
}

/* Its code is varints: an instruction's index less the one before, its count and its cycles. */
static void put_closeup(FILE *out, const Closeup *closeup) {
    g_autoptr(GByteArray) code = g_byte_array_new();
    for (guint i = 0; i < closeup->code->len; i++) {
        const CodeShare *share = &g_array_index(closeup->code, CodeShare, i);
        varint_append(code, share->code - (i ? share[-1].code : 0));
        varint_append(code, share->count);
        varint_append(code, share->cycles);
    }
    fprintf(out, "{\"from\":%" PRIu64 ",\"to\":%" PRIu64 ",\"code\":", closeup->start_tick,
            closeup->end_tick);
    html_data_bytes(out, code->data, code->len);
    fputs(",\"screen\":", out);
    put_screen(out, closeup->screen);
    g_autofree char *overdraw = closeup->overdraw ? picture_overdraw_url(closeup->overdraw) : NULL;
    fputs(",\"overdraw\":", out);
    html_data_text(out, overdraw);
    fputc('}', out);
}

void html_data_screens(FILE *out, const Report *report) {
    fputs(",\n\"screen\":", out);
    put_screen(out, report->screen);
    fputs(",\n\"closeups\":[", out);
    long limit = ftell(out) + CLOSEUP_BYTES;
    for (guint i = 0; report->closeups && i < report->closeups->len && ftell(out) < limit; i++) {
        fputs(i ? ",\n" : "", out);
        put_closeup(out, &g_array_index(report->closeups, Closeup, i));
    }
    fputc(']', out);
}

static void add_histogram(cJSON *list, const char *metric, const Reading *reading,
                          const Histogram *histogram) {
    uint64_t least = histogram->bins[0].value;
    uint64_t range = histogram->bins[histogram->count - 1].value - least;
    uint64_t width = range / BUCKETS + 1;
    double counts[BUCKETS] = {0};
    for (size_t i = 0; i < histogram->count; i++)
        counts[(histogram->bins[i].value - least) / width] += (double)histogram->bins[i].count;

    cJSON *entry = figure_append(list);
    figure_add_text(entry, "name", figure_text(reading->owner, "name"));
    figure_add_text(entry, "metric", metric);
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
            add_histogram(list, metric, reading, histogram);
    }
}

static double job_spread(const cJSON *task) {
    return figure_is(task, "kind", "job")
               ? figure_or_zero(task, "run_cycles.max") - figure_or_zero(task, "run_cycles.min")
               : 0;
}

/* Latencies, then the jobs whose cost varies most. */
cJSON *html_data_histograms(const Report *report) {
    static const char *const METRICS[] = {
        "switches.cost_cycles.max", "queues.*.latency_ticks.max",
        "tasks.*.wake_ticks.max",   "interrupts.*.latency_ticks.max",
        "frames.busy_ticks.max",    "pictures.work_ticks.max",
        "zones.*.ticks.max"};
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
