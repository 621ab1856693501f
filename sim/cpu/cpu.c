/* Makes a CPU, and runs it in slices. */
#include "sim/cpu/costs.h"
#include "sim/cpu/finish.h"
#include "sim/cpu/interpreter.h"
#include "sim/tables.h"
#include "sim/waits/waits.h"

static void discard(void *context) {
    Cpu *cpu = context;
    cpu->log.next = cpu->core->discarded;
}

void cpu_discard_log(Cpu *cpu) {
    Record *records = cpu->core->discarded;
    cpu->log = (Log){
        .next = records, .limit = records + DISCARDED_RECORDS, .context = cpu, .drain = discard};
}

static const CpuTiming plain_timing = {.cycle_ticks = 1};

void cpu_set_timing(Cpu *cpu, const CpuTiming *timing) {
    cpu->core->timing = timing;
    interpreter_init(cpu->core, timing != &plain_timing);
    costs_set_prices(cpu->core);
    cpu_set_page_mode(cpu, true);
}

static void make_core(Cpu *cpu, CpuModel model) {
    CpuCore *core = cpu->core = sparse_table_new(sizeof *core);
    core->model = model;
    memset(core->traps + STACK_PAGE, TRAP_TAG, STACK_PAGE);
    core->traps[0xFF] = TRAP_POINTER;
    core->mask_changed = core->branched = UINT64_MAX;
    core->waits = waits_new();
    core_set_stalls(core, NULL, 0);
}

void cpu_init(Cpu *cpu, CpuModel model, CpuBus bus, unsigned shortcuts) {
    *cpu = (Cpu){.s = 0xFF, .p = FLAG_ONE | FLAG_B | FLAG_I, .lowest_s = 0xFF, .bus = bus};
    cpu->shortcuts = shortcuts;
    make_core(cpu, model);
    cpu_set_timing(cpu, &plain_timing);
    cpu_discard_log(cpu);
}

static void free_core(CpuCore *core) {
    waits_free(core->waits);
    sparse_table_free(core, sizeof *core);
}

void cpu_deinit(Cpu *cpu) { free_core(cpu->core); }

/* The machine's own traps, for each page that has any. */
static void transfer_traps(Cpu *cpu, Transfer *transfer) {
    enum { PAGE = 0x100 };
    for (size_t page = 0; page < MEMORY_SIZE; page += PAGE) {
        uint64_t any = 0, words[PAGE / sizeof any];
        const uint8_t *bytes = (const uint8_t *)words;
        memcpy(words, cpu->core->asked + page, PAGE);
        for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
            any |= words[i] &= (TRAP_DEVICE | TRAP_ENTER) * (UINT64_MAX / UINT8_MAX);
        TRANSFER(transfer, any);
        if (any)
            TRANSFER(transfer, words);
        for (size_t i = 0; any && transfer->restoring && i < PAGE; i++)
            cpu_trap(cpu, (uint16_t)(page + i), 1, bytes[i], true);
    }
}

void cpu_transfer(Cpu *cpu, Transfer *transfer) {
    g_assert(!cpu->core->in_slice);
    if (transfer->restoring) {
        CpuCore *old = cpu->core;
        make_core(cpu, old->model);
        memcpy((char *)cpu->core + offsetof(CpuCore, model), (char *)old + offsetof(CpuCore, model),
               offsetof(CpuCore, traps) - offsetof(CpuCore, model));
        free_core(old);
        if (cpu->log.drain == discard)
            cpu_discard_log(cpu);
    }
    TRANSFER_MEMBERS(transfer, cpu, pc, log);
    TRANSFER_MEMBERS(transfer, cpu->core, base, elapsed);
    transfer_traps(cpu, transfer);
    cpu_set_page_mode(cpu, cpu->core->page_mode);
}

void cpu_pause(Cpu *cpu, uint64_t ticks) {
    CpuCore *core = cpu->core;
    if (!ticks)
        return;
    if (core->careful)
        waits_stop(cpu);
    core_make_room(cpu);
    core->base.ticks += ticks;
    core->origin += tally_make(0, 0, ticks);
    core->stream = STREAM_CLOSED;
}

void cpu_return(Cpu *cpu) {
    finish_return(cpu);
    if (!cpu->core->in_slice)
        core_set_stalls(cpu->core, NULL, 0);
}

void cpu_settle(Cpu *cpu) { core_log_wait(cpu); }

