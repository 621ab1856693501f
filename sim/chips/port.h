/* The registers and the state of a plain character port. */
#ifndef QPROF_PORT_H
#define QPROF_PORT_H

#include <stdbool.h>
#include <stdint.h>

enum { PORT_OUTPUT, PORT_INPUT, PORT_REGISTERS };

typedef struct {
    uint8_t byte;
    uint64_t arrival; /* the cycle from which `byte` can be read; never if there is none */
} Port;

#endif
