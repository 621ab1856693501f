/* What the CPU's own files share.
 *
 * interpreter.c runs instructions, and leaves to finish.c whatever involves the bus or the
 * observer. cpu.c drives both, and takes interrupts. */
#ifndef QPROF_CORE_H
#define QPROF_CORE_H

#include "sim/cpu/operations.h"

enum {
    ADDRESS_COUNT = MEMORY_SIZE + 3, /* pc may run this far before it is wrapped */
    PAGE_BYTES = 16,                 /* of page mode */
    SAVED_TAGS_BITS = 10,
    DISCARDED_RECORDS = 256,
    LOOP_STEPS = 4096, /* the longest pass of a wait */
    FASTEST_LYNX_CYCLE_TICKS = 4,
    IRQ_VECTOR = 0xFFFE,
};

/* Traps of the CPU's own. */
enum {
    TRAP_TAG = 0x10,     /* the byte has a tag, or is in page 1 */
    TRAP_STOP = 0x20,    /* the address has TRAP_ENTER or WATCH_EXECUTE */
    TRAP_CODE = 0x40,    /* an opcode that has run */
    TRAP_POINTER = 0x80, /* in zero page: this byte or the next is WATCH_READ, or it is the last */
};
enum {
    READ_TRAPS = TRAP_DEVICE | WATCH_READ | TRAP_TAG,
    WRITE_TRAPS = TRAP_DEVICE | WATCH_WRITE | WATCH_TAP | TRAP_CODE | TRAP_TAG,
};

enum {
    MARK_ENTER = TRAP_ENTER >> 8,
    MARK_EXECUTE = WATCH_EXECUTE >> 8,
    MARK_FREE = 0x04, /* the interpreter runs this address without asking; see costs.c */
    MARK_SEEN = 0x08, /* it has run, even if it was overwritten since */
    MARK_LOOP = 0x10, /* the head of a known wait loop */
};

typedef struct {
    Tag a, x, y;
} HeldTags;

typedef struct {
    Tag frame;
    HeldTags held;
} SavedTags;

/* Why the interpreter returned. */
typedef enum {
    EXIT_BOUNDARY, /* the deadline, a full log, a change of the I flag, or an address not free */
    EXIT_LOOP,     /* after the jump or branch at `address` ran out of patience */
    EXIT_OPERAND,  /* the rest leave the instruction at pc charged but not finished */
    EXIT_CONTROL,
} Exit;

/* What an instruction costs: by opcode and low address nibble. */
typedef Tally CostTable[OPCODE_COUNT][PAGE_BYTES];

typedef struct Waits Waits;
typedef struct Replay Replay;

struct CpuCore {
    Tally counters[ADDRESS_COUNT]; /* see costs.c; first, which makes the shortest code */

    /* The slice. Between slices `elapsed` is 0. */
    Tally elapsed;
    Tally deadline; /* the interpreter's, in whole ticks; set to 0 to stop it */
    Time base;      /* the slice's start, less stolen[0] */
    Tally origin;   /* the same, with the instructions */
    const uint16_t *stolen;
    uint64_t told_ticks; /* when LOG_TIME was last written */
    uint64_t base_ticks, base_instructions;
    bool in_slice, ending;

    CpuModel model;
    bool open;                 /* the instruction stream, for page mode */
    bool page_mode;            /* on a Lynx */
    bool irq;                  /* the line */
    bool irq_due;              /* a Lynx saw it at the last opcode fetch */
    bool announced;            /* the events before the instruction at pc have been sent */
    Tally cycle;               /* a cycle outside page mode */
    const CostTable *costs[2]; /* by whether the stream is open */

    /* What the interpreter leaves for finish.c. */
    Tally cost; /* of the instruction so far */
    size_t address;
    uint8_t value;  /* what the last trapped read gave */
    uint8_t wait;   /* of the last read of the bus */
    bool impatient; /* the jump at `address` has just run out of patience */
    unsigned parked_carry, parked_overflow;

