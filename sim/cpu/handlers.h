/* The inner loop: a function for each row of the instruction table, each of which ends by calling
 * the next, which the compiler makes a jump. Whatever is rare returns to interpreter.c.
 *
 * It is compiled twice. The file that includes it names its table, as HANDLERS, and says whether
 * the board is TIMED. */
#if !defined(__clang__)
/* These passes move work from rare paths into common ones, or arguments out of their registers. */
#pragma GCC optimize("no-ipa-sra", "no-ipa-cp", "no-ipa-ra", "no-gcse", "no-tree-pre")
#pragma GCC optimize("no-code-hoisting", "no-tree-reassoc", "no-tree-slp-vectorize")
#endif

#include "sim/cpu/costs.h"
#include "sim/cpu/finish.h"
#include "sim/cpu/tags.h"

#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* Stops the compiler from keeping a counter or trap in a register for a rare use. */
#define FORGET_MEMORY() __asm__("" ::: "memory")

/* Likewise for what it has worked out from a value. There are only just enough registers. */
#define FORGET_USES(value) __asm__ volatile("" : "+r"(value))

/* The present instruction. */
typedef struct {
    Cpu *cpu;
    CpuCore *core;
    const Prices *prices;
    size_t pc;
    size_t gap;  /* its entry in StallTable.gaps */
    Tally clock; /* at its start */
    Tally cost;  /* less `slowing` */
    Tally slowing;
} Running;

/* Costs */

INLINE unsigned cycles_on_model(const CpuCore *core, unsigned cmos, unsigned nmos) {
    return nmos && nmos != cmos && core->model == CPU_6502 ? nmos : cmos;
}

/* False if the instruction is not free to run. */
INLINE bool begin(Running *s, Opcode op, unsigned cycles) {
    s->slowing = 0;
    s->cost = tally_make(1, cycles, cycles);
    if (TIMED) {
        unsigned row = price_row(op.kind, op.mode, cycles);
        s->slowing = core_slowing(s->core, s->prices, row, s->pc, s->gap);
        s->cost = s->prices->costs[row][s->pc % TIMING_ROW_BYTES];
    }
    return !RARELY((int64_t)(s->core->counters[s->pc] += s->cost + s->slowing) >= 0);
}

INLINE void charge(Running *s, Tally extra) {
    FORGET_USES(s->pc);
    s->core->counters[s->pc] += extra;
    s->cost += extra;
}

INLINE void charge_cycle(Running *s) { charge(s, TIMED ? s->core->cycle : tally_make(0, 1, 1)); }

INLINE void charge_crossing(Running *s) {
    charge_cycle(s);
    s->core->totals[s->pc].crossings++;
}

/* Ways out. They are functions of their own, so that they hold no registers on the usual way. */

#define WAY_OUT G_GNUC_NO_INLINE LIGHTLY_CHECKED static void

WAY_OUT leave(Cpu *cpu, CpuCore *core, size_t pc, G_GNUC_UNUSED size_t gap, Tally clock,
              const Prices *prices) {
    cpu->pc = (uint16_t)pc;
    core->elapsed = clock;
    core->stream = TIMED ? prices->stream : STREAM_CLOSED;
}

/* Goes on after all, if only a tag in a register has stopped the handlers. */
WAY_OUT pause_for_tags(HANDLER_PARAMETERS) {
    if (clock >= core->stint_end || core->alerts) {
        leave(cpu, core, pc, gap, clock, prices);
    } else if (tags_in_registers(core)) {
        core->taggers[cpu->memory[pc]](cpu, core, pc, gap, clock, prices);
    } else {
        core->deadline = core->stint_end;
        core->handlers[cpu->memory[pc]](cpu, core, pc, gap, clock, prices);
    }
}

WAY_OUT leave_before(Cpu *cpu, CpuCore *core, size_t pc, Tally cost, Tally clock,
                     const Prices *prices) {
    core->counters[pc] -= cost;
    core->finisher = finish_refusal;
    leave(cpu, core, pc, 0, clock, prices);
}

WAY_OUT leave_within(Cpu *cpu, CpuCore *core, size_t pc, size_t address, Tally start, Tally end) {
    core->address = address;
    core->cost = end - start;
    leave(cpu, core, pc, 0, end, core->now + STREAM_CLOSED);
}

