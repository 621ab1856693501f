/* Parses budgets, holds a report to them, and says what became of each. */
#include "cmd/report/budget.h"

#include "cmd/report/metric.h"
#include "cmd/report/quote.h"
#include "cmd/report/say.h"
#include "sim/notes.h"

#include <string.h>

typedef struct {
    char *metric;
    char *relation; /* <=, <, >=, > or == */
    double amount;
    char *suffix; /* the amount's unit, or empty for the metric's own */
} Budget;

static void budget_clear(Budget *budget) {
    g_free(budget->metric);
    g_free(budget->relation);
    g_free(budget->suffix);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Budget, budget_clear)

/* How many of this unit make a second, or 0 if it is no unit of time. */
static double per_second(const char *suffix) {
    static const struct {
        const char *suffix;
        double per_second;
    } UNITS[] = {{"s", 1}, {"ms", 1e3}, {"us", 1e6}, {"\u00b5s", 1e6}, {"\u03bcs", 1e6}};
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (strcmp(suffix, UNITS[i].suffix) == 0)
            return UNITS[i].per_second;
    return 0;
}

static bool check_suffix(const Budget *budget, const char *text, GError **error) {
    Unit unit = metric_unit(budget->metric);
    const char *suffix = budget->suffix;
    bool percent = strcmp(suffix, "%") == 0, time = percent || per_second(suffix) > 0;
    if (unit == UNIT_SHARE && !percent && budget->amount > 1)
        return fail(error, "budget '%s': a share runs from 0 to 1; for a percentage, write %.15g%%",
                    text, budget->amount);
    if (!*suffix || strcmp(suffix, unit_name(unit)) == 0 || (time && unit == UNIT_TICKS) ||
        (percent && unit == UNIT_SHARE))
        return true;
    if (unit == UNIT_CYCLES && (time || strcmp(suffix, "ticks") == 0))
        return fail(error,
                    "budget '%s': the metric counts cycles, which vary in length; for a limit in "
                    "%s, use its twin that ends in _ticks",
                    text, suffix);
    return fail(error, "budget '%s': '%s' is no unit of this metric; give a plain number%s", text,
                suffix,
                unit == UNIT_TICKS   ? " of ticks, or end it in us, ms, s or % (of a frame)"
                : unit == UNIT_SHARE ? " from 0 to 1, or end it in %"
                                     : "");
}

static bool budget_parse(Budget *budget, const char *text, GError **error) {
    g_autoptr(GRegex) syntax = g_regex_new("^\\s*(.*[^\\s<>=])\\s*(<=|>=|==|<|>)\\s*(\\d{1,18}(?:"
                                           "\\.\\d+)?|\\.\\d+|\\d(?:\\.\\d+)?[eE]\\+?\\d\\d?)"
                                           "\\s*([^\\s\\d]*)\\s*$",
                                           G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(syntax, text, 0, &match)) {
        fail(error,
             "budget '%s' is not METRIC<=N, as in 'switches.cost_cycles.max<=60' (quote it "
             "for the shell, and write N without separators)",
             text);
        return false;
    }
    g_autofree char *amount = g_match_info_fetch(match, 3);
    g_autofree char *suffix = g_match_info_fetch(match, 4);
    budget->metric = g_match_info_fetch(match, 1);
    budget->relation = g_match_info_fetch(match, 2);
    budget->amount = g_ascii_strtod(amount, NULL);
    budget->suffix = g_ascii_strdown(suffix, -1);
    return check_suffix(budget, text, error);
}

bool budget_validate(const char *text, GError **error) {
    g_auto(Budget) budget = {0};
    return budget_parse(&budget, text, error);
}

/* In the metric's own unit. NAN for a share of the frame where there are no frames. */
static double budget_limit(const Budget *budget, const cJSON *figures) {
    double scale = per_second(budget->suffix);
    if (scale > 0)
        return budget->amount * figure_number(figures, "run.ticks_per_second") / scale;
    if (strcmp(budget->suffix, "%") != 0)
        return budget->amount;
    if (metric_unit(budget->metric) == UNIT_SHARE)
        return budget->amount / 100;
    return budget->amount * figure_number(figures, "frames.period_ticks") / 100;
}

