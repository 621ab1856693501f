#include "sim/cpu/replay.h"

#include <glib.h>

enum { WORD_BYTES = 8, SLOT_TICKS = 16, SLOT_READS = 4, STEP_CHECKS = 8 };

typedef union {
    uint8_t bytes[WORD_BYTES];
    uint64_t all;
} Word;

/* What eight addresses must hold, and how they must be trapped. */
typedef struct {
    size_t address;
    Word values, value_mask, traps, trap_mask;
} Check;

/* A write, whose value is last read `reach` instructions later; 0 if never. */
typedef struct {
    uint16_t address, index, reach;
    uint8_t value;
} Output;

/* A read that waits for its device's turn, `ticks` into a pass with no such waits. */
typedef struct {
    uint16_t pc;
    unsigned slot;
    uint64_t ticks;
} SlotRead;

typedef struct {
    Pose pose;
    Tally cost;
    uint8_t crossings;
} Stage;

struct Replay {
    size_t length;
    bool usable, interruptible, reads_devices;
    uint8_t lowest_s;
    const CostTable *costs;
    Tally stride;
    uint64_t steady_until;
    uint64_t owed_passes; /* not yet added to the addresses' costs */
    Stage *stages;
    Check *checks;
    Output *outputs;
    Flow *flows;
    SlotRead slot_reads[SLOT_READS];
    size_t check_count, output_count, flow_count, slot_read_count;
};

Replay *replay_new(size_t length) {
    Replay *replay = g_new0(Replay, 1);
    replay->length = length;
    replay->stages = g_new(Stage, length);
    replay->checks = g_new(Check, STEP_CHECKS * length);
    replay->outputs = g_new(Output, 2 * length);
    replay->flows = g_new(Flow, length);
    return replay;
}

void replay_free(Replay *replay, CpuCore *core) {
    replay_settle(core);
    g_free(replay->stages);
    g_free(replay->checks);
    g_free(replay->outputs);
    g_free(replay->flows);
    g_free(replay);
}

void replay_settle(CpuCore *core) {
    Replay *replay = g_steal_pointer(&core->owing);
    if (!replay)
        return;
    for (const Stage *stage = replay->stages; stage < replay->stages + replay->length; stage++) {
        costs_add(core, stage->pose.pc, stage->cost, replay->owed_passes);
        core->totals[stage->pose.pc].crossings += stage->crossings * replay->owed_passes;
    }
    replay->owed_passes = 0;
}

/* Recording */

/* Requires the traps in `mask` to be `traps`. The last few checks are searched for a neighbour. */
static Check *require_traps(Replay *replay, uint16_t address, unsigned mask, unsigned traps) {
    size_t byte = address % WORD_BYTES, word = address - byte;
    Check *end = replay->checks + replay->check_count;
    Check *check = end - MIN(replay->check_count, STEP_CHECKS);
    while (check < end && check->address != word)
        check++;
    if (check == end)
        replay->checks[replay->check_count++] = (Check){.address = word};
    if ((check->traps.bytes[byte] ^ traps) & check->trap_mask.bytes[byte] & mask)
        replay->usable = false;
    check->trap_mask.bytes[byte] |= (uint8_t)mask;
    check->traps.bytes[byte] |= (uint8_t)traps;
    return check;
}

/* Requires a byte that step `index` reads to be what it was. */
static void require_input(Replay *replay, const Cpu *cpu, const Trace *trace, size_t index,
                          uint16_t address, unsigned mask, unsigned traps) {
    Check *check = require_traps(replay, address, mask, traps);
    size_t writer = trace->scratch[address];
    if (writer < replay->output_count && replay->outputs[writer].address == address) {
        Output *output = &replay->outputs[writer];
        size_t reach = index - output->index + (index > output->index ? 0 : replay->length);
        output->reach = (uint16_t)MAX(output->reach, reach);
    } else {
        check->value_mask.bytes[address % WORD_BYTES] = 0xFF;
        check->values.bytes[address % WORD_BYTES] = cpu->memory[address];
    }
}

static bool uses_stack(Opcode opcode) {
    return opcode.mode == MODE_IMP || opcode.kind == KIND_CALL;
}