INLINE void refuse(const Running *s) {
    leave_before(s->cpu, s->core, s->pc, s->cost + s->slowing, s->clock, s->prices);
}

INLINE void finish(const Running *s, Finisher *finisher, size_t address) {
    s->core->finisher = finisher;
    leave_within(s->cpu, s->core, s->pc, address, s->clock, s->clock + s->cost + s->slowing);
}

INLINE Tally moment(const Running *s, Tally tally) {
    return TIMED ? core_moment(s->core, tally) : s->core->origin + tally;
}

/* How an instruction polls the interrupt lines; see core_interrupt_is_due(). */
typedef enum { POLLS_AS_USUAL, POLLS_EARLY, POLLS_NOT } Polling;

/* Ends the present instruction, and runs the one at pc.
 *
 * To look up whether a stall slows an instruction takes the host longer than the instruction, so
 * the next lookup does not wait for the answer. It is then a tick early, which does no harm so soon
 * after a stall, if the length of the last cycle is known; see stall_table_next_crowded(). */
INLINE void next(Running *s, Stream stream, Polling polling) {
    CpuCore *core = s->core;
    Tally early = s->clock + s->cost, clock = early + s->slowing;
    size_t gap = TIMED ? core->gaps[tally_ticks(stream == STREAM_ANY_NEXT ? clock : early)] : 0;
    const Prices *prices = TIMED ? core->after[stream] : NULL;
    if (!RARELY(clock >= core->deadline)) {
        core->handlers[s->cpu->memory[s->pc]](s->cpu, core, s->pc, TIMED ? gap : s->gap, clock,
                                              TIMED ? prices : s->prices);
        return;
    }
    if (polling == POLLS_EARLY && core->model == CPU_6502)
        core->branched = moment(s, clock);
    if (polling == POLLS_NOT) {
        core->unpolled = moment(s, clock);
        core->alerts &= (uint8_t)~ALERT_DUE;
    }
    pause_for_tags(s->cpu, core, s->pc, gap, clock, prices);
}

INLINE void step(Running *s, Opcode op) {
    s->pc += mode_length(op.mode);
    next(s, stream_after(op.mode, op.cycles), op.cycles == 1 ? POLLS_NOT : POLLS_AS_USUAL);
}

/* Operands */

INLINE size_t add_index(Running *s, Mode mode, size_t base, bool pays_crossing) {
    size_t address = base + index_of(s->cpu, mode);
    if (pays_crossing && !RARELY((address ^ base) > 0xFF))
        return address;
    if (pays_crossing)
        charge_crossing(s);
    return (uint16_t)address;
}

/* Whether an access with these traps needs no more than its tags followed, and if so does that. */
INLINE bool pass_tags(const Running *s, Opcode op, size_t address, unsigned traps) {
    FORGET_MEMORY();
    if (mode_has_pointer(op.mode) || (s->core->traps[address] & traps) != TRAP_TAG)
        return false;
    tags_follow(s->core, op.operation, op.kind, op.mode, address);
    s->core->deadline = 0;
    return true;
}

/* Finds the operand's address, and charges for a page crossing. False if the access is trapped. */
INLINE bool locate(Running *s, Opcode op, bool pays_crossing, unsigned traps, size_t *address) {
    const uint8_t *table = s->core->traps;
    const Cpu *cpu = s->cpu;
    if (mode_has_pointer(op.mode)) {
        size_t pointer = pointer_address(cpu, op.mode, s->pc);
        if (RARELY(table[pointer] & TRAP_POINTER)) {
            FORGET_MEMORY();
            *address = add_index(s, op.mode, base_address(cpu, op.mode, s->pc), pays_crossing);
            return false;
        }
        /* Its bytes are often stored one by one, which would hold up a load of both. */
        size_t low = cpu->memory[pointer];
        FORGET_USES(low);
        *address =
            add_index(s, op.mode, low | (size_t)cpu->memory[pointer + 1] << 8, pays_crossing);
    } else {
        *address = base_address(cpu, op.mode, s->pc);
        if (op.mode == MODE_ABX || op.mode == MODE_ABY || op.mode == MODE_IAX)
            *address = add_index(s, op.mode, *address, pays_crossing);
    }
    return op.mode == MODE_IMM || !RARELY(table[*address] & traps) ||
           pass_tags(s, op, *address, traps);
}

