#include "sim/image/words.h"

#include <glib.h>
#include <string.h>

LineWords words_split(char *line) {
    LineWords words = {0};
    char *rest = NULL;
    for (char *word = strtok_r(line, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        if (words.count++ < MOST_WORDS)
            words.at[words.count - 1] = word;
    return words;
}

bool word_to_hex(const char *word, uint64_t *value) {
    guint64 number = 0;
    bool parsed = g_ascii_string_to_unsigned(word, 16, 0, G_MAXUINT64, &number, NULL);
    *value = number;
    return parsed;
}
