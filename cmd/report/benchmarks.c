/* The `bencher` and `benchmark-action` formats: a run's costs, named by their metrics. */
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

static void put_costs(FILE *out, const cJSON *figures, cJSON *results,
                      void (*add)(void *, const Cost *, const Reading *)) {
    costs_visit(figures, add, results);
    quote_json(out, results, JSON_INDENTED);
    fputc('\n', out);
    cJSON_Delete(results);
}

bool bencher_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    put_costs(writer->out, report->figures, cJSON_CreateObject(), add_for_bencher);
    return true;
}

bool benchmark_action_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    put_costs(writer->out, report->figures, cJSON_CreateArray(), add_for_action);
    return true;
}
