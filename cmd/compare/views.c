/* A comparison as people read it. */
#include "cmd/compare/comparison.h"

#include "cmd/compare/tolerance.h"
#include "cmd/report/alerts.h"
#include "cmd/report/budget.h"
#include "cmd/report/costs.h"
#include "cmd/report/github.h"
#include "cmd/report/say.h"

enum { CHANGES_SHOWN = 12, FUNCTIONS_SHOWN = 8, SPRITES_SHOWN = 4, CAUSES_SHOWN = 3 };

static char *divergence_text(const cJSON *result) {
    g_autofree char *when =
        figure(result, "diverged_picture")
            ? g_strdup_printf(" from picture %.0f on", figure_number(result, "diverged_picture"))
            : g_strdup("");
    return g_strdup_printf(
        "the runs showed different pictures%s, so costs may differ for that reason alone. %s If "
        "the "
        "game seeds its random numbers from timing, set the seed in an --input script.",
        when,
        figure_or_zero(result, "trials") > 0
            ? "Further runs were made, to tell real changes from chance."
            : "With a program as NEW, further runs can tell what is chance.");
}

/* The changes, without those that repeat another's news, as each kind of switch tends to. */
static GPtrArray *distinct_changes(const cJSON *result) {
    GPtrArray *changes = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (change, result, "changes") {
        const char *metric = figure_text(change, "metric");
        g_autofree char *family = tolerance_family(metric);
        char *news = g_strdup_printf(
            "%s %.17g %.17g", g_str_has_prefix(family, "switches.cost_cycles") ? "switch" : metric,
            figure_number(change, "old"), figure_number(change, "new"));
        if (g_hash_table_add(seen, news))
            g_ptr_array_add(changes, (void *)change);
    }
    return changes;
}

static double rise_of(const cJSON *change) {
    return figure_number(change, "new") - figure_number(change, "old");
}

static double suzy_rise(const cJSON *result) {
    double rise = 0;
    FOR_EACH (sprite, result, "sprites") {
        rise += rise_of(sprite);
    }
    return rise;
}

/* The sprite that grew most, if Suzy answers for most of the rise in a picture's work. */
static const cJSON *find_sprite(const cJSON *result) {
    double more_work = 0;
    FOR_EACH (change, result, "changes") {
        if (figure_is(change, "metric", "pictures.work_ticks.mean"))
            more_work = rise_of(change);
    }
    FOR_EACH (sprite, result, "sprites") {
        if (rise_of(sprite) > 0)
            return more_work > 0 && suzy_rise(result) > more_work / 2 ? sprite : NULL;
    }
    return NULL;
}

/* The sprite or function that grew most in the way that a regression did, or NULL. A job's own
 * comes first.
 */
static const cJSON *find_cause(const cJSON *result, const cJSON *change) {
    const char *metric = figure_text(change, "metric");
    const char *per = g_str_has_prefix(metric, "switches.") ? "switch" : "call";
    if (g_str_has_prefix(metric, "hazards.") || !figure(change, "new") || figure(change, "doubt"))
        return NULL;
    bool is_of_pictures =
        g_str_has_prefix(metric, "pictures.") || g_str_has_prefix(metric, "frames.");
    const cJSON *cause = is_of_pictures ? find_sprite(result) : NULL;
    if (cause)
        return cause;
    FOR_EACH (function, result, "functions") {
        if (figure_number(function, "effect_cycles") <= 0 || !figure_is(function, "per", per))
            continue;
        g_autofree char *own_job = g_strconcat("tasks.", figure_text(function, "name"), ".", NULL);
        if (!cause || g_str_has_prefix(metric, own_job))
            cause = function;
    }
    return cause;
}

static char *cause_text(const cJSON *result, const cJSON *cause) {
    Words source = say_source(cause);
    g_autofree char *where = g_strdup_printf(*source.text ? " (%s)" : "%s", source.text);
    double rise = rise_of(cause);
    if (!figure(cause, "per"))
        return g_strdup_printf("Suzy takes %s more per picture, of which %s for %s%s",
                               say_time(result, suzy_rise(result)).text,
                               say_time(result, rise).text, figure_text(cause, "name"), where);
    return g_strdup_printf(
        "%s takes %s more per %s%s", figure_text(cause, "name"),
        say_amount(rise < 100 ? round(100 * rise) / 100 : round(rise), UNIT_CYCLES).text,
        figure_text(cause, "per"), where);
}

static void put_causes(Page *page, const cJSON *result) {
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    FOR_EACH (change, result, "changes") {
        const cJSON *cause =
            figure_is_true(change, "regression") ? find_cause(result, change) : NULL;
        if (!cause || g_hash_table_size(named) == CAUSES_SHOWN ||
            !g_hash_table_add(named, (void *)cause))
            continue;
        g_autofree char *text = cause_text(result, cause);
        page_note(page, TONE_STRONG, "Look at", "%s", text);
    }
}

