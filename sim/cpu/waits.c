#include "sim/cpu/waits.h"

enum {
    MOST_MISSES = 4096,
    LONE_MISS = 64,
    KEPT_TICKS = 4096, /* the most of a wait that may go unreported at the end of a slice */
};

static void free_loop(Loop *loop, CpuCore *core) {
    replay_free(loop->replay, core);
    g_free(loop->jumps);
    g_free(loop->cells);
    g_free(loop->path);
    g_free(loop);
}

void waits_init(CpuCore *core) { core->waits = g_new0(Waits, 1); }

void waits_deinit(CpuCore *core) {
    for (size_t head = 0; head < MEMORY_SIZE; head++)
        if (core->marks[head] & MARK_LOOP)
            free_loop(core->waits->loops[head], core);
    g_free(core->waits);
}

void waits_update_care(CpuCore *core) {
    core->careful = core->waits->loop || core->waits->probe.active;
}

void waits_follow(Cpu *cpu, Loop *loop, size_t index, Tally start) {
    Waits *waits = cpu->core->waits;
    waits->loop = loop;
    waits->index = index;
    waits->start = start;
    waits->records = 0;
    waits->sure = waits->reported = waits->recording = cpu->core->on_track = false;
    waits->drift = (Drift){.cells = loop->cells, .cell_count = loop->cell_count};
    cpu->core->careful = true;
}

void waits_make_sure(Waits *waits) {
    waits->sure = true;
    waits->probe.active = false;
    waits->loop->misses = 0;
    waits->intervals[waits->loop->closer] = 0;
}

void waits_report(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    if (!waits->loop || !waits->sure)
        return;
    if (waits->reported && waits->start == cpu_tally(cpu))
        return;
    Record *record = cpu_append(cpu, LOG_WAIT);
    record->start = waits->start;
    record->pc = waits->loop->path[0];
    waits->start = record->end;
    waits->records = 0;
    waits->reported = true;
}

static void leave(Cpu *cpu) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    waits_report(cpu);
    /* Skipped passes use up no patience, so those that were run must not either. */
    if (waits->loop && waits->sure)
        for (size_t i = 0; i < waits->loop->jump_count; i++)
            core->patience[waits->loop->jumps[i]] = waits->intervals[waits->loop->jumps[i]];
    waits->loop = NULL;
}

G_GNUC_NO_INLINE void waits_forget(Cpu *cpu, uint16_t head) {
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
        waits_make_sure(waits);
    waits_report(cpu);
    probe_give_up(waits, cpu->core);
}

void waits_interrupt(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    waits->bookmarks[cpu->s] = (Bookmark){waits->loop, waits->index};
    if (!cpu->core->careful)
        return;
    if (waits->loop)
        waits_make_sure(waits);
    waits_stop(cpu);
}

void waits_resume(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    Bookmark bookmark = waits->bookmarks[cpu->s];
    if (!bookmark.loop || bookmark.loop->path[bookmark.index] != cpu->pc)
        return;
    waits_follow(cpu, bookmark.loop, bookmark.index, cpu_tally(cpu));
    waits->sure = waits->resumed = true;
}

/* A pass that was on track stays so for the instruction that samples an interrupt. */
void waits_begin_slice(Cpu *cpu) {
    CpuCore *core = cpu->core;
    core->on_track &= core_irq_is_open(cpu);
    core->waits->recording = false;
    core->waits->resumed = true;
}

/* Most slices end for an interrupt, which will report the wait in one piece. */
void waits_end_slice(Cpu *cpu) {
    const CpuCore *core = cpu->core;
    if (tally_ticks(cpu_tally(cpu) - core->waits->start) > KEPT_TICKS)
        waits_report(cpu);
}

void waits_notice(Cpu *cpu, bool fresh) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    if (waits->loop)
        return;
    if (fresh)
        probe_explore(waits);
    else if (core->marks[cpu->pc] & MARK_LOOP)
        waits_follow(cpu, waits->loops[cpu->pc], 0, cpu_tally(cpu));
    waits_update_care(core);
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

void waits_end_pass(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    waits->index = 0;
    if (!waits->sure)
        waits_make_sure(waits);
    if (waits->drift.changes > MOST_CHANGES)
        waits_forget(cpu, waits->loop->path[0]);
}

/* Counts a miss. A loop that is not even repeated is dropped sooner, as it will be found again as
 * soon as it is. */
static bool is_stale(Loop *loop, const CpuCore *core) {
    int32_t patience = core->patience[loop->closer];
    loop->misses += patience == loop->patience ? LONE_MISS : 1;
    loop->patience = patience;
    return loop->misses > MOST_MISSES;
}

void waits_stray(Cpu *cpu) {
    Waits *waits = cpu->core->waits;
    if (!waits->sure && is_stale(waits->loop, cpu->core))
        waits_forget(cpu, waits->loop->path[0]);
    else
        leave(cpu);
}

void waits_advance(Cpu *cpu, size_t count) {
    Waits *waits = cpu->core->waits;
    Loop *loop = waits->loop;
    if (!loop)
        return;
    waits->index += count;
    bool round = waits->index >= loop->length;
    if (cpu->pc != loop->path[round ? 0 : waits->index]) {
        waits_stray(cpu);
    } else if (round) {
        drift_note(&waits->drift, cpu, cpu->a, cpu->x, cpu->y, cpu->p);
        waits_end_pass(cpu);
    }
}
