/* The `text` and `markdown` formats: the answer first, on one screen. */
#include "cmd/report/summary.h"
#include "cmd/report/alerts.h"
#include "cmd/report/budget.h"
#include "cmd/report/formats.h"
#include "cmd/report/requests.h"

enum { TEXT_ROWS = 7, MARKDOWN_ROWS = 20, CULPRITS = 3, HAZARDS_SHOWN = 4 };

/* "a 60%, b 30%": the first entries of a list that have `ticks`, as shares of `whole`. */
static char *name_culprits(const cJSON *object, const char *path, double whole) {
    GString *text = g_string_new(NULL);
    unsigned shown = 0;
    FOR_EACH (entry, object, path) {
        double share = figure_number(entry, "ticks") / whole;
        if (shown++ == CULPRITS || !(share >= 0.005))
            break;
        g_string_append_printf(text, "%s%s %.0f%%", text->len ? ", " : "",
                               figure_text(entry, figure(entry, "task") ? "task" : "name"),
                               100 * share);
    }
    return g_string_free(text, false);
}

/* "1.2 ms in frame 7, behind a 60%, b 30%" */
static char *blame_text(const Summary *summary, const cJSON *blame) {
    g_autofree char *holders = name_culprits(blame, "held_by", figure_number(blame, "ticks"));
    return g_strdup_printf("%s %s %s%s%s", summary_time(summary, blame, "ticks").text,
                           figure(blame, "frame") ? "in" : "at", say_when(blame).text,
                           *holders ? ", behind " : "", holders);
}

static void put_title(const Summary *summary) {
    const cJSON *figures = summary->figures, *run = figure(figures, "run");
    g_autoptr(GString) length = g_string_new(NULL);
    if (figure(figures, "frames"))
        g_string_printf(length, "%s, %s, ", summary_time(summary, run, "ticks").text,
                        say_many(figure_number(figures, "frames.count"), "frame", "frames").text);
    page_title(summary->page, "%s on %s: %s%s", figure_text(figures, "program.file"),
               figure_text(figures, "program.machine"), length->str,
               say_many(figure_number(run, "cycles"), "cycle", "cycles").text);

    if (figure(run, "error"))
        page_note(summary->page, TONE_BAD, "Failed", "%s", figure_text(run, "error"));
    else if (figure_or_zero(run, "exit_code") != 0)
        page_note(summary->page, TONE_BAD, "Failed", "the program exited with status %.0f",
                  figure_number(run, "exit_code"));
    else if (figure_is(run, "stop", "interrupted"))
        page_note(summary->page, TONE_WARNING, "Stopped", "cut short; this is the run so far");
    else if (figure_is(run, "stop", "halt") && figure(figures, "frames"))
        page_note(summary->page, TONE_WARNING, "Stopped", "the program halted at $%04X",
                  (unsigned)figure_or_zero(run, "pc"));
    alerts_lay_out_backtrace(summary->page, figures);
    alerts_lay_out_notes(summary->page, figures);
}

static void put_switches(const Summary *summary) {
    const cJSON *switches = figure(summary->figures, "switches");
    const cJSON *cost = figure(switches, "cost_cycles");
    if (!cost)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s cycles", say_decimal(figure_number(cost, "mean"), 1).text);
    if (figure(summary->figures, "frames"))
        g_string_append_printf(text, " (%s)",
                               summary_time(summary, switches, "cost_ticks.mean").text);
    if (figure_number(cost, "min") != figure_number(cost, "max"))
        g_string_append_printf(text, " on average, from %s to %s",
                               say_count(figure_number(cost, "min")).text,
                               say_count(figure_number(cost, "max")).text);
    else
        g_string_append(text, " each");
    if (figure(switches, "preempt.cost_cycles") && figure(switches, "yield.cost_cycles"))
        g_string_append_printf(
            text, "; preempt %s, yield %s",
            say_decimal(figure_number(switches, "preempt.cost_cycles.mean"), 1).text,
            say_decimal(figure_number(switches, "yield.cost_cycles.mean"), 1).text);
    page_note(summary->page, TONE_STRONG, "Switch", "%s", text->str);
    page_note(summary->page, TONE_STRONG, "Overhead", "%s of the machine, in %s",
              say_share(figure_number(switches, "share")).text,
              say_many(figure_number(switches, "count"), "switch", "switches").text);
}

