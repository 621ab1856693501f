/* What a machine tells its observer.
 *
 * Calls and returns are frequent, so they are logged and handed over in batches. Everything else
 * is an Event, delivered at once and after the log, so the observer sees one stream in time order.
 * During an Event, memory and S are current. So are the other registers in Cpu, unless the event
 * is a wait, or comes from within a read or a store. */
#ifndef QPROF_EVENT_H
#define QPROF_EVENT_H

#include <stddef.h>
#include <stdint.h>

/* On a function that every interrupt or device access goes through: all that it calls within its
 * unit is inlined, except what is marked G_GNUC_NO_INLINE. */
#define FLAT __attribute__((flatten))

/* A moment, counted from power-on, or a length of time. Ticks are real: stalls included. */
typedef struct {
    uint64_t cycles;
    uint64_t ticks;
} Time;

static inline Time time_add(Time a, Time b) {
    return (Time){a.cycles + b.cycles, a.ticks + b.ticks};
}

static inline Time time_sub(Time a, Time b) {
    return (Time){a.cycles - b.cycles, a.ticks - b.ticks};
}

/* Instructions, cycles and CPU ticks in one word, so that one add charges all three. */
typedef uint64_t Tally;

enum { TALLY_BITS = 21, TALLY_MASK = (1 << TALLY_BITS) - 1 };

static inline Tally tally_make(uint64_t instructions, uint64_t cycles, uint64_t ticks) {
    return instructions | cycles << TALLY_BITS | ticks << 2 * TALLY_BITS;
}

static inline uint64_t tally_instructions(Tally tally) { return tally & TALLY_MASK; }
static inline uint64_t tally_cycles(Tally tally) { return tally >> TALLY_BITS & TALLY_MASK; }
static inline uint64_t tally_ticks(Tally tally) { return tally >> 2 * TALLY_BITS; }

typedef enum {
    FLOW_CALL,     /* JSR */
    FLOW_RETURN,   /* RTS, or a firmware routine that acts as one */
    FLOW_JUMP,     /* JMP abs to a WATCH_JUMP address, or to anywhere while the CPU is eager */
    FLOW_INDIRECT, /* JMP (abs) and JMP (abs,X), always */
    FLOW_MASK,     /* SEI or PLP set the I flag, which was clear */
    FLOW_UNMASK,   /* CLI or PLP cleared it */
    FLOW_WAIT,     /* no instruction, but a whole short wait: it stands for an EVENT_WAIT */
} FlowKind;

typedef struct {
    Tally start, end; /* of the instruction, within the slice */
    uint16_t target;  /* the next instruction's address */
    uint8_t s;        /* the stack pointer afterwards */
    uint8_t kind;     /* FlowKind */
    uint16_t pc;      /* its own address */
} Flow;

/* The observer may change the flows, which are not used again. */
typedef struct {
    Flow *flows;
    size_t count;
    Time base;              /* the slice's start, less stolen[0] */
    const uint16_t *stolen; /* by CPU tick since then: a running total of video and refresh */

    /* For a skipped wait: the last `looped` flows happen `repeats` more times, `stride` apart. */
    uint32_t looped, repeats;
    Tally stride;
} FlowBatch;

static inline Flow *flows_looped(const FlowBatch *batch) {
    return batch->flows + batch->count - batch->looped;
}

/* Makes the looped flows those of the next repeat. */
static inline void flows_shift(const FlowBatch *batch) {
    for (Flow *flow = flows_looped(batch); flow < batch->flows + batch->count; flow++) {
        flow->start += batch->stride;
        flow->end += batch->stride;
    }
}

/* The real time at a tally of the slice. */
static inline Time flow_time(const FlowBatch *batch, Tally tally) {
    uint64_t ticks = tally_ticks(tally);
    return (Time){batch->base.cycles + tally_cycles(tally),
                  batch->base.ticks + ticks + batch->stolen[ticks]};
}

/* Interrupt sources. On a Lynx, bits 0 to 7 are those of INTSET. */
enum { SOURCE_UART = 4, SOURCE_IRQ = 8, SOURCE_BRK = 9, SOURCE_COUNT = 10 };

typedef enum {
    /* From the CPU. `start` and `end` enclose the instruction, and `s` is as it left it. */
    EVENT_INTERRUPT, /* the 7 entry cycles: pc = return address, target = handler, sources */
    EVENT_RTI,       /* target = where it went, value = the status register it restored */
    EVENT_TXS,       /* value = S before */
    EVENT_READ,      /* of a WATCH_READ address: target = address, value */
    EVENT_WRITE,     /* to a WATCH_WRITE address, after the store: target = address, value */

    /* When the instruction at pc is certain to run next; start = end. */
    EVENT_FIRST,   /* it has not run since power-on, or since its opcode was overwritten */
    EVENT_EXECUTE, /* pc is a WATCH_EXECUTE address; follows EVENT_FIRST */

    /* A store is about to change the opcode at `target`, which has run; start = end. The cost of
     * that address is then reset, so this is the moment to collect it with cpu_cost(). */
    EVENT_OVERWRITE,

    /* From `start` to `end` the CPU was in a wait loop at pc, or stopped by WAI. Sent after the
     * span's flows. A span contains no interrupt, RTI, TXS, frame's end, sleep or firmware. */
    EVENT_WAIT,

    /* From devices. `end` is the present; `start.ticks` is when it happened, which for a timer may
     * be inside the instruction just ended, or earlier while the source was masked. */
    EVENT_RAISE,  /* `sources` became pending, and fired `count` more times while pending */
    EVENT_REFIRE, /* `sources`, already pending, fired `count` times */
    EVENT_POLL,   /* the instruction at pc found `sources` pending, some since the last entry */
    EVENT_ACKNOWLEDGE, /* the instruction at pc cleared the pending `sources` */
    EVENT_FRAME,       /* the vertical timer ran out; target = the DISPADR register */

    /* From `start` to `end` the CPU ran no instruction. */
    EVENT_SLEEP,    /* Suzy had the bus: count = her ticks, stalls left out */
    EVENT_FIRMWARE, /* the stand-in for the boot ROM routine at pc was working */
    EVENT_KINDS,
} EventKind;

typedef struct {
    Time start, end;
    uint32_t count;
    uint16_t pc, target;
    uint16_t sources; /* a bit per source */
    uint8_t kind;     /* EventKind */
    uint8_t s;
    uint8_t value;
} Event;

typedef void FlowHandler(void *context, const FlowBatch *batch);

/* It may change the event, which is not used again. */
typedef void EventHandler(void *context, Event *event);

/* Any handler may be NULL. */
typedef struct {
    void *context;
    FlowHandler *flows;
    EventHandler *events[EVENT_KINDS];
} Observer;

#endif
