/* Mikey's eight timers and the four that drive the audio channels. None is stepped: each knows when
 * its clocks will arrive, and is brought up to date when someone looks. */
#ifndef QPROF_TIMERS_H
#define QPROF_TIMERS_H

#include <stdbool.h>
#include <stdint.h>

/* A tick that no run reaches, and that can still be added to. */
#define NEVER (UINT64_C(1) << 62)

enum { TIMER_LINE = 0, TIMER_FRAME = 2, TIMER_BAUD = 4, TIMER_AUDIO = 8, TIMER_COUNT = 12 };

typedef enum { TIMER_BKUP, TIMER_CTLA, TIMER_CNT, TIMER_CTLB } TimerRegister;

enum {
    CTLA_INTERRUPT = 0x80,
    CTLA_RESET_DONE = 0x40,
    CTLA_RELOAD = 0x10,
    CTLA_COUNT = 0x08,
    CTLA_LINKED = 0x07, /* the last value of the clock field, and its mask */
    CTLB_DONE = 0x08,
    CTLB_LAST_CLOCK = 0x04,
    CTLB_CLOCK = 0x02,
};

/* Evenly spaced moments to come. A period of NEVER leaves only the first. */
typedef struct {
    uint64_t next, period;
} Pulses;

/* Borrows that have happened and that the machine has yet to act on. */
typedef struct {
    uint64_t count, first_tick;
} Backlog;

typedef struct {
    Pulses clocks, borrows;
    uint64_t last; /* the tick of the last borrow */
    uint64_t
        heard; /* the `total` of the unit before, when a write last took in all that it had sent */
    uint64_t total;  /* borrows so far */
    Backlog backlog; /* of those made with the interrupt enabled */
    uint8_t backup, control, count;
    bool done;
} Timer;

typedef struct {
    Timer units[TIMER_COUNT];
    Backlog frames;
    uint8_t enabled; /* a bit per timer that interrupts */
    uint8_t fired;   /* a bit per timer with a backlog */
} Timers;

void timers_init(Timers *timers);

/* The tick of the pulse that follows `skipped` others. */
uint64_t pulses_after(Pulses pulses, uint64_t skipped);

/* The units take turns, one a tick in a round of 16: how long from `tick` until this one's. */
static inline unsigned timers_wait(unsigned unit, uint64_t tick) { return (unit - tick) & 15; }

/* A borrow reaches the next unit at its first turn that is 13 ticks later or more. */
static inline uint64_t timers_arrival(unsigned unit, uint64_t borrow) {
    return borrow + 13 + timers_wait(unit, borrow + 13);
}

/* An interrupt is pending this long after the borrow. */
enum { TIMER_IRQ_TICKS = 2 };

static inline bool timer_is_linked(const Timer *timer) {
    return (timer->control & (CTLA_COUNT | CTLA_LINKED)) == (CTLA_COUNT | CTLA_LINKED);
}

/* Accounts for a unit's borrows up to and including `tick`. */
void timers_pass(Timers *timers, unsigned unit, uint64_t tick);

/* `tick` is the unit's turn. */
uint8_t timers_read(Timers *timers, unsigned unit, TimerRegister reg, uint64_t tick);
void timers_write(Timers *timers, unsigned unit, TimerRegister reg, uint8_t value, uint64_t tick);

/* The first tick after `tick` at which a register may hold another value. */
uint64_t timers_next_change(Timers *timers, unsigned unit, TimerRegister reg, uint64_t tick);

#endif
