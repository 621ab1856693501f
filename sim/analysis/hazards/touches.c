/* Logs the touches of the cells that tasks share. */
#include "sim/analysis/hazards/touches.h"

#include "sim/analysis/records.h"

#include <string.h>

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

/* How far up the stack a call with a source line is looked for. */
enum { SITE_BYTES = 16 };

enum { PAGE = 0x100, TOUCHES = WATCH_LOAD | WATCH_STORE };

void touches_init(Touches *touches, CpuModel model, Watches *watches, const Symbols *symbols,
                  const Cc65 *cc65) {
    touches->cpu = watches->cpu;
    touches->watches = watches;
    touches->symbols = symbols;
    touches->cc65 = cc65;
    touches->strand = touches->next_strand = FIRST_THREAD_STRAND;
    touches->credit = FULL_CREDIT;
    spans_init(&touches->spans, model, touches->cpu->memory, cc65);
}

/* Running a patched instruction is a load of its operand's bytes. */
static void arm(Touches *touches, uint16_t address, Trap traps) {
    cpu_arm(touches->cpu, address, traps, true);
    uint16_t patched = spans_patched(&touches->spans, address);
    if (patched)
        watches_set(touches->watches, patched, WATCHER_PATCH, true);
}

static void raise_alert(Touches *touches, uint32_t turns) {
    touches->alert_turn = MAX(touches->alert_turn, touches->cpu->turns + turns);
    touches->quiet_until = 0;
}

static void share(Touches *touches, uint16_t address) {
    if (touches->uses[address].shared)
        return;
    arm(touches, address, (Trap)TOUCHES);
    raise_alert(touches, ALERT_TURNS);
    touches->uses[address].shared = touches->page_kept[address / PAGE] = true;
}

/* The store that gave the cell away may have come while a strand that needs it was parked. */
static void add_scratch(Touches *touches, uint16_t address) {
    CellUse *use = &touches->uses[address];
    uint32_t turns = touches->cpu->turns, stored = turns - (uint16_t)(turns - use->displaced_turn);
    if ((touches->scratch_full = touches->scratch_count == SCRATCH_LIMIT))
        return;
    for (size_t s = 0; s < G_N_ELEMENTS(touches->parked); s++) {
        Parked *parked = &touches->parked[s];
        if (parked->strand)
            parked->values[touches->scratch_count] =
                parked->turn <= stored ? use->displaced : touches->cpu->memory[address];
    }
    touches->scratch[touches->scratch_count++] = address;
    touches->quiet_until = 0;
    use->scratch = (uint8_t)touches->scratch_count;
    touches->page_kept[address / PAGE] = true;
}

static bool clash(unsigned some, unsigned others) {
    return some && others && strands_are_many(some | others);
}

static bool is_labelled(const Touches *touches, unsigned address) {
    return symbols_name(touches->symbols, (uint16_t)address, NO_OVERLAY);
}

/* Whether a cell and the next hold one number. Without a carry to prove it, they must not be two
 * variables, and must pass through A and X together or be one variable that is no array. */
static bool is_joined(const Touches *touches, uint16_t low) {
    const CellUse *use = &touches->uses[low];
    if (use->carried || is_labelled(touches, low + 1U))
        return use->carried;
    return use->paired || (!use->indexed && !touches->uses[(uint16_t)(low + 1)].indexed &&
                           is_labelled(touches, low) && is_labelled(touches, low + 2U));
}

static void review_pair(Touches *touches, uint16_t low) {
    CellUse *use = &touches->uses[low], *high = &touches->uses[(uint16_t)(low + 1)];
    unsigned writers = use->writers | high->writers, readers = use->readers | high->readers;
    if (use->joined || cc65_cell(touches->cc65, low) ||
        !(clash(use->part_readers, writers) || clash(use->part_writers, writers | readers)) ||
        !is_joined(touches, low))
        return;
    use->joined = true;
    share(touches, low);
    share(touches, low + 1);
}

G_GNUC_NO_INLINE static void review(Touches *touches, uint16_t address) {
    CellUse *use = &touches->uses[address];
    if (cc65_cell(touches->cc65, address)) {
        if (!use->scratch && strands_are_many(use->writers))
            add_scratch(touches, address);
    } else if (touches->interrupted) {
        unsigned readers = spans_patched(&touches->spans, address) ? UINT16_MAX : use->readers;
        if (!use->scratch && strands_are_many(use->setters & readers))
            add_scratch(touches, address);
        if (clash(use->updaters, use->writers))
            share(touches, address);
        review_pair(touches, address - 1);
        review_pair(touches, address);
    }
}

