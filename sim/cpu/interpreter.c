/* The inner loop: a handler for each row of the instruction table, each of which jumps straight to
 * the next. They call nothing, so that their state stays in the host's registers. Whatever is rare
 * goes through one of the few labels at the end. */
#if defined(__clang__)
#define UNFUZZED __attribute__((no_sanitize("coverage"))) /* which takes minutes to compile */
#else
#define UNFUZZED
/* These passes merge handlers, or move work from rare paths into common ones. */
#pragma GCC optimize("no-crossjumping", "no-tree-tail-merge", "no-gcse", "no-tree-pre")
#pragma GCC optimize("no-code-hoisting", "no-tree-slsr", "no-tree-reassoc", "no-tree-slp-vectorize")
#endif

#include "sim/cpu/interpreter.h"

#include "sim/cpu/costs.h"
#include "sim/cpu/finish.h"
#include "sim/cpu/tags.h"

#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* Stops the compiler from keeping a counter or trap in a register, at every instruction, for a rare
 * use. */
#define FORGET_MEMORY() __asm__("" ::: "memory")

typedef struct {
    Registers r;
    CpuCore *core;
    const Prices *prices;
    size_t pc;   /* of the present instruction */
    Tally clock; /* at its start; between instructions, at the next one's, less `slowing` */
    Tally cost;  /* less `slowing` */
    Tally slowing;
} State;

/* Looking up whether a stall slows an instruction takes the host longer than the instruction. So
 * the clock is told one instruction late, and the next lookup need not wait. That one is then a
 * tick early, which does no harm so soon after a stall. */
INLINE void price(State *s, unsigned row) {
    Tally slowing = core_slowing(s->core, s->prices, row, s->pc, s->clock);
    s->clock += s->slowing;
    s->slowing = slowing;
    s->cost = s->prices->costs[row][s->pc % TIMING_ROW_BYTES];
}

INLINE void catch_up(State *s) {
    s->clock += s->slowing;
    s->slowing = 0;
}

INLINE void charge(State *s, Tally extra) {
    FORGET_MEMORY();
    s->core->counters[s->pc] += extra;
    s->cost += extra;
}

INLINE void charge_taken_branch(State *s) {
    Tally slowing = core_slowing(s->core, s->prices, PRICE_TAKEN, s->pc, s->clock);
    Tally cost = s->prices->costs[PRICE_TAKEN][s->pc % TIMING_ROW_BYTES];
    FORGET_MEMORY();
    s->core->counters[s->pc] += cost + slowing;
    s->cost += cost;
    s->slowing += slowing;
}

INLINE void charge_crossing(State *s) {
    charge(s, s->core->cycle);
    s->core->totals[s->pc].crossings++;
}

INLINE size_t add_index(State *s, Mode mode, size_t low, size_t high, bool pays_crossing) {
    low += index_of(&s->r, mode);
    if (!pays_crossing)
        return (uint16_t)(high + low);
    if (RARELY(low > 0xFF)) {
        charge_crossing(s);
        return (uint16_t)(high + low);
    }
    return high + low;
}

/* Whether an access with these traps needs no more than its tags followed, and if so does that. */
INLINE bool pass_tags(State *s, Opcode opcode, size_t address, unsigned traps) {
    FORGET_MEMORY();
    if (mode_has_pointer(opcode.mode) || (s->core->traps[address] & traps) != TRAP_TAG)
        return false;
    tags_follow(s->core, opcode.operation, opcode.kind, opcode.mode, address);
    s->core->deadline = 0;
    return true;
}

/* Finds the operand's address, and charges for a page crossing. False if the access is trapped. */
INLINE bool locate(State *s, Opcode opcode, bool pays_crossing, unsigned traps, size_t *address) {
    const uint8_t *table = s->core->traps, *memory = s->r.cpu->memory;
    Mode mode = opcode.mode;
    if (mode_has_pointer(mode)) {
        size_t pointer = pointer_address(&s->r, mode, s->pc), low = memory[pointer];
        if (RARELY(table[pointer] & TRAP_POINTER)) {
            size_t high = (size_t)memory[(uint8_t)(pointer + 1)] << 8;
            *address = add_index(s, mode, low, high, pays_crossing);
            return false;
        }
        *address = add_index(s, mode, low, (size_t)memory[pointer + 1] << 8, pays_crossing);
    } else {
        *address = base_address(&s->r, mode, s->pc);
        if (mode == MODE_ABX || mode == MODE_ABY || mode == MODE_IAX)
            *address = add_index(s, mode, *address & 0xFF, *address & 0xFF00, pays_crossing);
    }
    return mode == MODE_IMM || !RARELY(table[*address] & traps) ||
           pass_tags(s, opcode, *address, traps);
}

