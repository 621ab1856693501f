/* Logs the touches of the cells that tasks share. */
#include "sim/analysis/hazards/touches.h"

#include "sim/analysis/records.h"

#include <string.h>

/* A touch costs the host about as much as 20 instructions do. Credit for one comes with every
 * CREDIT_CYCLES, and a survey is made only while most of it is unspent. */
enum { FULL_CREDIT = 1 << 15, SURVEY_CREDIT = FULL_CREDIT * 7 / 8, CREDIT_CYCLES = 256 };

/* New code brings the next survey this near. */
enum { SURVEY_TURNS = 128 };

/* An instruction that comes upon this many new cells is sweeping through memory, so the rest of the
 * page is left for the next survey. */
enum { SWEEP_CELLS = 16 };

/* How soon after an RTI the span that it returned to must end, and one that a trail has found. */
enum { SPAN_CYCLES = 80, TRAIL_CYCLES = 4 * TRAIL_STEPS };

/* A load is trailed this often, since its value may take several ways. */
enum { TRAIL_TRIES = 2 };

/* After a cell proves shared, and after each of the first few times that it drifts, this many turns
 * are watched to see what the other task does with it. */
enum { ALERT_TURNS = 12, ALERT_DRIFTS = 16 };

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
    touches->trails.watches = watches;
    touches->trails.spans = &touches->spans;
}

/* Running a patched instruction is a load of its operand's bytes. */
static void arm(Touches *touches, uint16_t address, Trap traps) {
    cpu_arm(touches->cpu, address, traps, true);
    touches->uses[address].stored &= !(traps & WATCH_STORE);
    uint16_t patched = spans_patched(&touches->spans, address);
    if (patched)
        watches_set(touches->watches, patched, WATCHER_PATCH, true);
}

static void raise_alert(Touches *touches, uint32_t turns) {
    touches->alert_turn = MAX(touches->alert_turn, touches->cpu->turns + turns);
    touches->quiet_until = 0;
}

