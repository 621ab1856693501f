/* The registers and the state of a line counter. */
#ifndef QPROF_LINES_H
#define QPROF_LINES_H

#include <stdbool.h>
#include <stdint.h>

enum { LINES_HIGH, LINES_LOW, LINES_STATUS, LINES_ENABLE, LINES_REGISTERS };

enum { LINES_MOST = 512 };

typedef struct {
    uint8_t high, low; /* as written: bit 7 of `high` and all of `low` are the line to match */
    bool has_matched, is_enabled;
} Lines;

#endif
