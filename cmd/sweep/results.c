/* Fills in the result of a sweep, and shows it as a table or as annotations. */
#include "cmd/sweep/results.h"

#include "cmd/report/budget.h"
#include "cmd/report/github.h"
#include "cmd/report/say.h"
#include "sim/notes.h"

#include <string.h>

enum { TROUBLES_SHOWN = 5 };

/* With several queues or threads, a metric stands for the one that waited longest. */
static const struct {
    const char *metric, *heading;
} USUAL[] = {
    {"switches.count", "Switches"},
    {"switches.share", "Switching"},
    {"queues.*.latency_ticks.mean", "Queue mean"},
    {"queues.*.latency_ticks.max", "Queue max"},
    {"tasks.*.wake_ticks.max", "Wake max"},
    {"pictures.rate", "Pictures/s"},
    {"pictures.work_ticks.max", "Most work"},
    {"frames.busy_share", "Busy"},
    {"frames.missed", "Missed"},
    {"hazards", "Hazards"},
};

/* What a tick rate costs: the scheduler and the interrupts, whether or not they switch. */
static double overhead_share(const cJSON *figures) {
    double ticks = 0;
    FOR_EACH (task, figures, "tasks") {
        if (figure_is(task, "kind", "scheduler") || figure_is(task, "kind", "interrupt"))
            ticks += figure_busy_ticks(task);
    }
    return round(1e6 * ticks / fmax(figure_number(figures, "run.ticks"), 1)) / 1e6;
}

static void add_figures(cJSON *run, const cJSON *figures, const char *const *metrics) {
    const cJSON *worst = figure_worst_frame(figures), *budgets = figure(figures, "budgets");
    figure_add(run, "overhead_share", figure(figures, "run") ? overhead_share(figures) : NAN);
    figure_add(run, "missed", figure_number(figures, "frames.missed"));
    figure_add(run, "worst_frame", figure_number(worst, "frame"));
    figure_add(run, "worst_busy_ticks", figure_number(worst, "busy_ticks"));
    cJSON_AddItemToObject(run, "budgets",
                          budgets ? cJSON_Duplicate(budgets, true) : cJSON_CreateArray());
    notes_copy(run, figures);

    cJSON *values = cJSON_AddObjectToObject(run, "values");
    for (size_t i = 0; !*metrics && i < G_N_ELEMENTS(USUAL); i++)
        figure_add(values, USUAL[i].metric, metric_highest(figures, USUAL[i].metric, NULL));
    for (; *metrics; metrics++)
        figure_add(values, *metrics, metric_highest(figures, *metrics, NULL));
}

void results_measure(cJSON *run, const cJSON *figures, const char *const *metrics) {
    cJSON_AddTrueToObject(run, "ran");
    figure_add_text(run, "error", figure_text(figures, "run.error"));
    add_figures(run, figures, metrics);
}

void results_omit(cJSON *run, const char *reason, const char *const *metrics) {
    g_autoptr(cJSON) nothing = cJSON_CreateObject();
    g_autofree char *valid = g_utf8_make_valid(reason, -1);
    cJSON_AddFalseToObject(run, "ran");
    figure_add_text(run, "error", g_strdelimit(valid, "\n", ' '));
    add_figures(run, nothing, metrics);
}

/* A frame can be no busier than full, so missed frames come first. */
static bool is_worse(const cJSON *run, const cJSON *other) {
    double more_missed = figure_or_zero(run, "missed") - figure_or_zero(other, "missed");
    return more_missed != 0
               ? more_missed > 0
               : figure_number(run, "worst_busy_ticks") > figure_number(other, "worst_busy_ticks");
}

void results_pick_worst(cJSON *result) {
    const cJSON *worst = NULL;
    FOR_EACH (run, result, "runs") {
        if (figure(run, "worst_frame") && (!worst || is_worse(run, worst)))
            worst = run;
    }
    cJSON_AddItemToObject(result, "worst",
                          worst ? cJSON_Duplicate(worst, true) : cJSON_CreateNull());
}

/* "RATE=60, seed 3" */
static char *name_run(const cJSON *run) {
    GString *name = g_string_new(NULL);
    const cJSON *define;
    cJSON_ArrayForEach (define, figure(run, "defines")) {
        g_string_append_printf(name, "%s%s=%s", name->len ? ", " : "", define->string,
                               define->valuestring);
    }
    if (figure(run, "seed"))
        g_string_append_printf(name, "%sseed %.0f", name->len ? ", " : "",
                               figure_number(run, "seed"));
    return g_string_free(name->len ? name : g_string_append(name, "the run"), false);
}

static const cJSON *first_broken(const cJSON *run) {
    FOR_EACH (budget, run, "budgets") {
        if (!budget_is_kept(budget))
            return budget;
    }
    return NULL;
}

char *results_trouble(const cJSON *run) {
    const cJSON *broken = first_broken(run);
    if (!figure(run, "error") && !broken)
        return NULL;
    g_autofree char *name = name_run(run);
    g_autofree char *what =
        figure(run, "error") ? g_strdup(figure_text(run, "error")) : budget_outcome(broken);
    return g_strdup_printf("%s: %s", name, what);
}

static const char *heading_of(const cJSON *result, const char *metric) {
    for (size_t i = 0; !figure(result, "metrics") && i < G_N_ELEMENTS(USUAL); i++)
        if (strcmp(metric, USUAL[i].metric) == 0)
            return USUAL[i].heading;
    return metric;
}

