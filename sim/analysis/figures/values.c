/* The values that many parts of the report have in common. */
#include "sim/analysis/figures/figures.h"

#include "sim/notes.h"

#include <math.h>

/* Means and shares are rounded, so that a report reads well and diffs quietly. */
static double rounded(double value, double scale) { return round(value * scale) / scale; }

void put_count(cJSON *object, const char *key, uint64_t count) {
    cJSON_AddNumberToObject(object, key, (double)count);
}

void put_optional(cJSON *object, const char *key, bool known, uint64_t count) {
    cJSON_AddItemToObject(object, key,
                          known ? cJSON_CreateNumber((double)count) : cJSON_CreateNull());
}

cJSON *put_object(cJSON *object, const char *key, bool known) {
    cJSON *member = known ? cJSON_CreateObject() : NULL;
    cJSON_AddItemToObject(object, key, member ?: cJSON_CreateNull());
    return member;
}

void put_ratio(cJSON *object, const char *key, double part, double whole) {
    if (whole > 0)
        cJSON_AddNumberToObject(object, key, rounded(part / whole, part < whole ? 1e9 : 1e6));
    else
        cJSON_AddNullToObject(object, key);
}

void put_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void put_line(cJSON *object, SourceLine line) {
    put_text(object, "file", line.file);
    put_optional(object, "line", line.file, line.line);
}

void put_place(const Figures *figures, cJSON *object, uint16_t address, Overlay overlay) {
    g_autofree char *place = symbols_describe(figures->symbols, address, overlay);
    put_text(object, "place", place);
    put_line(object, symbols_line(figures->symbols, address, overlay));
}

cJSON *list_entry(cJSON *list, const char *name) {
    cJSON *object = cJSON_CreateObject();
    if (name)
        put_text(object, "name", name);
    cJSON_AddItemToArray(list, object);
    return object;
}

void put_stats(Figures *figures, cJSON *object, const char *key, const Stats *stats) {
    cJSON *value = put_object(object, key, stats->count);
    if (!value)
        return;
    Histogram histogram = stats_histogram(stats);
    put_count(value, "count", stats->count);
    put_count(value, "min", stats->min);
    put_ratio(value, "mean", histogram_mean(&histogram), 1);
    put_count(value, "p50", histogram_percentile(&histogram, 50));
    put_count(value, "p99", histogram_percentile(&histogram, 99));
    put_count(value, "max", stats->max);
    uint64_t tick = MAX(stats->max_tick, figures->accounts->window.start.ticks);
    histogram_coarsen(&histogram);
    histogram.stats = value;
    histogram.max_tick = window_tick(&figures->accounts->window, tick);
    histogram.max_frame = frames_at(&figures->accounts->frames, tick);
    g_array_append_val(figures->report->histograms, histogram);
}

void put_time_stats(Figures *figures, cJSON *object, const char *name, const TimeStats *stats) {
    g_autofree char *cycles = g_strconcat(name, "_cycles", NULL);
    g_autofree char *ticks = g_strconcat(name, "_ticks", NULL);
    put_stats(figures, object, cycles, &stats->cycles);
    put_stats(figures, object, ticks, &stats->ticks);
}

void put_moment(const Figures *figures, cJSON *object, uint64_t tick) {
    const Accounts *accounts = figures->accounts;
    put_count(object, "tick", window_tick(&accounts->window, tick));
    put_optional(object, "frame", figures->machine->has_frames, frames_at(&accounts->frames, tick));
}

Overlay figures_overlay_at(const Figures *figures, uint16_t pc) {
    return code_overlay(&figures->session->taps->code, pc, 0);
}

void put_scene(const Figures *figures, cJSON *object, const Scene *scene) {
    Overlay overlay = figures_overlay_at(figures, scene->pc);
    g_autofree char *place = symbols_describe(figures->symbols, scene->pc, overlay);
    put_moment(figures, object, scene->tick);
    put_count(object, "pc", scene->pc);
    put_text(object, "place", place);
    put_text(object, "task", scene->task->name);
}

void put_holdings(cJSON *object, const char *key, const char *name_key, const GArray *holdings) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    EACH (const Holding, holding, holdings) {
        cJSON *entry = list_entry(list, NULL);
        put_text(entry, name_key, holding->task->name);
        put_count(entry, "ticks", holding->ticks);
    }
}

void put_blame(const Figures *figures, cJSON *object, const char *key, const Blame *blame) {
    cJSON *value = put_object(object, key, blame->held_by);
    if (!value)
        return;
    put_count(value, "ticks", blame->ticks);
    put_moment(figures, value, blame->start_tick);
    if (blame->is_partial)
        notes_add(
            figures->report->figures, "blame-cut", NULL,
            "the CPU changed hands so often during a delay that its held_by covers only the end");
    put_holdings(value, "held_by", "task", blame->held_by);
}
