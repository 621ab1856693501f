/* The registers and the state of a periodic source of interrupts. */
#ifndef QPROF_TICKER_H
#define QPROF_TICKER_H

#include <stdbool.h>
#include <stdint.h>

enum { TICKER_STATUS, TICKER_CONTROL, TICKER_REGISTERS };

typedef struct {
    uint64_t next; /* the cycle of the next tick */
    bool has_ticked, is_enabled;
} Ticker;

#endif
