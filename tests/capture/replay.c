/* A capture does not show how long the console had been on. So the simulator is held at the first
 * instruction until its display and refresh stand where the console's did, and the model then
 * starts from its state. It is held again after a sleep that ends at the wrong tick. */
#include "tests/capture/replay.h"

#include "sim/boards/lynx/lynx.h"
#include "sim/boards/lynx/mikey.h"
#include "tests/support/twin.h"

enum { LONGEST_FRAME_TICKS = 1 << 20, TURNS = 16, MOST_LATE = 4 };

/* Regular bursts are requested 5 ticks before a multiple of 16 from the extra one. */
enum { REGULAR_PHASE = 11 };

typedef struct {
    const BusCycle *start, *next, *end;
    Lynx *lynx;
    Model *model;
    uint64_t period;                         /* after which display and refresh both repeat */
    uint64_t model_offset, simulator_offset; /* their ticks, less the capture's */
    bool sleeping;
    Agreement *agreement;
} Replay;

static bool is_display(const BusCycle *cycle) {
    return cycle->kind == CYCLE_BURST || cycle->kind == CYCLE_REFRESH;
}

static char *describe(const BusCycle *cycle, uint64_t offset) {
    static const char *const kinds[] = {"a slow read",       "a fast read", "a write",
                                        "a register access", "a burst",     "a refresh",
                                        "Suzy's work"};
    return g_strdup_printf("%s at $%04X of %u ticks from tick %" G_GUINT64_FORMAT,
                           kinds[cycle->kind], cycle->address, cycle->ticks, cycle->tick - offset);
}

static bool going(const Replay *replay) {
    return replay->next < replay->end && !replay->agreement->difference;
}

static void compare_cycle(void *context, const BusCycle *cycle) {
    Replay *replay = context;
    Agreement *agreement = replay->agreement;
    const BusCycle *seen = replay->next;
    if (!going(replay))
        return;
    if (seen->tick + replay->model_offset != cycle->tick || seen->kind != cycle->kind ||
        seen->ticks != cycle->ticks || seen->address != cycle->address) {
        g_autofree char *console = describe(seen, 0);
        g_autofree char *model = describe(cycle, replay->model_offset);
        agreement->difference =
            g_strdup_printf("the console made %s, and the model %s", console, model);
        return;
    }
    agreement->last_tick = seen->tick + seen->ticks;
    agreement->bursts += seen->kind == CYCLE_BURST;
    agreement->refreshes += seen->kind == CYCLE_REFRESH;
    agreement->cycles += !is_display(seen);
    replay->sleeping =
        seen->kind == CYCLE_REGISTER && seen->address == MIKEY_START + MIKEY_CPUSLEEP;
    replay->next++;
}

static void compare_simulator(Replay *replay) {
    const Cpu *cpu = &replay->lynx->machine.cpu;
    const Model *model = replay->model;
    if (replay->agreement->difference)
        return;
    twin_run(&replay->lynx->machine, model->cycles);
    uint64_t tick = lynx_now(replay->lynx) - replay->simulator_offset;
    /* The simulator has already served what the model leaves to its next step. */
    uint64_t expected = model->now + model_due_ticks(model) - replay->model_offset;
    if (cpu->pc != model->pc || tick != expected)
        replay->agreement->difference =
            g_strdup_printf("the console came to $%04X at tick %" G_GUINT64_FORMAT
                            ", and the simulator to $%04X at tick %" G_GUINT64_FORMAT,
                            model->pc, expected, cpu->pc, tick);
}

/* Holds the simulator until it is at a tick of the capture, give or take whole periods. */
static void hold(Replay *replay, uint64_t tick) {
    Lynx *lynx = replay->lynx;
    uint64_t until = (tick + replay->model_offset) % replay->period;
    while (until < lynx_now(lynx))
        until += replay->period;
    twin_hold(&lynx->machine, until);
    replay->simulator_offset = until - tick;
}

/* The tick, modulo 16, at which the capture's regular bursts are requested. */
static unsigned burst_phase(const Replay *replay) {
    unsigned votes[TURNS] = {0}, best = 0;
    for (const BusCycle *cycle = replay->start; cycle < replay->end; cycle++)
        for (unsigned late = 0; cycle->kind == CYCLE_BURST && late <= MOST_LATE; late++)
            votes[(cycle->tick - late) % TURNS]++;
    for (unsigned phase = 0; phase < TURNS; phase++)
        if (votes[phase] > votes[best])
            best = phase;
    return best;
}

/* Finds the requests for a frame's extra burst, which is the first after the lone refreshes, and
 * for the last of those. */