/* `clock` is the result if the figures are ticks, and else NULL. */
static void put_difference(Page *page, const cJSON *change, const cJSON *clock, Tone tone) {
    double before = figure_number(change, "old"), after = figure_number(change, "new");
    g_autofree char *percent =
        before > 0 && !isnan(after)
            ? (after < 10 * before ? g_strdup_printf("%+.1f%%", 100 * (after - before) / before)
                                   : g_strdup_printf("x%.0f", after / before))
            : g_strdup("");
    int decimals = fmax(before, after) < 1000 ? 2 : 0;
    g_autofree char *difference =
        clock ? g_strconcat(after > before ? "+" : "-", say_time(clock, fabs(after - before)).text,
                            NULL)
              : g_strdup(say_change(before, after).text);
    page_cell(page, (clock ? say_time(clock, before) : say_decimal(before, decimals)).text);
    page_cell(page, (clock ? say_time(clock, after) : say_decimal(after, decimals)).text);
    page_toned_cell(page, tone, isnan(after) ? "vanished" : isnan(before) ? "new" : difference);
    page_toned_cell(page, tone, percent);
}

static Tone tone_of(const cJSON *change) {
    if (figure_is_true(change, "regression"))
        return TONE_BAD;
    double rise = rise_of(change);
    return (costs_more_is_better(figure_text(change, "metric")) ? rise > 0 : rise < 0) ? TONE_GOOD
                                                                                       : TONE_PLAIN;
}

/* Why a change past its tolerance passes. Without further runs, it is by a rule of excuses.c. */
static const char *excuse_of(const cJSON *result, const cJSON *change) {
    if (!figure_is_true(change, "chance"))
        return "";
    if (figure_or_zero(result, "trials") > 0)
        return "no: chance";
    return metric_unit(figure_text(change, "metric")) == UNIT_CYCLES ? "no: code moved"
                                                                     : "no: unseen";
}

/* A faster game can have more late pictures, so their share stands beside the rate instead. */
static void drop_late_count(GPtrArray *changes) {
    for (unsigned i = changes->len; i-- > 0;)
        if (figure_is(changes->pdata[i], "metric", "pictures.late") &&
            !figure_is_true(changes->pdata[i], "regression"))
            g_ptr_array_remove_index(changes, i);
}

static void put_changes(Page *page, const cJSON *result, GPtrArray *changes) {
    drop_late_count(changes);
    page_columns(page, "Metric|>Old|>New|>Change|>|Fails");
    unsigned shown = 0;
    for (; shown < changes->len; shown++) {
        const cJSON *change = changes->pdata[shown];
        bool regressed = figure_is_true(change, "regression");
        if (!regressed && shown >= CHANGES_SHOWN)
            break;
        g_autofree char *verdict = g_strconcat("> ", figure_text(change, "tolerance"), NULL);
        page_cell(page, figure_text(change, "metric"));
        bool is_time = metric_unit(figure_text(change, "metric")) == UNIT_TICKS;
        put_difference(page, change, is_time ? result : NULL, tone_of(change));
        bool is_chance = figure_is_true(change, "chance");
        page_toned_cell(page, regressed ? TONE_BAD : TONE_FAINT,
                        !regressed                ? excuse_of(result, change)
                        : is_chance               ? "hidden by chance"
                        : figure(change, "doubt") ? "in doubt"
                        : figure(change, "new")   ? verdict
                                                  : "yes");
    }
    if (shown < changes->len)
        page_note(page, TONE_FAINT, "", "and %u smaller changes, in the JSON",
                  changes->len - shown);
}

/* Suzy's time varies a little with the display's use of the bus, which is no news. */
static void put_sprites(Page *page, const cJSON *result) {
    unsigned shown = 0;
    FOR_EACH (sprite, result, "sprites") {
        if (shown == SPRITES_SHOWN || fabs(rise_of(sprite)) < 0.05 * figure_number(sprite, "old"))
            continue;
        if (!shown++)
            page_columns(page, "Suzy's time per picture|>Old|>New|>Change|>|From");
        page_cell(page, figure_text(sprite, "name"));
        put_difference(page, sprite, result, tone_of(sprite));
        page_toned_cell(page, TONE_FAINT, say_source(sprite).text);
    }
}

static void put_functions(Page *page, const cJSON *result) {
    page_columns(page, "Routine's own cycles|Per|>Old|>New|>Change|>|Source");
    unsigned shown = 0;
    FOR_EACH (function, result, "functions") {
        if (shown++ == FUNCTIONS_SHOWN)
            break;
        page_cell(page, figure_text(function, "name"));
        page_cell(page, figure_text(function, "per"));
        put_difference(page, function, NULL, tone_of(function));
        page_toned_cell(page, TONE_FAINT, say_source(function).text);
    }
    page_break(page);
}

