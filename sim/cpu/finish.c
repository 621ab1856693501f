/* The parts of instructions that involve the bus or the observer. Each function finds the
 * instruction at pc already charged, in `elapsed` and `cost`. */
#include "sim/cpu/core.h"

/* Runs `cycles` before the instruction's end, as the bus is told. */
INLINE uint8_t load(Cpu *cpu, uint16_t address, unsigned cycles) {
    CpuCore *core = cpu->core;
    if (G_LIKELY(!(core->traps[address] & TRAP_DEVICE)))
        return cpu->memory[address];
    Tally end = core->elapsed;
    BusRead read = core_read(cpu, core, address, end - cycles * core->cycle);
    core->elapsed = end;
    core_charge(cpu, tally_make(0, 0, read.wait));
    return (uint8_t)read.value;
}

INLINE void store(Cpu *cpu, uint16_t address, uint8_t value) {
    CpuCore *core = cpu->core;
    if (!(core->traps[address] & TRAP_DEVICE)) {
        cpu_poke(cpu, address, value);
        return;
    }
    Tally end = core->elapsed;
    uint64_t wait = core_write(cpu, core, address, value, end - core->cycle);
    core->elapsed = end;
    core_charge(cpu, tally_make(0, 0, wait));
}

/* Sends an event that encloses the instruction just ended. */
INLINE void report(Cpu *cpu, Event *event) {
    const CpuCore *core = cpu->core;
    event->start = core_time(core, core->elapsed - core->cost);
    event->end = core_time(core, core->elapsed);
    event->s = cpu->s;
    core_send(cpu, event);
}

INLINE void report_access(Cpu *cpu, Trap watch, uint16_t pc, uint16_t address, uint8_t value) {
    uint8_t kind = watch == WATCH_READ ? EVENT_READ : EVENT_WRITE;
    if (core_must_send(cpu, cpu->core->traps[address], address, watch))
        report(cpu, &(Event){.kind = kind, .pc = pc, .target = address, .value = value});
}

/* Two bytes that were read as an address. */
typedef struct {
    uint16_t low, high; /* where from */
    uint16_t value;
} Pointer;

G_GNUC_NO_INLINE static void report_pointer(Cpu *cpu, uint16_t pc, Pointer pointer) {
    report_access(cpu, WATCH_READ, pc, pointer.low, (uint8_t)pointer.value);
    report_access(cpu, WATCH_READ, pc, pointer.high, (uint8_t)(pointer.value >> 8));
}

/* In an instruction's last two cycles. */
static Pointer load_pointer(Cpu *cpu, uint16_t low, uint16_t high) {
    unsigned value = load(cpu, low, 2);
    return (Pointer){low, high, (uint16_t)(value | (unsigned)load(cpu, high, 1) << 8)};
}

static void finish_store(Cpu *cpu, uint16_t address, uint8_t value) {
    store(cpu, address, value);
    report_access(cpu, WATCH_WRITE, cpu->pc, address, value);
}

/* The read begins `cycles` before the instruction's end. */
static uint8_t finish_read(Cpu *cpu, uint16_t address, unsigned cycles) {
    uint8_t value = cpu->core->value = load(cpu, address, cycles);
    report_access(cpu, WATCH_READ, cpu->pc, address, value);
    return value;
}

G_GNUC_NO_INLINE static void finish_pointer(Cpu *cpu, uint8_t low) {
    uint8_t high = low + 1;
    report_access(cpu, WATCH_READ, cpu->pc, low, cpu->memory[low]);
    report_access(cpu, WATCH_READ, cpu->pc, high, cpu->memory[high]);
}

FLAT bool finish_access(Cpu *cpu, Registers *r) {
    CpuCore *core = cpu->core;
    Opcode opcode = core->opcodes[cpu->memory[cpu->pc]];
    if (mode_has_pointer(opcode.mode)) {
        size_t pointer = pointer_address(r, opcode.mode, cpu->pc);
        if (core->traps[pointer] & TRAP_POINTER)
            finish_pointer(cpu, (uint8_t)pointer);
    }
    if (opcode.kind != KIND_STORE) {
        uint8_t value =
            finish_read(cpu, (uint16_t)core->address, opcode.kind == KIND_MODIFY ? 3 : 1);
        core->value = apply(r, opcode.row, value);
    }
    if (opcode.kind == KIND_STORE || opcode.kind == KIND_MODIFY)
        finish_store(cpu, (uint16_t)core->address, core->value);
    cpu->pc += opcode.length;
    core->open = false;
    return true;
}

static void add_in_decimal(Registers *r, Operation operation, uint8_t value) {
    bool nmos = r->cpu->core->model == CPU_6502;
    (operation == OP_ADC ? decimal_add : decimal_subtract)(r, value, nmos);
    if (!nmos)
        core_charge(r->cpu, r->cpu->core->cycle);
}

/* Returns the displacement of a BBR or BBS, having charged for taking it. */
static int take_branch(Cpu *cpu) {
    CpuCore *core = cpu->core;
    int displacement = (int)(int8_t)cpu->memory[cpu->pc + 2];
    int after = cpu->pc + 3;
    core_charge(cpu, core->cycle);
    if ((after ^ (after + displacement)) & ~0xFF) {
        core_charge(cpu, core->cycle);
        core->totals[cpu->pc].crossings++;
    }
    return displacement;
}

static void count_jump(CpuCore *core, uint16_t pc) {
    core->impatient = --core->patience[pc] < 0;
    core->address = pc;
}

