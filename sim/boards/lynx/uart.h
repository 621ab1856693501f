/* The serial port with no cable attached, so that it hears only itself. Its time is the count of
 * bit clocks since power-on. */
#ifndef QPROF_UART_H
#define QPROF_UART_H

#include "sim/boards/lynx/timers.h"

/* The receiver looks at the wire this many times in a bit: at each borrow of the baud timer. */
enum { UART_LOOKS = 8 };

typedef struct {
    uint64_t load_bit, echo_bit, end_bit, break_bit; /* when each happens next, or NEVER */
    uint64_t overrun_look;                           /* when `arrived` stops waiting, or NEVER */
    uint16_t sending, arrived, received;             /* with the ninth bit */
    uint8_t holding, control, errors;
    bool is_holding, has_byte;
} Uart;

void uart_init(Uart *uart);

/* When something next happens, in looks since power-on; or NEVER. */
uint64_t uart_next_look(const Uart *uart);

/* Makes that happen. */
void uart_step(Uart *uart);

uint8_t uart_status(const Uart *uart);
uint8_t uart_take(Uart *uart);
void uart_control(Uart *uart, uint8_t value, uint64_t bit);
void uart_send(Uart *uart, uint8_t value, uint64_t bit);

/* Whether either interrupt is enabled, and whether an enabled one has its cause. */
bool uart_may_interrupt(const Uart *uart);
bool uart_interrupts(const Uart *uart);

#endif