static bool is_alert(const Touches *touches) {
    return touches->alerts || touches->cpu->turns <= touches->alert_turn;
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

static bool is_labelled(Touches *touches, unsigned address) {
    int8_t *label = &touches->labels[(uint16_t)address];
    if (!*label)
        *label = symbols_name(touches->symbols, (uint16_t)address, NO_OVERLAY) ? 1 : -1;
    return *label > 0;
}

/* Whether a cell and the next hold one number. Without a carry to prove it, they must not be two
 * variables, and must pass through A and X together or be one variable that is no array. */
static bool is_joined(Touches *touches, uint16_t low) {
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
        while (use->loader && strands_are_many(use->writers)) {
            uint16_t pc = use->loader;
            watches_set(touches->watches, pc, WATCHER_LOADER, true);
            use->loader = touches->older_loaders[pc];
            touches->older_loaders[pc] = 0;
        }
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
    if (span.update)
        touches->uses[address].updaters |= touches->strand;
    if (span.part && opcode_writes(spans_opcode(&touches->spans, pc)))
        low->part_writers |= touches->strand;
    else if (span.part)
        low->part_readers |= touches->strand;
    if (touches->span_cells[pc] == (uint16_t)(address + 1U))
        return;
    for (unsigned at = MIN(span.update ?: pc, span.part ?: pc) + 1U; at <= pc + span.beyond; at++)
        if (!is_in_shared_span(touches, at))
            touches->span_cells[at] = address + 1U;
}

static bool uses_c_stack(const Touches *touches) {
    uint16_t pc = touches->cpu->pc;
    return touches->cc65->has_stack && mode_has_pointer(spans_opcode(&touches->spans, pc).mode) &&
           spans_operand(&touches->spans, pc) == touches->cc65->sp;
}

/* An array is scratch only if two strands fill it at one site. */
G_GNUC_NO_INLINE static void notice_filling(Touches *touches, CellUse *use) {
    uint16_t site = touches_site(touches);
    if (!use->filler || use->filler == site)
        use->setters |= touches->strand;
    use->filler = site;
}

/* Adds an access by the present instruction to what is known of a cell. */
static void notice(Touches *touches, uint16_t address, bool stores, CodeSpan span) {
    CellUse *use = &touches->uses[address];
    Strands strand = touches->strand;
    Opcode opcode = spans_opcode(&touches->spans, touches->cpu->pc);
    *(stores ? &use->writers : &use->readers) |= strand;
    touches->loaders[touches->cpu->pc] |= strand;
    use->indexed |= span.known && !opcode_is_direct(opcode);
    bool sets = stores && opcode.kind == KIND_STORE && !span.update;
    if (sets && opcode_is_direct(opcode))
        use->setters |= strand;
    else if (sets && !(use->setters & strand) &&
             strands_are_many(touches->loaders[touches->cpu->pc]) && !uses_c_stack(touches))
        notice_filling(touches, use);
    use->cleared |= span.clears;
    if (span.update || span.part || span.carried)
        notice_span(touches, address, span);
    if (use->writers && strands_are_many(use->readers | use->writers))
        review(touches, address);
}

static bool is_just_back(const Touches *touches, unsigned cycles) {
    return touches->away && tally_cycles(cpu_tally(touches->cpu) - touches->resumed_at) < cycles;
}

/* Whether the last turn returned to somewhere between the instruction at `first` and this one. */
static bool was_split(const Touches *touches, uint16_t first, unsigned beyond) {
    return first && first < touches->resumed_pc &&
           touches->resumed_pc <= touches->cpu->pc + beyond && is_just_back(touches, SPAN_CYCLES);
}

static bool is_users_code(Touches *touches, uint16_t pc) {
    const Symbols *symbols = touches->symbols;
    if (!touches->authors[pc])
        touches->authors[pc] =
            symbols_source_is_users(symbols, symbols_line(symbols, pc, NO_OVERLAY)) ? 1 : -1;
    return touches->authors[pc] > 0;
}

uint16_t touches_site(Touches *touches) {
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
            is_users_code(touches, call))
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
    touch.splits_update = was_split(touches, span.update, 0) ||
                          (stores && touches->resumed_alert &&
                           is_just_back(touches, TRAIL_CYCLES) && trails_know(&touches->trails));
    touch.splits_parts = touch.joined && was_split(touches, span.part, span.beyond);
    touch.clears = span.clears;
    touch.unguarded = touches->uses[address].stored && !is_first;
    while ((touch.splits_update || touch.splits_parts) && touch.byte < 3 &&
           is_joined(touches, (uint16_t)(address - touch.byte - 1)))
        touch.byte++;
    touch.scratch = touches->uses[address].scratch;
    touch.of_cc65 = cc65_cell(touches->cc65, address);
    touch.tests_zero = opcode.operation == OP_ORA;
    touch.common = strands_are_many(touches->loaders[cpu->pc]);
    touch.cleared = touches->uses[address].cleared && value_is_blank(cpu->memory[address] ^ drift);
    touch.looked = is_first && stores && touches->uses[address].readers & touches->strand;
    touch.stale = drift && (!touch.indexed || touches->uses[address].filler);
    touch.ordered = span.polls || !touches->away || cpu->p & FLAG_I;
    touches->uses[address].meant |= touch.stale && touch.ordered && !touch.of_cc65;
    Record *record = cpu_append(cpu, LOG_TOUCH);
    record->target = address;
    record->value = cpu->memory[address];
    record->data = touch.data;
}

/* A routine that loads through a pointer is trailed for each of its callers. */
G_GNUC_NO_INLINE static void try_trail(Touches *touches, uint16_t address) {
    const Cpu *cpu = touches->cpu;
    Opcode opcode = spans_opcode(&touches->spans, cpu->pc);
    bool by_pointer = mode_has_pointer(opcode.mode);
    uint8_t *tries = &touches->tries[cpu->pc ^ (by_pointer ? cpu_stacked_word(cpu, 1) : 0)];
    if (*tries == TRAIL_TRIES || opcode.kind > KIND_SUM || touches->credit < SURVEY_CREDIT ||
        cc65_cell(touches->cc65, address) || uses_c_stack(touches))
        return;
    ++*tries;
    trails_load(&touches->trails, touches->strand, address);
}

