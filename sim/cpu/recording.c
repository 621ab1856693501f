/* Turns the trace of one idle pass into a replay. */
#include "sim/cpu/replay.h"

enum { SEARCHED_CHECKS = 32 };

Replay *replay_new(size_t length) {
    Replay *replay = g_new0(Replay, 1);
    replay->length = length;
    replay->stations = g_new(Station, length + 1);
    replay->checks = g_new(Check, STEP_CHECKS * length);
    replay->outputs = g_new(Output, 2 * length);
    replay->records = g_new(PassRecord, length);
    return replay;
}

void replay_free(Replay *replay, CpuCore *core) {
    replay_settle(core);
    g_free(replay->stations);
    g_free(replay->station_at);
    g_free(replay->checks);
    g_free(replay->outputs);
    g_free(replay->records);
    g_free(replay);
}

/* Requires the traps in `mask` to be `traps`. The last few checks are searched for a neighbour. */
static Check *require_traps(Replay *replay, uint16_t address, unsigned mask, unsigned traps) {
    size_t byte = address % CHECK_BYTES, word = address - byte;
    Check *end = replay->checks + replay->check_count;
    Check *check = end - MIN(replay->check_count, SEARCHED_CHECKS);
    while (check < end && check->address != word)
        check++;
    if (check == end)
        replay->checks[replay->check_count++] = (Check){.address = word};
    if ((check->traps[byte] ^ traps) & check->trap_mask[byte] & mask)
        replay->usable = false;
    check->trap_mask[byte] |= (uint8_t)mask;
    check->traps[byte] |= (uint8_t)traps;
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
        check_keep_value(check, cpu, address);
    }
}

/* Page 1 is always trapped for its tags, which a replay itself keeps right. */
static unsigned untagged(uint16_t address, unsigned traps) {
    return address >> 8 == STACK_PAGE >> 8 ? traps & ~(unsigned)TRAP_TAG : traps;
}

static bool uses_stack(Opcode opcode) {
    return opcode.mode == MODE_IMP || opcode.kind == KIND_CALL;
}

static void require_inputs(Replay *replay, const Cpu *cpu, const Trace *trace, size_t index) {
    const TraceStep *step = &trace->steps[index];
    for (unsigned i = 0; i < step->opcode.length; i++)
        require_input(replay, cpu, trace, index, (uint16_t)(step->pose.pc + i), i ? 0 : CODE_TRAPS,
                      i ? 0 : TRAP_CODE);
    for (unsigned i = 0; i < step->read_count; i++) {
        if (step->steady_until && i + 1 == step->read_count)
            require_traps(replay, step->reads[i], READ_TRAPS, TRAP_DEVICE);
        else
            require_input(replay, cpu, trace, index, step->reads[i],
                          uses_stack(step->opcode) ? 0 : untagged(step->reads[i], READ_TRAPS), 0);
    }
}

static void list_outputs(Replay *replay, Trace *trace) {
    for (size_t index = 0; index < replay->length; index++) {
        const TraceStep *step = &trace->steps[index];
        for (const Write *write = step->writes; write < step->writes + step->write_count; write++) {
            trace->scratch[write->address] = (uint16_t)replay->output_count;
            replay->outputs[replay->output_count++] =
                (Output){write->address, (uint16_t)index, 0, write->after};
            require_traps(replay, write->address, untagged(write->address, WRITE_TRAPS), 0);
        }
    }
}

/* The kind of record that a step logs, or -1. */
static int record_kind(const TraceStep *step, Pose after) {
    switch (step->opcode.kind) {
    case KIND_CALL:
        return LOG_CALL;
    case KIND_RETURN:
        return LOG_RETURN;
    case KIND_MASK:
        return !((step->pose.p ^ after.p) & FLAG_I) ? -1 : after.p & FLAG_I ? LOG_MASK : LOG_UNMASK;
    case KIND_JUMP:
        return step->opcode.mode == MODE_ABS ? LOG_JUMP : LOG_INDIRECT;
    default:
        return -1;
    }
}

