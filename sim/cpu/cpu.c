/* Slices, interrupts and the events that come before an instruction. */
#include "sim/cpu/tags.h"

#include <glib.h>

static void discard(void *context) {
    Cpu *cpu = context;
    cpu->log.next = cpu->core->discarded;
}

void cpu_discard_log(Cpu *cpu) {
    Record *records = cpu->core->discarded;
    cpu->log = (Log){records, records + DISCARDED_RECORDS, cpu, .drain = discard};
}

static void make_core(Cpu *cpu, CpuModel model) {
    CpuCore *core = cpu->core = g_new0(CpuCore, 1);
    core->model = model;
    core->stolen = core->nothing_stolen;
    memset(core->traps + STACK_PAGE, TRAP_TAG, STACK_PAGE);
    core->traps[0xFF] = TRAP_POINTER;
    waits_init(core);
    costs_init(core);
}

void cpu_init(Cpu *cpu, CpuModel model, CpuBus bus, unsigned shortcuts) {
    *cpu = (Cpu){.s = 0xFF, .p = FLAG_ONE | FLAG_B | FLAG_I, .lowest_s = 0xFF, .bus = bus};
    cpu->shortcuts = shortcuts;
    make_core(cpu, model);
    cpu_discard_log(cpu);
    cpu_set_page_mode(cpu, true);
}

/* One of the machine's traps, which is `bit` in `table`, for each page that has any. */
static void transfer_trap(Cpu *cpu, Transfer *transfer, const uint8_t *table, unsigned bit,
                          Trap trap) {
    enum { PAGE = 0x100 };
    for (size_t page = 0; page < MEMORY_SIZE; page += PAGE) {
        uint8_t any = 0, bytes[PAGE];
        for (size_t i = 0; i < PAGE; i++)
            any |= bytes[i] = transfer->restoring ? 0 : table[page + i] & (uint8_t)bit;
        TRANSFER(transfer, any);
        if (any)
            TRANSFER(transfer, bytes);
        for (size_t i = 0; any && transfer->restoring && i < PAGE; i++)
            cpu_trap(cpu, (uint16_t)(page + i), 1, trap, bytes[i]);
    }
}

void cpu_transfer(Cpu *cpu, Transfer *transfer) {
    g_assert(!cpu->core->in_slice);
    if (transfer->restoring) {
        CpuModel model = cpu->core->model;
        cpu_deinit(cpu);
        make_core(cpu, model);
        if (cpu->log.drain == discard)
            cpu_discard_log(cpu);
    }
    CpuCore *core = cpu->core;
    TRANSFER_MEMBERS(transfer, cpu, pc, log);
    TRANSFER_MEMBERS(transfer, core, base, stolen);
    TRANSFER_MEMBERS(transfer, core, told_ticks, announced);
    transfer_trap(cpu, transfer, core->traps, TRAP_DEVICE, TRAP_DEVICE);
    transfer_trap(cpu, transfer, core->marks, MARK_ENTER, TRAP_ENTER);
    cpu_set_page_mode(cpu, core->page_mode);
}

void cpu_deinit(Cpu *cpu) {
    waits_deinit(cpu->core);
    g_free(cpu->core);
}

static void review_pointer(CpuCore *core, uint8_t address) {
    uint8_t *traps = core->traps;
    bool special = address == 0xFF || (traps[address] | traps[address + 1]) & WATCH_READ;
    traps[address] = (uint8_t)((traps[address] & ~TRAP_POINTER) | (special ? TRAP_POINTER : 0));
}

static void mark_stops(CpuCore *core, size_t start, size_t end, unsigned marks, bool on) {
    for (size_t at = start; at < end; at++) {
        core->marks[at] = (uint8_t)(on ? core->marks[at] | marks : core->marks[at] & ~marks);
        bool stops = core->marks[at] & (MARK_ENTER | MARK_EXECUTE);
        core->traps[at] = (uint8_t)((core->traps[at] & ~TRAP_STOP) | (stops ? TRAP_STOP : 0));
        if (core->traps[at] & TRAP_CODE)
            costs_review(core, (uint16_t)at);
    }
}