static void put_remainder(const Summary *summary, const char *name, double ticks) {
    page_toned_cell(summary->page, TONE_FAINT, name);
    page_cell(summary->page, "");
    summary_share(summary, ticks);
    for (int i = 0; i < 3; i++)
        page_cell(summary->page, "");
}

static void put_tasks(const Summary *summary) {
    g_autoptr(GPtrArray) tasks = figure_ranked(summary->figures, "tasks", figure_busy_ticks);
    double waiting = 0, rest = 0;
    unsigned more = 0;
    page_columns(summary->page, "Task|Kind|>Busy||>Runs|>Cycles/run|>Max");
    for (unsigned i = 0; i < tasks->len; i++) {
        const cJSON *task = tasks->pdata[i];
        double busy = figure_busy_ticks(task);
        waiting += figure_or_zero(task, "wait_ticks");
        if (busy == 0)
            continue;
        if (i >= summary->rows && tasks->len > summary->rows + 1) {
            rest += busy;
            more++;
            continue;
        }
        page_cell(summary->page, figure_text(task, "name"));
        page_cell(summary->page, figure_text(task, "kind"));
        summary_share(summary, busy);
        summary_count(summary,
                      figure_or_zero(task, "runs") > 0 ? figure_number(task, "runs") : NAN);
        summary_count(summary, figure_number(task, "run_cycles.mean"));
        summary_count(summary, figure_number(task, "run_cycles.max"));
    }
    if (more)
        put_remainder(summary, say_many(more, "other", "others").text, rest);
    if (waiting > 0)
        put_remainder(summary, "(waiting)", waiting);
    page_break(summary->page);
}

static void put_queue(const Summary *summary, const cJSON *queue) {
    g_autoptr(GString) text = g_string_new(NULL);
    bool has_jobs = cJSON_GetArraySize(figure(queue, "handlers"));
    g_string_printf(text, "\"%s\": %s", figure_text(queue, "name"),
                    say_many(figure_number(queue, "dispatched"), has_jobs ? "job" : "entry",
                             has_jobs ? "jobs" : "entries")
                        .text);
    if (figure(queue, "latency_ticks"))
        g_string_append_printf(text, " waited %s on average, p99 %s",
                               summary_time(summary, queue, "latency_ticks.mean").text,
                               summary_time(summary, queue, "latency_ticks.p99").text);
    if (figure(queue, "worst")) {
        g_autofree char *blame = blame_text(summary, figure(queue, "worst"));
        g_string_append_printf(text, "; at worst %s", blame);
    }
    double dropped = figure_or_zero(queue, "dropped");
    if (dropped > 0)
        g_string_append_printf(text, "; %s dropped", say_count(dropped).text);
    page_note(summary->page, dropped > 0 ? TONE_WARNING : TONE_STRONG, "Queue", "%s", text->str);
    if (!figure(queue, "profile"))
        return;
    g_autofree char *profile = cJSON_PrintUnformatted(figure(queue, "profile"));
    page_note(summary->page, TONE_FAINT, "",
              "It was inferred from the data flow. Under \"queues\" in a profile, it is:");
    page_command(summary->page, profile);
}

static double wake_rank(const cJSON *task) { return figure_or_zero(task, "worst_wake.ticks"); }
static double latency_rank(const cJSON *source) { return figure_or_zero(source, "worst.ticks"); }

/* The one entry of a list that waited longest. */
static void put_longest_wait(const Summary *summary, const char *label, const char *list,
                             double (*rank)(const cJSON *), const char *record) {
    g_autoptr(GPtrArray) entries = figure_ranked(summary->figures, list, rank);
    if (!entries->len || rank(entries->pdata[0]) == 0)
        return;
    g_autofree char *blame = blame_text(summary, figure(entries->pdata[0], record));
    page_note(summary->page, TONE_STRONG, label, "%s waited at worst %s",
              figure_text(entries->pdata[0], "name"), blame);
}

static void put_latencies(const Summary *summary) {
    unsigned shown = 0, count = figure_length(summary->figures, "queues");
    FOR_EACH (queue, summary->figures, "queues") {
        if (shown++ < summary->rows)
            put_queue(summary, queue);
    }
    if (count > summary->rows)
        page_note(summary->page, TONE_STRONG, "Queue", "%u more in the JSON",
                  count - summary->rows);
    put_longest_wait(summary, "Wake-up", "tasks", wake_rank, "worst_wake");
    put_longest_wait(summary, "IRQ", "interrupts", latency_rank, "worst");
    const cJSON *off = figure(summary->figures, "interrupts_off");
    if (off && figure_length(summary->figures, "interrupts"))
        page_note(summary->page, TONE_STRONG, "IRQ off", "at most %s, from %s in %s (%s)",
                  summary_time(summary, off, "ticks").text, figure_text(off, "place"),
                  figure_text(off, "task"), say_when(off).text);
}

