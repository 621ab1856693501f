#include "sim/cpu/trace.h"

static void note_read(TraceStep *step, size_t address) {
    step->reads[step->read_count++] = (uint16_t)address;
}

static void note_write(TraceStep *step, const Cpu *cpu, size_t address) {
    step->writes[step->write_count++] = (Write){(uint16_t)address, cpu->memory[address], 0};
}

/* False if the access has an effect on a device. */
static bool note_operand(TraceStep *step, Cpu *cpu) {
    Mode mode = step->opcode.mode;
    Kind kind = step->opcode.kind;
    Registers r = {.cpu = cpu, .x = cpu->x, .y = cpu->y};
    uint16_t address = operand_address(&r, mode, cpu->pc);
    bool device = cpu->core->traps[address] & TRAP_DEVICE;
    if (mode_has_pointer(mode)) {
        size_t pointer = pointer_address(&r, mode, cpu->pc);
        note_read(step, pointer);
        note_read(step, (uint8_t)(pointer + 1));
    }
    if (kind != KIND_STORE)
        note_read(step, address);
    if (kind == KIND_JUMP) {
        note_read(step, pointer_high(cpu->core, address));
        return !device;
    }
    if (kind == KIND_STORE || kind == KIND_MODIFY) {
        note_write(step, cpu, address);
        return !device;
    }
    if (!device)
        return true;
    step->slot = (int8_t)slot_of(cpu, address);
    step->steady_until = cpu->bus.steady_until(cpu->bus.context, address, cpu_now(cpu).ticks);
    return step->steady_until;
}

static bool note_accesses(TraceStep *step, Cpu *cpu) {
    Opcode opcode = step->opcode;
    switch (opcode.kind) {
    case KIND_CALL:
        note_write(step, cpu, stack_address(cpu, -1));
        __attribute__((fallthrough));
    case KIND_PUSH:
        note_write(step, cpu, stack_address(cpu, 0));
        return true;
    case KIND_RETURN:
        note_read(step, stack_address(cpu, 2));
        __attribute__((fallthrough));
    case KIND_PULL:
    case KIND_MASK:
        if (opcode.kind != KIND_MASK || opcode.operation == OP_PLP)
            note_read(step, stack_address(cpu, 1));
        return true;
    case KIND_JUMP:
        return opcode.mode == MODE_ABS || note_operand(step, cpu);
    default:
        return opcode.mode < MODE_ZP || opcode.kind == KIND_SKIP || note_operand(step, cpu);
    }
}

bool trace_step(Trace *trace, Cpu *cpu) {
    CpuCore *core = cpu->core;
    uint16_t pc = cpu->pc;
    TraceStep *step = &trace->steps[trace->count];
    *step = (TraceStep){.pose = pose_of(cpu),
                        .start = cpu_tally(cpu),
                        .opcode = core->opcodes[cpu->memory[pc]],
                        .slot = NO_SLOT};
    bool harmless = note_accesses(step, cpu);
    uint64_t crossings = core->totals[pc].crossings;
    /* Counted first, as an event from within the instruction may empty the trace. */
    trace->visits[pc] = (uint16_t)trace->count++;
    Tally before = core->elapsed;
    core_execute(cpu, 0);
    step->cost =
        core->elapsed - before - (step->slot == NO_SLOT ? 0 : tally_make(0, 0, core->wait));
    step->value = core->value;
    step->tagged = tags_in_registers(core);
    step->crossings = (uint8_t)(core->totals[pc].crossings - crossings);
    for (unsigned i = 0; i < step->write_count; i++)
        step->writes[i].after = cpu->memory[step->writes[i].address];
    return harmless;
}

const TraceStep *trace_visit(const Trace *trace, uint16_t address) {
    size_t index = trace->visits[address];
    const TraceStep *step = &trace->steps[index];
    return index < trace->count && step->pose.pc == address ? step : NULL;
}

bool trace_is_idle(Trace *trace, const Cpu *cpu, const TraceStep *first) {
    if (!pose_is(&first->pose, cpu))
        return false;
    const TraceStep *end = trace->steps + trace->count;
    /* Backwards, so that what each address first held is what remains. */
    for (const TraceStep *step = end; step-- > first;)
        for (unsigned i = 0; i < step->write_count; i++)
            trace->scratch[step->writes[i].address] = step->writes[i].before;
    for (const TraceStep *step = first; step < end; step++)
        for (unsigned i = 0; i < step->write_count; i++)
            if (trace->scratch[step->writes[i].address] != cpu->memory[step->writes[i].address])
                return false;
    return true;
}