/* Devices. The commonest accesses go on to the next instruction with no return. */

INLINE bool is_direct(const Running *s, Opcode op, size_t address) {
    bool indexes = (op.mode == MODE_ABX || op.mode == MODE_ABY) && op.kind < KIND_STORE;
    FORGET_MEMORY();
    return (op.mode == MODE_ABS || (indexes && s->core->model != CPU_6502)) &&
           s->core->traps[address] == TRAP_DEVICE && s->core->deadline;
}

/* `end` is the instruction's, and `value` is to be stored, or is its row. */
INLINE void use_device(Kind kind, Cpu *cpu, size_t pc, uint16_t address, Tally end,
                       unsigned value) {
    cpu->pc = (uint16_t)pc;
    cpu->core->elapsed = end;
    if (kind == KIND_STORE) {
        write_device(cpu, address, (uint8_t)value, 1);
    } else if (kind == KIND_READ) {
        apply(cpu, value, read_device(cpu, address, 1));
    } else {
        uint8_t old = read_device(cpu, address, 3);
        access_again(cpu, address, old);
        write_device(cpu, address, apply(cpu, value, old), 1);
    }
    Running s = {cpu, cpu->core, NULL, (size_t)cpu->pc + 3, 0, cpu->core->elapsed, 0, 0};
    next(&s, STREAM_CLOSED, POLLS_AS_USUAL);
}

