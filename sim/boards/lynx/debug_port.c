/* Turns writes to the debug port into text. */
#include "sim/boards/lynx/debug_port.h"

static void append(DebugPort *port, char character) {
    if (port->size < DEBUG_MESSAGE_SIZE)
        port->text[port->size++] = character;
}

static void send_line(DebugPort *port) {
    if (!port->size || port->text[port->size - 1] != '\n')
        port->text[port->size++] = '\n';
    if (++port->lines > port->printed_lines && port->print)
        port->print(port->context, port->text, port->size);
    port->size = 0;
}

static void append_string(DebugPort *port, const uint8_t *memory, uint16_t address) {
    while (memory[address] && port->size < DEBUG_MESSAGE_SIZE)
        append(port, (char)memory[address++]);
}

void debug_port_write(DebugPort *port, DebugRegister reg, uint8_t value, const uint8_t *memory) {
    static const char digits[] = "0123456789ABCDEF";
    switch (reg) {
    case DEBUG_SEND:
        if (value)
            send_line(port);
        break;
    case DEBUG_CHARACTER:
        append(port, (char)value);
        break;
    case DEBUG_HEX:
        append(port, digits[value >> 4]);
        append(port, digits[value & 15]);
        break;
    case DEBUG_STRING_LOW:
        port->string_low = value;
        break;
    case DEBUG_STRING_HIGH:
        append_string(port, memory, (uint16_t)(value << 8 | port->string_low));
        break;
    }
}

void debug_port_transfer(DebugPort *port, Transfer *transfer) {
    port->printed_lines = MAX(port->printed_lines, port->lines);
    TRANSFER_MEMBERS(transfer, port, lines, text);
    transfer_bytes(transfer, port->text, port->size);
}
