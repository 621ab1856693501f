/* Checks that a replay holds, and moves the CPU on by it. */
#include "sim/waits/replay.h"

enum { LEAST_STEADY_TICKS = 128 };

static bool any_bit(CheckBytes bytes) {
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    return halves[0] | halves[1];
}

/* A watch is no reason to record again: most are gone once they have been tripped. */
static ReplayVerdict check_inputs(const Replay *replay, const Cpu *cpu, size_t index) {
    CheckBytes changed = {0}, trapped = {0};
    for (const ReplayCheck *check = replay->checks; check < replay->checks + replay->check_count;
         check++) {
        CheckBytes values, traps;
        memcpy(&values, cpu->memory + check->address, CHECK_BYTES);
        memcpy(&traps, cpu->core->traps + check->address, CHECK_BYTES);
        changed |= (values ^ check->values) & check->value_mask;
        trapped |= (traps ^ check->traps) & check->trap_mask;
    }
    for (const ReplayOutput *output = replay->outputs;
         output < replay->outputs + replay->output_count; output++) {
        size_t age = index - output->index + (index > output->index ? 0 : replay->length);
        if (G_UNLIKELY(cpu->memory[output->address] != output->value) && age <= output->reach)
            return REPLAY_DIFFERS;
    }
    if (any_bit(changed | (trapped & TRAP_DEVICE)))
        return REPLAY_DIFFERS;
    return any_bit(trapped) ? REPLAY_LATER : REPLAY_HOLDS;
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
        return REPLAY_LATER;
    bool same = true;
    cpu->core->peeking = true;
    for (size_t i = 0; i < replay->read_count; i++)
        same &= cpu->bus.read(cpu->bus.context, device_of(replay->reads[i]), now).value ==
                replay->reads[i]->value;
    cpu->core->peeking = false;
    return same ? REPLAY_HOLDS : REPLAY_DIFFERS;
}

ReplayVerdict replay_check(Replay *replay, Cpu *cpu, size_t index) {
    if (!replay || !replay->usable || !pose_is(&replay->steps[index].step.pose, cpu))
        return REPLAY_DIFFERS;
    ReplayVerdict verdict = check_inputs(replay, cpu, index);
    if (verdict != REPLAY_HOLDS)
        return verdict;
    return replay->interruptible && cpu->core->alerts ? REPLAY_LATER : check_devices(replay, cpu);
}

INLINE void charge_wait(CpuCore *core, uint16_t pc, Tally cost) {
    costs_charge(core, pc, cost);
    core->totals[pc].wait_ticks += tally_ticks(cost);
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
    record_look_ahead(cpu->log.next);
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
        charge_wait(core, step->pose.pc, cost);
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
    replay->priced = core->now;
    const Prices *prices = core->after[STREAM_CLOSED];
    uint32_t start = 0;
    for (size_t index = 0; index < replay->length; index++) {
        ReplayStep *at = &replay->steps[index];
        size_t column = at->step.pose.pc % TIMING_ROW_BYTES;
        uint64_t slowed = prices->slowed[at->step.row][column];
        at->price = prices->costs[at->step.row][column] + at->step.extra;
        uint32_t ticks = (uint32_t)tally_ticks(at->price);
        g_assert(ticks <= LONGEST_STEP_TICKS);
        for (uint32_t tick = 1; tick <= ticks; tick++)
            replay->phases[start + tick] = (ReplayPhase){(uint16_t)replay->length, (uint16_t)index};
        for (uint32_t gap = 1; gap <= STALL_REACH; gap++)
            if (slowed >> gap & ONE_TICK &&
                replay->phases[start + gap - STALL_LEAD].slowed == replay->length)
                replay->phases[start + gap - STALL_LEAD].slowed = (uint16_t)index;
        start += ticks;
        if (index == replay->slotted)
            replay->lead = start - core->timing->cycle_ticks;
        prices = core->after[at->step.stream];
    }
    replay->stride = start;
}

/* Books a stall that is requested at a tick of the pass. Returns whether it slows a cycle. */
INLINE bool place_stall(Replay *replay, const Stall *stall, uint32_t phase) {
    ReplayPhase place = replay->phases[phase];
    replay->steps[place.stolen].stolen += stall->length;
    replay->steps[place.slowed].slowed++;
    return place.slowed < replay->length;
}

