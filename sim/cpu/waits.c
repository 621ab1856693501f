#include "sim/cpu/waits.h"

enum {
    MOST_CHANGES = 3, /* passes in a row; more, and the loop is working */
    MOST_MISSES = 64,
    RECORDING_DELAY = 64,
};

static void free_loop(Loop *loop, CpuCore *core) {
    replay_free(loop->replay, core);
    g_array_unref(loop->jumps);
    g_array_unref(loop->cells);
    g_free(loop->path);
    g_free(loop);
}

void waits_init(CpuCore *core, bool shortcuts) {
    core->waits = g_new0(Waits, 1);
    core->waits->shortcuts = shortcuts;
    core->waits->loops = g_hash_table_new(NULL, NULL);
}

void waits_deinit(CpuCore *core) {
    GHashTableIter loops;
    g_hash_table_iter_init(&loops, core->waits->loops);
    for (void *loop; g_hash_table_iter_next(&loops, NULL, &loop);)
        free_loop(loop, core);
    g_hash_table_unref(core->waits->loops);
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
    void *loop;
    if (!g_hash_table_steal_extended(waits->loops, GUINT_TO_POINTER(head), NULL, &loop))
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
    waits->sure = true;
}

void waits_begin_slice(CpuCore *core) { core->on_track = core->waits->recording = false; }

void waits_notice(Cpu *cpu, bool fresh) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (waits->loop)
        return;
    if (fresh)
        probe_explore(waits);
    else if (core->marks[cpu->pc] & MARK_LOOP)
        follow(cpu, g_hash_table_lookup(waits->loops, GUINT_TO_POINTER(cpu->pc)), 0,
               core_time(core, core->elapsed));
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

/* After `count` instructions, all but the last of which are known to have kept to the path. */
static void advance(Cpu *cpu, size_t count) {
    Waits *waits = cpu->core->waits;
    Loop *loop = waits->loop;
    if (!loop)
        return;
    waits->index += count;
    bool round = waits->index == loop->length;
    if (cpu->pc == loop->path[round ? 0 : waits->index]) {
        if (round)
            end_pass(cpu);
    } else if (!waits->sure && ++loop->misses > MOST_MISSES) {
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

static Loop *make_loop(const TraceStep *pass, size_t length, size_t head) {
    Loop *loop = g_new(Loop, 1);
    *loop = (Loop){.path = g_new(uint16_t, length),
                   .length = length,
                   .closer = pass[(head + length - 1) % length].pose.pc,
                   .jumps = g_array_new(false, false, sizeof(uint16_t)),
                   .cells = g_array_new(false, false, sizeof(uint16_t)),
                   .replay = replay_new(length)};
    for (size_t i = 0; i < length; i++) {
        const TraceStep *step = &pass[(head + i) % length];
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
    Loop *loop = make_loop(pass, length, head);
    g_hash_table_insert(waits->loops, GUINT_TO_POINTER(address), loop);
    core->marks[address] |= MARK_LOOP;
    costs_review(core, address);
    follow(cpu, loop, head ? length - head : 0, find_start(&waits->trace, pass, length));
    make_sure(waits);
}

/* Running */

static void step_and_record(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    Trace *trace = &waits->trace;
    waits->recording &= trace_step(trace, cpu);
    Loop *loop = waits->loop;
    if (loop && waits->recording && trace->count == loop->length) {
        waits->recording = false;
        if (trace_is_idle(trace, cpu, trace->steps)) {
            cpu->core->on_track = replay_record(loop->replay, cpu, trace);
            loop->delay = cpu->core->on_track ? 0 : RECORDING_DELAY;
        }
    }
    advance(cpu, 1);
}

/* Runs at full speed while the replay holds. False if the next instruction must be stepped. */
static bool hurry(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    Replay *replay = waits->loop->replay;
    if (!core->on_track && !(core->on_track = replay_holds(replay, cpu, waits->index)))
        return false;
    waits->recording = false;
    if (core->irq && replay_is_interruptible(replay))
        return false;
    if (!waits->index && !cpu->eager) {
        core_flush(cpu); /* whose observer may set a watch, or anything else */
        if (!waits->loop || !core->on_track || cpu->eager || core->ending)
            return false;
        /* A pass that could be the last straw is run. */
        uint64_t passes = waits->changes < MOST_CHANGES ? replay_skip(replay, cpu, deadline) : 0;
        for (uint64_t i = 0; i < MIN(passes, 2) && waits->loop; i++)
            end_pass(cpu);
        if (passes)
            return true;
    }
    if (replay_reads_devices(replay))
        return core->on_track = false;
    /* The interpreter stops at the head. */
    uint64_t before = tally_instructions(core->elapsed);
    core_execute(cpu, deadline);
    advance(cpu, tally_instructions(core->elapsed) - before);
    return true;
}

static void step_in_loop(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (waits->loop && waits->sure && waits->shortcuts) {
        if (hurry(cpu, deadline))
            return;
        if (waits->loop && !waits->index && !core->on_track) {
            waits->recording = !waits->loop->delay;
            waits->loop->delay -= !waits->recording;
            waits->trace.count = 0;
        }
    }
    if (waits->loop && waits->recording) {
        step_and_record(cpu);
    } else {
        core_execute(cpu, 0);
        advance(cpu, 1);
    }
}

void waits_run(Cpu *cpu, Tally deadline) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (core->opcodes[cpu->memory[cpu->pc]].kind == KIND_SYSTEM) {
        waits_stop(cpu);
        core_execute(cpu, 0);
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