/* For one address, or for eight side by side. */
INLINE void ask(CpuCore *core, size_t address, size_t count, uint8_t traps, bool on) {
    const uint64_t each = UINT64_MAX / UINT8_MAX, own = 0xF0 * each;
    uint64_t asked = 0, merged = 0;
    memcpy(&asked, core->asked + address, count);
    memcpy(&merged, core->traps + address, count);
    asked = on ? asked | traps * each : asked & ~(traps * each);
    merged = (merged & own) | ((asked | asked >> 4) & ~own);
    memcpy(core->asked + address, &asked, count);
    memcpy(core->traps + address, &merged, count);
}

G_GNUC_NO_INLINE void cpu_trap(Cpu *cpu, uint16_t address, size_t count, Trap traps, bool on) {
    CpuCore *core = cpu->core;
    core->on_track &= !(traps & ~(unsigned)(WATCH_LOAD | WATCH_STORE));
    size_t next = address, end = MIN(address + count, MEMORY_SIZE);
    for (; next + sizeof(uint64_t) <= end; next += sizeof(uint64_t))
        ask(core, next, sizeof(uint64_t), (uint8_t)traps, on);
    for (; next < end; next++)
        ask(core, next, 1, (uint8_t)traps, on);
    if (traps & (WATCH_READ | WATCH_LOAD))
        for (size_t at = address; at < MIN(end, STACK_PAGE); at++) {
            review_pointer(core, (uint8_t)at);
            review_pointer(core, (uint8_t)(at - 1));
        }
    if (traps >> 8)
        mark_stops(core, address, end, traps >> 8, on);
}

bool cpu_is_device(const Cpu *cpu, uint16_t address) {
    return cpu->core->traps[address] & TRAP_DEVICE;
}

void cpu_trace(Cpu *cpu, bool on) {
    cpu->core->tracing = on;
    cpu->core->on_track = false;
    cpu->core->deadline = 0;
}

Tally cpu_tally(const Cpu *cpu) { return core_moment(cpu->core, cpu->core->elapsed); }

void cpu_end_slice(Cpu *cpu) {
    cpu->core->ending = true;
    cpu->core->deadline = 0;
}

Time cpu_now(const Cpu *cpu) { return core_time(cpu->core, cpu->core->elapsed); }

uint64_t cpu_ticks(const Cpu *cpu) {
    return cpu->core->base_ticks + tally_ticks(cpu->core->elapsed);
}

uint64_t cpu_instructions(const Cpu *cpu) {
    return cpu->core->base_instructions + tally_instructions(cpu->core->elapsed);
}

void cpu_pause(Cpu *cpu, uint64_t ticks) {
    if (ticks && cpu->core->careful)
        waits_stop(cpu);
    core_make_room(cpu);
    cpu->core->base.ticks += ticks;
    cpu->core->origin += tally_make(0, 0, ticks);
}

void cpu_set_irq(Cpu *cpu, bool level) {
    cpu->core->irq = level;
    if (level)
        cpu->core->deadline = 0;
}

void cpu_set_page_mode(Cpu *cpu, bool on) {
    CpuCore *core = cpu->core;
    core->page_mode = on && core_is_lynx(core);
    for (size_t open = 0; open < 2; open++)
        core->costs[open] = (const CostTable *)&core->cost_tables[core->page_mode][open];
}

void core_fold(CpuCore *core) {
    core->origin = core_moment(core, core->elapsed);
    core->base = core_time(core, core->elapsed);
    core->base_ticks += tally_ticks(core->elapsed);
    core->base_instructions += tally_instructions(core->elapsed);
    core->elapsed = 0;
    core->stolen = core->nothing_stolen;
}

