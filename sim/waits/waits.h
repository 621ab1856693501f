/* Wait loops: those with a pass that leaves registers and memory unchanged.
 *
 * probe.c finds them, and loops.c keeps their paths. waits.c then follows the CPU round each, from
 * its head until it leaves that path, and logs the time as waiting. All this depends only on what
 * the program does: not on where slices end, nor on whether replay.c skips the passes. */
#ifndef QPROF_WAITS_H
#define QPROF_WAITS_H

#include "sim/cpu/core.h"

Waits *waits_new(void);
void waits_free(Waits *waits);

/* Before an instruction that is not free; `fresh` if nothing has run at its address before. */
void waits_notice(Cpu *cpu, bool fresh);

/* After a jump or branch has run out of patience. */
void waits_consider(Cpu *cpu, uint16_t jump);

/* While the core is `careful`: in place of execute(), and at the ends of a slice. */
void waits_run(Cpu *cpu, Tally limit);
void waits_begin_slice(Cpu *cpu);
void waits_end_slice(Cpu *cpu);

/* For anything that no wait loop does. */
void waits_stop(Cpu *cpu);

/* Before an interrupt's entry, and after an RTI that has `resumed`. */
void waits_interrupt(Cpu *cpu);
void waits_resume(Cpu *cpu);

#endif