static uint16_t tagged_byte(const TraceStep *step, int kind) {
    if (kind == LOG_CALL)
        return step->writes[1].address;
    if (kind == LOG_RETURN)
        return step->reads[0];
    return kind == LOG_INDIRECT ? step->reads[1] : step->pose.pc + 2;
}

/* Only one read may wait for a slot, and it must be the last cycle, as it is unless in decimal
 * mode. */
static void record_read(Replay *replay, const CpuCore *core, const TraceStep *step, size_t index) {
    if (step->slot != NO_SLOT) {
        replay->usable &= replay->slotted.slot == NO_SLOT && !(step->pose.p & FLAG_D);
        replay->slotted = (SlottedPass){.slot = step->slot, .lead = replay->stride - core->cycle};
        replay->slotted_pc = step->pose.pc;
    }
    if (replay->read_count == DEVICE_READS)
        replay->usable = false;
    else
        replay->reads[replay->read_count++] =
            (DeviceRead){step->reads[step->read_count - 1], (uint16_t)index, step->value};
}

static void record_step(Replay *replay, const Cpu *cpu, const TraceStep *step, Station *station,
                        Pose after) {
    replay->stride += step->cost;
    replay->interruptible |= !(step->pose.p & FLAG_I);
    if (step->write_count && uses_stack(step->opcode)) {
        station->lowest_s = after.s;
        replay->lowest_s = MIN(replay->lowest_s, after.s);
        replay->usable &= after.s < step->pose.s && step->pose.pc / 0x100 != STACK_PAGE / 0x100;
    }
    if (step->steady_until)
        record_read(replay, cpu->core, step, (size_t)(station - replay->stations));
    int kind = record_kind(step, after);
    if (kind >= 0)
        replay->records[replay->record_count++] =
            (PassRecord){.record = {station->start, replay->stride, 0, step->pose.pc, after.pc,
                                    (uint8_t)kind, after.s, 0, 0},
                         .tagged = tagged_byte(step, kind),
                         .outputs = (uint16_t)(station->outputs + step->write_count)};
    replay->usable &= !step->tagged && replay->record_count < REPLAY_RECORDS;
}

static void index_stations(Replay *replay) {
    if (replay->tick_room <= tally_ticks(replay->stride)) {
        replay->tick_room = tally_ticks(replay->stride) + 1;
        replay->station_at = g_renew(uint16_t, replay->station_at, replay->tick_room);
    }
    for (size_t index = 0, tick = 0; index <= replay->length; index++)
        while (tick <= tally_ticks(replay->stations[index].start))
            replay->station_at[tick++] = (uint16_t)index;
}

void replay_record(Replay *replay, Cpu *cpu, Trace *trace) {
    replay_settle(cpu->core);
    replay->usable = true;
    replay->interruptible = false;
    replay->slotted.slot = NO_SLOT;
    replay->lowest_s = UINT8_MAX;
    replay->costs = cpu->core->costs[0];
    replay->stride = 0;
    replay->check_count = replay->output_count = replay->record_count = replay->read_count = 0;

    /* Each address's last writer is known now, and so is the one that the next pass begins with. */
    list_outputs(replay, trace);
    for (size_t index = 0, written = 0; index < replay->length; index++) {
        const TraceStep *step = &trace->steps[index];
        replay->stations[index] = (Station){.pose = step->pose,
                                            .start = replay->stride,
                                            .crossings = step->crossings,
                                            .lowest_s = UINT8_MAX,
                                            .outputs = (uint16_t)written,
                                            .records = (uint16_t)replay->record_count};
        require_inputs(replay, cpu, trace, index);
        for (unsigned i = 0; i < step->write_count; i++)
            trace->scratch[step->writes[i].address] = (uint16_t)written++;
        record_step(replay, cpu, step, &replay->stations[index],
                    index + 1 < replay->length ? step[1].pose : pose_of(cpu));
    }
    replay->stations[replay->length] = (Station){.pose = pose_of(cpu),
                                                 .start = replay->stride,
                                                 .outputs = (uint16_t)replay->output_count,
                                                 .records = (uint16_t)replay->record_count};
    index_stations(replay);
    replay->slotted.stride = replay->stride;
    replay->usable &= replay->slotted.slot == NO_SLOT || !replay->record_count;
}
