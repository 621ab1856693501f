#include "sim/cpu/polls.h"

enum { FEW_TICKS = 128 };

/* Whether an instruction may follow the read. One that changes A needs it freshly loaded. */
static bool is_test(Opcode opcode, Operation read) {
    switch (opcode.operation) {
    case OP_BIT:
    case OP_CMP:
    case OP_CPX:
    case OP_CPY:
        break;
    case OP_AND:
    case OP_ORA:
    case OP_EOR:
        if (read != OP_LDA)
            return false;
        break;
    case OP_ASL:
    case OP_LSR:
        return read == OP_LDA && opcode.mode == MODE_ACC;
    default:
        return false;
    }
    return opcode.mode == MODE_IMM || opcode.mode == MODE_ZP || opcode.mode == MODE_ABS;
}

static bool fits_shape(const Poll *poll, size_t index, Opcode opcode) {
    if (!index)
        return opcode.kind == KIND_READ && opcode.mode == MODE_ABS && opcode.operation != OP_EOR;
    if (index == poll->length - 1)
        return opcode.kind == KIND_BRANCH;
    return is_test(opcode, poll->steps->operation);
}

/* Returns the address after the last step; 0 if the code is no poll. */
static size_t decode_steps(Poll *poll, const Cpu *cpu, const uint16_t *path) {
    const CpuCore *core = cpu->core;
    const Registers r = {.cpu = (Cpu *)cpu};
    size_t pc = path[0];
    bool open = false;
    for (size_t i = 0; i < poll->length; i++) {
        Opcode opcode = core->opcodes[cpu->memory[pc]];
        if (pc != path[i] || pc + opcode.length > path[0] + (size_t)CHECK_BYTES ||
            !fits_shape(poll, i, opcode))
            return 0;
        poll->steps[i] =
            (PollStep){(uint16_t)pc, (uint16_t)base_address(&r, opcode.mode, pc), opcode.row,
                       opcode.operation, (*core->costs[open])[opcode.row][pc % PAGE_BYTES]};
        poll->pass.stride += poll->steps[i].cost;
        poll->code.trap_mask[pc - path[0]] = CODE_TRAPS;
        poll->code.traps[pc - path[0]] = TRAP_CODE;
        for (size_t byte = 0; byte < (opcode.mode == MODE_IMM ? 1 : opcode.length); byte++)
            check_keep_value(&poll->code, cpu, pc + byte);
        open = opcode.length == 1 || opcode.mode == MODE_IMM;
        pc += opcode.length;
    }
    return pc;
}

G_GNUC_NO_INLINE bool poll_make(Poll *poll, const Cpu *cpu, const uint16_t *path, size_t length) {
    const CpuCore *core = cpu->core;
    size_t head = path[0];
    *poll = (Poll){.length = length, .code.address = head, .costs = core->costs[false]};
    bool small = length >= 2 && length <= POLL_STEPS && head < MEMORY_SIZE - CHECK_BYTES;
    size_t after = small ? decode_steps(poll, cpu, path) : 0;
    if (!after || after + (size_t)(int8_t)cpu->memory[after - 1] != head ||
        !(core->traps[poll->steps->operand] & TRAP_DEVICE)) {
        poll->length = 0;
        return false;
    }
    poll->open_saving =
        poll->steps->cost - (*core->costs[true])[poll->steps->opcode][head % PAGE_BYTES];
    poll->taken = core->cycle * ((after ^ head) > 0xFF ? 2 : 1);
    poll->pass.stride += poll->taken;
    poll->pass.lead = poll->steps->cost - core->cycle;
    poll->longest = poll->pass.stride + tally_make(0, 0, SLOT_TICKS);
    poll->pass.slot = slot_of(cpu, poll->steps->operand);
    return true;
}

static bool reads_memory(const PollStep *step) {
    return step->operation != OP_ASL && step->operation != OP_LSR && step->operand != step->pc + 1;
}

bool poll_holds(const Poll *poll, const Cpu *cpu) {
    const uint8_t *traps = cpu->core->traps;
    for (size_t i = 1; i + 1 < poll->length; i++)
        if (reads_memory(&poll->steps[i]) && traps[poll->steps[i].operand] & READ_TRAPS)
            return false;
    return poll->length && bytes_are_zero(check_differences(&poll->code, cpu)) &&
           poll->costs == cpu->core->costs[false] &&
           (traps[poll->steps->operand] & READ_TRAPS) == TRAP_DEVICE;
}

bool poll_fits(const Poll *poll, const CpuCore *core) {
    return core->elapsed + poll->longest < core->deadline;
}

#define ON_VALUE(name)                                                                             \
    case OP_##name:                                                                                \
        do_##name(r, value, step->opcode);                                                         \
        break
#define ON_A(name)                                                                                 \
    case OP_##name:                                                                                \
        r->a = do_##name(r, (uint8_t)r->a, step->opcode);                                          \
        break
