/* Runs instructions one by one, and notes what each touches. */
#include "sim/waits/trace.h"

#include "sim/cpu/interpreter.h"
#include "sim/cpu/tags.h"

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
    uint16_t address = operand_address(cpu, mode, cpu->pc);
    bool device = cpu->core->traps[address] & TRAP_DEVICE;
    if (mode_has_pointer(mode)) {
        size_t pointer = pointer_address(cpu, mode, cpu->pc);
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
    const CpuBus *bus = &cpu->bus;
    step->device = true;
    step->slot = (int8_t)(bus->slot ? bus->slot(bus->context, address) : NO_SLOT);
    /* An NMOS 6502 reads another register on its way across a page. */
    return bus->steady_until(bus->context, address, cpu_now(cpu).ticks) &&
           (cpu->core->model != CPU_6502 || (uint8_t)address >= index_of(cpu, mode));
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
        return !opcode_has_operand(opcode) || note_operand(step, cpu);
    }
}

static uint8_t record_kind(const TraceStep *step, const Cpu *cpu) {
    switch (step->opcode.kind) {
    case KIND_CALL:
        return LOG_CALL;
    case KIND_RETURN:
        return LOG_RETURN;
    case KIND_JUMP:
        return step->opcode.mode == MODE_ABS ? LOG_JUMP : LOG_INDIRECT;
    default:
        return !((step->pose.p ^ cpu->p) & FLAG_I) ? NO_RECORD
               : cpu->p & FLAG_I                   ? LOG_MASK
                                                   : LOG_UNMASK;
    }
}

/* Takes apart what the step has just cost, from `start` on. */
static void note_cost(TraceStep *step, const CpuCore *core, const Prices *prices, Tally start) {
    Opcode opcode = step->opcode;
    Tally cost = core->elapsed - start, wait = tally_make(0, 0, step->device ? core->wait : 0);
    bool longer = tally_cycles(cost) > opcode.cycles;
    step->row = (uint8_t)price_row(opcode.kind, opcode.mode,
                                   opcode.cycles + (longer && opcode.kind == KIND_BRANCH ? 1U : 0));
    step->stream = (uint8_t)(longer ? STREAM_CLOSED : stream_after(opcode.mode, opcode.cycles));
    step->waited = step->slot == NO_SLOT ? wait : 0;
    step->extra = 0;
    step->extra = cost - step_price(step, core, prices, start) - wait + step->waited;
}

G_GNUC_NO_INLINE FLAT bool trace_step(Trace *trace, Cpu *cpu) {
    CpuCore *core = cpu->core;
    TraceStep *step = &trace->steps[trace->count];
    step->pose = pose_of(cpu);
    step->start = cpu_tally(cpu);
    step->opcode = core->opcodes[cpu->memory[cpu->pc]];
    step->device = false;
    step->slot = NO_SLOT;
    step->read_count = step->write_count = 0;
    trace->visits[cpu->pc] = (uint16_t)trace->count++;
    bool harmless = note_accesses(step, cpu);
    Tally start = core->elapsed;
    execute(cpu, 0);
    step->ticks = (uint32_t)tally_ticks(core->elapsed - start);
    return harmless;
}

bool trace_step_in_full(Trace *trace, Cpu *cpu) {
    CpuCore *core = cpu->core;
    TraceStep *step = &trace->steps[trace->count];
    const uint64_t *crossings = &core->totals[cpu->pc].crossings, crossed = *crossings;
    const Prices *prices = core->now + core->stream;
    Tally start = core->elapsed;
    bool harmless = trace_step(trace, cpu);
    note_cost(step, core, prices, start);
    step->crossings = (uint8_t)(*crossings - crossed);
    step->record = record_kind(step, cpu);
    step->value = core->value;
    step->tagged = tags_in_registers(core);
    for (unsigned i = 0; i < step->write_count; i++)
        step->writes[i].after = cpu->memory[step->writes[i].address];
    return harmless;
}

const TraceStep *trace_visit(const Trace *trace, uint16_t address) {
    size_t index = trace->visits[address];
    const TraceStep *step = &trace->steps[index];
    return index < trace->count && step->pose.pc == address ? step : NULL;
}

/* Whether a write was a push that has been pulled again, which an interrupt may have written over.
 */
static bool is_pulled(const TraceStep *step, const Write *write, const Cpu *cpu) {
    return (step->opcode.kind == KIND_PUSH || step->opcode.kind == KIND_CALL) &&
           write->address <= stack_address(cpu, 0);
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
        for (const Write *write = step->writes; write < step->writes + step->write_count; write++)
            if (trace->scratch[write->address] != cpu->memory[write->address] &&
                !(trace->unbroken && is_pulled(step, write, cpu)))
                return false;
    return true;
}