/* The span of an access, unless that is to a pointer or to the instruction's own operand. */
static CodeSpan span_of(Touches *touches, uint16_t address) {
    uint16_t pc = touches->cpu->pc;
    Opcode opcode = spans_opcode(&touches->spans, pc);
    unsigned operand = spans_operand(&touches->spans, pc);
    if (opcode.mode == MODE_IND || (mode_has_pointer(opcode.mode) && address - operand < 2))
        return (CodeSpan){.carried = address > operand};
    return (unsigned)address - pc < opcode.length ? (CodeSpan){0} : spans_at(&touches->spans, pc);
}

static bool is_in_shared_span(const Touches *touches, unsigned pc) {
    return touches->span_cells[pc] && touches->uses[touches->span_cells[pc] - 1].shared;
}

G_GNUC_NO_INLINE static void notice_span(Touches *touches, uint16_t address, CodeSpan span) {
    uint16_t pc = touches->cpu->pc;
    CellUse *low = &touches->uses[(uint16_t)(address - !span.part_above)];
    low->carried |= span.carried;
    low->paired |= span.paired;
    if (touches->cpu->p & FLAG_I)
        return;
    if (span.update || span.assigns)
        touches->uses[address].updaters |= touches->strand;
    if (span.part && opcode_writes(spans_opcode(&touches->spans, pc)))
        low->part_writers |= touches->strand;
    else if (span.part)
        low->part_readers |= touches->strand;
    if (touches->span_cells[pc] == (uint16_t)(address + 1U))
        return;
    for (unsigned at = MIN(span.update ?: pc, span.part ?: pc) + 1U; at <= pc; at++)
        if (!is_in_shared_span(touches, at))
            touches->span_cells[at] = address + 1U;
}

static bool is_blank(unsigned value) { return (uint8_t)(value + 1) <= 1; }

static void notice_setting(Touches *touches, CellUse *use, Operation operation) {
    const Cpu *cpu = touches->cpu;
    uint8_t value = operation == OP_STX ? cpu->x : operation == OP_STY ? cpu->y : cpu->a;
    uint8_t *stored = &touches->stored[cpu->pc];
    use->setters |= touches->strand;
    int cleared = *stored == STORED_BLANKS;
    *stored |= operation == OP_STZ || is_blank(value) ? STORED_BLANKS : STORED_VALUES;
    use->clearers = (uint8_t)(use->clearers + (*stored == STORED_BLANKS) - cleared);
}

/* Adds an access by the present instruction to what is known of a cell. */
static void notice(Touches *touches, uint16_t address, bool stores, CodeSpan span) {
    CellUse *use = &touches->uses[address];
    Strands strand = touches->strand;
    Opcode opcode = spans_opcode(&touches->spans, touches->cpu->pc);
    *(stores ? &use->writers : &use->readers) |= strand;
    touches->loaders[touches->cpu->pc] |= strand;
    use->indexed |= span.known && !opcode_is_direct(opcode);
    if (stores && opcode.kind == KIND_STORE && opcode_is_direct(opcode) && !span.update)
        notice_setting(touches, use, opcode.operation);
    if (span.update || span.assigns || span.part || span.carried)
        notice_span(touches, address, span);
    if (use->writers && strands_are_many(use->readers | use->writers))
        review(touches, address);
}

static bool is_just_back(const Touches *touches, unsigned cycles) {
    return touches->away && !(touches->cpu->p & FLAG_I) &&
           tally_cycles(cpu_tally(touches->cpu) - touches->resumed_at) < cycles;
}

/* Whether the last turn returned to somewhere between the instruction at `first` and this one. */
static bool was_split(const Touches *touches, uint16_t first, bool calls) {
    const Cpu *cpu = touches->cpu;
    bool within = first < touches->resumed_pc && touches->resumed_pc <= cpu->pc;
    return first && (within || (calls && touches->resumed_s < cpu->s)) &&
           is_just_back(touches, calls ? CALL_SPAN_CYCLES : SPAN_CYCLES);
}

static bool is_users_code(const Touches *touches, uint16_t pc) {
    return symbols_source_is_users(touches->symbols,
                                   symbols_line(touches->symbols, pc, NO_OVERLAY));
}

