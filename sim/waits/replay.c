/* Checks that a replay holds, and moves the CPU on by it. */
#include "sim/waits/replay.h"

enum { LEAST_STEADY_TICKS = 128 };

static bool inputs_hold(const Replay *replay, const Cpu *cpu, size_t index) {
    CheckBytes wrong = {0};
    for (const ReplayCheck *check = replay->checks; check < replay->checks + replay->check_count;
         check++) {
        CheckBytes values, traps;
        memcpy(&values, cpu->memory + check->address, CHECK_BYTES);
        memcpy(&traps, cpu->core->traps + check->address, CHECK_BYTES);
        wrong |= ((values ^ check->values) & check->value_mask) |
                 ((traps ^ check->traps) & check->trap_mask);
    }
    for (const ReplayOutput *output = replay->outputs;
         output < replay->outputs + replay->output_count; output++) {
        size_t age = index - output->index + (index > output->index ? 0 : replay->length);
        if (G_UNLIKELY(cpu->memory[output->address] != output->value) && age <= output->reach)
            return false;
    }
    uint64_t halves[2];
    memcpy(halves, &wrong, sizeof halves);
    return !(halves[0] | halves[1]);
}

static uint16_t device_of(const TraceStep *step) { return step->reads[step->read_count - 1]; }

/* Reads the devices out of turn, which is harmless while they are steady. */
static ReplayVerdict check_devices(Replay *replay, Cpu *cpu) {
    uint64_t now = cpu_now(cpu).ticks;
    replay->steady_until = UINT64_MAX;
    for (size_t i = 0; i < replay->read_count; i++) {
        uint64_t until = cpu->bus.steady_until(cpu->bus.context, device_of(replay->reads[i]), now);
        replay->steady_until = MIN(replay->steady_until, until);
    }
    if (replay->steady_until < now + LEAST_STEADY_TICKS)
        return REPLAY_BRIEF;
    bool same = true;
    cpu->core->peeking = true;
    for (size_t i = 0; i < replay->read_count; i++)
        same &= cpu->bus.read(cpu->bus.context, device_of(replay->reads[i]), now).value ==
                replay->reads[i]->value;
    cpu->core->peeking = false;
    return same ? REPLAY_HOLDS : REPLAY_DIFFERS;
}

ReplayVerdict replay_check(Replay *replay, Cpu *cpu, size_t index) {
    if (!replay || !replay->usable || !pose_is(&replay->steps[index].step.pose, cpu) ||
        !inputs_hold(replay, cpu, index))
        return REPLAY_DIFFERS;
    return replay->interruptible && cpu->core->alerts ? REPLAY_BRIEF : check_devices(replay, cpu);
}

/* Does what a step does, apart from the registers and the clock. */
INLINE void take_effect(const ReplayStep *at, Cpu *cpu, uint64_t times) {
    const TraceStep *step = &at->step;
    for (const Write *write = step->writes; write < step->writes + step->write_count; write++) {
        cpu->memory[write->address] = write->after;
        cpu->core->tags[write->address] = 0;
    }
    if (at[1].step.pose.s < cpu->lowest_s && step->write_count && at[1].step.pose.s != step->pose.s)
        cpu->lowest_s = at[1].step.pose.s;
    if (G_UNLIKELY(step->crossings))
        cpu->core->totals[step->pose.pc].crossings += times;
}

INLINE void log_record(const ReplayStep *at, Cpu *cpu, Tally start, Tally end) {
    const Pose *after = &at[1].step.pose;
    uint8_t kind = at->step.record;
    Tag *tag = &cpu->core->tags[at->tagged];
    *cpu->log.next++ = (Record){start,
                                end,
                                kind > LOG_CALL && kind < LOG_RTI ? *tag : 0,
                                at->step.pose.pc,
                                after->pc,
                                kind,
                                after->s,
                                0,
                                0};
    if (kind == LOG_CALL)
        *tag = end;
}

/* The step that reaches the limit is left to the interpreter if it may poll the interrupt lines. */
G_GNUC_NO_INLINE size_t replay_walk(const Replay *replay, Cpu *cpu, size_t index, Tally limit) {
    CpuCore *core = cpu->core;
    const ReplayStep *at = replay->steps + index, *end = replay->steps + replay->length;
    const Prices *prices = core->now + core->stream;
    Tally clock = core->elapsed, last_end = core->timing->samples_at_fetch ? UINT64_MAX : limit;
    for (; at < end && clock < limit; at++) {
        const TraceStep *step = &at->step;
        Tally cost = step_price(step, core, prices, clock);
        if (step->device) {
            uint64_t tick = core_time(core, clock + cost - core->cycle - step->waited).ticks;
            if (tick >= replay->steady_until)
                break;
            if (step->slot != NO_SLOT)
                cost += tally_make(0, 0, ((uint64_t)step->slot - tick) % SLOT_TICKS);
        }
        if (clock + cost >= last_end)
            break;
        costs_charge(core, step->pose.pc, cost);
        if (at->eventful) {
            take_effect(at, cpu, 1);
            if (step->record != NO_RECORD)
                log_record(at, cpu, core_moment(core, clock), core_moment(core, clock + cost));
        }
        clock += cost;
        prices = core->after[step->stream];
    }
    core->elapsed = clock;
    core->stream = prices->stream;
    pose_take(cpu, &at->step.pose);
    return (size_t)(at - replay->steps);
}

