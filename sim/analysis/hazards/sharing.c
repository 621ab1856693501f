#include "sim/analysis/hazards/sharing.h"

#include "sim/analysis/records.h"

/* A touch costs the host about as much as 20 instructions do. Credit for one comes with every
 * CREDIT_CYCLES, and a survey is made only while most of it is unspent. */
enum { FULL_CREDIT = 1 << 15, SURVEY_CREDIT = FULL_CREDIT * 7 / 8, CREDIT_CYCLES = 256 };

/* New code brings the next survey this near. */
enum { SURVEY_TURNS = 128 };

/* How soon after an RTI the span that it returned to must end, without and with a call in it. */
enum { SPAN_CYCLES = 80, CALL_SPAN_CYCLES = 400 };

/* After a cell proves shared, and after each of the first few times that it drifts, this many turns
 * are watched to see what the other task does with it. */
enum { ALERT_TURNS = 12, ALERT_DRIFTS = 64 };

enum { PAGE = 0x100, TOUCHES = WATCH_LOAD | WATCH_STORE };

void sharing_init(Sharing *sharing, CpuModel model, Watches *watches, const Symbols *symbols,
                  const Cc65 *cc65) {
    sharing->cpu = watches->cpu;
    sharing->watches = watches;
    sharing->symbols = symbols;
    sharing->cc65 = cc65;
    sharing->strand = sharing->next_strand = FIRST_THREAD_STRAND;
    sharing->credit = FULL_CREDIT;
    spans_init(&sharing->spans, model, sharing->cpu->memory);
}

/* Running a patched instruction is a load of its operand's bytes. */
static void arm(Sharing *sharing, uint16_t address, Trap traps) {
    cpu_arm(sharing->cpu, address, traps, true);
    uint16_t patched = spans_patched(&sharing->spans, address);
    if (patched)
        watches_set(sharing->watches, patched, WATCHER_PATCH, true);
}

static void share(Sharing *sharing, uint16_t address) {
    if (sharing->uses[address].shared)
        return;
    arm(sharing, address, (Trap)TOUCHES);
    sharing->alert_turn = sharing->cpu->turns + ALERT_TURNS;
    sharing->uses[address].shared = sharing->page_kept[address / PAGE] = true;
}

static void add_scratch(Sharing *sharing, uint16_t address) {
    if ((sharing->scratch_full = sharing->scratch_count == SCRATCH_LIMIT))
        return;
    for (size_t s = 0; s < G_N_ELEMENTS(sharing->parked); s++)
        if (sharing->parked[s].strand)
            sharing->parked[s].values[sharing->scratch_count] = sharing->cpu->memory[address];
    sharing->scratch[sharing->scratch_count++] = address;
    sharing->uses[address].scratch = (uint8_t)sharing->scratch_count;
    sharing->page_kept[address / PAGE] = true;
}

static bool clash(unsigned some, unsigned others) {
    return some && others && strands_are_many(some | others);
}

static bool is_labelled(const Sharing *sharing, unsigned address) {
    return symbols_name(sharing->symbols, (uint16_t)address, NO_OVERLAY);
}

/* Whether a cell and the next hold one number. Without a carry to prove it, they must not be two
 * variables, and must pass through A and X together or be one variable that is no array. */
static bool is_joined(const Sharing *sharing, uint16_t low) {
    const CellUse *use = &sharing->uses[low];
    if (use->carried || is_labelled(sharing, low + 1U))
        return use->carried;
    return use->paired || (!use->indexed && !sharing->uses[(uint16_t)(low + 1)].indexed &&
                           is_labelled(sharing, low) && is_labelled(sharing, low + 2U));
}

static void review_pair(Sharing *sharing, uint16_t low) {
    CellUse *use = &sharing->uses[low], *high = &sharing->uses[(uint16_t)(low + 1)];
    unsigned writers = use->writers & high->writers, readers = use->readers & high->readers;
    if (use->joined || cc65_cell(sharing->cc65, low) ||
        !(clash(use->part_readers, writers) || clash(use->part_writers, writers | readers)) ||
        !is_joined(sharing, low))
        return;
    use->joined = true;
    share(sharing, low);
    share(sharing, low + 1);
}

G_GNUC_NO_INLINE static void review(Sharing *sharing, uint16_t address) {
    CellUse *use = &sharing->uses[address];
    if (cc65_cell(sharing->cc65, address)) {
        if (!use->scratch && strands_are_many(use->writers))
            add_scratch(sharing, address);
    } else if (sharing->interrupted) {
        unsigned readers = spans_patched(&sharing->spans, address) ? UINT16_MAX : use->readers;
        if (!use->scratch && strands_are_many(use->setters & readers))
            add_scratch(sharing, address);
        if (clash(use->updaters, use->writers))
            share(sharing, address);
        review_pair(sharing, address - 1);
        review_pair(sharing, address);
    }
}