static void require_inputs(Replay *replay, const Cpu *cpu, const Trace *trace, size_t index) {
    const TraceStep *step = &trace->steps[index];
    for (unsigned i = 0; i < step->opcode.length; i++)
        require_input(replay, cpu, trace, index, (uint16_t)(step->pose.pc + i),
                      i ? 0 : TRAP_CODE | TRAP_ENTER | WATCH_EXECUTE, i ? 0 : TRAP_CODE);
    for (unsigned i = 0; i < step->read_count; i++) {
        if (step->steady_until && i + 1 == step->read_count)
            require_traps(replay, step->reads[i], READ_TRAPS, TRAP_DEVICE);
        else
            require_input(replay, cpu, trace, index, step->reads[i],
                          uses_stack(step->opcode) ? 0 : READ_TRAPS, 0);
    }
}

static void list_outputs(Replay *replay, Trace *trace) {
    for (size_t index = 0; index < replay->length; index++) {
        const TraceStep *step = &trace->steps[index];
        for (const Write *write = step->writes; write < step->writes + step->write_count; write++) {
            trace->scratch[write->address] = (uint16_t)replay->output_count;
            replay->outputs[replay->output_count++] =
                (Output){write->address, (uint16_t)index, 0, write->after};
            require_traps(replay, write->address, WRITE_TRAPS, 0);
        }
    }
}

/* The flow that a step logs, or -1. */
static int flow_kind(Replay *replay, const Cpu *cpu, const TraceStep *step, Pose after) {
    switch (step->opcode.kind) {
    case KIND_CALL:
        return FLOW_CALL;
    case KIND_RETURN:
        return FLOW_RETURN;
    case KIND_MASK:
        return !((step->pose.p ^ after.p) & FLAG_I) ? -1
               : after.p & FLAG_I                   ? FLOW_MASK
                                                    : FLOW_UNMASK;
    case KIND_JUMP: {
        if (step->opcode.mode != MODE_ABS)
            return FLOW_INDIRECT;
        unsigned watched = cpu->core->traps[after.pc] & WATCH_JUMP;
        require_traps(replay, after.pc, WATCH_JUMP, watched);
        return watched ? FLOW_JUMP : -1;
    }
    default:
        return -1;
    }
}

static void record_step(Replay *replay, const Cpu *cpu, const TraceStep *step, Pose after) {
    replay->stride += step->cost;
    replay->interruptible |= !(step->pose.p & FLAG_I);
    if (step->write_count && uses_stack(step->opcode)) {
        replay->lowest_s = MIN(replay->lowest_s, after.s);
        replay->usable &= after.s < step->pose.s && step->pose.pc / 0x100 != STACK_PAGE / 0x100;
    }
    if (step->steady_until) {
        replay->reads_devices = true;
        replay->steady_until = MIN(replay->steady_until, step->steady_until);
    }
    if (step->slot != NO_SLOT) {
        /* The read is the last cycle, unless decimal mode adds one. */
        replay->usable &= replay->slot_read_count < SLOT_READS && !(step->pose.p & FLAG_D);
        if (replay->usable)
            replay->slot_reads[replay->slot_read_count++] = (SlotRead){
                step->pose.pc, (uint8_t)step->slot, tally_ticks(replay->stride - cpu->core->cycle)};
    }
    int kind = flow_kind(replay, cpu, step, after);
    if (kind >= 0)
        replay->flows[replay->flow_count++] = (Flow){.end = replay->stride,
                                                     .pc = step->pose.pc,
                                                     .target = after.pc,
                                                     .kind = (uint8_t)kind,
                                                     .s = after.s,
                                                     .ticks = (uint8_t)tally_ticks(step->cost),
                                                     .opcode = step->opcode.row};
}

static bool inputs_hold(const Replay *replay, const Cpu *cpu, size_t index) {
    uint64_t wrong = 0;
    for (const Check *check = replay->checks; check < replay->checks + replay->check_count;
         check++) {
        Word values, traps;
        memcpy(&values, cpu->memory + check->address, WORD_BYTES);
        memcpy(&traps, cpu->core->traps + check->address, WORD_BYTES);
        wrong |= ((values.all ^ check->values.all) & check->value_mask.all) |
                 ((traps.all ^ check->traps.all) & check->trap_mask.all);
    }
    for (const Output *output = replay->outputs; output < replay->outputs + replay->output_count;
         output++) {
        size_t age = index - output->index + (index > output->index ? 0 : replay->length);
        wrong |= (age <= output->reach) & (cpu->memory[output->address] != output->value);
    }
    return !wrong && replay->costs == cpu->core->costs[0];
}

