/* One table for all zones, and for each watched cell its writers and its last changes. */
#include "cmd/report/requests.h"

#include "cmd/report/say.h"

static void put_zones(Page *page, const cJSON *figures) {
    if (!figure_length(figures, "zones"))
        return;
    bool has_time = figure(figures, "frames");
    page_columns(page, "Zone|>Count|>Cycles|>Max|>Time|>Max time|Worst");
    FOR_EACH (zone, figures, "zones") {
        page_cell(page, figure_text(zone, "name"));
        page_cell(page, say_count(figure_number(zone, "count")).text);
        page_cell(page, say_count(figure_number(zone, "cycles.mean")).text);
        page_cell(page, say_count(figure_number(zone, "cycles.max")).text);
        page_cell(page, has_time ? say_time(figures, figure_number(zone, "ticks.mean")).text : "");
        page_cell(page, has_time ? say_time(figures, figure_number(zone, "ticks.max")).text : "");
        page_cell(page, figure(zone, "worst") ? say_when(figure(zone, "worst")).text : "");
    }
    page_break(page);
}

static void put_change(Page *page, const cJSON *watch, const cJSON *change) {
    g_autofree char *value = g_strdup_printf("$%0*X", 2 * (int)figure_number(watch, "bytes"),
                                             (unsigned)figure_number(change, "value"));
    g_autofree char *suzy = g_strconcat("Suzy, drawing ", figure_text(change, "sprite"), NULL);
    bool by_cpu = figure_is(change, "by", "cpu");
    page_cell(page, value);
    page_cell(page, say_when(change).text);
    page_cell(page, by_cpu                            ? figure_text(change, "place")
                    : figure_is(change, "by", "suzy") ? suzy
                                                      : "the machine");
    page_cell(page, figure_text(change, "task"));
    page_cell(page, by_cpu ? say_source(change).text : "");
}

static double rarity(const cJSON *writer) { return 1 / figure_number(writer, "count"); }

/* A stray store is usually the rarest. */
static void put_writers(Page *page, const cJSON *watch, unsigned rows) {
    g_autoptr(GPtrArray) writers = figure_ranked(watch, "writers", rarity);
    page_columns(page, ">Changes|>First|When|By|Task|Source");
    for (guint i = 0; i < MIN(writers->len, rows); i++) {
        page_cell(page, say_count(figure_number(writers->pdata[i], "count")).text);
        put_change(page, watch, writers->pdata[i]);
    }
    page_break(page);
}

static void put_watch(Page *page, const cJSON *watch, unsigned rows) {
    unsigned listed = figure_length(watch, "changes"), writers = figure_length(watch, "writers");
    page_note(page, TONE_STRONG, "Watch", "%s: %s by %s%s", figure_text(watch, "name"),
              say_many(figure_number(watch, "count"), "change", "changes").text,
              say_many(writers, "writer", "writers").text,
              listed > rows ? "; the JSON lists more" : "");
    if (listed > rows)
        put_writers(page, watch, rows);
    if (listed)
        page_columns(page,
                     listed > rows ? ">Last|When|By|Task|Source" : ">Value|When|By|Task|Source");
    FOR_EACH (change, watch, "changes") {
        if (listed-- <= rows)
            put_change(page, watch, change);
    }
    page_break(page);
}

void requests_lay_out(Page *page, const cJSON *figures, unsigned rows) {
    put_zones(page, figures);
    FOR_EACH (watch, figures, "watches") {
        put_watch(page, watch, rows);
    }
}