/* Does what must come before an instruction that is not free. False if it is not to run now. */
static bool prepare(Cpu *cpu) {
    CpuCore *core = cpu->core;
    uint16_t pc = cpu->pc;
    costs_make_room(core, pc);
    if (!core->announced) {
        if (!(core->traps[pc] & TRAP_CODE)) {
            core->traps[pc] |= TRAP_CODE;
            core_tap(cpu, TAP_FIRST, pc);
            costs_review(core, pc);
        }
        if (core->asked[pc] & WATCH_EXECUTE)
            core_tap(cpu, TAP_EXECUTE, pc);
    }
    core->announced = core->ending;
    if (core->ending)
        return false;
    if (core->asked[pc] & TRAP_ENTER && cpu->bus.enter(cpu->bus.context, pc)) {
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

G_GNUC_NO_INLINE static void consider_jump(Cpu *cpu, uint16_t jump) {
    cpu->core->impatient = false;
    if (cpu->pc == jump && !cpu->never_halts && (cpu->never_interrupted || cpu->p & FLAG_I))
        cpu->state = CPU_HALTED;
    else
        waits_consider(cpu, jump);
}

/* Takes an interrupt, or runs some instructions. */
static void run_some(Cpu *cpu, Tally limit) {
    CpuCore *core = cpu->core;
    core_make_room(cpu);
    if (core_interrupt_is_due(cpu, core->elapsed)) {
        core->announced = false;
        waits_interrupt(cpu);
        core->limit = core->tracing ? 0 : limit;
        interpret(cpu);
    } else if ((!costs_is_free(core, cpu->pc) || core->announced) && !prepare(cpu)) {
        return;
    } else if (core->careful) {
        waits_run(cpu, limit);
    } else {
        execute(cpu, limit);
    }
    if (G_UNLIKELY(core->impatient))
        consider_jump(cpu, (uint16_t)core->address);
    if (core->resumed)
        waits_resume(cpu);
}

/* In WAI. Either line ends it, even if the I flag keeps the interrupt from being taken. */
G_GNUC_NO_INLINE static void stay_stopped(Cpu *cpu, Tally limit) {
    CpuCore *core = cpu->core;
    if (core->alerts) {
        cpu->state = CPU_RUNNING;
        if (core_is_interruptible(core, cpu->p))
            core->alerts |= ALERT_DUE;
    } else if (core->elapsed < limit) {
        Tally start = cpu_tally(cpu);
        uint64_t ticks = core->timing->cycle_ticks;
        Tally length =
            (tally_ticks(limit) - tally_ticks(core->elapsed) + ticks - 1) / ticks * core->cycle;
        costs_charge(core, cpu->pc - 1, length);
        core->totals[(uint16_t)(cpu->pc - 1)].wait_ticks += tally_ticks(length);
        core->elapsed += length;
        Record *record = cpu_append(cpu, LOG_WAIT);
        record->start = start;
        record->pc--;
    }
}

/* A limit that is not past `end` or `until_cycles`, nor past stalls that lie close together. */
static Tally next_limit(const CpuCore *core, uint64_t end, uint64_t until_cycles) {
    uint64_t cycles = core->base.cycles + tally_cycles(core->elapsed);
    if (core->stalls)
        end =
            MIN(end, stall_table_next_crowded(core->stalls, (uint32_t)tally_ticks(core->elapsed)));
    if (G_LIKELY(cycles + CPU_SLICE_TICKS < until_cycles))
        return tally_make(0, 0, end);
    uint64_t least_ticks = core->timing->cycle_ticks - (core->timing->short_cycles != NULL);
    uint64_t ticks =
        tally_ticks(core->elapsed) + least_ticks * (until_cycles - MIN(cycles, until_cycles));
    return tally_make(0, 0, MIN(ticks, end));
}

/* Runs up to a free tick. False if something else has stopped it. */
static bool run_to(Cpu *cpu, uint32_t end, uint64_t until_cycles) {
    CpuCore *core = cpu->core;
    if (core->careful)
        waits_begin_slice(cpu);
    Tally limit = next_limit(core, end, until_cycles);
    if (G_UNLIKELY(cpu->state == CPU_WAITING))
        stay_stopped(cpu, limit);
    while (!core->ending && cpu->state == CPU_RUNNING && tally_ticks(core->elapsed) < end &&
           (core->elapsed < limit || core->elapsed < (limit = next_limit(core, end, until_cycles))))
        run_some(cpu, limit);
    if (core->careful)
        waits_end_slice(cpu);
    return !core->ending && cpu->state == CPU_RUNNING && tally_ticks(core->elapsed) >= end;
}

/* Stopping only to let the machine attend to its timers takes less time than a new slice. */
static void run_slice(Cpu *cpu, const CpuSlice *slice) {
    CpuCore *core = cpu->core;
    uint32_t end = slice->at + slice->ticks;
    uint64_t due = slice->due, last = core_time(core, tally_make(0, 0, end - 1)).ticks;
    for (;;) {
        bool attends = due && due <= last;
        if (!run_to(cpu,
                    attends ? stall_table_find(core->stalls, (uint32_t)(due - core->base.ticks))
                            : end,
                    slice->until_cycles) ||
            !attends)
            return;
        uint64_t now = cpu_now(cpu).ticks;
        if ((due = cpu->bus.attend(cpu->bus.context, now)) <= now)
            return;
    }
}

G_GNUC_NO_INLINE FLAT void cpu_run(Cpu *cpu, const CpuSlice *slice) {
    CpuCore *core = cpu->core;
    core_set_stalls(core, slice->stalls, slice->at);
    core->in_slice = true;
    core->ending = false;
    run_slice(cpu, slice);
    core_set_stalls(core, NULL, 0);
    core->in_slice = false;
    if (core->base.ticks - core->told_ticks >= LOG_GAP_TICKS / 4) {
        core->told_ticks = core->base.ticks;
        cpu_append(cpu, LOG_TIME);
    }
    core_make_room(cpu);
}