/* Shares out the stalls among the steps of the passes that surely end before the free tick `to`, if
 * there are two or more. Returns how many. */
static uint32_t place_passes(Replay *replay, const StallTable *table, uint32_t from, uint32_t to) {
    const uint32_t stride = replay->stride;
    g_assert(stride > 0);
    const Stall *stall = table ? stall_table_after(table, from) : NULL;
    uint32_t stalls = table ? (uint32_t)(stall_table_after(table, to) - stall) : 0;
    uint32_t passes = (to - from - stalls - 1) / stride;
    if (passes < 2 || !table)
        return passes < 2 ? 0 : passes;
    uint32_t phase = stride, end = from + passes * stride, step = 0, spacing = 0;
    for (; stall->at <= end; from = stall++->at) {
        if (stall->at - from != spacing)
            step = (spacing = stall->at - from) % stride;
        phase += step;
        phase = phase > stride ? phase - stride : phase ? phase : stride;
        bool slows = place_stall(replay, stall, phase);
        phase -= slows;
        end += slows;
    }
    return passes;
}

/* The same where each pass waits for a slot. `head` is where the pass would have begun if nothing
 * in it so far had taken longer than its price. */
static uint32_t place_slotted_passes(Replay *replay, const CpuCore *core, uint32_t head,
                                     uint32_t to) {
    static const Stall none[] = {{0}, {.at = UINT32_MAX}};
    const Stall *stall = core->stalls ? stall_table_after(core->stalls, head) : none + 1;
    ReplayStep *reader = replay->steps + replay->slotted;
    const uint32_t lead = replay->lead, stride = replay->stride,
                   longest = stride + stride / STALL_REACH + 1 + SLOT_TICKS;
    const uint32_t turn = (uint32_t)reader->step.slot - (uint32_t)core->base.ticks - lead;
    uint32_t passes = 0, waits = 0;
    if (head + 2 * longest >= to)
        return 0;
    for (; head + longest < to; head += stride, passes++) {
        for (; stall->at <= head + lead; stall++)
            head += place_stall(replay, stall, stall->at - head);
        uint32_t wait = (turn - head - stall[-1].stolen) % SLOT_TICKS;
        head += wait;
        waits += wait;
        for (; stall->at <= head + stride; stall++)
            head += place_stall(replay, stall, MAX(stall->at, head + lead + 1) - head);
    }
    reader->slowed += waits;
    return passes;
}

/* The first free tick that is not before the limit, or before a device changes. */
static uint32_t end_of_leap(const Replay *replay, const CpuCore *core, Tally limit) {
    if (replay->steady_until >= core_time(core, limit).ticks)
        return (uint32_t)tally_ticks(limit);
    uint32_t tick = (uint32_t)(replay->steady_until - core->base.ticks);
    return core->stalls ? stall_table_find(core->stalls, tick) : tick;
}

static void log_repeat(const Replay *replay, Cpu *cpu, uint64_t passes) {
    if (replay->logs)
        cpu_append(cpu, LOG_REPEAT)->data = passes;
}

G_GNUC_NO_INLINE uint64_t replay_leap(Replay *replay, Cpu *cpu, Tally limit) {
    CpuCore *core = cpu->core;
    uint32_t from = (uint32_t)tally_ticks(core->elapsed), to = end_of_leap(replay, core, limit);
    if (replay->slot_count > 1 || to <= from + 2 * replay->length)
        return 0;
    if (replay->priced != core->now)
        find_phases(replay, core);
    uint32_t passes = replay->slot_count ? place_slotted_passes(replay, core, from, to)
                                         : place_passes(replay, core->stalls, from, to);
    if (!passes)
        return 0;
    log_repeat(replay, cpu, passes);
    Tally moment = cpu_tally(cpu);
    for (ReplayStep *at = replay->steps; at < replay->steps + replay->length; at++) {
        Tally cost = passes * at->price + tally_make(0, 0, at->slowed), start = moment;
        charge_wait(core, at->step.pose.pc, cost);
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
