/* Slices, interrupts and the events that come before an instruction. */
#include "sim/cpu/core.h"

#include <glib.h>

void cpu_init(Cpu *cpu, CpuModel model, CpuBus bus, unsigned shortcuts) {
    CpuCore *core = g_new0(CpuCore, 1);
    *cpu = (Cpu){.s = 0xFF, .p = FLAG_ONE | FLAG_B | FLAG_I, .lowest_s = 0xFF, .bus = bus};
    cpu->core = core;
    cpu->shortcuts = shortcuts;
    cpu->first_latch = MEMORY_SIZE;
    core->model = model;
    core->batch = (FlowBatch){.flows = core->log, .stolen = core->nothing_stolen};
    core->log_next = core->log;
    waits_init(core);
    core->traps[0xFF] = TRAP_POINTER;
    costs_init(core);
    cpu_set_page_mode(cpu, true);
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

static void review_code(CpuCore *core, size_t start, size_t end) {
    for (size_t at = start; at < end; at++)
        if (core->traps[at] & TRAP_CODE)
            costs_review(core, (uint16_t)at);
}

void cpu_trap(Cpu *cpu, uint16_t address, size_t count, Trap traps, bool on) {
    const uint64_t each_byte = UINT64_MAX / UINT8_MAX;
    CpuCore *core = cpu->core;
    core->on_track = false;
    size_t next = address, end = MIN(address + count, MEMORY_SIZE);
    uint64_t mask = traps * each_byte, wanted = on ? mask : 0, found = 0;
    for (uint64_t word; next + sizeof word <= end; next += sizeof word) {
        memcpy(&word, core->traps + next, sizeof word);
        found |= word = (word & ~mask) | wanted;
        memcpy(core->traps + next, &word, sizeof word);
    }
    for (; next < end; next++)
        found |= core->traps[next] = (uint8_t)((core->traps[next] & ~mask) | wanted);
    if (traps & WATCH_READ)
        for (size_t at = address; at < MIN(end, STACK_PAGE); at++) {
            review_pointer(core, (uint8_t)at);
            review_pointer(core, (uint8_t)(at - 1));
        }
    if (traps & (TRAP_ENTER | WATCH_EXECUTE) && found & TRAP_CODE * each_byte)
        review_code(core, address, end);
}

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
    cpu->core->batch.base.ticks += ticks;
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
    core->batch.base = core_time(core, core->elapsed);
    core->base_ticks += tally_ticks(core->elapsed);
    core->base_instructions += tally_instructions(core->elapsed);
    core->elapsed = 0;
    core->batch.stolen = core->nothing_stolen;
}

void cpu_emit(Cpu *cpu, Event *event) {
    if (event->kind == EVENT_POLL && cpu->core->peeking)
        return;
    if (event->kind == EVENT_FRAME && cpu->core->careful)
        waits_cut(cpu);
    event->end = cpu_now(cpu);
    event->pc = cpu->pc;
    event->s = cpu->s;
    core_send(cpu, event);
}

static void emit_moment(Cpu *cpu, EventKind kind, uint16_t target) {
    Time now = cpu_now(cpu);
    core_send(cpu, &(Event){now, now, .pc = cpu->pc, .target = target, .kind = (uint8_t)kind,
                            .s = cpu->s});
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

void cpu_poke(Cpu *cpu, uint16_t address, uint8_t value) {
    CpuCore *core = cpu->core;
    if (core->traps[address] & TRAP_CODE && cpu->memory[address] != value) {
        emit_moment(cpu, EVENT_OVERWRITE, address);
        cpu_forget(cpu, address);
    }
    cpu->memory[address] = value;
    core->on_track = false;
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
            emit_moment(cpu, EVENT_FIRST, pc);
            costs_review(core, pc);
        }
        if (core->traps[pc] & WATCH_EXECUTE)
            emit_moment(cpu, EVENT_EXECUTE, pc);
    }
    core->announced = core->ending;
    if (core->ending)
        return false;
    if (core->traps[pc] & TRAP_ENTER && cpu->bus.enter(cpu->bus.context, pc)) {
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

void core_execute(Cpu *cpu, Tally deadline) {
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
    else if (core->log_next >= core->log_limit)
        core_flush(cpu);
    core->impatient |= exit == EXIT_LOOP;
}

G_GNUC_NO_INLINE static void stay_stopped(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    if (core->irq)
        cpu->state = CPU_RUNNING;
    if (core->irq || !deadline)
        return;
    Event event = {.kind = EVENT_WAIT, .start = cpu_now(cpu), .pc = cpu->pc - 1, .s = cpu->s};
    uint64_t cycles = tally_ticks(deadline) - tally_ticks(core->elapsed);
    costs_add(core, event.pc, core->cycle, cycles);
    core->elapsed += cycles * core->cycle;
    event.end = cpu_now(cpu);
    core_send(cpu, &event);
}

/* Takes an interrupt, or runs some instructions. */
static void run_some(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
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
    uint64_t cycles = core->batch.base.cycles + tally_cycles(core->elapsed);
    if (G_LIKELY(cycles + CPU_SLICE_TICKS < slice->until_cycles))
        return tally_make(0, 0, slice->ticks);
    uint64_t ticks = tally_ticks(core->elapsed) +
                     core_least_ticks(core, slice->until_cycles - MIN(cycles, slice->until_cycles));
    return tally_make(0, 0, MIN(ticks, slice->ticks));
}

G_GNUC_NO_INLINE FLAT void cpu_run(Cpu *cpu, const CpuSlice *slice) {
    CpuCore *core = cpu->core;
    core->batch.stolen = slice->stolen ? slice->stolen : core->nothing_stolen;
    core->batch.base.ticks -= core->batch.stolen[0];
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
    core_flush(cpu);
    core_fold(core);
    core->in_slice = false;
}

void cpu_settle(Cpu *cpu) { waits_report(cpu); }
