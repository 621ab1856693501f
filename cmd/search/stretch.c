/* New code is not the only way forward. A program that checks a sequence against a table runs the
 * same instructions for each step of it, and only its index goes up. So a cell that counts up to a
 * small value that it never had is new too. */
#include "cmd/search/stretch.h"

#include <string.h>

enum {
    MOST_STEP_ARRIVALS = 6,
    MOST_ARRIVALS = 12,
    BLOCK_BYTES = 64,
    SCREEN_BYTES = SCREEN_WIDTH * SCREEN_HEIGHT / 2
};

/* A routine is rare if it is called less than once in this many frames. */
enum { RARE_FRAMES = 16 };

Checkpoint *checkpoint_new(const Scout *scout, const Gauge *gauge) {
    Checkpoint *checkpoint = g_atomic_rc_box_new(Checkpoint);
    *checkpoint = (Checkpoint){scout_frame(scout), machine_snapshot(scout->machine), *gauge};
    return checkpoint;
}

static void checkpoint_clear(void *checkpoint) {
    machine_snapshot_free(((Checkpoint *)checkpoint)->snapshot);
}

void checkpoint_release(void *checkpoint) {
    g_atomic_rc_box_release_full(checkpoint, checkpoint_clear);
}

/* To get there much sooner is new too, since it leaves time for more. */
static bool is_new(const Reach *reach, Novelty novelty) {
    uint32_t earliest = reach->earliest[novelty.event][novelty.address];
    return !earliest || novelty.frame + CHECKPOINT_FRAMES < earliest - earliest / 4;
}

bool reach_add(Reach *reach, Novelty novelty) {
    if (!is_new(reach, novelty))
        return false;
    reach->earliest[novelty.event][novelty.address] = novelty.frame;
    return true;
}

void reach_add_calls(Reach *reach, const ScoutedStretch *stretch) {
    for (size_t key = 0; key < ROUTINE_KEYS; key++)
        reach->calls[key] += stretch->calls[key];
    reach->frames += stretch->last_frame - stretch->start->frame;
}

typedef struct {
    ScoutedStretch *stretch;
    const Ground *ground;
    const Reach *reach;
    Scout *scout;
    uint8_t memory[MEMORY_SIZE]; /* as the last frame left it */
    uint16_t buffers[2];         /* the last two on display */
    Gauge gauge;
    Peak peak;      /* of this frame */
    unsigned trait; /* of the load that has not ended yet */
} Watch;

static void note(Watch *watch, Novelty novelty) {
    if (is_new(watch->reach, novelty))
        g_array_append_val(watch->stretch->novelties, novelty);
}

static void meet_code(void *context, uint16_t address) {
    Watch *watch = context;
    unsigned opcode = watch->scout->machine->cpu.memory[address];
    note(watch, (Novelty){address, (uint8_t)(MOST_STEPS + opcode % OPCODE_GROUPS),
                          (uint32_t)scout_frame(watch->scout) + 1});
}

static void count_call(Watch *watch, uint16_t address) {
    const Reach *reach = watch->reach;
    unsigned key = address % ROUTINE_KEYS;
    watch->stretch->calls[key]++;
    if (reach->calls[key] <
        (watch->trait != NO_TRAIT ? reach->calls[watch->trait] : reach->frames / RARE_FRAMES))
        watch->trait = key;
}

static void take_record(void *context, const Record *record, uint64_t tick) {
    Watch *watch = context;
    if (record->kind == LOG_FRAME && record->target != watch->buffers[0]) {
        watch->buffers[1] = watch->buffers[0];
        watch->buffers[0] = record->target;
    }
    if (record->kind == LOG_CALL || record->kind == LOG_INDIRECT)
        count_call(watch, record->target);
    uint64_t loads = watch->gauge.loads;
    gauge_take(&watch->gauge, watch->ground, record, tick);
    if (watch->gauge.loads == loads)
        return;
    if ((double)watch->gauge.latest > watch->peak.load)
        watch->peak = (Peak){.load = (double)watch->gauge.latest, .trait = watch->trait};
    watch->trait = NO_TRAIT;
}

