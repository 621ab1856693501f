/* A plain model of the Lynx's CPU and bus, which makes every bus cycle and counts every tick. It
 * shares no code with the simulator, which is held to it, as it is held to captures of a console.
 *
 * It has RAM, MAPCTL, the timers, their interrupts, video bursts and refresh. Any other register
 * takes its time and holds what was written. There is no ROM, cart, UART, sound or sprite engine.
 */
#ifndef QPROF_TESTS_MODEL_H
#define QPROF_TESTS_MODEL_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    CYCLE_READ, /* of RAM, with a row address */
    CYCLE_FAST, /* of RAM, in page mode */
    CYCLE_WRITE,
    CYCLE_REGISTER, /* read or written */
    CYCLE_BURST,
    CYCLE_REFRESH,
    CYCLE_SUZY, /* only in captures */
} CycleKind;

typedef struct {
    uint64_t tick;
    unsigned ticks;
    CycleKind kind;
    uint16_t address; /* 0 for a burst or a refresh */
} BusCycle;

/* An access to timer n ends at a tick that is n + MODEL_TURN_END modulo 16. Timer 0, counting
 * microseconds, borrows at 1 modulo 16, and the other ticks are counted from that borrow. */
enum {
    MODEL_TURN_END = 5,
    MODEL_IRQ_DELAY = 2,
    MODEL_FIRST_BURST = 8, /* the frame's extra one */
    MODEL_REFRESH_PHASE = 5,
    MODEL_REFRESH_PERIOD = 256,
    MODEL_UNITS = 12, /* eight timers and four audio channels */
};

typedef struct {
    uint8_t backup, control, count;
    bool done;
    uint32_t link; /* bit n: a borrow of the unit before arrives in n + 1 ticks */
    uint8_t raise; /* likewise, this unit's interrupt */
} ModelTimer;

typedef struct {
    uint16_t pc;
    uint8_t a, x, y, s, p;
    bool lynx2;
    bool interrupting; /* the next step is an interrupt's entry */
    uint8_t memory[0x10000];

    uint64_t now, cycles;
    uint64_t video_ticks, refresh_ticks;
    bool row_open;   /* the CPU's last RAM cycle may be followed in page mode */
    bool follows_on; /* the last instruction lets the next opcode be fetched so */
    bool irq_seen;   /* the IRQ line was high at this instruction's opcode fetch */

    uint8_t map;
    uint8_t registers[0x200]; /* from $FC00 */
    ModelTimer timers[MODEL_UNITS];
    uint8_t pending, forced;
    bool fetching, refreshing; /* what the display does on this line */
    unsigned bursts_due;
    bool refresh_due;
    uint64_t extra_burst, line_burst, line_bursts_end; /* when they are requested */

    void (*observe)(void *context, const BusCycle *cycle); /* may be NULL */
    void *context;
} Model;

/* At tick 0 as a BS93 program finds the machine, but with RAM and pc left at 0. */
void model_init(Model *model, bool lynx2);

/* Runs one instruction, or one entry to the interrupt handler. A burst or refresh that is due at
 * its end is left to the next step, whose first cycle it delays. */
void model_step(Model *model);

/* The length of those that are due. */
unsigned model_due_ticks(const Model *model);

/* Lets time pass with nobody on the bus but the display. */
void model_idle_until(Model *model, uint64_t tick);

/* For model_cpu.c. Each is one CPU cycle. A read may be `sequential`: in page mode if it can be. */
uint8_t model_fetch_opcode(Model *model, uint16_t address);
uint8_t model_read(Model *model, uint16_t address, bool sequential);
void model_write(Model *model, uint16_t address, uint8_t value);

#endif
