/* Finds the known word that is nearest to a misspelt one. */
#include "sim/nearest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static bool alike(char a, char b) { return g_ascii_tolower(a) == g_ascii_tolower(b); }

/* Insertions, deletions, changes and swaps of neighbours. Letter case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][NEAREST_LENGTH + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            size_t change = above[j - 1] + !alike(a[i - 1], b[j - 1]);
            row[j] = MIN(change, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void nearest_consider(Nearest *nearest, const char *candidate) {
    size_t typed = strnlen(nearest->word, NEAREST_LENGTH + 1);
    size_t right = strnlen(candidate, NEAREST_LENGTH + 1);
    if (MAX(typed, right) > NEAREST_LENGTH)
        return;
    size_t distance = edit_distance(nearest->word, typed, candidate, right);
    bool shortened = typed >= 3 && g_ascii_strncasecmp(nearest->word, candidate, typed) == 0;
    bool close = shortened || distance <= (MAX(typed, right) + 2) / 3;
    /* A word cut short ranks between one slip and two. */
    distance = shortened ? MIN(2 * distance, 3U) : 2 * distance;
    if (close && (!nearest->hint[0] || distance < nearest->distance)) {
        nearest->distance = distance;
        g_snprintf(nearest->hint, sizeof nearest->hint, "; did you mean '%s'?", candidate);
    }
}

const char *nearest_hint(const Nearest *nearest) { return nearest->hint; }
