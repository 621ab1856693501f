/* The registers and the state of a 6526 Complex Interface Adapter. */
#ifndef QPROF_CIA_H
#define QPROF_CIA_H

#include <stdbool.h>
#include <stdint.h>

enum {
    CIA_PORT_A,
    CIA_PORT_B,
    CIA_DDR_A,
    CIA_DDR_B,
    CIA_A_LOW,
    CIA_A_HIGH,
    CIA_B_LOW,
    CIA_B_HIGH,
    CIA_TENTHS,
    CIA_SECONDS,
    CIA_MINUTES,
    CIA_HOURS,
    CIA_SHIFT,
    CIA_ICR,
    CIA_CONTROL_A,
    CIA_CONTROL_B,
    CIA_REGISTERS,
};

typedef struct {
    uint16_t count, latch;
    uint8_t control;
    uint8_t pulses;    /* on their way to the counter, a bit for each cycle of their age */
    uint8_t loads;     /* likewise, orders to take the latch */
    bool was_one_shot; /* in the cycle before */
    bool has_loaded, has_underflowed; /* in this cycle */
    bool toggle;
} CiaTimer;

/* The time of day, as its four registers show it. */
typedef struct {
    uint8_t time[4], alarm[4], frozen[4];
    bool is_frozen;     /* reads give `frozen` */
    uint64_t next_beat; /* the cycle of the next pulse of the mains; never while it is stopped */
    uint8_t beats;      /* since the last tenth of a second */
} CiaClock;

typedef struct {
    uint8_t written[CIA_REGISTERS]; /* the ports and the shift register */
    CiaTimer timers[2];
    CiaClock clock;
    uint8_t flags, enabled;
    bool is_raising; /* the output becomes active in the next cycle */
} Cia;

#endif