/* Empty where there is nothing to say, so that a column of none is left out. */
static Words say_value(const cJSON *result, const cJSON *value) {
    if (!cJSON_IsNumber(value))
        return figure(result, "metrics") ? (Words){"-"} : (Words){""};
    Unit unit = metric_unit(value->string);
    if (unit == UNIT_SHARE)
        return say_share(value->valuedouble);
    if (figure(result, "metrics"))
        return say_decimal(value->valuedouble, 2);
    if (strcmp(value->string, "hazards") == 0 && value->valuedouble == 0)
        return (Words){""};
    if (strcmp(value->string, "pictures.rate") == 0)
        return value->valuedouble > 0 ? say_decimal(value->valuedouble, 1) : (Words){""};
    return unit == UNIT_TICKS ? say_time(result, value->valuedouble)
                              : say_count(value->valuedouble);
}

static void put_headings(Page *page, const cJSON *result) {
    const cJSON *first = figure_first(result, "runs"), *field;
    cJSON_ArrayForEach (field, figure(first, "defines")) {
        page_column(page, field->string, true);
    }
    page_column(page, "Seed", true);
    page_column(page, "Sched+IRQ", true);
    cJSON_ArrayForEach (field, figure(first, "values")) {
        page_column(page, heading_of(result, field->string), true);
    }
    page_column(page, "Worst frame", true);
    page_column(page, "", false);
}

static void put_row(Page *page, const cJSON *result, const cJSON *run) {
    const cJSON *field;
    cJSON_ArrayForEach (field, figure(run, "defines")) {
        page_cell(page, field->valuestring);
    }
    g_autofree char *seed = g_strdup_printf("%.0f", figure_number(run, "seed"));
    page_cell(page, figure(run, "seed") ? seed : "");
    page_cell(page, figure(result, "metrics") || !figure(run, "overhead_share")
                        ? ""
                        : say_share(figure_number(run, "overhead_share")).text);
    cJSON_ArrayForEach (field, figure(run, "values")) {
        page_cell(page, say_value(result, field).text);
    }
    page_cell(page, figure(result, "metrics") || !figure(run, "worst_frame")
                        ? ""
                        : say_time(result, figure_number(run, "worst_busy_ticks")).text);
    page_toned_cell(page, TONE_BAD,
                    !figure_is_true(run, "ran") ? "not built"
                    : figure(run, "error")      ? "failed"
                    : first_broken(run)         ? "broken"
                                                : "");
}

static void put_troubles(Page *page, const cJSON *result) {
    unsigned count = 0;
    FOR_EACH (run, result, "runs") {
        g_autofree char *trouble = results_trouble(run);
        if (!trouble || count++ >= TROUBLES_SHOWN)
            continue;
        page_note(page, TONE_BAD, figure(run, "error") ? "Failed" : "Broken", "%s", trouble);
        page_command(page, figure_text(run, "command"));
    }
    if (count > TROUBLES_SHOWN)
        page_note(page, TONE_BAD, "", "and %u more, in the JSON", count - TROUBLES_SHOWN);
}

/* Each kind of note once, as the first run to have it put it. */
static GPtrArray *describe_notes(const cJSON *result) {
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (run, result, "runs") {
        FOR_EACH (note, run, "notes") {
            if (!g_hash_table_add(kinds, (void *)figure_text(note, "kind")))
                continue;
            g_autofree char *name = name_run(run);
            g_ptr_array_add(
                texts, g_strdup_printf("first with %s: %s", name, figure_text(note, "message")));
        }
    }
    return texts;
}

void results_lay_out(Page *page, const cJSON *result) {
    page_title(page, "%s on %s: %s%s", figure_text(result, "program.file"),
               figure_text(result, "program.machine"),
               say_many(figure_length(result, "runs"), "run", "runs").text,
               figure_is_true(result, "interrupted") ? ", cut short" : "");
    put_headings(page, result);
    FOR_EACH (run, result, "runs") {
        put_row(page, result, run);
    }
    const cJSON *worst = figure(result, "worst");
    if (worst) {
        g_autofree char *name = name_run(worst);
        page_note(page, TONE_STRONG, "Worst", "%s: frame %.0f is busy for %s; %s missed", name,
                  figure_number(worst, "worst_frame"),
                  say_time(result, figure_number(worst, "worst_busy_ticks")).text,
                  say_many(figure_or_zero(worst, "missed"), "frame", "frames").text);
        page_command(page, figure_text(worst, "command"));
    }
    put_troubles(page, result);
    g_autoptr(GPtrArray) notes = describe_notes(result);
    for (unsigned i = 0; i < notes->len; i++)
        page_note(page, TONE_WARNING, "Note", "%s", (const char *)notes->pdata[i]);
}

void results_annotate(FILE *out, const cJSON *result) {
    FOR_EACH (run, result, "runs") {
        g_autofree char *trouble = results_trouble(run);
        if (!trouble)
            continue;
        g_autofree char *text =
            g_strdup_printf("%s; repeat it with %s", trouble, figure_text(run, "command"));
        github_annotate(out, "error", first_broken(run),
                        figure(run, "error") ? "Program failed" : "Budget broken", text);
    }
    g_autoptr(GPtrArray) notes = describe_notes(result);
    for (unsigned i = 0; i < notes->len; i++)
        github_annotate(out, "warning", NULL, "Note", notes->pdata[i]);
}
