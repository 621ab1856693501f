/* Says what a search found, what that needed, and how far it looked. */
#include "cmd/search/findings.h"

#include "cmd/cleanup.h"
#include "cmd/report/alerts.h"
#include "cmd/report/github.h"
#include "cmd/report/say.h"
#include "sim/notes.h"

static void add_levers(cJSON *result, const char *name, bool buttons, bool interrupts) {
    cJSON *list = cJSON_AddArrayToObject(result, name);
    if (buttons)
        cJSON_AddItemToArray(list, cJSON_CreateString("buttons"));
    if (interrupts)
        cJSON_AddItemToArray(list, cJSON_CreateString("interrupts"));
}

cJSON *findings_describe(const Goal *goal, const Haul *haul, double plain, const cJSON *figures,
                         const char *command) {
    const Attempt *best = haul->best;
    cJSON *result = cJSON_CreateObject();
    figure_add(result, "schema", REPORT_SCHEMA);
    cJSON_AddItemToObject(result, "program", cJSON_Duplicate(figure(figures, "program"), true));
    notes_copy(result, goal->program->notes);
    if (goal->metric && haul->failures)
        notes_add(
            result, "failures", NULL,
            "the program failed in %s, which were left out; search without --worst to see why",
            say_many((double)haul->failures, "run", "runs").text);
    cJSON_AddBoolToObject(result, "interrupted", cleanup_interrupted());
    figure_add(result, "tries", (double)haul->tries);
    add_levers(result, "varied", haul->varied_buttons, haul->varied_interrupts);
    figure_add(result, "instructions_seen", haul->instructions_seen);
    figure_add(result, "instructions_hit", haul->instructions_hit);
    figure_add_text(result, "metric", goal->metric);
    figure_add(result, "plain_value", plain);
    figure_add(result, "value", best->value);
    figure_add_text(result, "finding", best->finding);
    figure_add_text(result, "message", best->message);
    figure_add(result, "frame", best->frame);
    add_levers(result, "needed", best->route->presses->len, best->route->delays->len);
    figure_add(result, "presses", best->route->presses->len);
    figure_add(result, "delays", best->route->delays->len);
    figure_add_text(result, "command", command);
    return result;
}

static void put_needs(Page *page, const cJSON *result) {
    double presses = figure_number(result, "presses"), delays = figure_number(result, "delays");
    Words buttons = say_many(presses, "change of the buttons", "changes of the buttons");
    Words late = say_many(delays, "delayed interrupt", "delayed interrupts");
    static const char STANDS_FOR[] = "A delay stands for a small change in the code.";
    if (presses > 0 && delays > 0)
        page_note(page, TONE_STRONG, "Needs", "%s and %s. %s", buttons.text, late.text, STANDS_FOR);
    else if (delays > 0)
        page_note(page, TONE_STRONG, "Needs", "%s, and no buttons. %s", late.text, STANDS_FOR);
    else if (presses > 0)
        page_note(page, TONE_STRONG, "Needs", "%s, and no delay, so a player can meet it",
                  buttons.text);
    else
        page_note(page, TONE_STRONG, "Needs", "neither buttons nor a delay: it happens by itself");
    page_command(page, figure_text(result, "command"));
}

static void put_worst(Page *page, const cJSON *result) {
    const char *metric = figure_text(result, "metric");
    Unit unit = metric_unit(metric);
    g_autofree char *when =
        figure(result, "frame") ? g_strconcat(" in ", say_when(result).text, NULL) : g_strdup("");
    page_note(page, TONE_WARNING, "Worst", "%s is %s%s; left alone, the program gives %s", metric,
              say_amount(figure_number(result, "value"), unit).text, when,
              figure(result, "plain_value")
                  ? say_amount(figure_number(result, "plain_value"), unit).text
                  : "none");
}

static void put_reach(Page *page, const cJSON *result) {
    if (!figure_first(result, "varied") && !figure(result, "finding"))
        page_note(page, TONE_WARNING, "Varied",
                  "nothing: the program read no buttons, and no "
                  "interrupt came that could be delayed to any purpose");
    FOR_EACH (lever, result, "varied") {
        if (g_str_equal(lever->valuestring, "buttons"))
            page_note(page, TONE_FAINT, "Varied", "the buttons");
        else
            page_note(
                page, TONE_FAINT, "Varied", "interrupts, which were aimed at %s of the %s seen",
                say_count(figure_number(result, "instructions_hit")).text,
                say_many(figure_number(result, "instructions_seen"), "instruction", "instructions")
                    .text);
    }
}

void findings_lay_out(Page *page, const cJSON *result) {
    page_title(page, "%s on %s: %s%s", figure_text(result, "program.file"),
               figure_text(result, "program.machine"),
               say_many(figure_number(result, "tries"), "try", "tries").text,
               figure_is_true(result, "interrupted") ? ", cut short" : "");
    if (figure(result, "finding"))
        page_note(page, TONE_BAD, "Found", "%s", figure_text(result, "message"));
    else if (figure(result, "value"))
        put_worst(page, result);
    else
        page_note(page, TONE_GOOD, "Found", "no failure, hazard or broken budget");
    if (figure(result, "command"))
        put_needs(page, result);
    put_reach(page, result);
    alerts_lay_out_notes(page, result);
}

void findings_annotate(FILE *out, const cJSON *result) {
    g_autofree char *text = g_strdup_printf("%s; repeat it with %s", figure_text(result, "message"),
                                            figure_text(result, "command"));
    if (figure(result, "finding"))
        github_annotate(out, "error", NULL, "Found by search", text);
    github_annotate_notes(out, result);
}
