/* Keeps the probes by address, and reads their keys from the machine. */
#include "sim/analysis/taps/probes.h"

#include "sim/analysis/guests/runtime.h"
#include "sim/cpu/disassemble.h"
#include "sim/cpu/instructions.h"

/* A routine that a place's `after` has called may have pushed two bytes of its own. An interrupt
 * that calls it too lies deeper. */
enum { CALLED_BYTES = 4 };

typedef struct {
    uint16_t address, queue;
    uint8_t value;
} Counter;

struct Probes {
    Watches *watches;
    const Symbols *symbols;
    CpuModel model;
    GPtrArray *all, *queues;
    GArray *counters;    /* of the queues that have a `depth` */
    uint16_t calls[256]; /* by S: the PROBE_CALL that ran there, until a place has used it */
    Probe *at[MEMORY_SIZE];
};

G_GNUC_NO_INLINE Probe *probes_add(Probes *probes, Probe probe) {
    Probe **link = &probes->at[probe.place.address];
    for (; *link; link = &(*link)->next) {
        const Probe *other = *link;
        if (other->kind == probe.kind && other->queue == probe.queue &&
            other->anchor == probe.anchor && other->place.overlay == probe.place.overlay &&
            other->place.hit == probe.place.hit && other->place.after == probe.place.after &&
            other->place.y_plus_1 == probe.place.y_plus_1)
            return NULL;
    }
    if (probe.kind == LOG_DROP)
        ((QueueKind *)probes->queues->pdata[probe.queue])->counts_drops = true;
    *link = g_memdup2(&probe, sizeof probe);
    g_ptr_array_add(probes->all, *link);
    watches_set(probes->watches, probe.place.address, WATCHER_PROBE, true);
    return *link;
}

const Probe *probes_at(const Probes *probes, uint16_t address) { return probes->at[address]; }

static void add_each(Probes *probes, Places places, Probe probe) {
    for (size_t i = 0; i < places.count; i++) {
        probe.place = places.at[i];
        probes_add(probes, probe);
        if (probe.place.after)
            probes_add(probes, (Probe){.kind = PROBE_CALL, .place.address = probe.place.after});
    }
}

QueueKind *probes_queue(Probes *probes, const char *name) {
    EACH_POINTER (QueueKind, known, probes->queues)
        if (g_str_equal(known->name, name))
            return known;
    QueueKind kind = {g_strdup(name), (uint16_t)probes->queues->len, .has_jobs = true};
    g_ptr_array_add(probes->queues, g_memdup2(&kind, sizeof kind));
    return probes->queues->pdata[kind.index];
}

const GPtrArray *probes_queues(const Probes *probes) { return probes->queues; }

QueueKind *probes_add_queue(Probes *probes, const QueueSpec *spec) {
    QueueKind *kind = probes_queue(probes, spec->name);
    uint16_t index = kind->index;
    kind->by_depth = spec->depth.count;
    kind->by_slot = spec->take.count;
    Key slot = {.source = KEY_SLOT};
    add_each(
        probes, spec->post,
        (Probe){.kind = LOG_POST, .queue = index, .key = kind->by_slot ? slot : spec->post_key});
    add_each(probes, spec->take, (Probe){.kind = LOG_RELEASE, .queue = index, .key = slot});
    add_each(probes, spec->dispatch,
             (Probe){.kind = LOG_DISPATCH, .queue = index, .key = spec->dispatch_key});
    add_each(probes, spec->drop, (Probe){.kind = LOG_DROP, .queue = index});
    add_each(probes, spec->flush, (Probe){.kind = LOG_FLUSH, .queue = index});
    for (size_t i = 0; i < spec->depth.count; i++) {
        uint16_t address = spec->depth.at[i].address;
        Counter counter = {address, index, probes->watches->cpu->memory[address]};
        g_array_append_val(probes->counters, counter);
        watches_set(probes->watches, address, WATCHER_DEPTH, true);
    }
    return kind;
}

static void queue_kind_free(void *kind) {
    g_free(((QueueKind *)kind)->name);
    g_free(kind);
}

Probes *probes_new(Watches *watches, const Symbols *symbols, const RunSpec *spec, CpuModel model) {
    Probes *probes = g_new0(Probes, 1);
    probes->watches = watches;
    probes->symbols = symbols;
    probes->model = model;
    probes->all = g_ptr_array_new_with_free_func(g_free);
    probes->queues = g_ptr_array_new_with_free_func(queue_kind_free);
    probes->counters = array_of(Counter);
    /* At one address, the start comes first and the stop before anything else is counted. */
    add_each(probes, (Places){spec->from, spec->from != NULL},
             (Probe){.kind = PROBE_FROM, .runs_left = 1});
    add_each(probes, (Places){spec->until, spec->until != NULL}, (Probe){.kind = PROBE_UNTIL});
    add_each(probes, spec->frame_end, (Probe){.kind = LOG_PICTURE});
    for (size_t i = 0; i < spec->zone_count; i++) { /* a passage may end where the next begins */
        const ZoneSpec *zone = &spec->zones[i];
        probes_add(probes, (Probe){LOG_ZONE_TO, zone->to, .queue = (uint16_t)i});
        probes_add(probes, (Probe){LOG_ZONE_FROM, zone->from, .queue = (uint16_t)i});
    }
    for (size_t i = 0; i < spec->queue_count; i++)
        probes_add_queue(probes, &spec->queues[i]);
    return probes;
}