uint16_t touches_site(const Touches *touches) {
    const Cpu *cpu = touches->cpu;
    const Spans *spans = &touches->spans;
    const uint8_t *stack = cpu->memory + STACK_PAGE;
    if (is_users_code(touches, cpu->pc))
        return cpu->pc;
    for (unsigned s = cpu->s + 1U; s < MIN(cpu->s + (unsigned)SITE_BYTES, 0xFFU); s++) {
        /* The calls from here up are those of the strand that the handler has interrupted. */
        if (touches->strand & HANDLER_STRANDS && touches->parked[s].strand)
            break;
        uint16_t call = (uint16_t)((stack[s + 1] << 8 | stack[s]) - 2);
        if (spans->lengths[call] && spans_opcode(spans, call).kind == KIND_CALL &&
            (spans->found[cpu->pc].assigns || is_users_code(touches, call)))
            return call;
    }
    return cpu->pc;
}

G_GNUC_NO_INLINE static void log_touch(Touches *touches, uint16_t address, bool stores,
                                       CodeSpan span, uint8_t drift, bool is_first) {
    Cpu *cpu = touches->cpu;
    Opcode opcode = spans_opcode(&touches->spans, cpu->pc);
    Touch touch = {0};
    touch.site = touches_site(touches);
    touch.away = touches->away;
    touch.neighbour = cpu->memory[(uint16_t)(span.part_above ? address + 1 : address - 1)];
    touch.stores = stores;
    touch.modifies = opcode.kind == KIND_MODIFY;
    touch.indexed = span.known && !opcode_is_direct(opcode);
    touch.joined = span.part && touches->uses[(uint16_t)(address - !span.part_above)].joined;
    touch.part_above = span.part_above;
    touch.splits_update =
        was_split(touches, span.update, span.calls) ||
        (span.assigns && touches->resumed_assigning && is_just_back(touches, CALL_SPAN_CYCLES));
    touch.splits_parts = touch.joined && was_split(touches, span.part, false);
    touch.scratch = touches->uses[address].scratch;
    touch.of_cc65 = cc65_cell(touches->cc65, address);
    touch.tests_zero = opcode.operation == OP_ORA;
    touch.common = strands_are_many(touches->loaders[cpu->pc]);
    touch.cleared = touches->uses[address].clearers && is_blank(cpu->memory[address] ^ drift);
    touch.looked = is_first && stores && touches->uses[address].readers & touches->strand;
    touch.stale = drift && !touch.indexed;
    touch.ordered = span.polls || !touches->away || cpu->p & FLAG_I;
    touches->uses[address].meant |= touch.stale && touch.ordered && !touch.of_cc65;
    Record *record = cpu_append(cpu, LOG_TOUCH);
    record->target = address;
    record->value = cpu->memory[address];
    record->data = touch.data;
}

void touches_tap(Touches *touches, uint16_t address, bool stores) {
    CellUse *use = &touches->uses[address];
    CodeSpan span = span_of(touches, address);
    bool is_first = !((stores ? use->writers : use->readers) & touches->strand);
    uint8_t drift = 0;
    if (is_first && stores) {
        touches->news++;
        use->displaced = touches->cpu->memory[address];
        use->displaced_turn = (uint16_t)touches->cpu->turns;
    }
    notice(touches, address, stores, span);
    cpu_arm(touches->cpu, address, stores ? WATCH_STORE : WATCH_LOAD, false);
    touches->page_armed[address / PAGE] = false;
    if (use->scratch) {
        drift = stores ? 0 : touches->drift[use->scratch - 1];
        touches->drift[use->scratch - 1] = 0;
    }
    /* The books must know how a cell came to be scratch, for its first clash may be its last. */
    bool is_news = is_first && (use->scratch || (stores && (use->setters & touches->strand ||
                                                            cc65_cell(touches->cc65, address))));
    if (drift || (use->shared ? !touches->paused : is_news))
        log_touch(touches, address, stores, span, drift, is_first);
    if (stores && (use->shared || (is_first && use->scratch)))
        arm(touches, address, WATCH_LOAD);
    if (use->shared && !use->spent) {
        use->spent = true;
        touches->spent[touches->spent_count++] = address;
    }
    if (--touches->credit < SURVEY_CREDIT && !touches->page_kept[address / PAGE])
        cpu_trap(touches->cpu, address & 0xFF00, PAGE, (Trap)TOUCHES, false);
}

void touches_execute(Touches *touches, uint16_t pc) {
    if (!watches_has(touches->watches, pc, WATCHER_PATCH))
        return;
    watches_set(touches->watches, pc, WATCHER_PATCH, false);
    for (unsigned i = 1; i < spans_opcode(&touches->spans, pc).length; i++)
        touches_tap(touches, (uint16_t)(pc + i), false);
}