static void put_rate(Page *page, const cJSON *result) {
    double before = figure_number(result, "old_rate"), after = figure_number(result, "new_rate");
    g_autofree char *earlier =
        isnan(before) ? g_strdup("OLD does not say")
        : fabs(after - before) < 0.05
            ? g_strdup("as before")
            : g_strdup_printf("%s from %.1f", after < before ? "down" : "up", before);
    Words was_late = say_share(figure_number(result, "old_late_share"));
    Words is_late = say_share(figure_number(result, "new_late_share"));
    g_autofree char *late = figure(result, "old_late_share") && figure(result, "new_late_share") &&
                                    !g_str_equal(was_late.text, is_late.text)
                                ? g_strdup_printf("; %s late, from %s", is_late.text, was_late.text)
                                : g_strdup("");
    if (before > 0 || after > 0)
        page_note(page, TONE_STRONG, "Pictures", "%.1f a second, %s%s", after, earlier, late);
}

void comparison_lay_out(Page *page, const cJSON *result) {
    g_autoptr(GPtrArray) changes = distinct_changes(result);
    bool regressed = figure_number(result, "regressions") > 0;
    page_title(page, "%s against %s", figure_text(result, "new"), figure_text(result, "old"));
    put_rate(page, result);
    if (figure(result, "error"))
        page_note(page, TONE_BAD, "Failed", "%s", figure_text(result, "error"));
    page_note(page, regressed || figure(result, "error") ? TONE_BAD : TONE_GOOD, "Result", "%s",
              regressed                                           ? "regression"
              : figure(result, "error")                           ? "failure"
              : changes->len || figure_first(result, "functions") ? "no regression"
                                                                  : "no change");
    put_causes(page, result);
    alerts_lay_out_notes(page, result);
    g_autofree char *divergence = divergence_text(result);
    if (figure_is_true(result, "diverged"))
        page_note(page, TONE_WARNING, "Diverged", "%s", divergence);
    budgets_lay_out(page, result);
    put_changes(page, result, changes);
    put_sprites(page, result);
    put_functions(page, result);
    if (regressed)
        page_note(page, TONE_FAINT, "Accept",
                  "with a new baseline, or with --tolerance METRIC=N, N%% or any; the start of a "
                  "metric, such as \"switches\", covers all below it");
}

static char *regression_text(const cJSON *result, const cJSON *change) {
    const char *metric = figure_text(change, "metric");
    Unit unit = metric_unit(metric);
    GString *text = g_string_new(metric);
    if (figure(change, "doubt"))
        g_string_append_printf(text, " is in doubt: %s", figure_text(change, "doubt"));
    else if (figure_is_true(change, "chance"))
        g_string_append(text, " is higher once chance is taken out");
    else if (figure(change, "new"))
        g_string_append_printf(text, " %s from %s to %s",
                               costs_more_is_better(metric) ? "fell" : "rose",
                               say_amount(figure_number(change, "old"), unit).text,
                               say_amount(figure_number(change, "new"), unit).text);
    else
        g_string_append(text, " is no longer measured");
    const cJSON *cause = find_cause(result, change);
    if (cause) {
        g_autofree char *explanation = cause_text(result, cause);
        g_string_append_printf(text, "; %s", explanation);
    }
    return g_string_free(text, false);
}

char *comparison_headline(const cJSON *result) {
    FOR_EACH (change, result, "changes") {
        if (figure_is_true(change, "regression")) {
            g_autofree char *text = regression_text(result, change);
            return g_strconcat("regression: ", text, NULL);
        }
    }
    return NULL;
}

static void annotate_regression(FILE *out, const cJSON *result, const cJSON *change) {
    g_autofree char *text = regression_text(result, change);
    github_annotate(out, "error", find_cause(result, change), "Regression", text);
}

void comparison_annotate(FILE *out, const cJSON *result) {
    g_autoptr(GPtrArray) changes = distinct_changes(result);
    if (figure(result, "error"))
        github_annotate(out, "error", NULL, "Program failed", figure_text(result, "error"));
    for (unsigned i = 0; i < changes->len; i++)
        if (figure_is_true(changes->pdata[i], "regression"))
            annotate_regression(out, result, changes->pdata[i]);
    github_annotate_budgets(out, result);
    github_annotate_notes(out, result);
    g_autofree char *divergence = divergence_text(result);
    if (figure_is_true(result, "diverged"))
        github_annotate(out, "warning", NULL, "Play diverged", divergence);
}
