#include "sim/cpu/waits.h"

enum {
    MOST_CHANGES = 3, /* passes in a row; more, and the loop is working */
    MOST_MISSES = 4096,
    LONE_MISS = 64,
    LONGEST_DELAY = 128, /* passes */
    WORTHWHILE_PASSES = 4,
};

static void free_loop(Loop *loop, CpuCore *core) {
    replay_free(loop->replay, core);
    g_array_unref(loop->jumps);
    g_array_unref(loop->cells);
    g_free(loop->path);
    g_free(loop->straights);
    g_free(loop);
}

void waits_init(CpuCore *core, bool shortcuts) {
    core->waits = g_new0(Waits, 1);
    core->waits->shortcuts = shortcuts;
}

void waits_deinit(CpuCore *core) {
    for (size_t head = 0; head < MEMORY_SIZE; head++)
        if (core->marks[head] & MARK_LOOP)
            free_loop(core->waits->loops[head], core);
    g_free(core->waits);
}

static void update_care(CpuCore *core) {
    core->careful = core->waits->loop || core->waits->probe.active;
}

/* Following */

static void follow(Cpu *cpu, Loop *loop, size_t index, Time start) {
    Waits *waits = cpu->core->waits;
    waits->loop = loop;
    waits->index = index;
    waits->start = start;
    waits->sure = waits->reported = waits->recording = cpu->core->on_track = false;
    waits->digest = waits->changes = 0;
    cpu->core->careful = true;
}

static void make_sure(Waits *waits) {
    waits->sure = true;
    waits->probe.active = false;
    waits->loop->misses = 0;
    waits->intervals[waits->loop->closer] = 0;
}

void waits_report(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    if (!waits->loop || !waits->sure)
        return;
    Event event = {.kind = EVENT_WAIT,
                   .start = waits->start,
                   .end = core_time(cpu->core, cpu->core->elapsed),
                   .pc = waits->loop->path[0],
                   .s = cpu->s};
    if (waits->reported && event.start.ticks == event.end.ticks)
        return;
    waits->start = event.end;
    waits->reported = true;
    core_send(cpu, &event);
}

static void leave(Cpu *cpu) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    waits_report(cpu);
    /* Skipped passes use up no patience, so those that were run must not either. */
    if (waits->loop && waits->sure)
        for (guint i = 0; i < waits->loop->jumps->len; i++) {
            uint16_t jump = g_array_index(waits->loop->jumps, uint16_t, i);
            core->patience[jump] = waits->intervals[jump];
        }
    waits->loop = NULL;
}

void waits_forget(Cpu *cpu, uint16_t head) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    Loop *loop = g_steal_pointer(&waits->loops[head]);
    if (!loop)
        return;
    if (waits->loop == loop)
        leave(cpu);
    for (size_t s = 0; s < G_N_ELEMENTS(waits->bookmarks); s++)
        if (waits->bookmarks[s].loop == loop)
            waits->bookmarks[s].loop = NULL;
    free_loop(loop, core);
    core->marks[head] &= (uint8_t)~MARK_LOOP;
    costs_review(core, head);
}

void waits_stop(Cpu *cpu) {
    leave(cpu);
    probe_give_up(cpu->core->waits, cpu->core);
    cpu->core->careful = false;
}

void waits_cut(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    if (waits->loop)
        make_sure(waits);
    waits_report(cpu);
    probe_give_up(waits, cpu->core);
}

void waits_interrupt(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    waits->bookmarks[cpu->s] = (Bookmark){waits->loop, waits->index};
    if (!cpu->core->careful)
        return;
    if (waits->loop)
        make_sure(waits);
    waits_stop(cpu);
}

void waits_resume(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    Bookmark bookmark = waits->bookmarks[cpu->s];
    if (!bookmark.loop || bookmark.loop->path[bookmark.index] != cpu->pc)
        return;
    follow(cpu, bookmark.loop, bookmark.index, core_time(cpu->core, cpu->core->elapsed));
    waits->sure = waits->resumed = true;
}

void waits_begin_slice(CpuCore *core) {
    core->on_track = core->waits->recording = false;
    core->waits->resumed = true;
}

