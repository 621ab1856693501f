/* The parts of instructions that involve the bus or a watch. Each function finds the
 * instruction at pc already charged, in `elapsed` and `cost`. */
#include "sim/cpu/tags.h"

/* Runs `cycles` before the instruction's end, as the bus is told. */
INLINE uint8_t load(Cpu *cpu, uint16_t address, unsigned cycles) {
    CpuCore *core = cpu->core;
    if (G_LIKELY(!(core->traps[address] & TRAP_DEVICE))) {
        if (core->asked[address] & WATCH_LOAD)
            core_tap(cpu, TAP_LOAD, address);
        return cpu->memory[address];
    }
    Tally end = core->elapsed;
    BusRead read = core_read(cpu, core, address, end - cycles * core->cycle);
    core->elapsed = end;
    core_charge(cpu, tally_make(0, 0, read.wait));
    return (uint8_t)read.value;
}

INLINE void store(Cpu *cpu, uint16_t address, uint8_t value) {
    CpuCore *core = cpu->core;
    if (!(core->traps[address] & TRAP_DEVICE)) {
        if (core->asked[address] & WATCH_STORE)
            core_tap(cpu, TAP_STORE, address);
        core_store(cpu, address, value);
        return;
    }
    Tally end = core->elapsed;
    uint64_t wait = core_write(cpu, core, address, value, end - core->cycle);
    core->elapsed = end;
    core_charge(cpu, tally_make(0, 0, wait));
}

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

/* Two bytes that were read as an address. */
typedef struct {
    uint16_t low, high; /* where from */
    uint16_t value;
} Pointer;

/* In an instruction's last two cycles. */
static Pointer load_pointer(Cpu *cpu, uint16_t low, uint16_t high) {
    unsigned value = load(cpu, low, 2);
    return (Pointer){low, high, (uint16_t)(value | (unsigned)load(cpu, high, 1) << 8)};
}

static void report_write(Cpu *cpu, uint16_t address, uint8_t value, uint8_t before) {
    unsigned traps = cpu->core->asked[address];
    if (traps & WATCH_WRITE)
        report(cpu, LOG_WRITE, address, before)->value = value;
    if (traps & WATCH_TAP)
        core_tap(cpu, TAP_WRITTEN, address);
}

/* The read begins `cycles` before the instruction's end. */
static uint8_t finish_read(Cpu *cpu, uint16_t address, unsigned cycles) {
    uint8_t value = cpu->core->value = load(cpu, address, cycles);
    report_read(cpu, address, value);
    return value;
}

G_GNUC_NO_INLINE static void finish_pointer(Cpu *cpu, uint8_t low) {
    uint8_t high = low + 1;
    report_read(cpu, low, load(cpu, low, 0));
    report_read(cpu, high, load(cpu, high, 0));
}

FLAT bool finish_access(Cpu *cpu, Registers *r) {
    CpuCore *core = cpu->core;
    Opcode opcode = core->opcodes[cpu->memory[cpu->pc]];
    if (mode_has_pointer(opcode.mode)) {
        size_t pointer = pointer_address(r, opcode.mode, cpu->pc);
        if (core->traps[pointer] & TRAP_POINTER)
            finish_pointer(cpu, (uint8_t)pointer);
    }
    uint16_t address = (uint16_t)core->address;
    uint8_t before = cpu->memory[address], read = 0;
    bool writes = opcode.kind == KIND_STORE || opcode.kind == KIND_MODIFY;
    if (opcode.kind != KIND_STORE) {
        read = load(cpu, address, opcode.kind == KIND_MODIFY ? 3 : 1);
        core->value = apply(r, opcode.row, read);
    }
    if (writes)
        store(cpu, address, core->value);
    if (core->traps[address] & TRAP_TAG)
        tags_follow(cpu, opcode, address);
    if (opcode.kind != KIND_STORE)
        report_read(cpu, address, read);
    if (writes)
        report_write(cpu, address, core->value, before);
    cpu->pc += opcode.length;
    core->open = false;
    return !tags_in_registers(core);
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
    tags_follow(cpu, opcode, address);
    cpu->pc = (uint16_t)(pc + opcode.length + displacement);
    core->open = opcode.mode == MODE_IMM || (opcode.kind == KIND_TEST && !displacement);
    if (displacement)
        count_jump(core, pc);
}

