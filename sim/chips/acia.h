/* The registers and the state of a 6551 Asynchronous Communications Interface Adapter. */
#ifndef QPROF_ACIA_H
#define QPROF_ACIA_H

#include <stdbool.h>
#include <stdint.h>

enum { ACIA_DATA, ACIA_STATUS, ACIA_COMMAND, ACIA_CONTROL, ACIA_REGISTERS };

/* Times are in beats of the crystal. */
typedef struct {
    uint8_t command, control;
    bool is_holding;     /* a byte waits for the transmitter */
    uint64_t line_free;  /* when the byte that is being sent ends */
    uint64_t next_start; /* when the transmitter next starts a byte, or finds none to start */
    uint8_t incoming, received;
    bool is_full;     /* `received` has not been read */
    uint64_t arrival; /* of `incoming`; never if there is none */
    uint64_t quiet;   /* when the terminal has finished with it */
} Acia;

#endif