static bool holds(const char *relation, double value, double limit) {
    if (value == limit)
        return relation[1] == '=';
    return relation[0] == (value < limit ? '<' : '>');
}

/* All that any budget needs to know of a metric, however many readings it has. */
typedef struct {
    GArray *readings;
    const Reading *lowest, *highest; /* the first of each */
    const cJSON *doubt;              /* a note that puts any of the readings in doubt, or NULL */
} Extremes;

static Extremes *extremes_new(const cJSON *figures, GArray *readings) {
    const Reading *first = &g_array_index(readings, Reading, 0);
    Extremes extremes = {readings, first, first, NULL};
    for (const Reading *reading = first; reading < first + readings->len; reading++) {
        if (reading->value < extremes.lowest->value)
            extremes.lowest = reading;
        if (reading->value > extremes.highest->value)
            extremes.highest = reading;
        if (!extremes.doubt)
            extremes.doubt = notes_doubting(figures, reading->path);
    }
    return g_memdup2(&extremes, sizeof extremes);
}

static void extremes_free(void *extremes) {
    g_array_unref(((Extremes *)extremes)->readings);
    g_free(extremes);
}

/* The reading that comes nearest to breaking the budget, or breaks it most. */
static const Reading *worst_reading(const Extremes *extremes, const char *relation, double limit) {
    bool is_upper = *relation == '<' || (*relation == '=' && extremes->highest->value - limit >=
                                                                 limit - extremes->lowest->value);
    return is_upper ? extremes->highest : extremes->lowest;
}

typedef struct {
    double tick, frame; /* NAN if unknown */
} Moment;

static const cJSON *worst_missed_frame(const cJSON *figures) {
    FOR_EACH (frame, figures, "frames.worst") {
        if (figure_is_true(frame, "missed"))
            return frame;
    }
    return NULL;
}

/* When a metric was at its highest. */
static Moment worst_case(const Report *report, const Reading *reading) {
    static const char *const NO_WORST[] = {"count", "min", NULL};
    const cJSON *figures = report->figures, *record = NULL;
    const Histogram *histogram = metric_histogram(report, reading);
    if (strcmp(reading->path, "frames.missed") == 0)
        record = worst_missed_frame(figures);
    else if (g_str_has_prefix(reading->path, "frames.busy_"))
        record = figure_first(figures, "frames.worst");
    else if (histogram && !g_strv_contains(NO_WORST, reading->node->string))
        return (Moment){(double)histogram->max_tick,
                        figure(figures, "frames") ? (double)histogram->max_frame : NAN};
    else if (g_str_has_prefix(reading->path, "hazards"))
        record = figure(cJSON_IsArray(reading->node) && reading->value > 0 ? reading->node->child
                                                                           : reading->owner,
                        "first");
    else
        record = reading->parent; /* a worst case has its own moment */
    return (Moment){figure_number(record, "tick"), figure_number(record, "frame")};
}

/* What all the budgets of one report share. */
typedef struct {
    const Report *report;
    MetricIndex *index;
    GHashTable *extremes;  /* by metric */
    const cJSON *switcher; /* the function with the most cycles in switches, or NULL */
    cJSON *entries;
} Audit;

static const cJSON *busiest_switcher(const cJSON *figures) {
    const cJSON *busiest = NULL;
    FOR_EACH (function, figures, "functions") {
        if (figure_or_zero(function, "switch_cycles") > figure_or_zero(busiest, "switch_cycles"))
            busiest = function;
    }
    return busiest;
}

/* The function that answers for a metric: its own, its task's entry, or the busiest switcher. */
static const cJSON *responsible_function(const Audit *audit, const Reading *reading) {
    if (g_str_has_prefix(reading->path, "switches."))
        return audit->switcher;
    return metric_index_entry(audit->index, figure(audit->report->figures, "functions"),
                              figure_text(reading->owner, "name"));
}

