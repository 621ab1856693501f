/* The parts of instructions that involve the bus, a watch or an interrupt. */
#include "sim/cpu/finish.h"

#include "sim/cpu/costs.h"
#include "sim/cpu/tags.h"

enum { NMI_VECTOR = 0xFFFA, IRQ_VECTOR = 0xFFFE, INTERRUPT_CYCLES = 7, RTS_CYCLES = 6 };

INLINE Opcode present_opcode(const Cpu *cpu) { return cpu->core->opcodes[cpu->memory[cpu->pc]]; }

/* Accesses. Each is in the cycle that starts `cycles` before the instruction's end. */

INLINE uint8_t load(Cpu *cpu, uint16_t address, unsigned cycles) {
    if (cpu->core->traps[address] & TRAP_DEVICE)
        return read_device(cpu, address, cycles);
    if (cpu->core->asked[address] & WATCH_LOAD)
        core_tap(cpu, TAP_LOAD, address);
    return cpu->memory[address];
}

INLINE void store(Cpu *cpu, uint16_t address, uint8_t value) {
    if (cpu->core->traps[address] & TRAP_DEVICE) {
        write_device(cpu, address, value, 1);
        return;
    }
    if (cpu->core->asked[address] & WATCH_STORE)
        core_tap(cpu, TAP_STORE, address);
    core_store(cpu, address, value);
}

/* The cycle that an indexed access to a device spends on its address is a read. An NMOS 6502 reads
 * before the carry into the page. A 65C02 reads the target if there is no carry and the mode is
 * absolute, and otherwise only code or the pointer. */
G_GNUC_NO_INLINE static void read_while_indexing(Cpu *cpu, Opcode opcode) {
    CpuCore *core = cpu->core;
    uint16_t address = (uint16_t)core->address;
    bool crosses = (uint8_t)address < index_of(cpu, opcode.mode), nmos = core->model == CPU_6502;
    bool always = opcode.kind == KIND_STORE || opcode.cycles >= 7;
    if (nmos ? !always && !crosses : !always || crosses || opcode.mode == MODE_IZY)
        return;
    address = (uint16_t)(address - (crosses ? 0x100 : 0));
    if (core->traps[address] & TRAP_DEVICE)
        read_device(cpu, address, opcode.kind == KIND_MODIFY ? 4 : 2);
}

/* Records */

/* Logs the instruction at pc, which has just ended. */
INLINE Record *report(Cpu *cpu, RecordKind kind, uint16_t target, uint64_t data) {
    const CpuCore *core = cpu->core;
    Record *record = cpu_append(cpu, kind);
    record->start = core_moment(core, core->elapsed - core->cost);
    record->target = target;
    record->data = data;
    return record;
}

INLINE void report_read(Cpu *cpu, uint16_t address, uint8_t value) {
    if (cpu->core->asked[address] & WATCH_READ)
        report(cpu, LOG_READ, address, 0)->value = value;
}

INLINE void report_write(Cpu *cpu, uint16_t address, uint8_t value, uint8_t before) {
    if (cpu->core->asked[address] & WATCH_WRITE)
        report(cpu, LOG_WRITE, address, before)->value = value;
    if (cpu->core->asked[address] & WATCH_TAP)
        core_tap(cpu, TAP_WRITTEN, address);
}

/* After the record of an interrupt, an RTI or a TXS. */
INLINE void take_turn(Cpu *cpu, const Record *record) {
    cpu->turns++;
    if (cpu->log.turn)
        cpu->log.turn(cpu->log.turn_context, record);
}

/* Operands */

/* A device may yet log something from within the instruction, and time never goes back. So before
 * one, the records of the pointer stand at the instruction's start. */
G_GNUC_NO_INLINE static void read_pointer(Cpu *cpu, uint8_t low) {
    CpuCore *core = cpu->core;
    Tally early = cpu_is_device(cpu, (uint16_t)core->address) ? core->cost : 0;
    core->elapsed -= early;
    core->cost -= early;
    uint8_t high = low + 1;
    report_read(cpu, low, load(cpu, low, 0));
    report_read(cpu, high, load(cpu, high, 0));
    core->elapsed += early;
    core->cost += early;
}

G_GNUC_NO_INLINE static void follow_tags(CpuCore *core, Opcode opcode) {
    tags_follow(core, opcode.operation, opcode.kind, opcode.mode, core->address);
}

/* What comes before the access to an operand. Returns its address. */
INLINE uint16_t approach(Cpu *cpu, Opcode opcode) {
    CpuCore *core = cpu->core;
    if (mode_has_pointer(opcode.mode)) {
        size_t pointer = pointer_address(cpu, opcode.mode, cpu->pc);
        if (core->traps[pointer] & TRAP_POINTER)
            read_pointer(cpu, (uint8_t)pointer);
    }
    unsigned traps = core->traps[core->address];
    if (traps & TRAP_DEVICE && (opcode.mode == MODE_IZY || opcode.mode > MODE_ABS))
        read_while_indexing(cpu, opcode);
    if (traps & TRAP_TAG)
        follow_tags(core, opcode);
    return (uint16_t)core->address;
}

