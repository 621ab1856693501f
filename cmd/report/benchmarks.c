/* The `bencher` and `benchmark-action` formats: a run's costs, named by their metrics. */
#include "cmd/report/alerts.h"
#include "cmd/report/costs.h"
#include "cmd/report/formats.h"

static void add_for_bencher(void *results, const Cost *cost, const Reading *reading) {
    if (cost->traits & COST_DETAIL)
        return;
    g_autofree char *name = quote_printable(reading->path);
    cJSON *benchmark = cJSON_AddObjectToObject(results, name);
    figure_add(cJSON_AddObjectToObject(benchmark, unit_name(metric_unit(reading->path))), "value",
               reading->value);
}

static void add_for_action(void *results, const Cost *cost, const Reading *reading) {
    if (cost->traits & COST_DETAIL)
        return;
    g_autofree char *name = quote_printable(reading->path);
    cJSON *benchmark = figure_append(results);
    figure_add_text(benchmark, "name", name);
    figure_add_text(benchmark, "unit", unit_name(metric_unit(reading->path)));
    figure_add(benchmark, "value", reading->value);
}

static void put_results(FILE *out, cJSON *results) {
    quote_json(out, results, JSON_INDENTED);
    fputc('\n', out);
    cJSON_Delete(results);
}

bool bencher_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    cJSON *results = cJSON_CreateObject();
    costs_visit(report->figures, add_for_bencher, results);
    put_results(writer->out, results);
    return true;
}

bool benchmark_action_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    cJSON *results = cJSON_CreateArray();
    costs_visit(report->figures, add_for_action, results);
    g_autofree char *notes = alerts_notes_text("Note: ", report->figures);
    for (cJSON *benchmark = results->child; benchmark && *notes; benchmark = benchmark->next)
        figure_add_text(benchmark, "extra", notes);
    put_results(writer->out, results);
    return true;
}
