/* All that a board or a tap may do to the CPU from within an instruction: traps, memory, the clock,
 * the interrupt lines and the log. */
#include "sim/cpu/costs.h"
#include "sim/cpu/tags.h"

/* Traps */

static void review_pointer(CpuCore *core, uint8_t address) {
    uint8_t *traps = core->traps;
    bool special = address == 0xFF || (traps[address] | traps[address + 1]) & TRAP_READS;
    traps[address] = (uint8_t)((traps[address] & ~TRAP_POINTER) | (special ? TRAP_POINTER : 0));
}

/* For one address, or for eight side by side. Returns their traps. */
INLINE uint64_t ask(CpuCore *core, size_t address, size_t count, Trap traps, bool on) {
    const uint64_t each = UINT64_MAX / UINT8_MAX;
    uint64_t asked = 0, summed = 0;
    memcpy(&asked, core->asked + address, count);
    memcpy(&summed, core->traps + address, count);
    asked = on ? asked | traps * each : asked & ~(traps * each);
    uint64_t heeded = asked & ~((asked & TRAP_DEVICE * each) * (WATCH_LOAD | WATCH_STORE));
    summed = (summed & 0xF0 * each) | (heeded & 0x0F * each) | (heeded >> 4 & 0x0E * each) |
             (heeded & WATCH_TAP * each) >> 2;
    memcpy(core->asked + address, &asked, count);
    memcpy(core->traps + address, &summed, count);
    return summed;
}

G_STATIC_ASSERT(WATCH_LOAD >> 4 == TRAP_READS && WATCH_STORE >> 4 == TRAP_WRITES &&
                TRAP_ENTER >> 4 == TRAP_STOP && WATCH_TAP >> 2 == TRAP_WRITES);

FLAT void cpu_arm(Cpu *cpu, uint16_t address, Trap traps, bool on) {
    ask(cpu->core, address, 1, traps, on);
    if (address < STACK_PAGE && traps & WATCH_LOAD) {
        review_pointer(cpu->core, (uint8_t)address);
        review_pointer(cpu->core, (uint8_t)(address - 1));
    }
}

G_GNUC_NO_INLINE void cpu_trap(Cpu *cpu, uint16_t address, size_t count, Trap traps, bool on) {
    CpuCore *core = cpu->core;
    size_t next = address, end = MIN(address + count, MEMORY_SIZE);
    uint64_t found = 0;
    for (; next + sizeof found <= end; next += sizeof found)
        found |= ask(core, next, sizeof found, traps, on);
    for (; next < end; next++)
        found |= ask(core, next, 1, traps, on);
    if (traps & (WATCH_READ | WATCH_LOAD))
        for (size_t at = address; at < MIN(end, STACK_PAGE); at++) {
            review_pointer(core, (uint8_t)at);
            review_pointer(core, (uint8_t)(at - 1));
        }
    if (traps & (TRAP_ENTER | WATCH_EXECUTE) && found & TRAP_CODE * (UINT64_MAX / UINT8_MAX))
        for (size_t at = address; at < end; at++)
            costs_review(core, (uint16_t)at);
}

void cpu_protect(Cpu *cpu, uint16_t address, size_t count) {
    for (size_t at = address; at < address + count; at++)
        cpu->core->traps[at] |= TRAP_ROM;
}

bool cpu_is_device(const Cpu *cpu, uint16_t address) {
    return cpu->core->traps[address] & TRAP_DEVICE;
}

/* Memory */

G_GNUC_NO_INLINE void cpu_forget(Cpu *cpu, uint16_t address) {
    CpuCore *core = cpu->core;
    core->marks[address] &= (uint8_t)~MARK_LOOP;
    core->traps[address] &= (uint8_t)~TRAP_CODE;
    costs_review(core, address);
    costs_forget(core, address);
}

G_GNUC_NO_INLINE static void overwrite(Cpu *cpu, uint16_t address) {
    core_tap(cpu, TAP_OVERWRITE, address);
    cpu_forget(cpu, address);
    core_make_room(cpu);
}

void core_store(Cpu *cpu, uint16_t address, uint8_t value) {
    if (cpu->core->traps[address] & TRAP_ROM)
        return;
    if (cpu->core->traps[address] & TRAP_CODE && cpu->memory[address] != value)
        overwrite(cpu, address);
    cpu->memory[address] = value;
}

void cpu_poke(Cpu *cpu, uint16_t address, uint8_t value) {
    core_store(cpu, address, value);
    tags_clear(cpu->core, address);
    if (cpu->core->asked[address] & WATCH_TAP)
        core_tap(cpu, TAP_POKED, address);
}

/* The clock */

Time cpu_now(const Cpu *cpu) { return core_time(cpu->core, cpu->core->elapsed); }

Tally cpu_tally(const Cpu *cpu) { return core_moment(cpu->core, cpu->core->elapsed); }

uint64_t cpu_ticks(const Cpu *cpu) {
    return cpu->core->base_ticks + tally_ticks(cpu->core->elapsed);
}