/* The cell of the instruction that is about to run. */
static uint16_t cell_of(const Cpu *cpu, Mode mode, unsigned operand) {
    unsigned address = operand + (mode_is_by_x(mode) ? cpu->x : 0);
    if (mode_has_pointer(mode))
        address =
            (unsigned)cpu->memory[(uint8_t)(address + 1)] << 8 | cpu->memory[(uint8_t)address];
    address += mode_is_by_y(mode) ? cpu->y : 0;
    return mode == MODE_ZPX || mode == MODE_ZPY ? (uint8_t)address : (uint16_t)address;
}

void touches_first(Touches *touches, uint16_t pc) {
    Cpu *cpu = touches->cpu;
    Opcode opcode = spans_opcode(&touches->spans, pc);
    uint16_t operand = spans_operand(&touches->spans, pc);
    spans_add(&touches->spans, pc);
    touches->saves_s |= opcode.operation == OP_TSX;
    touches->survey_turn = MIN(touches->survey_turn, cpu->turns + SURVEY_TURNS);
    touches->quiet_until = 0;
    if (!opcode_has_cell(opcode))
        return;
    uint16_t address = cell_of(cpu, opcode.mode, operand);
    if (mode_has_pointer(opcode.mode))
        cpu_trap(cpu, operand, 2, WATCH_LOAD, true);
    if (!cpu_is_device(cpu, address))
        cpu_arm(cpu, address, opcode_writes(opcode) ? WATCH_STORE : WATCH_LOAD, true);
    touches->credit++;

    /* Every store to cc65's cells is logged once, to learn which of them a switcher restores. */
    if (opcode_writes(opcode) && cc65_cell(touches->cc65, address)) {
        Record *record = cpu_append(cpu, LOG_CELL_STORE);
        record->target = address;
        record->value = !opcode_is_direct(opcode);
    }
}

G_GNUC_NO_INLINE static void copy_scratch(Touches *touches, Parked *parked, bool interrupts) {
    /* A switcher may have changed them on purpose, so an interrupt must not take the blame. */
    if (interrupts && touches->yielded)
        memset(touches->drift, 0, touches->scratch_count);
    for (unsigned i = 0; i < touches->scratch_count; i++) {
        parked->values[i] = touches->cpu->memory[touches->scratch[i]] ^ touches->drift[i];
        touches->drift[i] = 0;
    }
}

G_GNUC_NO_INLINE static void compare_scratch(Touches *touches, const Parked *parked) {
    touches->yielded = !touches->away;
    for (unsigned i = 0; i < touches->scratch_count; i++) {
        uint16_t address = touches->scratch[i];
        touches->drift[i] = touches->cpu->memory[address] ^ parked->values[i];
        if (!touches->drift[i])
            continue;
        CellUse *use = &touches->uses[address];
        if (!(use->writers & touches->strand) || use->meant || touches->paused) {
            touches->drift[i] = 0;
            continue;
        }
        arm(touches, address, (Trap)TOUCHES);
        if (touches->away && use->drifts < ALERT_DRIFTS) {
            use->drifts++;
            share(touches, address);
            raise_alert(touches, ALERT_TURNS);
        }
    }
}

G_GNUC_NO_INLINE static void earn_credit(Touches *touches) {
    uint64_t earned = (cpu_now(touches->cpu).cycles - touches->credit_cycles) / CREDIT_CYCLES;
    touches->credit_cycles += earned * CREDIT_CYCLES;
    touches->credit = MIN(touches->credit + (int64_t)earned, FULL_CREDIT);
}

G_GNUC_NO_INLINE static void survey(Touches *touches) {
    uint32_t turns = touches->cpu->turns;
    earn_credit(touches);
    touches->survey_turn = turns + MIN(turns / 2 + 1, 1U << 16);
    for (unsigned page = 0; page < PAGE && touches->credit >= SURVEY_CREDIT; page++) {
        if (!touches->page_armed[page] && page != STACK_PAGE / PAGE)
            cpu_trap(touches->cpu, (uint16_t)(page * PAGE), PAGE, (Trap)TOUCHES, true);
        touches->page_armed[page] = true;
    }
}

/* With the credit spent, a pause lasts until there is enough for a stretch of turns. */
G_GNUC_NO_INLINE static void arm_spent(Touches *touches) {
    if (touches->credit < SURVEY_CREDIT)
        earn_credit(touches);
    touches->paused = touches->credit < (touches->paused ? FULL_CREDIT / 32 : 0);
    touches->unwatched_turns += touches->paused;
    while (!touches->paused && touches->spent_count) {
        uint16_t address = touches->spent[--touches->spent_count];
        touches->uses[address].spent = false;
        arm(touches, address, (Trap)TOUCHES);
    }
}

