/* The report's figures for zones and watched cells, and the last instructions of a failed run. */
#include "sim/analysis/figures/figures.h"

#include "sim/analysis/steps.h"
#include "sim/notes.h"

enum { LAST_INSTRUCTIONS = 16, LONGEST_INSTRUCTION_CYCLES = 8 };

/* A program that hangs inside a zone must not keep the zone's budget. */
static void note_zone(const Figures *figures, const Zone *zone, const char *name) {
    cJSON *root = figures->report->figures;
    uint64_t open = zone_open_ticks(zone, figures->session->course.end.time.ticks);
    g_autofree char *doubts = g_strconcat("zones.", name, NULL);
    if (open > zone->length.ticks.max && !(zone->abandoned && zone->length.ticks.count))
        notes_add(root, "zone-open", doubts,
                  "zone %s was still open at the end of the run, after longer than any passage "
                  "that had ended",
                  name);
}

void figures_zones(Figures *figures, cJSON *root) {
    const Zones *zones = &figures->accounts->zones;
    cJSON *list = cJSON_AddArrayToObject(root, "zones");
    for (size_t i = 0; i < zones->count; i++) {
        const Zone *zone = &zones->list[i];
        const char *name = figures->session->spec->zones[i].name;
        cJSON *row = list_entry(list, name);
        put_count(row, "count", zone->length.cycles.count);
        put_count(row, "abandoned", zone->abandoned);
        put_stats(figures, row, "cycles", &zone->length.cycles);
        put_stats(figures, row, "ticks", &zone->length.ticks);
        put_stats(figures, row, "own_cycles", &zone->own_cycles);
        put_blame(figures, row, "worst", &zone->worst);
        note_zone(figures, zone, name);
    }
}

static cJSON *add_change(const Figures *figures, cJSON *list, const Change *change) {
    static const char *const changers[] = {
        [CHANGER_CPU] = "cpu", [CHANGER_SUZY] = "suzy", [CHANGER_MACHINE] = "machine"};
    const Symbols *symbols = figures->symbols;
    g_autofree char *sprite = change->changer == CHANGER_SUZY
                                  ? symbols_describe(symbols, change->sprite, NO_OVERLAY)
                                  : NULL;
    cJSON *row = list_entry(list, NULL);
    put_count(row, "value", change->value);
    put_scene(figures, row, &change->scene);
    put_line(row, symbols_line(symbols, change->scene.pc,
                               figures_overlay_at(figures, change->scene.pc)));
    put_text(row, "by", changers[change->changer]);
    put_text(row, "sprite", sprite);
    return row;
}

static void note_watch(const Figures *figures, const WatchSpec *spec, const CellHistory *cell) {
    if (cell->count > cell->kept->len)
        notes_add(figures->report->figures, "changes-cut", NULL,
                  "%s changed %" G_GUINT64_FORMAT " times, and only the first and last %d are "
                  "listed; --from and --until can choose others",
                  spec->name, cell->count, CHANGES_KEPT);
    if (spec->address + spec->size > STACK_PAGE && spec->address < 2 * STACK_PAGE)
        notes_add(figures->report->figures, "watch-on-stack", NULL,
                  "%s lies in the stack page, where --watch does not see what is pushed",
                  spec->name);
}

void figures_watches(Figures *figures, cJSON *root) {
    const Changes *changes = &figures->accounts->changes;
    cJSON *list = cJSON_AddArrayToObject(root, "watches");
    for (size_t i = 0; i < changes->count; i++) {
        const WatchSpec *spec = &figures->session->spec->watches[i];
        const CellHistory *cell = &changes->cells[i];
        cJSON *row = list_entry(list, spec->name);
        put_count(row, "address", spec->address);
        put_count(row, "bytes", spec->size);
        put_count(row, "count", cell->count);
        cJSON *writers = cJSON_AddArrayToObject(row, "writers");
        EACH_POINTER (const Author, author, cell->authors)
            put_count(add_change(figures, writers, &author->first), "count", author->count);
        cJSON *kept = cJSON_AddArrayToObject(row, "changes");
        for (guint n = 0; n < cell->kept->len; n++)
            add_change(figures, kept, changes_kept(cell, n));
        note_watch(figures, spec, cell);
    }
}

void figures_last_instructions(const Figures *figures, cJSON *list) {
    const Report *report = figures->report;
    Time end = figures->session->course.end.time;
    Time from = {
        end.cycles - MIN(end.cycles, (uint64_t)LAST_INSTRUCTIONS * LONGEST_INSTRUCTION_CYCLES), 0};
    g_autoptr(GArray) steps =
        steps_trace(&figures->session->waypoints, report->symbols, from, end, G_MAXUINT);
    for (guint i = steps->len - MIN(steps->len, LAST_INSTRUCTIONS); i < steps->len; i++) {
        const TracedStep *step = &g_array_index(steps, TracedStep, i);
        g_autofree char *text = steps_text(step, report);
        cJSON *row = list_entry(list, NULL);
        put_count(row, "pc", step->pc);
        put_place(figures, row, step->pc, step->overlay);
        put_text(row, "text", text);
        put_count(row, "a", step->a);
        put_count(row, "x", step->x);
        put_count(row, "y", step->y);
        put_count(row, "s", step->s);
        put_count(row, "p", step->p);
    }
}