/* NULL if the metric matches nothing. */
static const Extremes *find_extremes(const Audit *audit, const char *metric) {
    Extremes *extremes = g_hash_table_lookup(audit->extremes, metric);
    GArray *readings = extremes ? NULL : metric_index_read(audit->index, metric, NULL);
    if (readings) {
        extremes = extremes_new(audit->report->figures, readings);
        g_hash_table_insert(audit->extremes, g_strdup(metric), extremes);
    }
    return extremes;
}

/* A slower game shows fewer pictures in the same time, and so fewer late ones. A limit on those is
 * kept only if it would be at the full rate too. Returns why it would not, or NULL. */
static char *doubt_late_pictures(const cJSON *figures, const Reading *reading, const char *relation,
                                 double limit) {
    static const char *const TIMED[] = {"seconds", "frames", "cycles", NULL};
    if (!g_str_equal(reading->path, "pictures.late") || *relation != '<' ||
        !g_strv_contains(TIMED, figure_text(figures, "run.stop")))
        return NULL;
    double ticks = figure_or_zero(figures, "pictures.interval_ticks.count") *
                       figure_or_zero(figures, "pictures.interval_ticks.mean") +
                   figure_or_zero(figures, "pictures.open_ticks");
    double due = fmin(ticks, figure_number(figures, "run.ticks")) /
                 figure_number(figures, "frames.period_ticks") /
                 figure_number(figures, "frames.picture_interval");
    double late = floor(due * reading->value / fmax(figure_number(figures, "pictures.count"), 1));
    if (!holds(relation, reading->value, limit) || !(late > reading->value) ||
        holds(relation, late, limit))
        return NULL;
    return g_strdup_printf(
        "so few are late only because few came; at the full rate, the same share is %s",
        say_count(late).text);
}

static void add_entry(const Audit *audit, const Budget *budget, const Extremes *extremes,
                      double limit) {
    const Reading *reading = extremes ? worst_reading(extremes, budget->relation, limit) : NULL;
    bool upper = reading && *budget->relation != '>';
    Moment worst = upper ? worst_case(audit->report, reading) : (Moment){NAN, NAN};
    const cJSON *function = reading ? responsible_function(audit, reading) : NULL;
    g_autofree char *doubt =
        !reading ? NULL
        : extremes->doubt
            ? g_strdup(figure_text(extremes->doubt, "message"))
            : doubt_late_pictures(audit->report->figures, reading, budget->relation, limit);
    cJSON *entry = figure_append(audit->entries);
    figure_add_text(entry, "metric", budget->metric);
    figure_add_text(entry, "relation", budget->relation);
    figure_add(entry, "limit", limit);
    figure_add(entry, "value", reading ? reading->value : NAN);
    cJSON_AddBoolToObject(entry, "ok",
                          reading && !doubt && holds(budget->relation, reading->value, limit));
    figure_add_text(entry, "doubt", doubt);
    figure_add_text(entry, "unit", unit_name(metric_unit(budget->metric)));
    figure_add_text(entry, "path", reading ? reading->path : NULL);
    figure_add(entry, "tick", worst.tick);
    figure_add(entry, "frame", worst.frame);
    figure_add_text(entry, "file", figure_text(function, "file"));
    figure_add(entry, "line", figure_number(function, "line"));
}

/* Adds the budget's entry. Says BUDGETS_KEPT of any that could be measured. To explain a verdict
 * takes a look at every name, so that is done only for one that is graver than `so_far`. */
static BudgetVerdict budget_check(const Audit *audit, const char *text, BudgetVerdict so_far,
                                  GError **error) {
    g_auto(Budget) budget = {0};
    if (!budget_parse(&budget, text, error))
        return BUDGETS_MISSPELT;
    double limit = budget_limit(&budget, audit->report->figures);
    const Extremes *extremes = isnan(limit) ? NULL : find_extremes(audit, budget.metric);
    add_entry(audit, &budget, extremes, limit);
    if (extremes)
        return BUDGETS_KEPT;
    if (isnan(limit)) {
        fail(error, "budget '%s': this run has no frames to take a share of; give ticks", text);
        return BUDGETS_MISSPELT;
    }
    BudgetVerdict verdict =
        metric_is_misspelt(audit->index, budget.metric) ? BUDGETS_MISSPELT : BUDGETS_UNMEASURED;
    if (verdict > so_far)
        metric_index_read(audit->index, budget.metric, error);
    return verdict;
}

