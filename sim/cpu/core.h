/* The CPU's own state, which its files and those of sim/waits share, and the few things that they
 * all do with it.
 *
 * From the bottom up: costs.c keeps the books of each address, core.c the traps, the clock and the
 * log, finish.c runs whatever is trapped or rare, handlers.h all the rest, driven by interpreter.c,
 * sim/waits finds and skips waits, and cpu.c runs slices. */
#ifndef QPROF_CORE_H
#define QPROF_CORE_H

#include "sim/cpu/operations.h"

enum {
    ADDRESS_COUNT = MEMORY_SIZE + 3, /* pc may run this far before it is wrapped */
    SAVED_TAGS_BITS = 10,
    DISCARDED_RECORDS = 256,
};

/* What the interpreter tests for. The first four sum up the Trap bits that were asked for. */
enum {
    TRAP_READS = WATCH_READ,   /* or WATCH_LOAD */
    TRAP_WRITES = WATCH_WRITE, /* or WATCH_TAP or WATCH_STORE */
    TRAP_STOP = WATCH_EXECUTE, /* or TRAP_ENTER */
    TRAP_TAG = 0x10,           /* the byte has a tag, or is in page 1 */
    TRAP_CODE = 0x20,          /* an opcode that has run */
    TRAP_POINTER = 0x40, /* in zero page: this byte or the next has TRAP_READS, or it is last */
    TRAP_ROM = 0x80,

    READ_TRAPS = TRAP_DEVICE | TRAP_READS | TRAP_TAG,
    WRITE_TRAPS = TRAP_DEVICE | TRAP_WRITES | TRAP_TAG | TRAP_CODE | TRAP_ROM,
    CODE_TRAPS = TRAP_CODE | TRAP_STOP,
};

enum {
    MARK_FREE = 0x01, /* the interpreter runs this address without asking; see costs.c */
    MARK_SEEN = 0x02, /* it has run, even if it was overwritten since */
    MARK_LOOP = 0x04, /* the head of a known wait loop */
};

/* Why an instruction may be followed by an interrupt. */
enum { ALERT_IRQ = 0x01, ALERT_NMI = 0x02, ALERT_DUE = 0x04 /* the entry comes next */ };

/* What instructions cost after one kind of Stream, by their price_row() and their address. */
enum { PRICE_ROWS = 18 };

typedef struct {
    Tally costs[PRICE_ROWS][TIMING_ROW_BYTES];
    /* Shifted down by an entry of StallTable.gaps, has one tick set if that stall slows a cycle. */
    uint64_t slowed[PRICE_ROWS][TIMING_ROW_BYTES];
    Stream stream;
} Prices;

typedef struct {
    Tag a, x, y;
} HeldTags;

typedef struct {
    Tag frame;
    HeldTags held;
} SavedTags;

/* The part of a wait that has not been logged. */
typedef struct {
    enum { SPAN_NONE, SPAN_POSSIBLE, SPAN_SURE } state;
    bool logged; /* an earlier part has been */
    bool cut;    /* a frame has ended, and the waits have yet to hear of it */
    uint16_t head;
    Tally start;
    size_t records; /* a bound on those since `start` */
} WaitSpan;

/* Runs the instruction at `pc` and those after it. `clock` is its start, and `gap` that
 * tick's entry in StallTable.gaps. */
#define HANDLER_PARAMETERS                                                                         \
    Cpu *cpu, CpuCore *core, size_t pc, size_t gap, Tally clock, const Prices *prices
typedef void Handler(HANDLER_PARAMETERS);

typedef struct {
    Handler *usual, *tagging;
} HandlerPair;

typedef void Finisher(Cpu *cpu); /* see finish.h */

typedef struct Waits Waits;

struct CpuCore {
    Tally counters[ADDRESS_COUNT]; /* see costs.c; first, which makes the shortest code */

