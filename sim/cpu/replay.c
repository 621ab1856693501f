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
    if (G_UNLIKELY(core->owing != replay))
        replay_settle(core);
    core->owing = replay;
}

static bool inputs_hold(const Replay *replay, const Cpu *cpu, size_t index) {
    Bytes wrong = {0};
    for (const Check *check = replay->checks; check < replay->checks + replay->check_count; check++)
        wrong |= check_differences(check, cpu);
    for (const Output *output = replay->outputs; output < replay->outputs + replay->output_count;
         output++) {
        size_t age = index - output->index + (index > output->index ? 0 : replay->length);
        if (G_UNLIKELY(cpu->memory[output->address] != output->value) && age <= output->reach)
            return false;
    }
    return bytes_are_zero(wrong) && replay->costs == cpu->core->costs[0];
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

G_GNUC_NO_INLINE FLAT Verdict replay_check(Replay *replay, Cpu *cpu, size_t index) {
    if (!replay->usable || !pose_is(&replay->stations[index].pose, cpu) ||
        !inputs_hold(replay, cpu, index))
        return REPLAY_DIFFERS;
    return check_devices(replay, cpu);
}

static void write_outputs(const Replay *replay, Cpu *cpu, size_t from, size_t to) {
    for (const Output *output = replay->outputs + from; output < replay->outputs + to; output++) {
        cpu->memory[output->address] = output->value;
        cpu->core->tags[output->address] = 0;
    }
}

static void log_record(Cpu *cpu, const PassRecord *recorded, Tally start, Tally end) {
    Record *record = cpu->log.next++;
    *record = recorded->record;
    record->start = start;
    record->end = end;
    if (record->kind == LOG_CALL)
        cpu->core->tags[recorded->tagged] = end;
    else if (record->kind < LOG_RTI)
        record->data = cpu->core->tags[recorded->tagged];
}

G_GNUC_NO_INLINE static void note_pushes(Cpu *cpu, const Station *from, const Station *to) {
    for (; from < to; from++)
        cpu->lowest_s = MIN(cpu->lowest_s, from->lowest_s);
}

/* Does what the instructions between two stations do, apart from the registers and the clock. */
static void walk(const Replay *replay, Cpu *cpu, const Station *from, const Station *to,
                 Tally pass) {
    size_t written = from->outputs;
    for (const PassRecord *next = replay->records + from->records;
         next < replay->records + to->records; written = next++->outputs) {
        write_outputs(replay, cpu, written, next->outputs);
        log_record(cpu, next, core_moment(cpu->core, pass + next->record.start),
                   core_moment(cpu->core, pass + next->record.end));
    }
    write_outputs(replay, cpu, written, to->outputs);
    if (G_UNLIKELY(cpu->lowest_s > replay->lowest_s))
        note_pushes(cpu, from, to);
}

static void note_head(const Replay *replay, const Cpu *cpu, Drift *drift) {
    const Pose *pose = &replay->stations->pose;
    drift_note(drift, cpu, pose->a, pose->x, pose->y, pose->p);
}

static void log_repeat(const Replay *replay, Cpu *cpu, Tally moment, uint64_t passes) {
    const Pose *head = &replay->stations->pose;
    *cpu->log.next++ = (Record){moment, moment, passes, head->pc, .kind = LOG_REPEAT, .s = head->s};
}

/* Logs the sum of whole passes from the tally `pass` on. */
G_GNUC_NO_INLINE static void sum_up(Replay *replay, Cpu *cpu, Tally pass, uint64_t passes) {
    const CpuCore *core = cpu->core;
    PassRecord *end = replay->records + replay->record_count;
    for (PassRecord *next = replay->records; next < end; next++)
        next->gap = next->length = 0;
    for (Tally at = pass; at < pass + passes * replay->stride; at += replay->stride) {
        Tally last = core_moment(core, at);
        for (PassRecord *next = replay->records; next < end; next++) {
            Tally start = core_moment(core, at + next->record.start);
            next->gap += start - last;
            last = core_moment(core, at + next->record.end);
            next->length += last - start;
        }
    }
    Tally moment = core_moment(core, pass);
    size_t written = 0;
    log_repeat(replay, cpu, moment, passes);
    for (const PassRecord *next = replay->records; next < end; written = next++->outputs) {
        write_outputs(replay, cpu, written, next->outputs);
        moment += next->gap + next->length;
        if (next->record.kind < LOG_RTI)
            log_record(cpu, next, moment - next->length, moment);
    }
    write_outputs(replay, cpu, written, replay->output_count);
    log_repeat(replay, cpu, core_moment(core, pass + passes * replay->stride), 1);
}

/* Goes from station `index` to the end of `move`. Once past the head, the drift is known. */
static Move make_move(Replay *replay, Cpu *cpu, size_t index, Move move, Drift *drift) {
    CpuCore *core = cpu->core;
    Station *head = replay->stations, *from = head + index, *to = head + move.index;
    Tally pass = core->elapsed - from->start;
    owe(replay, core);
    replay->owed_passes += move.passes;
    from->owed_stops--;
    to->owed_stops++;
    cpu->s = head->pose.s;
    if (move.passes) {
        walk(replay, cpu, from, head + replay->length, pass);
        if (move.passes <= 2)
            note_head(replay, cpu, drift);
        if (move.passes >= 2) {
            walk(replay, cpu, head, head + replay->length, pass + replay->stride);
            note_head(replay, cpu, drift);
        }
        if (move.passes > 2)
            drift->changes = 0;
        if (move.passes > 2 && replay->record_count)
            sum_up(replay, cpu, pass + 2 * replay->stride, move.passes - 2);
        pass += move.passes * replay->stride;
        from = head;
    }
    walk(replay, cpu, from, to, pass);
    core->elapsed = pass + to->start;
    pose_take(cpu, &to->pose);
    return move;
}

/* The move to the first station that is `ticks` or more after the start of the present pass. */
static Move move_to(const Replay *replay, uint64_t ticks) {
    uint32_t stride = (uint32_t)tally_ticks(replay->stride);
    Move move = {(uint32_t)ticks / stride, replay->station_at[(uint32_t)ticks % stride]};
    return move.index < replay->length ? move : (Move){move.passes + 1, 0};
}

/* Ends a move at the first read that may come too late, if it has one. */
G_GNUC_NO_INLINE static Move heed_devices(const Replay *replay, const CpuCore *core, size_t index,
                                          Tally deadline, Move move) {
    const Station *from = replay->stations + index;
    Tally pass = core->elapsed - from->start;
    uint64_t safe = core_ticks_until(core, core->elapsed, deadline, replay->steady_until);
    uint64_t passes = (tally_ticks(from->start) + safe) / tally_ticks(replay->stride);
    for (; passes <= move.passes; passes++)
        for (const DeviceRead *read = replay->reads; read < replay->reads + replay->read_count;
             read++) {
            Tally end = pass + passes * replay->stride + replay->stations[read->index + 1].start;
            if (passes == move.passes && read->index >= move.index)
                return move;
            if ((passes || read->index >= index) &&
                core_time(core, end).ticks > replay->steady_until)
                return (Move){passes, read->index};
        }
    return move;
}

static bool outlasts_devices(const Replay *replay, const CpuCore *core, size_t index, Move move) {
    const Station *stations = replay->stations;
    Tally end = core->elapsed - stations[index].start + move.passes * replay->stride +
                stations[move.index].start;
    return replay->read_count && core_time(core, end).ticks > replay->steady_until;
}

/* With other devices too, every read of the last pass must be in time. */
G_GNUC_NO_INLINE static Move run_slotted(Replay *replay, Cpu *cpu, Tally deadline, Drift *drift) {
    CpuCore *core = cpu->core;
    if (replay->read_count > 1)
        deadline =
            core->elapsed +
            tally_make(0, 0, core_ticks_until(core, core->elapsed, deadline, replay->steady_until));
    SlottedRun run =
        slots_skip(&replay->slotted, core, core->elapsed, deadline, replay->steady_until);
    core->totals[replay->slotted_pc].ticks += run.waits;
    core->elapsed += tally_make(0, 0, run.waits);
    return make_move(replay, cpu, 0, (Move){run.passes, 0}, drift);
}

G_GNUC_NO_INLINE FLAT Move replay_run(Replay *replay, Cpu *cpu, size_t index, Tally deadline,
                                      Drift *drift) {
    const CpuCore *core = cpu->core;
    if (replay->slotted.slot != NO_SLOT)
        return index ? (Move){0, index} : run_slotted(replay, cpu, deadline, drift);
    Move move = move_to(replay, tally_ticks(replay->stations[index].start) + tally_ticks(deadline) -
                                    tally_ticks(core->elapsed));
    if (outlasts_devices(replay, core, index, move))
        move = heed_devices(replay, core, index, deadline, move);
    return make_move(replay, cpu, index, move, drift);
}

G_GNUC_NO_INLINE FLAT Move replay_step(Replay *replay, Cpu *cpu, size_t index, Drift *drift) {
    for (size_t i = 0; i < replay->read_count; i++)
        if (replay->reads[i].index == index)
            return (Move){0, index};
    bool round = index + 1 == replay->length;
    return make_move(replay, cpu, index, (Move){round, round ? 0 : index + 1}, drift);
}
