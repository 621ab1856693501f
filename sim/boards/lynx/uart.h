/* The serial port with no cable attached, so that it hears only itself. Its time is the count of
 * bit clocks since power-on. */
#ifndef QPROF_UART_H
#define QPROF_UART_H

#include "sim/boards/lynx/timers.h"

typedef struct {
    uint64_t load_bit, echo_bit, end_bit, break_bit; /* when each happens next, or NEVER */
    uint64_t echo_tick;                              /* when the last byte arrived */
    uint16_t sending, received[2];                   /* with the ninth bit */
    uint8_t received_count;
    uint8_t holding, control, errors;
    bool is_holding;
} Uart;

void uart_init(Uart *uart);

/* The bit clock at which something next happens, or NEVER. */
uint64_t uart_next_bit(const Uart *uart);

/* Makes that happen; `tick` is its real time. */
void uart_step(Uart *uart, uint64_t tick);

uint8_t uart_status(const Uart *uart);
uint8_t uart_take(Uart *uart);
void uart_control(Uart *uart, uint8_t value, uint64_t bit);
void uart_send(Uart *uart, uint8_t value, uint64_t bit);

/* Whether either interrupt is enabled, and whether an enabled one has its cause. */
bool uart_may_interrupt(const Uart *uart);
bool uart_interrupts(const Uart *uart);

#endif