    /* What a snapshot keeps. The present is `elapsed` later, with the stalls up to it. */
    Time base;
    Tally origin;                           /* the same, as the log has it */
    uint64_t base_ticks, base_instructions; /* the CPU's own */
    uint64_t told_ticks;                    /* when LOG_TIME was last written */
    uint64_t irq_tick, nmi_tick;            /* the first in which each was active */
    Tally mask_changed, branched, unpolled; /* when the last of each kind ended; see below */
    Stream stream;
    uint8_t alerts;
    bool nmi_level, page_mode;

    /* The slice. Ticks are free ones, and count from the start of its table of stalls. */
    Tally elapsed;   /* 0 between slices */
    Tally limit;     /* the interpreter returns here */
    Tally stint_end; /* the handlers return here */
    Tally deadline;  /* the same, or 0 while a tag or an interrupt line needs a look */
    Tally admitted;  /* the instruction that starts here runs even if it is not free */
    const StallTable *stalls;
    const uint8_t *gaps;    /* its own, or zeros */
    const uint16_t *stolen; /* its totals, or zeros */
    bool in_slice, ending;
    bool announced; /* the taps before the instruction at pc have been called */
    bool tracing;
    HeldTags held;

    /* What the interpreter leaves for finish.c, and that for the waits. */
    Finisher *finisher; /* NULL if there is nothing to do */
    Tally cost;         /* of the instruction so far */
    size_t address;
    uint8_t value;  /* to be stored, or what the last trapped read gave */
    uint8_t wait;   /* of the last read of the bus */
    bool impatient; /* the jump at `address` has just run out of patience */
    bool resumed;   /* an RTI has just come back to a bookmarked S */

    /* What the waits ask of the interpreter. */
    Waits *waits;
    WaitSpan span;
    const int32_t *track; /* NULL, or the addresses that it must keep to; they end with -1 */
    size_t tracked;       /* how many it has come to */
    Tally *track_times;   /* and when */
    bool careful;         /* it must return before an interrupt */
    bool peeking;         /* a device is being read for its value alone */
    bool bookmarked[STACK_PAGE];

    /* What the model and the timing fix, which a new core after a snapshot takes over. */
    CpuModel model;
    const CpuTiming *timing;
    Tally tick;        /* ONE_TICK, which the host reads from here in one instruction less */
    Tally cycle;       /* one that is not short */
    const Prices *now; /* by Stream: those in force */
    const Prices *after[STREAM_COUNT]; /* the next instruction's, by what this one would leave */
    Prices prices[2][2][STREAM_COUNT]; /* by page mode and the IRQ line */
    Opcode opcodes[OPCODE_COUNT];
    Handler *handlers[OPCODE_COUNT], *taggers[OPCODE_COUNT];

    /* By address. Pages that a program does not use are never touched. */
    uint8_t traps[ADDRESS_COUNT];
    uint8_t asked[MEMORY_SIZE]; /* Trap bits */
    uint8_t marks[ADDRESS_COUNT];
    int32_t patience[ADDRESS_COUNT]; /* how often a jump may be taken before it is `impatient` */
    Tag tags[ADDRESS_COUNT];
    AddressCost totals[MEMORY_SIZE];

    SavedTags saved_tags[1 << SAVED_TAGS_BITS]; /* by a hash of the frame */
    Record discarded[DISCARDED_RECORDS + LOG_SLACK];
    uint16_t no_stalls[CPU_TABLE_TICKS / 2]; /* zeros */
};

/* Time */

#define ONE_TICK tally_make(0, 0, 1)

INLINE Time core_time(const CpuCore *core, Tally tally) {
    uint64_t ticks = tally_ticks(tally);
    return (Time){core->base.cycles + tally_cycles(tally),
                  core->base.ticks + ticks + stall_total(core->gaps, core->stolen, ticks)};
}

/* The same, as the log has it. */
INLINE Tally core_moment(const CpuCore *core, Tally tally) {
    return core->origin + tally +
           tally_make(0, 0, stall_total(core->gaps, core->stolen, tally_ticks(tally)));
}

