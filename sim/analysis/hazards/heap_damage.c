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

static void log_damage(const Touches *touches, HeapFault fault, uint16_t address) {
    if (!fault.harm)
        return;
    Record *record = cpu_append(touches->cpu, LOG_HEAP_DAMAGE);
    record->target = address;
    record->value = fault.harm;
    record->data = (HeapStore){.site = touches_site(touches), .block = fault.block}.data;
}

void heap_damage_tap(HeapDamage *damage, TapReason reason, uint16_t address) {
    Watches *watches = damage->touches->watches;
    const Cpu *cpu = watches->cpu;
    uint16_t heap = damage->descriptor;
    if (!heap || heap_variables(cpu->memory, heap) != damage->variables)
        return;
    if (reason == TAP_FIRST) {
        watches_set(watches, address, WATCHER_HEAP_CODE, heap_lays_out(cpu->memory, heap, address));
    } else if (reason == TAP_EXECUTE && watches_has(watches, address, WATCHER_HEAP_CODE)) {
        HeapBytes bytes = heap_laid_out(cpu->memory, heap, address, cpu->y);
        for (uint16_t i = 0; i < bytes.count; i++)
            watches_set(watches, bytes.first + i, WATCHER_HEAP, true);
        log_damage(damage->touches, heap_fault_of_claim(cpu->memory, heap, address), 0);
    } else if (reason == TAP_WRITTEN && watches_has(watches, address, WATCHER_HEAP) &&
               !heap_owns_store(cpu->memory, heap, cpu->pc)) {
        HeapFault fault = heap_fault_at(cpu->memory, heap, address);
        watches_set(watches, address, WATCHER_HEAP, fault.block);
        log_damage(damage->touches, fault, address);
    }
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