FLAT void finish_read(Cpu *cpu) {
    Opcode opcode = present_opcode(cpu);
    uint16_t address = approach(cpu, opcode);
    uint8_t value = cpu->core->value = load(cpu, address, 1);
    report_read(cpu, address, value);
    apply(cpu, opcode.row, value);
    cpu->pc += opcode.length;
}

FLAT void finish_store(Cpu *cpu) {
    Opcode opcode = present_opcode(cpu);
    uint16_t address = approach(cpu, opcode);
    uint8_t value = cpu->core->value, before = cpu->memory[address];
    store(cpu, address, value);
    report_write(cpu, address, value, before);
    cpu->pc += opcode.length;
}

void finish_modify(Cpu *cpu) {
    Opcode opcode = present_opcode(cpu);
    uint16_t address = approach(cpu, opcode);
    uint8_t old = load(cpu, address, 3), value = apply(cpu, opcode.row, old);
    if (cpu_is_device(cpu, address))
        access_again(cpu, address, old);
    store(cpu, address, value);
    report_read(cpu, address, old);
    report_write(cpu, address, value, old);
    cpu->pc += opcode.length;
}

void finish_decimal(Cpu *cpu) {
    CpuCore *core = cpu->core;
    Opcode opcode = present_opcode(cpu);
    bool nmos = core->model == CPU_6502, immediate = opcode.mode == MODE_IMM;
    uint16_t address = immediate ? (uint16_t)core->address : approach(cpu, opcode);
    uint8_t value = core->value = immediate ? cpu->memory[address] : load(cpu, address, 1);
    (opcode.operation == OP_ADC ? decimal_add : decimal_subtract)(cpu, value, nmos);
    if (!nmos)
        core_charge(cpu, core->cycle);
    if (!immediate)
        report_read(cpu, address, value);
    cpu->pc += opcode.length;
}

static void jump(Cpu *cpu, uint16_t target) {
    CpuCore *core = cpu->core;
    core->address = cpu->pc;
    core->impatient = --core->patience[cpu->pc] < 0;
    if (core->impatient)
        core_stop(core);
    cpu->pc = target;
}

void finish_test(Cpu *cpu) {
    CpuCore *core = cpu->core;
    uint16_t address = (uint16_t)core->address, after = cpu->pc + 3;
    uint16_t target = (uint16_t)(after + (int8_t)cpu->memory[cpu->pc + 2]);
    uint8_t value = load(cpu, address, 0);
    bool taken = apply(cpu, present_opcode(cpu).row, value),
         crosses = taken && (target ^ after) > 0xFF;
    core_charge(cpu, core->cycle * (unsigned)(taken + crosses));
    core->totals[cpu->pc].crossings += crosses;
    report_read(cpu, address, value);
    if (taken) {
        jump(cpu, target);
    } else {
        cpu->pc = after;
        core->stream = core->after[STREAM_ANY_NEXT]->stream;
    }
}

void finish_jump(Cpu *cpu) {
    CpuCore *core = cpu->core;
    uint16_t low = (uint16_t)core->address, high = pointer_high(core, low);
    uint8_t low_byte = load(cpu, low, 2), high_byte = load(cpu, high, 1);
    uint16_t target = (uint16_t)(high_byte << 8 | low_byte);
    report_read(cpu, low, low_byte);
    report_read(cpu, high, high_byte);
    report(cpu, LOG_INDIRECT, target, core->tags[high]);
    jump(cpu, target);
}

void finish_call(Cpu *cpu) {
    uint8_t low = cpu->memory[cpu->pc + 1];
    bool wrapped = push_word(cpu, cpu->pc + 2U);
    uint16_t target = (uint16_t)(cpu->memory[cpu->pc + 2] << 8 | low);
    cpu->core->tags[stack_address(cpu, 1)] = 0;
    cpu->core->tags[stack_address(cpu, 2)] = report(cpu, LOG_CALL, target, 0)->end;
    if (wrapped)
        report(cpu, LOG_WRAP, 0, 0);
    cpu->pc = target;
}

void finish_RTS(Cpu *cpu) {
    uint16_t target = (uint16_t)(pull_word(cpu) + 1);
    report(cpu, LOG_RETURN, target, cpu->core->tags[stack_address(cpu, 0)]);
    cpu->pc = target;
}

/* Interrupts and the stack pointer */

void finish_wrap(Cpu *cpu) {
    report(cpu, LOG_WRAP, 0, 0);
    cpu->pc++;
}

/* In an entry's last two cycles, whose waits belong to no instruction. */
G_GNUC_NO_INLINE static uint16_t read_vector(Cpu *cpu, uint16_t vector, bool software) {
    Tally before = cpu->core->counters[cpu->pc];
    uint8_t bytes[2];
    for (uint16_t i = 0; i < 2; i++) {
        uint16_t address = vector + i;
        bytes[i] =
            cpu_is_device(cpu, address) ? read_device(cpu, address, 2U - i) : cpu->memory[address];
    }
    if (!software)
        cpu->core->counters[cpu->pc] = before;
    return (uint16_t)word_at(bytes);
}

