/* The instructions that the interpreter does not finish itself: those that are trapped, and those
 * that are rare. Each function finds the instruction at pc already charged, in `elapsed` and
 * `cost`, with the stream closed and its operand's address in `address`. */
#ifndef QPROF_FINISH_H
#define QPROF_FINISH_H

#include "sim/cpu/core.h"

/* A load, a store of `value` or a modification. */
Finisher finish_read, finish_store, finish_modify;

/* ADC or SBC in decimal mode; BBR or BBS; an indirect JMP; a JSR. */
Finisher finish_decimal, finish_test, finish_jump, finish_call;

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