void probes_free(Probes *probes) {
    g_ptr_array_unref(probes->all);
    g_ptr_array_unref(probes->queues);
    g_array_unref(probes->counters);
    g_free(probes);
}

G_GNUC_NO_INLINE void probes_depth_written(Probes *probes, Record store) {
    Cpu *cpu = probes->watches->cpu;
    uint16_t address = store.target;
    g_assert(store.kind == LOG_WRITE);
    EACH (Counter, counter, probes->counters) {
        int change = cpu->memory[address] - counter->value;
        if (counter->address != address || !change)
            continue;
        counter->value = cpu->memory[address];
        Record *record = cpu_append(cpu, change == 1    ? LOG_POST
                                         : change == -1 ? LOG_RELEASE
                                                        : LOG_FLUSH);
        record->target = counter->queue;
        record->start = store.start;
    }
}

uint16_t probes_slot(const Cpu *cpu, CpuModel model) {
    const uint8_t *memory = cpu->memory, *code = memory + cpu->pc;
    Mode mode = opcode_describe(model, code[0]).mode;
    unsigned index = mode_is_by_x(mode) ? cpu->x : mode_is_by_y(mode) ? cpu->y : 0;
    if (mode >= MODE_ABS)
        return (uint16_t)((code[2] << 8 | code[1]) + (int)index);
    uint8_t cell = (uint8_t)(code[1] + (mode == MODE_IZY ? 0 : index));
    if (!mode_has_pointer(mode))
        return cell;
    return (uint16_t)((memory[(uint8_t)(cell + 1)] << 8 | memory[cell]) +
                      (mode == MODE_IZY ? cpu->y : 0));
}

static uint32_t read_key(const Key *key, const Cpu *cpu, CpuModel model) {
    unsigned index = key->index == INDEX_X ? cpu->x : key->index == INDEX_Y ? cpu->y : 0;
    const uint8_t *cell = cpu->memory + (uint16_t)(key->address + index);
    switch (key->source) {
    case KEY_A:
        return cpu->a;
    case KEY_X:
        return cpu->x;
    case KEY_Y:
        return cpu->y;
    case KEY_AX:
        return (uint32_t)cpu->x << 8 | cpu->a;
    case KEY_BYTE:
        return cell[0];
    case KEY_WORD:
        return (uint32_t)cell[1] << 8 | cell[0];
    case KEY_SLOT:
        return probes_slot(cpu, model);
    default:
        return 0;
    }
}

static bool follows_call(Probes *probes, uint16_t call) {
    for (unsigned pushed = 0; pushed <= CALLED_BYTES; pushed++) {
        uint16_t *last = &probes->calls[(uint8_t)(probes->watches->cpu->s + pushed)];
        if (*last == call) {
            *last = 0;
            return true;
        }
    }
    return false;
}

/* Counts a hit, and says whether the probe applies to it. */
static bool is_hit(Probes *probes, Probe *probe) {
    const uint8_t *memory = probes->watches->cpu->memory, *anchor = memory + probe->anchor;
    const Place *place = &probe->place;
    if (probe->anchor && (anchor[1] << 8 | anchor[0]) != probe->anchor - 2)
        return false;
    if (place->overlay != NO_OVERLAY &&
        place->overlay != symbols_overlay_at(probes->symbols, place->address, memory))
        return false;
    if (place->y_plus_1 && place->y_plus_1 != probes->watches->cpu->y + 1)
        return false;
    if (place->after && !follows_call(probes, place->after))
        return false;
    return !place->hit || ++probe->hits == place->hit;
}

static bool enters_handler(const Probes *probes, uint16_t pc) {
    Instruction next = instruction_decode(probes->model, pc, probes->watches->cpu->memory + pc);
    return next.control == CONTROL_INDIRECT || next.control == CONTROL_CALL ||
           next.control == CONTROL_RETURN || (next.control == CONTROL_JUMP && next.length == 3);
}

static void log_probe(const Probes *probes, const Probe *probe) {
    Cpu *cpu = probes->watches->cpu;
    bool enters = (probe->kind == LOG_DISPATCH || probe->kind == LOG_JOB) &&
                  enters_handler(probes, probe->place.address);
    if (probe->kind == LOG_JOB && !enters)
        return;
    Record *record = cpu_append(cpu, probe->kind);
    record->target = probe->queue;
    record->data = read_key(&probe->key, cpu, probes->model);
    record->value = enters;
    if (probe->kind == LOG_THREAD || probe->kind == LOG_LOCK) {
        record->target = (uint16_t)record->data;
        record->value = (uint8_t)probe->queue;
        record->data = runtime_object(cpu->memory, record->target, probe->kind == LOG_LOCK).data;
    }
}

void probes_fire(Probes *probes, uint16_t pc, bool (*stops)(void *context, const Probe *probe),
                 void *context) {
    for (Probe **link = &probes->at[pc], *probe; (probe = *link);) {
        bool applies = is_hit(probes, probe);
        if (applies && probe->kind < PROBE_FROM)
            log_probe(probes, probe);
        if (applies && probe->kind == PROBE_CALL)
            probes->calls[probes->watches->cpu->s] = pc;
        else if (applies && (probe->kind >= PROBE_FROM || probe->kind == LOG_PICTURE) &&
                 stops(context, probe))
            return;
        if (applies && probe->runs_left && !--probe->runs_left)
            *link = probe->next;
        else
            link = &probe->next;
    }
    if (G_UNLIKELY(!probes->at[pc]))
        watches_set(probes->watches, pc, WATCHER_PROBE, false);
}
