/* Changes for the worse that do not mean that a program got slower. */
#include "cmd/compare/comparison.h"

#include <string.h>

/* A program with fewer swaps than this only set up its display. */
enum { STEADY_PICTURES = 8 };

static double pictures_since_power_on(const cJSON *figures) {
    return figure_or_zero(figures, "run.start_picture") + figure_number(figures, "pictures.count");
}

static bool ends_in_longest_gap(const cJSON *figures) {
    return figure_number(figures, "pictures.open_ticks") ==
           figure_number(figures, "pictures.interval_ticks.max");
}

/* Both came to rest on a last picture, as at a menu, and NEW has not stopped short of it. The
 * sooner a game gets there, the longer it rests. */
static bool both_came_to_rest(const cJSON *before, const cJSON *after) {
    return ends_in_longest_gap(after) &&
           figure_number(before, "pictures.open_ticks") >
               (figure_number(before, "pictures.count") > 1
                    ? 2 * figure_number(before, "pictures.interval_ticks.p50")
                    : 0) &&
           pictures_since_power_on(after) == pictures_since_power_on(before);
}

/* A game that does not wait as it rests has a last picture whose work grows with the rest. */
static bool rests_busily(const cJSON *figures) {
    return figure_number(figures, "pictures.work_ticks.max") >
           figure_number(figures, "pictures.open_ticks") / 2;
}

/* Whether the last picture falls inside the run is a matter of chance. */
static bool lost_one_picture(const cJSON *before, const cJSON *after) {
    double seconds = fmin(figure_number(before, "run.ticks"), figure_number(after, "run.ticks")) /
                     figure_number(after, "run.ticks_per_second");
    return (figure_number(before, "pictures.rate") - figure_number(after, "pictures.rate")) *
               seconds <
           1.5;
}

/* A game that swaps as soon as it has drawn makes a gap longer by drawing the picture before it
 * sooner. The player sees a longer gap only if it takes another frame. */
static bool gap_is_not_seen(const cJSON *before, const cJSON *after) {
    return figure_number(after, "pictures.longest_frames") <=
           figure_number(before, "pictures.longest_frames");
}

/* In a game that does not wait for the display, how many frames a long picture spans depends on
 * where it begins. A frame that is really lost delays the pictures by its length. And a game
 * that already misses many has others on the edge, which a few page crossings can push over. */
static bool pictures_kept_pace(const cJSON *before, const cJSON *after) {
    double count =
        fmin(figure_number(before, "pictures.count"), figure_number(after, "pictures.count"));
    double delay = count * (figure_number(after, "pictures.interval_ticks.mean") -
                            figure_number(before, "pictures.interval_ticks.mean"));
    double allowed_frames = 0.5 + floor(figure_or_zero(before, "frames.missed") / 10);
    return count >= STEADY_PICTURES &&
           delay < allowed_frames * figure_number(before, "frames.period_ticks");
}

/* Whether each block that is usual in the switches of one run was entered in the other. */
static bool has_usual_blocks_of(const cJSON *figures, const cJSON *other) {
    g_auto(GStrv) blocks = g_strsplit(figure_text(other, "switches.code.usual_blocks"), " ", 0);
    for (char **block = blocks; *block; block++)
        if (!strstr(figure_text(figures, "switches.code.usual_blocks"), *block) &&
            !strstr(figure_text(figures, "switches.code.other_blocks"), *block))
            return false;
    return *blocks;
}

static bool is_same_switcher(const cJSON *before, const cJSON *after) {
    return figure_number(before, "switches.code.checksum") ==
               figure_number(after, "switches.code.checksum") ||
           (has_usual_blocks_of(before, after) && has_usual_blocks_of(after, before));
}

/* The same instructions at another address may cross a page, at a cycle each time. A dear switch
 * has loops, in which one of them can do so several times. */
static bool switch_only_moved(const cJSON *before, const cJSON *after, const char *path,
                              double rise) {
    double crossings = figure_number(after, "switches.code.crossings");
    return is_same_switcher(before, after) &&
           figure_number(before, "switches.code.placement") !=
               figure_number(after, "switches.code.placement") &&
           crossings > 0 && rise <= crossings + 0.01 * metric_highest(before, path, NULL);
}

