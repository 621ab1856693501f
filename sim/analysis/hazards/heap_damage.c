/* Follows the stores to the headers and owners of the runtime's heap. */
#include "sim/analysis/hazards/heap_damage.h"

#include "sim/analysis/guests/heap.h"
#include "sim/analysis/records.h"

/* The `data` of a LOG_HEAP_DAMAGE, whose `value` is a HeapHarm. */
typedef union {
    uint64_t data;
    struct {
        uint16_t site, block;
    };
} HeapStore;

void heap_damage_watch(HeapDamage *damage, uint16_t descriptor) {
    damage->descriptor = descriptor;
    damage->variables = heap_variables(damage->touches->cpu->memory, descriptor);
}

static void log_damage(Touches *touches, HeapFault fault, uint16_t address) {
    if (!fault.harm)
        return;
    Record *record = cpu_append(touches->cpu, LOG_HEAP_DAMAGE);
    record->target = address;
    record->value = fault.harm;
    record->data = (HeapStore){.site = touches_site(touches), .block = fault.block}.data;
}

static bool has_heap(const HeapDamage *damage, const uint8_t *memory) {
    return damage->descriptor && heap_variables(memory, damage->descriptor) == damage->variables;
}

void heap_damage_first(HeapDamage *damage, uint16_t pc) {
    const uint8_t *memory = damage->touches->cpu->memory;
    if (has_heap(damage, memory) && heap_lays_out(memory, damage->descriptor, pc))
        watches_set(damage->touches->watches, pc, WATCHER_HEAP_CODE, true);
}

G_GNUC_NO_INLINE void heap_damage_execute(HeapDamage *damage, uint16_t pc) {
    const Cpu *cpu = damage->touches->cpu;
    if (!has_heap(damage, cpu->memory) || !heap_lays_out(cpu->memory, damage->descriptor, pc))
        return;
    HeapBytes bytes = heap_laid_out(cpu->memory, damage->descriptor, pc, cpu->y);
    for (uint16_t i = 0; i < bytes.count; i++)
        watches_set(damage->touches->watches, bytes.first + i, WATCHER_HEAP, true);
    log_damage(damage->touches, heap_fault_of_claim(cpu->memory, damage->descriptor, pc), 0);
}

G_GNUC_NO_INLINE void heap_damage_written(HeapDamage *damage, uint16_t address) {
    const Cpu *cpu = damage->touches->cpu;
    if (!has_heap(damage, cpu->memory) || heap_owns_store(cpu->memory, damage->descriptor, cpu->pc))
        return;
    HeapFault fault = heap_fault_at(cpu->memory, damage->descriptor, address);
    watches_set(damage->touches->watches, address, WATCHER_HEAP, fault.block);
    log_damage(damage->touches, fault, address);
}

static void raise_damage(Hazards *hazards, const Record *record, Scene scene) {
    HeapStore store = {record->data};
    Hazard *row = hazards_count(hazards, HAZARD_HEAP_DAMAGE, 0, 1, scene, NULL);
    if (!row || row->message)
        return;
    g_autofree char *place = hazards_place(hazards, store.site);
    g_autofree char *how = record->value == HEAP_CLAIMED_TWICE
                               ? g_strdup("a claim")
                               : g_strdup_printf("a store to $%04X", record->target);
    row->message =
        g_strdup_printf("%s damaged the heap's block at $%04X with %s at %s: %s", scene.task->name,
                        store.block, how, place, heap_harm_text(record->value));
}

void heap_damage_take(HeapDamage *damage, const Record *record, const Present *present) {
    Scene scene = {present->now.ticks, (HeapStore){record->data}.site, present->task, NULL};
    if (!damage->early_scene.task && !window_has(damage->hazards->window, scene.tick)) {
        damage->early = *record;
        damage->early_scene = scene;
    }
    raise_damage(damage->hazards, record, scene);
}

void heap_damage_close(HeapDamage *damage) {
    damage->early_scene.tick = damage->hazards->window->start.ticks;
    if (damage->early_scene.task)
        raise_damage(damage->hazards, &damage->early, damage->early_scene);
}
