/* What a board tells its CPU about time: how long cycles take, and when the bus is taken away. */
#ifndef QPROF_TIMING_H
#define QPROF_TIMING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where an opcode lies from the last cycle of the instruction before. */
typedef enum {
    STREAM_CLOSED,   /* that cycle was no read of code, or the flow has changed */
    STREAM_NEXT,     /* it read the byte before */
    STREAM_AGAIN,    /* it was a dummy read of the opcode itself */
    STREAM_ANY_NEXT, /* as STREAM_NEXT, where that cycle was not the second; not given to boards */
    STREAM_COUNT,
} Stream;

/* A cycle's length may depend on its address modulo this. */
enum { TIMING_ROW_BYTES = 16 };

typedef struct {
    unsigned cycle_ticks;

    /* Page mode: which of an instruction's first three cycles are a tick shorter, a bit for each,
     * if they read its own bytes. A cycle that follows a stall is never short. NULL for none. */
    unsigned (*short_cycles)(unsigned address, Stream stream, bool irq);

    /* The IRQ line is sampled as each opcode is fetched, and not in the last cycle but one. */
    bool samples_at_fetch;
} CpuTiming;

/* Something else asks for the bus, and has it from the next boundary between two cycles. */
typedef struct {
    uint32_t at; /* the request, in free ticks: those that the stalls before it have left */
    uint32_t length;
    uint32_t stolen; /* by this and all before it */
} Stall;

/* A stall lengthens a short cycle if it is requested during the cycle before. So it matters to an
 * instruction from STALL_LEAD - 1 ticks before its start, and for STALL_REACH ticks in all. Stalls
 * must be that far apart, or touch. */
enum { STALL_LEAD = 5, STALL_REACH = 15 };

/* Tables go by buckets of ticks, in each of which there are fewer than STALL_BUCKET_SLOTS stalls.
 */
enum { STALL_BUCKET_BITS = 7, STALL_BUCKET_SLOTS = 4, STALL_SLOT_SHIFT = 6, STALL_GAP_MASK = 0x3F };

/* The stalls of a stretch of time, such that the CPU need never stop for one. It counts free ticks,
 * in which the stalls lie at fixed places whatever the program does. */
typedef struct {
    /* By free tick. Below STALL_SLOT_SHIFT: STALL_LEAD more than the way to a request in reach, or
     * 0. From there up: the requests in its bucket, up to and at it. */
    uint8_t *gaps;
    uint16_t *totals; /* by bucket of free ticks and that count: all that has been stolen by then */
    Stall *stalls;    /* after a first that is empty, and before a last that never comes */
    size_t count;
    uint32_t crowded_until; /* the free tick after the last stall that another follows closely */
    uint16_t *buckets;      /* by real tick: the last stall requested before the bucket starts */
} StallTable;

/* With room for `ticks` real ticks. */
void stall_table_init(StallTable *table, uint32_t ticks);
void stall_table_deinit(StallTable *table);

/* A table is made by clearing it, adding requests in order by real tick, and filling it in. */
void stall_table_clear(StallTable *table);
void stall_table_add(StallTable *table, uint32_t tick, uint32_t length);
void stall_table_fill(StallTable *table, uint32_t ticks);

/* The length of the stalls requested up to and at a free tick. */
static inline uint64_t stall_total(const uint8_t *gaps, const uint16_t *totals, uint64_t at) {
    return totals[(at >> STALL_BUCKET_BITS) * STALL_BUCKET_SLOTS + (gaps[at] >> STALL_SLOT_SHIFT)];
}

static inline uint32_t stall_table_total(const StallTable *table, uint32_t at) {
    return (uint32_t)stall_total(table->gaps, table->totals, at);
}

static inline uint32_t stall_tick(const Stall *stall) {
    return stall->at + stall->stolen - stall->length;
}

/* The first free tick that is not before a real one. */
static inline uint32_t stall_table_find(const StallTable *table, uint32_t tick) {
    const Stall *stall = table->stalls + table->buckets[tick >> STALL_BUCKET_BITS];
    while (stall_tick(stall + 1) <= tick)
        stall++;
    return tick > stall->at + stall->stolen ? tick - stall->stolen : stall->at;
}

/* The handlers look ahead a tick early after a slowed cycle, which is right unless another stall is
 * near. This is the first free tick after `at` at which they must therefore stop, or UINT32_MAX. */
uint32_t stall_table_next_crowded(const StallTable *table, uint32_t at);

/* The first stall that is requested after a free tick. */
const Stall *stall_table_after(const StallTable *table, uint32_t at);

#endif