static bool find_landmarks(const Replay *replay, uint64_t *burst, uint64_t *refresh) {
    unsigned phase = burst_phase(replay) - REGULAR_PHASE;
    unsigned refresh_phase = phase + MODEL_REFRESH_PHASE - 1 - MODEL_FIRST_BURST;
    *refresh = 0;
    for (const BusCycle *cycle = replay->start; cycle < replay->end; cycle++) {
        if (cycle->kind == CYCLE_REFRESH)
            *refresh = cycle->tick - (cycle->tick - refresh_phase) % TURNS;
        *burst = cycle->tick - (cycle->tick - phase) % TURNS;
        if (cycle->kind == CYCLE_BURST && *refresh)
            return true;
    }
    return false;
}

static uint64_t next_extra_burst(Model *model) {
    uint64_t last = model->extra_burst, limit = model->now + LONGEST_FRAME_TICKS;
    while (model->extra_burst == last && model->now < limit)
        model_idle_until(model, model->now + 1);
    return model->extra_burst;
}

static bool align(Replay *replay, GError **error) {
    Model *model = replay->model;
    uint64_t burst, refresh;
    if (!find_landmarks(replay, &burst, &refresh))
        return fail(error, "the capture does not show the start of a frame");
    twin_copy_timers(model, &replay->lynx->machine);
    uint64_t first = next_extra_burst(model), frame = next_extra_burst(model) - first;
    if (!first || !frame)
        return fail(error, "the program's display is not running at that instruction");
    replay->period = frame * MODEL_REFRESH_PERIOD / TURNS;
    for (uint64_t tick = first; tick < first + replay->period; tick += frame) {
        if ((tick - burst + refresh) % MODEL_REFRESH_PERIOD != MODEL_REFRESH_PHASE)
            continue;
        while (tick < burst || tick - burst + replay->next->tick < model->now)
            tick += replay->period;
        replay->model_offset = tick - burst;
        model_idle_until(model, replay->next->tick + replay->model_offset);
        hold(replay, replay->next->tick);
        twin_copy_program(replay->model, &replay->lynx->machine);
        return true;
    }
    return fail(error, "the program's display never stands as the capture's does");
}

/* The model has no sprite engine, and wakes when the console did. */
static void sleep_through(Replay *replay) {
    Lynx *lynx = replay->lynx;
    uint64_t start = replay->agreement->last_tick;
    replay->sleeping = false;
    while (replay->next < replay->end &&
           (is_display(replay->next) || replay->next->kind == CYCLE_SUZY))
        replay->next++;
    if (!going(replay))
        return;
    while (lynx->asleep && !lynx->interrupts.line)
        lynx->machine.ops->advance(&lynx->machine, (Time){UINT64_MAX, NEVER});
    Sleep sleep = {start, replay->next->tick - start,
                   lynx_now(lynx) - replay->simulator_offset - start};
    g_array_append_val(replay->agreement->sleeps, sleep);
    model_idle_until(replay->model, replay->next->tick + replay->model_offset);
    hold(replay, replay->next->tick);
    twin_copy_program(replay->model, &replay->lynx->machine);
}

static bool find_start(Replay *replay, uint16_t from, GError **error) {
    Machine *machine = &replay->lynx->machine;
    while (going(replay) && (replay->next->kind != CYCLE_READ || replay->next->address != from))
        replay->next++;
    if (!going(replay))
        return fail(error, "the capture has no slow read of $%04X", from);
    replay->agreement->first_tick = replay->agreement->last_tick = replay->next->tick;
    return twin_run_to(machine, from) ||
           fail(error, "the program does not come to $%04X in 10 seconds", from);
}

static void run(Replay *replay, bool stepped) {
    replay->model->observe = compare_cycle;
    replay->model->context = replay;
    while (going(replay)) {
        model_step(replay->model);
        replay->agreement->steps++;
        if (stepped || replay->sleeping || !going(replay))
            compare_simulator(replay);
        if (replay->sleeping)
            sleep_through(replay);
    }
}

bool replay_capture(const GArray *cycles, const Image *image, uint16_t from, bool stepped,
                    Agreement *agreement, GError **error) {
    *agreement = (Agreement){.sleeps = g_array_new(false, false, sizeof(Sleep))};
    MachineSetup setup = {.model = CPU_LYNX2};
    Machine *machine = lynx_new(&setup, image, error);
    if (!machine)
        return false;
    g_autofree Model *model = g_new(Model, 1);
    model_init(model, true);
    const BusCycle *start = (const BusCycle *)cycles->data;
    Replay replay = {.start = start,
                     .next = start,
                     .end = start + cycles->len,
                     .lynx = (Lynx *)machine,
                     .model = model,
                     .agreement = agreement};
    bool started = find_start(&replay, from, error) && align(&replay, error);
    if (started)
        run(&replay, stepped);
    machine->ops->free(machine);
    return started;
}

void agreement_deinit(Agreement *agreement) {
    g_array_unref(agreement->sleeps);
    g_free(agreement->difference);
}