G_GNUC_NO_INLINE static void follow_trail(Touches *touches) {
    const Trails *trails = &touches->trails;
    unsigned step = trails_step(&touches->trails);
    touches->credit--;
    if (!step)
        return;
    uint16_t address = trails->path[trails->steps - 1].cell;
    touches->uses[address].updaters |= touches->strand;
    review(touches, address);
    for (; step < trails->steps; step++)
        touches->span_cells[trails->path[step].pc] = address + 1U;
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
    if (!stores && span.known && !span.polls && strands_are_many(use->writers) &&
        !(touches->cpu->p & FLAG_I))
        try_trail(touches, address);
    cpu_arm(touches->cpu, address, stores ? WATCH_STORE : WATCH_LOAD, false);
    touches->page_armed[address / PAGE] = false;
    use->stored |= stores;
    if (use->scratch) {
        drift = stores ? 0 : touches->drift[use->scratch - 1];
        touches->drift[use->scratch - 1] = 0;
    }
    /* The books must know how a cell came to be scratch, for its first clash may be its last. */
    bool is_news = is_first && (use->scratch || (stores && (use->setters & touches->strand ||
                                                            cc65_cell(touches->cc65, address))));
    bool is_followed = use->shared && (use->drifts < ALERT_DRIFTS || is_alert(touches));
    if (drift || (is_followed ? !touches->paused : is_news))
        log_touch(touches, address, stores, span, drift, is_first);
    if (stores && (is_followed || (is_first && use->scratch)))
        arm(touches, address, WATCH_LOAD);
    else if (stores && use->shared)
        cpu_arm(touches->cpu, address, WATCH_LOAD, false);
    if (use->shared && !use->spent) {
        use->spent = true;
        touches->spent[touches->spent_count++] = address;
    }
    bool sweeps = is_first && !(++touches->finds[touches->cpu->pc] % SWEEP_CELLS);
    if ((--touches->credit < SURVEY_CREDIT || sweeps) && !touches->page_kept[address / PAGE])
        cpu_trap(touches->cpu, address & 0xFF00, PAGE, (Trap)TOUCHES, false);
}

void touches_execute(Touches *touches, uint16_t pc) {
    if (watches_has(touches->watches, pc, WATCHER_TRAIL) &&
        touches->trails.owner == touches->strand)
        follow_trail(touches);
    if (watches_has(touches->watches, pc, WATCHER_LOADER)) {
        watches_set(touches->watches, pc, WATCHER_LOADER, false);
        cpu_arm(touches->cpu, spans_cell(&touches->spans, touches->cpu), WATCH_LOAD, true);
    }
    if (!watches_has(touches->watches, pc, WATCHER_PATCH))
        return;
    watches_set(touches->watches, pc, WATCHER_PATCH, false);
    for (unsigned i = 1; i < spans_opcode(&touches->spans, pc).length; i++)
        touches_tap(touches, (uint16_t)(pc + i), false);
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
    uint16_t address = spans_cell(&touches->spans, cpu);
    if (mode_has_pointer(opcode.mode))
        cpu_trap(cpu, operand, 2, WATCH_LOAD, true);
    if (!cpu_is_device(cpu, address))
        cpu_arm(cpu, address, opcode_writes(opcode) ? WATCH_STORE : WATCH_LOAD, true);
    touches->credit++;
    if (!opcode_writes(opcode) && !strands_are_many(touches->uses[address].writers)) {
        touches->older_loaders[pc] = touches->uses[address].loader;
        touches->uses[address].loader = pc;
    }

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
    touches->resumed_alert = parked->alert;
    if (parked->alert) {
        parked->alert = false;
        touches->alerts--;
        raise_alert(touches, 0);
    }
    if (returns) {
        touches->away = (uint16_t)MIN(touches->cpu->turns - parked->turn, UINT16_MAX);
        touches->resumed_pc = turn->target;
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
    parked->alert = interrupts && touches->alert_turn && is_in_shared_span(touches, turn->pc);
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
    if (is_alert(touches) || touches->credit < 0 || touches->paused)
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
