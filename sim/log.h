/* The log: all that a machine tells the analysis, as fixed-size records in time order. */
#ifndef QPROF_LOG_H
#define QPROF_LOG_H

#include <stdbool.h>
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

/* Instructions, cycles and ticks in one word, so that one addition charges all three. A moment is
 * the sum of everything since power-on, which wraps round. The difference of two moments can be
 * taken apart again if they are less than 2^21 ticks apart. */
typedef uint64_t Tally;

enum { TALLY_BITS = 21, TALLY_MASK = (1 << TALLY_BITS) - 1 };

static inline Tally tally_make(uint64_t instructions, uint64_t cycles, uint64_t ticks) {
    return instructions + (cycles << TALLY_BITS) + (ticks << 2 * TALLY_BITS);
}

static inline uint64_t tally_instructions(Tally tally) { return tally & TALLY_MASK; }
static inline uint64_t tally_cycles(Tally tally) { return tally >> TALLY_BITS & TALLY_MASK; }
static inline uint64_t tally_ticks(Tally tally) { return tally >> 2 * TALLY_BITS; }

static inline Time tally_time(Tally length) {
    return (Time){tally_cycles(length), tally_ticks(length)};
}

/* Where a byte came from: the `end` of the LOG_CALL, LOG_INTERRUPT or LOG_TSX that made it, or 0.
 *
 * A JSR, BRK or interrupt tags the high byte of its return address, and a TSX tags X. Tags follow
 * loads, stores, pushes, pulls, transfers between registers, ADC, SBC, increments and decrements.
 * Any other write to a register or a byte clears its tag. A JSR, JMP or interrupt clears the
 * registers' tags, and the RTI from that interrupt brings them back. */
typedef Tally Tag;

typedef enum {
    /* Transfers of control. `start` and `end` enclose the instruction at `pc`, `target` is where it
     * went, and `s` is as it left it. `data` is the tag of the target's high byte. */
    LOG_CALL,      /* JSR; `data` is not used */
    LOG_RETURN,    /* RTS, or a firmware routine that acts as one */
    LOG_JUMP,      /* JMP abs, whose operand has a tag only if it was patched */
    LOG_INDIRECT,  /* JMP (abs) and JMP (abs,X) */
    LOG_RTI,       /* value = the status register that it restored */
    LOG_INTERRUPT, /* the entry of an IRQ, NMI or BRK: pc = the return address, data = sources */

    /* Other instructions, likewise enclosed. */
    LOG_TSX,
    LOG_TXS,    /* data = X's tag, target = S before, value = the least S since the last TXS */
    LOG_MASK,   /* SEI or PLP set the I flag, which was clear */
    LOG_UNMASK, /* CLI or PLP cleared it */
    LOG_WRAP,   /* a push took S from 0 to $FF */
    LOG_READ,   /* of a WATCH_READ address: target = the address, value */
    LOG_WRITE,  /* to a WATCH_WRITE address: likewise, and data = the value before */

    /* While the CPU is traced, every instruction, before any other record of it. start = end = its
     * first tick, value = its opcode, target = its operand's address, and `data` is a StepData. */
    LOG_STEP,

    /* From `start` to `end` the CPU was in the wait loop at `pc`, or stopped by WAI. It follows the
     * span's other records, of which there are fewer than LOG_WAIT_RECORDS. A span holds no
     * interrupt, RTI, TXS, frame's end, sleep or firmware. */
    LOG_WAIT,

    /* The records up to the next LOG_REPEAT stand for `data` skipped passes of a wait. They are the
     * calls, jumps and returns of one pass, which leave the stack as it was, and the time from one
     * to the next is the sum over all the passes. The LOG_REPEAT that ends them has data = 1. */
    LOG_REPEAT,

    /* From `start` to `end` the CPU ran no instruction. */
    LOG_SLEEP,    /* Suzy had the bus: data = her ticks without stalls, value = she has finished */
    LOG_FIRMWARE, /* the stand-in for the boot ROM routine at `pc` was working */

    /* From devices. `end` is the present, and `pc` the instruction that is running or next. */
    LOG_RAISE,       /* the sources in `target` became pending, at the tick in `data` */
    LOG_REFIRE,      /* those sources, already pending, fired `data` more times */
    LOG_POLL,        /* the instruction found those sources pending, some since the last entry */
    LOG_ACKNOWLEDGE, /* the instruction cleared those pending sources */
    LOG_FRAME,       /* a frame ended, `data` ticks ago; target = the buffer on display */
    LOG_SWAP,        /* the program chose another buffer to show: target */

    /* Suzy finishes the control block at `target` during the LOG_SLEEP that follows. value = a
     * SpriteFate, and data = sprite_data(). */
    LOG_SPRITE,
    LOG_SUZY, /* value = a DeviceAct, data = a SuzyUse */
    LOG_CART, /* value = a DeviceAct, data = a CartUse, target = its block and its counter's low
                 byte */
    LOG_EEPROM_BUSY, /* the chip has ignored a command */

    LOG_TIME, /* only says what time it is */
    LOG_TAP,  /* this kind and those above it are written by taps */
} RecordKind;

