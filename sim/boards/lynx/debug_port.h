/* The port at $FDC0 through which emulated programs print. A console has nothing there. */
#ifndef QPROF_DEBUG_PORT_H
#define QPROF_DEBUG_PORT_H

#include "sim/machine.h"

typedef enum {
    DEBUG_SEND,
    DEBUG_CHARACTER,
    DEBUG_HEX,
    DEBUG_STRING_LOW,
    DEBUG_STRING_HIGH,
} DebugRegister;

enum { DEBUG_MESSAGE_SIZE = 255 }; /* the rest of a longer message is dropped */

typedef struct {
    void (*print)(void *context, const char *text, size_t size); /* may be NULL */
    void *context;
    uint64_t printed_lines; /* no snapshot turns this back, so that no line is printed twice */
    uint64_t lines;
    uint8_t string_low;
    size_t size;
    char text[DEBUG_MESSAGE_SIZE + 1];
} DebugPort;

void debug_port_write(DebugPort *port, DebugRegister reg, uint8_t value, const uint8_t *memory);
void debug_port_transfer(DebugPort *port, Transfer *transfer);

#endif