void waits_notice(Cpu *cpu, bool fresh) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (waits->loop)
        return;
    if (fresh)
        probe_explore(waits);
    else if (core->marks[cpu->pc] & MARK_LOOP)
        follow(cpu, waits->loops[cpu->pc], 0, core_time(core, core->elapsed));
    update_care(core);
}

void waits_consider(Cpu *cpu, uint16_t jump) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (core->patience[jump] >= 0)
        return; /* a probe or a wait has just ended there, and renewed it */
    core->patience[jump] = 0;
    if (cpu->pc > jump) {
        core->patience[jump] = waits->intervals[jump] = MOST_PATIENCE;
    } else if (!waits->loop || !waits->sure) {
        probe_aim(waits, cpu, jump);
        core->careful = true;
    }
}

/* At the head, after a pass. A loop may wait at one time and work at another. */
static void end_pass(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    const Loop *loop = waits->loop;
    uint64_t digest = pose_of(cpu).all;
    for (guint i = 0; i < loop->cells->len; i++)
        digest = digest * 257 + cpu->memory[g_array_index(loop->cells, uint16_t, i)];
    waits->changes = digest == waits->digest ? 0 : waits->changes + 1;
    waits->digest = digest;
    waits->index = 0;
    if (!waits->sure)
        make_sure(waits);
    if (waits->changes > MOST_CHANGES)
        waits_forget(cpu, loop->path[0]);
}

/* Counts a miss. A loop that is not even repeated is dropped sooner, as it will be found again as
 * soon as it is. */
static bool is_stale(Loop *loop, const CpuCore *core) {
    int32_t patience = core->patience[loop->closer];
    loop->misses += patience == loop->patience ? LONE_MISS : 1;
    loop->patience = patience;
    return loop->misses > MOST_MISSES;
}

/* After `count` instructions, all but the last of which are known to have kept to the path. */
static void advance(Cpu *cpu, size_t count) {
    Waits *waits = cpu->core->waits;
    Loop *loop = waits->loop;
    if (!loop)
        return;
    waits->index += count;
    bool round = waits->index >= loop->length;
    if (cpu->pc == loop->path[round ? 0 : waits->index]) {
        if (round)
            end_pass(cpu);
    } else if (!waits->sure && is_stale(loop, cpu->core)) {
        waits_forget(cpu, loop->path[0]);
    } else {
        leave(cpu);
    }
}

/* Learning */

/* Of the steps that a backward jump leads to, the outermost. */
static size_t find_head(const TraceStep *pass, size_t length) {
    size_t head = 0;
    for (size_t i = 1; i < length; i++) {
        Pose pose = pass[i].pose, best = pass[head].pose;
        if (opcode_jumps(pass[i - 1].opcode) && pose.pc <= pass[i - 1].pose.pc &&
            (pose.s == best.s ? pose.pc < best.pc : (int8_t)(pose.s - best.s) > 0))
            head = i;
    }
    return head;
}

static Loop *make_loop(const CpuCore *core, const TraceStep *pass, size_t length, size_t head) {
    Loop *loop = g_new(Loop, 1);
    *loop = (Loop){.path = g_new(uint16_t, length),
                   .straights = g_new(uint16_t, length),
                   .length = length,
                   .closer = pass[(head + length - 1) % length].pose.pc,
                   .jumps = g_array_new(false, false, sizeof(uint16_t)),
                   .cells = g_array_new(false, false, sizeof(uint16_t)),
                   .replay = replay_new(length)};
    uint64_t ticks = 0;
    for (size_t i = length; i--;) {
        const TraceStep *step = &pass[(head + i) % length];
        ticks = (step->opcode.kind >= KIND_BRANCH ? 0 : ticks) +
                core_least_ticks(core, step->opcode.cycles);
        loop->straights[i] = (uint16_t)MIN(ticks, UINT16_MAX);
        loop->path[i] = step->pose.pc;
        if (opcode_jumps(step->opcode))
            g_array_append_val(loop->jumps, step->pose.pc);
        for (unsigned j = 0; j < step->write_count; j++)
            g_array_append_val(loop->cells, step->writes[j].address);
    }
    return loop;
}

/* The wait began with the passes that led up to the idle one, and took the same path. */
static Time find_start(const Trace *trace, const TraceStep *pass, size_t length) {
    const TraceStep *first = pass;
    while (first > trace->steps && (size_t)(pass - first) < 2 * length &&
           first[-1].pose.pc == first[length - 1].pose.pc)
        first--;
    return first->start;
}

