/* Hears of every pixel, and remembers which block wrote it last. */
#include "sim/analysis/overdraw.h"

typedef struct {
    Overdraw *overdraw;
    uint64_t *covered;
    uint16_t writers[SCREEN_WIDTH * SCREEN_HEIGHT];
} Counting;

static void count_pixel(void *context, uint16_t block, size_t pixel) {
    Counting *counting = context;
    if (counting->overdraw->writes[pixel]++ && counting->covered)
        counting->covered[counting->writers[pixel]]++;
    counting->writers[pixel] = block;
}

Overdraw *overdraw_count(Rerun *rerun, uint64_t until, uint64_t *covered) {
    Machine *machine = rerun_machine(rerun);
    g_autofree Counting *counting = g_new(Counting, 1);
    counting->overdraw = g_new0(Overdraw, 1);
    counting->covered = covered;
    counting->overdraw->width =
        machine->ops->watch_pixels(machine, (PixelWatcher){count_pixel, counting});
    rerun_read(rerun, until, (RerunReader){0});
    machine->ops->watch_pixels(machine, (PixelWatcher){0});
    return counting->overdraw;
}
