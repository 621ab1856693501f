/* The `text` and `markdown` formats: the answer first, on one screen. */
#include "cmd/report/alerts.h"
#include "cmd/report/budget.h"
#include "cmd/report/formats.h"
#include "cmd/report/page.h"
#include "cmd/report/requests.h"
#include "cmd/report/say.h"

typedef struct {
    Page *page;
    const cJSON *figures;
    double run_ticks;
    unsigned rows; /* of a table, at most */
} Summary;

enum { TEXT_ROWS = 7, MARKDOWN_ROWS = 20, CULPRITS = 3, HAZARDS_SHOWN = 4 };

static Words time_of(const Summary *summary, const cJSON *object, const char *path) {
    return say_time(summary->figures, figure_number(object, path));
}

/* "a 60%, b 30%": the first entries of a list that have `ticks`, as shares of `whole`. */
static char *culprits(const cJSON *object, const char *path, double whole) {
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
    g_autofree char *holders = culprits(blame, "held_by", figure_number(blame, "ticks"));
    return g_strdup_printf("%s %s %s%s%s", time_of(summary, blame, "ticks").text,
                           figure(blame, "frame") ? "in" : "at", say_when(blame).text,
                           *holders ? ", behind " : "", holders);
}

static void put_title(const Summary *summary) {
    const cJSON *figures = summary->figures, *run = figure(figures, "run");
    g_autoptr(GString) length = g_string_new(NULL);
    if (figure(figures, "frames"))
        g_string_printf(length, "%s, %s, ", time_of(summary, run, "ticks").text,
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
    if (!cost) {
        page_note(summary->page, TONE_STRONG, "Switch", "none: the program stayed on one stack");
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s cycles", say_decimal(figure_number(cost, "mean"), 1).text);
    if (figure(summary->figures, "frames"))
        g_string_append_printf(text, " (%s)", time_of(summary, switches, "cost_ticks.mean").text);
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

static void put_share(const Summary *summary, double ticks) {
    page_cell(summary->page, say_share(ticks / summary->run_ticks).text);
    page_bar(summary->page, ticks / summary->run_ticks);
}

/* Blank where there is no figure, so that a column of none is left out. */
static void put_count(const Summary *summary, double count) {
    page_cell(summary->page, isnan(count) ? "" : say_count(count).text);
}

static void put_remainder(const Summary *summary, const char *name, double ticks) {
    page_toned_cell(summary->page, TONE_FAINT, name);
    page_cell(summary->page, "");
    put_share(summary, ticks);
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
        put_share(summary, busy);
        put_count(summary, figure_or_zero(task, "runs") > 0 ? figure_number(task, "runs") : NAN);
        put_count(summary, figure_number(task, "run_cycles.mean"));
        put_count(summary, figure_number(task, "run_cycles.max"));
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
                               time_of(summary, queue, "latency_ticks.mean").text,
                               time_of(summary, queue, "latency_ticks.p99").text);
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
    if (!count)
        page_note(summary->page, TONE_STRONG, "Queue", "none found");
    put_longest_wait(summary, "Wake-up", "tasks", wake_rank, "worst_wake");
    put_longest_wait(summary, "IRQ", "interrupts", latency_rank, "worst");
    const cJSON *off = figure(summary->figures, "interrupts_off");
    if (off && figure_length(summary->figures, "interrupts"))
        page_note(summary->page, TONE_STRONG, "IRQ off", "at most %s, from %s in %s (%s)",
                  time_of(summary, off, "ticks").text, figure_text(off, "place"),
                  figure_text(off, "task"), say_when(off).text);
}

/* " (frames 95, 107, ...)": those among the worst. */
static char *name_missed(const cJSON *frames) {
    g_autoptr(GString) numbers = g_string_new(NULL);
    unsigned named = 0;
    double missed = figure_or_zero(frames, "missed");
    FOR_EACH (frame, frames, "worst") {
        if (figure_is_true(frame, "missed") && named < CULPRITS)
            g_string_append_printf(numbers, "%s%.0f", named++ ? ", " : "",
                                   figure_number(frame, "frame"));
    }
    if (!named || missed == figure_number(frames, "count"))
        return g_strdup("");
    return g_strdup_printf(" (frame%s %s%s)", missed > 1 ? "s" : "", numbers->str,
                           missed > named ? ", ..." : "");
}

/* A game that holds a lower rate than the display's may well mean to. */
static void suggest_frame_rate(const Summary *summary) {
    enum { STEADY_PICTURES = 8 };
    const cJSON *figures = summary->figures,
                *intervals = figure(figures, "pictures.interval_ticks");
    double period = figure_number(figures, "frames.period_ticks");
    double usual = figure_number(intervals, "p50"), frames = ceil(usual / period - 0.05);
    if (figure(figures, "settings.frame_rate") ||
        figure_or_zero(intervals, "count") < STEADY_PICTURES || !(frames >= 2) ||
        fabs(figure_number(intervals, "mean") - usual) > 0.1 * usual)
        return;
    double second = figure_number(figures, "run.ticks_per_second");
    page_note(summary->page, TONE_FAINT, "",
              "it holds a steady %.3g pictures a second on a display of %.3g; if that is meant, "
              "give --frame-rate %.2g",
              second / usual, second / period, second / period / frames);
}

static void put_frames(const Summary *summary) {
    const cJSON *frames = figure(summary->figures, "frames");
    if (!figure(frames, "busy_ticks"))
        return;
    double period = figure_number(frames, "period_ticks");
    double missed = figure_or_zero(frames, "missed");
    double rate = figure_or_zero(summary->figures, "pictures.rate");
    g_autofree char *pictures =
        figure(summary->figures, "pictures.open_ticks")
            ? g_strdup_printf("%.1f pictures a second", rate)
            : g_strdup("no buffer swaps: name the end of a picture with --frame-end");
    g_autofree char *which = name_missed(frames);
    page_note(summary->page, missed > 0 ? TONE_WARNING : TONE_STRONG, "Frames",
              "%s busy on average; %s of %s missed%s; %s",
              say_share(figure_number(frames, "busy_share")).text, say_count(missed).text,
              say_count(figure_number(frames, "count")).text, which, pictures);
    suggest_frame_rate(summary);

    const cJSON *worst = figure_worst_frame(summary->figures);
    if (!worst)
        return;
    double busy = figure_number(worst, "busy_ticks");
    g_autofree char *tasks = culprits(worst, "tasks", busy);
    g_autofree char *functions = culprits(worst, "functions", busy);
    page_note(summary->page, TONE_STRONG, "Worst", "%s%s, busy for %s of %s%s%s%s%s",
              say_when(worst).text,
              figure_is_true(worst, "missed")    ? " (missed)"
              : figure_is_true(worst, "loading") ? " (loading)"
                                                 : "",
              say_time(summary->figures, busy).text, say_time(summary->figures, period).text,
              *tasks ? ": " : "", tasks, *functions ? "; routines " : "", functions);
    if (figure_named(worst, "tasks", "boot"))
        page_note(summary->page, TONE_FAINT, "",
                  "that is the boot: start later with --from-frame N");
}

static void put_routines(const Summary *summary) {
    g_autoptr(GPtrArray) functions =
        figure_ranked(summary->figures, "functions", figure_busy_ticks);
    page_columns(summary->page, "Routine|>Self||>Total|>Calls|>Cycles/call|Source");
    for (unsigned i = 0; i < MIN(functions->len, summary->rows - 1); i++) {
        const cJSON *function = functions->pdata[i];
        if (figure_busy_ticks(function) == 0)
            break;
        page_cell(summary->page, figure_text(function, "name"));
        put_share(summary, figure_busy_ticks(function));
        page_cell(summary->page,
                  say_share(figure_number(function, "total_ticks") / summary->run_ticks).text);
        put_count(summary,
                  figure_or_zero(function, "calls") > 0 ? figure_number(function, "calls") : NAN);
        put_count(summary, figure_number(function, "call_cycles.mean"));
        page_toned_cell(summary->page, TONE_FAINT, say_source(function).text);
    }
    page_break(summary->page);
}

static void put_hazards(const Summary *summary) {
    unsigned shown = 0, count = figure_length(summary->figures, "hazards");
    unsigned limit = summary->rows == TEXT_ROWS ? HAZARDS_SHOWN : summary->rows;
    FOR_EACH (hazard, summary->figures, "hazards") {
        if (shown++ == limit)
            break;
        g_autofree char *text = say_hazard(hazard);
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

static void put_summary(FILE *out, PageStyle style, const Report *report) {
    const cJSON *figures = report->figures;
    g_autoptr(Page) page = page_new(out, style);
    Summary summary = {page, figures, figure_number(figures, "run.ticks"),
                       style == PAGE_MARKDOWN ? MARKDOWN_ROWS : TEXT_ROWS};
    put_title(&summary);
    requests_lay_out(page, figures, summary.rows);
    put_switches(&summary);
    put_tasks(&summary);
    put_latencies(&summary);
    put_frames(&summary);
    put_routines(&summary);
    put_naming_hint(&summary, report->symbols);
    put_hazards(&summary);
    budgets_lay_out(page, figures);
    if (style == PAGE_MARKDOWN)
        put_budget_table(&summary);
}

bool text_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    put_summary(writer->out, writer->options.colour ? PAGE_COLOUR : PAGE_PLAIN, report);
    return true;
}

bool markdown_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    put_summary(writer->out, PAGE_MARKDOWN, report);
    return true;
}
