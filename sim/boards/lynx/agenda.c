/* Frames, interrupts and the UART's steps, as the lazy timers come to them. */
#include "sim/boards/lynx/agenda.h"

#include "sim/boards/lynx/traps.h"

enum { UART_BIT = 1 << SOURCE_UART, TURBO_BIT_TICKS = 16 };

static unsigned lowest_bit(unsigned bits) { return (unsigned)__builtin_ctz(bits); }

static void raise_source(Lynx *lynx, unsigned bit, uint64_t times, uint64_t tick) {
    InterruptBits *interrupts = &lynx->interrupts;
    bool again = interrupts->pending & bit;
    uint64_t refires = again ? times : times - 1;
    interrupts->fresh |= (uint8_t)(again ? 0 : bit);
    interrupts->pending |= (uint8_t)bit;
    if (refires)
        interrupts->refired |= (uint8_t)bit;
    machine_log_firing(&lynx->machine, (uint16_t)bit, again, times, tick);
}

/* When a backlog takes effect. */
static uint64_t backlog_due(Backlog backlog) {
    return backlog.count ? backlog.first_tick + TIMER_IRQ_TICKS : NEVER;
}

/* Counts a backlog that is due, and puts it off if the script says so. */
static bool hold_back(Lynx *lynx, unsigned unit) {
    Backlog *backlog = &lynx->timers.units[unit].backlog;
    if (G_UNLIKELY(lynx->interrupts.held >> unit & 1)) {
        lynx->machine.firings[unit].count += backlog->count - 1;
        return false;
    }
    uint64_t ticks =
        machine_count_firing(&lynx->machine, unit, backlog->count, backlog_due(*backlog));
    backlog->first_tick += ticks;
    lynx->interrupts.held |= (uint8_t)((ticks > 0) << unit);
    return ticks;
}

static void raise_timers(Lynx *lynx, uint64_t now) {
    Timers *timers = &lynx->timers;
    for (unsigned units = timers->fired; units; units &= units - 1) {
        unsigned unit = lowest_bit(units);
        Backlog backlog = timers->units[unit].backlog;
        if (backlog_due(backlog) > now)
            continue;
        if (hold_back(lynx, unit) && backlog_due(timers->units[unit].backlog) > now)
            continue;
        backlog = timers->units[unit].backlog;
        lynx->interrupts.held &= (uint8_t) ~(1U << unit);
        timers->units[unit].backlog.count = 0;
        timers->fired &= (uint8_t) ~(1U << unit);
        raise_source(lynx, 1U << unit, backlog.count, backlog_due(backlog));
    }
}

/* The UART's interrupt is a level, which the pending bit latches. */
G_GNUC_NO_INLINE static void raise_uart(Lynx *lynx, uint64_t tick) {
    if (!(lynx->interrupts.pending & UART_BIT) && uart_interrupts(&lynx->uart))
        raise_source(lynx, UART_BIT, 1, tick);
}

/* The divider's output first rises halfway through its count. */
uint64_t agenda_uart_bit(Lynx *lynx, uint64_t now) {
    if (lynx->uart_turbo)
        return now / TURBO_BIT_TICKS + lynx->uart_bit_offset;
    timers_pass(&lynx->timers, TIMER_BAUD, now);
    uint64_t borrows = lynx->timers.units[TIMER_BAUD].total;
    return (borrows + UART_LOOKS / 2) / UART_LOOKS + lynx->uart_bit_offset;
}

/* The tick of the UART's next step; `now` if the baud timer is already past it. */
static uint64_t uart_next_tick(const Lynx *lynx, uint64_t now) {
    uint64_t look = uart_next_look(&lynx->uart);
    if (look == NEVER)
        return NEVER;
    look -= lynx->uart_bit_offset * UART_LOOKS;
    if (lynx->uart_turbo)
        return look * (TURBO_BIT_TICKS / UART_LOOKS);
    const Timer *timer = &lynx->timers.units[TIMER_BAUD];
    uint64_t borrow = look - UART_LOOKS / 2;
    return borrow > timer->total ? pulses_after(timer->borrows, borrow - timer->total - 1) : now;
}

Beam agenda_beam(const Lynx *lynx, uint64_t now) {
    const Raster *raster = &lynx->stalls.raster;
    const Backlog *ended = &lynx->timers.frames;
    uint64_t end = ended->count ? ended->first_tick : lynx->timers.units[TIMER_FRAME].borrows.next;
    uint64_t reach = now + (uint64_t)raster->lines * raster->line_ticks + raster->link_ticks;
    return (Beam){raster, reach > end ? (uint32_t)(reach - end) : 0, lynx->machine.cpu.memory};
}

G_GNUC_NO_INLINE static void scan_line(Lynx *lynx, uint64_t now) {
    Beam beam = agenda_beam(lynx, now);
    uint32_t line_ticks = beam.raster->line_ticks;
    display_scan(&lynx->display, beam);
    lynx->agenda.scan =
        display_is_raced(&lynx->display) ? now + line_ticks - beam.offset % line_ticks : NEVER;
}

