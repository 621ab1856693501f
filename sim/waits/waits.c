/* Follows the CPU round a wait loop, by the quickest way that holds. */
#include "sim/waits/waits.h"

#include "sim/cpu/interpreter.h"
#include "sim/cpu/tags.h"
#include "sim/tables.h"
#include "sim/waits/loops.h"
#include "sim/waits/probe.h"

enum {
    MOST_CHANGES = 3,    /* passes in a row that change the state; more, and the loop is working */
    KEPT_TICKS = 4096,   /* the most of a wait that may go unlogged at the end of a slice */
    STEP_RECORDS = 8,    /* the most that an instruction logs */
    LONGEST_DELAY = 128, /* passes */
    WORTHWHILE_PASSES = 4,
};

/* Where an interrupt found the CPU in a loop. */
typedef struct {
    Loop *loop; /* NULL if it was being probed */
    size_t index;
} Bookmark;

struct Waits {
    Loop *loop; /* being followed, or NULL */
    size_t index;
    uint64_t digest;  /* of the state when it was last at the head; 0 before that */
    unsigned changes; /* passes in a row that changed it */
    bool recording;
    bool
        may_replay; /* away from the head, for the first time since an interrupt or a slice's end */

    Tally times[TRACE_STEPS];   /* at which the instructions that were just run ended */
    uint32_t held[TRACE_STEPS]; /* the ticks of each step so far, until the wait is sure */
    size_t held_count;

    Bookmark bookmarks[STACK_PAGE]; /* by S, where the core has it bookmarked */
    Loops loops;
    LoopProbe probe;
};

Waits *waits_new(void) {
    Waits *waits = sparse_table_new(sizeof *waits);
    loops_init(&waits->loops);
    return waits;
}

void waits_free(Waits *waits) {
    loops_deinit(&waits->loops);
    sparse_table_free(waits, sizeof *waits);
}

/* Entering and leaving a wait */

static void update_care(CpuCore *core) {
    core->careful = core->waits->loop || core->waits->probe.active;
}

/* `index` instructions into a pass, in a wait that began at `start`. */
static void follow(CpuCore *core, Loop *loop, size_t index, Tally start) {
    Waits *waits = core->waits;
    waits->loop = loop;
    waits->index = index;
    waits->digest = waits->changes = 0;
    waits->held_count = 0;
    waits->recording = waits->may_replay = waits->probe.suspended = false;
    core->span =
        (WaitSpan){.state = SPAN_POSSIBLE, .head = (uint16_t)loop->path[0], .start = start};
}

/* It is a wait once a pass has been done, or cut short from outside. */
static void make_sure(CpuCore *core) {
    Waits *waits = core->waits;
    for (size_t i = 0; i < waits->held_count; i++)
        core->totals[waits->loop->path[i]].wait_ticks += waits->held[i];
    waits->held_count = 0;
    core->span.state = SPAN_SURE;
    waits->probe.active = false;
}

static void hear_of_frame(CpuCore *core) {
    if (G_LIKELY(!core->span.cut))
        return;
    core->span.cut = false;
    if (core->waits->loop)
        make_sure(core);
    probe_give_up(&core->waits->probe, core);
}

/* Skipped passes use up no patience, so those that were run must not either. */
static void renew_patience(CpuCore *core, const Loop *loop) {
    for (size_t i = 0; core->span.state == SPAN_SURE && i < loop->jump_count; i++)
        core->patience[loop->jumps[i]] = core->waits->probe.intervals[loop->jumps[i]];
}

static void leave(Cpu *cpu) {
    CpuCore *core = cpu->core;
    const Loop *loop = g_steal_pointer(&core->waits->loop);
    if (!loop)
        return;
    core_log_wait(cpu);
    renew_patience(core, loop);
    core->span.state = SPAN_NONE;
}

void waits_stop(Cpu *cpu) {
    CpuCore *core = cpu->core;
    hear_of_frame(core);
    leave(cpu);
    probe_give_up(&core->waits->probe, core);
    core->careful = false;
}

void waits_interrupt(Cpu *cpu) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    core->bookmarked[cpu->s] = false;
    if (!core->careful)
        return;
    hear_of_frame(core);
    if (waits->loop)
        make_sure(core);
    core->bookmarked[cpu->s] = waits->loop || probe_suspend(&waits->probe, cpu);
    waits->bookmarks[cpu->s] = (Bookmark){waits->loop, waits->index};
    waits_stop(cpu);
}

