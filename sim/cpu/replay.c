#include "sim/cpu/replay.h"

enum { LEAST_STEADY_TICKS = 128 };

void replay_settle(CpuCore *core) {
    Replay *replay = g_steal_pointer(&core->owing);
    if (!replay)
        return;
    for (const Station *station = replay->stations; station < replay->stations + replay->length;
         station++) {
        costs_add(core, station->pose.pc, station->cost, replay->owed_passes);
        core->totals[station->pose.pc].crossings += station->crossings * replay->owed_passes;
    }
    replay->owed_passes = 0;
}

static bool inputs_hold(const Replay *replay, const Cpu *cpu, size_t index) {
    uint64_t wrong = 0;
    for (const Check *check = replay->checks; check < replay->checks + replay->check_count;
         check++) {
        Bytes values, traps;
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

/* Reads the devices out of turn, which is harmless while they are steady. */
static Verdict check_devices(Replay *replay, Cpu *cpu) {
    CpuCore *core = cpu->core;
    const DeviceRead *end = replay->reads + replay->read_count;
    replay->steady_until = UINT64_MAX;
    if (!replay->read_count)
        return REPLAY_HOLDS;
    for (const DeviceRead *read = replay->reads; read < end; read++) {
        uint64_t until = cpu->bus.steady_until(cpu->bus.context, read->address);
        replay->steady_until = MIN(replay->steady_until, until);
    }
    if (replay->steady_until < core_time(core, core->elapsed).ticks + LEAST_STEADY_TICKS)
        return REPLAY_BRIEF;
    bool same = true;
    core->peeking = true;
    for (const DeviceRead *read = replay->reads; read < end; read++)
        same &= cpu->bus.read(cpu->bus.context, read->address) == read->value;
    core->peeking = false;
    return same ? REPLAY_HOLDS : REPLAY_DIFFERS;
}

Verdict replay_check(Replay *replay, Cpu *cpu, size_t index) {
    if (!replay->usable || replay->stations[index].pose.all != pose_of(cpu).all ||
        !inputs_hold(replay, cpu, index))
        return REPLAY_DIFFERS;
    return check_devices(replay, cpu);
}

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

/* Passes differ in length if they wait for a device's slot. Charges those waits. */
static uint64_t skip_with_slots(const Replay *replay, CpuCore *core, uint64_t room) {
    uint64_t stride = tally_ticks(replay->stride), at = tally_ticks(core->elapsed), end = at + room;
    uint64_t longest = stride + replay->read_count * SLOT_TICKS;
    uint64_t origin = core->base.ticks - core->stolen[0], passes = 0, waited[DEVICE_READS] = {0};
    for (; at + longest <= end; at += stride, passes++)
        for (size_t i = 0; i < replay->read_count; i++) {
            const DeviceRead *read = &replay->reads[i];
            if (read->slot == NO_SLOT)
                continue;
            uint64_t tick = at + read->ticks;
            uint64_t wait = ((uint8_t)read->slot - origin - tick - core->stolen[tick]) % SLOT_TICKS;
            waited[i] += wait;
            at += wait;
        }
    for (size_t i = 0; i < replay->read_count; i++) {
        core->totals[replay->reads[i].pc].ticks += waited[i];
        core->elapsed += tally_make(0, 0, waited[i]);
    }
    return passes;
}

static void write_outputs(const Replay *replay, Cpu *cpu, size_t first, size_t end) {
    for (const Output *output = replay->outputs + first; output < replay->outputs + end; output++)
        cpu->memory[output->address] = output->value;
}

size_t replay_walk(const Replay *replay, Cpu *cpu, size_t index, Tally deadline) {
    CpuCore *core = cpu->core;
    if (replay->has_slots)
        return 0;
    Tally now = core->elapsed, steady = UINT64_MAX;
    if (replay->read_count)
        steady = now + tally_make(0, 0, ticks_until(core, deadline, replay->steady_until));
    const Station *first = replay->stations + index, *station = first;
    for (; station < replay->stations + replay->length && now < deadline &&
           now + station->cost < steady;
         station++) {
        now += station->cost;
        costs_add(core, station->pose.pc, station->cost, 1);
        core->totals[station->pose.pc].crossings += station->crossings;
        cpu->lowest_s = MIN(cpu->lowest_s, station->lowest_s);
    }
    write_outputs(replay, cpu, first->outputs, station->outputs);
    Tally bias = core->elapsed - first->start;
    core->elapsed = now;
    pose_take(cpu, station->pose);
    core_send_flows(cpu, replay->flows + first->flows, (size_t)(station->flows - first->flows),
                    bias, 1, 0);
    return (size_t)(station - first);
}

uint64_t replay_skip(Replay *replay, Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    uint64_t room = ticks_until(core, deadline, replay->steady_until);
    uint64_t passes = replay->has_slots ? skip_with_slots(replay, core, room)
                                        : (uint32_t)room / (uint32_t)tally_ticks(replay->stride);
    if (!passes)
        return 0;
    Tally bias = core->elapsed;
    core->elapsed += passes * replay->stride;
    write_outputs(replay, cpu, 0, replay->output_count);
    cpu->lowest_s = MIN(cpu->lowest_s, replay->lowest_s);
    if (core->owing != replay)
        replay_settle(core);
    core->owing = replay;
    replay->owed_passes += passes;
    core_send_flows(cpu, replay->flows, replay->flow_count, bias, (uint32_t)passes, replay->stride);
    return passes;
}