INLINE void enter_handler(Cpu *cpu, uint16_t vector, uint16_t sources, bool software) {
    CpuCore *core = cpu->core;
    uint16_t resume = (uint16_t)(cpu->pc + (software ? 2 : 0));
    bool wrapped = push_word(cpu, resume);
    wrapped |= push(cpu, (status(cpu) & ~(unsigned)FLAG_B) | FLAG_ONE | (software ? FLAG_B : 0));
    set_flag(cpu, core->model == CPU_6502 ? FLAG_I : FLAG_I | FLAG_D, FLAG_I);
    uint16_t handler = (core->traps[vector] | core->traps[vector + 1]) & TRAP_DEVICE
                           ? read_vector(cpu, vector, software)
                           : (uint16_t)word_at(cpu->memory + vector);
    Record *record = report(cpu, LOG_INTERRUPT, handler, sources);
    record->pc = resume;
    core->tags[stack_address(cpu, 1)] = core->tags[stack_address(cpu, 2)] = 0;
    core->tags[stack_address(cpu, 3)] = core->unpolled = record->end;
    tags_interrupt(core, record->end);
    take_turn(cpu, record);
    if (G_UNLIKELY(wrapped))
        report(cpu, LOG_WRAP, 0, 0);
    cpu->pc = handler;
    core->alerts &= (uint8_t)~ALERT_DUE;
}

void finish_BRK(Cpu *cpu) { enter_handler(cpu, IRQ_VECTOR, cpu->brk_sources, true); }

INLINE Tally price_now(const Cpu *cpu, unsigned cycles) {
    const CpuCore *core = cpu->core;
    return core_price(core, core->now + core->stream, price_row(KIND_SYSTEM, MODE_IMP, cycles),
                      cpu->pc, core->elapsed);
}

FLAT void finish_interrupt(Cpu *cpu) {
    CpuCore *core = cpu->core;
    bool nmi = core->alerts & ALERT_NMI;
    Tally cost = price_now(cpu, INTERRUPT_CYCLES) - tally_make(1, 0, 0);
    core->alerts &= (uint8_t)~ALERT_NMI;
    uint16_t sources = (nmi ? cpu->bus.nmi_pending : cpu->bus.pending)(cpu->bus.context);
    core->elapsed += core->cost = cost;
    core->stream = STREAM_CLOSED;
    enter_handler(cpu, nmi ? NMI_VECTOR : IRQ_VECTOR, sources, false);
}

/* Unlike CLI and PLP, it changes the I flag in time for an interrupt. */
FLAT void finish_RTI(Cpu *cpu) {
    CpuCore *core = cpu->core;
    do_PLP(cpu);
    uint16_t target = (uint16_t)pull_word(cpu);
    Tag frame = core->tags[stack_address(cpu, 0)];
    Record *record = report(cpu, LOG_RTI, target, frame);
    record->value = cpu->p;
    tags_resume(core, frame);
    take_turn(cpu, record);
    cpu->pc = target;
    core->alerts &= (uint8_t)~ALERT_DUE;
    if (core_is_interruptible(core, cpu->p))
        core->alerts |= ALERT_DUE;
    core->resumed = core->bookmarked[cpu->s];
    if (core->resumed)
        core_stop(core);
}

INLINE void end_implied(Cpu *cpu) {
    cpu->pc++;
    cpu->core->stream = cpu->core->after[STREAM_AGAIN]->stream;
}

FLAT void finish_TXS(Cpu *cpu) {
    uint8_t before = cpu->s;
    cpu->s = (uint8_t)cpu->x;
    Record *record = report(cpu, LOG_TXS, before, cpu->core->held.x);
    record->value = MIN(cpu->lowest_s, before);
    cpu->lowest_s = cpu->s ? cpu->s : UINT8_MAX;
    take_turn(cpu, record);
    end_implied(cpu);
}

FLAT void finish_TSX(Cpu *cpu) {
    do_TSX(cpu);
    cpu->core->held.x = report(cpu, LOG_TSX, 0, 0)->end;
    end_implied(cpu);
}

void finish_return(Cpu *cpu) {
    CpuCore *core = cpu->core;
    core->marks[cpu->pc] |= MARK_SEEN;
    costs_make_room(core, cpu->pc);
    core->cost = 0;
    core_charge(cpu, price_now(cpu, RTS_CYCLES));
    finish_RTS(cpu);
    core->stream = STREAM_CLOSED;
    core->held = (HeldTags){0};
}

/* Stopping */

void finish_refusal(Cpu *cpu) {
    cpu->core->alerts &= (uint8_t)~ALERT_DUE;
    core_stop(cpu->core);
}

void finish_WAI(Cpu *cpu) {
    cpu->state = cpu->never_interrupted ? CPU_HALTED : CPU_WAITING;
    if (cpu->state == CPU_WAITING)
        cpu->pc++;
    core_stop(cpu->core);
}

void finish_STP(Cpu *cpu) {
    cpu->state = present_opcode(cpu).operation == OP_STP ? CPU_HALTED : CPU_ILLEGAL;
    if (cpu->state == CPU_ILLEGAL)
        core_charge(cpu, -cpu->core->cost);
    core_stop(cpu->core);
}
