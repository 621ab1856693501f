#include "sim/cpu/polls.h"

enum { SLOT_TICKS = 16, FEW_PASSES = 4 };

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

static bool fits_shape(const Poll *poll, const Cpu *cpu, size_t index, Opcode opcode) {
    if (!index)
        return opcode.kind == KIND_READ && opcode.mode == MODE_ABS && opcode.operation != OP_EOR;
    if (index == poll->length - 1)
        return opcode.kind == KIND_BRANCH;
    return is_test(opcode, cpu->core->opcodes[poll->steps->opcode].operation);
}

/* Returns the address after the last step; 0 if the code is no poll. */
static size_t decode_steps(Poll *poll, const Cpu *cpu, const uint16_t *path) {
    const CpuCore *core = cpu->core;
    const Registers r = {.cpu = (Cpu *)cpu};
    size_t pc = path[0];
    bool open = false;
    for (size_t i = 0; i < poll->length; i++) {
        Opcode opcode = core->opcodes[cpu->memory[pc]];
        if (pc != path[i] || pc + opcode.length > path[0] + (size_t)WORD_BYTES ||
            !fits_shape(poll, cpu, i, opcode))
            return 0;
        poll->steps[i] =
            (PollStep){(uint16_t)pc, (uint16_t)base_address(&r, opcode.mode, pc), opcode.row,
                       opcode.mode == MODE_ACC, (*core->costs[open])[opcode.row][pc % PAGE_BYTES]};
        poll->stride += poll->steps[i].cost;
        poll->code.trap_mask.bytes[pc - path[0]] = CODE_TRAPS;
        poll->code.traps.bytes[pc - path[0]] = TRAP_CODE;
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
    bool small = length >= 2 && length <= POLL_STEPS && head < MEMORY_SIZE - WORD_BYTES;
    size_t after = small ? decode_steps(poll, cpu, path) : 0;
    if (!after || after + (size_t)(int8_t)cpu->memory[after - 1] != head ||
        !(core->traps[poll->steps->operand] & TRAP_DEVICE)) {
        poll->length = 0;
        return false;
    }
    poll->open_saving =
        poll->steps->cost - (*core->costs[true])[poll->steps->opcode][head % PAGE_BYTES];
    poll->taken = core->cycle * ((after ^ head) > 0xFF ? 2 : 1);
    poll->stride += poll->taken;
    poll->slot = cpu->bus.slot ? cpu->bus.slot(cpu->bus.context, poll->steps->operand) : NO_SLOT;
    return true;
}

static bool reads_memory(const PollStep *step) {
    return !step->on_a && step->operand != step->pc + 1;
}

bool poll_holds(const Poll *poll, const Cpu *cpu) {
    const uint8_t *traps = cpu->core->traps;
    for (size_t i = 1; i + 1 < poll->length; i++)
        if (reads_memory(&poll->steps[i]) && traps[poll->steps[i].operand] & READ_TRAPS)
            return false;
    return poll->length && !check_differences(&poll->code, cpu) &&
           poll->costs == cpu->core->costs[false] &&
           (traps[poll->steps->operand] & READ_TRAPS) == TRAP_DEVICE;
}

static Tally longest_pass(const Poll *poll) { return poll->stride + tally_make(0, 0, SLOT_TICKS); }

bool poll_fits(const Poll *poll, const CpuCore *core) {
    return core->elapsed + longest_pass(poll) < core->deadline;
}

/* Charges the read for passes that have just ended, given their whole cost, and the others. */
static void charge_passes(const Poll *poll, CpuCore *core, Tally cost, uint64_t passes,
                          uint64_t taken) {
    const PollStep *branch = poll->steps + poll->length - 1;
    for (const PollStep *step = branch; step > poll->steps; step--) {
        Tally own = passes * step->cost + (step == branch ? taken * poll->taken : 0);
        costs_charge(core, step->pc, own);
        cost -= own;
    }
    costs_charge(core, poll->steps->pc, cost);
    if (poll->taken != core->cycle)
        core->totals[branch->pc].crossings += taken;
}

/* Lets the passes go by whose reads start before a real tick, and returns how many. */
static uint64_t repeat(const Poll *poll, CpuCore *core, uint64_t wait, uint64_t until) {
    const Tally lead = poll->steps->cost - core->cycle, last = core->deadline - longest_pass(poll);
    Tally at = core->elapsed, stride = poll->stride + tally_make(0, 0, wait);
    uint64_t passes = 0, now;
    while (at < last && (now = core_time(core, at + lead).ticks) < until) {
        if (poll->slot != NO_SLOT) {
            stride = poll->stride + tally_make(0, 0, ((unsigned)poll->slot - now) % SLOT_TICKS);
        } else if (until - now > FEW_PASSES * tally_ticks(stride)) {
            uint64_t more = core_ticks_until(core, at, last, until) / tally_ticks(stride);
            more -= more != 0;
            at += more * stride;
            passes += more;
        }
        at += stride;
        passes++;
    }
    core->elapsed = at;
    return passes;
}

PollRun poll_run(const Poll *poll, Cpu *cpu, Registers *r, bool may_repeat) {
    CpuCore *core = cpu->core;
    const PollStep *step = poll->steps, *branch = step + poll->length - 1;
    Tally start = core->elapsed, saving = core->open ? poll->open_saving : 0;
    Tally access = start + step->cost - saving - core->cycle;
    BusRead read = core_read(cpu, core, step->operand, access);
    Tally extra = tally_make(0, 0, read.wait) - saving;
    apply(r, step->opcode, (uint8_t)read.value);
    core->open = false;
    if (G_UNLIKELY(!core->deadline)) { /* the read has had an effect that cannot wait */
        core->elapsed = start + step->cost + extra;
        costs_charge(core, step->pc, step->cost + extra);
        cpu->pc = step[1].pc;
        return (PollRun){1, 0};
    }
    for (step++; step < branch; step++) {
        uint8_t value =
            apply(r, step->opcode, step->on_a ? (uint8_t)r->a : cpu->memory[step->operand]);
        r->a = step->on_a ? value : r->a;
    }
    bool taken = apply(r, branch->opcode, 0);
    uint64_t repeats = 0;
    core->elapsed = start + poll->stride + extra;
    if (!taken) {
        core->elapsed -= poll->taken;
        core->open = true;
        cpu->pc = branch->pc + 2;
    } else if (may_repeat) {
        uint64_t now = core_time(core, access).ticks;
        repeats = repeat(poll, core, read.wait,
                         cpu->bus.steady_until(cpu->bus.context, poll->steps->operand, now));
    }
    charge_passes(poll, core, core->elapsed - start, 1 + repeats, taken + repeats);
    return (PollRun){poll->length, repeats};
}