/* Logs the present instruction, and returns its end. */
INLINE Tally log_instruction(const State *s, RecordKind kind, size_t target, uint64_t data) {
    Cpu *cpu = s->r.cpu;
    Record *record = cpu->log.next;
    Tally end = core_moment(s->core, s->clock + s->cost + s->slowing);
    *record = (Record){.start = core_moment(s->core, s->clock),
                       .end = end,
                       .data = data,
                       .pc = (uint16_t)s->pc,
                       .target = (uint16_t)target,
                       .kind = (uint8_t)kind,
                       .s = cpu->s};
    cpu->log.next = ++record;
    if (RARELY(record >= cpu->log.limit))
        core_stop(s->core);
    return end;
}

/* Returns the target. Its high byte is fetched after the pushes, which may have changed it. */
INLINE size_t call(const State *s) {
    Cpu *cpu = s->r.cpu;
    size_t high = stack_address(cpu, 0), low = stack_address(cpu, -1);
    size_t target = cpu->memory[s->pc + 1];
    bool wrapped = push_word(cpu, s->pc + 2);
    target |= (size_t)cpu->memory[s->pc + 2] << 8;
    s->core->tags[low] = 0;
    s->core->tags[high] = log_instruction(s, LOG_CALL, target, 0);
    if (RARELY(wrapped))
        log_instruction(s, LOG_WRAP, 0, 0);
    return target;
}

/* Lets a finisher go on from `clock`. */
INLINE void delegate(State *s, Finisher *finisher) {
    Cpu *cpu = s->r.cpu;
    CpuCore *core = s->core;
    Registers r = {cpu, s->r.a, s->r.x, s->r.y, s->r.nz, s->r.carry, s->r.overflow};
    cpu->pc = (uint16_t)s->pc;
    core->elapsed = s->clock;
    finisher(cpu, &r);
    s->r = (Registers){cpu, r.a, r.x, r.y, r.nz, r.carry, r.overflow};
    s->pc = cpu->pc;
    s->clock = core->elapsed;
    s->slowing = 0;
    s->prices = core->now + core->stream;
}

/* Ends the present instruction, and runs the one at pc. At the deadline it goes to a label. */
#define NEXT_OR(label, stream)                                                                     \
    do {                                                                                           \
        s.prices = core->after[stream];                                                            \
        s.clock += s.cost;                                                                         \
        if ((stream) == STREAM_ANY_NEXT)                                                           \
            catch_up(&s);                                                                          \
        if (RARELY(s.clock >= core->deadline))                                                     \
            goto label;                                                                            \
        goto * core->handlers[cpu->memory[s.pc]];                                                  \
    } while (0)

#define NEXT(stream) NEXT_OR(boundary, stream)

#define STEP()                                                                                     \
    s.pc += mode_length(op.mode);                                                                  \
    NEXT(stream_after(op.mode, op.cycles))

#define FINISH(with, where)                                                                        \
    do {                                                                                           \
        core->address = where;                                                                     \
        finisher = with;                                                                           \
        goto finish;                                                                               \
    } while (0)

/* The handlers, by kind. `op` is a constant: the opcode as a 65C02 has it. */

#define RUN_READ(name) READ_UNLESS(false, do_##name)
#define RUN_SUM(name) READ_UNLESS(RARELY(cpu->p &FLAG_D), do_##name)

#define READ_UNLESS(decimal, operation)                                                            \
    size_t address;                                                                                \
    bool plain = locate(&s, op, true, READ_TRAPS, &address);                                       \
    if (decimal)                                                                                   \
        FINISH(finish_decimal, address);                                                           \
    if (!plain)                                                                                    \
        FINISH(finish_read, address);                                                              \
    operation(&s.r, cpu->memory[address], op.row);                                                 \
    STEP()

#define RUN_STORE(name)                                                                            \
    size_t address;                                                                                \
    if (!locate(&s, op, false, WRITE_TRAPS, &address)) {                                           \
        core->value = do_##name(&s.r);                                                             \
        FINISH(finish_store, address);                                                             \
    }                                                                                              \
    cpu->memory[address] = do_##name(&s.r);                                                        \
    STEP()

