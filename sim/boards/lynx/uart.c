/* Sends and receives on Mikey's serial port. */
#include "sim/boards/lynx/uart.h"

#include <glib.h>

/* SERCTL as written. The two interrupt enables sit on the status bits of their causes. */
enum { INTERRUPTS = 0xC0, PARITY = 0x10, CLEAR_ERRORS = 0x08, SEND_BREAK = 0x02, EVEN = 0x01 };

/* SERCTL as read. */
enum { TXRDY = 0x80, RXRDY = 0x40, TXEMPTY = 0x20, OVERRUN = 0x08, BREAK = 0x02 };

enum { START_BITS = 2, ECHO_BITS = 10, FRAME_BITS = 11, BREAK_BITS = 24 };

/* A byte that finds the last one unread waits in the receiver's shifter until its stop bit ends.
 * The receiver sees that a little after the transmitter: by 1 to 3 looks, on consoles. */
enum { WAITING_LOOKS = UART_LOOKS + 2 };

void uart_init(Uart *uart) {
    *uart = (Uart){0};
    uart->load_bit = uart->echo_bit = uart->end_bit = uart->break_bit = uart->overrun_look = NEVER;
}

static uint64_t next_bit(const Uart *uart) {
    uint64_t frame_bit = MIN(uart->echo_bit, uart->end_bit);
    uint64_t other_bit = MIN(uart->load_bit, uart->break_bit);
    return MIN(frame_bit, other_bit);
}

uint64_t uart_next_look(const Uart *uart) {
    uint64_t bit = next_bit(uart);
    return MIN(bit == NEVER ? NEVER : bit * UART_LOOKS, uart->overrun_look);
}

static bool can_load(const Uart *uart) { return uart->is_holding && !(uart->control & SEND_BREAK); }

static void start_frame(Uart *uart, uint64_t bit) {
    unsigned ninth = uart->control & EVEN;
    if (uart->control & PARITY)
        ninth ^= !__builtin_parity(uart->holding);
    uart->sending = (uint16_t)(ninth << 8 | uart->holding);
    uart->is_holding = false;
    uart->load_bit = NEVER;
    uart->echo_bit = bit + ECHO_BITS;
    uart->end_bit = bit + FRAME_BITS;
}

static void deliver(Uart *uart) {
    uart->received = uart->arrived;
    uart->has_byte = true;
    uart->overrun_look = NEVER;
}

static void receive(Uart *uart, uint64_t bit) {
    uart->arrived = uart->sending;
    uart->echo_bit = NEVER;
    if (uart->has_byte)
        uart->overrun_look = bit * UART_LOOKS + WAITING_LOOKS;
    else
        deliver(uart);
}

void uart_step(Uart *uart) {
    if (uart_next_look(uart) == uart->overrun_look) {
        uart->errors |= OVERRUN;
        deliver(uart);
        return;
    }
    uint64_t bit = next_bit(uart);
    if (bit == uart->echo_bit)
        receive(uart, bit);
    if (bit == uart->end_bit) {
        uart->end_bit = NEVER;
        if (can_load(uart))
            start_frame(uart, bit);
    }
    if (bit == uart->load_bit)
        start_frame(uart, bit);
    if (bit == uart->break_bit) {
        uart->errors |= BREAK;
        uart->break_bit = NEVER;
    }
}

uint8_t uart_status(const Uart *uart) {
    unsigned status = uart->errors | uart->received >> 8;
    if (!uart->is_holding)
        status |= uart->end_bit == NEVER ? TXRDY | TXEMPTY : TXRDY;
    return (uint8_t)(uart->has_byte ? status | RXRDY : status);
}

uint8_t uart_take(Uart *uart) {
    uint8_t value = (uint8_t)uart->received;
    uart->has_byte = false;
    if (uart->overrun_look != NEVER)
        deliver(uart);
    return value;
}

/* Wakes an idle transmitter that has a byte, or holds it up for a break. */
static void plan_load(Uart *uart, uint64_t bit) {
    if (!can_load(uart))
        uart->load_bit = NEVER;
    else if (uart->load_bit == NEVER && uart->end_bit == NEVER)
        uart->load_bit = bit + START_BITS;
}

void uart_control(Uart *uart, uint8_t value, uint64_t bit) {
    if ((value ^ uart->control) & SEND_BREAK)
        uart->break_bit = value & SEND_BREAK ? bit + BREAK_BITS : NEVER;
    if (value & CLEAR_ERRORS)
        uart->errors = 0;
    uart->control = value;
    plan_load(uart, bit);
}

void uart_send(Uart *uart, uint8_t value, uint64_t bit) {
    uart->holding = value;
    uart->is_holding = true;
    plan_load(uart, bit);
}

bool uart_may_interrupt(const Uart *uart) { return uart->control & INTERRUPTS; }

bool uart_interrupts(const Uart *uart) { return uart->control & INTERRUPTS & uart_status(uart); }
