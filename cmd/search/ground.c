/* Takes a first look at the run: how long it is, and what can be varied in it. */
#include "cmd/search/ground.h"

#include "cmd/report/metric.h"

#include <string.h>

/* Where a run that never gets to its start or its end by itself is searched. */
enum { BLIND_SECONDS = 30 };

static void find_routine(Ground *ground, const Goal *goal, const cJSON *figures) {
    g_auto(GStrv) steps = g_strsplit(goal->metric ? goal->metric : "", ".", 3);
    if (g_strv_length(steps) < 3 || !strstr(steps[2], "cycles") == !strstr(steps[2], "run_ticks"))
        return;
    g_autofree char *path = g_strconcat(steps[0], ".", steps[1], ".entry", NULL);
    g_autoptr(GArray) entries = metric_read(figures, path, NULL);
    const Reading *entry = entries ? &g_array_index(entries, Reading, 0) : NULL;
    Place place = {.address = entry ? (uint16_t)entry->value : 0};
    if (entry)
        ground->has_routine = entries->len == 1 && figure_is(entry->owner, "kind", "job");
    else if (g_str_equal(steps[0], "tasks") || g_str_equal(steps[0], "functions"))
        ground->has_routine = symbols_resolve(goal->program->symbols, steps[1], &place, NULL);
    ground->routine = place.address;
}

static uint64_t count_firings(const Machine *machine) {
    uint64_t count = 0;
    for (unsigned i = 0; i < machine->source_count; i++)
        count += machine->firings[i].count;
    return count;
}

static uint8_t *find_runners(const Report *plain) {
    g_autofree uint8_t *by_function = g_new0(uint8_t, figure_length(plain->figures, "functions"));
    bool has_background = false;
    for (guint i = 0; i < plain->calls->len; i++) {
        const CallNode *node = &g_array_index(plain->calls, CallNode, i);
        by_function[node->function] |= node->is_background ? RUN_BY_BACKGROUND : RUN_BY_FOREGROUND;
        has_background |= node->is_background;
    }
    uint8_t *runners = has_background ? g_new0(uint8_t, MEMORY_SIZE) : NULL;
    for (guint i = 0; runners && i < plain->code->len; i++) {
        const CodeCost *code = &g_array_index(plain->code, CodeCost, i);
        runners[code->address] |= by_function[code->function];
    }
    return runners;
}

static bool is_of_one_moment(const char *metric) {
    static const char *const ENDS[] = {".max", ".p99", "_bytes", ".longest_frames"};
    for (size_t i = 0; i < G_N_ELEMENTS(ENDS); i++)
        if (g_str_has_suffix(metric, ENDS[i]))
            return true;
    return false;
}

void ground_init(Ground *ground, const Goal *goal, const Report *plain) {
    const cJSON *figures = plain->figures;
    Scout *scout = scout_new(goal->program);
    const Machine *machine = scout->machine;
    bool is_lynx = model_is_lynx(machine->model);
    *ground = (Ground){.first_tick = (uint64_t)figure_number(figures, "run.start_tick")};
    ground->last_tick = ground->first_tick + (uint64_t)figure_number(figures, "run.ticks");
    if (figure(figures, "run.error")) {
        ground->first_tick = 0;
        ground->last_tick = MIN(ground->last_tick, BLIND_SECONDS * machine->ticks_per_second);
    }
    find_routine(ground, goal, figures);
    ground->runners = find_runners(plain);
    ground->seeks_peak = !goal->metric || is_of_one_moment(goal->metric);

    while (is_lynx && !scout_is_free(scout) && scout_advance(scout, ground->last_tick))
        continue;
    ground->root = machine_snapshot(machine);
    ground->first_tick = MAX(ground->first_tick, scout->tick);
    uint64_t polls = is_lynx ? scout_polls(scout) : 0, firings = count_firings(machine);
    ground->root_frame = is_lynx ? scout_frame(scout) : 0;
    ground->frame_shift = (int64_t)(ground->root_frame - machine->frames);
    while (scout_advance(scout, ground->last_tick))
        continue;
    ground->last_frame = is_lynx ? scout_frame(scout) : 0;
    ground->has_buttons = ground->last_frame > ground->root_frame && scout_polls(scout) > polls;
    ground->has_interrupts = count_firings(machine) > firings;
    ground->has_pictures = machine->swaps;
    scout_free(scout);
}

void ground_deinit(Ground *ground) {
    machine_snapshot_free(ground->root);
    g_free(ground->runners);
}
