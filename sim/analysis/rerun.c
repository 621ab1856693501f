/* Keeps the snapshots, and drives the machine with a small log of its own. */
#include "sim/analysis/rerun.h"

#include "sim/arrays.h"

/* The reader of a pass lags the machine by less than two waypoints, so it has had its say about
 * all but the RECENT_WAYPOINTS. */
enum { RECENT_WAYPOINTS = 2, RERUN_RECORDS = 1 << 10 };

/* A snapshot costs about as much as running this far. */
enum { LONG_SEEK_CYCLES = 1 << 16 };

typedef struct {
    uint64_t cycle;
    MachineSnapshot *snapshot;
    uint64_t next_cycle; /* of the waypoint that was made after it */
} Resumable;

struct Rerun {
    const Waypoints *waypoints;
    Machine *machine;
    MachineSnapshot *end; /* NULL until the machine has been moved */
    Time end_time;
    Resumable last; /* where the latest long seek arrived, since the next is often near it */
    Log log;
    RerunReader reader;
    Record *records;
};

static void resumable_clear(void *resumable) {
    machine_snapshot_free(((Resumable *)resumable)->snapshot);
}

void waypoints_init(Waypoints *waypoints, Machine *machine, const MachineSnapshot *power_on) {
    *waypoints = (Waypoints){machine, power_on, array_of(Resumable), WAYPOINT_TICKS};
    g_array_set_clear_func(waypoints->list, resumable_clear);
}

void waypoints_deinit(Waypoints *waypoints) { g_array_unref(waypoints->list); }

void waypoints_add(Waypoints *waypoints, bool (*is_wanted)(void *context, uint64_t, uint64_t),
                   void *context) {
    GArray *list = waypoints->list;
    for (guint index = list->len - MIN(list->len, RECENT_WAYPOINTS); index-- > 0;) {
        const Resumable *old = &g_array_index(list, Resumable, index);
        if (!is_wanted(context, old->cycle, old->next_cycle))
            g_array_remove_index(list, index);
    }
    Time now = cpu_now(&waypoints->machine->cpu);
    if (list->len)
        g_array_index(list, Resumable, list->len - 1).next_cycle = now.cycles;
    array_add(list, Resumable, now.cycles, .snapshot = machine_snapshot(waypoints->machine));
    waypoints->due_tick = now.ticks + WAYPOINT_TICKS;
}

Rerun *rerun_new(const Waypoints *waypoints) {
    Machine *machine = waypoints->machine;
    Rerun rerun = {waypoints, machine, .end_time = cpu_now(&machine->cpu), .log = machine->cpu.log,
                   .records = g_new(Record, RERUN_RECORDS + LOG_SLACK)};
    return g_memdup2(&rerun, sizeof rerun);
}

void rerun_free(Rerun *rerun) {
    if (rerun->end) {
        cpu_discard_log(&rerun->machine->cpu);
        machine_restore(rerun->machine, rerun->end);
        machine_snapshot_free(rerun->end);
    }
    g_clear_pointer(&rerun->last.snapshot, machine_snapshot_free);
    rerun->machine->cpu.log = rerun->log;
    g_free(rerun->records);
    g_free(rerun);
}

Machine *rerun_machine(const Rerun *rerun) { return rerun->machine; }

static void hand_over(void *context) {
    Rerun *rerun = context;
    Log *log = &rerun->machine->cpu.log;
    for (const Record *record = rerun->records; rerun->reader.take && record < log->next; record++)
        rerun->reader.take(rerun->reader.context, record);
    log->next = rerun->records;
}

static void pass_tap(void *context, TapReason reason, uint16_t address) {
    const Rerun *rerun = context;
    rerun->reader.tap(rerun->reader.context, reason, address);
}

bool rerun_advance(Rerun *rerun, Time limit, RerunReader reader) {
    Machine *machine = rerun->machine;
    Time now = cpu_now(&machine->cpu);
    limit.ticks = MIN(limit.ticks, rerun->end_time.ticks);
    if (machine->state != MACHINE_RUNNING || now.cycles >= limit.cycles || now.ticks >= limit.ticks)
        return false;
    rerun->reader = reader;
    machine->cpu.log = (Log){rerun->records, rerun->records + RERUN_RECORDS, rerun, hand_over,
                             .tap = reader.tap ? pass_tap : NULL};
    machine->ops->advance(machine, limit);
    hand_over(rerun);
    return true;
}

void rerun_read(Rerun *rerun, uint64_t cycle, RerunReader reader) {
    while (rerun_advance(rerun, (Time){MIN(cycle, UINT64_MAX / 2), UINT64_MAX}, reader))
        continue;
}

void rerun_seek(Rerun *rerun, uint64_t cycle) {
    const GArray *list = rerun->waypoints->list;
    Machine *machine = rerun->machine;
    const Resumable *from = NULL;
    for (guint i = 0; i < list->len && g_array_index(list, Resumable, i).cycle < cycle; i++)
        from = &g_array_index(list, Resumable, i);
    if (rerun->last.cycle < cycle && rerun->last.cycle > (from ? from->cycle : 0))
        from = &rerun->last;
    if (!rerun->end)
        rerun->end = machine_snapshot(machine);
    cpu_discard_log(&machine->cpu);
    machine_restore(machine, from ? from->snapshot : rerun->waypoints->power_on);
    bool is_long = cycle - (from ? from->cycle : 0) >= LONG_SEEK_CYCLES;
    rerun_read(rerun, cycle, (RerunReader){0});
    if (!is_long)
        return;
    g_clear_pointer(&rerun->last.snapshot, machine_snapshot_free);
    rerun->last = (Resumable){cpu_now(&machine->cpu).cycles, .snapshot = machine_snapshot(machine)};
}