uint64_t cpu_instructions(const Cpu *cpu) {
    return cpu->core->base_instructions + tally_instructions(cpu->core->elapsed);
}

void cpu_end_slice(Cpu *cpu) {
    cpu->core->ending = true;
    core_stop(cpu->core);
}

static void use_stalls(CpuCore *core, const StallTable *stalls) {
    core->stalls = stalls;
    core->stolen = stalls ? stalls->totals : core->no_stalls;
    core->gaps = stalls ? stalls->gaps : (const uint8_t *)core->no_stalls;
}

void core_set_stalls(CpuCore *core, const StallTable *stalls, uint32_t at) {
    if (core->elapsed) {
        /* The next table may not know of a stall that has just ended. */
        unsigned gap = core->gaps[tally_ticks(core->elapsed)] & STALL_GAP_MASK;
        if (gap && gap <= STALL_LEAD)
            core->stream = STREAM_CLOSED;
        core->origin = core_moment(core, core->elapsed);
        core->base = core_time(core, core->elapsed);
        core->base_ticks += tally_ticks(core->elapsed);
        core->base_instructions += tally_instructions(core->elapsed);
    }
    use_stalls(core, stalls);
    uint64_t before = (uint64_t)at + stall_total(core->gaps, core->stolen, at);
    core->elapsed = tally_make(0, 0, at);
    core->origin -= tally_make(0, 0, before);
    core->base.ticks -= before;
    core->base_ticks -= at;
}

void cpu_drop_stalls(Cpu *cpu) {
    CpuCore *core = cpu->core;
    uint64_t stolen = stall_total(core->gaps, core->stolen, tally_ticks(core->elapsed));
    core->base.ticks += stolen;
    core->origin += tally_make(0, 0, stolen);
    use_stalls(core, NULL);
    cpu_end_slice(cpu);
}

/* While the IRQ line is high, no instruction leaves the stream open. */
static void choose_prices(CpuCore *core) {
    bool irq = core->alerts & ALERT_IRQ;
    core->now = core->prices[core->page_mode][irq];
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        core->after[stream] = core->now + (irq ? STREAM_CLOSED : stream);
}

void cpu_set_page_mode(Cpu *cpu, bool on) {
    cpu->core->page_mode = on;
    choose_prices(cpu->core);
}

/* The interrupt lines */

void cpu_raise_irq(Cpu *cpu, uint64_t tick) {
    CpuCore *core = cpu->core;
    if (core->alerts & ALERT_IRQ)
        return;
    core->alerts |= ALERT_IRQ;
    core->irq_tick = tick;
    core->deadline = 0;
    choose_prices(core);
}

void cpu_set_irq(Cpu *cpu, bool level) {
    if (level) {
        cpu_raise_irq(cpu, cpu_now(cpu).ticks);
    } else {
        cpu->core->alerts &= (uint8_t)~ALERT_IRQ;
        choose_prices(cpu->core);
    }
}

void cpu_raise_nmi(Cpu *cpu, uint64_t tick) {
    CpuCore *core = cpu->core;
    if (!core->nmi_level && !(core->alerts & ALERT_NMI)) {
        core->alerts |= ALERT_NMI;
        core->nmi_tick = tick;
        core->deadline = 0;
    }
    core->nmi_level = true;
}

void cpu_set_nmi(Cpu *cpu, bool level) {
    if (level)
        cpu_raise_nmi(cpu, cpu_now(cpu).ticks);
    else
        cpu->core->nmi_level = false;
}

/* The log */

INLINE Record *append_record(Cpu *cpu, unsigned kind) {
    Tally now = cpu_tally(cpu);
    Record *record = cpu->log.next++;
    record_look_ahead(record);
    *record = (Record){now, now, .pc = cpu->pc, .kind = (uint8_t)kind, .s = cpu->s};
    if (G_UNLIKELY(core_log_is_full(cpu)))
        core_stop(cpu->core);
    return record;
}

void core_log_wait(Cpu *cpu) {
    WaitSpan *span = &cpu->core->span;
    if (span->state != SPAN_SURE || (span->logged && span->start == cpu_tally(cpu)))
        return;
    Record *record = append_record(cpu, LOG_WAIT);
    record->start = span->start;
    record->pc = span->head;
    span->start = record->end;
    span->records = 0;
    span->logged = true;
}

/* A wait may go on past the end of a frame, but no span may straddle it. */
G_GNUC_NO_INLINE static void cut_wait(Cpu *cpu) {
    WaitSpan *span = &cpu->core->span;
    span->cut = true;
    span->state = span->state ? SPAN_SURE : SPAN_NONE;
    core_log_wait(cpu);
}

Record *cpu_append(Cpu *cpu, unsigned kind) {
    CpuCore *core = cpu->core;
    if (kind == LOG_POLL && core->peeking)
        return core->discarded + G_N_ELEMENTS(core->discarded) - 1;
    if (kind == LOG_FRAME && core->careful)
        cut_wait(cpu);
    return append_record(cpu, kind);
}

void cpu_trace(Cpu *cpu, bool on) {
    cpu->core->tracing = on;
    core_stop(cpu->core);
}
