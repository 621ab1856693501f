/* The 6502 and 65C02. It knows 64 KiB of memory and a bus, and nothing else of its machine.
 *
 * The machine runs it in slices, and for each may give a table of the ticks that others steal from
 * it; see timing.h. Ticks that are not stolen are the CPU's own. */
#ifndef QPROF_CPU_H
#define QPROF_CPU_H

#include "sim/cpu/timing.h"
#include "sim/log.h"
#include "sim/snapshot.h"

#include <stdbool.h>

enum { MEMORY_SIZE = 0x10000, STACK_PAGE = 0x100 };

typedef enum { CPU_6502, CPU_65C02, CPU_LYNX1, CPU_LYNX2 } CpuModel;

enum {
    FLAG_C = 0x01,
    FLAG_Z = 0x02,
    FLAG_I = 0x04,
    FLAG_D = 0x08,
    FLAG_B = 0x10,
    FLAG_ONE = 0x20,
    FLAG_V = 0x40,
    FLAG_N = 0x80,
};

/* What is special about an address. TRAP_ bits belong to the machine, and WATCH_ bits to the reader
 * of the log. */
typedef enum {
    TRAP_DEVICE = 0x01,   /* data and vector accesses go to the bus; not for pages 0 and 1 */
    WATCH_READ = 0x02,    /* LOG_READ for data and pointer reads, but not fetches or pulls */
    WATCH_WRITE = 0x04,   /* LOG_WRITE for stores, but not pushes */
    WATCH_EXECUTE = 0x08, /* TAP_EXECUTE */
    WATCH_TAP = 0x10,     /* TAP_WRITTEN, where WATCH_WRITE would log */
    WATCH_LOAD = 0x20,    /* TAP_LOAD, where WATCH_READ would */
    WATCH_STORE = 0x40,   /* TAP_STORE, where WATCH_WRITE would */
    TRAP_ENTER = 0x80,    /* CpuBus.enter is called before an instruction here */
} Trap;

typedef struct {
    size_t value;
    uint64_t wait; /* the ticks by which the access cycle was lengthened */
} BusRead;

/* The machine, as the CPU sees it. `now` is the real tick at which an access cycle starts. An
 * instruction whose operand is a device also makes its dummy reads and writes. */
typedef struct {
    void *context;
    BusRead (*read)(void *context, uint16_t address, uint64_t now);
    /* Returns the wait. */
    uint64_t (*write)(void *context, uint16_t address, uint8_t value, uint64_t now);
    /* May change registers and memory. True skips the instruction and ends the slice. */
    bool (*enter)(void *context, uint16_t address);
    /* For skipping waits: until which real tick a read of `address` keeps its present value, takes
     * a constant time and has no effect. 0 if a read has an effect, so that the loop is no wait.
     * While it is steady, `read` may be called just to learn the value. */
    uint64_t (*steady_until)(void *context, uint16_t address, uint64_t now);
    /* The sources pending at an interrupt's entry. */
    uint16_t (*pending)(void *context);
    /* The exception to that constant time: a read may first wait until the real tick, modulo 16, is
     * some value. Returns the value, or -1. May be NULL. */
    int (*slot)(void *context, uint16_t address);
    /* As `pending`, at an NMI's entry. May be NULL if there is never one. */
    uint16_t (*nmi_pending)(void *context);
    /* At the first instruction boundary at or past CpuSlice.due. Returns when it is next due, and
     * ends the slice if that is not after `now`. */
    uint64_t (*attend)(void *context, uint64_t now);
} CpuBus;

/* Ways to the same results in less time, which tests turn off. */
typedef enum {
    SHORTCUT_REPLAYS = 0x01, /* see sim/waits/replay.h */
    SHORTCUT_ALL = 0x01,
} Shortcut;

/* What the instruction at one address has cost. */
typedef struct {
    uint64_t count, cycles;
    uint64_t ticks;      /* CPU ticks */
    uint64_t crossings;  /* cycles lost to page crossings */
    uint64_t wait_ticks; /* the part of `ticks` that lay within a LOG_WAIT */
} AddressCost;

typedef enum {
    CPU_RUNNING,
    CPU_WAITING, /* in WAI */
    CPU_HALTED,  /* by STP; or in a WAI or a jump to itself for ever */
    CPU_ILLEGAL, /* pc is at an opcode that the model lacks */
} CpuState;

typedef struct CpuCore CpuCore;

typedef struct {
    uint16_t pc;
    uint8_t a, x, y, s, p;
    CpuState state;

    /* N, Z, C and V in the form that is quickest to update, while instructions run. */
    unsigned nz;       /* Z if the low byte is 0; N if bit 7 or bit 8 is set */
    unsigned carry;    /* 0 or 1 */
    unsigned overflow; /* V is bit 7 */

    uint8_t lowest_s;       /* the least S since the last TXS; the reader may reset it */
    bool never_interrupted; /* set by a bare machine that has no interrupt source */
    bool never_halts;     /* set by a machine on which a jump to itself goes on, though I is set */
    uint32_t turns;       /* counts interrupt entries, RTIs and TXSs */
    uint16_t brk_sources; /* set by the machine: what LOG_INTERRUPT says of a BRK */
    uint8_t memory[MEMORY_SIZE + 3]; /* the spare bytes let a fetch run past the end */
    Log log;                         /* until a reader sets it, one that discards */
    CpuBus bus;
    unsigned shortcuts; /* those in use */
    CpuCore *core;
} Cpu;