G_GNUC_NO_INLINE void finish_operand(Cpu *cpu) {
    CpuCore *core = cpu->core;
    uint16_t pc = cpu->pc, address = (uint16_t)core->address;
    Opcode opcode = core->opcodes[cpu->memory[pc]];
    Registers r = registers_load(cpu);
    if (mode_has_pointer(opcode.mode))
        finish_pointer(cpu, (uint8_t)pointer_address(&r, opcode.mode, pc));
    uint8_t value = opcode.mode == MODE_IMM ? cpu->memory[address] : finish_read(cpu, address, 1);
    int displacement = 0;
    if (opcode.kind == KIND_SUM)
        add_in_decimal(&r, opcode.operation, value);
    else if (apply(&r, opcode.row, value))
        displacement = take_branch(cpu);
    registers_save(&r);
    cpu->pc = (uint16_t)(pc + opcode.length + displacement);
    core->open = opcode.mode == MODE_IMM || (opcode.kind == KIND_TEST && !displacement);
    if (displacement)
        count_jump(core, pc);
}

static void log_flow(Cpu *cpu, FlowKind kind, uint16_t target) {
    CpuCore *core = cpu->core;
    *core->log_next++ =
        (Flow){core->elapsed - core->cost, core->elapsed, target, cpu->s, (uint8_t)kind, cpu->pc};
    cpu->pc = target;
    core_flush(cpu);
}

G_GNUC_NO_INLINE static void jump_indirect(Cpu *cpu) {
    CpuCore *core = cpu->core;
    uint16_t pc = cpu->pc, low = (uint16_t)core->address, high = low + 1;
    if (core->model == CPU_6502)
        high = (uint16_t)((low & 0xFF00) | (high & 0xFF));
    Pointer pointer = load_pointer(cpu, low, high);
    log_flow(cpu, FLOW_INDIRECT, pointer.value);
    report_pointer(cpu, pc, pointer);
    count_jump(core, pc);
}

static void enter_handler(Cpu *cpu, uint16_t resume, uint16_t sources) {
    bool software = sources == 1 << SOURCE_BRK;
    push_word(cpu, resume);
    push(cpu, (cpu->p & ~(unsigned)FLAG_B) | FLAG_ONE | (software ? FLAG_B : 0));
    set_flag(cpu, cpu->core->model == CPU_6502 ? FLAG_I : FLAG_I | FLAG_D, FLAG_I);
    cpu->pc = load_pointer(cpu, IRQ_VECTOR, IRQ_VECTOR + 1).value;
    cpu->core->open = false;
    report(cpu,
           &(Event){.kind = EVENT_INTERRUPT, .pc = resume, .target = cpu->pc, .sources = sources});
}

void finish_interrupt(Cpu *cpu) {
    CpuCore *core = cpu->core;
    waits_interrupt(cpu);
    uint16_t sources = cpu->bus.pending(cpu->bus.context);
    core->cost = (*core->costs[core->open])[OPCODE_BRK][cpu->pc % PAGE_BYTES] - tally_make(1, 0, 0);
    core->elapsed += core->cost;
    enter_handler(cpu, cpu->pc, sources);
}

static void return_from_interrupt(Cpu *cpu) {
    Event event = {.kind = EVENT_RTI, .pc = cpu->pc};
    event.value = cpu->p = pull(cpu) | FLAG_ONE | FLAG_B;
    event.target = cpu->pc = (uint16_t)pull_word(cpu);
    report(cpu, &event);
    cpu->core->irq_due = cpu->core->irq && !(cpu->p & FLAG_I);
    waits_resume(cpu);
}

static void set_stack(Cpu *cpu) {
    Event event = {.kind = EVENT_TXS, .pc = cpu->pc++, .value = cpu->s};
    cpu->s = cpu->x;
    cpu->core->open = true;
    report(cpu, &event);
}

G_GNUC_NO_INLINE static void finish_rare_control(Cpu *cpu, Operation operation) {
    CpuCore *core = cpu->core;
    switch (operation) {
    case OP_JMP:
        jump_indirect(cpu);
        break;
    case OP_WAI:
        cpu->state = cpu->never_interrupted ? CPU_HALTED : CPU_WAITING;
        if (cpu->state == CPU_WAITING)
            cpu->pc++;
        break;
    case OP_STP:
        cpu->state = CPU_HALTED;
        break;
    default:
        core_charge(cpu, -core->cost);
        cpu->state = CPU_ILLEGAL;
    }
}

void finish_control(Cpu *cpu) {
    CpuCore *core = cpu->core;
    Operation operation = core->opcodes[cpu->memory[cpu->pc]].operation;
    core->open = false;
    if (G_LIKELY(operation == OP_RTI)) {
        return_from_interrupt(cpu);
    } else if (operation == OP_TXS) {
        set_stack(cpu);
    } else if (operation == OP_BRK) {
        core->irq_due = false;
        enter_handler(cpu, cpu->pc + 2, 1 << SOURCE_BRK);
    } else {
        finish_rare_control(cpu, operation);
    }
}

void cpu_return(Cpu *cpu) {
    CpuCore *core = cpu->core;
    core->marks[cpu->pc] |= MARK_SEEN;
    costs_make_room(core, cpu->pc);
    core->cost = 0;
    core_charge(cpu, (*core->costs[core->open])[OPCODE_RTS][cpu->pc % PAGE_BYTES]);
    core->open = false;
    log_flow(cpu, FLOW_RETURN, (uint16_t)(pull_word(cpu) + 1));
    if (!core->in_slice)
        core_fold(core);
}