/* The span of an access, unless that is to a pointer or to the instruction's own operand. */
static CodeSpan span_of(Sharing *sharing, uint16_t address) {
    uint16_t pc = sharing->cpu->pc;
    Opcode opcode = spans_opcode(&sharing->spans, pc);
    unsigned operand = spans_operand(&sharing->spans, pc);
    if (opcode.mode == MODE_IND || (mode_has_pointer(opcode.mode) && address - operand < 2))
        return (CodeSpan){.carried = address > operand};
    return (unsigned)address - pc < opcode.length ? (CodeSpan){0} : spans_at(&sharing->spans, pc);
}

static bool is_in_shared_span(const Sharing *sharing, unsigned pc) {
    return sharing->span_cells[pc] && sharing->uses[sharing->span_cells[pc] - 1].shared;
}

G_GNUC_NO_INLINE static void notice_span(Sharing *sharing, uint16_t address, CodeSpan span) {
    uint16_t pc = sharing->cpu->pc;
    CellUse *low = &sharing->uses[(uint16_t)(address - !span.part_above)];
    low->carried |= span.carried;
    low->paired |= span.paired;
    if (sharing->cpu->p & FLAG_I)
        return;
    if (span.update)
        sharing->uses[address].updaters |= sharing->strand;
    if (span.part && opcode_writes(spans_opcode(&sharing->spans, pc)))
        low->part_writers |= sharing->strand;
    else if (span.part)
        low->part_readers |= sharing->strand;
    for (unsigned at = MIN(span.update ?: pc, span.part ?: pc) + 1U; at <= pc; at++)
        if (!is_in_shared_span(sharing, at))
            sharing->span_cells[at] = address + 1U;
}

/* Adds an access by the present instruction to what is known of a cell. True if it is the strand's
 * first store there. */
static bool notice(Sharing *sharing, uint16_t address, bool stores, CodeSpan span) {
    CellUse *use = &sharing->uses[address];
    Strands strand = sharing->strand;
    Opcode opcode = spans_opcode(&sharing->spans, sharing->cpu->pc);
    bool is_news = stores && !(use->writers & strand);
    sharing->news += is_news;
    *(stores ? &use->writers : &use->readers) |= strand;
    use->indexed |= span.known && !opcode_is_direct(opcode);
    if (stores && opcode.kind == KIND_STORE && opcode_is_direct(opcode) && !span.update)
        use->setters |= strand;
    if (span.update || span.part || span.carried)
        notice_span(sharing, address, span);
    if (use->writers && strands_are_many(use->readers | use->writers))
        review(sharing, address);
    return is_news;
}

/* Whether the last turn returned to somewhere between the instruction at `first` and this one. */
static bool was_split(const Sharing *sharing, uint16_t first, bool calls) {
    const Cpu *cpu = sharing->cpu;
    if (!first || !sharing->away || cpu->p & FLAG_I)
        return false;
    Tally since = cpu_tally(cpu) - sharing->resumed_at;
    bool within = first < sharing->resumed_pc && sharing->resumed_pc <= cpu->pc;
    return (within || (calls && sharing->resumed_s < cpu->s)) &&
           tally_cycles(since) < (calls ? CALL_SPAN_CYCLES : SPAN_CYCLES);
}

G_GNUC_NO_INLINE static void log_touch(Sharing *sharing, uint16_t address, bool stores,
                                       CodeSpan span, bool stale) {
    Cpu *cpu = sharing->cpu;
    Opcode opcode = spans_opcode(&sharing->spans, cpu->pc);
    Touch touch = {0};
    touch.away = sharing->away;
    touch.neighbour = cpu->memory[(uint16_t)(span.part_above ? address + 1 : address - 1)];
    touch.stores = stores;
    touch.modifies = opcode.kind == KIND_MODIFY;
    touch.indexed = span.known && !opcode_is_direct(opcode);
    touch.joined = span.part && sharing->uses[(uint16_t)(address - !span.part_above)].joined;
    touch.part_above = span.part_above;
    touch.splits_update = was_split(sharing, span.update, span.calls);
    touch.splits_parts = touch.joined && was_split(sharing, span.part, false);
    touch.scratch = sharing->uses[address].scratch;
    touch.of_cc65 = cc65_cell(sharing->cc65, address);
    touch.stale = stale && !touch.indexed;
    touch.ordered = span.polls || !sharing->away || cpu->p & FLAG_I;
    sharing->uses[address].meant |= touch.stale && touch.ordered && !touch.of_cc65;
    Record *record = cpu_append(cpu, LOG_TOUCH);
    record->target = address;
    record->value = cpu->memory[address];
    record->data = touch.data;
}

