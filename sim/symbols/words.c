/* Splits a line of a symbol list into words. */
#include "sim/symbols/words.h"

#include "sim/image/text.h"

#include <string.h>

LineWords words_split(char *line) {
    LineWords words = {0};
    char *rest = NULL;
    for (char *word = strtok_r(line, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        if (words.count++ < MOST_WORDS)
            words.at[words.count - 1] = word;
    return words;
}

bool word_to_hex(const char *word, uint64_t *value) { return text_to_digits(word, 16, value); }