#define DEVICE_USE(kind)                                                                           \
    G_GNUC_NO_INLINE static void device_##kind(Cpu *cpu, unsigned value, size_t pc,                \
                                               uint16_t address, Tally end) {                      \
        use_device(KIND_##kind, cpu, pc, address, end, value);                                     \
    }

DEVICE_USE(READ)
DEVICE_USE(STORE)
DEVICE_USE(MODIFY)

/* For a trapped operand. */
#define ACCESS(kind, finisher, value)                                                              \
    if (is_direct(&s, op, address))                                                                \
        device_##kind(cpu, value, s.pc, (uint16_t)address, s.clock + s.cost + s.slowing);          \
    else                                                                                           \
        finish(&s, finisher, address);

/* Transfers of control */

G_STATIC_ASSERT(offsetof(Record, s) == offsetof(Record, kind) + 1 &&
                sizeof(Record) == offsetof(Record, kind) + 4);

/* Logs the present instruction, and returns its end. */
INLINE Tally log_instruction(const Running *s, RecordKind kind, size_t target, uint64_t data) {
    Cpu *cpu = s->cpu;
    Record *record = cpu->log.next;
    uint32_t rest = GUINT32_TO_LE(kind | (uint32_t)cpu->s << 8);
    record_look_ahead(record);
    record->data = data;
    record->pc = (uint16_t)s->pc;
    record->target = (uint16_t)target;
    memcpy(&record->kind, &rest, sizeof rest);
    cpu->log.next = record + 1;
    if (RARELY(record + 1 >= cpu->log.limit))
        core_stop(s->core);
    FORGET_MEMORY();
    record->start = moment(s, s->clock);
    FORGET_MEMORY();
    return record->end = moment(s, s->clock + s->cost + s->slowing);
}

INLINE void go_to(Running *s, size_t target, Polling polling) {
    if (RARELY(--s->core->patience[s->pc] < 0)) {
        s->core->address = s->pc;
        s->core->impatient = true;
        core_stop(s->core);
    }
    s->pc = target;
    next(s, STREAM_CLOSED, polling);
}

/* Its extra cycle has been charged. */
INLINE void take_branch(Running *s, Opcode op) {
    size_t after = s->pc + mode_length(op.mode);
    size_t target = after + (size_t)(int8_t)s->cpu->memory[after - 1];
    if (RARELY((target ^ after) > 0xFF)) {
        charge_crossing(s);
        go_to(s, (uint16_t)target, POLLS_AS_USUAL);
    } else {
        go_to(s, target, POLLS_EARLY);
    }
}

INLINE void run_jump(Running *s, Opcode op) {
    const uint8_t *traps = s->core->traps;
    size_t high = s->pc + 2, target;
    locate(s, op, false, 0, &target);
    if (op.mode != MODE_ABS) {
        high = target + 1;
        if (RARELY((uint8_t)target == 0xFF ||
                   (traps[target] | traps[high]) & (TRAP_DEVICE | TRAP_READS))) {
            finish(s, finish_jump, target);
            return;
        }
        target = word_at(s->cpu->memory + target);
    }
    log_instruction(s, op.mode == MODE_ABS ? LOG_JUMP : LOG_INDIRECT, target, s->core->tags[high]);
    go_to(s, target, POLLS_AS_USUAL);
}

/* A JSR that may wrap the stack, deepen it or change its own operand is rare. */
INLINE void run_call(Running *s) {
    Cpu *cpu = s->cpu;
    if (RARELY(cpu->s < cpu->lowest_s + 2 || s->pc < 2 * STACK_PAGE)) {
        finish(s, finish_call, 0);
        return;
    }
    size_t high = STACK_PAGE + (size_t)cpu->s;
    uint16_t bytes = GUINT16_TO_LE((uint16_t)(s->pc + 2));
    memcpy(cpu->memory + high - 1, &bytes, sizeof bytes);
    cpu->s = (uint8_t)(high - 2);
    s->core->tags[high - 1] = 0;
    Tag tag = log_instruction(s, LOG_CALL, word_at(cpu->memory + s->pc + 1), 0);
    s->core->tags[STACK_PAGE + (size_t)cpu->s + 2] = tag;
    s->pc = word_at(cpu->memory + s->pc + 1);
    next(s, STREAM_CLOSED, POLLS_AS_USUAL);
}

INLINE void run_return(Running *s) {
    Cpu *cpu = s->cpu;
    size_t high = STACK_PAGE + (size_t)cpu->s + 2;
    if (RARELY(high >= 2 * STACK_PAGE)) {
        finish(s, finish_RTS, 0);
        return;
    }
    cpu->s = (uint8_t)high;
    size_t target = word_at(cpu->memory + high - 1) + 1;
    log_instruction(s, LOG_RETURN, target, s->core->tags[high]);
    s->pc = target;
    next(s, STREAM_CLOSED, POLLS_AS_USUAL);
}

/* After SEI, CLI or PLP. */
INLINE void log_mask(const Running *s, unsigned before) {
    if (!((before ^ s->cpu->p) & FLAG_I))
        return;
    s->core->mask_changed =
        log_instruction(s, before & FLAG_I ? LOG_UNMASK : LOG_MASK, s->pc + 1, 0);
    if (RARELY(s->core->alerts))
        s->core->deadline = 0;
}

/* The handlers, by kind. `op` is a constant: the opcode as a 65C02 has it. */

#define RUN_READ(name) READ_UNLESS(false, do_##name)
#define RUN_SUM(name) READ_UNLESS(RARELY(cpu->p &FLAG_D), do_##name)

#define READ_UNLESS(decimal, operation)                                                            \
    size_t address;                                                                                \
    bool plain = locate(&s, op, true, READ_TRAPS, &address);                                       \
    if (decimal) {                                                                                 \
        finish(&s, finish_decimal, address);                                                       \
    } else if (!plain) {                                                                           \
        ACCESS(READ, finish_read, op.row)                                                          \
    } else {                                                                                       \
        operation(cpu, cpu->memory[address], op.row);                                              \
        step(&s, op);                                                                              \
    }

#define RUN_STORE(name)                                                                            \
    size_t address;                                                                                \
    if (locate(&s, op, false, WRITE_TRAPS, &address)) {                                            \
        cpu->memory[address] = do_##name(cpu);                                                     \
        step(&s, op);                                                                              \
    } else {                                                                                       \
        core->value = do_##name(cpu);                                                              \
        ACCESS(STORE, finish_store, core->value)                                                   \
    }

#define RUN_MODIFY(name)                                                                           \
    size_t address;                                                                                \
    bool pays = op.cycles == 6 && core->model != CPU_6502;                                         \
    if (op.mode == MODE_ACC) {                                                                     \
        cpu->a = do_##name(cpu, cpu->a, op.row);                                                   \
        step(&s, op);                                                                              \
    } else if (locate(&s, op, pays, READ_TRAPS | WRITE_TRAPS, &address) &&                         \
               op.row < OPCODE_COUNT) {                                                            \
        cpu->memory[address] = do_##name(cpu, cpu->memory[address], op.row);                       \
        step(&s, op);                                                                              \
    } else {                                                                                       \
        ACCESS(MODIFY, finish_modify, op.row)                                                      \
    }

#define RUN_IMPLIED(name)                                                                          \
    do_##name(cpu);                                                                                \
    step(&s, op);

#define RUN_SKIP(name) step(&s, op);

#define RUN_PUSH(name)                                                                             \
    const Tag *tag = tags_moved(core, op.operation);                                               \
    core->tags[stack_address(cpu, 0)] = tag ? *tag : 0;                                            \
    if (RARELY(do_##name(cpu)))                                                                    \
        finish(&s, finish_wrap, 0);                                                                \
    else                                                                                           \
        step(&s, op);

#define RUN_PULL(name)                                                                             \
    do_##name(cpu);                                                                                \
    if (RARELY(*tags_moved(core, op.operation) = core->tags[stack_address(cpu, 0)]))               \
        core->deadline = 0;                                                                        \
    step(&s, op);

#define RUN_MASK(name)                                                                             \
    unsigned before = cpu->p;                                                                      \
    do_##name(cpu);                                                                                \
    log_mask(&s, before);                                                                          \
    step(&s, op);

#define RUN_TEST(name)                                                                             \
    size_t address;                                                                                \
    if (!locate(&s, op, false, READ_TRAPS, &address)) {                                            \
        finish(&s, finish_test, address);                                                          \
    } else if (do_##name(cpu, cpu->memory[address], op.row)) {                                     \
        charge_cycle(&s);                                                                          \
        take_branch(&s, op);                                                                       \
    } else {                                                                                       \
        step(&s, op);                                                                              \
    }

#define RUN_BRANCH(name) step(&s, op);
#define RUN_JUMP(name) run_jump(&s, op);
#define RUN_CALL(name) run_call(&s);
#define RUN_RETURN(name) run_return(&s);

/* The waits must see one of these before it runs. */
#define RUN_SYSTEM(name)                                                                           \
    if (core->track && s.clock != core->admitted)                                                  \
        refuse(&s);                                                                                \
    else                                                                                           \
        finish(&s, finish_##name, 0);

/* Each has a second way in, for when a register has a tag. */
#define HANDLER(opcode, name, kind, mode, cmos, nmos)                                              \
    G_GNUC_NO_INLINE LIGHTLY_CHECKED static void handle_##opcode(HANDLER_PARAMETERS) {             \
        const Opcode op = {opcode, OP_##name, KIND_##kind, MODE_##mode, 0, cmos};                  \
        Running s = {cpu, core, prices, pc, gap, clock, 0, 0};                                     \
        if (KIND_##kind == KIND_BRANCH && is_taken(cpu, op.operation)) {                           \
            if (begin(&s, op, op.cycles + 1))                                                      \
                take_branch(&s, op);                                                               \
            else                                                                                   \
                refuse(&s);                                                                        \
        } else if (begin(&s, op, cycles_on_model(core, cmos, nmos))) {                             \
            RUN_##kind(name)                                                                       \
        } else {                                                                                   \
            refuse(&s);                                                                            \
        }                                                                                          \
    }                                                                                              \
    static void tag_##opcode(HANDLER_PARAMETERS) {                                                 \
        tags_follow(core, OP_##name, KIND_##kind, MODE_##mode,                                     \
                    operand_address(cpu, MODE_##mode, pc));                                        \
        handle_##opcode(cpu, core, pc, gap, clock, prices);                                        \
    }

ALL_ROWS(HANDLER)

#define HANDLER_PAIR(opcode, ...) [opcode] = {handle_##opcode, tag_##opcode},

const HandlerPair HANDLERS[] = {ALL_ROWS(HANDLER_PAIR)};
