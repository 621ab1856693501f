/* Finds the picture at which two runs stopped showing the same game. */
#include "cmd/compare/comparison.h"

#include <string.h>

/* Two runs that share this many different pictures are playing one game. */
enum { TELLING_PICTURES = 8 };

enum { MARK_DIGITS = 3, MARK_MASK = 0xFFF };

typedef struct {
    const char *text;
    size_t count;  /* of its marks, at the stride that both runs share */
    size_t joined; /* how many of its own make one of those */
} PathMarks;

static PathMarks marks_of(const cJSON *figures, double stride) {
    const char *text = figure_text(figures, "run.trail.marks");
    double joined = stride / figure_number(figures, "run.trail.stride");
    size_t own = strlen(text) / MARK_DIGITS;
    if (!(joined >= 1 && joined <= (double)own))
        return (PathMarks){0};
    return (PathMarks){text, own / (size_t)joined, (size_t)joined};
}

static unsigned mark_at(PathMarks marks, size_t index) {
    unsigned sum = 0;
    for (size_t own = index * marks.joined; own < (index + 1) * marks.joined; own++)
        for (size_t digit = 0; digit < MARK_DIGITS; digit++)
            sum += (unsigned)g_ascii_xdigit_value(marks.text[own * MARK_DIGITS + digit])
                   << 4 * (MARK_DIGITS - 1 - digit);
    return sum & MARK_MASK;
}

/* All that a report of 0.1.0 has. */
static bool checksums_differ(const cJSON *before, const cJSON *after) {
    const cJSON *old_play = figure(before, "run.play"), *new_play = figure(after, "run.play");
    return old_play && new_play && !cJSON_Compare(old_play, new_play, true);
}

/* The marks that both runs have, and the first that either measured. */
typedef struct {
    PathMarks before, after;
    size_t first, count;
    double stride;
} Overlap;

static Overlap overlap_of(const cJSON *before, const cJSON *after) {
    double stride =
        fmax(figure_number(before, "run.trail.stride"), figure_number(after, "run.trail.stride"));
    Overlap overlap = {marks_of(before, stride), marks_of(after, stride), .stride = stride};
    overlap.count = MIN(overlap.before.count, overlap.after.count);
    double start = fmin(figure_or_zero(before, "run.start_picture"),
                        figure_or_zero(after, "run.start_picture"));
    if (overlap.count)
        overlap.first = (size_t)CLAMP(start / stride, 0, (double)overlap.count - 1);
    return overlap;
}

static bool agrees_at(const Overlap *overlap, size_t index) {
    return mark_at(overlap->before, index) == mark_at(overlap->after, index);
}

/* Sparks that a busy frame leaves out make pictures differ for a while, and then agree again. Two
 * different games do not come back together, except on a screen that stands still or blinks. */
bool parting_is_same_game(const cJSON *before, const cJSON *after) {
    Overlap overlap = overlap_of(before, after);
    size_t last_third = overlap.count - (overlap.count - overlap.first) / 3;
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    bool all_agree = overlap.count;
    for (size_t at = overlap.first; at < overlap.count; at++) {
        if (!agrees_at(&overlap, at))
            all_agree = false;
        else if (at >= last_third)
            g_hash_table_add(shared, GUINT_TO_POINTER(mark_at(overlap.before, at)));
    }
    return all_agree || g_hash_table_size(shared) >= TELLING_PICTURES;
}

/* Where the runs part for good; or `count`. A picture or two that were caught half drawn are no
 * parting, nor is a difference after which the same game goes on. */
static size_t find_parting(const Overlap *overlap) {
    enum { FLICKER_PICTURES = 2 };
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    size_t parting = overlap->count;
    for (size_t at = overlap->first; at < overlap->count; at++) {
        if (!agrees_at(overlap, at)) {
            parting = MIN(parting, at);
            g_hash_table_remove_all(shared);
        } else if (parting < at) {
            g_hash_table_add(shared, GUINT_TO_POINTER(mark_at(overlap->before, at)));
            if (at - parting <= FLICKER_PICTURES || g_hash_table_size(shared) >= TELLING_PICTURES)
                parting = overlap->count;
        }
    }
    return parting;
}

/* A difference that was over before the measured pictures began is no parting either. */
void parting_add(cJSON *result, const cJSON *before, const cJSON *after) {
    Overlap overlap = overlap_of(before, after);
    size_t at = find_parting(&overlap);
    bool parted = at < overlap.count;
    while (parted && at && !agrees_at(&overlap, at - 1))
        at--;
    cJSON_AddBoolToObject(result, "diverged",
                          overlap.count ? parted : checksums_differ(before, after));
    figure_add(result, "diverged_picture", parted ? (double)at * overlap.stride + 1 : NAN);
}
