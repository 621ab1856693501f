/* All that the model's tests know of the simulated Lynx's insides. */
#include "tests/support/twin.h"

#include "sim/boards/lynx/agenda.h"
#include "sim/boards/lynx/mikey.h"

#include <string.h>

enum { PATIENCE_TICKS = 10 * 16000000, MIKEY_PAGE = 0x100 };

void twin_run(Machine *machine, uint64_t cycles) {
    Time limit = {cycles, cpu_now(&machine->cpu).ticks + PATIENCE_TICKS};
    while (machine->state == MACHINE_RUNNING && cpu_now(&machine->cpu).cycles < limit.cycles &&
           cpu_now(&machine->cpu).ticks < limit.ticks)
        machine->ops->advance(machine, limit);
}

bool twin_run_to(Machine *machine, uint16_t address) {
    const Cpu *cpu = &machine->cpu;
    while (cpu->pc != address && machine->state == MACHINE_RUNNING &&
           cpu_now(cpu).ticks < PATIENCE_TICKS)
        twin_run(machine, cpu_now(cpu).cycles + 1);
    return cpu->pc == address;
}

void twin_copy_timers(Model *model, Machine *machine) {
    Lynx *lynx = (Lynx *)machine;
    model->now = lynx_now(lynx);
    model->registers[MIKEY_PAGE + MIKEY_DISPCTL] = lynx->display.control;
    for (unsigned unit = 0; unit < MODEL_UNITS; unit++)
        model->timers[unit] = (ModelTimer){
            .backup = timers_read(&lynx->timers, unit, TIMER_BKUP, model->now),
            .control = timers_read(&lynx->timers, unit, TIMER_CTLA, model->now),
            .count = timers_read(&lynx->timers, unit, TIMER_CNT, model->now),
            .done = timers_read(&lynx->timers, unit, TIMER_CTLB, model->now) & CTLB_DONE};
}

void twin_hold(Machine *machine, uint64_t tick) {
    Lynx *lynx = (Lynx *)machine;
    uint8_t pending = lynx->interrupts.pending;
    while (lynx_now(lynx) < tick) {
        cpu_pause(&machine->cpu, MIN(tick - lynx_now(lynx), CPU_SLICE_TICKS));
        agenda_catch_up(lynx, lynx_now(lynx));
    }
    agenda_acknowledge(lynx, (uint8_t)~pending, tick);
    /* As in the model, only a request at this very tick is still to be served. */
    cpu_pause(&machine->cpu, stalls_requested(&lynx->stalls, tick - 1, tick));
    stalls_follow(&lynx->stalls, &lynx->timers, lynx->display.control & DISPCTL_DMA,
                  lynx_now(lynx));
}

void twin_copy_program(Model *model, Machine *machine) {
    const Lynx *lynx = (const Lynx *)machine;
    const Cpu *cpu = &machine->cpu;
    memcpy(model->memory, cpu->memory, sizeof model->memory);
    for (unsigned offset = 0; offset < MIKEY_PAGE; offset++)
        model->registers[offset] = suzy_read(lynx->suzy, offset, lynx_now(lynx));
    memcpy(model->registers + MIKEY_PAGE + MIKEY_GREEN, lynx->display.palette, PALETTE_SIZE);
    model->pc = cpu->pc;
    model->a = cpu->a;
    model->x = cpu->x;
    model->y = cpu->y;
    model->s = cpu->s;
    model->p = cpu->p | FLAG_B | FLAG_ONE;
    model->map = lynx->map;
    model->pending = lynx->interrupts.pending;
    model->cycles = cpu_now(cpu).cycles;
}