void sharing_touch(Sharing *sharing, uint16_t address, bool stores) {
    CellUse *use = &sharing->uses[address];
    CodeSpan span = span_of(sharing, address);
    bool is_news = notice(sharing, address, stores, span), stale = false;
    cpu_arm(sharing->cpu, address, stores ? WATCH_STORE : WATCH_LOAD, false);
    sharing->page_armed[address / PAGE] = false;
    if (use->scratch) {
        stale = !stores && sharing->drift[use->scratch - 1];
        sharing->drift[use->scratch - 1] = 0;
    }
    is_news = is_news && (use->scratch || cc65_cell(sharing->cc65, address));
    if (stale || (use->shared ? !sharing->paused : is_news))
        log_touch(sharing, address, stores, span, stale);
    if (use->shared && stores)
        arm(sharing, address, WATCH_LOAD);
    if (use->shared && !use->spent) {
        use->spent = true;
        sharing->spent[sharing->spent_count++] = address;
    }
    if (--sharing->credit < SURVEY_CREDIT && !sharing->page_kept[address / PAGE])
        cpu_trap(sharing->cpu, address & 0xFF00, PAGE, (Trap)TOUCHES, false);
}

void sharing_execute(Sharing *sharing, uint16_t pc) {
    if (!watches_has(sharing->watches, pc, WATCHER_PATCH))
        return;
    watches_set(sharing->watches, pc, WATCHER_PATCH, false);
    for (unsigned i = 1; i < spans_opcode(&sharing->spans, pc).length; i++)
        sharing_touch(sharing, (uint16_t)(pc + i), false);
}

/* The cell of the instruction that is about to run. */
static uint16_t cell_of(const Cpu *cpu, Mode mode, unsigned operand) {
    bool by_x = mode == MODE_ZPX || mode == MODE_ABX || mode == MODE_IZX;
    bool by_y = mode == MODE_ZPY || mode == MODE_ABY || mode == MODE_IZY;
    unsigned address = operand + (by_x ? cpu->x : 0);
    if (mode_has_pointer(mode))
        address =
            (unsigned)cpu->memory[(uint8_t)(address + 1)] << 8 | cpu->memory[(uint8_t)address];
    address += by_y ? cpu->y : 0;
    return mode == MODE_ZPX || mode == MODE_ZPY ? (uint8_t)address : (uint16_t)address;
}

void sharing_first(Sharing *sharing, uint16_t pc) {
    Cpu *cpu = sharing->cpu;
    Opcode opcode = spans_opcode(&sharing->spans, pc);
    uint16_t operand = spans_operand(&sharing->spans, pc);
    spans_add(&sharing->spans, pc);
    sharing->saves_s |= opcode.operation == OP_TSX;
    sharing->survey_turn = MIN(sharing->survey_turn, cpu->turns + SURVEY_TURNS);
    if (!opcode_has_cell(opcode))
        return;
    uint16_t address = cell_of(cpu, opcode.mode, operand);
    if (mode_has_pointer(opcode.mode))
        cpu_trap(cpu, operand, 2, WATCH_LOAD, true);
    if (!cpu_is_device(cpu, address))
        cpu_arm(cpu, address, opcode_writes(opcode) ? WATCH_STORE : WATCH_LOAD, true);
    sharing->credit++;

    /* Every store to cc65's cells is logged once, to learn which of them a switcher restores. */
    if (opcode_writes(opcode) && cc65_cell(sharing->cc65, address)) {
        Record *record = cpu_append(cpu, LOG_CELL_STORE);
        record->target = address;
        record->value = !opcode_is_direct(opcode);
    }
}

static void park(Sharing *sharing, uint8_t s, bool with_values) {
    Parked *parked = &sharing->parked[s];
    sharing->alerts -= parked->alert;
    parked->alert = false;
    parked->strand = sharing->strand;
    parked->turn = sharing->cpu->turns;
    for (unsigned i = 0; with_values && i < sharing->scratch_count; i++) {
        parked->values[i] = sharing->cpu->memory[sharing->scratch[i]] ^ sharing->drift[i];
        sharing->drift[i] = 0;
    }
}

G_GNUC_NO_INLINE static void compare_scratch(Sharing *sharing, const Parked *parked) {
    for (unsigned i = 0; i < sharing->scratch_count; i++) {
        uint16_t address = sharing->scratch[i];
        sharing->drift[i] = sharing->cpu->memory[address] ^ parked->values[i];
        if (!sharing->drift[i])
            continue;
        CellUse *use = &sharing->uses[address];
        if (!(use->writers & sharing->strand) || use->meant || sharing->paused) {
            sharing->drift[i] = 0;
            continue;
        }
        arm(sharing, address, (Trap)TOUCHES);
        if (sharing->away && use->drifts < ALERT_DRIFTS) {
            use->drifts++;
            share(sharing, address);
            sharing->alert_turn = sharing->cpu->turns + ALERT_TURNS;
        }
    }
}