typedef enum { SPRITE_DRAWN, SPRITE_OFF_SCREEN, SPRITE_SKIPPED } SpriteFate;

/* A LOG_SPRITE's data holds three numbers, each up to its mask. Her ticks without stalls, over a
 * whole list, sum to those of its LOG_SLEEPs. The look is a hash of what was drawn, and where. */
enum {
    SPRITE_TICKS_MASK = (1 << 25) - 1,
    SPRITE_PIXELS_MASK = (1 << 17) - 1,
    SPRITE_LOOK_MASK = (1 << 22) - 1
};

static inline uint64_t sprite_data(uint64_t ticks, uint64_t pixels, uint64_t look) {
    return ticks | pixels << 25 | look << 42;
}

static inline uint32_t sprite_ticks(uint64_t data) { return data & SPRITE_TICKS_MASK; }
static inline uint32_t sprite_pixels(uint64_t data) { return data >> 25 & SPRITE_PIXELS_MASK; }
static inline uint32_t sprite_look(uint64_t data) { return (uint32_t)(data >> 42); }

/* What a program is about to do to a device. Only the first read and the first write after each
 * interrupt, RTI or TXS are logged. */
typedef enum { DEVICE_READ, DEVICE_WRITE, DEVICE_DRAW, DEVICE_STOP } DeviceAct;

/* What was done to Suzy since her last LOG_SUZY. */
typedef union {
    uint64_t data;
    struct {
        uint32_t written;      /* a bit for each math register, since a result was read */
        uint32_t needs : 24;   /* those that the sum which the last write began is made from */
        uint32_t finished : 1; /* a result was read */
        uint32_t chain : 2;    /* a bit for each byte of the first block's address */
    };
} SuzyUse;

/* What was done to the cart since its last LOG_CART: how many bits of a block's number were sent
 * since it was last read, and how many were the last time before that. */
typedef union {
    uint64_t data;
    struct {
        uint32_t strobes, sought;
    };
} CartUse;

/* The registers before a traced instruction, and its operand's bytes. */
typedef struct {
    uint8_t a, x, y, p;
    uint8_t operand[2];
    uint8_t before; /* what memory held at the operand's address */
    uint8_t spare;
} StepData;

typedef struct {
    Tally start, end; /* `end` never goes back, nor on by LOG_GAP_TICKS or more */
    uint64_t data;
    uint16_t pc, target;
    uint8_t kind; /* RecordKind */
    uint8_t s;
    uint8_t value;
    uint8_t marks; /* written as 0, and left to the reader */
} Record;

/* Claims the memory of a later record, which the other core last had. Where the cores share no
 * cache, waiting for it would double a run's time. No x86-64 faults on this instruction, but
 * compilers use it only if told of the processor. */
static inline void record_look_ahead(const Record *record) {
#ifdef __x86_64__
    __asm__("prefetchw 1024(%0)" : : "r"(record));
#else
    __builtin_prefetch((const char *)record + 1024, 1);
#endif
}

enum {
    LOG_GAP_TICKS = 1 << 19,
    LOG_WAIT_RECORDS = 1 << 12,
    LOG_SLACK = 1 << 14, /* the most records that are written past the limit */
};

/* Why a tap is called. */
typedef enum {
    TAP_FIRST,   /* the instruction at the address is next, and has not run since it was written */
    TAP_EXECUTE, /* it is next, and has WATCH_EXECUTE; follows TAP_FIRST */
    TAP_OVERWRITE, /* a store is about to change an opcode that has run, and to reset its cost */
    TAP_WRITTEN,   /* a store has just written a WATCH_TAP address */
    TAP_LOAD,      /* a WATCH_LOAD address in RAM is about to be read */
    TAP_STORE,     /* a WATCH_STORE address in RAM is about to be written */
    TAP_DRAW,      /* a device is about to draw the chain of sprites that starts at the address */
    TAP_DRAWN,     /* it has finished that one sprite; only with Log.taps_sprites */
    TAP_POKED,     /* the machine itself has just written a WATCH_TAP address */
} TapReason;

/* The reader's end of the log, which the reader owns. */
typedef struct {
    Record *next, *limit;
    void *context;

    /* Called soon after `next` has reached `limit`, never among the records of a LOG_REPEAT. It
     * makes room, and may move the records. */
    void (*drain)(void *context);

    /* The one way to look at the machine and to ask for more. A tap may read memory and S, and
     * before an instruction the other registers too. It may set watches, append records and end
     * the slice, but changes nothing that the program can see. May be NULL. */
    void (*tap)(void *context, TapReason reason, uint16_t address);

    /* Called just after a LOG_INTERRUPT, LOG_RTI or LOG_TXS is written. It may read the record and
     * memory, and set watches. May be NULL. */
    void (*turn)(void *context, const Record *record);
    void *turn_context;
    bool taps_sprites;
} Log;

#endif