static void put_hazards(const Summary *summary) {
    unsigned shown = 0, count = figure_length(summary->figures, "hazards");
    unsigned limit = summary->rows == TEXT_ROWS ? HAZARDS_SHOWN : summary->rows;
    const char *last_advice = "";
    FOR_EACH (hazard, summary->figures, "hazards") {
        if (shown++ == limit)
            break;
        g_autofree char *text = say_hazard(hazard, !figure_is(hazard, "advice", last_advice));
        last_advice = figure_text(hazard, "advice");
        page_note(summary->page, TONE_WARNING, "Hazard", "%s", text);
    }
    if (count > limit)
        page_note(summary->page, TONE_WARNING, "Hazard", "%u more in the JSON", count - limit);
    if (!count)
        page_note(summary->page, TONE_GOOD, "Hazards", "none");
}

static void put_budget_table(const Summary *summary) {
    page_columns(summary->page, "Budget|>Value||>Limit|Verdict");
    FOR_EACH (budget, summary->figures, "budgets") {
        Unit unit = metric_unit(figure_text(budget, "metric"));
        page_cell(summary->page, figure_text(budget, "metric"));
        page_cell(summary->page, say_amount(figure_number(budget, "value"), unit).text);
        page_cell(summary->page, figure_text(budget, "relation"));
        page_cell(summary->page, say_amount(figure_number(budget, "limit"), unit).text);
        if (budget_is_kept(budget))
            page_cell(summary->page, "kept");
        else
            page_toned_cell(summary->page, TONE_BAD, "broken");
    }
}

static void put_naming_hint(const Summary *summary, const Symbols *symbols) {
    if (symbols_come_from_files(symbols))
        return;
    page_note(summary->page, TONE_FAINT, "Names",
              "add --symbols FILE (ld65 --dbgfile or -Ln); -f listing shows the code");
}

static void put_absences(const Summary *summary) {
    bool has_threads = figure(summary->figures, "switches.cost_cycles");
    bool has_queues = figure_length(summary->figures, "queues");
    if (!has_threads || !has_queues)
        page_note(summary->page, TONE_FAINT, "Absent", "no %s%s%s found",
                  has_threads ? "" : "thread switches", has_threads || has_queues ? "" : " or ",
                  has_queues ? "" : "queues");
}

static void put_scheduling(const Summary *summary) {
    put_switches(summary);
    put_tasks(summary);
    put_latencies(summary);
}

/* A program with a scheduler is asked about that, unless its pictures are late. */
static void put_answers(const Summary *summary) {
    const cJSON *figures = summary->figures;
    bool schedules = figure(figures, "switches.cost_cycles") || figure_length(figures, "queues");
    bool is_slow = figure_or_zero(figures, "pictures.late") > 0 &&
                   figure_or_zero(figures, "pictures.count") > 1;
    if (!schedules || is_slow)
        summary_pictures(summary);
    if (schedules)
        put_scheduling(summary);
    if (schedules && !is_slow)
        summary_pictures(summary);
    summary_code(summary);
    if (!schedules)
        put_scheduling(summary);
}

static void put_summary(const Writer *writer, PageStyle style, const Report *report) {
    const cJSON *figures = report->figures;
    g_autoptr(Page) page = page_new(writer->out, style);
    Summary summary = {page,
                       report,
                       figures,
                       &writer->options,
                       figure_number(figures, "run.ticks"),
                       style == PAGE_MARKDOWN ? MARKDOWN_ROWS : TEXT_ROWS};
    put_title(&summary);
    requests_lay_out(page, figures, summary.rows);
    summary_callers(&summary);
    put_answers(&summary);
    put_absences(&summary);
    put_naming_hint(&summary, report->symbols);
    put_hazards(&summary);
    budgets_lay_out(page, figures);
    if (style == PAGE_MARKDOWN)
        put_budget_table(&summary);
}

bool text_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    put_summary(writer, writer->options.colour ? PAGE_COLOUR : PAGE_PLAIN, report);
    return true;
}

bool markdown_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    put_summary(writer, PAGE_MARKDOWN, report);
    return true;
}