bool replay_record(Replay *replay, Cpu *cpu, Trace *trace) {
    replay_settle(cpu->core);
    replay->usable = true;
    replay->interruptible = replay->reads_devices = false;
    replay->lowest_s = UINT8_MAX;
    replay->costs = cpu->core->costs[0];
    replay->stride = 0;
    replay->steady_until = UINT64_MAX;
    replay->check_count = replay->output_count = replay->flow_count = replay->slot_read_count = 0;

    /* Each address's last writer is known now, and so is the one that the next pass begins with. */
    list_outputs(replay, trace);
    for (size_t index = 0, written = 0; index < replay->length; index++) {
        const TraceStep *step = &trace->steps[index];
        replay->stages[index] = (Stage){step->pose, step->cost, step->crossings};
        require_inputs(replay, cpu, trace, index);
        for (unsigned i = 0; i < step->write_count; i++)
            trace->scratch[step->writes[i].address] = (uint16_t)written++;
        record_step(replay, cpu, step, index + 1 < replay->length ? step[1].pose : pose_of(cpu));
    }
    replay->usable &= !(replay->slot_read_count && replay->flow_count);
    return replay->usable &= inputs_hold(replay, cpu, 0);
}

/* Replaying */

bool replay_holds(Replay *replay, const Cpu *cpu, size_t index) {
    if (!replay->usable || replay->reads_devices ||
        replay->stages[index].pose.all != pose_of(cpu).all)
        return false;
    return replay->usable = inputs_hold(replay, cpu, index);
}

bool replay_reads_devices(const Replay *replay) { return replay->reads_devices; }

bool replay_is_interruptible(const Replay *replay) { return replay->interruptible; }

/* How many CPU ticks from now surely end by both the deadline and a real tick. */
static uint64_t ticks_until(const CpuCore *core, Tally deadline, uint64_t real_tick) {
    uint64_t now = tally_ticks(core->elapsed), room = tally_ticks(deadline) - now;
    uint64_t real_now = core_time(core, core->elapsed).ticks;
    if (real_tick >= core_time(core, deadline).ticks)
        return room;
    if (real_tick <= real_now)
        return 0;
    uint64_t real_room = real_tick - real_now, most = MIN(real_room, room);
    uint64_t stolen = (uint64_t)(core->stolen[now + most] - core->stolen[now]);
    return stolen < real_room ? MIN(real_room - stolen, room) : 0;
}

/* Passes differ in length if they wait for a device's turn. Charges the waits. */
static uint64_t skip_with_slots(const Replay *replay, CpuCore *core, uint64_t room) {
    uint64_t stride = tally_ticks(replay->stride), at = tally_ticks(core->elapsed), end = at + room;
    uint64_t longest = stride + replay->slot_read_count * SLOT_TICKS;
    uint64_t origin = core->base.ticks - core->stolen[0], passes = 0, waited[SLOT_READS] = {0};
    for (; at + longest <= end; at += stride, passes++)
        for (size_t i = 0; i < replay->slot_read_count; i++) {
            const SlotRead *read = &replay->slot_reads[i];
            uint64_t tick = at + read->ticks;
            uint64_t wait = (read->slot - origin - tick - core->stolen[tick]) % SLOT_TICKS;
            waited[i] += wait;
            at += wait;
        }
    for (size_t i = 0; i < replay->slot_read_count; i++) {
        core->totals[replay->slot_reads[i].pc].ticks += waited[i];
        core->elapsed += tally_make(0, 0, waited[i]);
    }
    return passes;
}

uint64_t replay_skip(Replay *replay, Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    uint64_t room = ticks_until(core, deadline, replay->steady_until);
    uint64_t passes = replay->slot_read_count
                          ? skip_with_slots(replay, core, room)
                          : (uint32_t)room / (uint32_t)tally_ticks(replay->stride);
    if (!passes)
        return 0;
    FlowBatch batch = {replay->flows, replay->flow_count, core->elapsed, core->base,
                       core->stolen,  (uint32_t)passes,   replay->stride};
    core->elapsed += passes * replay->stride;
    for (size_t i = 0; i < replay->output_count; i++)
        cpu->memory[replay->outputs[i].address] = replay->outputs[i].value;
    cpu->lowest_s = MIN(cpu->lowest_s, replay->lowest_s);
    if (core->owing != replay)
        replay_settle(core);
    core->owing = replay;
    replay->owed_passes += passes;
    if (batch.count && cpu->observer.flows)
        cpu->observer.flows(cpu->observer.context, &batch);
    return passes;
}