/* A switch that has gained a cycle may have lost a page crossing, and cost the same for now. Only
 * then is its mean without crossings judged, since that moves with the mix of switches too. */
static bool place_hides_dearer_switch(const cJSON *before, const cJSON *after, double rise) {
    static const double LEAST_CYCLES = 0.25;
    double saved = figure_number(before, "switches.code.crossing_cycles") -
                   figure_number(after, "switches.code.crossing_cycles");
    return rise > LEAST_CYCLES && saved > LEAST_CYCLES && !is_same_switcher(before, after);
}

/* How a field of a task's `code` has changed; NAN if either lacks it. */
static double code_change(MetricIndex *before, MetricIndex *after, const char *task,
                          const char *field) {
    g_autofree char *path = g_strconcat(task, ".code.", field, NULL);
    return metric_index_highest(after, path) - metric_index_highest(before, path);
}

/* The path of the task whose cycles in a run these are, or NULL. A handler is a task too. */
static char *task_of(const char *path) {
    bool is_handler = g_str_has_prefix(path, "interrupts.");
    const char *name = strchr(path, '.');
    const char *field = g_strrstr(path, is_handler ? ".cost_cycles." : ".run_cycles.");
    if (!field || !(is_handler || g_str_has_prefix(path, "tasks.")) ||
        g_str_has_suffix(path, ".count"))
        return NULL;
    return g_strdup_printf("tasks%.*s", (int)(field - name), name);
}

/* A handler may do something for each picture, such as to show it. A faster game then raises its
 * mean, at most in proportion, and never past the dearest run. */
static double share_of_more_pictures(MetricIndex *before, MetricIndex *after, const char *path) {
    if (!g_str_has_prefix(path, "interrupts.") || !g_str_has_suffix(path, ".mean"))
        return 0;
    g_autofree char *most = g_strdup_printf("%.*smax", (int)(strlen(path) - strlen("mean")), path);
    double gain = metric_index_highest(after, "pictures.rate") /
                  metric_index_highest(before, "pictures.rate");
    double mean = metric_index_highest(before, path);
    return gain > 1 ? fmin(mean * gain, metric_index_highest(before, most)) - mean : 0;
}

/* The longest run may have many more crossings than the usual one, so they count double for it, and
 * never against it. And a comparison of two pointers ends early if their high bytes differ. */
static double share_of_layout(MetricIndex *before, MetricIndex *after, const char *task,
                              const char *path, double value) {
    enum { POINTER_CYCLES = 8 };
    double crossings = value * code_change(before, after, task, "crossing_share");
    bool only_moved = code_change(before, after, task, "checksum") == 0 &&
                      code_change(before, after, task, "placement") != 0;
    return (g_str_has_suffix(path, ".mean") && !isnan(crossings) ? crossings
                                                                 : fmax(2 * crossings, 0)) +
           (only_moved ? POINTER_CYCLES : 0);
}

double excuses_share(MetricIndex *before, MetricIndex *after, const char *path, double value) {
    g_autofree char *task = task_of(path);
    if (!task || !(value > metric_index_highest(before, path)))
        return 0;
    return share_of_layout(before, after, task, path, value) +
           share_of_more_pictures(before, after, path);
}

bool excuses_cover(const cJSON *before, const cJSON *after, const char *path, double worsening) {
    if (g_str_equal(path, "switches.code.cost_cycles"))
        return !place_hides_dearer_switch(before, after, worsening);
    if (g_str_has_prefix(path, "switches.") && metric_unit(path) == UNIT_CYCLES)
        return switch_only_moved(before, after, path, worsening);
    if (g_str_equal(path, "pictures.rate"))
        return lost_one_picture(before, after) || both_came_to_rest(before, after);
    if (g_str_equal(path, "pictures.interval_ticks.max"))
        return gap_is_not_seen(before, after) || both_came_to_rest(before, after);
    if (g_str_has_prefix(path, "pictures.work_ticks."))
        return both_came_to_rest(before, after) && rests_busily(before);
    return g_str_equal(path, "frames.missed") && pictures_kept_pace(before, after);
}