    Waits *waits;
    bool careful;  /* waits_run() must see each instruction */
    bool on_track; /* the CPU is known to be repeating a recorded pass */
    bool peeking;  /* a device is being read for its value alone */
    Replay *owing; /* see replay_settle() */

    bool tracing;
    HeldTags held;
    Opcode opcodes[OPCODE_COUNT];
    const void *handlers[OPCODE_COUNT], *bodies[OPCODE_COUNT];
    CostTable cost_tables[2][2]; /* by page mode, and as `costs` */

    /* By address. Pages that a program does not use are never touched. */
    uint8_t traps[ADDRESS_COUNT];
    uint8_t asked[ADDRESS_COUNT]; /* the Trap bits that `traps` has merged */
    uint8_t marks[ADDRESS_COUNT];
    int32_t patience[ADDRESS_COUNT]; /* how often a jump may be taken before EXIT_LOOP */
    Tag tags[ADDRESS_COUNT];
    SavedTags saved_tags[1 << SAVED_TAGS_BITS]; /* by a hash of the frame */
    Record discarded[DISCARDED_RECORDS + LOG_SLACK];
    AddressCost totals[MEMORY_SIZE];
    uint16_t nothing_stolen[CPU_SLICE_TICKS + CPU_OVERRUN_TICKS];
};

INLINE bool core_is_lynx(const CpuCore *core) { return core->model >= CPU_LYNX1; }

INLINE bool core_irq_is_open(const Cpu *cpu) { return cpu->core->irq && !(cpu->p & FLAG_I); }

/* Before an instruction, while the IRQ is open. A Lynx samples the line and the I flag as it
 * fetches an opcode, and enters the handler after that instruction, unless it is a one-cycle NOP.
 * Only RTI changes the flag in time. */
INLINE void core_sample_irq(Cpu *cpu) {
    CpuCore *core = cpu->core;
    core->irq_due = core_is_lynx(core) && core->opcodes[cpu->memory[cpu->pc]].cycles > 1;
}

INLINE uint64_t core_least_ticks(const CpuCore *core, uint64_t cycles) {
    return cycles * (core_is_lynx(core) ? FASTEST_LYNX_CYCLE_TICKS : 1);
}

/* The real time at a tally of this slice. */
INLINE Time core_time(const CpuCore *core, Tally tally) {
    uint64_t ticks = tally_ticks(tally);
    return (Time){core->base.cycles + tally_cycles(tally),
                  core->base.ticks + ticks + core->stolen[ticks]};
}

/* The same, as the log has it. */
INLINE Tally core_moment(const CpuCore *core, Tally tally) {
    return core->origin + tally + tally_make(0, 0, core->stolen[tally_ticks(tally)]);
}

/* Adds to the cost of the instruction at pc. */
INLINE void core_charge(Cpu *cpu, Tally extra) {
    cpu->core->counters[cpu->pc] += extra;
    cpu->core->elapsed += extra;
    cpu->core->cost += extra;
}

/* How many CPU ticks after `from` surely end by both the deadline and a real tick. */
INLINE uint64_t core_ticks_until(const CpuCore *core, Tally from, Tally deadline,
                                 uint64_t real_tick) {
    uint64_t now = tally_ticks(from), room = tally_ticks(deadline) - now;
    uint64_t real_now = core_time(core, from).ticks;
    if (real_tick >= core_time(core, deadline).ticks)
        return room;
    if (real_tick <= real_now)
        return 0;
    uint64_t real_room = real_tick - real_now, most = MIN(real_room, room);
    uint64_t stolen = (uint64_t)(core->stolen[now + most] - core->stolen[now]);
    return stolen < real_room ? MIN(real_room - stolen, room) : 0;
}

