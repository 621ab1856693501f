#include "sim/cpu/replay.h"

enum { LEAST_STEADY_TICKS = 128 };

G_GNUC_NO_INLINE static void pay(Replay *replay, CpuCore *core) {
    uint64_t runs = replay->owed_passes;
    replay->owed_passes = 0;
    for (Station *after = replay->stations + replay->length; after > replay->stations; after--) {
        const Station *station = after - 1;
        runs += (uint64_t)after->owed_stops;
        after->owed_stops = 0;
        costs_add(core, station->pose.pc, after->start - station->start, runs);
        core->totals[station->pose.pc].crossings += station->crossings * runs;
    }
    replay->stations->owed_stops = 0;
}

void replay_settle(CpuCore *core) {
    if (core->owing)
        pay(g_steal_pointer(&core->owing), core);
}

static void owe(Replay *replay, CpuCore *core) {
    if (core->owing != replay)
        replay_settle(core);
    core->owing = replay;
}

static bool inputs_hold(const Replay *replay, const Cpu *cpu, size_t index) {
    uint64_t wrong = 0;
    for (const Check *check = replay->checks; check < replay->checks + replay->check_count; check++)
        wrong |= check_differences(check, cpu);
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
    uint64_t now = core_time(core, core->elapsed).ticks;
    for (const DeviceRead *read = replay->reads; read < end; read++) {
        uint64_t until = cpu->bus.steady_until(cpu->bus.context, read->address, now);
        replay->steady_until = MIN(replay->steady_until, until);
    }
    if (replay->steady_until < now + LEAST_STEADY_TICKS)
        return REPLAY_BRIEF;
    bool same = true;
    core->peeking = true;
    for (const DeviceRead *read = replay->reads; read < end; read++)
        same &= cpu->bus.read(cpu->bus.context, read->address, now).value == read->value;
    core->peeking = false;
    return same ? REPLAY_HOLDS : REPLAY_DIFFERS;
}

Verdict replay_check(Replay *replay, Cpu *cpu, size_t index) {
    if (!replay->usable || replay->stations[index].pose.all != pose_of(cpu).all ||
        !inputs_hold(replay, cpu, index))
        return REPLAY_DIFFERS;
    return check_devices(replay, cpu);
}

static void write_outputs(const Replay *replay, Cpu *cpu, size_t first, size_t end) {
    for (const Output *output = replay->outputs + first; output < replay->outputs + end; output++)
        cpu->memory[output->address] = output->value;
}

/* The first station after `first` that lies at or past a tally of the pass, or else the last. */
static Station *find_station(const Replay *replay, Station *first, Tally tally) {
    Station *low = first + 1;
    for (size_t count = (size_t)(replay->stations + replay->length - first); count > 1;) {
        size_t half = count / 2;
        low += low[half - 1].start < tally ? half : 0;
        count -= half;
    }
    return low;
}

/* Stops short of a read that may come too late. A station's tally in the slice adds `bias`. */
static Station *heed_devices(const Replay *replay, const CpuCore *core, const Station *first,
                             Station *last, Tally bias) {
    if (!replay->read_count || core_time(core, last->start + bias).ticks <= replay->steady_until)
        return last;
    for (size_t i = 0; i < replay->read_count; i++) {
        Station *reader = replay->stations + replay->reads[i].index;
        if (reader >= first && reader < last &&
            core_time(core, reader[1].start + bias).ticks > replay->steady_until)
            return reader;
    }
    return last;
}

static void log_flows(Cpu *cpu, const Flow *flow, const Flow *end, Tally bias) {
    CpuCore *core = cpu->core;
    for (; flow < end; flow++) {
        *core->log_next = *flow;
        core->log_next->start = flow->start + bias;
        core->log_next->end = flow->end + bias;
        if (++core->log_next == core->log + LOG_FLOWS)
            core_flush(cpu);
    }
}

size_t replay_walk(Replay *replay, Cpu *cpu, size_t index, Tally deadline) {
    CpuCore *core = cpu->core;
    Station *first = replay->stations + index, *last = replay->stations + replay->length;
    Tally bias = core->elapsed - first->start;
    if (last[-1].start + bias >= deadline)
        last = find_station(replay, first, deadline - bias);
    last = heed_devices(replay, core, first, last, bias);
    if (cpu->lowest_s > replay->lowest_s)
        for (const Station *station = first; station < last; station++)
            cpu->lowest_s = MIN(cpu->lowest_s, station->lowest_s);
    owe(replay, core);
    first->owed_stops--;
    last->owed_stops++;
    write_outputs(replay, cpu, first->outputs, last->outputs);
    core->elapsed = last->start + bias;
    pose_take(cpu, last->pose);
    log_flows(cpu, replay->flows + first->flows, replay->flows + last->flows, bias);
    return (size_t)(last - first);
}

uint64_t replay_skip(Replay *replay, Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Tally bias = core->elapsed;
    uint32_t passes = (uint32_t)core_ticks_until(core, bias, deadline, replay->steady_until) /
                      (uint32_t)tally_ticks(replay->stride);
    if (!passes)
        return 0;
    core->elapsed += passes * replay->stride;
    write_outputs(replay, cpu, 0, replay->output_count);
    cpu->lowest_s = MIN(cpu->lowest_s, replay->lowest_s);
    owe(replay, core);
    replay->owed_passes += passes;
    if (replay->flow_count) {
        core_flush(cpu);
        core_send_flows(cpu, &(FlowBatch){replay->flows, replay->flow_count, bias, core->batch.base,
                                          core->batch.stolen, passes, replay->stride});
    }
    return passes;
}