G_GNUC_NO_INLINE static void jump_indirect(Cpu *cpu) {
    CpuCore *core = cpu->core;
    uint16_t pc = cpu->pc, low = (uint16_t)core->address, high = pointer_high(core, low);
    Pointer pointer = load_pointer(cpu, low, high);
    report_read(cpu, low, (uint8_t)pointer.value);
    report_read(cpu, high, (uint8_t)(pointer.value >> 8));
    report(cpu, LOG_INDIRECT, pointer.value, core->tags[high]);
    cpu->pc = pointer.value;
    count_jump(core, pc);
}

INLINE void take_turn(Cpu *cpu, const Record *record) {
    cpu->turns++;
    if (cpu->log.turn)
        cpu->log.turn(cpu->log.turn_context, record);
}

static void enter_handler(Cpu *cpu, uint16_t resume, uint16_t sources, bool software) {
    CpuCore *core = cpu->core;
    bool wrapped = push_word(cpu, resume);
    wrapped |= push(cpu, (cpu->p & ~(unsigned)FLAG_B) | FLAG_ONE | (software ? FLAG_B : 0));
    set_flag(cpu, core->model == CPU_6502 ? FLAG_I : FLAG_I | FLAG_D, FLAG_I);
    uint16_t handler = load_pointer(cpu, IRQ_VECTOR, IRQ_VECTOR + 1).value;
    Record *record = report(cpu, LOG_INTERRUPT, handler, sources);
    record->pc = resume;
    core->tags[stack_address(cpu, 1)] = core->tags[stack_address(cpu, 2)] = 0;
    core->tags[stack_address(cpu, 3)] = record->end;
    tags_interrupt(core, record->end);
    take_turn(cpu, record);
    if (wrapped)
        report(cpu, LOG_WRAP, 0, 0);
    cpu->pc = handler;
    core->open = false;
}

void finish_interrupt(Cpu *cpu) {
    CpuCore *core = cpu->core;
    waits_interrupt(cpu);
    uint16_t sources = cpu->bus.pending(cpu->bus.context);
    core->cost = (*core->costs[core->open])[OPCODE_BRK][cpu->pc % PAGE_BYTES] - tally_make(1, 0, 0);
    core->elapsed += core->cost;
    enter_handler(cpu, cpu->pc, sources, false);
}

static void return_from_interrupt(Cpu *cpu) {
    CpuCore *core = cpu->core;
    cpu->p = pull(cpu) | FLAG_ONE | FLAG_B;
    uint16_t target = (uint16_t)pull_word(cpu);
    Tag frame = core->tags[stack_address(cpu, 0)];
    Record *record = report(cpu, LOG_RTI, target, frame);
    record->value = cpu->p;
    take_turn(cpu, record);
    tags_resume(core, frame);
    cpu->pc = target;
    core->irq_due = core->irq && !(cpu->p & FLAG_I);
    waits_resume(cpu);
}

static void set_stack(Cpu *cpu) {
    uint8_t before = cpu->s;
    cpu->s = cpu->x;
    Record *record = report(cpu, LOG_TXS, before, cpu->core->held.x);
    record->value = MIN(cpu->lowest_s, before);
    take_turn(cpu, record);
    cpu->lowest_s = cpu->s ? cpu->s : UINT8_MAX;
    cpu->pc++;
    cpu->core->open = true;
}

static void read_stack(Cpu *cpu) {
    Registers r = registers_load(cpu);
    do_TSX(&r);
    registers_save(&r);
    cpu->core->held.x = report(cpu, LOG_TSX, 0, 0)->end;
    cpu->pc++;
    cpu->core->open = true;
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
    } else if (operation == OP_TSX) {
        read_stack(cpu);
    } else if (operation == OP_BRK) {
        core->irq_due = false;
        enter_handler(cpu, cpu->pc + 2, cpu->brk_sources, true);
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
    uint16_t target = (uint16_t)(pull_word(cpu) + 1);
    report(cpu, LOG_RETURN, target, core->tags[stack_address(cpu, 0)]);
    cpu->pc = target;
    core->held = (HeldTags){0};
    if (!core->in_slice)
        core_fold(core);
}
