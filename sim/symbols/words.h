/* Lines of blank-separated words, as symbol lists have them. */
#ifndef QPROF_WORDS_H
#define QPROF_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_WORDS = 8 };

typedef struct {
    char *at[MOST_WORDS];
    size_t count; /* may exceed MOST_WORDS */
} LineWords;

/* Cuts the line up in place. */
LineWords words_split(char *line);

/* Hexadecimal digits with no prefix. */
bool word_to_hex(const char *word, uint64_t *value);

#endif