void waits_resume(Cpu *cpu) {
    CpuCore *core = cpu->core;
    Bookmark bookmark = core->waits->bookmarks[cpu->s];
    core->resumed = false;
    if (!bookmark.loop) {
        probe_resume(&core->waits->probe, cpu);
        update_care(core);
        return;
    }
    if (bookmark.loop->path[bookmark.index] != cpu->pc ||
        !(core->marks[bookmark.loop->path[0]] & MARK_LOOP))
        return;
    follow(core, bookmark.loop, bookmark.index, cpu_tally(cpu));
    core->span.state = SPAN_SURE;
    core->careful = core->waits->may_replay = true;
}

void waits_begin_slice(Cpu *cpu) {
    hear_of_frame(cpu->core);
    update_care(cpu->core);
    cpu->core->waits->recording = false;
    cpu->core->waits->may_replay = true;
}

/* Most slices end for an interrupt, which will log the wait in one piece. */
void waits_end_slice(Cpu *cpu) {
    if (tally_ticks(cpu_tally(cpu) - cpu->core->span.start) > KEPT_TICKS)
        core_log_wait(cpu);
}

/* A loop that has taken to working is left alone until a pass changes nothing. */
static bool is_still_working(Loop *loop, const Cpu *cpu) {
    if (loop->working) {
        uint64_t digest = loop_digest(loop, cpu);
        loop->working = digest != loop->digest;
        loop->digest = digest;
    }
    return loop->working;
}

void waits_notice(Cpu *cpu, bool fresh) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (waits->loop)
        return;
    if (fresh) {
        probe_explore(&waits->probe, core);
    } else if (core->marks[cpu->pc] & MARK_LOOP) {
        Loop *loop = waits->loops.by_head[cpu->pc];
        if (!is_still_working(loop, cpu))
            follow(core, loop, 0, cpu_tally(cpu));
    }
    update_care(core);
}

void waits_consider(Cpu *cpu, uint16_t jump) {
    CpuCore *core = cpu->core;
    probe_consider(&core->waits->probe, cpu, jump, core->span.state != SPAN_SURE);
    update_care(core);
}

/* Going round */

static void end_pass(Cpu *cpu) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    Loop *loop = waits->loop;
    uint64_t digest = loop_digest(loop, cpu);
    waits->index = 0;
    waits->changes = digest == waits->digest ? 0 : waits->changes + 1;
    waits->digest = digest;
    if (core->span.state != SPAN_SURE)
        make_sure(core);
    if (waits->changes > MOST_CHANGES) {
        Loop *first = waits->loops.by_head[loop->path[0]];
        first->working = true;
        first->digest = ~loop_digest(first, cpu); /* for this same arrival */
        leave(cpu);
    } else if (!(core->marks[cpu->pc] & MARK_LOOP)) {
        leave(cpu);
    }
}

/* Books the ticks of the instructions that have run since `start`. */
static void book_steps(CpuCore *core, Tally start, size_t count) {
    Waits *waits = core->waits;
    waits->times[count - 1] = core->elapsed;
    for (size_t i = 0; i < count; start = waits->times[i++]) {
        uint32_t ticks = (uint32_t)tally_ticks(waits->times[i] - start);
        if (core->span.state == SPAN_SURE)
            core->totals[waits->loop->path[waits->index + i]].wait_ticks += ticks;
        else
            waits->held[waits->held_count++] = ticks;
    }
}

/* After the instructions since `start`, all but the last of which have kept to the path. */
static void advance(Cpu *cpu, Tally start) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    hear_of_frame(core);
    Loop *loop = waits->loop;
    if (!loop)
        return;
    size_t count = tally_instructions(core->elapsed - start);
    book_steps(core, start, count);
    core->span.records += STEP_RECORDS * count;
    size_t index = waits->index += count;
    if (cpu->pc != loop->path[index == loop->length ? 0 : index]) {
        Loop *fork = loops_fork(&waits->loops, loop, index, cpu->pc);
        waits->recording = false;
        if (!fork) {
            probe_note_working(&waits->probe, loop->closer);
            leave(cpu);
            return;
        }
        renew_patience(core, loop);
        waits->loop = loop = fork;
    }
    if (index == loop->length)
        end_pass(cpu);
}

/* The wait began with the passes that led up to the idle one, and took the same path. */
static const TraceStep *find_start(const Trace *trace, const TraceStep *pass, size_t length) {
    const TraceStep *first = pass;
    while (first > trace->steps && (size_t)(pass - first) < 2 * length &&
           first[-1].pose.pc == first[length - 1].pose.pc)
        first--;
    return first;
}