static void learn(Cpu *cpu, const TraceStep *pass) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    size_t length = (size_t)(waits->trace.steps + waits->trace.count - pass);
    size_t head = find_head(pass, length);
    uint16_t address = pass[head].pose.pc;
    waits_forget(cpu, address);
    Loop *loop = make_loop(core, pass, length, head);
    waits->loops[address] = loop;
    core->marks[address] |= MARK_LOOP;
    costs_review(core, address);
    follow(cpu, loop, head ? length - head : 0, find_start(&waits->trace, pass, length));
    make_sure(cpu->core->waits);
}

/* Running */

/* Recording is dear, so it is put off for longer each time that it has not paid. */
static void start_recording(Waits *waits) {
    Loop *loop = waits->loop;
    waits->recording = !loop->delay;
    waits->trace.count = 0;
    if (loop->delay) {
        loop->delay--;
        return;
    }
    loop->delay = loop->wasted / 2;
    loop->wasted = MIN(2 * loop->wasted + 1, 2 * LONGEST_DELAY);
}

static void step_and_record(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    Trace *trace = &waits->trace;
    bool harmless = trace_step(trace, cpu);
    waits->recording &= harmless;
    if (waits->loop && waits->recording && trace->count == waits->loop->length) {
        waits->recording = false;
        if (trace_is_idle(trace, cpu, trace->steps))
            replay_record(waits->loop->replay, cpu, trace);
    }
}

static bool may_hurry(const Cpu *cpu) {
    const CpuCore *core = cpu->core;
    const Loop *loop = core->waits->loop;
    return loop && !cpu->eager && !core->ending && !(core->irq && loop->replay->interruptible);
}

/* Moves on by the replay, which holds. False if the next instruction must be run. */
static bool hurry(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    Loop *loop = waits->loop;
    /* A pass that might end the wait, as one change too many, is walked. */
    if (!waits->index && waits->changes < MOST_CHANGES) {
        uint64_t passes = replay_skip(loop->replay, cpu, deadline);
        if (passes >= WORTHWHILE_PASSES)
            loop->wasted = loop->delay = 0;
        for (uint64_t i = 0; i < MIN(passes, 2); i++)
            end_pass(cpu);
        if (passes)
            return true;
    }
    size_t count = replay_walk(loop->replay, cpu, waits->index, deadline);
    if (count)
        advance(cpu, count);
    return count;
}

/* Tries the replay at the head of the loop, and wherever it was last interrupted. */
static bool take_shortcut(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    bool at_head = !waits->index;
    if (!(at_head || waits->resumed || core->on_track) || !may_hurry(cpu))
        return false;
    waits->resumed = false;
    core_flush(cpu); /* whose observer may set a watch, or anything else */
    if (!may_hurry(cpu))
        return false;
    if (!core->on_track) {
        Verdict verdict = replay_check(waits->loop->replay, cpu, waits->index);
        if (at_head && verdict == REPLAY_DIFFERS)
            start_recording(waits);
        if (verdict != REPLAY_HOLDS)
            return false;
        core->on_track = true;
    }
    return hurry(cpu, deadline);
}

static void step_in_loop(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (waits->sure && waits->shortcuts && !waits->recording && take_shortcut(cpu, deadline))
        return;
    cpu->core->on_track = false;
    if (waits->loop && waits->recording) {
        step_and_record(cpu);
        advance(cpu, 1);
        return;
    }
    Tally before = core->elapsed, ahead = 0;
    if (waits->loop && waits->shortcuts)
        ahead = tally_make(0, 0, tally_ticks(before) + waits->loop->straights[waits->index]);
    core_execute(cpu, MIN(ahead, deadline), true);
    advance(cpu, tally_instructions(core->elapsed - before));
}

void waits_run(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (core->opcodes[cpu->memory[cpu->pc]].kind == KIND_SYSTEM) {
        waits_stop(cpu);
        core_execute(cpu, 0, false);
    } else if (waits->probe.active) {
        const TraceStep *pass = probe_step(waits, cpu);
        advance(cpu, 1);
        if (pass && waits->probe.active)
            learn(cpu, pass);
    } else {
        step_in_loop(cpu, deadline);
    }
    update_care(core);
}
