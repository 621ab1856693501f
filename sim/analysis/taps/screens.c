/* Only the books know which frame was worst, and only later, so its screen takes a second run. */
#include "sim/analysis/taps/screens.h"

#include <zlib.h>

/* When there are SNAPSHOT_LIMIT, every second one is dropped. */
enum { SNAPSHOT_LIMIT = 32, BUFFER_BYTES = SCREEN_WIDTH * SCREEN_HEIGHT / 2, SWAPS_PER_CHECK = 64 };

typedef struct {
    uint64_t frames;
    MachineSnapshot *machine;
} Waypoint;

static void waypoint_clear(void *waypoint) {
    machine_snapshot_free(((Waypoint *)waypoint)->machine);
}

void screens_init(Screens *screens, Machine *machine, const RunSpec *spec) {
    *screens = (Screens){.machine = machine,
                         .wanted = spec->pictures && machine->ops->screen,
                         .wants_snapshots = spec->snapshots,
                         .snapshots = g_array_new(false, false, sizeof(Snapshot)),
                         .waypoints = g_array_new(false, false, sizeof(Waypoint)),
                         .spacing = 1};
    g_array_set_clear_func(screens->waypoints, waypoint_clear);
}

void screens_deinit(Screens *screens) {
    g_array_unref(screens->snapshots);
    g_array_unref(screens->waypoints);
}

/* Pictures are counted by swaps, so that a dropped frame alone does not change the checksum. */
static void check_play(Screens *screens, uint16_t buffer) {
    bool swapped = buffer != screens->buffer;
    screens->buffer = buffer;
    if (!swapped || ++screens->swaps % SWAPS_PER_CHECK || buffer > MEMORY_SIZE - BUFFER_BYTES)
        return;
    screens->play = crc32(screens->play, screens->machine->cpu.memory + buffer, BUFFER_BYTES);
}

static void drop_every_second(GArray *array) {
    for (guint i = 0; i < array->len; i++)
        g_array_remove_index(array, i);
}

void screens_frame(Screens *screens, uint64_t number) {
    Machine *machine = screens->machine;
    check_play(screens, machine->shown_buffer);
    if (!screens->wanted || ++screens->frames % screens->spacing)
        return;
    g_array_append_vals(screens->waypoints, &(Waypoint){number + 1, machine_snapshot(machine)}, 1);
    if (screens->wants_snapshots) {
        GArray *snapshots = g_array_set_size(screens->snapshots, screens->snapshots->len + 1);
        Snapshot *last = &g_array_index(snapshots, Snapshot, snapshots->len - 1);
        last->frame = number;
        machine->ops->screen(machine, &last->screen);
    }
    if (screens->waypoints->len == SNAPSHOT_LIMIT) {
        drop_every_second(screens->waypoints);
        drop_every_second(screens->snapshots);
        screens->spacing *= 2;
    }
}

static Screen *draw_again(const Screens *screens, const MachineSnapshot *from, uint64_t frames) {
    Machine *machine = screens->machine;
    g_autoptr(MachineSnapshot) end = machine_snapshot(machine);
    Log log = machine->cpu.log;
    Time limit = {UINT64_MAX / 2, cpu_now(&machine->cpu).ticks};
    for (guint i = 0; i < screens->waypoints->len; i++) {
        const Waypoint *waypoint = &g_array_index(screens->waypoints, Waypoint, i);
        from = waypoint->frames <= frames ? waypoint->machine : from;
    }
    cpu_discard_log(&machine->cpu);
    machine_restore(machine, from);
    while (machine->frames < frames && machine->state == MACHINE_RUNNING &&
           cpu_now(&machine->cpu).ticks < limit.ticks)
        machine->ops->advance(machine, limit);
    Screen *screen = g_new(Screen, 1);
    machine->ops->screen(machine, screen);
    machine_restore(machine, end);
    machine->cpu.log = log;
    return screen;
}

void screens_hand_over(Screens *screens, Report *report, const MachineSnapshot *power_on,
                       uint64_t worst) {
    report->snapshots = g_array_ref(screens->snapshots);
    if (!screens->wanted)
        return;
    screens->machine->ops->screen(screens->machine, report->screen = g_new(Screen, 1));
    if (worst)
        report->worst = draw_again(screens, power_on, worst);
}