G_GNUC_NO_INLINE static void earn_credit(Sharing *sharing) {
    uint64_t earned = (cpu_now(sharing->cpu).cycles - sharing->credit_cycles) / CREDIT_CYCLES;
    sharing->credit_cycles += earned * CREDIT_CYCLES;
    sharing->credit = MIN(sharing->credit + (int64_t)earned, FULL_CREDIT);
}

G_GNUC_NO_INLINE static void survey(Sharing *sharing) {
    uint32_t turns = sharing->cpu->turns;
    earn_credit(sharing);
    sharing->survey_turn = turns + MIN(turns / 2 + 1, 1U << 16);
    for (unsigned page = 0; page < PAGE && sharing->credit >= SURVEY_CREDIT; page++) {
        if (!sharing->page_armed[page] && page != STACK_PAGE / PAGE)
            cpu_trap(sharing->cpu, (uint16_t)(page * PAGE), PAGE, (Trap)TOUCHES, true);
        sharing->page_armed[page] = true;
    }
}

/* With the credit spent, a pause lasts until there is enough for a stretch of turns. */
G_GNUC_NO_INLINE static void arm_spent(Sharing *sharing) {
    if (sharing->credit < SURVEY_CREDIT)
        earn_credit(sharing);
    sharing->paused = sharing->credit < (sharing->paused ? FULL_CREDIT / 32 : 0);
    sharing->unwatched_turns += sharing->paused;
    while (!sharing->paused && sharing->spent_count) {
        uint16_t address = sharing->spent[--sharing->spent_count];
        sharing->uses[address].spent = false;
        arm(sharing, address, (Trap)TOUCHES);
    }
}

static bool arrive(Sharing *sharing, const Record *turn) {
    Parked *parked = &sharing->parked[turn->s];
    bool returns = turn->kind == LOG_RTI;
    if (!parked->strand) {
        if (returns && !(sharing->strand & HANDLER_STRANDS))
            return false;
        sharing->next_strand = (Strands)(sharing->next_strand << 1) ?: FIRST_THREAD_STRAND;
        sharing->strand = sharing->next_strand;
        for (unsigned i = 0; i < sharing->scratch_count; i++)
            sharing->drift[i] = 0;
        return true;
    }
    sharing->strand = parked->strand;
    parked->strand = 0;
    if (G_UNLIKELY(parked->alert)) {
        parked->alert = false;
        sharing->alerts--;
        sharing->alert_turn = MAX(sharing->alert_turn, sharing->cpu->turns);
    }
    if (returns) {
        sharing->away = (uint16_t)MIN(sharing->cpu->turns - parked->turn, UINT16_MAX);
        sharing->resumed_pc = turn->target;
        sharing->resumed_s = turn->s;
        sharing->resumed_at = turn->end;
    }
    if (sharing->scratch_count && (returns || !(sharing->strand & HANDLER_STRANDS)))
        compare_scratch(sharing, parked);
    return false;
}

/* Whether an interrupt has come in a span on a shared cell, or in a routine called from one. */
static bool splits_span(const Sharing *sharing, const Record *interrupt) {
    const uint8_t *stack = sharing->cpu->memory + STACK_PAGE;
    unsigned call =
        (unsigned)stack[(uint8_t)(interrupt->s + 5)] << 8 | stack[(uint8_t)(interrupt->s + 4)];
    return is_in_shared_span(sharing, interrupt->pc) || is_in_shared_span(sharing, call);
}

bool sharing_turn(Sharing *sharing, const Record *turn) {
    bool is_new = false, in_handler = sharing->strand & HANDLER_STRANDS;
    sharing->away = 0;
    if (turn->kind == LOG_INTERRUPT) {
        park(sharing, (uint8_t)(turn->s + 3), true);
        sharing->strand = in_handler ? NESTED_STRAND : HANDLER_STRAND;
        sharing->interrupted = true;
        if (sharing->alert_turn && splits_span(sharing, turn)) {
            sharing->parked[(uint8_t)(turn->s + 3)].alert = true;
            sharing->alerts++;
        }
    } else if (turn->kind == LOG_RTI) {
        is_new = arrive(sharing, turn);
    } else if (sharing->saves_s) {
        park(sharing, (uint8_t)turn->target, !in_handler);
        is_new = arrive(sharing, turn);
    } else {
        return false;
    }
    if (sharing->alerts || sharing->cpu->turns <= sharing->alert_turn || sharing->credit < 0 ||
        sharing->paused)
        arm_spent(sharing);
    if (sharing->cpu->turns >= sharing->survey_turn)
        survey(sharing);
    return is_new;
}