/* Works out what a stall does at each tick of a pass. The head follows a jump, so no stall in one
 * pass slows the next. A stall slows only the first cycle that it could. */
G_GNUC_NO_INLINE static void find_phases(Replay *replay, const CpuCore *core) {
    enum { LONGEST_STEP_TICKS = 64 };
    replay->priced = core->now;
    replay->phases = g_renew(ReplayPhase, replay->phases, LONGEST_STEP_TICKS * replay->length + 1);
    const Prices *prices = core->after[STREAM_CLOSED];
    uint32_t start = 0;
    for (size_t index = 0; index < replay->length; index++) {
        ReplayStep *at = &replay->steps[index];
        size_t column = at->step.pose.pc % TIMING_ROW_BYTES;
        uint64_t slowed = prices->slowed[at->step.row][column];
        at->price = prices->costs[at->step.row][column] + at->step.extra;
        if (at->step.taken) {
            slowed |= prices->slowed[PRICE_TAKEN][column];
            at->price += prices->costs[PRICE_TAKEN][column];
        }
        uint32_t ticks = (uint32_t)tally_ticks(at->price);
        g_assert(ticks <= LONGEST_STEP_TICKS);
        for (uint32_t tick = 1; tick <= ticks; tick++)
            replay->phases[start + tick] = (ReplayPhase){(uint16_t)replay->length, (uint16_t)index};
        for (uint32_t gap = 1; gap <= STALL_REACH; gap++)
            if (slowed >> gap & ONE_TICK &&
                replay->phases[start + gap - STALL_LEAD].slowed == replay->length)
                replay->phases[start + gap - STALL_LEAD].slowed = (uint16_t)index;
        start += ticks;
        prices = core->after[at->step.stream];
    }
    replay->stride = start;
}

/* Shares out the stalls among the steps of the passes in `ticks`, from the free tick `from`. */
static void place_stalls(Replay *replay, const StallTable *table, uint32_t from, uint32_t ticks) {
    const uint32_t stride = replay->stride;
    uint32_t phase = stride, end = from + ticks, step = 0, spacing = 0;
    for (const Stall *stall = stall_table_after(table, from); stall->at <= end;
         from = stall++->at) {
        if (stall->at - from != spacing)
            step = (spacing = stall->at - from) % stride;
        phase += step;
        phase = phase > stride ? phase - stride : phase ? phase : stride;
        ReplayPhase place = replay->phases[phase];
        bool slows = place.slowed < replay->length;
        replay->steps[place.stolen].stolen += stall->length;
        replay->steps[place.slowed].slowed++;
        phase -= slows;
        end += slows;
    }
}

/* How many free ticks surely pass before the limit and before a device changes, if every stall
 * slows a cycle. */
static uint32_t room_to_leap(const Replay *replay, const CpuCore *core, Tally limit) {
    const StallTable *table = core->stalls;
    uint32_t from = (uint32_t)tally_ticks(core->elapsed), to = (uint32_t)tally_ticks(limit);
    if (replay->steady_until < core_time(core, limit).ticks) {
        uint32_t tick = (uint32_t)(replay->steady_until - core->base.ticks);
        to = table ? stall_table_find(table, tick) : tick;
    }
    if (to <= from + 2 * replay->stride)
        return 0;
    uint32_t stalls =
        table ? (uint32_t)(stall_table_after(table, to) - stall_table_after(table, from)) : 0;
    return to - from - stalls - 1;
}

static void log_repeat(const Replay *replay, Cpu *cpu, uint64_t passes) {
    if (replay->logs)
        cpu_append(cpu, LOG_REPEAT)->data = passes;
}

G_GNUC_NO_INLINE uint64_t replay_leap(Replay *replay, Cpu *cpu, Tally limit) {
    CpuCore *core = cpu->core;
    if (replay->slotted)
        return 0;
    if (replay->priced != core->now)
        find_phases(replay, core);
    uint32_t passes = room_to_leap(replay, core, limit) / replay->stride;
    if (passes < 2)
        return 0;
    if (core->stalls)
        place_stalls(replay, core->stalls, (uint32_t)tally_ticks(core->elapsed),
                     passes * replay->stride);
    log_repeat(replay, cpu, passes);
    Tally moment = cpu_tally(cpu);
    for (ReplayStep *at = replay->steps; at < replay->steps + replay->length; at++) {
        Tally cost = passes * at->price + tally_make(0, 0, at->slowed), start = moment;
        costs_charge(core, at->step.pose.pc, cost);
        core->elapsed += cost;
        moment += cost + tally_make(0, 0, at->stolen);
        at->slowed = at->stolen = 0;
        if (at->eventful)
            take_effect(at, cpu, passes);
        if (at->step.record < LOG_RTI)
            log_record(at, cpu, start, moment);
    }
    g_assert(moment == cpu_tally(cpu));
    log_repeat(replay, cpu, 1);
    return passes;
}
