/* A shot holds one firing back for most of its period, and traces the instructions that run
 * meanwhile. Up to any of them that run is the same as one in which the interrupt comes just there,
 * so the delay that hits it is known exactly.
 *
 * The work that an interrupt itself sets off is over before the next one. To hit that, a shot first
 * holds the firing before back until the aimed one is due.
 *
 * The instructions that have been hit least come first, and of those the ones that touch a cell
 * which another thread or a handler touches too, or that begin a stretch with interrupts off. */
#include "cmd/search/aim.h"

#include "sim/cpu/disassemble.h"

#include <string.h>

/* A context is one of eight parts of the stack, each taken for a thread's, or any handler. */
enum { STACK_PART_SHIFT = 5, IN_HANDLER = 1 << 8 };

/* Such an instruction is hit this many times as often as another. */
enum { KEEN_WEIGHT = 8 };

struct Targets {
    uint16_t contexts[MEMORY_SIZE]; /* by cell: a bit for each that touched it */
    uint16_t hits[MEMORY_SIZE];
    bool seen[MEMORY_SIZE];
};

Targets *targets_new(void) { return g_new0(Targets, 1); }
void targets_free(Targets *targets) { g_free(targets); }

unsigned targets_hit(const Targets *targets) {
    unsigned count = 0;
    for (size_t i = 0; i < MEMORY_SIZE; i++)
        count += targets->hits[i] > 0;
    return count;
}

unsigned targets_seen(const Targets *targets) {
    unsigned count = 0;
    for (size_t i = 0; i < MEMORY_SIZE; i++)
        count += targets->seen[i];
    return count;
}

void targets_merge(Targets *targets, Targets *learnt) {
    for (size_t i = 0; i < MEMORY_SIZE; i++) {
        targets->contexts[i] |= learnt->contexts[i];
        targets->hits[i] = (uint16_t)MIN(targets->hits[i] + learnt->hits[i], UINT16_MAX);
        targets->seen[i] |= learnt->seen[i];
    }
    targets_free(learnt);
}

typedef struct {
    const Ground *ground;
    const Targets *known;
    Targets *learnt;
    Scout *scout;
    GRand *random;
    bool may_lead;
    bool touches_data[256]; /* by opcode */
} Volley;

typedef struct {
    Volley *volley;
    const Firing *firings; /* of the source */
    uint64_t firing, longest_ticks;
    bool has_lead;
    unsigned thread, context;
    uint64_t previous_tick; /* of the instruction before */
    bool was_masked;        /* likewise */

    /* The best instruction so far. */
    unsigned rank, ties;
    uint16_t pc;
    uint64_t ticks;
} Shot;

static void consider(Shot *shot, const Record *step, uint64_t tick, bool is_keen) {
    Volley *volley = shot->volley;
    unsigned hits = (unsigned)volley->known->hits[step->pc] + volley->learnt->hits[step->pc];
    unsigned rank = (hits + 1) * (is_keen ? 1 : KEEN_WEIGHT);
    volley->learnt->seen[step->pc] = true;
    if (rank > shot->rank)
        return;
    shot->ties = rank == shot->rank ? shot->ties + 1 : 1;
    shot->rank = rank;
    if (g_rand_int(volley->random) % shot->ties)
        return;
    /* A CPU may run one more instruction before it heeds the line, so every other hit is early. */
    uint64_t start = hits % 2 ? MAX(shot->previous_tick, shot->firings->tick) : tick;
    shot->pc = step->pc;
    shot->ticks = start + 1 - shot->firings->tick;
}

static void take_step(Shot *shot, const Record *step, uint64_t tick) {
    Volley *volley = shot->volley;
    unsigned contexts = 0;
    if (volley->touches_data[step->value]) {
        volley->learnt->contexts[step->target] |= (uint16_t)shot->context;
        contexts = volley->learnt->contexts[step->target] | volley->known->contexts[step->target];
    }
    StepData registers;
    memcpy(&registers, &step->data, sizeof registers);
    bool is_in_reach = shot->firings->count == shot->firing && tick >= shot->firings->tick &&
                       tick < shot->firings->tick + shot->longest_ticks;
    bool is_masked = registers.p & FLAG_I;
    bool is_keen =
        is_masked ? !shot->was_masked && shot->context != IN_HANDLER : contexts & (contexts - 1);
    if (is_in_reach && !(shot->has_lead && shot->context == IN_HANDLER))
        consider(shot, step, tick, is_keen);
    shot->was_masked = is_masked;
    shot->previous_tick = tick;
}