BudgetVerdict budgets_check(Report *report, const char *const *texts, GError **error) {
    cJSON_DeleteItemFromObjectCaseSensitive(report->figures, "budgets");
    g_autoptr(MetricIndex) index = metric_index_new(report->figures);
    g_autoptr(GHashTable) extremes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, extremes_free);
    Audit audit = {report, index, extremes, busiest_switcher(report->figures), cJSON_CreateArray()};
    BudgetVerdict verdict = BUDGETS_KEPT;
    for (; texts && *texts; texts++) {
        GError *cause = NULL;
        BudgetVerdict own = budget_check(&audit, *texts, verdict, &cause);
        if (own > verdict) {
            verdict = own;
            g_clear_error(error);
            g_propagate_error(error, g_steal_pointer(&cause));
        }
        g_clear_error(&cause);
    }
    cJSON_AddItemToObject(report->figures, "budgets", audit.entries);
    FOR_EACH (budget, audit.entries, "") {
        if (verdict == BUDGETS_KEPT && !budget_is_kept(budget))
            verdict = BUDGETS_BROKEN;
    }
    return verdict;
}

bool budget_is_kept(const cJSON *budget) { return figure_is_true(budget, "ok"); }

char *budget_outcome(const cJSON *budget) {
    const char *metric = figure_text(budget, "metric");
    double value = figure_number(budget, "value"), limit = figure_number(budget, "limit");
    if (isnan(value))
        return g_strdup_printf("%s was not measured", metric);

    Unit unit = metric_unit(metric);
    GString *text = g_string_new(figure_text(budget, "path"));
    g_string_append_printf(text, " is %s, ", say_amount(value, unit).text);
    if (figure(budget, "doubt") && holds(figure_text(budget, "relation"), value, limit)) {
        g_string_append_printf(text, "but that is in doubt: %s", figure_text(budget, "doubt"));
        return g_string_free(text, false);
    }
    if (budget_is_kept(budget) || value == limit)
        g_string_append_printf(text, "and must be %s %s", figure_text(budget, "relation"),
                               say_amount(limit, unit).text);
    else
        g_string_append_printf(text, "%s %s the limit of %s",
                               say_amount(fabs(value - limit), unit).text,
                               value > limit ? "over" : "under", say_amount(limit, unit).text);
    if (!budget_is_kept(budget) && figure(budget, "frame"))
        g_string_append_printf(text, "; worst in frame %.0f", figure_number(budget, "frame"));
    else if (!budget_is_kept(budget) && figure(budget, "tick"))
        g_string_append_printf(text, "; worst at tick %.0f", figure_number(budget, "tick"));
    return g_string_free(text, false);
}

void budgets_print_broken(const cJSON *figures, FILE *out) {
    FOR_EACH (budget, figures, "budgets") {
        if (budget_is_kept(budget) || !figure(budget, "value"))
            continue;
        g_autofree char *outcome = budget_outcome(budget);
        g_autofree char *printable = quote_printable(outcome);
        fprintf(out, "qprof: budget broken: %s\n", printable);
    }
}

void budgets_lay_out(Page *page, const cJSON *figures) {
    unsigned kept = 0, count = figure_length(figures, "budgets");
    FOR_EACH (budget, figures, "budgets") {
        g_autofree char *outcome = budget_outcome(budget);
        kept += budget_is_kept(budget);
        if (!budget_is_kept(budget))
            page_note(page, TONE_BAD, "Broken", "%s", outcome);
    }
    if (count)
        page_note(page, kept == count ? TONE_GOOD : TONE_BAD, "Budgets", "%u of %u kept", kept,
                  count);
}