/* Sees whether an interrupt has come in a span on a shared cell, or in a routine called from one.
 */
static void look_for_span(const Touches *touches, const Record *interrupt, Parked *parked) {
    const uint8_t *stack = touches->cpu->memory + STACK_PAGE;
    unsigned call =
        (unsigned)stack[(uint8_t)(interrupt->s + 5)] << 8 | stack[(uint8_t)(interrupt->s + 4)];
    parked->assigning = touches->spans.assigning[interrupt->pc] || touches->spans.assigning[call];
    parked->alert = parked->assigning || is_in_shared_span(touches, interrupt->pc) ||
                    is_in_shared_span(touches, call);
}

/* Returns whether the strand that takes over at this S is new. */
static bool arrive(Touches *touches, const Record *turn, Parked *parked) {
    bool returns = turn->kind == LOG_RTI;
    if (!parked->strand || (returns && parked->frame != turn->data)) {
        if (returns && !(touches->strand & HANDLER_STRANDS))
            return false;
        touches->next_strand = (Strands)(touches->next_strand << 1) ?: FIRST_THREAD_STRAND;
        touches->strand = touches->next_strand;
        memset(touches->drift, 0, touches->scratch_count);
        return true;
    }
    touches->strand = parked->strand;
    parked->strand = 0;
    if (parked->alert) {
        parked->alert = false;
        touches->alerts--;
        raise_alert(touches, 0);
    }
    if (returns) {
        touches->away = (uint16_t)MIN(touches->cpu->turns - parked->turn, UINT16_MAX);
        touches->resumed_pc = turn->target;
        touches->resumed_s = turn->s;
        touches->resumed_assigning = parked->assigning;
        touches->resumed_at = turn->end;
    }
    if (touches->scratch_count && (returns || !(touches->strand & HANDLER_STRANDS)))
        compare_scratch(touches, parked);
    return false;
}

static void leave(Touches *touches, const Record *turn, Parked *parked) {
    bool interrupts = turn->kind == LOG_INTERRUPT, in_handler = touches->strand & HANDLER_STRANDS;
    parked->strand = touches->strand;
    parked->turn = touches->cpu->turns;
    parked->frame = turn->end;
    if (touches->scratch_count && (interrupts || !in_handler))
        copy_scratch(touches, parked, interrupts);
    touches->alerts -= parked->alert;
    parked->alert = parked->assigning = false;
    if (interrupts && touches->alert_turn)
        look_for_span(touches, turn, parked);
    touches->alerts += parked->alert;
    if (interrupts)
        touches->strand = in_handler ? NESTED_STRAND : HANDLER_STRAND;
    touches->interrupted |= interrupts;
}

bool touches_turn(Touches *touches, const Record *turn) {
    touches->away = 0;
    if (turn->kind == LOG_TXS && !touches->saves_s)
        return false;
    if (turn->kind != LOG_RTI)
        leave(touches, turn,
              &touches->parked[(uint8_t)(turn->kind == LOG_TXS ? turn->target : turn->s + 3)]);
    bool is_new = turn->kind != LOG_INTERRUPT && arrive(touches, turn, &touches->parked[turn->s]);
    uint32_t turns = touches->cpu->turns;
    if (touches->alerts || turns <= touches->alert_turn || touches->credit < 0 || touches->paused)
        arm_spent(touches);
    if (turns >= touches->survey_turn)
        survey(touches);
    bool is_quiet = touches->interrupted && !touches->alert_turn && !touches->scratch_count;
    touches->quiet_until = is_quiet ? touches->survey_turn : 0;
    return is_new;
}

bool touches_turn_quietly(Touches *touches, const Record *turn) {
    Strands strand = touches->strand;
    Parked *parked = &touches->parked[turn->s];
    if (touches->cpu->turns >= touches->quiet_until)
        return false;
    if (turn->kind == LOG_INTERRUPT) {
        parked = &touches->parked[(uint8_t)(turn->s + 3)];
        parked->turn = touches->cpu->turns;
        parked->frame = turn->end;
        parked->strand = strand;
        touches->strand = strand & HANDLER_STRANDS ? NESTED_STRAND : HANDLER_STRAND;
        return true;
    }
    if (!parked->strand ||
        (turn->kind == LOG_TXS ? !touches->saves_s : parked->frame != turn->data))
        return false;
    touches->away = 0;
    touches->strand = parked->strand;
    parked->strand = 0;
    if (turn->kind == LOG_TXS) {
        touches->parked[(uint8_t)turn->target].strand = strand;
        touches->parked[(uint8_t)turn->target].turn = touches->cpu->turns;
    }
    return true;
}
