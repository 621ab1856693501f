/* Turns what the lazy devices have done into frames and interrupts, and plans when to look next. */
#ifndef QPROF_AGENDA_H
#define QPROF_AGENDA_H

#include "sim/boards/lynx/console.h"

void agenda_work(Lynx *lynx, uint64_t now);

static inline bool agenda_is_due(const Lynx *lynx, uint64_t now) {
    return G_UNLIKELY(now >= lynx->agenda.due);
}

/* Acts on everything up to `now`. Comes before any access that depends on time. */
static inline void agenda_catch_up(Lynx *lynx, uint64_t now) {
    if (agenda_is_due(lynx, now))
        agenda_work(lynx, now);
}

/* After a change to the timers: sets the IRQ line, and ends the slice if it now runs too far. */
void agenda_plan(Lynx *lynx);

/* The same after a change to the UART or its clock. */
void agenda_plan_uart(Lynx *lynx, uint64_t now);

/* The count of the UART's bit clocks. */
uint64_t agenda_uart_bit(Lynx *lynx, uint64_t now);

/* Writes of INTSET and INTRST. */
void agenda_force(Lynx *lynx, uint8_t sources, uint64_t now);
void agenda_acknowledge(Lynx *lynx, uint8_t sources, uint64_t now);

Beam agenda_beam(const Lynx *lynx, uint64_t now);

#endif
