/* Keeps screens at even spaces, however long the run turns out to be. */
#include "sim/analysis/taps/screens.h"

#include <zlib.h>

/* When there are SNAPSHOT_LIMIT, every second one is dropped. */
enum { SNAPSHOT_LIMIT = 32, BUFFER_BYTES = SCREEN_WIDTH * SCREEN_HEIGHT / 2, SWAPS_PER_CHECK = 64 };

void screens_init(Screens *screens, Machine *machine, const RunSpec *spec) {
    *screens = (Screens){.machine = machine,
                         .wanted = spec->pictures && machine->ops->screen,
                         .wants_snapshots = spec->snapshots,
                         .snapshots = array_of(Snapshot),
                         .spacing = 1};
}

void screens_deinit(Screens *screens) { g_array_unref(screens->snapshots); }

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
    if (!screens->wanted || !screens->wants_snapshots || ++screens->frames % screens->spacing)
        return;
    GArray *snapshots = g_array_set_size(screens->snapshots, screens->snapshots->len + 1);
    Snapshot *last = &g_array_index(snapshots, Snapshot, snapshots->len - 1);
    last->frame = number;
    machine->ops->screen(machine, &last->screen);
    if (snapshots->len == SNAPSHOT_LIMIT) {
        drop_every_second(screens->snapshots);
        screens->spacing *= 2;
    }
}

void screens_hand_over(const Screens *screens, Report *report) {
    report->snapshots = g_array_ref(screens->snapshots);
    if (screens->wanted)
        screens->machine->ops->screen(screens->machine, report->screen = g_new(Screen, 1));
}
