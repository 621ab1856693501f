/* The registers and the state of a 6522 Versatile Interface Adapter. */
#ifndef QPROF_VIA_H
#define QPROF_VIA_H

#include <stdbool.h>
#include <stdint.h>

enum {
    VIA_PORT_B,
    VIA_PORT_A,
    VIA_DDR_B,
    VIA_DDR_A,
    VIA_T1_LOW,
    VIA_T1_HIGH,
    VIA_T1_LATCH_LOW,
    VIA_T1_LATCH_HIGH,
    VIA_T2_LOW,
    VIA_T2_HIGH,
    VIA_SHIFT,
    VIA_ACR,
    VIA_PCR,
    VIA_IFR,
    VIA_IER,
    VIA_PORT_A_PLAIN,
    VIA_REGISTERS,
};

typedef struct {
    uint64_t timeout; /* the cycle in which the counter reads $FFFF */
    uint64_t fired;   /* the last cycle in which it set its flag */
    bool armed;       /* the next time-out sets the flag */
} ViaTimer;

typedef struct {
    uint8_t written[VIA_REGISTERS]; /* the ports, the latches and the control registers */
    uint8_t flags, enabled;
    ViaTimer t1, t2;
    uint16_t t2_held;       /* timer 2's count while it waits for pulses on PB6 */
    uint64_t t2_last_cycle; /* that it counted before it began to wait */
    bool pb7;
} Via;

#endif