void cpu_init(Cpu *cpu, CpuModel model, CpuBus bus, unsigned shortcuts);
void cpu_deinit(Cpu *cpu);

/* Until this is called, a cycle is a tick and no slice has stalls. Call it before the first
 * slice. The timing must outlive the CPU. */
void cpu_set_timing(Cpu *cpu, const CpuTiming *timing);

/* Between slices. Restoring clears all that belongs to the reader of the log, but not `log`. */
void cpu_transfer(Cpu *cpu, Transfer *transfer);

/* Sets or clears Trap bits on `count` addresses. May be called from any callback. */
void cpu_trap(Cpu *cpu, uint16_t address, size_t count, Trap traps, bool on);

/* Makes memory above page 1 ignore stores, until a snapshot is restored. */
void cpu_protect(Cpu *cpu, uint16_t address, size_t count);
/* The same in less time, for WATCH_LOAD and WATCH_STORE on one address. */
void cpu_arm(Cpu *cpu, uint16_t address, Trap traps, bool on);

bool cpu_is_device(const Cpu *cpu, uint16_t address);

/* A slice is at most CPU_SLICE_TICKS long, and its last instruction overruns it by less than
 * CPU_OVERRUN_TICKS. No table of stalls is longer than CPU_TABLE_TICKS. */
enum { CPU_SLICE_TICKS = 1 << 18, CPU_OVERRUN_TICKS = 128, CPU_TABLE_TICKS = 1 << 19 };

typedef struct {
    uint32_t ticks;        /* CPU ticks: stop at the first instruction boundary at or past this */
    uint64_t until_cycles; /* ... or at or past this cycle since power-on */
    const StallTable *stalls; /* NULL for none; it must cover the overrun too */
    uint32_t at;              /* the free tick of that table at which the slice starts */
    uint64_t due;             /* with a table: the real tick for CpuBus.attend, or 0 for never */
} CpuSlice;

/* Runs a slice, or less if cpu_end_slice() is called or the state changes. */
void cpu_run(Cpu *cpu, const CpuSlice *slice);

/* Between slices: logs the last of a wait that is still going on, if that has been kept back. */
void cpu_settle(Cpu *cpu);

/* From any callback: makes cpu_run() return at the next instruction boundary. From TAP_EXECUTE,
 * that is before the instruction, and the tap is not called again. */
void cpu_end_slice(Cpu *cpu);

/* From CpuBus.write: ends the slice, and takes no more stalls from its table. */
void cpu_drop_stalls(Cpu *cpu);

/* The present. In CpuBus.read and write it is the start of the access cycle. */
Time cpu_now(const Cpu *cpu);
Tally cpu_tally(const Cpu *cpu);
uint64_t cpu_ticks(const Cpu *cpu); /* CPU ticks since power-on, at the same moment */
uint64_t cpu_instructions(const Cpu *cpu);

/* Between slices: lets real time pass with no instruction. */
void cpu_pause(Cpu *cpu, uint64_t ticks);

/* From CpuBus.enter or between slices: an RTS, at an RTS's cost, charged to pc and logged. */
void cpu_return(Cpu *cpu);

/* The interrupt lines, from now on. NMI is taken once each time that its line becomes active. These
 * may be called from the bus callbacks. */
void cpu_set_irq(Cpu *cpu, bool level);
void cpu_set_nmi(Cpu *cpu, bool level);

/* The same for a line that became active at an earlier tick, within the last instruction. The entry
 * follows that instruction if the line was active in its last cycle but one, and else the next. */
void cpu_raise_irq(Cpu *cpu, uint64_t tick);
void cpu_raise_nmi(Cpu *cpu, uint64_t tick);

/* Whether the timing's short cycles apply, from the next instruction. */
void cpu_set_page_mode(Cpu *cpu, bool on);

/* Appends a record of the present, with `pc` and `s` filled in and the rest 0. It never drains the
 * log, so the record stays where it is until the caller returns. */
Record *cpu_append(Cpu *cpu, unsigned kind);

/* Goes back to the log that discards everything. */
void cpu_discard_log(Cpu *cpu);

/* Turns LOG_STEP on or off, from the next instruction. No wait is skipped while it is on. */
void cpu_trace(Cpu *cpu, bool on);

/* Stores to RAM on the machine's behalf, so that overwritten code and waits notice. */
void cpu_poke(Cpu *cpu, uint16_t address, uint8_t value);

/* What an address has cost since power-on, its last TAP_OVERWRITE or cpu_clear_costs(). */
AddressCost cpu_cost(const Cpu *cpu, uint16_t address);
void cpu_clear_costs(Cpu *cpu);

/* Clears an address's cost, and taps TAP_FIRST when it next runs. */
void cpu_forget(Cpu *cpu, uint16_t address);

#endif
