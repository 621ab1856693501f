/* Interrupts: a handler for each source. See qprof-threads(3). */
#ifndef QP_IRQ_H
#define QP_IRQ_H

#include "qp.h"

/* A source is a timer's number, 0 to 7. */
#define QP_IRQ_LINE 0
#define QP_IRQ_BLANK 2
#define QP_IRQ_UART 4

/* A timer's rate, for a constant from 4 to 100000 Hz. Below 62 Hz it takes timer 3, 5 or 7, which
 * then counts the output of timer 1, 3 or 5. */
#define QP_HZ(hz)                                                                                  \
    ((unsigned)(QP_BELOW(hz, 4) * 0xFF00U | QP_BELOW(hz, 62) * (0x0700 | (1800 / (hz)-1) / 2) |    \
                !QP_BELOW(hz, 62) *                                                                \
                    (QP_CLOCK(hz) << 8 | ((2000000L >> QP_CLOCK(hz)) / (hz)-1) / 2)))
#define QP_CLOCK(hz)                                                                               \
    (QP_BELOW(hz, 3907) + QP_BELOW(hz, 1954) + QP_BELOW(hz, 977) + QP_BELOW(hz, 489) +             \
     QP_BELOW(hz, 245) + QP_BELOW(hz, 123))
#define QP_BELOW(value, limit) (!((value) / (limit))) /* cc65 warns of constant comparisons */

/* Makes a C function the handler of a source. 0 removes it. */
qp_status __fastcall__ qp_irq_set(unsigned char source, void (*handler)(void));

/* The same for a subroutine that is written in assembly and leaves cc65's zero page alone. */
qp_status __fastcall__ qp_irq_call(unsigned char source, void (*subroutine)(void));

/* Makes timer 1, 3, 5, 6 or 7 interrupt at a QP_HZ() rate. 0 stops it. */
qp_status __fastcall__ qp_irq_timer(unsigned char timer, unsigned rate);

/* Sizes the C stack of the handlers, which is 128 bytes otherwise. Use it once, at file scope. */
#define QP_IRQ_C_STACK(bytes)                                                                      \
    static unsigned char qp_irq_c_stack[bytes];                                                    \
    unsigned char *const qp_irq_c_stack_end = qp_irq_c_stack + (bytes)

#endif