static bool holds_variables(const Watch *watch, size_t address) {
    return address >> 8 != STACK_PAGE >> 8 && address - watch->buffers[0] >= SCREEN_BYTES &&
           address - watch->buffers[1] >= SCREEN_BYTES;
}

static void look_for_steps(Watch *watch) {
    const uint8_t *memory = watch->scout->machine->cpu.memory;
    for (size_t block = 0; block < MEMORY_SIZE; block += BLOCK_BYTES) {
        if ((!holds_variables(watch, block) && !holds_variables(watch, block + BLOCK_BYTES - 1)) ||
            memcmp(memory + block, watch->memory + block, BLOCK_BYTES) == 0)
            continue;
        for (size_t at = block; at < block + BLOCK_BYTES; at++)
            if (memory[at] == watch->memory[at] + 1 && memory[at] <= MOST_STEPS)
                note(watch, (Novelty){(uint16_t)at, watch->memory[at],
                                      (uint32_t)scout_frame(watch->scout)});
        memcpy(watch->memory + block, memory + block, BLOCK_BYTES);
    }
}

static void end_frame(Watch *watch, guint *novelties) {
    ScoutedStretch *stretch = watch->stretch;
    watch->peak.frame = scout_frame(watch->scout) - 1;
    if (watch->peak.load > 0)
        g_array_append_val(stretch->peaks, watch->peak);
    watch->peak.load = 0;
    if (stretch->arrivals->len < MOST_STEP_ARRIVALS)
        look_for_steps(watch);
    if (stretch->novelties->len > *novelties) {
        if (stretch->arrivals->len > MOST_ARRIVALS)
            g_ptr_array_set_size(stretch->arrivals, MOST_ARRIVALS);
        g_ptr_array_add(stretch->arrivals, checkpoint_new(watch->scout, &watch->gauge));
    }
    *novelties = stretch->novelties->len;
    if (scout_frame(watch->scout) % CHECKPOINT_FRAMES == 0)
        g_ptr_array_add(stretch->checkpoints, checkpoint_new(watch->scout, &watch->gauge));
}

void stretch_play(ScoutedStretch *stretch, const Ground *ground, const Reach *reach, Scout *scout) {
    stretch->checkpoints = g_ptr_array_new_with_free_func(checkpoint_release);
    stretch->arrivals = g_ptr_array_new_with_free_func(checkpoint_release);
    stretch->peaks = g_array_new(false, false, sizeof(Peak));
    stretch->novelties = g_array_new(false, false, sizeof(Novelty));
    g_autofree Watch *watch = g_new(Watch, 1);
    scout_start(scout, stretch->start->snapshot, stretch->route,
                (Lookout){watch, take_record, meet_code});
    const Machine *machine = scout->machine;
    *watch = (Watch){stretch,
                     ground,
                     reach,
                     scout,
                     .buffers = {machine->shown_buffer, machine->shown_buffer},
                     .gauge = stretch->start->gauge,
                     .trait = NO_TRAIT};
    memcpy(watch->memory, machine->cpu.memory, MEMORY_SIZE);
    guint novelties = 0;
    uint64_t frame = stretch->start->frame;
    while (frame < stretch->last_frame && scout_advance(scout, ground->last_tick)) {
        if (scout_frame(scout) > frame)
            end_frame(watch, &novelties);
        frame = scout_frame(scout);
    }
    if (stretch->novelties->len > novelties) /* the program has ended on the way */
        end_frame(watch, &novelties);
}

void stretch_deinit(ScoutedStretch *stretch) {
    route_free(stretch->route);
    g_ptr_array_unref(stretch->checkpoints);
    g_array_unref(stretch->peaks);
    g_array_unref(stretch->novelties);
    g_ptr_array_unref(stretch->arrivals);
}