#define ON_FLAGS(name)                                                                             \
    case OP_##name:                                                                                \
        return do_##name(r)

/* As apply(), but quicker for so few operations. */
INLINE void take_value(Registers *r, const PollStep *step, uint8_t value) {
    switch (step->operation) {
        ON_VALUE(LDA);
        ON_VALUE(LDX);
        ON_VALUE(LDY);
        ON_VALUE(BIT);
        ON_VALUE(AND);
        ON_VALUE(ORA);
        ON_VALUE(EOR);
        ON_VALUE(CMP);
        ON_VALUE(CPX);
        ON_VALUE(CPY);
        ON_A(ASL);
        ON_A(LSR);
    default:
        __builtin_unreachable();
    }
}

INLINE bool is_taken(const Registers *r, const PollStep *branch) {
    switch (branch->operation) {
        ON_FLAGS(BPL);
        ON_FLAGS(BMI);
        ON_FLAGS(BVC);
        ON_FLAGS(BVS);
        ON_FLAGS(BCC);
        ON_FLAGS(BCS);
        ON_FLAGS(BNE);
        ON_FLAGS(BEQ);
        ON_FLAGS(BRA);
    default:
        __builtin_unreachable();
    }
}

/* Shares out `cost`. The branch was taken after `rounds` of the passes; the read gets the rest. */
static void charge_passes(const Poll *poll, CpuCore *core, Tally cost, uint64_t passes,
                          uint64_t rounds) {
    const PollStep *step = poll->steps + poll->length - 1;
    if (G_UNLIKELY(poll->taken != core->cycle))
        core->totals[step->pc].crossings += rounds;
    Tally own = passes * step->cost + rounds * poll->taken;
    do {
        costs_charge(core, step->pc, own);
        cost -= own;
        own = passes * (--step)->cost;
    } while (step > poll->steps);
    costs_charge(core, step->pc, cost);
}

/* All but the last few of the passes below. */
G_GNUC_NO_INLINE static uint64_t repeat_many(const Poll *poll, const CpuCore *core, Tally at,
                                             Tally stride, uint64_t until) {
    return core_ticks_until(core, at, core->deadline - poll->longest, until) / tally_ticks(stride);
}

/* Lets the passes from `*at` on go by whose reads start before a real tick, and returns how many.
 */
INLINE uint64_t repeat(const Poll *poll, const CpuCore *core, Tally *at, Tally stride,
                       uint64_t until) {
    if (poll->pass.slot != NO_SLOT) {
        SlottedRun run = slots_skip(&poll->pass, core, *at, core->deadline, until);
        *at += run.passes * poll->pass.stride + tally_make(0, 0, run.waits);
        return run.passes;
    }
    uint64_t passes = 0, now;
    while (*at + poll->longest < core->deadline &&
           (now = core_time(core, *at + poll->pass.lead).ticks) < until) {
        uint64_t more = G_UNLIKELY(until - now > FEW_TICKS)
                            ? MAX(repeat_many(poll, core, *at, stride, until), 1)
                            : 1;
        *at += more * stride;
        passes += more;
    }
    return passes;
}

PollRun poll_run(const Poll *poll, Cpu *cpu, Registers *r, Drift *drift) {
    CpuCore *core = cpu->core;
    const PollStep *reader = poll->steps, *branch = reader + poll->length - 1;
    const Tally start = core->elapsed;
    Tally at = start - (core->open ? poll->open_saving : 0);
    uint64_t rounds = 0;
    size_t steps = 0;
    core->open = false;
    do {
        BusRead read = core_read(cpu, core, reader->operand, at + poll->pass.lead);
        Tally wait = tally_make(0, 0, read.wait);
        take_value(r, reader, (uint8_t)read.value);
        if (G_UNLIKELY(!core->deadline)) { /* the read has had an effect that cannot wait */
            at += reader->cost + wait;
            cpu->pc = reader[steps = 1].pc;
            break;
        }
        for (const PollStep *test = reader + 1; test < branch; test++)
            take_value(r, test, cpu->memory[test->operand]);
        at += poll->pass.stride + wait;
        if (!is_taken(r, branch)) {
            at -= poll->taken;
            steps = poll->length;
            core->open = true;
            cpu->pc = branch->pc + 2;
            break;
        }
        rounds++;
        drift_note(drift, cpu, r->a, r->x, r->y, status(r));
        if (G_UNLIKELY(drift->changes > MOST_CHANGES))
            break;
        uint64_t until = cpu->bus.steady_until(cpu->bus.context, reader->operand,
                                               core_time(core, core->elapsed).ticks);
        uint64_t repeats = repeat(poll, core, &at, poll->pass.stride + wait, until);
        rounds += repeats;
        drift->changes = repeats ? 0 : drift->changes;
    } while (at + poll->longest < core->deadline);
    core->elapsed = at;
    charge_passes(poll, core, at - start, rounds + (steps == poll->length), rounds);
    return (PollRun){rounds != 0, steps};
}
