/* Turns the trace of one idle pass into a replay. */
#include "sim/waits/replay.h"

enum { SEARCHED_CHECKS = 32, STEP_CHECKS = 8 };

static Replay *replay_new(size_t length) {
    Replay *replay = g_new0(Replay, 1);
    replay->length = length;
    replay->steps = g_new(ReplayStep, length + 1);
    replay->checks = g_new(ReplayCheck, STEP_CHECKS * length);
    replay->outputs = g_new(ReplayOutput, 2 * length);
    replay->phases = g_new(ReplayPhase, LONGEST_STEP_TICKS * length + 1);
    return replay;
}

void replay_free(Replay *replay) {
    if (!replay)
        return;
    g_free(replay->steps);
    g_free(replay->checks);
    g_free(replay->outputs);
    g_free(replay->phases);
    g_free(replay);
}

/* Requires the traps in `mask` to be `traps`. The last few checks are searched for a neighbour.
 * Page 1 is always trapped for its tags, which a replay itself keeps right. */
static ReplayCheck *require_traps(Replay *replay, uint16_t address, unsigned mask, unsigned traps) {
    size_t byte = address % CHECK_BYTES, word = address - byte;
    ReplayCheck *end = replay->checks + replay->check_count;
    ReplayCheck *check = end - MIN(replay->check_count, SEARCHED_CHECKS);
    while (check < end && check->address != word)
        check++;
    if (check == end)
        replay->checks[replay->check_count++] = (ReplayCheck){.address = word};
    if (address >> 8 == STACK_PAGE >> 8)
        mask &= ~(unsigned)TRAP_TAG;
    if ((check->traps[byte] ^ traps) & check->trap_mask[byte] & mask)
        replay->usable = false;
    check->trap_mask[byte] |= (uint8_t)mask;
    check->traps[byte] |= (uint8_t)traps;
    return check;
}

/* Requires a byte that step `index` reads to be what it was. */
static void require_input(Replay *replay, const Cpu *cpu, const Trace *trace, size_t index,
                          uint16_t address, unsigned mask, unsigned traps) {
    ReplayCheck *check = require_traps(replay, address, mask, traps);
    size_t writer = trace->scratch[address];
    if (writer < replay->output_count && replay->outputs[writer].address == address) {
        ReplayOutput *output = &replay->outputs[writer];
        size_t reach = index - output->index + (index > output->index ? 0 : replay->length);
        output->reach = (uint16_t)MAX(output->reach, reach);
    } else {
        check->value_mask[address % CHECK_BYTES] = UINT8_MAX;
        check->values[address % CHECK_BYTES] = cpu->memory[address];
    }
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
        if (step->device && i + 1 == step->read_count)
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
                (ReplayOutput){write->address, (uint16_t)index, 0, write->after};
            require_traps(replay, write->address, uses_stack(step->opcode) ? 0 : WRITE_TRAPS, 0);
        }
    }
}

static uint16_t tagged_byte(const TraceStep *step) {
    if (step->record == LOG_CALL)
        return step->writes[1].address;
    if (step->record == LOG_RETURN)
        return step->reads[0];
    return step->record == LOG_INDIRECT ? step->reads[1] : step->pose.pc + 2;
}

/* Returns whether it logs. A device must be read in the last cycle, as it is unless in decimal
 * mode. */
static bool record_step(Replay *replay, ReplayStep *to, const TraceStep *step) {
    bool logs = step->record != NO_RECORD;
    *to = (ReplayStep){*step, logs || step->write_count || step->crossings, tagged_byte(step), 0, 0,
                       0};
    replay->interruptible |= !(step->pose.p & FLAG_I);
    if (step->slot != NO_SLOT) {
        replay->slot_count++;
        replay->slotted = (size_t)(to - replay->steps);
    }
    replay->usable &= !step->tagged;
    if (step->write_count && uses_stack(step->opcode))
        replay->usable &=
            step->pose.s >= step->write_count && step->pose.pc >> 8 != STACK_PAGE >> 8;
    if (step->device && replay->read_count < DEVICE_READS && !(step->pose.p & FLAG_D))
        replay->reads[replay->read_count++] = &to->step;
    else if (step->device)
        replay->usable = false;
    return logs;
}

void replay_record(Replay **place, const Cpu *cpu, Trace *trace) {
    Replay *replay = *place = *place ? *place : replay_new(trace->count);
    replay->usable = true;
    replay->interruptible = false;
    replay->priced = NULL;
    replay->check_count = replay->output_count = replay->read_count = replay->slot_count = 0;

    /* Each address's last writer is known now, and so is the one that the next pass begins with. */
    list_outputs(replay, trace);
    size_t records = 0;
    for (size_t index = 0, written = 0; index < replay->length; index++) {
        const TraceStep *step = &trace->steps[index];
        require_inputs(replay, cpu, trace, index);
        for (unsigned i = 0; i < step->write_count; i++)
            trace->scratch[step->writes[i].address] = (uint16_t)written++;
        records += record_step(replay, &replay->steps[index], step);
    }
    replay->steps[replay->length] = replay->steps[0];
    replay->logs = records;
    replay->usable &= records < REPLAY_RECORDS;
}