Record *cpu_append(Cpu *cpu, unsigned kind) {
    CpuCore *core = cpu->core;
    if (kind == LOG_POLL && core->peeking)
        return core->discarded + G_N_ELEMENTS(core->discarded) - 1;
    if (kind == LOG_FRAME && core->careful)
        waits_cut(cpu);
    Tally now = cpu_tally(cpu);
    Record *record = cpu->log.next++;
    *record = (Record){now, now, .pc = cpu->pc, .kind = (uint8_t)kind, .s = cpu->s};
    if (G_UNLIKELY(core_log_is_full(cpu)))
        core->deadline = 0;
    return record;
}

G_GNUC_NO_INLINE void cpu_forget(Cpu *cpu, uint16_t address) {
    CpuCore *core = cpu->core;
    if (core->marks[address] & MARK_LOOP)
        waits_forget(cpu, address);
    core->on_track = false;
    core->traps[address] &= (uint8_t)~TRAP_CODE;
    costs_review(core, address);
    costs_forget(core, address);
}

void core_store(Cpu *cpu, uint16_t address, uint8_t value) {
    CpuCore *core = cpu->core;
    if (core->traps[address] & TRAP_CODE && cpu->memory[address] != value) {
        core_tap(cpu, TAP_OVERWRITE, address);
        cpu_forget(cpu, address);
        core_make_room(cpu);
    }
    cpu->memory[address] = value;
    core->on_track = false;
}

void cpu_poke(Cpu *cpu, uint16_t address, uint8_t value) {
    core_store(cpu, address, value);
    tags_clear(cpu->core, address);
}

G_GNUC_NO_INLINE static void consider_jump(Cpu *cpu, uint16_t jump) {
    CpuCore *core = cpu->core;
    core->impatient = false;
    if (cpu->pc == jump && !core_is_lynx(core) && (cpu->never_interrupted || cpu->p & FLAG_I))
        cpu->state = CPU_HALTED;
    else
        waits_consider(cpu, jump);
}

/* Does what must come before an instruction that is not free. False if it is not to run now. */
G_GNUC_NO_INLINE FLAT static bool prepare(Cpu *cpu) {
    CpuCore *core = cpu->core;
    uint16_t pc = cpu->pc;
    if (!core->announced) {
        if (!(core->traps[pc] & TRAP_CODE)) {
            core->traps[pc] |= TRAP_CODE;
            core_tap(cpu, TAP_FIRST, pc);
            costs_review(core, pc);
        }
        if (core->marks[pc] & MARK_EXECUTE)
            core_tap(cpu, TAP_EXECUTE, pc);
    }
    core->announced = core->ending;
    if (core->ending)
        return false;
    if (core->marks[pc] & MARK_ENTER && cpu->bus.enter(cpu->bus.context, pc)) {
        waits_stop(cpu);
        core->ending = true;
        return false;
    }
    bool fresh = !(core->marks[pc] & MARK_SEEN);
    core->marks[pc] |= MARK_SEEN;
    waits_notice(cpu, fresh);
    cpu->memory[MEMORY_SIZE] = cpu->memory[0];
    cpu->memory[MEMORY_SIZE + 1] = cpu->memory[1];
    return true;
}

static void log_step(Cpu *cpu, uint16_t address) {
    const uint8_t *code = cpu->memory + cpu->pc;
    StepData data = {cpu->a, cpu->x, cpu->y, cpu->p, {code[1], code[2]}, cpu->memory[address], 0};
    Record *record = cpu_append(cpu, LOG_STEP);
    record->value = code[0];
    record->target = address;
    memcpy(&record->data, &data, sizeof data);
}

static void execute(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    core->deadline = deadline;
    if (core_irq_is_open(cpu)) {
        core_sample_irq(cpu);
        core->deadline = 0;
    }
    Exit exit = interpret(cpu);
    if (exit == EXIT_OPERAND)
        finish_operand(cpu);
    else if (exit == EXIT_CONTROL)
        finish_control(cpu);
    core->impatient |= exit == EXIT_LOOP;
}

