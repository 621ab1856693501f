/* The instructions that the interpreter does not finish itself: those that are trapped, and those
 * that are rare. Each function finds the instruction at pc already charged, in `elapsed` and
 * `cost`, with the stream closed and its operand's address in `address`. */
#ifndef QPROF_FINISH_H
#define QPROF_FINISH_H

#include "sim/cpu/core.h"

/* Accesses to a device, in the cycle that starts `cycles` before the instruction's end. */

INLINE uint8_t read_device(Cpu *cpu, uint16_t address, unsigned cycles) {
    CpuCore *core = cpu->core;
    core->elapsed -= cycles * core->cycle;
    BusRead read = cpu->bus.read(cpu->bus.context, address, core_time(core, core->elapsed).ticks);
    core->elapsed += cycles * core->cycle;
    core->wait = (uint8_t)read.wait;
    if (read.wait)
        core_charge(cpu, tally_make(0, 0, read.wait));
    return (uint8_t)read.value;
}

INLINE void write_device(Cpu *cpu, uint16_t address, uint8_t value, unsigned cycles) {
    CpuCore *core = cpu->core;
    core->elapsed -= cycles * core->cycle;
    uint64_t wait =
        cpu->bus.write(cpu->bus.context, address, value, core_time(core, core->elapsed).ticks);
    core->elapsed += cycles * core->cycle;
    if (wait)
        core_charge(cpu, tally_make(0, 0, wait));
}

/* Between the read and the write of a modification, an NMOS 6502 writes the old value, and a 65C02
 * reads again. */
INLINE void access_again(Cpu *cpu, uint16_t address, uint8_t old) {
    if (cpu->core->model == CPU_6502)
        write_device(cpu, address, old, 2);
    else
        read_device(cpu, address, 2);
}

/* A load, a store of `value` or a modification. */
Finisher finish_read, finish_store, finish_modify;

/* ADC or SBC in decimal mode; BBR or BBS; an indirect JMP; a JSR or RTS. */
Finisher finish_decimal, finish_test, finish_jump, finish_call, finish_RTS;

/* A push that has taken S from 0 to $FF. */
Finisher finish_wrap;

Finisher finish_BRK, finish_RTI, finish_TSX, finish_TXS, finish_WAI;

/* STP, or an opcode that the model lacks. */
Finisher finish_STP;

/* An instruction that must wait for the slice's runner, and so has not been charged. */
Finisher finish_refusal;

/* The entry of an IRQ or an NMI, which has not been charged. */
Finisher finish_interrupt;

/* An RTS in place of the instruction at pc, which has not been charged either. */
void finish_return(Cpu *cpu);

#endif
