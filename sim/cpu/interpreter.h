/* Runs instructions. */
#ifndef QPROF_INTERPRETER_H
#define QPROF_INTERPRETER_H

#include "sim/cpu/core.h"

/* Chooses the handlers for the core's model. */
void interpreter_init(CpuCore *core, bool timed);

/* Takes the interrupt that is due, or runs the instruction at pc. Goes on until the core's limit, a
 * full log, an address that is not free, or something that the waits must see. */
void interpret(Cpu *cpu);

INLINE void log_step(Cpu *cpu) {
    const uint8_t *code = cpu->memory + cpu->pc;
    Opcode opcode = cpu->core->opcodes[code[0]];
    Record *record = cpu_append(cpu, LOG_STEP);
    record->value = code[0];
    record->target = opcode_has_operand(opcode) ? operand_address(cpu, opcode.mode, cpu->pc) : 0;
    StepData data = {
        cpu->a, cpu->x, cpu->y, cpu->p, {code[1], code[2]}, cpu->memory[record->target], 0};
    memcpy(&record->data, &data, sizeof data);
}

/* Runs the instruction at pc, which is ready to run, and any more that start before `limit`. */
INLINE void execute(Cpu *cpu, Tally limit) {
    CpuCore *core = cpu->core;
    core->limit = limit;
    if (G_UNLIKELY(core->tracing)) {
        log_step(cpu);
        core->limit = 0;
    }
    interpret(cpu);
}

#endif
