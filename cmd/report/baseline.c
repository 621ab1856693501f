/* The `baseline` format: the part of a report that `compare` reads, one entry a line. */
#include "cmd/report/formats.h"

static const struct {
    const char *section;
    const char *fields; /* between spaces; NULL for all */
} KEPT[] = {
    {"schema", NULL},
    {"program", "file machine method"},
    {"settings", NULL},
    {"notes", NULL},
    {"run", "stop error cycles ticks ticks_per_second start_picture play trail"},
    {"tasks", "name kind entry stack_bytes run_cycles code"},
    {"switches", "count cost_cycles cost_ticks preempt yield paths code"},
    {"queues", "name dropped latency_ticks"},
    {"zones", "name count cycles ticks"},
    {"interrupts", "name cost_cycles latency_ticks"},
    {"frames", "count missed busy_ticks period_ticks picture_interval"},
    {"pictures", "count rate late interval_ticks work_ticks open_ticks longest_frames"},
    {"functions", "name address calls self_cycles call_cycles wait_ticks switch_cycles"},
    {"hazards", "kind"},
};

static void put_fields(FILE *out, const cJSON *value, char **names) {
    if (!names || !cJSON_IsObject(value)) {
        quote_json(out, value, JSON_COMPACT);
        return;
    }
    g_autoptr(cJSON) kept = cJSON_CreateObject();
    for (char **name = names; *name; name++) {
        const cJSON *field = figure(value, *name);
        if (field)
            cJSON_AddItemReferenceToObject(kept, *name, (cJSON *)field);
    }
    quote_json(out, kept, JSON_COMPACT);
}

bool baseline_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    FILE *out = writer->out;
    for (size_t i = 0; i < G_N_ELEMENTS(KEPT); i++) {
        const cJSON *section = figure(report->figures, KEPT[i].section);
        if (!section)
            continue;
        g_auto(GStrv) names = KEPT[i].fields ? g_strsplit(KEPT[i].fields, " ", -1) : NULL;
        fprintf(out, "%s\n\"%s\": ", i ? "," : "{", KEPT[i].section);
        if (!cJSON_IsArray(section) || !section->child) {
            put_fields(out, section, names);
            continue;
        }
        FOR_EACH (entry, section, "") {
            fputs(entry == section->child ? "[\n  " : ",\n  ", out);
            put_fields(out, entry, names);
        }
        fputs("\n]", out);
    }
    fputs("\n}\n", out);
    return true;
}