/* Device accesses. `elapsed` becomes `at`, the start of the access cycle. */
INLINE BusRead core_read(Cpu *cpu, CpuCore *core, size_t address, Tally at) {
    core->elapsed = at;
    BusRead read = cpu->bus.read(cpu->bus.context, (uint16_t)address, core_time(core, at).ticks);
    core->wait = (uint8_t)read.wait;
    return read;
}

INLINE uint64_t core_write(Cpu *cpu, CpuCore *core, size_t address, uint8_t value, Tally at) {
    core->elapsed = at;
    return cpu->bus.write(cpu->bus.context, (uint16_t)address, value, core_time(core, at).ticks);
}

/* interpreter.c */

/* Runs one instruction, and then free ones until the deadline. */
Exit interpret(Cpu *cpu);

/* finish.c */

/* From the interpreter: an instruction whose operand, at `address`, is trapped. Returns true. */
bool finish_access(Cpu *cpu, Registers *r);

/* ADC or SBC in decimal mode, or a trapped BBR or BBS. */
void finish_operand(Cpu *cpu);
void finish_control(Cpu *cpu);

/* The entry cycles of an IRQ. */
void finish_interrupt(Cpu *cpu);

/* costs.c */

void costs_init(CpuCore *core);

/* Makes the interpreter stop before an address or not, as its traps and marks now require. */
void costs_review(CpuCore *core, uint16_t address);

/* Makes room in an address's counter, if it is nearly full. */
void costs_make_room(CpuCore *core, uint16_t address);

INLINE void cost_add(AddressCost *total, Tally each, uint64_t times) {
    total->count += tally_instructions(each) * times;
    total->cycles += tally_cycles(each) * times;
    total->ticks += tally_ticks(each) * times;
}

INLINE void costs_add(CpuCore *core, uint16_t address, Tally each, uint64_t times) {
    cost_add(&core->totals[address], each, times);
}

void costs_forget(CpuCore *core, uint16_t address);

/* waits.c and pacing.c */

void waits_init(CpuCore *core);
void waits_deinit(CpuCore *core);
void waits_begin_slice(Cpu *cpu);
void waits_end_slice(Cpu *cpu);

/* Before an instruction that is not free; `fresh` if nothing has run at its address before. */
void waits_notice(Cpu *cpu, bool fresh);

/* After a jump or branch has run out of patience. */
void waits_consider(Cpu *cpu, uint16_t jump);

/* Takes the place of core_execute() while `careful`. */
void waits_run(Cpu *cpu, Tally deadline);

/* Sends the wait so far, if it is sure to be one. */
void waits_report(Cpu *cpu);

/* Before the end of a frame: a wait may go on, but no span may straddle this moment. */
void waits_cut(Cpu *cpu);

/* For anything that no wait loop does. */
void waits_stop(Cpu *cpu);

/* Before an IRQ's entry, and after an RTI. */
void waits_interrupt(Cpu *cpu);
void waits_resume(Cpu *cpu);

/* Drops the wait loop with this head, if there is one. */
void waits_forget(Cpu *cpu, uint16_t head);

/* replay.c */

/* Adds the passes that were skipped to the costs of their addresses. */
void replay_settle(CpuCore *core);

/* cpu.c */

/* Moves `elapsed` into the base. */
void core_fold(CpuCore *core);

/* Runs one instruction, and more if they come before the deadline. */
void core_execute(Cpu *cpu, Tally deadline);

INLINE bool core_log_is_full(const Cpu *cpu) { return cpu->log.next >= cpu->log.limit; }

INLINE void core_make_room(Cpu *cpu) {
    if (G_UNLIKELY(core_log_is_full(cpu)))
        cpu->log.drain(cpu->log.context);
}

INLINE void core_tap(Cpu *cpu, TapReason reason, uint16_t address) {
    if (cpu->log.tap)
        cpu->log.tap(cpu->log.context, reason, address);
}

/* Writes RAM, and leaves its tag alone. */
void core_store(Cpu *cpu, uint16_t address, uint8_t value);

#endif