G_GNUC_NO_INLINE static void step_in_probe(Cpu *cpu) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    const Trace *trace = &waits->probe.trace;
    Tally start = core->elapsed;
    const TraceStep *pass = probe_step(&waits->probe, cpu);
    advance(cpu, start);
    if (!pass || !waits->probe.active)
        return;
    size_t length = (size_t)(trace->steps + trace->count - pass), index;
    memset(core->bookmarked, 0, sizeof core->bookmarked);
    Loop *loop = loops_learn(&waits->loops, core, pass, length, &index);
    const TraceStep *first = find_start(trace, pass, length);
    first = MAX(first, trace->steps + trace->unbroken);
    follow(core, loop, index, first->start);
    for (const TraceStep *step = first; step < pass + length; step++)
        core->totals[step->pose.pc].wait_ticks += step->ticks;
    core->span.records = 3 * length;
    make_sure(core);
}

/* Recording is dear, so it is put off for longer each time that it has not paid. */
static void start_recording(Waits *waits) {
    Loop *loop = waits->loop;
    waits->recording = !loop->delay;
    waits->probe.trace.count = waits->probe.trace.unbroken = 0;
    if (loop->delay) {
        loop->delay--;
        return;
    }
    loop->delay = loop->wasted / 2;
    loop->wasted = MIN(2 * loop->wasted + 1, 2 * LONGEST_DELAY);
}

G_GNUC_NO_INLINE static void step_and_record(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    Loop *loop = waits->loop;
    Trace *trace = &waits->probe.trace;
    Tally start = cpu->core->elapsed;
    waits->recording = trace_step_in_full(trace, cpu);
    if (waits->recording && trace->count == loop->length) {
        waits->recording = false;
        if (trace_is_idle(trace, cpu, trace->steps))
            replay_record(&loop->replay, cpu, trace);
    }
    advance(cpu, start);
}

/* Moves on by the replay if it holds. Its first two passes may each change the state once. */
static bool try_replay(Cpu *cpu, Tally limit) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    Loop *loop = waits->loop;
    if ((waits->index && !waits->may_replay) || core->span.state != SPAN_SURE ||
        !(cpu->shortcuts & SHORTCUT_REPLAYS) || core->tracing || tags_in_registers(core) ||
        core_is_interruptible(core, cpu->p) || waits->changes + 2 > MOST_CHANGES)
        return false;
    waits->may_replay = false;
    ReplayVerdict verdict = replay_check(loop->replay, cpu, waits->index);
    if (verdict == REPLAY_DIFFERS && !waits->index)
        start_recording(waits);
    if (verdict != REPLAY_HOLDS)
        return false;

    Tally before = core->elapsed;
    const Record *first = cpu->log.next;
    uint64_t passes = 0;
    while ((waits->index = replay_walk(loop->replay, cpu, waits->index, limit)) == loop->length) {
        waits->index = 0;
        if (++passes <= 2)
            end_pass(cpu);
        else
            waits->changes = 0;
        if (!waits->loop || cpu->log.next - first >= REPLAY_RECORDS)
            break;
        for (uint64_t leapt; (leapt = replay_leap(loop->replay, cpu, limit)); passes += leapt) {
            waits->digest = loop_digest(loop, cpu);
            waits->changes = 0;
        }
    }
    core->span.records += (size_t)(cpu->log.next - first);
    if (passes > WORTHWHILE_PASSES)
        loop->wasted = loop->delay = 0;
    return core->elapsed != before;
}

static void step_in_loop(Cpu *cpu, Tally limit) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (!waits->recording && try_replay(cpu, limit))
        return;
    if (waits->recording) {
        step_and_record(cpu);
        return;
    }
    Tally before = core->elapsed;
    core->track = waits->loop->path + waits->index + 1;
    core->tracked = 0;
    core->track_times = waits->times;
    execute(cpu, limit);
    core->track = NULL;
    advance(cpu, before);
}

void waits_run(Cpu *cpu, Tally limit) {
    CpuCore *core = cpu->core;
    Opcode opcode = core->opcodes[cpu->memory[cpu->pc]];
    if (G_UNLIKELY(opcode.kind == KIND_SYSTEM && opcode.operation != OP_TSX)) {
        waits_stop(cpu);
        execute(cpu, limit);
        return;
    }
    if (G_UNLIKELY(core->waits->probe.active))
        step_in_probe(cpu);
    else
        step_in_loop(cpu, limit);
    if (core->span.records > LOG_WAIT_RECORDS / 2)
        core_log_wait(cpu);
    update_care(core);
}
