/* Says how fast the pictures came, and why the worst were slow. */
#include "cmd/report/summary.h"

enum { CAUSES_SHOWN = 3, OTHERS_SHOWN = 2 };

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
              "that rate is steady; if it is meant, give --frame-rate %.2g",
              second / period / frames);
}

static double allowed_ticks(const Summary *summary) {
    return figure_number(summary->figures, "frames.period_ticks") *
           figure_number(summary->figures, "frames.picture_interval");
}

/* When most pictures are late, the answer lies in those and not in the worst. */
static bool shows_usual(const Summary *summary) {
    return figure(summary->figures, "pictures.usual") &&
           2 * figure_number(summary->figures, "pictures.late") >
               figure_number(summary->figures, "pictures.count");
}

static void put_rate(const Summary *summary) {
    const cJSON *pictures = figure(summary->figures, "pictures");
    double late = figure_or_zero(pictures, "late");
    if (!figure(pictures, "open_ticks")) {
        page_note(summary->page, TONE_FAINT, "Pictures",
                  "no buffer swaps: name the end of a picture with --frame-end");
        return;
    }
    g_autoptr(GString) work = g_string_new(NULL);
    if (figure(pictures, "work_ticks") && !shows_usual(summary))
        g_string_printf(work, "; median work %s of %s",
                        summary_time(summary, pictures, "work_ticks.p50").text,
                        say_time(summary->figures, allowed_ticks(summary)).text);
    page_note(summary->page, late > 0 ? TONE_WARNING : TONE_STRONG, "Pictures",
              "%.1f a second; %s of %s late%s", figure_or_zero(pictures, "rate"),
              say_count(late).text, say_count(fmax(late, figure_number(pictures, "count"))).text,
              work->str);
    suggest_frame_rate(summary);
}

/* " (spike+2, game.s:40)": the place within the routine is given only if it has a label. */
static void append_place(GString *text, const cJSON *cause) {
    const char *name = figure_text(cause, "name"), *place = figure_text(cause, "place");
    Words source = say_source(cause);
    bool has_label = !g_str_has_prefix(place, name) || (!*source.text && !g_str_equal(place, name));
    if (has_label || *source.text)
        g_string_append_printf(text, " (%s%s%s)", has_label ? place : "",
                               has_label && *source.text ? ", " : "", source.text);
}

static void append_causes(const Summary *summary, GString *text, const cJSON *picture) {
    bool is_unusual = figure_is_true(picture, "unusual");
    double usual = is_unusual ? figure_number(summary->figures, "pictures.usual.work_ticks") : 0;
    double whole = figure_number(picture, "work_ticks") - usual;
    unsigned shown = 0;
    FOR_EACH (cause, picture, "causes") {
        double ticks =
            figure_number(cause, "ticks") - (is_unusual ? figure_number(cause, "usual_ticks") : 0);
        if (shown == CAUSES_SHOWN || (shown && ticks < 0.03 * whole))
            break;
        g_string_append(text, shown++ ? ", " : is_unusual ? ". More than usual: " : ". Its work: ");
        g_string_append_printf(text, "%s %s%s", figure_text(cause, "name"), is_unusual ? "+" : "",
                               say_time(summary->figures, ticks).text);
        append_place(text, cause);
    }
}

/* A picture that came late with time to spare was held up by its waits. */
static void put_picture(const Summary *summary, const char *label, const cJSON *picture) {
    double work = figure_number(picture, "work_ticks"), allowed = allowed_ticks(summary);
    bool is_late = figure_is_true(picture, "late");
    g_autoptr(GString) text = g_string_new(NULL);
    if (figure(picture, "picture"))
        g_string_append_printf(text, "picture %.0f (%s)", figure_number(picture, "picture"),
                               say_when(picture).text);
    else
        g_string_append_printf(text, "the work from %s", say_when(picture).text);
    g_string_append_printf(text, " took %s", say_time(summary->figures, work).text);
    if (work > allowed && is_late)
        g_string_append_printf(text, ", %s over", say_time(summary->figures, work - allowed).text);
    else if (is_late && figure(picture, "picture"))
        g_string_append_printf(text, ", and was late only with its waits (%s in all)",
                               summary_time(summary, picture, "interval_ticks").text);
    if (figure_is_true(picture, "unusual") || !shows_usual(summary))
        append_causes(summary, text, picture);
    else
        g_string_append(text, ", much like the others");
    page_note(summary->page, TONE_STRONG, label, "%s", text->str);
    if (figure_named(picture, "tasks", "boot"))
        page_note(summary->page, TONE_FAINT, "",
                  "that is the boot: start later with --from-frame N");
}

static void put_usual(const Summary *summary) {
    const cJSON *usual = figure(summary->figures, "pictures.usual");
    g_autoptr(GString) text = g_string_new(NULL);
    append_causes(summary, text, usual);
    page_note(summary->page, TONE_STRONG, "Usual", "a picture takes %s of the %s allowed%s",
              summary_time(summary, usual, "work_ticks").text,
              say_time(summary->figures, allowed_ticks(summary)).text, text->str);
}

/* The picture that holds the setting up is explained only if there is no other. */
static bool is_setting_up(const Summary *summary, const cJSON *picture) {
    return figure_is_true(picture, "setting_up") && figure(summary->figures, "pictures.usual") &&
           figure_length(summary->figures, "pictures.worst") > 1;
}

/* After the worst come those that were late for another reason. */
static void put_worst_pictures(const Summary *summary) {
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    unsigned shown = 0, others = 0;
    FOR_EACH (picture, summary->figures, "pictures.worst") {
        if (is_setting_up(summary, picture))
            continue;
        bool is_new =
            g_hash_table_add(told, (void *)figure_text(figure_first(picture, "causes"), "name"));
        bool matters = figure_is_true(picture, "late") && figure_is_true(picture, "unusual");
        if (!shown++)
            put_picture(summary, "Worst", picture);
        else if (is_new && matters && others++ < OTHERS_SHOWN)
            put_picture(summary, "Also", picture);
    }
    const cJSON *worst = figure_first(summary->figures, "pictures.worst");
    if (is_setting_up(summary, worst))
        page_note(summary->page, TONE_FAINT, "",
                  "that leaves out picture 1, which took %s with the setting up",
                  summary_time(summary, worst, "work_ticks").text);
}

void summary_pictures(const Summary *summary) {
    const cJSON *frames = figure(summary->figures, "frames");
    if (!figure(frames, "busy_ticks"))
        return;
    double missed = figure_or_zero(frames, "missed");
    put_rate(summary);
    if (shows_usual(summary))
        put_usual(summary);
    put_worst_pictures(summary);
    page_note(summary->page, missed > 0 ? TONE_WARNING : TONE_STRONG, "Frames",
              "%s busy on average; %s of %s missed",
              say_share(figure_number(frames, "busy_share")).text, say_count(missed).text,
              say_count(figure_number(frames, "count")).text);
}
