#include "sim/analysis/pictures.h"

#include <zlib.h>

/* When there are SNAPSHOT_LIMIT, every second one is dropped. */
enum { SNAPSHOT_LIMIT = 32, BUFFER_BYTES = SCREEN_WIDTH * SCREEN_HEIGHT / 2, SWAPS_PER_CHECK = 64 };

void pictures_init(Pictures *pictures, Machine *machine, const RunSpec *spec) {
    *pictures = (Pictures){.machine = machine,
                           .wanted = spec->pictures && machine->ops->screen,
                           .wants_snapshots = spec->snapshots,
                           .snapshots = g_array_new(false, false, sizeof(Snapshot)),
                           .spacing = 1};
}

void pictures_deinit(Pictures *pictures) { g_array_unref(pictures->snapshots); }

/* Pictures are counted by swaps, so that a dropped frame alone does not change the checksum. */
static void check_play(Pictures *pictures, uint16_t buffer) {
    bool swapped = buffer != pictures->buffer;
    pictures->buffer = buffer;
    if (!swapped || ++pictures->swaps % SWAPS_PER_CHECK || buffer > MEMORY_SIZE - BUFFER_BYTES)
        return;
    pictures->play = crc32(pictures->play, pictures->machine->cpu.memory + buffer, BUFFER_BYTES);
}

void pictures_frame(Pictures *pictures, uint64_t number, uint16_t buffer) {
    check_play(pictures, buffer);
    if (!pictures->wanted || !pictures->wants_snapshots || ++pictures->frames % pictures->spacing)
        return;
    GArray *snapshots = pictures->snapshots;
    g_array_set_size(snapshots, snapshots->len + 1);
    Snapshot *all = &g_array_index(snapshots, Snapshot, 0);
    all[snapshots->len - 1].frame = number;
    pictures->machine->ops->screen(pictures->machine, &all[snapshots->len - 1].screen);
    if (snapshots->len < SNAPSHOT_LIMIT)
        return;
    for (size_t i = 0; i < SNAPSHOT_LIMIT / 2; i++)
        all[i] = all[2 * i + 1];
    g_array_set_size(snapshots, SNAPSHOT_LIMIT / 2);
    pictures->spacing *= 2;
}

void pictures_take_worst(Pictures *pictures) {
    pictures->has_worst = pictures->wanted;
    if (pictures->wanted)
        pictures->machine->ops->keep_screen(pictures->machine);
}

void pictures_hand_over(Pictures *pictures, Report *report) {
    Machine *machine = pictures->machine;
    report->snapshots = g_array_ref(pictures->snapshots);
    if (pictures->has_worst)
        machine->ops->kept_screen(machine, report->worst = g_new(Screen, 1));
    if (pictures->wanted)
        machine->ops->screen(machine, report->screen = g_new(Screen, 1));
}