#define RUN_MODIFY(name)                                                                           \
    if (op.mode == MODE_ACC) {                                                                     \
        s.r.a = do_##name(&s.r, (uint8_t)s.r.a, op.row);                                           \
    } else {                                                                                       \
        size_t address;                                                                            \
        bool pays = op.cycles == 6 && core->model != CPU_6502;                                     \
        if (!locate(&s, op, pays, READ_TRAPS | WRITE_TRAPS, &address) || op.row >= OPCODE_COUNT)   \
            FINISH(finish_modify, address);                                                        \
        cpu->memory[address] = do_##name(&s.r, cpu->memory[address], op.row);                      \
    }                                                                                              \
    STEP()

#define RUN_IMPLIED(name)                                                                          \
    do_##name(&s.r);                                                                               \
    STEP()

#define RUN_SKIP(name)                                                                             \
    s.pc += mode_length(op.mode);                                                                  \
    if (op.cycles == 1)                                                                            \
        NEXT_OR(unpolled, STREAM_ANY_NEXT);                                                        \
    NEXT(stream_after(op.mode, op.cycles))

#define RUN_PUSH(name)                                                                             \
    const Tag *tag = tags_moved(core, op.operation);                                               \
    core->tags[stack_address(cpu, 0)] = tag ? *tag : 0;                                            \
    if (RARELY(do_##name(&s.r)))                                                                   \
        log_instruction(&s, LOG_WRAP, 0, 0);                                                       \
    STEP()

#define RUN_PULL(name)                                                                             \
    do_##name(&s.r);                                                                               \
    if (RARELY(*tags_moved(core, op.operation) = core->tags[stack_address(cpu, 0)]))               \
        core->deadline = 0;                                                                        \
    STEP()

#define RUN_MASK(name)                                                                             \
    unsigned before = cpu->p;                                                                      \
    do_##name(&s.r);                                                                               \
    if ((before ^ cpu->p) & FLAG_I) {                                                              \
        core->mask_changed =                                                                       \
            log_instruction(&s, before & FLAG_I ? LOG_UNMASK : LOG_MASK, s.pc + 1, 0);             \
        if (RARELY(core->alerts))                                                                  \
            core->deadline = 0;                                                                    \
    }                                                                                              \
    STEP()

#define RUN_BRANCH(name) BRANCH_IF(do_##name(&s.r), charge_taken_branch(&s))

#define RUN_TEST(name)                                                                             \
    size_t address;                                                                                \
    if (!locate(&s, op, false, READ_TRAPS, &address))                                              \
        FINISH(finish_test, address);                                                              \
    BRANCH_IF(do_##name(&s.r, cpu->memory[address], op.row), charge(&s, core->cycle))

#define BRANCH_IF(taken, pay)                                                                      \
    if (taken) {                                                                                   \
        size_t after = s.pc + mode_length(op.mode);                                                \
        size_t target = after + (size_t)(int8_t)cpu->memory[after - 1];                            \
        pay;                                                                                       \
        if (RARELY((target ^ after) > 0xFF)) {                                                     \
            charge_crossing(&s);                                                                   \
            target = (uint16_t)target;                                                             \
        }                                                                                          \
        GO_TO(target);                                                                             \
        NEXT_OR(branched, STREAM_CLOSED);                                                          \
    }                                                                                              \
    STEP()

#define GO_TO(target)                                                                              \
    if (RARELY(--core->patience[s.pc] < 0)) {                                                      \
        core->address = s.pc;                                                                      \
        core->impatient = true;                                                                    \
        core_stop(core);                                                                           \
    }                                                                                              \
    s.pc = target

#define RUN_JUMP(name)                                                                             \
    size_t high = s.pc + 2, target;                                                                \
    locate(&s, op, false, 0, &target);                                                             \
    if (op.mode != MODE_ABS) {                                                                     \
        high = target + 1;                                                                         \
        if (RARELY((uint8_t)target == 0xFF ||                                                      \
                   (core->traps[target] | core->traps[high]) & (TRAP_DEVICE | TRAP_READS)))        \
            FINISH(finish_jump, target);                                                           \
        target = word_at(cpu->memory + target);                                                    \
    }                                                                                              \
    log_instruction(&s, op.mode == MODE_ABS ? LOG_JUMP : LOG_INDIRECT, target, core->tags[high]);  \
    GO_TO(target);                                                                                 \
    NEXT(STREAM_CLOSED)

#define RUN_CALL(name)                                                                             \
    s.pc = call(&s);                                                                               \
    NEXT(STREAM_CLOSED)

#define RUN_RETURN(name)                                                                           \
    size_t target = pull_word(cpu) + 1;                                                            \
    log_instruction(&s, LOG_RETURN, target, core->tags[stack_address(cpu, 0)]);                    \
    s.pc = target;                                                                                 \
    NEXT(STREAM_CLOSED)

#define RUN_SYSTEM(name)                                                                           \
    if (core->track && s.clock != core->admitted)                                                  \
        goto stopped;                                                                              \
    finisher = finish_##name;                                                                      \
    goto finish

/* Three ways into each handler: with tags in the registers, the usual one, and without asking. */
#define HANDLER(opcode, name, kind, mode, cmos, nmos)                                              \
    tagger_##opcode : tags_follow(core, OP_##name, KIND_##kind, MODE_##mode,                       \
                                  operand_address(&s.r, MODE_##mode, s.pc));                       \
    opcode_##opcode : price(&s, price_row(KIND_##kind, MODE_##mode,                                \
                                          (nmos) && core->model == CPU_6502 ? (nmos) : (cmos)));   \
    if (RARELY((int64_t)(core->counters[s.pc] += s.cost + s.slowing) >= 0))                        \
        goto stopped;                                                                              \
    body_##opcode : {                                                                              \
        G_GNUC_UNUSED const Opcode op = {opcode, OP_##name, KIND_##kind, MODE_##mode, 0, cmos};    \
        RUN_##kind(name);                                                                          \
    }

#define LABELS(opcode, name, kind, mode, cmos, nmos)                                               \
    [opcode] = {&&tagger_##opcode, &&opcode_##opcode, &&body_##opcode},

LIGHTLY_CHECKED UNFUZZED void interpret(Cpu *cpu) {
    static const void *const labels[][3] = {ALL_ROWS(LABELS)};
    CpuCore *core = cpu->core;
    if (RARELY(!core->handlers[0]))
        for (size_t i = 0; i < OPCODE_COUNT; i++) {
            core->taggers[i] = labels[core->opcodes[i].row][0];
            core->handlers[i] = labels[core->opcodes[i].row][1];
            core->bodies[i] = labels[core->opcodes[i].row][2];
        }

    Finisher *finisher;
    State s = {.r = registers_load(cpu),
               .core = core,
               .prices = core->now + core->stream,
               .pc = cpu->pc,
               .clock = core->admitted = core->elapsed};
    goto attend;

    ALL_ROWS(HANDLER)

finish:
    s.clock += core->cost = s.cost + s.slowing;
    core->stream = STREAM_CLOSED;
delegate:
    delegate(&s, finisher);
    if (s.clock < core->deadline)
        goto * core->handlers[cpu->memory[s.pc]];
    goto boundary;
unpolled:
    core->unpolled = core_moment(core, s.clock);
    core->alerts &= (uint8_t)~ALERT_DUE;
    goto boundary;
branched:
    catch_up(&s);
    if (core->model == CPU_6502 && tally_cycles(s.cost) == 3)
        core->branched = core_moment(core, s.clock);
boundary:
    catch_up(&s);
    if (s.clock >= core->limit || (core->track && (size_t)*core->track++ != s.pc))
        goto leave;
attend:
    core->deadline = core->track ? 0 : core->limit - MIN(core->limit, ONE_TICK);
    if (core->alerts) {
        if (core_interrupt_is_due(cpu, s.clock)) {
            if (core->careful)
                goto leave;
            core->stream = s.prices->stream;
            if (s.clock != core->admitted)
                core->bookmarked[cpu->s] = false;
            finisher = finish_interrupt;
            goto delegate;
        }
        if (core_is_interruptible(core, cpu->p)) {
            core->alerts |= ALERT_DUE;
            core->deadline = 0;
        }
    }
    if (tags_in_registers(core)) {
        core->deadline = 0;
        goto * core->taggers[cpu->memory[s.pc]];
    }
    goto * core->handlers[cpu->memory[s.pc]];
stopped:
    FORGET_MEMORY();
    if (s.clock == core->admitted)
        goto * core->bodies[cpu->memory[s.pc]];
    core->counters[s.pc] -= s.cost + s.slowing;
    core->alerts &= (uint8_t)~ALERT_DUE;
leave:
    /* Stops the compiler from preparing, at every instruction, the narrow values stored here. */
    __asm__("" : "+r"(s.r.a), "+r"(s.r.x), "+r"(s.r.y), "+r"(s.r.nz), "+r"(s.pc));
    registers_save(&s.r);
    cpu->pc = (uint16_t)s.pc;
    core->stream = s.prices->stream;
    core->elapsed = s.clock;
}
