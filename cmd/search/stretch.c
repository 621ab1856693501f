/* New code is not the only way forward. A program that checks a sequence against a table runs the
 * same instructions for each step of it, and only its index goes up. So a cell that counts up to a
 * small value that it never had is new too. */
#include "cmd/search/stretch.h"

#include <string.h>

enum { MOST_ARRIVALS = 6, BLOCK_BYTES = 64, SCREEN_BYTES = SCREEN_WIDTH * SCREEN_HEIGHT / 2 };

/* A program that has gone this long without a swap is measured frame by frame. */
enum { LONGEST_PICTURE_FRAMES = 30 };

Checkpoint *checkpoint_new(const Scout *scout) {
    Checkpoint *checkpoint = g_atomic_rc_box_new(Checkpoint);
    *checkpoint = (Checkpoint){scout_frame(scout), machine_snapshot(scout->machine)};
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
    if (novelty.is_code)
        return !(reach->code[novelty.address] & novelty.value);
    uint32_t earliest = reach->steps[novelty.address][novelty.value - 1];
    return !earliest || novelty.frame + CHECKPOINT_FRAMES < earliest - earliest / 4;
}

bool reach_add(Reach *reach, Novelty novelty) {
    if (!is_new(reach, novelty))
        return false;
    if (novelty.is_code)
        reach->code[novelty.address] |= novelty.value;
    else
        reach->steps[novelty.address][novelty.value - 1] = novelty.frame;
    return true;
}

/* A call of the ground's routine. */
typedef struct {
    bool is_open, is_interrupted;
    uint8_t s, interrupted_s;
    Tally since;
    uint64_t cycles;
} Visit;

typedef struct {
    ScoutedStretch *stretch;
    const Ground *ground;
    const Reach *reach;
    Scout *scout;
    uint8_t memory[MEMORY_SIZE]; /* as the last frame left it */
    uint16_t buffers[2];         /* the last two on display */
    uint64_t work_start, waited_ticks, frames_without_swap;
    uint64_t load; /* the highest in this frame */
    Visit visit;
} Watch;

static void note(Watch *watch, Novelty novelty) {
    if (is_new(watch->reach, novelty))
        g_array_append_val(watch->stretch->novelties, novelty);
}

static void meet_code(void *context, uint16_t address) {
    Watch *watch = context;
    unsigned opcode = watch->scout->machine->cpu.memory[address];
    note(watch, (Novelty){address, (uint8_t)(1U << opcode % 7), true,
                          (uint32_t)scout_frame(watch->scout) + 1});
}

static void follow_routine(Watch *watch, const Record *record) {
    enum { INTERRUPT_BYTES = 3, LOOSE_BYTES = 8 };
    Visit *visit = &watch->visit;
    if (record->kind < LOG_RTI && record->target == watch->ground->routine) {
        *visit = (Visit){.is_open = true, .s = record->s, .since = record->end};
        return;
    }
    if (!visit->is_open)
        return;
    if (visit->is_interrupted) {
        visit->is_interrupted = record->kind != LOG_RTI || record->s != visit->interrupted_s;
    } else {
        visit->cycles += tally_cycles(record->end - visit->since);
        visit->is_interrupted = record->kind == LOG_INTERRUPT;
        visit->interrupted_s = record->s + INTERRUPT_BYTES;
        if (record->kind == LOG_RETURN && (uint8_t)(record->s - visit->s - 1) < LOOSE_BYTES) {
            watch->load = MAX(watch->load, visit->cycles);
            visit->is_open = false;
        }
    }
    visit->since = record->end;
}

static void end_work(Watch *watch, uint64_t tick) {
    uint64_t ticks = tick - watch->work_start;
    watch->load = MAX(watch->load, ticks - MIN(ticks, watch->waited_ticks));
    watch->work_start = tick;
    watch->waited_ticks = 0;
}

static void take_record(void *context, const Record *record, uint64_t tick) {
    Watch *watch = context;
    if (record->kind == LOG_FRAME && record->target != watch->buffers[0]) {
        watch->buffers[1] = watch->buffers[0];
        watch->buffers[0] = record->target;
    }
    if (watch->ground->has_routine) {
        if (record->kind <= LOG_INTERRUPT)
            follow_routine(watch, record);
    } else if (record->kind == LOG_WAIT) {
        watch->waited_ticks += tally_ticks(record->end - record->start);
    } else if (record->kind == LOG_SWAP) {
        end_work(watch, tick);
        watch->frames_without_swap = 0;
    } else if (record->kind == LOG_FRAME && ++watch->frames_without_swap > LONGEST_PICTURE_FRAMES) {
        end_work(watch, tick);
    }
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
                note(watch, (Novelty){(uint16_t)at, memory[at], false,
                                      (uint32_t)scout_frame(watch->scout)});
        memcpy(watch->memory + block, memory + block, BLOCK_BYTES);
    }
}

static void end_frame(Watch *watch, guint *novelties) {
    ScoutedStretch *stretch = watch->stretch;
    Peak peak = {scout_frame(watch->scout) - 1, watch->load};
    if (peak.load && peak.frame >= watch->ground->first_frame)
        g_array_append_val(stretch->peaks, peak);
    watch->load = 0;
    if (stretch->arrivals->len < MOST_ARRIVALS)
        look_for_steps(watch);
    if (stretch->novelties->len > *novelties) {
        if (stretch->arrivals->len > MOST_ARRIVALS)
            g_ptr_array_set_size(stretch->arrivals, MOST_ARRIVALS);
        g_ptr_array_add(stretch->arrivals, checkpoint_new(watch->scout));
    }
    *novelties = stretch->novelties->len;
    if (scout_frame(watch->scout) % CHECKPOINT_FRAMES == 0)
        g_ptr_array_add(stretch->checkpoints, checkpoint_new(watch->scout));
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
                     .work_start = scout->tick,
                     .frames_without_swap = machine->swaps > 2 ? 0 : LONGEST_PICTURE_FRAMES};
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