G_GNUC_NO_INLINE static void execute_one(Cpu *cpu) {
    Opcode opcode = cpu->core->opcodes[cpu->memory[cpu->pc]];
    Registers r = registers_load(cpu);
    uint16_t address = opcode_has_operand(opcode) ? operand_address(&r, opcode.mode, cpu->pc) : 0;
    if (cpu->core->tracing)
        log_step(cpu, address);
    execute(cpu, 0);
    tags_follow(cpu, opcode, address);
}

void core_execute(Cpu *cpu, Tally deadline) {
    if (G_UNLIKELY(cpu->core->tracing || tags_in_registers(cpu->core)))
        execute_one(cpu);
    else
        execute(cpu, deadline);
}

G_GNUC_NO_INLINE static void stay_stopped(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    if (core->irq)
        cpu->state = CPU_RUNNING;
    if (core->irq || !deadline)
        return;
    Tally start = cpu_tally(cpu);
    uint64_t cycles = tally_ticks(deadline) - tally_ticks(core->elapsed);
    costs_add(core, cpu->pc - 1, core->cycle, cycles);
    core->elapsed += cycles * core->cycle;
    Record *record = cpu_append(cpu, LOG_WAIT);
    record->start = start;
    record->pc--;
}

/* Takes an interrupt, or runs some instructions. */
static void run_some(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    core_make_room(cpu);
    if (!core->announced && (core_is_lynx(core) ? core->irq_due : core_irq_is_open(cpu))) {
        core->irq_due = false;
        finish_interrupt(cpu);
        return;
    }
    if ((int64_t)core->counters[cpu->pc] >= -(int64_t)tally_make(0, 0, CPU_OVERRUN_TICKS) ||
        core->announced) {
        costs_make_room(core, cpu->pc);
        if (!prepare(cpu))
            return;
    }
    if (core->careful)
        waits_run(cpu, deadline);
    else
        core_execute(cpu, deadline);
    if (G_UNLIKELY(core->impatient))
        consider_jump(cpu, (uint16_t)core->address);
}

/* A deadline that is not past either of the slice's limits. */
static Tally next_deadline(const CpuCore *core, const CpuSlice *slice) {
    uint64_t cycles = core->base.cycles + tally_cycles(core->elapsed);
    if (G_LIKELY(cycles + CPU_SLICE_TICKS < slice->until_cycles))
        return tally_make(0, 0, slice->ticks);
    uint64_t ticks = tally_ticks(core->elapsed) +
                     core_least_ticks(core, slice->until_cycles - MIN(cycles, slice->until_cycles));
    return tally_make(0, 0, MIN(ticks, slice->ticks));
}

G_GNUC_NO_INLINE FLAT void cpu_run(Cpu *cpu, const CpuSlice *slice) {
    CpuCore *core = cpu->core;
    core->stolen = slice->stolen ? slice->stolen : core->nothing_stolen;
    core->base.ticks -= core->stolen[0];
    core->origin -= tally_make(0, 0, core->stolen[0]);
    core->in_slice = true;
    core->ending = false;
    waits_begin_slice(cpu);
    Tally deadline = next_deadline(core, slice);
    if (G_UNLIKELY(cpu->state == CPU_WAITING))
        stay_stopped(cpu, deadline);
    while (!core->ending && cpu->state == CPU_RUNNING &&
           (core->elapsed < deadline || core->elapsed < (deadline = next_deadline(core, slice))))
        run_some(cpu, deadline);
    if (core->careful)
        waits_end_slice(cpu);
    core_fold(core);
    if (core->base.ticks - core->told_ticks >= LOG_GAP_TICKS / 4) {
        core->told_ticks = core->base.ticks;
        cpu_append(cpu, LOG_TIME);
    }
    core_make_room(cpu);
    core->in_slice = false;
}

void cpu_settle(Cpu *cpu) { waits_report(cpu); }