G_GNUC_NO_INLINE static void end_frames(Lynx *lynx, uint64_t now) {
    Backlog frames = lynx->timers.frames;
    lynx->timers.frames.count = 0;
    if (lynx->display.recording) {
        display_end_frame(&lynx->display, agenda_beam(lynx, now));
        lynx->agenda.scan = now;
    }
    Pulses ends = {backlog_due(frames), lynx->timers.units[TIMER_FRAME].borrows.period};
    for (uint64_t i = 0; i < frames.count; i++) {
        lynx->machine.polls += lynx->player.has_polled;
        player_end_frame(&lynx->player, &lynx->machine.cpu);
        lynx->machine.frames++;
        Record *record = cpu_append(&lynx->machine.cpu, LOG_FRAME);
        record->target = lynx->machine.shown_buffer = lynx->display.address;
        record->data = now - MIN(now, pulses_after(ends, i));
    }
    traps_follow_player(lynx);
}

G_GNUC_NO_INLINE static void step_uart(Lynx *lynx, uint64_t now) {
    uint64_t tick = lynx->agenda.uart;
    uart_step(&lynx->uart);
    lynx->agenda.uart = uart_next_tick(lynx, now);
    raise_uart(lynx, tick);
}

G_GNUC_NO_INLINE FLAT void agenda_work(Lynx *lynx, uint64_t now) {
    Agenda *agenda = &lynx->agenda;
    for (unsigned units = lynx->timers.enabled | 1U << TIMER_FRAME; units; units &= units - 1)
        timers_pass(&lynx->timers, lowest_bit(units), MAX(now, TIMER_IRQ_TICKS) - TIMER_IRQ_TICKS);
    if (backlog_due(lynx->timers.frames) <= now)
        end_frames(lynx, now);
    raise_timers(lynx, now);
    while (agenda->uart <= now)
        step_uart(lynx, now);
    if (agenda->scan <= now)
        scan_line(lynx, now);
    agenda_plan(lynx);
}

static void set_line(Lynx *lynx) {
    InterruptBits *interrupts = &lynx->interrupts;
    unsigned enabled = lynx->timers.enabled | interrupts->forced;
    if (interrupts->pending & UART_BIT && uart_may_interrupt(&lynx->uart))
        enabled |= UART_BIT;
    bool line = interrupts->pending & enabled;
    if (line != interrupts->line) {
        interrupts->line = line;
        cpu_set_irq(&lynx->machine.cpu, line);
    }
}

/* A pending source stays a deadline until it is seen to fire again. Its acknowledgement then seldom
 * brings the deadline forward, and an interrupt costs one slice, not two. */
void agenda_plan(Lynx *lynx) {
    Agenda *agenda = &lynx->agenda;
    const Timers *timers = &lynx->timers;
    uint64_t deadline = MIN(agenda->uart, agenda->scan), due = NEVER;
    deadline = MIN(deadline, timers->units[TIMER_FRAME].borrows.next + TIMER_IRQ_TICKS);
    deadline = MIN(deadline, backlog_due(timers->frames));
    for (unsigned units = timers->fired; units; units &= units - 1)
        deadline = MIN(deadline, backlog_due(timers->units[lowest_bit(units)].backlog));
    for (unsigned units = timers->enabled; units; units &= units - 1) {
        unsigned unit = lowest_bit(units);
        uint64_t tick = timers->units[unit].borrows.next + TIMER_IRQ_TICKS;
        if (lynx->interrupts.refired >> unit & 1)
            due = MIN(due, tick);
        else
            deadline = MIN(deadline, tick);
    }
    agenda->deadline = deadline;
    agenda->due = MIN(due, deadline);
    if (deadline < agenda->slice_end)
        cpu_end_slice(&lynx->machine.cpu);
    set_line(lynx);
}

void agenda_plan_uart(Lynx *lynx, uint64_t now) {
    lynx->agenda.uart = uart_next_tick(lynx, now);
    raise_uart(lynx, now);
    agenda_plan(lynx);
}

void agenda_force(Lynx *lynx, uint8_t sources, uint64_t now) {
    lynx->interrupts.forced |= sources;
    for (unsigned fresh = sources & ~(unsigned)lynx->interrupts.pending; fresh; fresh &= fresh - 1)
        raise_source(lynx, 1U << lowest_bit(fresh), 1, now);
    set_line(lynx);
}

void agenda_acknowledge(Lynx *lynx, uint8_t sources, uint64_t now) {
    InterruptBits *interrupts = &lynx->interrupts;
    sources &= interrupts->pending;
    if (!sources)
        return;
    bool replan = interrupts->refired & sources;
    interrupts->pending ^= sources;
    interrupts->forced &= interrupts->pending;
    interrupts->refired &= interrupts->pending;
    cpu_append(&lynx->machine.cpu, LOG_ACKNOWLEDGE)->target = sources;
    if (sources & UART_BIT)
        raise_uart(lynx, now);
    if (replan)
        agenda_plan(lynx);
    else
        set_line(lynx);
}