static void take_record(void *context, const Record *record, uint64_t tick) {
    Shot *shot = context;
    if (record->kind == LOG_STEP)
        take_step(shot, record, tick);
    else if (record->kind == LOG_INTERRUPT)
        shot->context = IN_HANDLER;
    else if (record->kind == LOG_RTI || record->kind == LOG_UNMASK)
        shot->context = shot->thread;
    else if (record->kind == LOG_TXS)
        shot->thread = 1U << (record->s >> STACK_PART_SHIFT);
    if (record->kind == LOG_TXS && shot->context != IN_HANDLER)
        shot->context = shot->thread;
}

static bool run_to_firing(const Volley *volley, const Firing *firings, uint64_t firing) {
    while (firings->count < firing)
        if (!scout_advance(volley->scout, volley->ground->last_tick))
            return false;
    return true;
}

static void add_delay(Route *route, const char *source, uint64_t firing, uint64_t ticks) {
    Delay delay = {.firing = firing, .ticks = ticks};
    g_strlcpy(delay.source, source, sizeof delay.source);
    g_array_append_val(route->delays, delay);
}

/* Adds the delays of one shot at the next but one of a source's firings. */
static void trace_shot(Shot *shot, Route *route, const char *source, uint64_t period) {
    Volley *volley = shot->volley;
    Scout *scout = volley->scout;
    g_autoptr(MachineSnapshot) before = machine_snapshot(scout->machine);
    guint old_count = route->delays->len;
    if (shot->has_lead)
        add_delay(route, source, shot->firing - 1, period - MAX(period / 256, 1));
    add_delay(route, source, shot->firing, shot->longest_ticks);
    scout_start(scout, before, route, (Lookout){shot, take_record, NULL});
    cpu_trace(&scout->machine->cpu, true);
    if (run_to_firing(volley, shot->firings, shot->firing)) {
        uint64_t end = MIN(shot->firings->tick + shot->longest_ticks, volley->ground->last_tick);
        while (scout_advance(scout, end))
            continue;
    }
    if (shot->ties) {
        g_array_index(route->delays, Delay, route->delays->len - 1).ticks = shot->ticks;
        volley->learnt->hits[shot->pc]++;
    } else {
        g_array_set_size(route->delays, old_count);
    }
    scout_start(scout, before, route, (Lookout){0});
}

/* False if the run has ended. */
static bool shoot(Volley *volley, Route *route, unsigned source) {
    const Machine *machine = volley->scout->machine;
    const Firing *firings = &machine->firings[source];
    if (!run_to_firing(volley, firings, firings->count + 1))
        return false;
    uint64_t earlier = firings->tick;
    if (!run_to_firing(volley, firings, firings->count + 1))
        return false;
    uint64_t period = firings->tick - earlier;
    unsigned thread = 1U << (machine->cpu.s >> STACK_PART_SHIFT);
    Shot shot = {volley,
                 firings,
                 firings->count + 2,
                 period - period / 16,
                 .has_lead = volley->may_lead && g_rand_int_range(volley->random, 0, 4),
                 .thread = thread,
                 .context = thread,
                 .rank = G_MAXUINT};
    trace_shot(&shot, route, machine->sources[source].name, period);
    return run_to_firing(volley, firings, shot.firing);
}

/* One of those that have fired lately, or MOST_SOURCES. */
static unsigned choose_source(const Volley *volley) {
    const Machine *machine = volley->scout->machine;
    unsigned chosen = MOST_SOURCES, count = 0;
    for (unsigned i = 0; i < machine->source_count; i++) {
        const Firing *firings = &machine->firings[i];
        bool is_alive = firings->count &&
                        volley->scout->tick - firings->tick <= 2 * firings->tick / firings->count;
        if (is_alive && g_rand_int(volley->random) % ++count == 0)
            chosen = i;
    }
    return chosen;
}

Targets *aim_volley(const Ground *ground, const Targets *known, Route *route, bool may_lead,
                    Scout *scout, GRand *random) {
    Volley volley = {ground, known, targets_new(), scout, random, may_lead, {0}};
    for (unsigned opcode = 0; opcode < G_N_ELEMENTS(volley.touches_data); opcode++) {
        Instruction instruction =
            instruction_decode(scout->machine->model, 0, (uint8_t[]){(uint8_t)opcode, 0, 0});
        volley.touches_data[opcode] =
            instruction.has_address && instruction.control == CONTROL_NONE;
    }
    /* Early starts are cheaper, and leave room for every shot. */
    double lateness = g_rand_double(random);
    uint64_t start =
        ground->first_tick +
        (uint64_t)(lateness * lateness * (double)(ground->last_tick - ground->first_tick));
    scout_start(scout, ground->root, route, (Lookout){0});
    while (scout_advance(scout, start))
        continue;
    for (unsigned shots = 0; shots < VOLLEY_SHOTS;) {
        unsigned source = choose_source(&volley);
        shots += source < MOST_SOURCES;
        if (source < MOST_SOURCES ? !shoot(&volley, route, source)
                                  : !scout_advance(scout, ground->last_tick))
            break;
    }
    return volley.learnt;
}