/* The tick that a stall adds to an instruction at `pc`, or 0. `gap` is from StallTable.gaps. */
INLINE Tally core_slowing(const CpuCore *core, const Prices *prices, unsigned row, size_t pc,
                          size_t gap) {
    return prices->slowed[row][pc % TIMING_ROW_BYTES] >> (gap & STALL_GAP_MASK) & core->tick;
}

/* All that it costs, if it starts at `start`. */
INLINE Tally core_price(const CpuCore *core, const Prices *prices, unsigned row, size_t pc,
                        Tally start) {
    return prices->costs[row][pc % TIMING_ROW_BYTES] +
           core_slowing(core, prices, row, pc, core->gaps[tally_ticks(start)]);
}

/* Adds to the cost of the instruction at pc. */
INLINE void core_charge(Cpu *cpu, Tally extra) {
    cpu->core->counters[cpu->pc] += extra;
    cpu->core->elapsed += extra;
    cpu->core->cost += extra;
}

/* Makes the interpreter return after the present instruction. */
INLINE void core_stop(CpuCore *core) { core->limit = core->stint_end = core->deadline = 0; }

/* Uses a table of stalls, or none, from the present on, which is its free tick `at`. */
void core_set_stalls(CpuCore *core, const StallTable *stalls, uint32_t at);

/* Interrupts */

INLINE bool core_is_interruptible(const CpuCore *core, unsigned p) {
    return core->alerts & ALERT_NMI || (core->alerts & ALERT_IRQ && !(p & FLAG_I));
}

/* Between instructions. A line that is active as one starts is always in time to be taken after it.
 *
 * A standard 6502 also takes one that became active during the last. It polls the lines and the I
 * flag in the last cycle but one, so before SEI, CLI and PLP take effect. An NMOS 6502 does not
 * poll again for a taken branch's third cycle. A NOP of one cycle and an entry do not poll at all.
 */
INLINE bool core_interrupt_is_due(Cpu *cpu, Tally elapsed) {
    CpuCore *core = cpu->core;
    if (!core->alerts || core->alerts & ALERT_DUE || core->timing->samples_at_fetch)
        return core->alerts & ALERT_DUE;
    Tally moment = core_moment(core, elapsed);
    uint64_t now = core_time(core, elapsed).ticks;
    uint64_t lead = (uint64_t)core->timing->cycle_ticks * (core->branched == moment ? 3 : 2);
    bool masked = !(cpu->p & FLAG_I) == (core->mask_changed == moment);
    if (core->unpolled != moment &&
        ((core->alerts & ALERT_NMI && core->nmi_tick + lead <= now) ||
         (core->alerts & ALERT_IRQ && core->irq_tick + lead <= now && !masked)))
        core->alerts |= ALERT_DUE;
    return core->alerts & ALERT_DUE;
}

/* The log */

INLINE bool core_log_is_full(const Cpu *cpu) { return cpu->log.next >= cpu->log.limit; }

INLINE void core_make_room(Cpu *cpu) {
    if (G_UNLIKELY(core_log_is_full(cpu)))
        cpu->log.drain(cpu->log.context);
}

INLINE void core_tap(Cpu *cpu, TapReason reason, uint16_t address) {
    if (cpu->log.tap)
        cpu->log.tap(cpu->log.context, reason, address);
}

/* Logs the wait so far, if it is sure to be one. */
void core_log_wait(Cpu *cpu);

/* Memory */

/* Writes RAM, and leaves its tag alone. */
void core_store(Cpu *cpu, uint16_t address, uint8_t value);

INLINE uint16_t stack_address(const Cpu *cpu, int offset) {
    return (uint16_t)(STACK_PAGE + (uint8_t)(cpu->s + offset));
}

/* Where JMP (abs) finds the high byte. An NMOS 6502 does not carry into the next page. */
INLINE uint16_t pointer_high(const CpuCore *core, uint16_t low) {
    return (uint16_t)(core->model == CPU_6502 && (uint8_t)low == 0xFF ? low - 0xFF : low + 1);
}

#endif
