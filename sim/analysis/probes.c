#include "sim/analysis/probes.h"

#include "sim/analysis/marks.h"
#include "sim/cpu/disassemble.h"

typedef struct {
    uint16_t address, queue;
    uint8_t value;
} Counter;

G_GNUC_NO_INLINE Probe *probes_add(Probes *probes, Probe probe) {
    Probe **link = &probes->at[probe.place.address];
    for (; *link; link = &(*link)->next) {
        const Probe *other = *link;
        if (other->kind == probe.kind && other->queue == probe.queue &&
            other->marks == probe.marks && other->place.overlay == probe.place.overlay &&
            other->place.hit == probe.place.hit)
            return NULL;
    }
    if (probe.kind == STEP_DROP)
        ((Queue *)probes->tracker->queues.list->pdata[probe.queue])->counts_drops = true;
    *link = g_memdup2(&probe, sizeof probe);
    g_ptr_array_add(probes->all, *link);
    watches_set(&probes->tracker->watches, probe.place.address, WATCHER_PROBE, true);
    return *link;
}

static void add_each(Probes *probes, Places places, Probe probe) {
    for (size_t i = 0; i < places.count; i++) {
        probe.place = places.at[i];
        probes_add(probes, probe);
    }
}

static void probe_queue(Probes *probes, const QueueSpec *spec) {
    Tracker *tracker = probes->tracker;
    Queue *queue = queues_named(&tracker->queues, spec->name);
    uint16_t index = (uint16_t)queue->index;
    queue->callers = spec->caller;
    queue->by_depth = spec->depth.count;
    add_each(probes, spec->post, (Probe){.kind = STEP_POST, .queue = index, .key = spec->post_key});
    add_each(probes, spec->dispatch,
             (Probe){.kind = STEP_DISPATCH, .queue = index, .key = spec->dispatch_key});
    add_each(probes, spec->drop, (Probe){.kind = STEP_DROP, .queue = index});
    add_each(probes, spec->flush, (Probe){.kind = STEP_FLUSH, .queue = index});
    for (size_t i = 0; i < spec->depth.count; i++) {
        uint16_t address = spec->depth.at[i].address;
        Counter counter = {address, index, tracker->machine->cpu.memory[address]};
        g_array_append_val(probes->counters, counter);
        watches_set(&tracker->watches, address, WATCHER_DEPTH, true);
    }
}

void probes_init(Probes *probes, Tracker *tracker) {
    const RunSpec *spec = tracker->spec;
    probes->tracker = tracker;
    tracker->probes = probes;
    probes->all = g_ptr_array_new_with_free_func(g_free);
    probes->counters = g_array_new(false, false, sizeof(Counter));
    /* At one address, the start comes first and the stop before anything else is counted. */
    add_each(probes, (Places){spec->from, spec->from != NULL}, (Probe){.kind = PROBE_FROM});
    add_each(probes, (Places){spec->until, spec->until != NULL}, (Probe){.kind = PROBE_UNTIL});
    add_each(probes, spec->frame_end, (Probe){.kind = STEP_SWAP});
    for (size_t i = 0; i < spec->queue_count; i++)
        probe_queue(probes, &spec->queues[i]);
}

void probes_deinit(Probes *probes) {
    g_ptr_array_unref(probes->all);
    g_array_unref(probes->counters);
}

G_GNUC_NO_INLINE void probes_depth_written(Probes *probes, const Event *write) {
    for (guint i = 0; i < probes->counters->len; i++) {
        Counter *counter = &g_array_index(probes->counters, Counter, i);
        int change = write->value - counter->value;
        if (counter->address != write->target || !change)
            continue;
        counter->value = write->value;
        Step step = {.start = write->start, .end = write->end, .pc = write->pc};
        step.kind = change == 1 ? STEP_POST : change == -1 ? STEP_RELEASE : STEP_FLUSH;
        step.target = counter->queue;
        tracker_step(probes->tracker, &step);
    }
}

bool probe_hit(Probes *probes, Probe *probe) {
    const Tracker *tracker = probes->tracker;
    const uint8_t *memory = tracker->machine->cpu.memory;
    const Place *place = &probe->place;
    if (probe->marks && !marks_are_at(memory, probe->marks))
        return false;
    if (place->overlay != NO_OVERLAY &&
        place->overlay != symbols_overlay_at(tracker->symbols, place->address, memory))
        return false;
    return !place->hit || ++probe->hits == place->hit;
}

void probe_report(Probes *probes, const Probe *probe, const Event *execute) {
    Tracker *tracker = probes->tracker;
    const Cpu *cpu = &tracker->machine->cpu;
    Step step = *execute;
    step.kind = probe->kind;
    step.target = probe->queue;
    step.count = key_read(&probe->key, cpu);
    if (probe->kind == STEP_ENTRY) {
        step.target = step.pc;
        step.count = functions_at(&tracker->functions, step.pc)->id;
    } else if (probe->kind == STEP_PULLED) { /* the same pull twice over loses the first byte */
        step.count = cpu->memory[(uint16_t)(step.pc - 1)] != cpu->memory[(uint16_t)(step.pc - 2)];
    } else if (probe->kind == STEP_DISPATCH || probe->kind == STEP_JOB) {
        Instruction instruction =
            instruction_decode(tracker->machine->model, step.pc, cpu->memory + step.pc);
        step.value = instruction.control == CONTROL_INDIRECT ||
                     instruction.control == CONTROL_CALL || instruction.control == CONTROL_RETURN ||
                     (instruction.control == CONTROL_JUMP && instruction.length == 3);
        if (probe->kind == STEP_JOB && !step.value)
            return;
    }
    tracker_step(tracker, &step);
}
